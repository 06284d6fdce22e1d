// Level 2: seeded random calls, each kernel at sizes that reach it, and inputs that break other libraries.
#include "../reference/level2.hpp"

#include "../support/checks.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
using gb::storage;
using gb::structure;

namespace {

// A call that is large enough for the tiled kernels on two compute units. `seed` selects the remaining
// arguments.
level2_call make_large_call(precision type, level2_operation operation, structure kind, storage scheme,
                            unsigned seed) {
  level2_call call = make_random_level2_call(type, seed, 10);
  call.operation = operation, call.structure = kind, call.storage = scheme;
  call.diagonal = kind == structure::triangular && seed % 3 == 0 ? gb::unit : gb::non_unit;
  call.m = call.n = clamp_size_for_oclgrind(call.offset % 2 == 0 && call.padding % 2 == 0 ? 1096 : 1101, 528);
  call.lower_bandwidth = clamp_size_for_oclgrind(300, 200),
  call.upper_bandwidth = clamp_size_for_oclgrind(270, 180), call.batch_count = 0, call.alpha = {1.5, -0.5};
  for (vector_spec* vector : {&call.x, &call.y}) vector->increment += vector->increment == 0 ? 1 : 0;
  return call;
}

// A cold queue that plans for few compute units, so that moderate sizes reach the tiled kernels.
gb::queue make_small_device_queue(const gb::queue& q) {
  return make_queue_with_compute_units(q, is_on_oclgrind() ? 1 : 2);
}

}  // namespace

TEST_SUITE_BEGIN("level2");

TEST_EACH_PRECISION("random matrix-vector calls", check_random_level2_calls) {
  for (int call = 0; call < scale_call_count(200); ++call) {
    const unsigned seed = 100000 * static_cast<unsigned>(type) + call;
    CAPTURE(seed);
    const bool is_portable = type == precision::float32 && call % 2 == 0;
    CHECK(run_level2(is_portable ? get_portable_queue() : get_shared_queue(),
                     make_random_level2_call(type, seed,
                                             call % 10 == 0 ? clamp_size_for_oclgrind(1200, 300)
                                                            : clamp_size_for_oclgrind(200, 100))) == "");
  }
}

TEST_EACH_PRECISION("the tiled and panel kernels", check_large_calls) {
  std::vector<gb::queue> queues = {make_small_device_queue(get_shared_queue())};
  if (!is_on_oclgrind() && (type == precision::half || type == precision::complex128))
    queues.push_back(make_small_device_queue(get_portable_queue()));
  unsigned seed = 1000 * static_cast<unsigned>(type);
  for (const gb::queue& q : queues)
    for (int round = 0; round < get_round_count(); ++round) {
      const auto check_call = [&](const level2_call& call) {
        CAPTURE(call.seed);
        CHECK(run_level2(q, call) == "");
      };
      for (const storage scheme : {storage::dense, storage::band, storage::packed}) {
        check_call(make_large_call(type, level2_operation::product, structure::hermitian, scheme, ++seed));
        check_call(
            make_large_call(type, level2_operation::in_place_product, structure::triangular, scheme, ++seed));
        check_call(make_large_call(type, level2_operation::solve, structure::triangular, scheme, ++seed));
        check_call(make_large_call(type, level2_operation::rank_2, structure::hermitian, scheme, ++seed));
      }
      for (const bool is_transposed : {false, true})
        for (const auto& [m, n] : {std::pair(1104, 900), std::pair(9000, 40), std::pair(5, 70001),
                                   std::pair(21, 9001), std::pair(70000, 3)}) {
          level2_call call =
              make_large_call(type, level2_operation::product, structure::general, storage::dense, ++seed);
          call.m = clamp_size_for_oclgrind(m, 90000 / std::min(n, 300)),
          call.n = clamp_size_for_oclgrind(n, 90000 / std::min(m, 300)), call.is_row_major = false,
          call.is_transposed = is_transposed;
          call.batch_count = m == 9000 ? 2 : 0;
          check_call(call);
        }
      check_call(make_large_call(type, level2_operation::product, structure::general, storage::band, ++seed));
    }
}

TEST_EACH_PRECISION("the gather kernel with several batches of terms per output", check_gather_kernels) {
  const gb::queue q =
      make_queue_with_compute_units(get_properties().is_cpu ? get_portable_queue() : get_shared_queue(), 16);
  unsigned seed = 1000 * static_cast<unsigned>(type);
  for (const structure kind : {structure::general, structure::hermitian, structure::triangular})
    for (const storage scheme : {storage::dense, storage::band, storage::packed}) {
      if (kind == structure::general && scheme == storage::packed) continue;
      const level2_operation operation =
          kind == structure::triangular ? level2_operation::in_place_product : level2_operation::product;
      level2_call call = make_large_call(type, operation, kind, scheme, ++seed);
      call.m = call.n = clamp_size_for_oclgrind(491, 300), call.lower_bandwidth = 130,
      call.upper_bandwidth = 170;
      call.x.increment = call.y.increment = seed / 1000 % 2 == 0 ? 1 : -2;
      CAPTURE(seed);
      CHECK(run_level2(q, call) == "");
    }
}

TEST_CASE("misaligned columns, each reduced by one large work-group") {
  const gb::queue& q = get_properties().is_cpu ? get_portable_queue() : get_shared_queue();
  constexpr index_t min_group_size = 512;
  SKIP_UNLESS(get_properties().max_work_group_size >= min_group_size,
              "the device has no work-groups of 512 work-items");
  for (const precision type : filter_supported({precision::half, precision::float32, precision::float64}))
    for (const index_t groups_per_unit : {1, 2}) {
      // A work-group processes 4 columns for each misalignment within 16 bytes. The last work-group is
      // partial.
      const index_t cols_per_group = 4 * 16 / gb::detail::get_element_bytes(type),
                    col_count = (groups_per_unit * cols_per_group - 1) * get_properties().compute_units;
      level2_call call{{4099, col_count}, type, level2_operation::product};
      call.is_transposed = true;
      CAPTURE(cols_per_group);
      CAPTURE(col_count);
      const std::vector<kernel_launch> launches =
          record_launches(q, [&] { CHECK(run_level2(q, call) == ""); });
      REQUIRE(launches.size() == 1);
      CHECK(launches[0].kernel_name == "gemv_tiled");
      CHECK(launches[0].group_size >= min_group_size);
      CHECK(launches[0].group_count == gb::detail::ceil_div(col_count, cols_per_group));
    }
}

TEST_EACH_PRECISION("long, narrow bands", check_narrow_bands) {
  unsigned seed = 1000 * static_cast<unsigned>(type);
  for (const structure kind : {structure::general, structure::hermitian, structure::triangular})
    for (const index_t bandwidth : {1, 7, 40}) {
      const level2_operation operation =
          kind == structure::triangular ? level2_operation::in_place_product : level2_operation::product;
      level2_call call = make_large_call(type, operation, kind, storage::band, ++seed);
      CAPTURE(seed);
      call.m = clamp_size_for_oclgrind(9001, 200),
      call.n = kind == structure::general ? call.m - 11 + 2 * bandwidth : call.m;
      call.lower_bandwidth = bandwidth, call.upper_bandwidth = bandwidth + 2;
      call.batch_count = operation == level2_operation::product && bandwidth == 7 ? 2 : 0;
      CHECK(run_level2(get_shared_queue(), call) == "");
    }
}

TEST_CASE("level 2 runs with a workspace limit of zero") {
  for (const gb::queue& q : get_shared_and_portable_queues())
    for (const level2_operation operation :
         {level2_operation::product, level2_operation::in_place_product, level2_operation::solve})
      for (const gb::triangle triangle : {gb::upper, gb::lower}) {
        level2_call call{
            {40000, 40000, structure::triangular, storage::band, triangle}, precision::float32, operation};
        call.m = call.n = clamp_size_for_oclgrind(call.m, 400),
        call.lower_bandwidth = call.upper_bandwidth = 20;
        CHECK(run_level2(q.workspace_limit(0), call) == "");
      }
}

TEST_CASE("beta 0 does not read y") {
  const bc::buffer a = upload<float>({1, 2, 3, 4}), x = upload<float>({1, 1}), y = upload<float>({NAN, NAN});
  gb::gemv(get_shared_queue(), 1, gb::col_major<float>(a, 2, 2), gb::vector<float>(x, 2), 0,
           gb::vector<float>(y, 2));
  CHECK(download<float>(y) == float_vector{4, 6});
}

TEST_CASE("a band of one diagonal, and packed storage with any leading dimension") {
  const bc::buffer a = upload<float>({2, 3, 4, 5, 6, 7}), x = upload<float>({1, 1, 1}),
                   y = upload<float>({0, 0});
  gb::gbmv(get_shared_queue(), 1, gb::banded(gb::col_major<float>(a, 2, 2, 1), 0, 0), gb::vector<float>(x, 2),
           0, gb::vector<float>(y, 2));
  CHECK(download<float>(y) == float_vector{2, 3});
  gb::tpmv(get_shared_queue(),
           gb::triangular(gb::packed(gb::row_major<float>(a, 3, 3, 1), gb::upper), gb::upper),
           gb::vector<float>(x, 3));
  CHECK(download<float>(x) == float_vector{9, 11, 7});
}

TEST_CASE("a diagonal block keeps its structure") {
  const bc::buffer a = upload<float>({1, 2, 3, 4, 5, 6}), x = upload<float>({1, 10});
  for (const gb::triangle triangle : {gb::upper, gb::lower}) {
    const bc::buffer y = upload<float>({0, 0});
    const auto matrix = gb::packed(gb::symmetric(gb::col_major<float>(a, 3, 3), triangle));
    gb::spmv(get_shared_queue(), 1, matrix.block(1, 1, 2, 2), gb::vector<float>(x, 2), 0,
             gb::vector<float>(y, 2));
    CHECK(download<float>(y) == float_vector{triangle == gb::upper ? 53.0F : 54.0F, 65});
  }
}

TEST_CASE("a structural zero is never multiplied by Inf") {
  for (const gb::queue& q : {get_shared_queue(), make_small_device_queue(get_portable_queue())})
    for (const index_t n : {index_t{4}, clamp_size_for_oclgrind(700, 220)})
      for (const bool is_row_major : {false, true})
        for (const storage scheme : {storage::dense, storage::band}) {
          level2_call call{{n, n, structure::triangular, scheme, gb::lower},
                           precision::float32,
                           level2_operation::in_place_product};
          call.is_row_major = is_row_major, call.lower_bandwidth = n / 2;
          call.generator = [](index_t, index_t) { return wide_complex(1); };
          call.x.generator = [&](index_t i) {
            return wide_complex(i == n - 1 || (i == 0 && scheme == storage::band) ? INFINITY : 1);
          };
          CHECK(run_level2(q, call) == "");
        }
}

TEST_CASE("a solve propagates Inf only through stored elements") {
  for (const gb::queue& q : get_shared_and_portable_queues()) {
    float_vector b(100, 1);
    b[66] = INFINITY;
    const bc::buffer a = upload(float_vector(100, 2), q), x = upload(b, q);
    gb::tbsv(q, gb::banded(gb::triangular(gb::col_major<float>(a, 100, 100, 1), gb::lower), 0),
             gb::vector<float>(x, 100));
    for (float& value : b) value /= 2;
    CHECK(download<float>(x, q) == b);
  }
}

TEST_CASE("solves are backward stable, also with extreme diagonals") {
  for (const gb::queue& q : get_shared_and_portable_queues())
    for (const long double scale : {1.0L, 0x1p-120L, 0x1p110L}) {
      level2_call call{{48, 48, structure::triangular}, precision::float32, level2_operation::solve};
      call.generator = [&](index_t i, index_t j) {
        return wide_complex(scale * (i == j ? 1 : -1 + std::sin(i * 7.0L + j) / 8));
      };
      // The right-hand side of a solution of about all ones, so that the terms of each row cancel.
      call.x.generator = [&](index_t i) {
        wide_complex sum = 0;
        for (index_t j = 0; j <= i; ++j) sum += *call.generator(i, j);
        return sum;
      };
      call.m = call.n = scale > 1 ? 16 : 48;
      CHECK(run_level2(q, call) == "");
    }
}

TEST_CASE("invalid level 2 calls throw, and modify no operand") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer matrix_buffer = upload(float_vector(16, 1)), vector_buffer = upload(float_vector(8, 1));
  const auto a = gb::col_major<float>(matrix_buffer, 4, 4);
  const auto x = gb::vector<float>(vector_buffer, 4), y = gb::vector<float>(vector_buffer, 4, 1, 4);
  using gb::errc;
  check_throws(errc::invalid_argument, "gpublas::symv: A must be a symmetric view",
               [&] { gb::symv(q, 1, a, x, 0, y); });
  check_throws(errc::invalid_argument, "must be a packed view",
               [&] { gb::tpsv(q, gb::triangular(a, gb::lower), x); });
  check_throws(errc::shape_mismatch, "x has 4 elements and a row of A has 3",
               [&] { gb::gemv(q, 1, a.block(0, 0, 4, 3), x, 0, y); });
  check_throws(errc::shape_mismatch, "not square", [&] { gb::symmetric(a.block(0, 0, 4, 3), gb::upper); });
  check_throws(errc::invalid_argument, "do not fit the leading dimension 4", [&] { gb::banded(a, 2, 2); });
  check_throws(errc::invalid_argument, "only the other triangle",
               [&] { gb::symmetric(gb::packed(a, gb::upper), gb::lower); });
  check_throws(errc::out_of_bounds, "needs 17 elements", [&] {
    gb::spr(q, 1, x, gb::packed(gb::symmetric(gb::col_major<float>(matrix_buffer, 4, 4, 4, 7), gb::lower)));
  });
  check_throws(errc::out_of_bounds, "needs 17 elements", [&] {
    gb::gbmv(q, 1, gb::banded(gb::col_major<float>(matrix_buffer, 4, 4, 5), 1, 1), x, 0, y);
  });
  check_throws(errc::overlap, "y overlaps the input x", [&] { gb::gemv(q, 1, a, x, 0, x); });
  check_throws(errc::overlap, "A overlaps the input x", [&] { gb::ger(q, 1, a.col(0), y, a); });
  check_throws(errc::invalid_argument, "neither banded nor packed",
               [&] { gb::gemm(q, 1, gb::packed(a, gb::upper), a, 0, a); });
  CHECK(download<float>(matrix_buffer) == float_vector(16, 1));
  CHECK(download<float>(vector_buffer) == float_vector(8, 1));
}

TEST_SUITE_END();
