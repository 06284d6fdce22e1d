// gpublas.matmul: NumPy's broadcasting rules on top of gemm.
#include <gpublas/c/routines.h>

#include "bindings.hpp"
#include "session.hpp"

namespace gpublas::python {
namespace {

constexpr const char* documentation = R"(Return the matrix product of a and b, as numpy.matmul does.

The last two axes of each operand are its matrices, and the others broadcast. A
one-dimensional a is a row, and a one-dimensional b is a column.

Args:
    a: A NumPy, PyOpenCL, PyTorch or CuPy array of shape (..., m, k) or (k,).
    b: An array of the same library and device, of shape (..., k, n) or (k,).
    out: An array with the result's shape and dtype. It may overlap a and b.

Returns:
    out, or else a new array of the operands' library, with their promoted dtype.

Raises:
    TypeError: An operand is no such array, or both have integer dtypes.
    ValueError: The shapes or devices do not match.)";

gpublas_type get_result_type(const session& call) {
  const library_array &a = call.get_operand(0), &b = call.get_operand(1);
  if (a.view.type == b.view.type && is_floating_point(a.view.type)) return a.view.type;
  return static_cast<gpublas_type>(
      nb::cast<int>(nb::module_::import_("gpublas._dtypes").attr("promote_for_matmul")(a.object, b.object)));
}

extents get_result_shape(const session& call) {
  const array &a = call.get_operand(0).view, &b = call.get_operand(1).view;
  const auto reject_shapes = [&](const char* reason) {
    call.reject(error_kind::value, "a has the shape ", format_shape(a.shape), " and b has the shape ",
                format_shape(b.shape), ", but ", reason);
  };
  if (a.get_rank() == 0 || b.get_rank() == 0) reject_shapes("each must have an axis");
  const int a_core_rank = std::min(a.get_rank(), 2), b_core_rank = std::min(b.get_rank(), 2);
  if (a.get_extent(-1) != b.get_extent(-b_core_rank))
    reject_shapes("a must have as many columns as b has rows");
  const auto batch_shape = broadcast_shapes(a.get_batch_shape(a_core_rank), b.get_batch_shape(b_core_rank));
  if (!batch_shape) reject_shapes("their leading axes must broadcast");
  extents shape = batch_shape.value_or(extents());
  if (a_core_rank == 2) shape.push_back(a.get_extent(-2));
  if (b_core_rank == 2) shape.push_back(b.get_extent(-1));
  return shape;
}

// Makes a batch that shares one B a single product, if the rows of all entries are evenly spaced.
void fold_batch_into_rows(array& a, array& b, array& c) {
  const int batch_rank = c.get_rank() - 2;
  const auto a_stride = find_merged_stride(a, batch_rank + 1),
             c_stride = find_merged_stride(c, batch_rank + 1);
  if (!a_stride || !c_stride || find_merged_stride(b, batch_rank) != 0) return;
  const int64_t row_count = count_elements(c.get_batch_shape(1));
  for (const auto& [x, stride] : {std::pair(&a, *a_stride), std::pair(&c, *c_stride)}) {
    x->shape = {row_count, x->shape.back()};
    x->strides = {stride, x->strides.back()};
  }
  while (b.get_rank() > 2) b.select_index(0, 0);
}

gpublas_status try_gemm(session& call, const array& a, const array& b, const array& c) {
  return call.try_step([&](const gpublas_queue* queue, gpublas_event** done) {
    std::vector<int64_t> a_offsets, b_offsets, c_offsets;
    return gpublas_gemm(queue, gpublas_number(1), make_matrix(a, a_offsets), make_matrix(b, b_offsets),
                        gpublas_number(0), make_matrix(c, c_offsets), done);
  });
}

// `c` has the result's shape, and is not empty.
void multiply_arrays(session& call, array a, array b, array c) {
  if (b.get_rank() == 1)
    for (array* x : {&b, &c}) x->insert_axis(-1);
  if (a.get_rank() == 1)
    for (array* x : {&a, &c}) x->insert_axis(-2);
  if (c.get_rank() > 2) {
    for (array* x : {&a, &b}) x->broadcast_batch(c.get_batch_shape(2), 2);
    fold_batch_into_rows(a, b, c);
  }
  if (call.is_staged()) {
    host_staging& staging = call.get_staging();
    const gil_release unlocked;
    if (staging.try_streaming_product(a, b, c)) return;
  }
  a = call.load_matrix(a);
  b = call.load_matrix(b);
  if (!call.is_staged() && has_matrix_layout(c) && !c.is_conjugated)
    if (const gpublas_status status = try_gemm(call, a, b, c); status != GPUBLAS_OVERLAP)
      return check_status(status);
  const array product = call.allocate_array(c.shape, c.type);
  check_status(try_gemm(call, a, b, product));
  call.copy_array(product, c);
}

nb::object compute_matmul(nb::handle a, nb::handle b, nb::handle out) {
  const bool has_out = !out.is_none();
  const operand operands[] = {{"a", a}, {"b", b}, {"out", out, true}};
  session call("matmul", {operands, has_out ? 3U : 2U});
  const gpublas_type type = get_result_type(call);
  const extents shape = get_result_shape(call);
  const library_array result = has_out ? call.get_operand(2) : call.allocate_result(shape, type);
  if (result.view.shape != shape)
    call.reject(error_kind::value, "out has the shape ", format_shape(result.view.shape),
                ", and the result has ", format_shape(shape));
  if (result.view.type != type)
    call.reject(error_kind::type, "out has the dtype ", to_text(out.attr("dtype")), ", and the result has ",
                to_text(nb::module_::import_("gpublas._dtypes").attr("NAMES")[int{type}]));
  if (!result.view.is_empty()) {
    multiply_arrays(call, call.convert_operand(0, type), call.convert_operand(1, type), result.view);
    // A new array on a CUDA stream has neither events nor readers.
    if (has_out || result.view.space == memory_space::opencl) call.mark_written(result.object);
  }
  nb::object value =
      has_out || !shape.empty() ? result.object : call.get_adapter().attr("to_scalar")(result.object);
  call.close();
  return value;
}

}  // namespace

void bind_matmul(nb::module_& module) {
  module.def("matmul", compute_matmul, nb::arg("a").none(), nb::arg("b").none(), nb::arg("out") = nb::none(),
             documentation);
}

}  // namespace gpublas::python
