// The translation of each intercepted function's arguments, under GPUBLAS_OFFLOAD=all. Elements are small
// integers, so every result is exact. Without the drop-in, these cases check the real cuBLAS instead.
#include <complex>
#include <random>
#include <tuple>

#include "../harness/harness.hpp"
#include "cublas_fixtures.hpp"

using namespace test;

namespace {

using number = std::complex<double>;

template <class T>
constexpr bool is_complex = std::is_class_v<T>;
template <class T>
using real_type = std::conditional_t<sizeof(T) == (is_complex<T> ? 16 : 8), double, float>;
template <class T>
constexpr size_t type_index = (is_complex<T> ? 2 : 0) + (sizeof(real_type<T>) == 8 ? 1 : 0);
template <class T>
constexpr cudaDataType cuda_type = std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}[type_index<T>];
template <class T>
constexpr cublasComputeType_t compute_type =
    sizeof(real_type<T>) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;

// A real type takes the real part.
template <class T>
T to_element(number value) {
  if constexpr (is_complex<T>) {
    return {static_cast<real_type<T>>(value.real()), static_cast<real_type<T>>(value.imag())};
  } else {
    return static_cast<T>(value.real());
  }
}

template <class T>
number to_number(T element) {
  if constexpr (is_complex<T>) {
    return {element.x, element.y};
  } else {
    return element;
  }
}

// A column-major matrix on the host.
struct host_matrix {
  host_matrix(int row_count, int col_count, const std::function<number(int, int)>& get_element)
      : rows(row_count), cols(col_count) {
    for (int index = 0; index < rows * cols; ++index)
      elements.push_back(get_element(index % rows, index / rows));
  }

  number operator()(int i, int j) const { return elements[j * rows + i]; }
  bool operator==(const host_matrix&) const = default;

  host_matrix apply(cublasOperation_t op) const {
    if (op == CUBLAS_OP_N) return *this;
    return {cols, rows,
            [&](int i, int j) { return op == CUBLAS_OP_C ? std::conj((*this)(j, i)) : (*this)(j, i); }};
  }

  // Entry `index` of a batch of `count` that is stored side by side.
  host_matrix get_entry(int index, int count) const {
    return {rows, cols / count, [&](int i, int j) { return (*this)(i, index * (cols / count) + j); }};
  }

  int rows, cols;
  std::vector<number> elements;
};

host_matrix operator*(const host_matrix& a, const host_matrix& b) {
  return {a.rows, b.cols, [&](int i, int j) {
            number sum = 0;
            for (int k = 0; k < a.cols; ++k) sum += a(i, k) * b(k, j);
            return sum;
          }};
}

host_matrix operator*(number factor, const host_matrix& a) {
  return {a.rows, a.cols, [&](int i, int j) { return factor * a(i, j); }};
}

host_matrix operator+(const host_matrix& a, const host_matrix& b) {
  return {a.rows, a.cols, [&](int i, int j) { return a(i, j) + b(i, j); }};
}

bool is_stored(cublasFillMode_t fill_mode, int i, int j) {
  return fill_mode == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j;
}

// Random operands, and the coefficients of every call.
template <class T>
struct typed_fixture : cublas_fixture {
  static constexpr int m = 12, n = 8, k = 20;

  // Its columns are padded, and it starts inside its allocation.
  struct device_matrix {
    explicit device_matrix(const host_matrix& values)
        : initial(values), array([&] {
            std::vector<T> padded(first + ld * values.cols, to_element<T>(99));
            for (int index = 0; index < values.rows * values.cols; ++index)
              padded[first + index / values.rows * ld + index % values.rows] =
                  to_element<T>(values.elements[index]);
            return padded;
          }()) {}

    T* data() const { return array.data() + first; }

    host_matrix download() const {
      const std::vector<T> padded = array.download();
      return {initial.rows, initial.cols,
              [&](int i, int j) { return to_number(padded[first + j * ld + i]); }};
    }

    static constexpr int first = 4;
    host_matrix initial;
    int ld = initial.rows + 4;
    cuda_array<T> array;
  };

  // The stored matrix for which op(matrix) is `rows` x `cols`, or `count` of them side by side.
  host_matrix draw_matrix(int rows, int cols, cublasOperation_t op = CUBLAS_OP_N, int count = 1) {
    std::uniform_int_distribution<int> integers(-3, 3);
    if (op != CUBLAS_OP_N) std::swap(rows, cols);
    return {rows, cols * count, [&](int, int) {
              return number{1.0 * integers(random), is_complex<T> ? 1.0 * integers(random) : 0};
            }};
  }

  // Calls check(function) for the 32-bit and the 64-bit function of T.
  template <class Check, class... Functions>
  static void for_both_forms(const Check& check, Functions... functions) {
    check(std::get<2 * type_index<T>>(std::tuple(functions...)));
    check(std::get<2 * type_index<T> + 1>(std::tuple(functions...)));
  }

  std::mt19937 random{1};
  T alpha = to_element<T>({2, -1}), beta = to_element<T>({-3, 2});
};

#define FORMS(name) name, name##_64
#define FUNCTIONS_OF(real_name, complex_name)                                         \
  FORMS(cublasS##real_name), FORMS(cublasD##real_name), FORMS(cublasC##complex_name), \
      FORMS(cublasZ##complex_name)
#define FUNCTIONS(name) FUNCTIONS_OF(name, name)
#define ALL_TYPES float, double, cuComplex, cuDoubleComplex

constexpr cublasOperation_t operations[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
constexpr cublasFillMode_t fill_modes[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
constexpr cublasSideMode_t side_modes[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};

template <class T>
struct gemm_fixture : typed_fixture<T> {
  using matrix = typed_fixture<T>::device_matrix;
  using typed_fixture<T>::m, typed_fixture<T>::n, typed_fixture<T>::k;

  // `call` receives the operations and the matrices of a batch of `count`.
  template <class Call>
  void check(int count, const Call& call) {
    for (const auto& [op_a, op_b] :
         {std::pair(CUBLAS_OP_N, CUBLAS_OP_T), std::pair(CUBLAS_OP_C, CUBLAS_OP_N)}) {
      const matrix a(this->draw_matrix(m, k, op_a, count)), b(this->draw_matrix(k, n, op_b, count)),
          c(this->draw_matrix(m, n, CUBLAS_OP_N, count));
      REQUIRE_CUBLAS(call(op_a, op_b, a, b, c));
      for (int entry = 0; entry < count; ++entry)
        CHECK(c.download().get_entry(entry, count) ==
              to_number(this->alpha) * a.initial.get_entry(entry, count).apply(op_a) *
                      b.initial.get_entry(entry, count).apply(op_b) +
                  to_number(this->beta) * c.initial.get_entry(entry, count));
    }
  }

  static long long get_stride(const matrix& x, int count) { return x.ld * (x.initial.cols / count); }

  static matrix_layout make_layout(const matrix& x, int count = 1) {
    matrix_layout layout(cuda_type<T>, x.initial.rows, x.initial.cols / count, x.ld);
    layout.set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count);
    layout.set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, get_stride(x, count));
    return layout;
  }
};

// Checks a rank-k update, or with `has_b` a rank-2k update, whose second factor is `transpose` of the first.
template <class T, class Call>
void check_rank_update(typed_fixture<T>& f, cublasOperation_t transpose, number alpha, number beta,
                       bool has_b, const Call& call) {
  using matrix = typed_fixture<T>::device_matrix;
  for (const auto& [fill_mode, op] :
       {std::pair(CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N), std::pair(CUBLAS_FILL_MODE_UPPER, transpose)}) {
    const host_matrix drawn = f.draw_matrix(f.n, f.n);
    const matrix a(f.draw_matrix(f.n, f.k, op)), b(f.draw_matrix(f.n, f.k, op)),
        c({f.n, f.n, [&](int i, int j) { return i == j ? drawn(i, j).real() : drawn(i, j); }});
    REQUIRE_CUBLAS(call(fill_mode, op, a, b, c));
    const host_matrix product =
                          alpha * a.initial.apply(op) * (has_b ? b : a).initial.apply(op).apply(transpose),
                      sum = (has_b ? product + product.apply(transpose) : product) + beta * c.initial;
    CHECK(c.download() == host_matrix(f.n, f.n, [&](int i, int j) {
            return (is_stored(fill_mode, i, j) ? sum : c.initial)(i, j);
          }));
  }
}

}  // namespace

TEST_SUITE_BEGIN("translation");

TEST_CASE_TEMPLATE("gemm and its strided batches", T, ALL_TYPES) {
  gemm_fixture<T> f;
  const auto check_single = [&](auto function) {
    f.check(1, [&](auto op_a, auto op_b, auto& a, auto& b, auto& c) {
      return function(f.handle, op_a, op_b, f.m, f.n, f.k, &f.alpha, a.data(), a.ld, b.data(), b.ld, &f.beta,
                      c.data(), c.ld);
    });
  };
  f.for_both_forms(check_single, FUNCTIONS(gemm_v2));
  const auto check_batch = [&](auto function) {
    f.check(3, [&](auto op_a, auto op_b, auto& a, auto& b, auto& c) {
      return function(f.handle, op_a, op_b, f.m, f.n, f.k, &f.alpha, a.data(), a.ld, f.get_stride(a, 3),
                      b.data(), b.ld, f.get_stride(b, 3), &f.beta, c.data(), c.ld, f.get_stride(c, 3), 3);
    });
  };
  f.for_both_forms(check_batch, FUNCTIONS(gemmStridedBatched));
}

TEST_CASE_TEMPLATE("the Ex forms of gemm", T, ALL_TYPES) {
  gemm_fixture<T> f;
  constexpr cudaDataType type = cuda_type<T>;
  const auto check_single = [&](auto function, auto... trailing_arguments) {
    f.check(1, [&](auto op_a, auto op_b, auto& a, auto& b, auto& c) {
      return function(f.handle, op_a, op_b, f.m, f.n, f.k, &f.alpha, a.data(), type, a.ld, b.data(), type,
                      b.ld, &f.beta, c.data(), type, c.ld, trailing_arguments...);
    });
  };
  check_single([](auto... arguments) { return cublasGemmEx(arguments...); }, compute_type<T>,
               CUBLAS_GEMM_DEFAULT_TENSOR_OP);
  check_single(cublasGemmEx_64, compute_type<T>, CUBLAS_GEMM_DEFAULT);
  if constexpr (compute_type<T> == CUBLAS_COMPUTE_32F)
    f.for_both_forms(check_single, FORMS(cublasSgemmEx), nullptr, nullptr, FORMS(cublasCgemmEx));
  const auto check_batch = [&](auto function) {
    f.check(3, [&](auto op_a, auto op_b, auto& a, auto& b, auto& c) {
      return function(f.handle, op_a, op_b, f.m, f.n, f.k, &f.alpha, a.data(), type, a.ld, f.get_stride(a, 3),
                      b.data(), type, b.ld, f.get_stride(b, 3), &f.beta, c.data(), type, c.ld,
                      f.get_stride(c, 3), 3, compute_type<T>, CUBLAS_GEMM_DEFAULT);
    });
  };
  check_batch([](auto... arguments) { return cublasGemmStridedBatchedEx(arguments...); });
  check_batch(cublasGemmStridedBatchedEx_64);
}

TEST_CASE_TEMPLATE("matmul in place, with coefficients on the host and on the device", T, ALL_TYPES) {
  gemm_fixture<T> f;
  const cuda_array<T> coefficients(std::vector{f.alpha, f.beta});
  for (const bool is_on_device : {false, true})
    f.check(2, [&](auto op_a, auto op_b, auto& a, auto& b, auto& c) {
      const matmul_operation operation(compute_type<T>, cuda_type<T>);
      operation.set(CUBLASLT_MATMUL_DESC_TRANSA, op_a);
      operation.set(CUBLASLT_MATMUL_DESC_TRANSB, op_b);
      if (is_on_device) operation.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
      return cublasLtMatmul(f.lt_handle, operation, is_on_device ? coefficients.data() : &f.alpha, a.data(),
                            f.make_layout(a, 2), b.data(), f.make_layout(b, 2),
                            is_on_device ? coefficients.data() + 1 : &f.beta, c.data(), f.make_layout(c, 2),
                            c.data(), f.make_layout(c, 2), nullptr, nullptr, 0, f.stream.get());
    });
}

TEST_CASE_TEMPLATE("matmul with a separate output, a bias and ReLU", T, float, double) {
  gemm_fixture<T> f;
  using matrix = gemm_fixture<T>::matrix;
  for (const cublasLtEpilogue_t epilogue : {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS,
                                            CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_BIAS})
    for (const T beta : {T{0}, f.beta}) {
      CAPTURE(epilogue);
      const matrix a(f.draw_matrix(f.m, f.k)), b(f.draw_matrix(f.k, f.n)), c(f.draw_matrix(f.m, f.n)),
          d(f.draw_matrix(f.m, f.n)), bias(f.draw_matrix(f.m, 1));
      const matmul_operation operation(compute_type<T>, cuda_type<T>);
      operation.set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
      if ((epilogue & CUBLASLT_EPILOGUE_BIAS) != 0)
        operation.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data());
      REQUIRE_CUBLAS(cublasLtMatmul(f.lt_handle, operation, &f.alpha, a.data(), f.make_layout(a), b.data(),
                                    f.make_layout(b), &beta, c.data(), f.make_layout(c), d.data(),
                                    f.make_layout(d), nullptr, nullptr, 0, f.stream.get()));
      const host_matrix sum = to_number(f.alpha) * a.initial * b.initial + to_number(beta) * c.initial;
      CHECK(d.download() == host_matrix(f.m, f.n, [&](int i, int j) {
              const double value =
                  (sum(i, j) + ((epilogue & CUBLASLT_EPILOGUE_BIAS) != 0 ? bias.initial(i, 0) : 0)).real();
              return (epilogue & CUBLASLT_EPILOGUE_RELU) != 0 ? std::max(value, 0.0) : value;
            }));
      CHECK(c.download() == c.initial);
    }
}

TEST_CASE("matmul on row-major matrices") {
  gemm_fixture<float> f;
  using matrix = gemm_fixture<float>::matrix;
  const matrix a(f.draw_matrix(f.k, f.m)), b(f.draw_matrix(f.n, f.k)), c(f.draw_matrix(f.n, f.m));
  const auto make_layout = [](const matrix& transpose) {
    matrix_layout layout(CUDA_R_32F, transpose.initial.cols, transpose.initial.rows, transpose.ld);
    layout.set(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
    return layout;
  };
  REQUIRE_CUBLAS(cublasLtMatmul(f.lt_handle, matmul_operation(CUBLAS_COMPUTE_32F, CUDA_R_32F), &f.alpha,
                                a.data(), make_layout(a), b.data(), make_layout(b), &f.beta, c.data(),
                                make_layout(c), c.data(), make_layout(c), nullptr, nullptr, 0,
                                f.stream.get()));
  CHECK(c.download() == to_number(f.alpha) * b.initial * a.initial + to_number(f.beta) * c.initial);
}

TEST_CASE_TEMPLATE("symm and hemm", T, ALL_TYPES) {
  typed_fixture<T> f;
  using matrix = typed_fixture<T>::device_matrix;
  bool is_hermitian = false;
  const auto check = [&](auto function) {
    for (const cublasSideMode_t side : side_modes)
      for (const cublasFillMode_t fill_mode : fill_modes) {
        const int order = side == CUBLAS_SIDE_LEFT ? f.m : f.n;
        const matrix a(f.draw_matrix(order, order)), b(f.draw_matrix(f.m, f.n)), c(f.draw_matrix(f.m, f.n));
        REQUIRE_CUBLAS(function(f.handle, side, fill_mode, f.m, f.n, &f.alpha, a.data(), a.ld, b.data(), b.ld,
                                &f.beta, c.data(), c.ld));
        const host_matrix mirrored = a.initial.apply(is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T),
                          full(order, order, [&](int i, int j) {
                            return i == j ? (a.initial(i, j) + mirrored(i, j)) / 2.0
                                          : (is_stored(fill_mode, i, j) ? a.initial : mirrored)(i, j);
                          });
        CHECK(c.download() ==
              to_number(f.alpha) * (side == CUBLAS_SIDE_LEFT ? full * b.initial : b.initial * full) +
                  to_number(f.beta) * c.initial);
      }
  };
  f.for_both_forms(check, FUNCTIONS(symm_v2));
  is_hermitian = true;
  f.for_both_forms(check, FUNCTIONS_OF(symm_v2, hemm_v2));
}

TEST_CASE_TEMPLATE("rank updates, with real coefficients on the device", T, ALL_TYPES) {
  typed_fixture<T> f;
  const auto check_rank_k = [&](cublasOperation_t transpose, auto* alpha, auto* beta, number alpha_value,
                                number beta_value) {
    return [=, &f](auto function) {
      check_rank_update(f, transpose, alpha_value, beta_value, false,
                        [&](auto fill_mode, auto op, auto& a, auto&, auto& c) {
                          return function(f.handle, fill_mode, op, f.n, f.k, alpha, a.data(), a.ld, beta,
                                          c.data(), c.ld);
                        });
    };
  };
  const auto check_rank_2k = [&](cublasOperation_t transpose, auto* beta) {
    return [=, &f](auto function) {
      check_rank_update(f, transpose, to_number(f.alpha), to_number(*beta), true,
                        [&](auto fill_mode, auto op, auto& a, auto& b, auto& c) {
                          return function(f.handle, fill_mode, op, f.n, f.k, &f.alpha, a.data(), a.ld,
                                          b.data(), b.ld, beta, c.data(), c.ld);
                        });
    };
  };
  const real_type<T> real_beta = -3;
  f.for_both_forms(check_rank_k(CUBLAS_OP_T, &f.alpha, &f.beta, to_number(f.alpha), to_number(f.beta)),
                   FUNCTIONS(syrk_v2));
  f.for_both_forms(check_rank_2k(CUBLAS_OP_T, &f.beta), FUNCTIONS(syr2k_v2));
  f.for_both_forms(check_rank_2k(CUBLAS_OP_C, &real_beta), FUNCTIONS_OF(syr2k_v2, her2k_v2));
  const cuda_array<real_type<T>> coefficients(std::vector<real_type<T>>{2, real_beta});
  REQUIRE_CUBLAS(cublasSetPointerMode(f.handle, CUBLAS_POINTER_MODE_DEVICE));
  f.for_both_forms(check_rank_k(CUBLAS_OP_C, coefficients.data(), coefficients.data() + 1, 2, real_beta),
                   FUNCTIONS_OF(syrk_v2, herk_v2));
}

TEST_CASE_TEMPLATE("trmm in and out of place, and trsm", T, ALL_TYPES) {
  typed_fixture<T> f;
  using matrix = typed_fixture<T>::device_matrix;
  size_t case_index = 0;
  for (const cublasSideMode_t side : side_modes)
    for (const cublasOperation_t op : operations) {
      const cublasFillMode_t fill_mode = fill_modes[case_index % 2];
      const cublasDiagType_t diagonal = case_index++ % 4 < 2 ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
      const int order = side == CUBLAS_SIDE_LEFT ? f.m : f.n;
      const host_matrix drawn = f.draw_matrix(order, order), x = f.draw_matrix(f.m, f.n);
      const matrix a({order, order, [&](int i, int j) {
                        return i == j ? -2 : std::abs(i - j) < 3 ? drawn(i, j) : 0;
                      }});
      const host_matrix triangle = host_matrix(order, order,
                                               [&](int i, int j) {
                                                 return i == j && diagonal == CUBLAS_DIAG_UNIT ? 1
                                                        : is_stored(fill_mode, i, j) ? a.initial(i, j)
                                                                                     : 0;
                                               })
                                       .apply(op),
                        product = side == CUBLAS_SIDE_LEFT ? triangle * x : x * triangle;
      const auto check_product = [&](auto function) {
        const matrix b(x), c(x + x);
        for (const matrix* output : {&c, &b}) {
          REQUIRE_CUBLAS(function(f.handle, side, fill_mode, op, diagonal, f.m, f.n, &f.alpha, a.data(), a.ld,
                                  b.data(), b.ld, output->data(), b.ld));
          CHECK(output->download() == to_number(f.alpha) * product);
        }
      };
      f.for_both_forms(check_product, FUNCTIONS(trmm_v2));
      const auto check_solve = [&](auto function) {
        const matrix b(product);
        REQUIRE_CUBLAS(function(f.handle, side, fill_mode, op, diagonal, f.m, f.n, &f.alpha, a.data(), a.ld,
                                b.data(), b.ld));
        CHECK(b.download() == to_number(f.alpha) * x);
      };
      f.for_both_forms(check_solve, FUNCTIONS(trsm_v2));
    }
}

TEST_SUITE_END();

int main(int argc, char** argv) {
  // A failed build disables the drop-in for the rest of the process.
  return run_tests(argc, argv, {.isolated_cases = {"forwarding/*"}});
}
