// cuBLAS and cuSOLVER, with the default math mode and float accumulation for 16-bit types, on the first CUDA
// device.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <stdexcept>

#include "backend.hpp"

namespace bench {
namespace {

using enum vector_routine;
using enum matrix_routine;

void check_status(int status) {
  if (status != 0) throw std::runtime_error("CUDA or cuBLAS failed with status " + std::to_string(status));
}

constexpr cudaDataType cuda_types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                       CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F};

// The type that cuBLAS uses for elements of type T.
template <class T>
using cuda_t =
    std::conditional_t<std::is_same_v<T, std::complex<float>>, cuComplex,
                       std::conditional_t<std::is_same_v<T, std::complex<double>>, cuDoubleComplex, T>>;

// A host scalar, aligned as CUDA's complex types are.
template <class T>
struct alignas(16) host_scalar {
  T value;
  cuda_t<T>* get() { return reinterpret_cast<cuda_t<T>*>(&value); }
};

#define CUBLAS(name) select_routine<T>(cublasS##name, cublasD##name, cublasC##name, cublasZ##name)
#define CUSOLVER(name) \
  select_routine<T>(cusolverDnS##name, cusolverDnD##name, cusolverDnC##name, cusolverDnZ##name)
#define CUBLAS_REAL_OR_COMPLEX(real, complex) \
  select_routine<T>(cublasS##real, cublasD##real, cublasC##complex, cublasZ##complex)

class cublas_backend final : public backend {
 public:
  explicit cublas_backend(gpublas::math mode) : use_tf32_(mode == gpublas::math::tf32) {
    check_status(cublasCreate(&handle_));
  }
  cublas_backend(const cublas_backend&) = delete;
  cublas_backend& operator=(const cublas_backend&) = delete;
  ~cublas_backend() override {
    for (void* buffer : buffers_) cudaFree(buffer);
    cudaFree(scratch_);
    if (solver_ != nullptr) cusolverDnDestroy(solver_);
    cublasDestroy(handle_);
  }

  const char* get_name() const override { return "cublas"; }

  void allocate_buffer(buffer_id id, index_t byte_count) override {
    check_status(cudaFree(buffers_[id]));
    check_status(cudaMalloc(&buffers_[id], byte_count));
    scratch_case_name_.clear();
  }
  void write_buffer(buffer_id id, index_t byte_offset, const void* source, index_t byte_count) override {
    check_status(cudaMemcpy(get_address(id, byte_offset), source, byte_count, cudaMemcpyHostToDevice));
  }
  void read_buffer(buffer_id id, index_t byte_offset, void* destination, index_t byte_count) override {
    check_status(cudaMemcpy(destination, get_address(id, byte_offset), byte_count, cudaMemcpyDeviceToHost));
  }
  void copy_prefix(buffer_id source, buffer_id id, index_t byte_offset, index_t byte_count) override {
    check_status(
        cudaMemcpy(get_address(id, byte_offset), buffers_[source], byte_count, cudaMemcpyDeviceToDevice));
  }
  bool supports_case(const gemm_case&) const override { return true; }
  void wait_until_idle() override { check_status(cudaDeviceSynchronize()); }

  void run_case(const gemm_case& call) override {
    static constexpr float float_one[2] = {1, 0};
    static constexpr double double_one[2] = {1, 0}, zero[2] = {0, 0};
    const bool is_double = detail::is_double(call.type),
               use_tf32 = use_tf32_ && call.type == precision::float32;
    const cudaDataType type = cuda_types[static_cast<int>(call.type)];
    const cublasComputeType_t compute_type = is_double  ? CUBLAS_COMPUTE_64F
                                             : use_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                        : CUBLAS_COMPUTE_32F;
    const void* one = is_double ? static_cast<const void*>(double_one) : float_one;
    const cublasOperation_t op_a = call.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                            op_b = call.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    const index_t element_bytes = detail::get_element_bytes(call.type);
    const void* x = get_address(a, call.a_offset * element_bytes);
    const void* y = get_address(b, call.b_offset * element_bytes);
    void* output = get_address(c, call.c_offset * element_bytes);
    const auto m = static_cast<int>(call.m), n = static_cast<int>(call.n), k = static_cast<int>(call.k);
    const auto lda = static_cast<int>(call.get_lda()), ldb = static_cast<int>(call.get_ldb());
    if (call.batch_count == 1) {
      check_status(cublasGemmEx(handle_, op_a, op_b, m, n, k, one, x, type, lda, y, type, ldb, zero, output,
                                type, m, compute_type, CUBLAS_GEMM_DEFAULT));
    } else {
      check_status(cublasGemmStridedBatchedEx(handle_, op_a, op_b, m, n, k, one, x, type, lda,
                                              call.m * call.k, y, type, ldb, call.k * call.n, zero, output,
                                              type, m, call.m * call.n, static_cast<int>(call.batch_count),
                                              compute_type, CUBLAS_GEMM_DEFAULT));
    }
  }

  void reset_cg_state() override { rr_ = 1; }
  int get_index_base() const override { return 1; }

  bool supports_case(const vector_case& call) const override {
    if (detail::is_16_bit(call.type)) return call.batch_count == 1 && call.is_any_of({scal, axpy, gemv});
    return (call.batch_count == 1 || call.routine == gemv) &&
           !call.is_any_of({fill, axpby, hadamard, rotm, rotg, rotmg, dotu, dsdot, sdsdot, sum, imax, imin});
  }

  void run_case(const vector_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (sizeof(T) == 2) {
        run_16_bit(call);
      } else {
        call.routine == cg ? run_cg_iteration<T>(static_cast<int>(call.n))
                           : check_status(call.is_level1() ? run_level1<T>(call) : run_level2<T>(call));
      }
    });
  }

  bool supports_case(const matrix_case& call) const override {
    return !detail::is_16_bit(call.type) && call.routine <= geam;
  }

  void run_case(const matrix_case& call) override {
    detail::visit_type(call.type, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (sizeof(T) > 2)
        check_status(call.is_any_of({potrf, potrs}) ? run_cholesky<T>(call) : run_level3<T>(call));
    });
  }

  bool supports_case(const factorization_case& call) const override {
    return call.batch_count == 1 || call.routine != factorization_routine::getrf || call.m == call.n;
  }

  void run_case(const factorization_case& call) override {
    if (solver_ == nullptr) check_status(cusolverDnCreate(&solver_));
    detail::visit_type(call.type, [&](auto zero) {
      using T = decltype(zero);
      if constexpr (sizeof(T) > 2)
        check_status(call.batch_count == 1 ? run_factorization<T>(call) : run_batched_factorization<T>(call));
    });
  }

 private:
  // Allocates scratch_ once per case. Returns whether this call allocated it.
  template <class Case>
  bool allocate_scratch(const Case& call, size_t byte_count) {
    if (scratch_case_name_ == call.get_name()) return false;
    scratch_case_name_ = call.get_name();
    check_status(cudaFree(scratch_));
    check_status(cudaMalloc(&scratch_, byte_count));
    return true;
  }

  template <class T>
  int run_cholesky(const matrix_case& call) {
    if (solver_ == nullptr) check_status(cusolverDnCreate(&solver_));
    const cublasFillMode_t uplo = call.is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const auto n = static_cast<int>(call.n);
    if (call.routine == potrs) {
      allocate_scratch(call, sizeof(int));
      return CUSOLVER(potrs)(solver_, uplo, n, static_cast<int>(call.other_extent), get_pointer<T>(d), n,
                             get_pointer<T>(c), n, static_cast<int*>(scratch_));
    }
    int workspace_size = 0;
    check_status(CUSOLVER(potrf_bufferSize)(solver_, uplo, n, get_pointer<T>(d), n, &workspace_size));
    allocate_scratch(call, workspace_size * sizeof(T));
    return CUSOLVER(potrf)(solver_, uplo, n, get_pointer<T>(d), n, static_cast<cuda_t<T>*>(scratch_),
                           workspace_size, get_pointer<int>(c));
  }

  // The workspace is queried and allocated by a case's first call, which is not timed.
  template <class T>
  int run_factorization(const factorization_case& call) {
    const cublasFillMode_t uplo = call.is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const auto m = static_cast<int>(call.m), n = static_cast<int>(call.n);
    const bool is_lu = call.routine == factorization_routine::getrf,
               is_qr = call.routine == factorization_routine::geqrf;
    auto* matrix = get_pointer<T>(c);
    if (scratch_case_name_ != call.get_name()) {
      check_status(is_lu   ? CUSOLVER(getrf_bufferSize)(solver_, m, n, matrix, m, &workspace_size_)
                   : is_qr ? CUSOLVER(geqrf_bufferSize)(solver_, m, n, matrix, m, &workspace_size_)
                           : CUSOLVER(potrf_bufferSize)(solver_, uplo, n, matrix, n, &workspace_size_));
      allocate_scratch(call, workspace_size_ * sizeof(T));
    }
    auto* workspace = static_cast<cuda_t<T>*>(scratch_);
    auto* info = get_pointer<int>(d);
    if (is_lu) return CUSOLVER(getrf)(solver_, m, n, matrix, m, workspace, get_pointer<int>(b), info);
    if (is_qr)
      return CUSOLVER(geqrf)(solver_, m, n, matrix, m, get_pointer<T>(b), workspace, workspace_size_, info);
    return CUSOLVER(potrf)(solver_, uplo, n, matrix, n, workspace, workspace_size_, info);
  }

  template <class T>
  int run_batched_factorization(const factorization_case& call) {
    const auto m = static_cast<int>(call.m), n = static_cast<int>(call.n),
               count = static_cast<int>(call.batch_count);
    auto* matrices = get_batch_pointers<T>(call, c, call.m * call.n, b, call.get_diagonal_size());
    int argument_error = 0;
    switch (call.routine) {
      case factorization_routine::getrf:
        return CUBLAS(getrfBatched)(handle_, n, matrices, n, get_pointer<int>(b), get_pointer<int>(d), count);
      case factorization_routine::geqrf:
        return CUBLAS(geqrfBatched)(handle_, m, n, matrices, m, matrices + count, &argument_error, count);
      default:
        return CUSOLVER(potrfBatched)(solver_,
                                      call.is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, n,
                                      matrices, n, get_pointer<int>(d), count);
    }
  }

  // A device array of pointers to each entry in the buffer `first`, and then to each in `second`.
  template <class T, class Case>
  cuda_t<T>** get_batch_pointers(const Case& call, buffer_id first, index_t first_stride, buffer_id second,
                                 index_t second_stride) {
    if (allocate_scratch(call, 2 * call.batch_count * sizeof(void*))) {
      std::vector<void*> pointers(2 * call.batch_count);
      for (index_t entry = 0; entry < call.batch_count; ++entry) {
        pointers[entry] = get_pointer<T>(first, entry * first_stride);
        pointers[call.batch_count + entry] = get_pointer<T>(second, entry * second_stride);
      }
      check_status(
          cudaMemcpy(scratch_, pointers.data(), pointers.size() * sizeof(void*), cudaMemcpyHostToDevice));
    }
    return static_cast<cuda_t<T>**>(scratch_);
  }

  template <class T>
  int run_level3(const matrix_case& call) {
    const auto m = static_cast<int>(call.get_row_count()), n = static_cast<int>(call.get_column_count()),
               order = static_cast<int>(call.n), k = static_cast<int>(call.other_extent),
               ld = call.is_transposed ? k : order;
    const cublasOperation_t op = !call.is_transposed   ? CUBLAS_OP_N
                                 : call.is_hermitian() ? CUBLAS_OP_C
                                                       : CUBLAS_OP_T;
    const cublasSideMode_t side = call.is_right_side ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT;
    const cublasFillMode_t uplo = call.is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const cublasDiagType_t diag = CUBLAS_DIAG_NON_UNIT;
    auto* x = get_pointer<T>(a);
    auto* y = get_pointer<T>(b);
    auto* output = get_pointer<T>(c);
    auto* square_matrix = get_pointer<T>(d);
    host_scalar<T> host_one{1}, host_zero{0};
    const auto* one = host_one.get();
    const auto* zero = host_zero.get();
    const gpublas::real_t<T> real_one = 1, real_zero = 0;
    switch (call.routine) {
      case symm:
      case hemm:
        return (call.is_hermitian() ? CUBLAS_REAL_OR_COMPLEX(symm, hemm) : CUBLAS(symm))(
            handle_, side, uplo, m, n, one, x, order, y, m, zero, output, m);
      case syrk: return CUBLAS(syrk)(handle_, uplo, op, n, k, one, x, ld, zero, output, n);
      case herk:
        return CUBLAS_REAL_OR_COMPLEX(syrk, herk)(handle_, uplo, op, n, k, &real_one, x, ld, &real_zero,
                                                  output, n);
      case syr2k:
      case gemmt:
        return (call.routine == gemmt ? CUBLAS(syrkx) : CUBLAS(syr2k))(handle_, uplo, op, n, k, one, x, ld, y,
                                                                       ld, zero, output, n);
      case her2k:
        return CUBLAS_REAL_OR_COMPLEX(syr2k, her2k)(handle_, uplo, op, n, k, one, x, ld, y, ld, &real_zero,
                                                    output, n);
      // Out of place, which is faster in cuBLAS. Buffer a has the initial contents of buffer c.
      case trmm:
        return CUBLAS(trmm)(handle_, side, uplo, op, diag, m, n, one, square_matrix, order, x, m, output, m);
      case trsm: {
        if (call.batch_count == 1)
          return CUBLAS(trsm)(handle_, side, uplo, op, diag, m, n, one, square_matrix, order, output, m);
        auto* pointers =
            get_batch_pointers<T>(call, d, call.get_square_stride(), c, call.n * call.other_extent);
        return CUBLAS(trsmBatched)(handle_, side, uplo, op, diag, m, n, one, pointers, order,
                                   pointers + call.batch_count, m, static_cast<int>(call.batch_count));
      }
      default:
        return CUBLAS(geam)(handle_, op, CUBLAS_OP_N, m, n, one, x, ld, call.routine == geam ? one : zero, y,
                            m, output, m);
    }
  }

  template <class T>
  cuda_t<T>* get_pointer(buffer_id id, index_t offset = 0) const {
    return static_cast<cuda_t<T>*>(buffers_[id]) + offset;
  }

  // No reductions: cuBLAS rounds their results to 16 bits, which overflows for these cases.
  void run_16_bit(const vector_case& call) {
    const cudaDataType type = cuda_types[static_cast<int>(call.type)], compute_type = CUDA_R_32F;
    const float minus_one = -1, one = 1, zero = 0;
    const auto n = static_cast<int>(call.n), output_length = static_cast<int>(call.get_output_length()),
               input_length = static_cast<int>(call.get_input_length());
    const void* x = get_pointer<short>(a, call.offset);
    void* y = get_pointer<short>(c, call.get_y_offset());
    if (call.routine == scal)
      check_status(cublasScalEx(handle_, n, &minus_one, compute_type, y, type, 1, compute_type));
    if (call.routine == axpy)
      check_status(cublasAxpyEx(handle_, n, &case_alpha, compute_type, x, type, 1, y, type, 1, compute_type));
    if (call.routine == gemv)
      check_status(cublasGemmEx(handle_, call.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N,
                                output_length, 1, input_length, &one, x, type, n, get_pointer<short>(d), type,
                                input_length, &zero, get_pointer<short>(d, call.get_second_offset()), type,
                                output_length, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }

  template <class T>
  cublasStatus_t run_level1(const vector_case& call) {
    const auto n = static_cast<int>(call.n);
    auto* x = get_pointer<T>(a, call.offset);
    auto* y = get_pointer<T>(c, call.get_y_offset());
    auto* second_y = get_pointer<T>(c, call.get_second_offset());
    auto* real_result = get_pointer<gpublas::real_t<T>>(d);
    const gpublas::real_t<T> cosine = case_cosine;
    check_status(cublasSetPointerMode(
        handle_, call.is_reduction() ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
    cublasStatus_t status{};
    switch (call.routine) {
      case copy: status = CUBLAS(copy)(handle_, n, x, 1, y, 1); break;
      case scal: status = CUBLAS(scal)(handle_, n, host_scalar<T>{-1}.get(), y, 1); break;
      case axpy: status = CUBLAS(axpy)(handle_, n, host_scalar<T>{case_alpha}.get(), x, 1, y, 1); break;
      case swap: status = CUBLAS(swap)(handle_, n, second_y, 1, y, 1); break;
      case rot:
        status = CUBLAS(rot)(handle_, n, second_y, 1, y, 1, &cosine, host_scalar<T>{case_sine}.get());
        break;
      case dot:
        status = CUBLAS_REAL_OR_COMPLEX(dot, dotc)(
            handle_, n, x, 1, get_pointer<T>(a, call.get_second_offset()), 1, get_pointer<T>(d));
        break;
      case nrm2:
        status = select_routine<T>(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(handle_, n, x, 1,
                                                                                         real_result);
        break;
      case asum:
        status = select_routine<T>(cublasSasum, cublasDasum, cublasScasum, cublasDzasum)(handle_, n, x, 1,
                                                                                         real_result);
        break;
      case iamax:
        status = select_routine<T>(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax)(
            handle_, n, x, 1, get_pointer<int>(d));
        break;
      default:
        status = select_routine<T>(cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin)(
            handle_, n, x, 1, get_pointer<int>(d));
    }
    check_status(cublasSetPointerMode(handle_, CUBLAS_POINTER_MODE_HOST));
    return status;
  }

  template <class T>
  cublasStatus_t run_level2(const vector_case& call) {
    const auto n = static_cast<int>(call.n), column_count = static_cast<int>(call.get_column_count()),
               ld = static_cast<int>(call.get_ld()), k = static_cast<int>(call.bandwidth);
    const cublasOperation_t op = call.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasFillMode_t uplo = call.is_upper() ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const cublasDiagType_t diag = call.has_unit_diagonal() ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    auto* matrix = get_pointer<T>(get_matrix_buffer(call), call.offset);
    auto* x = get_pointer<T>(d);
    auto* y = get_pointer<T>(d, call.get_second_offset());
    host_scalar<T> one{1}, zero{0}, alpha{case_alpha};
    const gpublas::real_t<T> real_alpha = case_alpha;
    if (call.batch_count > 1)
      return CUBLAS(gemvStridedBatched)(handle_, op, n, n, one.get(), matrix, ld, call.n * call.n, x, 1, n,
                                        zero.get(), y, 1, n, static_cast<int>(call.batch_count));
    switch (call.routine) {
      case gemv:
        return CUBLAS(gemv)(handle_, op, n, column_count, one.get(), matrix, ld, x, 1, zero.get(), y, 1);
      case gbmv: return CUBLAS(gbmv)(handle_, op, n, n, k, k, one.get(), matrix, ld, x, 1, zero.get(), y, 1);
      case symv:
        return CUBLAS_REAL_OR_COMPLEX(symv, hemv)(handle_, uplo, n, one.get(), matrix, ld, x, 1, zero.get(),
                                                  y, 1);
      case sbmv:
        return CUBLAS_REAL_OR_COMPLEX(sbmv, hbmv)(handle_, uplo, n, k, one.get(), matrix, ld, x, 1,
                                                  zero.get(), y, 1);
      case spmv:
        return CUBLAS_REAL_OR_COMPLEX(spmv, hpmv)(handle_, uplo, n, one.get(), matrix, x, 1, zero.get(), y,
                                                  1);
      case trmv: return CUBLAS(trmv)(handle_, uplo, op, diag, n, matrix, ld, x, 1);
      case tbmv: return CUBLAS(tbmv)(handle_, uplo, op, diag, n, k, matrix, ld, x, 1);
      case tpmv: return CUBLAS(tpmv)(handle_, uplo, op, diag, n, matrix, x, 1);
      case trsv: return CUBLAS(trsv)(handle_, uplo, op, diag, n, matrix, ld, x, 1);
      case tbsv: return CUBLAS(tbsv)(handle_, uplo, op, diag, n, k, matrix, ld, x, 1);
      case tpsv: return CUBLAS(tpsv)(handle_, uplo, op, diag, n, matrix, x, 1);
      case ger:
        return CUBLAS_REAL_OR_COMPLEX(ger, gerc)(handle_, n, column_count, alpha.get(), x, 1, y, 1, matrix,
                                                 ld);
      case syr: return CUBLAS_REAL_OR_COMPLEX(syr, her)(handle_, uplo, n, &real_alpha, x, 1, matrix, ld);
      case spr: return CUBLAS_REAL_OR_COMPLEX(spr, hpr)(handle_, uplo, n, &real_alpha, x, 1, matrix);
      case syr2:
        return CUBLAS_REAL_OR_COMPLEX(syr2, her2)(handle_, uplo, n, alpha.get(), x, 1, y, 1, matrix, ld);
      default: return CUBLAS_REAL_OR_COMPLEX(spr2, hpr2)(handle_, uplo, n, alpha.get(), x, 1, y, 1, matrix);
    }
  }

  // The scalars are on the host, so each dot product synchronizes. cuBLAS has no axpby.
  template <class T>
  void run_cg_iteration(int n) {
    auto* p = get_pointer<T>(d);
    auto* r = p + n;
    auto* x = r + n;
    auto* ap = x + n;
    host_scalar<T> one{1}, zero{0}, curvature{}, next_rr{};
    const T rr = static_cast<gpublas::real_t<T>>(rr_);
    check_status(
        CUBLAS(gemv)(handle_, CUBLAS_OP_N, n, n, one.get(), get_pointer<T>(a), n, p, 1, zero.get(), ap, 1));
    check_status(CUBLAS_REAL_OR_COMPLEX(dot, dotc)(handle_, n, p, 1, ap, 1, curvature.get()));
    check_status(CUBLAS(axpy)(handle_, n, host_scalar<T>{rr / curvature.value}.get(), p, 1, x, 1));
    check_status(CUBLAS(axpy)(handle_, n, host_scalar<T>{-rr / curvature.value}.get(), ap, 1, r, 1));
    check_status(CUBLAS_REAL_OR_COMPLEX(dot, dotc)(handle_, n, r, 1, r, 1, next_rr.get()));
    check_status(CUBLAS(scal)(handle_, n, host_scalar<T>{next_rr.value / rr}.get(), p, 1));
    check_status(CUBLAS(axpy)(handle_, n, one.get(), r, 1, p, 1));
    rr_ = std::real(next_rr.value);
  }

  void* get_address(buffer_id id, index_t byte_offset) const {
    return static_cast<char*>(buffers_[id]) + byte_offset;
  }

  bool use_tf32_;
  cublasHandle_t handle_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  void *buffers_[4] = {}, *scratch_ = nullptr;
  std::string scratch_case_name_;
  int workspace_size_ = 0;  // of cuSOLVER, in elements
  double rr_ = 1;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const auto is_registered =
    get_peer_registry().emplace("cublas", [](const peer_config& config) -> std::unique_ptr<backend> {
      return config.properties.cuda_arch != 0 ? std::make_unique<cublas_backend>(config.math_mode) : nullptr;
    });

}  // namespace
}  // namespace bench
