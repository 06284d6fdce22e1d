#include "arguments.hpp"

#include <cmath>
#include <complex>
#include <cstring>

namespace gpublas::python {
namespace {

// The fields of View in gpublas/_views.py, after its array.
struct view_options {
  view_options() = default;
  explicit view_options(const nb::tuple& fields)
      : structure(static_cast<gpublas_structure>(nb::cast<int>(fields[1]))),
        triangle(static_cast<gpublas_triangle>(nb::cast<int>(fields[2]))),
        has_unit_diagonal(nb::cast<bool>(fields[3])),
        storage(static_cast<gpublas_storage>(nb::cast<int>(fields[4]))),
        subdiagonal_count(nb::cast<int64_t>(fields[5])),
        row_count(fields[6].is_none() ? std::nullopt : std::optional(nb::cast<int64_t>(fields[6]))),
        is_transposed(nb::cast<bool>(fields[7])),
        is_conjugated(nb::cast<bool>(fields[8])) {}

  gpublas_structure structure = GPUBLAS_GENERAL;
  gpublas_triangle triangle = GPUBLAS_BOTH_TRIANGLES;
  bool has_unit_diagonal = false;
  gpublas_storage storage = GPUBLAS_DENSE;
  int64_t subdiagonal_count = 0;
  std::optional<int64_t> row_count;
  bool is_transposed = false, is_conjugated = false;
};

view_options read_view_options(nb::handle view) {
  return view.is_valid() ? view_options(nb::borrow<nb::tuple>(view)) : view_options();
}

bool is_view(nb::handle object) {
  static nb::handle view_type;
  if (!view_type.is_valid())
    view_type = nb::object(nb::module_::import_("gpublas._views").attr("View")).release();
  return object.type().is(view_type);
}

// NumPy's scalars have `ndim` too, but no length.
bool is_array_coefficient(nb::handle object) {
  return !PyFloat_Check(object.ptr()) && !PyLong_Check(object.ptr()) && nb::hasattr(object, "ndim") &&
         nb::hasattr(object, "__len__");
}

// The number of trailing axes that are not a batch.
int get_core_rank(const parameter& declared, nb::handle view, const array& x) {
  if (declared.kind == parameter_kind::matrix)
    return read_view_options(view).storage == GPUBLAS_PACKED ? 1 : 2;
  return declared.kind == parameter_kind::vector ? 1 : x.get_rank();
}

// `x` is column-major. For packed storage it has one column.
gpublas_matrix make_compact_matrix(const session& call, const parameter& declared, const array& x,
                                   const view_options& options, std::vector<int64_t>& offsets) {
  gpublas_matrix matrix = make_matrix(x, offsets);
  matrix.is_row_major = false;
  matrix.storage = options.storage;
  const int64_t stored_rows = matrix.rows;
  if (options.storage == GPUBLAS_PACKED) {
    const int64_t order = std::llround((std::sqrt(8 * static_cast<double>(stored_rows) + 1) - 1) / 2);
    if (order * (order + 1) / 2 != stored_rows)
      call.reject(error_kind::value, declared.name, " is packed, and its length ", stored_rows,
                  " is not n (n + 1) / 2 for any n");
    matrix.rows = matrix.cols = matrix.ld = order;
    return matrix;
  }
  matrix.ld = find_column_major_ld(x).value_or(0);
  matrix.rows = options.row_count.value_or(matrix.cols);
  matrix.subdiagonal_count = options.triangle == GPUBLAS_LOWER ? stored_rows - 1 : options.subdiagonal_count;
  matrix.superdiagonal_count = stored_rows - 1 - matrix.subdiagonal_count;
  if (matrix.subdiagonal_count < 0 || matrix.superdiagonal_count < 0)
    call.reject(error_kind::value, declared.name, " is a band of ", stored_rows,
                " rows, which cannot hold the diagonal and ", options.subdiagonal_count, " subdiagonals");
  return matrix;
}

template <class T>
T load_value(const std::byte* bytes) {
  T value{};
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return value;
}

nb::object make_number(gpublas_type type, const std::byte* bytes) {
  if (type == GPUBLAS_INDEX) return nb::cast(load_value<int64_t>(bytes));
  if (!is_complex(type))
    return nb::cast(type == GPUBLAS_FLOAT ? load_value<float>(bytes) : load_value<double>(bytes));
  const std::complex<double> value = type == GPUBLAS_COMPLEX_FLOAT
                                         ? std::complex<double>(load_value<std::complex<float>>(bytes))
                                         : load_value<std::complex<double>>(bytes);
  return nb::steal(PyComplex_FromDoubles(value.real(), value.imag()));
}

}  // namespace

gpublas_window make_window(nb::handle fields) {
  const extents x = to_extents(fields);
  return {{x.at(0), x.at(1)}, {x.at(2), x.at(3)}, {x.at(4), x.at(5)},
          {x.at(6), x.at(7)}, {x.at(8), x.at(9)}, x.at(10) != 0};
}

argument_list::argument_list(const routine_signature& signature, session* outer, const nb::args& objects)
    : signature_(signature), session_(outer), arguments_(signature.parameters.size()) {
  if (objects.size() != arguments_.size())
    throw call_error(error_kind::type, "gpublas.", signature.name, " takes ", arguments_.size(),
                     " arguments");
  for (size_t i = 0; i < arguments_.size(); ++i)
    classify_argument(signature.parameters[i], objects[i], arguments_[i]);
  read_arrays();
  const extents batch_shape = get_batch_shape();
  for (size_t i = 0; i < arguments_.size(); ++i)
    arguments_[i].is_array ? convert_array(signature.parameters[i], batch_shape, arguments_[i])
                           : convert_value(signature.parameters[i], arguments_[i]);
}

void argument_list::classify_argument(const parameter& declared, nb::handle object, argument& result) const {
  result.object = object;
  if (declared.kind >= parameter_kind::vector && is_view(object)) {
    result.structure = object;
    result.object = PyTuple_GET_ITEM(object.ptr(), 0);
  }
  const bool is_absent = object.is_none() && declared.is_optional;
  result.is_array = declared.kind == parameter_kind::coefficient
                        ? is_array_coefficient(object)
                        : declared.kind >= parameter_kind::scalar && !is_absent;
}

void argument_list::read_arrays() {
  boost::container::small_vector<operand, 8> operands;
  for (size_t i = 0; i < arguments_.size(); ++i)
    if (const parameter& declared = signature_.parameters[i]; arguments_[i].is_array)
      operands.push_back({declared.name.c_str(), arguments_[i].object, declared.is_output});
  if (session_ == nullptr)
    session_ = &own_session_.emplace(signature_.name, std::span(operands.data(), operands.size()));
  size_t operand_index = 0;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    argument& x = arguments_[i];
    const parameter& declared = signature_.parameters[i];
    if (!x.is_array) continue;
    x.original =
        own_session_ ? session_->get_operand(operand_index++).view : nb::cast<const array&>(x.object);
    if (x.original.type == foreign_type)
      session_->reject(error_kind::type, declared.name, " has the dtype ",
                       to_text(session_->get_operand(operand_index - 1).object.attr("dtype")),
                       ", and must have a floating-point or complex dtype, or int64 for an index");
    if (declared.kind >= parameter_kind::vector && first_array_type_ == foreign_type)
      first_array_type_ = x.original.type;
    if (declared.kind < parameter_kind::vector && count_elements(x.original.shape) != 1)
      session_->reject(error_kind::value, declared.name, " must have one element, and has the shape ",
                       format_shape(x.original.shape));
    if (const int rank = get_core_rank(declared, x.structure, x.original); x.original.get_rank() < rank)
      session_->reject(error_kind::value, declared.name, " must have at least ", rank,
                       rank == 1 ? " axis" : " axes", ", and has the shape ", format_shape(x.original.shape));
  }
}

extents argument_list::get_batch_shape() const {
  extents batch_shape;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const argument& x = arguments_[i];
    if (!x.is_array) continue;
    const parameter& declared = signature_.parameters[i];
    const extents own_shape = x.original.get_batch_shape(get_core_rank(declared, x.structure, x.original));
    const std::optional<extents> combined = broadcast_shapes(batch_shape, own_shape);
    if (!combined)
      session_->reject(error_kind::value, declared.name, " has the batch shape ", format_shape(own_shape),
                       ", which does not broadcast with that of the arguments before it, ",
                       format_shape(batch_shape));
    batch_shape = *combined;
  }
  return batch_shape;
}

void argument_list::convert_array(const parameter& declared, const extents& batch_shape, argument& result) {
  array& x = result.original;
  const view_options options = read_view_options(result.structure);
  const int core_rank = get_core_rank(declared, result.structure, x);
  if (x.get_rank() > core_rank) {
    if (declared.is_output && x.get_batch_shape(core_rank) != batch_shape)
      session_->reject(error_kind::value, declared.name, " is written, so its batch shape ",
                       format_shape(x.get_batch_shape(core_rank)), " must be that of the call, ",
                       format_shape(batch_shape));
    x.broadcast_batch(batch_shape, core_rank);
  }
  if (options.storage == GPUBLAS_PACKED) x.insert_axis(-1);
  const bool is_matrix = declared.kind == parameter_kind::matrix,
             is_compact = options.storage != GPUBLAS_DENSE;
  array& on_device = result.on_device;
  on_device = is_matrix ? session_->load_matrix(x, is_compact) : session_->load_array(x);
  // Only input views carry a conjugation.
  if (on_device.is_conjugated && (declared.is_output || declared.kind < parameter_kind::vector)) {
    const array copy = session_->allocate_array(x.shape, x.type, is_compact);
    session_->copy_array(std::exchange(on_device, copy), copy);
  }
  if (declared.kind == parameter_kind::coefficient) {
    result.value = gpublas_device_scalar(make_memory(on_device));
  } else if (declared.kind == parameter_kind::scalar) {
    result.value = make_memory(on_device);
  } else if (!is_matrix) {
    if (options.structure != GPUBLAS_GENERAL || is_compact || options.is_transposed)
      session_->reject(error_kind::type, declared.name, " is a vector, so its only view is conjugated()");
    result.value.emplace<gpublas_vector>(make_vector(on_device, result.batch_offsets)).is_conjugated ^=
        options.is_conjugated;
  } else {
    gpublas_matrix matrix =
        is_compact ? make_compact_matrix(*session_, declared, on_device, options, result.batch_offsets)
                   : make_matrix(on_device, result.batch_offsets);
    matrix.structure = options.structure;
    matrix.triangle = options.triangle;
    matrix.diagonal = options.has_unit_diagonal ? GPUBLAS_UNIT : GPUBLAS_NON_UNIT;
    matrix.is_conjugated ^= options.is_conjugated;
    result.value = options.is_transposed ? gpublas_transposed(matrix) : matrix;
  }
}

void argument_list::convert_value(const parameter& declared, argument& result) {
  const auto reject_type = [&](const char* expected) {
    session_->reject(error_kind::type, declared.name, " must be ", expected, ", and is ",
                     nb::repr(result.object).c_str());
  };
  if (declared.kind == parameter_kind::integer) {
    if (!nb::try_cast(result.object, result.value.emplace<int64_t>())) reject_type("a 64-bit integer");
  } else if (declared.kind == parameter_kind::window) {
    result.value = make_window(result.object);
  } else if (declared.kind == parameter_kind::coefficient) {
    const Py_complex number = PyComplex_AsCComplex(result.object.ptr());
    if (PyErr_Occurred() != nullptr) {
      PyErr_Clear();
      reject_type("a number or an array of one element");
    }
    result.value = gpublas_complex_number(number.real, number.imag);
  } else if (declared.kind == parameter_kind::scalar) {
    host_result_type_ = get_result_type();
    result.value = gpublas_host_result(host_result_type_, host_result_bytes_);
  }
}

gpublas_type argument_list::get_result_type() const {
  const gpublas_type accumulator =
      get_element_bytes(first_array_type_) == 2 ? GPUBLAS_FLOAT : first_array_type_;
  switch (signature_.result) {
    case result_rule::accumulator: return accumulator;
    case result_rule::real_accumulator: return get_real_type(accumulator);
    case result_rule::float32: return GPUBLAS_FLOAT;
    case result_rule::float64: return GPUBLAS_DOUBLE;
    default: return GPUBLAS_INDEX;
  }
}

nb::object argument_list::store_outputs() {
  for (size_t i = 0; i < arguments_.size(); ++i)
    if (const argument& x = arguments_[i]; x.is_array && signature_.parameters[i].is_output) {
      session_->copy_array(x.on_device, x.original);
      if (own_session_) session_->mark_written(x.object);
    }
  if (own_session_) own_session_->close();
  return host_result_type_ != foreign_type ? make_number(host_result_type_, host_result_bytes_) : nb::none();
}

}  // namespace gpublas::python
