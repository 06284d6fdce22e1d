// OpenBLAS on host memory, for CPU devices. OPENBLAS_CORETYPE selects its kernels.
#include <cblas.h>

#include <cstdio>
#include <cstring>
#include <vector>

#include "backend.hpp"

// LAPACK routines, which OpenBLAS exports but cblas.h does not declare.
extern "C" {
void spotrf_(const char*, const int*, void*, const int*, int*, size_t);
void dpotrf_(const char*, const int*, void*, const int*, int*, size_t);
void cpotrf_(const char*, const int*, void*, const int*, int*, size_t);
void zpotrf_(const char*, const int*, void*, const int*, int*, size_t);
void sgetrf_(const int*, const int*, void*, const int*, int*, int*);
void dgetrf_(const int*, const int*, void*, const int*, int*, int*);
void cgetrf_(const int*, const int*, void*, const int*, int*, int*);
void zgetrf_(const int*, const int*, void*, const int*, int*, int*);
void sgeqrf_(const int*, const int*, void*, const int*, void*, void*, const int*, int*);
void dgeqrf_(const int*, const int*, void*, const int*, void*, void*, const int*, int*);
void cgeqrf_(const int*, const int*, void*, const int*, void*, void*, const int*, int*);
void zgeqrf_(const int*, const int*, void*, const int*, void*, void*, const int*, int*);
}

namespace bench {
namespace {

using enum vector_routine;
using enum matrix_routine;

// CBLAS takes real scalars by value and complex ones by address.
template <class T>
auto to_cblas(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

#define CBLAS(name) select_routine<T>(cblas_s##name, cblas_d##name, cblas_c##name, cblas_z##name)
#define LAPACK(name) select_routine<T>(s##name##_, d##name##_, c##name##_, z##name##_)
#define CBLAS_REAL_OR_COMPLEX(real, complex) \
  select_routine<T>(cblas_s##real, cblas_d##real, cblas_c##complex, cblas_z##complex)

class openblas_backend final : public backend {
 public:
  openblas_backend() {
    std::printf("OpenBLAS runs its %s kernels on %d threads\n", openblas_get_corename(),
                openblas_get_num_threads());
  }

  const char* get_name() const override { return "openblas"; }

  void allocate_buffer(buffer_id id, index_t byte_count) override {
    buffers_[id].assign(byte_count / sizeof(aligned_block) + 1, {});
  }
  void write_buffer(buffer_id id, index_t byte_offset, const void* source, index_t byte_count) override {
    std::memcpy(get_pointer<char>(id) + byte_offset, source, byte_count);
  }
  void read_buffer(buffer_id id, index_t byte_offset, void* destination, index_t byte_count) override {
    std::memcpy(destination, get_pointer<char>(id) + byte_offset, byte_count);
  }
  void copy_prefix(buffer_id source, buffer_id id, index_t byte_offset, index_t byte_count) override {
    std::memcpy(get_pointer<char>(id) + byte_offset, get_pointer<char>(source), byte_count);
  }
  bool supports_case(const gemm_case& call) const override { return !detail::is_16_bit(call.type); }
  void wait_until_idle() override {}

  void run_case(const gemm_case& call) override {
    const std::complex<float> float_one = 1;
    const std::complex<double> double_one = 1, zero = 0;
    switch (call.type) {
      case precision::float32: return run_gemm<float>(call, cblas_sgemm, 1.0F, 0.0F);
      case precision::float64: return run_gemm<double>(call, cblas_dgemm, 1.0, 0.0);
      case precision::complex64: return run_gemm<std::complex<float>>(call, cblas_cgemm, &float_one, &zero);
      default: return run_gemm<std::complex<double>>(call, cblas_zgemm, &double_one, &zero);
    }
  }

  bool supports_case(const vector_case& call) const override {
    const bool has_level1_routine = call.is_any_of({copy, scal, axpy, axpby, swap, dot, nrm2, asum, iamax}) ||
                                    (call.routine == rot && !detail::is_complex(call.type));
    return !detail::is_16_bit(call.type) && call.batch_count == 1 &&
           (call.is_level1() ? has_level1_routine : call.routine != cg);
  }

  void run_case(const vector_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      if constexpr (sizeof zero > 2)
        call.is_level1() ? run_level1<decltype(zero)>(call) : run_level2<decltype(zero)>(call);
    });
  }

  bool supports_case(const matrix_case& call) const override {
    const bool is_real_copy = call.routine == omatcopy && !detail::is_complex(call.type);
    return !detail::is_16_bit(call.type) &&
           (is_real_copy || (call.routine <= potrf && call.routine != gemmt));
  }

  void run_case(const matrix_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      if constexpr (sizeof zero > 2)
        for (index_t entry = 0; entry < call.batch_count; ++entry) run_level3<decltype(zero)>(call, entry);
    });
  }

  bool supports_case(const factorization_case&) const override { return true; }

  void run_case(const factorization_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      if constexpr (sizeof zero > 2)
        for (index_t entry = 0; entry < call.batch_count; ++entry)
          run_factorization<decltype(zero)>(call, entry);
    });
  }

 private:
  template <class T>
  void run_factorization(const factorization_case& call, index_t entry) {
    constexpr int max_block_size = 128;
    const auto m = static_cast<int>(call.m), n = static_cast<int>(call.n),
               workspace_size = n * max_block_size;
    const index_t vector_offset = entry * call.get_diagonal_size();
    auto* matrix = get_pointer<T>(c) + entry * m * n;
    auto* info = get_pointer<int>(d) + entry;
    switch (call.routine) {
      case factorization_routine::getrf:
        return LAPACK(getrf)(&m, &n, matrix, &m, get_pointer<int>(b) + vector_offset, info);
      case factorization_routine::geqrf:
        workspace_.resize(workspace_size * sizeof(T) / sizeof(aligned_block));
        return LAPACK(geqrf)(&m, &n, matrix, &m, get_pointer<T>(b) + vector_offset, workspace_.data(),
                             &workspace_size, info);
      default: return LAPACK(potrf)(call.is_upper ? "U" : "L", &n, matrix, &n, info, 1);
    }
  }

  template <class T>
  void run_level3(const matrix_case& call, index_t entry) {
    const auto m = static_cast<int>(call.get_row_count()), n = static_cast<int>(call.get_column_count()),
               order = static_cast<int>(call.n), k = static_cast<int>(call.other_extent),
               ld = call.is_transposed ? k : order;
    const CBLAS_ORDER layout = CblasColMajor;
    const CBLAS_TRANSPOSE op = !call.is_transposed   ? CblasNoTrans
                               : call.is_hermitian() ? CblasConjTrans
                                                     : CblasTrans;
    const CBLAS_SIDE side = call.is_right_side ? CblasRight : CblasLeft;
    const CBLAS_UPLO uplo = call.is_upper ? CblasUpper : CblasLower;
    auto* x = get_pointer<T>(a);
    auto* y = get_pointer<T>(b);
    auto* output = get_pointer<T>(c) + entry * m * n;
    auto* square_matrix = get_pointer<T>(d) + entry * call.get_square_stride();
    const T one = 1, zero = 0;
    int info = 0;
    switch (call.routine) {
      case symm:
      case hemm:
        return (call.is_hermitian() ? CBLAS_REAL_OR_COMPLEX(symm, hemm) : CBLAS(symm))(
            layout, side, uplo, m, n, to_cblas(one), x, order, y, m, to_cblas(zero), output, m);
      case syrk: return CBLAS(syrk)(layout, uplo, op, n, k, to_cblas(one), x, ld, to_cblas(zero), output, n);
      case herk: return CBLAS_REAL_OR_COMPLEX(syrk, herk)(layout, uplo, op, n, k, 1, x, ld, 0, output, n);
      case syr2k:
        return CBLAS(syr2k)(layout, uplo, op, n, k, to_cblas(one), x, ld, y, ld, to_cblas(zero), output, n);
      case her2k:
        return CBLAS_REAL_OR_COMPLEX(syr2k, her2k)(layout, uplo, op, n, k, to_cblas(one), x, ld, y, ld, 0,
                                                   output, n);
      case potrf: return LAPACK(potrf)(call.is_upper ? "U" : "L", &order, square_matrix, &order, &info, 1);
      case omatcopy:
        if constexpr (std::is_floating_point_v<T>)
          select_routine<T>(cblas_somatcopy, cblas_domatcopy)(layout, op, ld, call.is_transposed ? order : k,
                                                              1, x, ld, output, m);
        return;
      default:
        return (call.routine == trmm ? CBLAS(trmm) : CBLAS(trsm))(
            layout, side, uplo, op, CblasNonUnit, m, n, to_cblas(one), square_matrix, order, output, m);
    }
  }

  template <class T>
  void run_level1(const vector_case& call) {
    const auto n = static_cast<int>(call.n);
    auto* x = get_pointer<T>(a) + call.offset;
    auto* y = get_pointer<T>(c) + call.get_y_offset();
    auto* second_x = get_pointer<T>(a) + call.get_second_offset();
    auto* second_y = get_pointer<T>(c) + call.get_second_offset();
    gpublas::real_t<T>& real_result = *get_pointer<gpublas::real_t<T>>(d);
    const T alpha = case_alpha, beta = case_beta, minus_one = -1;
    switch (call.routine) {
      case copy: CBLAS(copy)(n, x, 1, y, 1); break;
      case scal: CBLAS(scal)(n, to_cblas(minus_one), y, 1); break;
      case axpy: CBLAS(axpy)(n, to_cblas(alpha), x, 1, y, 1); break;
      case axpby: CBLAS(axpby)(n, to_cblas(alpha), x, 1, to_cblas(beta), y, 1); break;
      case swap: CBLAS(swap)(n, second_y, 1, y, 1); break;
      case nrm2:
        real_result = select_routine<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2)(n, x, 1);
        break;
      case asum:
        real_result = select_routine<T>(cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum)(n, x, 1);
        break;
      case iamax:
        *get_pointer<index_t>(d) =
            select_routine<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax)(n, x, 1);
        break;
      default:
        if constexpr (std::is_floating_point_v<T>) {
          if (call.routine == rot)
            select_routine<T>(cblas_srot, cblas_drot)(n, second_y, 1, y, 1, case_cosine, case_sine);
          if (call.routine == dot)
            real_result = select_routine<T>(cblas_sdot, cblas_ddot)(n, x, 1, second_x, 1);
        } else {
          select_routine<T>(0, 0, cblas_cdotc_sub, cblas_zdotc_sub)(n, x, 1, second_x, 1, get_pointer<T>(d));
        }
    }
  }

  template <class T>
  void run_level2(const vector_case& call) {
    const auto n = static_cast<int>(call.n), column_count = static_cast<int>(call.get_column_count()),
               ld = static_cast<int>(call.get_ld()), k = static_cast<int>(call.bandwidth);
    const CBLAS_ORDER layout = CblasColMajor;
    const CBLAS_TRANSPOSE op = call.is_transposed ? CblasTrans : CblasNoTrans;
    const CBLAS_UPLO uplo = call.is_upper() ? CblasUpper : CblasLower;
    const CBLAS_DIAG diag = call.has_unit_diagonal() ? CblasUnit : CblasNonUnit;
    auto* matrix = get_pointer<T>(get_matrix_buffer(call)) + call.offset;
    auto* x = get_pointer<T>(d);
    auto* y = x + call.get_second_offset();
    const T one = 1, zero = 0, alpha = case_alpha;
    switch (call.routine) {
      case gemv:
        return CBLAS(gemv)(layout, op, n, column_count, to_cblas(one), matrix, ld, x, 1, to_cblas(zero), y,
                           1);
      case gbmv:
        return CBLAS(gbmv)(layout, op, n, n, k, k, to_cblas(one), matrix, ld, x, 1, to_cblas(zero), y, 1);
      case symv:
        return CBLAS_REAL_OR_COMPLEX(symv, hemv)(layout, uplo, n, to_cblas(one), matrix, ld, x, 1,
                                                 to_cblas(zero), y, 1);
      case sbmv:
        return CBLAS_REAL_OR_COMPLEX(sbmv, hbmv)(layout, uplo, n, k, to_cblas(one), matrix, ld, x, 1,
                                                 to_cblas(zero), y, 1);
      case spmv:
        return CBLAS_REAL_OR_COMPLEX(spmv, hpmv)(layout, uplo, n, to_cblas(one), matrix, x, 1, to_cblas(zero),
                                                 y, 1);
      case trmv: return CBLAS(trmv)(layout, uplo, op, diag, n, matrix, ld, x, 1);
      case tbmv: return CBLAS(tbmv)(layout, uplo, op, diag, n, k, matrix, ld, x, 1);
      case tpmv: return CBLAS(tpmv)(layout, uplo, op, diag, n, matrix, x, 1);
      case trsv: return CBLAS(trsv)(layout, uplo, op, diag, n, matrix, ld, x, 1);
      case tbsv: return CBLAS(tbsv)(layout, uplo, op, diag, n, k, matrix, ld, x, 1);
      case tpsv: return CBLAS(tpsv)(layout, uplo, op, diag, n, matrix, x, 1);
      case ger:
        return CBLAS_REAL_OR_COMPLEX(ger, gerc)(layout, n, column_count, to_cblas(alpha), x, 1, y, 1, matrix,
                                                ld);
      case syr: return CBLAS_REAL_OR_COMPLEX(syr, her)(layout, uplo, n, case_alpha, x, 1, matrix, ld);
      case spr: return CBLAS_REAL_OR_COMPLEX(spr, hpr)(layout, uplo, n, case_alpha, x, 1, matrix);
      case syr2:
        return CBLAS_REAL_OR_COMPLEX(syr2, her2)(layout, uplo, n, to_cblas(alpha), x, 1, y, 1, matrix, ld);
      default: return CBLAS_REAL_OR_COMPLEX(spr2, hpr2)(layout, uplo, n, to_cblas(alpha), x, 1, y, 1, matrix);
    }
  }

  // Aligned as OpenCL buffers are.
  struct alignas(128) aligned_block {
    char bytes[128];
  };

  template <class T>
  T* get_pointer(buffer_id id) {
    return reinterpret_cast<T*>(buffers_[id].data());
  }

  template <class T, class Routine, class One, class Zero>
  void run_gemm(const gemm_case& call, Routine routine, One one, Zero zero) {
    const auto get_op = [](bool transpose) { return transpose ? CblasTrans : CblasNoTrans; };
    for (index_t entry = 0; entry < call.batch_count; ++entry)
      routine(CblasColMajor, get_op(call.transpose_a), get_op(call.transpose_b), call.m, call.n, call.k, one,
              get_pointer<T>(a) + call.a_offset + entry * call.m * call.k, call.get_lda(),
              get_pointer<T>(b) + call.b_offset + entry * call.k * call.n, call.get_ldb(), zero,
              get_pointer<T>(c) + call.c_offset + entry * call.m * call.n, call.m);
  }

  std::vector<aligned_block> buffers_[4], workspace_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const auto is_registered =
    get_peer_registry().emplace("openblas", [](const peer_config& config) -> std::unique_ptr<backend> {
      return config.properties.is_cpu ? std::make_unique<openblas_backend>() : nullptr;
    });

}  // namespace
}  // namespace bench
