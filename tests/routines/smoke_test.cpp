// Every kind of kernel on problems small enough for Oclgrind, which detects data races and invalid accesses.
#include <set>

#include "../reference/gemm.hpp"
#include "../reference/lapack.hpp"
#include "../reference/level1.hpp"
#include "../reference/level2.hpp"
#include "../reference/level3.hpp"
#include "../reference/lu.hpp"
#include "../reference/qr.hpp"
#include "../reference/transform.hpp"
#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;

TEST_SUITE_BEGIN("smoke");

TEST_CASE("each kind of GEMM plan") {
  int iteration = 0;
  for (const precision type : filter_supported({precision::half, precision::float32, precision::complex128}))
    for (const bool is_aligned : {false, true}) {
      gemm_case spec = is_aligned ? make_gemm_case(type, 16, 24, 40) : make_gemm_case(type, 19, 13, 37);
      spec.batch_count = 2;
      spec.beta = 0.5;
      spec.a.is_row_major = iteration % 2 == 0;
      spec.b.is_row_major = iteration++ % 3 == 0;
      spec.c.offset = is_aligned ? 0 : 1;
      gemm_fixture fixture(get_shared_queue(), spec);
      std::set<std::string> kinds;
      for (const auto& plan : fixture.list_plans()) {
        const gemm_kernel_config& config = plan.config;
        const int feature = config.tiles_per_group > 1      ? 1
                            : packs_an_input(plan)          ? 2
                            : plan.max_split_tile_count > 0 ? 3
                                                            : 0;
        if (kinds.insert(format_text(config.get_name(), feature)).second) check_plan(fixture, plan);
      }
    }
}

TEST_CASE("random calls of levels 1 and 2") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const precision type = seed % 2 == 0 ? precision::half : precision::complex64;
    CAPTURE(seed);
    CHECK(run_random_level1_call(get_shared_queue(), type, seed, 6000) == "");
    CHECK(run_level2(get_shared_queue(), make_random_level2_call(type, seed, 80)) == "");
  }
}

TEST_CASE("random calls of level 3, copies, convolutions and Cholesky factorizations") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const precision type = seed < 6 ? precision::half : precision::complex64;
    CAPTURE(seed);
    CHECK(level3_fixture(get_shared_queue(), make_level3_call(type, level3_routines[seed % 6], 37, 10, seed))
              .run() == "");
    CHECK(run_random_copy(get_shared_queue(), type, type, seed, 90) == "");
  }
  const convolution_spec conv{precision::float32, {{5, 6}, 3, 1}, 2, 3, 2};
  CHECK(run_im2col(get_shared_queue(), conv) == "");
  CHECK(run_col2im(get_shared_queue(), conv) == "");
  CHECK(make_convgemm_runner(get_shared_queue(), conv)() == "");
  CHECK(run_cholesky(get_shared_queue(), precision::float32, 37, 1) == "");
}

TEST_CASE("LU factorizations, their solves and row interchanges") {
  CHECK(run_lu(get_shared_queue(), {precision::float32, 37, 37, lu_matrix_kind::uniform, 0, false, true},
               1) == "");
  CHECK(run_lu(get_shared_queue(), {precision::complex64, 7, 5, lu_matrix_kind::unimodular, 11, true}, 2) ==
        "");
  CHECK(run_laswp(get_shared_queue(), {precision::float32, 300, 3, lu_matrix_kind::uniform, 0, false}, 260,
                  3) == "");
}

TEST_CASE("a QR factorization and a least-squares solution") {
  CHECK(run_geqrf(get_shared_queue(), {precision::complex64, 13, 10, 1, qr_data::scaled_columns, 3}) == "");
  CHECK(run_gels(get_shared_queue(), {precision::float32, 21, 10, 2}, 2) == "");
}

TEST_CASE("the tiled kernel runs a general and a symmetric product") {
  const gb::queue q = make_queue_with_compute_units(get_shared_queue(), 1);
  for (const matrix_spec& spec :
       {matrix_spec{3, 40000, gb::structure::general}, matrix_spec{400, 400, gb::structure::symmetric}}) {
    CAPTURE(spec.m);
    const std::vector<kernel_launch> launches = record_launches(
        q, [&] { CHECK(run_level2(q, {spec, precision::float32, level2_operation::product}) == ""); });
    CHECK(launches.at(0).kernel_name == "gemv_tiled");
  }
}

TEST_SUITE_END();
