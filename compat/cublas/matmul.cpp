#include "matmul.hpp"

#include <bit>
#include <span>

#include "operands.hpp"

namespace gpublas::compat::cublas {
namespace {

// The attributes that run_matmul() interprets. Any other must have its default value.
constexpr int known_operation_attributes[] = {
    CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_SCALE_TYPE,    CUBLASLT_MATMUL_DESC_POINTER_MODE,
    CUBLASLT_MATMUL_DESC_TRANSA,       CUBLASLT_MATMUL_DESC_TRANSB,        CUBLASLT_MATMUL_DESC_EPILOGUE,
    CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE};
constexpr int known_layout_attributes[] = {CUBLASLT_MATRIX_LAYOUT_TYPE,
                                           CUBLASLT_MATRIX_LAYOUT_ORDER,
                                           CUBLASLT_MATRIX_LAYOUT_ROWS,
                                           CUBLASLT_MATRIX_LAYOUT_COLS,
                                           CUBLASLT_MATRIX_LAYOUT_LD,
                                           CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
                                           CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET};
constexpr int attribute_id_limit = 256;

// Reads the attributes of one descriptor.
template <class Descriptor, class Attribute>
class attribute_reader {
 public:
  using getter = cublasStatus_t(Descriptor, Attribute, void*, size_t, size_t*);

  attribute_reader(getter* get_attribute, Descriptor descriptor)
      : get_attribute_(get_attribute), descriptor_(descriptor) {}

  // If that fails, it returns -1, which is no valid size, type or mode.
  template <class Value>
  Value read(Attribute attribute) const {
    Value value{};
    return read_bytes(attribute, &value, sizeof value) ? value : static_cast<Value>(-1);
  }

  std::vector<attribute_value> read_all_except(std::span<const int> excluded_ids) const {
    std::vector<attribute_value> values;
    for (int id = 0; id < attribute_id_limit; ++id) {
      size_t size = 0;
      if (std::ranges::count(excluded_ids, id) > 0 ||
          get_attribute_(descriptor_, to_attribute(id), nullptr, 0, &size) != CUBLAS_STATUS_SUCCESS)
        continue;
      if (std::string bytes(size, '\0'); read_bytes(to_attribute(id), bytes.data(), size))
        values.push_back({id, std::move(bytes)});
    }
    return values;
  }

  bool has_values(const std::vector<attribute_value>& expected_values) const {
    return !expected_values.empty() &&
           std::ranges::all_of(expected_values, [&](const attribute_value& expected) {
             std::string actual(expected.bytes.size(), '\0');
             return read_bytes(to_attribute(expected.id), actual.data(), actual.size()) &&
                    actual == expected.bytes;
           });
  }

 private:
  static Attribute to_attribute(int id) { return std::bit_cast<Attribute>(id); }

  bool read_bytes(Attribute attribute, void* target, size_t size) const {
    size_t written_size = 0;
    return descriptor_ != nullptr &&
           get_attribute_(descriptor_, attribute, target, size, &written_size) == CUBLAS_STATUS_SUCCESS;
  }

  getter* get_attribute_;
  Descriptor descriptor_;
};

using operation_reader = attribute_reader<cublasLtMatmulDesc_t, cublasLtMatmulDescAttributes_t>;
using layout_reader = attribute_reader<cublasLtMatrixLayout_t, cublasLtMatrixLayoutAttribute_t>;

shape read_shape(const layout_reader& layout) {
  return {layout.read<index_t>(CUBLASLT_MATRIX_LAYOUT_ROWS),
          layout.read<index_t>(CUBLASLT_MATRIX_LAYOUT_COLS)};
}

stored_matrices read_matrices(const layout_reader& layout, const void* data) {
  return {data,
          read_shape(layout),
          layout.read<index_t>(CUBLASLT_MATRIX_LAYOUT_LD),
          layout.read<index_t>(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET),
          layout.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT),
          layout.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_ORDER) == CUBLASLT_ORDER_ROW
              ? blas_layout::row_major
              : blas_layout::column_major};
}

// Whether the layout has the type and the batch count of the call, and a row-major or column-major order.
bool is_plain_layout(const matmul_context& context, const layout_reader& layout, int32_t type,
                     index_t batch_count) {
  const auto order = layout.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_ORDER);
  return layout.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_TYPE) == type &&
         layout.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT) == batch_count &&
         (order == CUBLASLT_ORDER_COL || order == CUBLASLT_ORDER_ROW) &&
         layout.has_values(context.layout_defaults);
}

bool are_identical(const stored_matrices& x, const stored_matrices& y) {
  return x.data == y.data && x.size.rows == y.size.rows && x.size.cols == y.size.cols && x.ld == y.ld &&
         x.layout == y.layout && (x.batch_count == 1 || x.stride == y.stride);
}

// Why the adapter cannot compute `operation` on operands of `type`, or null if it can.
const char* find_unsupported_attribute(const matmul_context& context, const operation_reader& operation,
                                       int32_t cuda_type, data_type type, blas_layout output_layout) {
  if (operation.read<int32_t>(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE) != get_default_compute_type(type) ||
      operation.read<int32_t>(CUBLASLT_MATMUL_DESC_SCALE_TYPE) != cuda_type)
    return compute_type_reason;
  const auto epilogue = operation.read<uint32_t>(CUBLASLT_MATMUL_DESC_EPILOGUE);
  const bool is_fusable = epilogue == CUBLASLT_EPILOGUE_BIAS || epilogue == CUBLASLT_EPILOGUE_RELU ||
                          epilogue == CUBLASLT_EPILOGUE_RELU_BIAS;
  if (epilogue != CUBLASLT_EPILOGUE_DEFAULT &&
      (!is_fusable || detail::is_complex(type) || output_layout == blas_layout::row_major))
    return "an epilogue other than a bias and ReLU on a real, column-major matrix";
  const auto pointer_mode = operation.read<int32_t>(CUBLASLT_MATMUL_DESC_POINTER_MODE),
             bias_type = operation.read<int32_t>(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
  if ((pointer_mode != CUBLASLT_POINTER_MODE_HOST && pointer_mode != CUBLASLT_POINTER_MODE_DEVICE) ||
      (bias_type != -1 && bias_type != cuda_type) || !operation.has_values(context.operation_defaults))
    return "an attribute that gpublas does not implement";
  return nullptr;
}

}  // namespace

matmul_context::matmul_context(const char* version) : host{version} {
  cublasLtMatmulDesc_t operation = nullptr;
  if (host.cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F) == CUBLAS_STATUS_SUCCESS) {
    operation_defaults = operation_reader(host.cublasLtMatmulDescGetAttribute, operation)
                             .read_all_except(known_operation_attributes);
    host.cublasLtMatmulDescDestroy(operation);
  }
  cublasLtMatrixLayout_t layout = nullptr;
  if (host.cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 1, 1, 1) == CUBLAS_STATUS_SUCCESS) {
    layout_defaults =
        layout_reader(host.cublasLtMatrixLayoutGetAttribute, layout).read_all_except(known_layout_attributes);
    host.cublasLtMatrixLayoutDestroy(layout);
  }
}

outcome run_matmul(const matmul_context& context, cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                   const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                   cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                   cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                   const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  const operation_reader attributes(context.host.cublasLtMatmulDescGetAttribute, operation);
  const auto get_layout_attribute = context.host.cublasLtMatrixLayoutGetAttribute;
  const layout_reader a_reader(get_layout_attribute, a_layout), b_reader(get_layout_attribute, b_layout),
      c_reader(get_layout_attribute, c_layout), d_reader(get_layout_attribute, d_layout);
  const auto cuda_type = a_reader.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_TYPE);
  const std::optional<data_type> known_type = convert_type(std::bit_cast<cudaDataType>(cuda_type));
  if (!known_type) return {other_type_reason};
  const data_type type = *known_type;
  const auto op_a = std::bit_cast<cublasOperation_t>(attributes.read<int32_t>(CUBLASLT_MATMUL_DESC_TRANSA));
  const shape output_size = read_shape(d_reader);
  const problem_size size{type, output_size.rows, output_size.cols, apply_op(op_a, read_shape(a_reader)).cols,
                          d_reader.read<int32_t>(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)};
  if (const outcome checked = check_size(size); checked.forward_reason != nullptr) return checked;

  const stored_matrices stored_c = read_matrices(c_reader, c), stored_d = read_matrices(d_reader, d);
  if (const char* reason = find_unsupported_attribute(context, attributes, cuda_type, type, stored_d.layout))
    return {reason, size.get_flop_count()};
  for (const layout_reader* layout : {&a_reader, &b_reader, &c_reader, &d_reader})
    if (!is_plain_layout(context, *layout, cuda_type, size.batch_count))
      return {"a matrix layout that gpublas does not implement", size.get_flop_count()};
  if (handle == nullptr || beta == nullptr || stored_c.size.rows != size.m || stored_c.size.cols != size.n)
    return {invalid_arguments_reason, size.get_flop_count()};

  // gpublas adds to its output, so D gets a copy of C first. If the product then fails, cuBLAS overwrites
  // that.
  const bool is_on_device =
      attributes.read<int32_t>(CUBLASLT_MATMUL_DESC_POINTER_MODE) == CUBLASLT_POINTER_MODE_DEVICE;
  if (!are_identical(stored_c, stored_d) &&
      (is_on_device || !make_coefficient(type, beta, false).is_constant(0))) {
    const outcome copied = run_on_stream(stream, size, [&](const queue& q) {
      require_valid(c != d, "a layout of C that differs from that of D");
      enqueue_call(q, detail::matrix_copy_call{
                          "matmul", {1}, make_view(type, stored_c), {0}, nullptr, make_view(type, stored_d)});
    });
    if (copied.forward_reason != nullptr || copied.status != CUBLAS_STATUS_SUCCESS) return copied;
  }
  return run_on_stream(stream, size, [&](const queue& q) {
    const auto op_b = std::bit_cast<cublasOperation_t>(attributes.read<int32_t>(CUBLASLT_MATMUL_DESC_TRANSB));
    const auto epilogue = attributes.read<uint32_t>(CUBLASLT_MATMUL_DESC_EPILOGUE);
    const auto* bias =
        std::bit_cast<const void*>(attributes.read<uintptr_t>(CUBLASLT_MATMUL_DESC_BIAS_POINTER));
    const detail::untyped_view bias_view = make_view(type, {bias, {size.m, 1}, size.m});
    const bool has_bias = (epilogue & CUBLASLT_EPILOGUE_BIAS) != 0;
    require_valid(has_bias == (bias != nullptr), "the bias pointer");
    enqueue_call(
        q, detail::gemm_call{"matmul", make_view(type, read_matrices(a_reader, a), op_a),
                             make_view(type, read_matrices(b_reader, b), op_b), make_view(type, stored_d),
                             make_coefficient(type, alpha, is_on_device),
                             make_coefficient(type, beta, is_on_device), has_bias ? &bias_view : nullptr,
                             has_bias, (epilogue & CUBLASLT_EPILOGUE_RELU) != 0 ? relu : activation::none});
  });
}

}  // namespace gpublas::compat::cublas
