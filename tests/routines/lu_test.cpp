// LU factorizations, their solves and inverses, and row interchanges.
#include "../reference/lu.hpp"

#include <gpublas/detail/lapack/lu_plan.hpp>

#include "../support/checks.hpp"
#include "../support/devices.hpp"
#include "../support/fault_injection.hpp"

using namespace test;
using gb::errc;

namespace {

using enum lu_matrix_kind;
using shape = std::pair<index_t, index_t>;

void check_lu(const gb::queue& q, const lu_case& problem, unsigned seed) {
  INFO(problem.rows, " x ", problem.cols, ", kind ", static_cast<int>(problem.kind), ", batch ",
       problem.batch_count, ", seed ", seed);
  CHECK(run_lu(q, problem, seed) == "");
}

// Each shape gets random data, and exact data with ties and zero pivots.
void check_shapes(const gb::queue& q, lu_case problem, std::initializer_list<shape> shapes) {
  unsigned seed = 100 * static_cast<unsigned>(problem.type);
  for (int round = 0; round < get_round_count(); ++round)
    for (const shape& sizes : shapes)
      for (const lu_matrix_kind kind : {uniform, unimodular}) {
        std::tie(problem.rows, problem.cols) = sizes;
        problem.kind = kind;
        check_lu(q, problem, ++seed);
      }
}

void check_kinds(const gb::queue& q, lu_case problem) {
  unsigned seed = 0;
  for (int round = 0; round < get_round_count(); ++round)
    for (const lu_matrix_kind kind :
         {ill_conditioned, rank_deficient, badly_scaled, tiny, huge, non_finite}) {
      if (kind == tiny &&
          (q.device().get_info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) == 0)
        continue;
      problem.kind = kind;
      check_lu(q, problem, ++seed);
    }
}

void skip_unless_nvidia() {
  SKIP_UNLESS(get_properties().cuda_arch >= 80, "these kernels need NVIDIA's PTX");
}

// The factors and pivots of one random column-major matrix.
std::pair<float_vector, std::vector<index_t>> compute_factors(const gb::queue& q, index_t rows,
                                                              index_t cols) {
  std::mt19937 random(static_cast<unsigned>(rows));
  float_vector values(rows * cols);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  const bc::buffer a = upload(values, q), pivots = upload(std::vector<index_t>(cols), q);
  CHECK(gb::getrf(q, gb::col_major<float>(a, rows, cols), gb::vector<index_t>(pivots, cols)) == 0);
  return {download<float>(a, q), download<index_t>(pivots, q)};
}

// The first limit of the device or of the kernels that the plan of the first panel exceeds, or an empty
// string.
std::string find_plan_violation(const gb::detail::device_properties& properties,
                                const gb::detail::getrf_problem& problem) {
  using namespace gb::detail;
  const auto [tiling, group_size, copies_panel] = plan_getrf(properties, problem, problem.row_count);
  if (group_size > properties.max_work_group_size) return "the work-group is too large";
  if (tiling.panel_width < 1) return "the panel is empty";
  if (copies_panel && problem.workspace_limit == 0) return "the copy needs workspace";
  if (tiling.method == getrf_method::cpu || tiling.method == getrf_method::unblocked) return "";
  if (tiling.method == getrf_method::grid) {
    if (get_mailbox_bytes(problem.type, tiling.block_width) > problem.workspace_limit)
      return "the mailboxes need workspace";
    const index_t group_count = ceil_div(problem.row_count, tiling.row_capacity);
    return group_count <= std::min(properties.compute_units, max_grid_group_count)
               ? ""
               : "the grid has too many groups";
  }
  if (tiling.row_capacity < problem.row_count) return "the rows do not fit the registers";
  if (tiling.method == getrf_method::warp) return "";
  if (tiling.chunk_width < 1 || tiling.block_width % tiling.chunk_width != 0)
    return "a block is not whole chunks";
  const index_t scratch_bytes = 2 * (index_t{tiling.panel_width} + tiling.row_capacity);
  return scratch_bytes <= host_result_offset - reserved_scratch_offset
             ? ""
             : "the indices exceed the scratch memory";
}

}  // namespace

TEST_SUITE_BEGIN("lu");

TEST_EACH_LAPACK_PRECISION("getrf factors square, tall and wide matrices", check_getrf_shapes) {
  check_shapes(get_shared_queue(), {type, 0, 0},
               {{0, 0},
                {0, 3},
                {3, 0},
                {1, 1},
                {1, 5},
                {5, 1},
                {4, 4},
                {8, 9},
                {16, 16},
                {17, 17},
                {32, 32},
                {33, 33},
                {20, 70},
                {64, 64},
                {65, 65},
                {128, 128},
                {129, 129},
                {300, 67},
                {257, 260}});
}

TEST_EACH_LAPACK_PRECISION("getrf is backward stable on difficult matrices", check_getrf_kinds) {
  for (const index_t order : {13, 70, 150}) check_kinds(get_shared_queue(), {type, order, order});
}

TEST_EACH_LAPACK_PRECISION("getrs and getri have small residuals", check_lu_solves) {
  unsigned seed = 0;
  for (const index_t order : {0, 1, 70})
    for (const lu_matrix_kind kind : {uniform, ill_conditioned, badly_scaled})
      check_lu(get_shared_queue(), {type, order, order, kind, 0, {}, true}, ++seed);
  for (const index_t batch_count : {4, 7})
    check_lu(get_shared_queue(), {type, 12, 12, uniform, batch_count, {}, true}, ++seed);
}

TEST_EACH_LAPACK_PRECISION("batched getrf gives each entry its own pivots and info", check_batched_getrf) {
  check_shapes(get_shared_queue(), {type, 0, 0, uniform, 37}, {{0, 0}, {3, 3}, {5, 8}, {16, 9}, {31, 31}});
  check_shapes(get_shared_queue(), {type, 0, 0, uniform, 4}, {{33, 33}, {100, 100}, {130, 70}});
}

TEST_CASE("getrf's standard GPU kernels factor single matrices and batches") {
  const gb::queue& q = get_portable_queue();
  // Several matrices in a work-group; several blocks in a launch; a recursion over panels.
  check_shapes(q, {precision::complex64, 0, 0, uniform, 11, true}, {{5, 5}, {8, 8}, {7, 3}});
  check_shapes(q, {precision::float32, 0, 0, uniform, 0, false},
               {{33, 33}, {64, 64}, {300, 128}, {270, 129}});
  check_shapes(q, {precision::float32, 0, 0, uniform, 2, false}, {{50, 50}, {260, 140}});
  check_kinds(q, {precision::float32, 60, 60, uniform, 0, false});
  if (is_supported(precision::complex128)) {
    check_shapes(q, {precision::complex128, 0, 0, uniform, 0, true}, {{40, 40}, {2100, 8}});
    check_kinds(q, {precision::complex128, 40, 40, uniform, 0, true});
  }
}

TEST_CASE("getrf's plans fit every device") {
  for (const auto& properties : devices::all)
    for (const precision type : {precision::float32, precision::float64, precision::complex128})
      for (index_t power = 1; power < gb::detail::max_dimension; power *= 2)
        for (int variant = 0; variant < 16; ++variant) {
          const index_t order = power + variant % 2;
          const gb::detail::getrf_problem problem{type,
                                                  order,
                                                  order,
                                                  1 + variant / 2 % 2,
                                                  variant / 4 % 2 == 1,
                                                  properties.cuda_arch != 0,
                                                  variant / 8 * devices::gib};
          INFO("order ", order, ", variant ", variant, ", compute units ", properties.compute_units);
          CHECK(find_plan_violation(properties, problem) == "");
        }
}

TEST_CASE("getrf needs no workspace") {
  for (const bool is_row_major : {false, true})
    check_shapes(get_shared_queue().workspace_limit(0), {precision::float32, 0, 0, uniform, 0, is_row_major},
                 {{140, 140}, {17000, 9}});
}

// The heights are on both sides of each change of tiling, and the widths exceed a block.
TEST_EACH_LAPACK_PRECISION("getrf factors tall panels on NVIDIA", check_tall_getrf) {
  skip_unless_nvidia();
  check_shapes(get_shared_queue(), {type, 0, 0},
               {{512, 50},
                {513, 50},
                {1024, 35},
                {1025, 35},
                {2048, 35},
                {2049, 35},
                {4096, 19},
                {4097, 19},
                {8192, 19},
                {8193, 19},
                {8400, 135},
                {32768, 9},
                {32769, 9}});
  for (const index_t rows : {3000, 9000}) check_kinds(get_shared_queue(), {type, rows, 12});
  check_shapes(get_shared_queue(), {type, 0, 0, uniform, 3}, {{256, 256}, {257, 257}, {1100, 70}});
}

// With 4 compute units, a pipelined panel has 4 blocks, and the grid has 4 groups with many rows each.
TEST_CASE("getrf combines several pipelined panels on NVIDIA") {
  skip_unless_nvidia();
  check_shapes(make_queue_with_compute_units(get_shared_queue(), 4), {precision::float32, 0, 0},
               {{500, 64}, {500, 65}, {600, 700}, {8300, 30}});
}

TEST_CASE("getrf repeats its results bit for bit on NVIDIA") {
  skip_unless_nvidia();
  for (const auto& [rows, cols] : {shape{1000, 1000}, shape{9000, 100}}) {
    const auto expected = compute_factors(get_shared_queue(), rows, cols);
    for (int repeat = 0; repeat < 20; ++repeat)
      CHECK((compute_factors(get_shared_queue(), rows, cols) == expected));
  }
}

TEST_CASE("a tall panel has the same bits if its work-groups do not all start on NVIDIA") {
  skip_unless_nvidia();
  const auto expected = compute_factors(get_shared_queue(), 9000, 40);
  const gb::queue q = make_cold_queue();
  int mutation_count = 0;
  const faulty_sources missing_arrival([&](std::string& source) {
    const std::string arrival = "  increment_release(counters);";
    if (!source.contains("wait_for_all_groups") || !source.contains(arrival)) return;
    source =
        gb::detail::replace_all(source, arrival, "if (get_group_id(0) != 1) increment_release(counters);");
    ++mutation_count;
  });
  // The second call finds the counters as the first has left them.
  for (int repeat = 0; repeat < 2; ++repeat) CHECK((compute_factors(q, 9000, 40) == expected));
  CHECK(mutation_count == 1);
}

TEST_CASE("getrf uses smaller work-groups if the driver rejects its own") {
  const gb::queue q = get_properties().is_cpu ? make_cold_portable_queue() : make_cold_queue();
  const faulty_launches size_limit([](const bc::kernel& kernel, size_t group_size) {
    return kernel.name() == "getrf" && group_size > 16 ? launch_fault::invalid_group_size
                                                       : launch_fault::none;
  });
  check_lu(q, {precision::float32, 30, 30, uniform, 3, false}, 1);
}

TEST_CASE("warm_up runs the LU routines without changing an operand") {
  const gb::queue q = make_queue(get_shared_queue().context());
  const float_vector values{0, 2, 4, 2};
  const bc::buffer a = upload(values, q), b = upload<float>({8, 6}, q), pivots = upload<index_t>({7, 7}, q);
  const auto solve = [&](const gb::queue& target) {
    const auto factors = gb::col_major<float>(a, 2, 2);
    CHECK(gb::getrf(target, factors, gb::vector<index_t>(pivots, 2)) == 0);
    gb::getrs(target, factors, gb::vector<index_t>(pivots, 2), gb::col_major<float>(b, 2, 1));
  };
  gb::warm_up(q, solve);
  CHECK(download<float>(a, q) == values);
  CHECK(download<index_t>(pivots, q) == std::vector<index_t>{7, 7});
  solve(q);
  CHECK(download<float>(b, q) == float_vector{1, 2});
}

TEST_CASE("laswp applies arbitrary interchanges in both directions") {
  unsigned seed = 0;
  // (rows, pivots) on both sides of each method's limits. Consecutive seeds give both directions.
  const shape shapes[] = {{5, 0},     {5, 1},     {30, 8},      {30, 9},
                          {290, 256}, {290, 257}, {2100, 2048}, {9000, 2049}};
  for (const gb::queue& q : get_shared_and_portable_queues())
    for (const bool is_row_major : {false, true})
      for (const auto& [rows, pivot_count] : shapes)
        for (const index_t batch_count : {0, 0, 2, 3}) {
          if (rows > 1000 && (batch_count > 0 || is_on_oclgrind())) continue;
          INFO(pivot_count, " pivots among ", rows, " rows, batch ", batch_count);
          const lu_case problem{precision::float32, rows,        rows > 1000 ? 3 : 37, uniform,
                                batch_count,        is_row_major};
          CHECK(run_laswp(q, problem, pivot_count, ++seed) == "");
        }
}

TEST_CASE("getrf computes exact factors, and continues after a zero pivot") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer a = upload<float>({1, 4, 2, 2, 8, 4, 3, 4, 8}), pivots = upload<index_t>({9, 9, 9});
  CHECK(gb::getrf(q, gb::col_major<float>(a, 3, 3), gb::vector<index_t>(pivots, 3)) == 2);
  CHECK(download<float>(a) == float_vector{4, 0.25, 0.5, 8, 0, 0, 4, 2, 6});
  CHECK(download<index_t>(pivots) == std::vector<index_t>{1, 1, 2});

  // 3 + 3i has the larger |re| + |im|, and 5 the larger modulus.
  const bc::buffer z = upload<complex_float>({{5, 0}, {3, 3}});
  CHECK(gb::getrf(q, gb::col_major<complex_float>(z, 2, 1), gb::vector<index_t>(pivots, 1)) == 0);
  CHECK(download<index_t>(pivots)[0] == 1);
}

TEST_CASE("the LU routines reject invalid operands, and change nothing") {
  const gb::queue& q = get_shared_queue();
  const float_vector values(32, 1);
  const bc::buffer x = upload(values), y = upload(values), indices = upload(std::vector<index_t>(8));
  const auto a = gb::col_major<float>(x, 3, 3), b = gb::col_major<float>(y, 3, 2);
  const auto pivots = gb::vector<index_t>(indices, 3), infos = gb::vector<index_t>(indices, 2, 1, 6);
  const auto matrices = gb::batch(a, 2, 9);
  check_throws(errc::invalid_argument, "A must be a general view",
               [&] { (void)gb::getrf(q, gb::symmetric(a, gb::lower), pivots); });
  check_throws(errc::invalid_argument, "A is half",
               [&] { (void)gb::getrf(q, gb::col_major<gb::half>(x, 3, 3), pivots); });
  check_throws(errc::shape_mismatch, "pivots has 3 elements and the diagonal of A has 2",
               [&] { (void)gb::getrf(q, b, pivots); });
  check_throws(errc::out_of_bounds, "pivots",
               [&] { (void)gb::getrf(q, a, gb::vector<index_t>(indices, 3, 1, 6)); });
  check_throws(errc::overlap, "pivots", [&] { (void)gb::getrf(q, a, gb::vector<index_t>(x, 3)); });
  check_throws(errc::overlap, "info", [&] { gb::getrf(q, a, pivots, gb::scalar<index_t>(indices, 2)); });
  check_throws(errc::invalid_argument, "A is a batch",
               [&] { (void)gb::getrf(q, matrices, gb::batch(pivots, 2, 3)); });
  check_throws(errc::overlap, "pivots is shared", [&] { gb::getrf(q, matrices, pivots, infos); });
  check_throws(errc::shape_mismatch, "info has 1 elements", [&] {
    gb::getrf(q, matrices, gb::batch(pivots, 2, 3), gb::vector<index_t>(indices, 1, 1, 6));
  });
  check_throws(errc::shape_mismatch, "A must be square", [&] { gb::getrs(q, b, pivots, a); });
  check_throws(errc::shape_mismatch, "pivots has 2 elements", [&] { gb::getrs(q, a, infos, b); });
  check_throws(errc::overlap, "B overlaps the input A", [&] { gb::getrs(q, a, pivots, a); });
  check_throws(errc::shape_mismatch, "X is 3 x 2", [&] { gb::getri(q, a, pivots, b); });
  check_throws(errc::overlap, "X overlaps the input A", [&] { gb::getri(q, a, pivots, a); });
  for (const index_t first_row : {-1, 1})
    check_throws(errc::shape_mismatch, "first_row",
                 [&] { gb::laswp(q, a, pivots, gb::direction::forward, first_row); });
  CHECK(download<float>(x) == values);
  CHECK(download<float>(y) == values);
  CHECK(download<index_t>(indices) == std::vector<index_t>(8));
}

TEST_SUITE_END();
