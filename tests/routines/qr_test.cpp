// QR factorizations, products with Q, and least squares.
#include "../reference/qr.hpp"

#include <gpublas/detail/lapack/qr_plan.hpp>

#include "../support/checks.hpp"

using namespace test;
using gb::errc;
using gb::transposition;

namespace {

constexpr qr_data difficult_data[] = {
    qr_data::ill_conditioned, qr_data::rank_deficient, qr_data::constant,       qr_data::scaled_columns,
    qr_data::scaled_rows,     qr_data::near_overflow,  qr_data::near_underflow, qr_data::subnormal};

gb::detail::qr_planner make_planner(const gb::queue& q, precision type) {
  return {get_properties(q), type, get_properties(q).cuda_arch >= 80};
}

// A queue for the standard GPU kernels, whose small work-groups give TSQR several levels at small sizes.
gb::queue make_small_group_queue() {
  gb::queue q = make_cold_portable_queue();
  get_properties(q).max_work_group_size = 32;
  return q;
}

void check_geqrf(const gb::queue& q, const qr_case& problem) {
  INFO(problem.rows, " x ", problem.cols, ", seed ", problem.seed, ", data ", static_cast<int>(problem.data),
       ", batch ", problem.batch_count);
  CHECK(run_geqrf(q, problem) == "");
}

void check_difficult_data(const gb::queue& q, qr_case problem) {
  for (const qr_data data : difficult_data) {
    problem.data = data;
    ++problem.seed;
    check_geqrf(q, problem);
  }
}

}  // namespace

TEST_SUITE_BEGIN("qr");

TEST_EACH_LAPACK_PRECISION("geqrf on both sides of each block size", check_block_sizes) {
  const gb::queue& q = get_shared_queue();
  const gb::detail::qr_planner planner = make_planner(q, type);
  unsigned seed = 100 * static_cast<unsigned>(type);
  for (const auto& [rows, cols] : {std::pair<index_t, index_t>{0, 0},
                                   {0, 3},
                                   {3, 0},
                                   {1, 1},
                                   {1, 9},
                                   {9, 1},
                                   {7, 8},
                                   {9, 8},
                                   {63, 64},
                                   {64, 65},
                                   {65, 63},
                                   {128, 128},
                                   {129, 129},
                                   {3, 700},
                                   {140, 600}})
    check_geqrf(q, {type, rows, cols, ++seed});
  const index_t rows = get_properties().is_cpu ? 300 : 1100;
  for (const index_t width : {planner.get_panel_width(rows), planner.get_reflector_count(rows),
                              2 * planner.get_reflector_count(rows)})
    for (const index_t cols : {width - 1, width, width + 1}) check_geqrf(q, {type, rows, cols, ++seed});
}

TEST_EACH_LAPACK_PRECISION("geqrf on ill-conditioned, rank-deficient and badly scaled matrices", check_data) {
  check_difficult_data(get_shared_queue(), {type, 40, 37, 10});
  check_difficult_data(get_shared_queue(), {type, 170, 150, 20});
  if (!get_properties().is_cpu) check_difficult_data(get_shared_queue(), {type, 600, 560, 30});
}

TEST_EACH_LAPACK_PRECISION("geqrf on tall matrices", check_tall) {
  const gb::queue& q = get_shared_queue();
  const gb::detail::qr_planner planner = make_planner(q, type);
  unsigned seed = 0;
  if (planner.is_serial()) return check_geqrf(q, {type, 20000, 19, seed});
  const index_t max_rows = planner.get_max_register_rows(), width = planner.get_panel_width(max_rows + 1);
  for (index_t rows = 256; rows <= max_rows; rows *= 2)
    for (const index_t extra : {0, 1}) check_geqrf(q, {type, rows + extra, 19, ++seed});
  for (const index_t cols : {width, width + 1}) check_geqrf(q, {type, max_rows + 70, cols, ++seed});
  check_difficult_data(q, {type, max_rows + 1030, 11, ++seed});
  check_geqrf(q, {type, 70000, width + 1, ++seed});
  check_geqrf(q, {type, 300000, 19, ++seed, qr_data::rank_deficient});
}

TEST_EACH_LAPACK_PRECISION("geqrf on batches", check_batches) {
  unsigned seed = 0;
  for (const auto& [rows, cols, count] : {std::tuple<index_t, index_t, index_t>{4, 4, 301},
                                          {1, 1, 2},
                                          {5, 12, 6},
                                          {33, 17, 7},
                                          {64, 64, 4},
                                          {50, 20, 300},
                                          {150, 140, 2},
                                          {150, 140, 3}})
    check_geqrf(get_shared_queue(), {type, rows, cols, ++seed, qr_data::uniform, count});
}

TEST_CASE("the standard GPU kernels factor panels, batches and trees") {
  const gb::queue q = make_small_group_queue();
  for (const precision type : filter_supported({precision::float32, precision::complex128})) {
    const gb::detail::qr_planner planner = make_planner(q, type);
    const index_t leaf_rows = planner.get_leaf_rows(1 << 20), max_rows = planner.get_max_register_rows();
    const bool is_row_major = type == precision::float32;
    check_difficult_data(q, {type, 40, 37, 0, {}, 0, is_row_major});
    check_geqrf(q, {type, 5, 12, 1, qr_data::uniform, 6, is_row_major});
    check_geqrf(q, {type, 64, 64, 2, qr_data::uniform, 3, is_row_major});
    // The last block has one row, and each level has the same kernel.
    const index_t width = planner.get_panel_width(max_rows + 1), block_count = leaf_rows / width - 1;
    check_difficult_data(q, {type, width + (block_count - 1) * leaf_rows + 1, width, 3, {}, 0, false});
    check_geqrf(q, {type, block_count * block_count * leaf_rows, width, 4, {}, 0, false});
    // This width does not divide the rows of a block.
    const index_t odd_width = width - 5, odd_count = leaf_rows / odd_width - 1;
    check_geqrf(q, {type, odd_count * odd_count * (leaf_rows - odd_width), odd_width, 5,
                    qr_data::rank_deficient, 0, false});
  }
}

TEST_CASE("TSQR leaves an upper triangular matrix unchanged, with tau = 0") {
  const gb::queue q = get_properties().is_cpu ? make_small_group_queue() : get_shared_queue();
  const index_t rows = 3 * make_planner(q, precision::float32).get_max_register_rows(), cols = 32;
  float_vector values(rows * cols);
  for (index_t j = 0; j < cols; ++j)
    for (index_t i = 0; i <= j; ++i) values[j * rows + i] = static_cast<float>((i + 2 * j) % 5 - 2);
  const bc::buffer a = upload(values, q), tau = upload(float_vector(cols, 7), q);
  gb::geqrf(q, gb::col_major<float>(a, rows, cols), gb::vector<float>(tau, cols));
  CHECK(download<float>(a, q) == values);
  CHECK(download<float>(tau, q) == float_vector(cols));
}

TEST_CASE("the standard GPU kernels solve least-squares problems") {
  const gb::queue& q = get_portable_queue();
  CHECK(run_gels(q, {precision::float32, 30, 20, 2, {}, 0, false}, 1) == "");
  CHECK(run_gels(q, {precision::float32, 20, 30, 2, qr_data::near_overflow, 0, true}, 1,
                 qr_data::near_overflow) == "");
}

TEST_EACH_LAPACK_PRECISION("ormqr multiplies from both sides", check_ormqr) {
  unsigned seed = 0;
  for (const gb::side q_side : {gb::left, gb::right})
    for (const transposition operation :
         {transposition::none, transposition::transpose, transposition::adjoint})
      for (const auto& [rows, cols, other_size] : {std::tuple<index_t, index_t, index_t>{5, 0, 3},
                                                   {5, 3, 0},
                                                   {1, 1, 1},
                                                   {9, 14, 20},
                                                   {150, 129, 7}}) {
        INFO(rows, " x ", cols, ", seed ", seed + 1);
        CHECK(run_ormqr(get_shared_queue(), {type, rows, cols, ++seed}, q_side, operation, other_size) == "");
      }
}

TEST_EACH_LAPACK_PRECISION("orgqr forms Q", check_orgqr) {
  unsigned seed = 0;
  for (const auto& [rows, cols, count] : {std::tuple<index_t, index_t, index_t>{4, 0, 0},
                                          {1, 1, 1},
                                          {6, 4, 0},
                                          {30, 30, 11},
                                          {128, 128, 128},
                                          {300, 270, 257}}) {
    INFO(rows, " x ", cols, " from ", count, " reflectors");
    CHECK(run_orgqr(get_shared_queue(), {type, rows, cols, ++seed}, count) == "");
  }
}

TEST_EACH_LAPACK_PRECISION("gels solves tall and wide systems at any scale", check_gels) {
  const gb::queue& q = get_shared_queue();
  unsigned seed = 0;
  for (const auto& [rows, cols, rhs_count] : {std::tuple<index_t, index_t, index_t>{1, 1, 1},
                                              {9, 4, 0},
                                              {1, 7, 2},
                                              {30, 30, 3},
                                              {300, 140, 1},
                                              {70, 200, 2}}) {
    INFO(rows, " x ", cols);
    CHECK(run_gels(q, {type, rows, cols, ++seed}, rhs_count) == "");
  }
  for (const auto& [data, rhs_data] : {std::pair{qr_data::ill_conditioned, qr_data::uniform},
                                       {qr_data::near_overflow, qr_data::near_overflow},
                                       {qr_data::near_underflow, qr_data::near_underflow},
                                       {qr_data::near_underflow, qr_data::subnormal},
                                       {qr_data::subnormal, qr_data::near_underflow},
                                       {qr_data::uniform, qr_data::near_overflow}}) {
    INFO("data ", static_cast<int>(data), " and ", static_cast<int>(rhs_data));
    CHECK(run_gels(q, {type, 50, 20, ++seed, data}, 2, rhs_data) == "");
    CHECK(run_gels(q, {type, 20, 50, ++seed, data}, 2, rhs_data) == "");
  }
}

TEST_CASE("the QR routines keep to a small workspace limit") {
  constexpr precision type = precision::float32;
  constexpr index_t limit = 300000;
  const gb::queue q = make_cold_queue().workspace_limit(limit);
  check_geqrf(q, {type, 1500, 140, 1, {}, 0, true});
  CHECK(run_orgqr(q, {type, 700, 140, 1, {}, 0, true}, 130) == "");
  CHECK(run_gels(q, {type, 60, 400, 4, {}, 0, false}, 1) == "");
  CHECK(get_workspace_bytes(q) <= limit);
}

TEST_CASE("the QR routines run without a workspace") {
  constexpr precision type = precision::float32;
  const gb::queue q = make_cold_queue().workspace_limit(0);
  CHECK(run_orgqr(q, {type, 400, 32, 2, {}, 0, false}, 32) == "");
  if (!get_properties().is_cpu) {
    check_geqrf(q, {type, 70000, 20, 2, {}, 0, true});
    CHECK(run_gels(q, {type, 300, 400, 4}, 2) == "");
  }
  CHECK(get_workspace_bytes(q) == 0);
}

TEST_CASE("gels rejects a workspace limit that cannot hold tau") {
  skip_unless_supported(precision::complex128);
  using element = std::complex<double>;
  constexpr index_t order = 3100;
  const gb::queue q = get_shared_queue().workspace_limit(0);
  const bc::buffer a(q.context(), order * order * sizeof(element)), b(q.context(), order * sizeof(element));
  check_throws(errc::invalid_argument, "too small for min(m, n) = 3100", [&] {
    gb::gels(q, gb::col_major<element>(a, order, order), gb::col_major<element>(b, order, 1));
  });
}

TEST_CASE("geqrf follows LAPACK's conventions") {
  const gb::queue& q = get_shared_queue();
  const bc::buffer a = upload<float>({3, 4, 0, 0, 0, 0, 0, 0, -2}), tau = upload<float>({7, 7, 7});
  gb::geqrf(q, gb::col_major<float>(a, 3, 3), gb::vector<float>(tau, 3));
  CHECK(download<float>(a) == float_vector{-5, 0.5, 0, 0, 0, 0, 0, 0, -2});
  CHECK(download<float>(tau) == float_vector{1.6F, 0, 0});

  // The square of the subdiagonal element underflows, but it is not a zero.
  const bc::buffer graded = upload<float>({1, 0x1p-100F});
  gb::geqrf(q, gb::col_major<float>(graded, 2, 1), gb::vector<float>(tau, 1));
  CHECK(download<float>(graded) == float_vector{-1, 0x1p-101F});
  CHECK(download<float>(tau)[0] == 2);

  const bc::buffer imaginary = upload<complex_float>({{0, 2}, {}});
  gb::geqrf(q, gb::col_major<complex_float>(imaginary, 1, 1), gb::vector<complex_float>(imaginary, 1, 1, 1));
  CHECK(download<complex_float>(imaginary) == std::vector<complex_float>{{-2, 0}, {1, 1}});
}

TEST_CASE("geqrf repeats its bits, and propagates NaN and Inf") {
  const gb::queue& q = get_shared_queue();
  constexpr index_t order = 300;
  const auto factor = [&](float special) {
    float_vector values(order * order);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * i % 1009) - 500;
    values[50 * order + 99] = special;
    const bc::buffer a = upload(values), tau = upload(float_vector(order));
    gb::geqrf(q, gb::col_major<float>(a, order, order), gb::vector<float>(tau, order));
    return download<float>(a);
  };
  const float_vector expected = factor(1);
  CHECK(factor(1) == expected);
  for (const float special : {NAN, INFINITY}) {
    const float_vector actual = factor(special);
    CHECK(std::equal(actual.begin(), actual.begin() + 8 * order, expected.begin()));
    CHECK(std::isnan(actual.back()));
  }
}

TEST_CASE("gels reports a singular R, and clears B if A is zero or empty") {
  const gb::queue& q = get_shared_queue();
  const auto solve = [&](const float_vector& values, index_t rows, index_t cols) {
    const bc::buffer a = upload(values), b = upload<float>({1, 2, 3});
    const index_t info = gb::gels(q, gb::col_major<float>(a, rows, cols, 3), gb::col_major<float>(b, 3, 1));
    return std::pair(info, download<float>(b));
  };
  CHECK(solve({2, 0, 0, 0, 4, 0}, 3, 2) == std::pair<index_t, float_vector>(0, {0.5, 0.5, 3}));
  CHECK(solve({2, 0, 0, 1, 0, 0}, 3, 2).first == 2);
  CHECK(solve({0, 1, 7, 0, 2, 7, 0, 3, 7}, 2, 3).first == 1);
  for (const auto& [rows, cols] : {std::pair{3, 2}, {2, 3}, {3, 0}, {0, 3}})
    CHECK(solve(float_vector(9), rows, cols) == std::pair<index_t, float_vector>(0, {0, 0, 0}));
  CHECK(std::isnan(solve(float_vector(6, NAN), 3, 2).second[0]));
}

TEST_CASE("warm_up compiles gels without touching its operands") {
  const gb::queue q = make_cold_queue();
  const bc::buffer a = upload<float>({0, 2}, q), b = upload<float>({3, 8}, q);
  const auto solve = [&](const gb::queue& target) {
    return gb::gels(target, gb::col_major<float>(a, 2, 1), gb::col_major<float>(b, 2, 1));
  };
  gb::warm_up(q, solve);
  CHECK(download<float>(b, q) == float_vector{3, 8});
  const int build_count = get_build_count(q);
  CHECK(solve(q) == 0);
  CHECK(download<float>(b, q)[0] == 4);
  CHECK(get_build_count(q) == build_count);
}

TEST_CASE("the QR routines reject invalid arguments") {
  const gb::queue& q = get_shared_queue();
  const float_vector values(64, 1);
  const bc::buffer x = upload(values), y = upload(values), z = upload(values);
  const auto a = gb::col_major<float>(x, 4, 3), c = gb::col_major<float>(z, 4, 2);
  const auto tau = gb::vector<float>(y, 3);
  check_throws(errc::shape_mismatch, "tau has 2 elements and the diagonal of A has 3",
               [&] { gb::geqrf(q, a, gb::vector<float>(y, 2)); });
  check_throws(errc::overlap, "tau", [&] { gb::geqrf(q, a, gb::vector<float>(x, 3)); });
  check_throws(errc::overlap, "tau is shared", [&] { gb::geqrf(q, gb::batch(a, 2, 12), tau); });
  check_throws(errc::out_of_bounds, "A (9 x 8",
               [&] { gb::geqrf(q, gb::col_major<float>(x, 9, 8), gb::vector<float>(y, 8)); });
  check_throws(errc::invalid_argument, "A must be a general view",
               [&] { gb::geqrf(q, gb::symmetric(a.block(0, 0, 3, 3), gb::lower), tau); });
  check_throws(errc::invalid_argument, "A is half",
               [&] { gb::geqrf(q, gb::col_major<gb::half>(x, 4, 3), gb::vector<gb::half>(y, 3)); });
  check_throws(errc::shape_mismatch, "Q does not fit on its right",
               [&] { gb::ormqr(q, gb::right, transposition::none, a, tau, c); });
  check_throws(errc::overlap, "C overlaps the input A",
               [&] { gb::ormqr(q, gb::left, transposition::none, a, tau, a); });
  check_throws(errc::shape_mismatch, "tau has 4 elements", [&] { gb::orgqr(q, a, gb::vector<float>(y, 4)); });
  check_throws(errc::shape_mismatch, "more columns than rows", [&] { gb::orgqr(q, gb::transposed(a), tau); });
  check_throws(errc::shape_mismatch, "B has 3 rows; it must have 4",
               [&] { gb::gels(q, gb::transposed(a), c.block(0, 0, 3, 2)); });
  check_throws(errc::invalid_argument, "B must not be a batch", [&] { gb::gels(q, a, gb::batch(c, 2, 8)); });
  check_throws(errc::overlap, "info", [&] { gb::gels(q, a, c, gb::scalar<index_t>(z)); });
  for (const bc::buffer& buffer : {x, y, z}) CHECK(download<float>(buffer) == values);
}

TEST_SUITE_END();
