// 16-bit solves, factorizations and in-place products keep their intermediate results in float.
#include <cmath>
#include <gpublas/detail/runtime/state.hpp>

#include "../reference/level3.hpp"
#include "../support/checks.hpp"
#include "../support/cuda_mirror.hpp"

using namespace test;
using gb::half;

namespace {

struct matrix_element {
  index_t row, col;
  float value;
};

// A column-major matrix with `diagonal` on its diagonal, except where `elements` say otherwise.
float_vector make_sparse_matrix(index_t order, float diagonal, const std::vector<matrix_element>& elements) {
  float_vector values(order * order);
  for (index_t i = 0; i < order; ++i) values[i * (order + 1)] = diagonal;
  for (const auto& [row, col, value] : elements) values[row + col * order] = value;
  return values;
}

float_vector repeat_values(const float_vector& values, index_t count) {
  float_vector repeated;
  for (index_t i = 0; i < count; ++i) repeated.insert(repeated.end(), values.begin(), values.end());
  return repeated;
}

template <class T = half>
bc::buffer upload_rounded(const float_vector& values, const gb::queue& q) {
  return upload(std::vector<T>(values.begin(), values.end()), q);
}

// `expected` is rounded to T once.
template <class T = half>
void check_elements(const bc::buffer& buffer, const float_vector& expected, const gb::queue& q) {
  const std::vector<T> actual = download<T>(buffer, q);
  REQUIRE(actual.size() == expected.size());
  size_t index = 0;
  while (index + 1 < actual.size() && float{actual[index]} == float{T(expected[index])}) ++index;
  CAPTURE(index);
  CHECK(float{actual[index]} == float{T(expected[index])});
}

// A lower triangular system whose first three unknowns overflow half, underflow it, and are inexact in 16
// bits. The last three depend on one of them each.
struct dependent_system {
  explicit dependent_system(index_t order)
      : matrix(make_sparse_matrix(order, 1,
                                  {{0, 0, 0x1p-10F},
                                   {1, 1, 0x1p14F},
                                   {2, 2, 3},
                                   {order - 3, 0, -0x1p-20F},
                                   {order - 2, 1, -0x1p15F},
                                   {order - 2, order - 2, 0x1p-13F},
                                   {order - 1, 2, -1}})),
        rhs(order, 1),
        solution(order, 1) {
    rhs[0] = 0x1p15F, solution[0] = 0x1p25F, solution[order - 3] = 33;
    rhs[1] = 0x1p-14F, solution[1] = 0x1p-28F, rhs[order - 2] = 0;
    solution[2] = 1.0F / 3, rhs[order - 1] = -85.0F / 256, solution[order - 1] = 1.0F / 768;
  }

  float_vector matrix, rhs, solution;
};

template <class T = half>
gb::matrix_view<T> make_lower_view(const bc::buffer& buffer, index_t order) {
  return gb::triangular(gb::col_major<T>(buffer, order, order), gb::lower);
}

template <class Check>
void check_with_limit(const gb::queue& base_queue, index_t limit, Check&& check) {
  CAPTURE(limit);
  const gb::queue q = base_queue.clone_on_new_command_queue().workspace_limit(limit);
  // A clone shares the CUDA executor, and so its workspace.
  if (q.get_state().stream) q.get_state().stream = make_cuda_mirror(q.get_state());
  check(q);
  CHECK(get_workspace_bytes(q) <= limit);
}

// Runs `check` with the default workspace limit, with one that only fits tiles, and with none. Without a
// workspace, a CPU runs the portable GPU kernels too.
template <class Check>
void check_with_each_limit(Check&& check) {
  for (const index_t limit : {gb::default_workspace_limit, index_t{200'000}, index_t{0}})
    check_with_limit(get_shared_queue(), limit, check);
}

// This order needs more than one launch to solve or factor, and is exactly three tiles of the reserved
// scratch memory. Equal tiles keep the number of GEMM programs small.
constexpr index_t tiled_order = 264;

template <class T>
void check_dependent_unknowns(const gb::queue& q, index_t order, index_t col_count) {
  CAPTURE(col_count);
  const dependent_system system(order);
  const bc::buffer a = upload_rounded<T>(system.matrix, q),
                   b = upload_rounded<T>(repeat_values(system.rhs, col_count), q);
  gb::trsm(q, gb::left, 1, make_lower_view<T>(a, order), gb::col_major<T>(b, order, col_count));
  check_elements<T>(b, repeat_values(system.solution, col_count), q);
}

}  // namespace

TEST_SUITE_BEGIN("intermediates");

TEST_CASE("half trsm does not round alpha B") {
  for (const gb::queue& q : get_shared_and_portable_queues()) {
    const bc::buffer a = upload_rounded({500}, q), alpha = upload<float>({1000}, q);
    for (const gb::coefficient<float>& factor :
         {gb::coefficient<float>(1000), gb::coefficient<float>(gb::scalar<float>(alpha))}) {
      const bc::buffer b = upload_rounded({100}, q);
      gb::trsm(q, gb::left, factor, make_lower_view(a, 1), gb::col_major<half>(b, 1, 1));
      check_elements(b, {200}, q);
    }
  }
}

TEST_CASE("half trsm does not round the right-hand side between blocks") {
  check_with_each_limit([](const gb::queue& q) {
    const index_t order = 257;
    const bc::buffer a = upload_rounded(make_sparse_matrix(order, 1000, {{256, 0, -1000}}), q);
    float_vector solution(order, 40);
    solution.back() = 80;
    const bc::buffer columns = upload_rounded(float_vector(2 * order, 40000), q),
                     rows = upload_rounded(float_vector(2 * order, 40000), q);
    gb::trsm(q, gb::left, 1, make_lower_view(a, order), gb::col_major<half>(columns, order, 2));
    check_elements(columns, repeat_values(solution, 2), q);
    gb::trsm(q, gb::right, 1, gb::transposed(make_lower_view(a, order)), gb::row_major<half>(rows, 2, order));
    check_elements(rows, repeat_values(solution, 2), q);
  });
}

TEST_CASE("an unknown that 16 bits cannot hold does not change the others in trsm") {
  check_with_each_limit([](const gb::queue& q) {
    for (const index_t col_count : {1, 2, 96}) check_dependent_unknowns<half>(q, tiled_order, col_count);
  });
  check_dependent_unknowns<gb::bfloat16>(get_shared_queue(), tiled_order, 1);
}

TEST_CASE("half trsm keeps each entry's alpha and triangle in batches") {
  check_with_each_limit([](const gb::queue& q) {
    const index_t order = tiled_order, col_count = 24, count = 3, b_size = order * col_count;
    const float_vector alphas{1024, 0, 4096}, diagonals{512, NAN, 256};
    float_vector matrices, solutions;
    for (index_t entry = 0; entry < count; ++entry) {
      const float_vector matrix =
          make_sparse_matrix(order, diagonals[entry], {{order - 1, 0, -diagonals[entry]}});
      matrices.insert(matrices.begin(), matrix.begin(), matrix.end());  // in reverse, as the offsets are
      float_vector solution(order, entry == 1 ? 0 : 100 * alphas[entry] / diagonals[entry]);
      solution.back() *= 2;
      for (const float value : repeat_values(solution, col_count)) solutions.push_back(value);
    }
    const bc::buffer a = upload_rounded(matrices, q),
                     b = upload_rounded(float_vector(count * b_size, 100), q);
    gb::trsm(q, gb::left, gb::per_entry(alphas),
             gb::batch(make_lower_view(a, order), {2 * order * order, order * order, 0}),
             gb::batch(gb::col_major<half>(b, order, col_count), count, b_size));
    check_elements(b, solutions, q);
  });
}

TEST_CASE("an unknown that half cannot hold does not change the others in trsv, tbsv and tpsv") {
  const auto check = [](const gb::queue& q) {
    for (const index_t order : {130, 700}) {
      CAPTURE(order);
      const dependent_system system(order);
      float_vector band(order * order), packed;
      for (index_t col = 0; col < order; ++col)
        for (index_t row = col; row < order; ++row)
          packed.push_back(band[row - col + col * order] = system.matrix[row + col * order]);
      const bc::buffer dense_data = upload_rounded(system.matrix, q), band_data = upload_rounded(band, q),
                       packed_data = upload_rounded(packed, q);
      for (const auto& a :
           {make_lower_view(dense_data, order), gb::banded(make_lower_view(band_data, order), order - 3),
            gb::packed(make_lower_view(packed_data, order))}) {
        const bc::buffer x = upload_rounded(system.rhs, q);
        const gb::storage storage = a.layout.storage;
        (storage == gb::storage::dense  ? gb::trsv<half>
         : storage == gb::storage::band ? gb::tbsv<half>
                                        : gb::tpsv<half>)(q, a, gb::vector<half>(x, order), {});
        check_elements(x, system.solution, q);
      }
    }
  };
  for (const gb::queue& base_queue : get_shared_and_portable_queues()) check_with_limit(base_queue, 0, check);
}

TEST_CASE("half tbsv keeps float unknowns in a vector that exceeds the workspace limit") {
  // An upper band, where unknowns of 2^25 and of 33 alternate in groups of `bandwidth`.
  const index_t bandwidth = 100,
                order = clamp_size_for_oclgrind(20'000, 400) / (2 * bandwidth) * 2 * bandwidth;
  float_vector band((bandwidth + 1) * order), rhs(order, 1), solution(order, 33);
  for (index_t col = 0; col < order; ++col) {
    const bool overflows = col / bandwidth % 2 == 1;
    band[col * (bandwidth + 1) + bandwidth] = overflows ? 0x1p-10F : 1;
    if (overflows) band[col * (bandwidth + 1)] = -0x1p-20F, rhs[col] = 0x1p15F, solution[col] = 0x1p25F;
  }
  for (const gb::queue& q : get_shared_and_portable_queues()) {
    const bc::buffer a = upload_rounded(band, q), x = upload_rounded(rhs, q);
    gb::tbsv(
        q.workspace_limit(0),
        gb::banded(gb::triangular(gb::col_major<half>(a, order, order, bandwidth + 1), gb::upper), bandwidth),
        gb::vector<half>(x, order));
    check_elements(x, solution, q);
  }
}

TEST_CASE("half tpsv reads the stored unknowns that the reserved scratch memory cannot hold") {
  const gb::queue q = get_shared_queue().workspace_limit(0);
  const index_t order = clamp_size_for_oclgrind(16'450, 100);
  // The identity, except that the last unknown adds the first.
  std::vector<half> packed(order * (order + 1) / 2, half::from_bits(0));
  packed[order - 1] = -1;
  float_vector values(order, 1);
  values[0] = 7;
  const bc::buffer a = upload(std::move(packed), q), x = upload_rounded(values, q);
  gb::tpsv(q, gb::packed(gb::triangular(gb::col_major<half>(a, order, order), gb::lower, gb::unit)),
           gb::vector<half>(x, order));
  values.back() = 8;
  check_elements(x, values, q);
}

TEST_CASE("half potrs does not round the vector between its solves") {
  check_with_each_limit([](const gb::queue& q) {
    // The first solve gives 2^-18 and 2^-26, which underflows half.
    const index_t order = tiled_order, last = order - 1;
    const bc::buffer factor_buffer = upload_rounded(
        make_sparse_matrix(order, 1, {{0, 0, 16}, {last, 0, -0x1p-20F}, {last, last, 0x1p-12F}}), q);
    float_vector rhs(order, 1), solution(order, 1);
    rhs[0] = 0x1p-14F, rhs[last] = 0, solution[0] = 0x1p-22F, solution[last] = 0x1p-14F;
    for (const index_t col_count : {1, 24}) {
      CAPTURE(col_count);
      const bc::buffer b = upload_rounded(repeat_values(rhs, col_count), q);
      gb::potrs(q, make_lower_view(factor_buffer, order), gb::col_major<half>(b, order, col_count));
      check_elements(b, repeat_values(solution, col_count), q);
    }
  });
}

TEST_CASE("half potrf does not round the Schur complement") {
  check_with_each_limit([](const gb::queue& q) {
    // The last pivot is about 2^-30, which underflows half.
    const index_t order = tiled_order, last = order - 1;
    const bc::buffer a = upload_rounded(
        make_sparse_matrix(order, 4, {{0, 0, 1 + 0x1p-10F}, {last, 0, 0x1p-10F}, {last, last, 0x1p-20F}}), q);
    CHECK(gb::potrf(q, make_lower_view(a, order)) == 0);
    check_elements(
        a, make_sparse_matrix(order, 2, {{0, 0, 1}, {last, 0, 0x1p-10F - 0x1p-21F}, {last, last, 0x1p-15F}}),
        q);
  });
}

TEST_CASE("half potrf finds a dense factor, and a failing pivot, with any workspace limit") {
  // The factor of min(row, col) + 1 is a triangle of ones.
  const index_t order = tiled_order;
  float_vector values(order * order, -1), factor = values;
  for (index_t col = 0; col < order; ++col)
    for (index_t row = col; row < order; ++row)
      values[row + col * order] = static_cast<float>(col + 1), factor[row + col * order] = 1;
  float_vector singular = values;
  singular[200 * (order + 1)] -= 1;
  check_with_each_limit([&](const gb::queue& q) {
    const bc::buffer a = upload_rounded(values, q), b = upload_rounded(singular, q);
    CHECK(gb::potrf(q, make_lower_view(a, order)) == 0);
    check_elements(a, factor, q);
    CHECK(gb::potrf(q, make_lower_view(b, order)) == 201);
  });
}

TEST_CASE("half trmm without a workspace scales its sums before it rounds them") {
  const gb::queue q = get_shared_queue().workspace_limit(0);
  const index_t order = 240, col_count = 136;
  const bc::buffer a = upload_rounded(make_sparse_matrix(order, 512, {{order - 1, 0, 256}}), q),
                   b = upload_rounded(float_vector(order * col_count, 500), q);
  gb::trmm(q, gb::left, 0x1p-10, make_lower_view(a, order), gb::col_major<half>(b, order, col_count));
  float_vector product(order, 250);
  product.back() = 375;
  check_elements(b, repeat_values(product, col_count), q);
}

TEST_CASE("random half solves in tiles, and with more rounds in-place products") {
  for (int seed = 0; seed < get_round_count(); ++seed) {
    CAPTURE(seed);
    const bool is_solve = seed % 2 == 0;
    const level3_call call =
        make_level3_call(precision::half, is_solve ? level3_routine::trsm : level3_routine::trmm, 270, 45,
                         seed, seed / 2 % 2 == 0 ? 3 : 0);
    CHECK(level3_fixture(get_shared_queue().workspace_limit(is_solve ? 400'000 : 0), call).run() == "");
  }
}

TEST_CASE("concurrent work-groups of the portable conversion do not share local memory") {
  const gb::queue& q = get_portable_queue();
  const index_t order = clamp_size_for_oclgrind(300, 40);
  float_vector values(order * order), expected(order * order);
  for (index_t i = 0; i < order * order; ++i) {
    const index_t row = i % order, col = i / order;
    values[i] = static_cast<float>(col + 1);
    expected[i] = row >= col ? values[i] : 0;
  }
  const bc::buffer a = upload_rounded(values, q);
  for (int iteration = 0; iteration < scale_call_count(100); ++iteration) {
    const bc::buffer b = upload(float_vector(order * order), q);
    gb::convert(q, make_lower_view(a, order), make_lower_view<float>(b, order));
    REQUIRE(download<float>(b, q) == expected);
  }
}

TEST_SUITE_END();
