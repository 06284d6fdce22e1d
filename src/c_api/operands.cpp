#include "operands.hpp"

#include <gpublas/detail/runtime/stream_executor.hpp>
#include <gpublas/structure.hpp>
#include <span>

namespace gpublas::c_api {

using namespace detail;

static_assert(GPUBLAS_COMPLEX_DOUBLE == static_cast<int>(data_type::complex128) + 1);

namespace {

template <class... Arguments>
[[noreturn]] void reject(operand_name name, const Arguments&... arguments) {
  throw_error(errc::invalid_argument, name.routine, name.parameter, arguments...);
}

// A zeroed struct stands for an absent scalar. One with only a type is a null scalar, which is an error.
bool is_present(const gpublas_memory& memory) {
  return memory.type != GPUBLAS_NO_TYPE || memory.buffer != nullptr || memory.cuda_pointer != nullptr ||
         memory.host_pointer != nullptr;
}

void set_batch_and_conjugation(operand_name name, untyped_view& view, const gpublas_batch& batch,
                               bool is_conjugated) {
  view.layout.conjugate = is_conjugated && view.type != index_type && is_complex(view.type);
  if (!batch.is_batch) {
    if (batch.count > 1) reject(name, " has a batch count of ", batch.count, ", but is_batch is not set");
    return;
  }
  view.batch = {true, batch.count, batch.offsets == nullptr ? batch.stride : 0, nullptr};
  // The routine rejects any other count.
  if (batch.offsets != nullptr && batch.count >= 0 && batch.count <= max_dimension)
    view.batch.offsets =
        std::make_shared<const std::vector<index_t>>(batch.offsets, batch.offsets + batch.count);
}

// The C++ constructors round a number to the coefficient's type, and accept the device scalars that fit it.
template <class Scalar>
untyped_coefficient make_typed_coefficient(operand_name name, const gpublas_coefficient& source) {
  const auto make_device_scalar = [&](const gpublas_memory& memory) {
    const untyped_scalar scalar = make_scalar(name, memory);
    if (scalar.type == index_type || !visit_type(scalar.type, []<class T>(T) {
          return std::is_convertible_v<signed_scalar<T>, coefficient<Scalar>>;
        }))
      throw type_error(name.routine, name.parameter, " is a device scalar of type ",
                       get_type_name(scalar.type), ", and must have type ",
                       get_type_name(precision_of<Scalar>));
    return scalar;
  };
  if (is_present(source.numerator)) {
    untyped_coefficient result{source.is_negated ? -1 : 1, {}, make_device_scalar(source.numerator)};
    if (!is_present(source.denominator)) return result;
    result.denominator = make_device_scalar(source.denominator);
    if (source.denominator.type != source.numerator.type)
      throw type_error(name.routine, "the numerator and the denominator of ", name.parameter,
                       " differ in type");
    return result;
  }
  if (is_present(source.denominator) || source.is_negated)
    reject(name, " has a denominator or is_negated, but no numerator");
  if (source.per_entry != nullptr) {
    if (source.entry_count < 0 || source.entry_count > max_dimension)
      reject(name, " has ", source.entry_count, " entries");
    return per_entry(std::span(static_cast<const Scalar*>(source.per_entry), to_size(source.entry_count)));
  }
  const auto round_part = [](const double& part) {
    if constexpr (std::is_same_v<real_t<Scalar>, float>) {
      return convert_to_float(part);
    } else {
      return part;
    }
  };
  if constexpr (is_complex(precision_of<Scalar>)) {
    return coefficient<Scalar>(Scalar{round_part(source.real), round_part(source.imaginary)});
  } else {
    if (source.imaginary != 0)
      throw type_error(name.routine, name.parameter, " has the imaginary part ", source.imaginary,
                       ", and must be real");
    return coefficient<Scalar>(round_part(source.real));
  }
}

}  // namespace

data_type get_type(operand_name name, const gpublas_memory& memory) {
  const int type = memory.type;
  if (type < GPUBLAS_HALF || type > GPUBLAS_INDEX)
    reject(name, " has the type ", type, ", which is no element type");
  return type == GPUBLAS_INDEX ? index_type : static_cast<data_type>(type - 1);
}

const char* get_type_name(data_type type) { return type == index_type ? "index" : get_name(type); }

untyped_scalar make_scalar(operand_name name, const gpublas_memory& memory) {
  const data_type type = get_type(name, memory);
  if (memory.host_pointer != nullptr) reject(name, " has a host pointer, and must be on the device");
  if (memory.cuda_pointer == nullptr) return {memory.buffer, index_max, memory.offset, type};
  if (memory.buffer != nullptr) reject(name, " has both a buffer and a CUDA pointer");
  const pointer_base base(memory.cuda_pointer, to_size(get_element_bytes(type)), memory.offset);
  return {base.handle, index_max, base.offset, type};
}

untyped_view make_view(operand_name name, const gpublas_vector& vector) {
  const untyped_scalar start = make_scalar(name, vector.memory);
  untyped_view view = make_untyped_view(start.buffer, start.type,
                                        make_vector_layout(vector.size, vector.increment, start.offset));
  set_batch_and_conjugation(name, view, vector.batch, vector.is_conjugated);
  return view;
}

untyped_view make_view(operand_name name, const gpublas_matrix& matrix) {
  const untyped_scalar start = make_scalar(name, matrix.memory);
  untyped_view view = make_untyped_view(
      start.buffer, start.type,
      matrix.is_row_major ? layout{matrix.rows, matrix.cols, matrix.ld, 1, start.offset, false, true}
                          : layout{matrix.rows, matrix.cols, 1, matrix.ld, start.offset});
  const auto convert_member = [&](int value, auto last) {
    return convert_enum(name.routine, name.parameter, value, last);
  };
  structure kind = convert_member(matrix.structure, structure::hermitian);
  const storage format = convert_member(matrix.storage, storage::packed);
  const triangle stored = convert_member(matrix.triangle, lower);
  const diagonal diagonal_kind = convert_member(matrix.diagonal, unit);
  if (diagonal_kind == unit && kind != structure::triangular)
    reject(name, " has a unit diagonal, and is not triangular");
  if (stored != triangle::both && kind == structure::general && format != storage::packed)
    reject(name, " has a triangle, but neither a structure nor packed storage");
  if (kind == structure::hermitian && !is_complex(start.type)) kind = structure::symmetric;
  if (kind != structure::general)
    view = make_structured_view(name.routine, view, kind, stored, diagonal_kind);
  if (format == storage::band)
    view = make_band_view(view, matrix.subdiagonal_count, matrix.superdiagonal_count);
  if (format == storage::packed) view = make_packed_view(view, stored);
  set_batch_and_conjugation(name, view, matrix.batch, matrix.is_conjugated);
  return view;
}

window make_window(const gpublas_window& geometry) {
  const auto make_extent = [](gpublas_extent size) { return extent{size.height, size.width}; };
  return {make_extent(geometry.image),
          make_extent(geometry.kernel),
          make_extent(geometry.padding),
          make_extent(geometry.stride),
          make_extent(geometry.dilation),
          geometry.is_convolution ? kernel_mode::convolution : kernel_mode::cross_correlation};
}

untyped_coefficient make_coefficient(operand_name name, const gpublas_coefficient& source,
                                     data_type scalar_type) {
  return visit_type(scalar_type,
                    [&]<class T>(T) { return make_typed_coefficient<scalar_t<T>>(name, source); });
}

}  // namespace gpublas::c_api

gpublas_extent gpublas_get_output_extent(gpublas_window window) {
  const gpublas::extent size = gpublas::c_api::make_window(window).output();
  return {size.height, size.width};
}
