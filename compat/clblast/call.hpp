// The common part of the CLBlast routines: converts operands to views, and errors to status codes.
#pragma once

#include <clblast.h>

#include <boost/container/static_vector.hpp>
#include <gpublas/gpublas.hpp>

#include "../flags.hpp"
#include "queue_cache.hpp"
#include "status.hpp"

// Declares an operand's three parameters, and constructs it from them. `name` selects its status codes.
// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations
#define OPERAND(name) cl_mem name, size_t name##_offset, size_t name##_stride
#define MAKE_OPERAND(name) \
  gpublas::compat::operand { *#name, name, name##_offset, name##_stride }
#define QUEUE_AND_EVENT cl_command_queue *queue, cl_event *event
// NOLINTEND(bugprone-macro-parentheses)

namespace gpublas::compat {

using clblast::StatusCode;

// CLBlast's half is an integer that holds the bits.
template <class T>
using element_t = std::conditional_t<std::is_same_v<T, cl_half>, half, T>;

template <class T>
auto to_scalar(T value) {
  if constexpr (std::is_same_v<T, cl_half>) {
    return static_cast<float>(half::from_bits(value));
  } else {
    return value;
  }
}

template <class T>
coefficient_t<element_t<T>> make_per_entry_coefficient(const T* values, size_t batch_count) {
  if (values == nullptr) throw_status(StatusCode::kInvalidValue);
  std::vector<scalar_t<element_t<T>>> scalars(batch_count);
  std::transform(values, values + batch_count, scalars.begin(), to_scalar<T>);
  return per_entry(scalars);
}

template <class Flag, class CLBlastFlag>
Flag convert_flag(CLBlastFlag value) {
  if (!is_valid(static_cast<Flag>(value))) throw_status(StatusCode::kInvalidValue);
  return static_cast<Flag>(value);
}

// CLBlast rejects a size of 0.
inline index_t validate_size(size_t size, index_t max_size = detail::max_dimension) {
  if (size == 0 || size > static_cast<size_t>(max_size)) throw_status(StatusCode::kInvalidDimension);
  return static_cast<index_t>(size);
}

inline index_t clamp_to_index(size_t value) {
  return static_cast<index_t>(std::min<size_t>(value, detail::index_max));
}

struct operand {
  char name;  // a, b, c, x, y or z; any other name denotes a scalar
  cl_mem buffer;
  size_t offset;
  size_t stride = 1;  // a vector's increment or a matrix's leading dimension
};

struct operand_codes {
  StatusCode invalid_buffer, invalid_stride, insufficient_memory;
};

inline operand_codes get_operand_codes(char name) {
  using S = StatusCode;
  switch (name) {
    case 'a': return {S::kInvalidMatrixA, S::kInvalidLeadDimA, S::kInsufficientMemoryA};
    case 'b': return {S::kInvalidMatrixB, S::kInvalidLeadDimB, S::kInsufficientMemoryB};
    case 'c': return {S::kInvalidMatrixC, S::kInvalidLeadDimC, S::kInsufficientMemoryC};
    case 'x': return {S::kInvalidVectorX, S::kInvalidIncrementX, S::kInsufficientMemoryX};
    case 'y': return {S::kInvalidVectorY, S::kInvalidIncrementY, S::kInsufficientMemoryY};
    // CLBlast 1.7's kInvalidVectorZ, kInvalidIncrementZ and kInsufficientMemoryZ, which 1.5's header lacks.
    case 'z': return {S{-2038}, S{-2037}, S{-2036}};
    default: return {S::kInvalidVectorScalar, S::kInvalidValue, S::kInsufficientMemoryScalar};
  }
}

// Records a call's operands, so that a validation error can be attributed to one of them.
class operand_list {
 public:
  void add_operand(char name, const detail::untyped_view& view, int element_bytes) {
    entries_.push_back({name, view, element_bytes});
  }
  void set_last_batch(const batching& batch) { entries_.back().view.batch = batch; }

  std::optional<StatusCode> find_invalid_operand(cl_context context) const {
    for (const auto& [name, view, element_bytes] : entries_) {
      try {
        detail::check_memory("", "", view, element_bytes, context, detail::access::read);
      } catch (const error& failure) {
        const operand_codes codes = get_operand_codes(name);
        return failure.code() == errc::out_of_bounds ? codes.insufficient_memory : codes.invalid_buffer;
      } catch (const boost::compute::opencl_error&) {
        return get_operand_codes(name).invalid_buffer;
      }
    }
    return std::nullopt;
  }

 private:
  struct entry {
    char name;
    detail::untyped_view view;
    int element_bytes;
  };
  boost::container::static_vector<entry, 5> entries_;
};

// Constructs one call's views. T is gpublas's element type.
template <class T>
class clblast_call {
 public:
  clblast_call(const queue& call_queue, cl_event* event_output, operand_list& operands)
      : q(call_queue), event_output_(event_output), operands_(operands) {}

  template <class Element = T>
  vector_view<Element> make_vector(const operand& x, size_t n) {
    if (x.stride == 0 || x.stride > static_cast<size_t>(detail::index_max))
      throw_status(get_operand_codes(x.name).invalid_stride);
    return record_operand(x, gpublas::vector<Element>(x.buffer, validate_size(n, detail::max_vector_size),
                                                      clamp_to_index(x.stride), clamp_to_index(x.offset)));
  }

  template <class Element = T>
  scalar_view<Element> make_scalar(cl_mem buffer, size_t offset) {
    return gpublas::scalar<Element>(buffer, make_vector<Element>({'s', buffer, offset}, 1).layout.offset);
  }

  // `rows` and `cols` are the sizes after `transpose` is applied.
  matrix_view<T> make_matrix(const operand& a, clblast::Layout layout, size_t rows, size_t cols,
                             clblast::Transpose transpose = clblast::Transpose::kNo) {
    const shape stored_shape =
        shape{validate_size(rows), validate_size(cols)}.apply_op(convert_flag<blas_op>(transpose));
    const index_t ld =
        validate_leading_dimension(a, stored_shape.to_column_major(convert_flag<blas_layout>(layout)).rows);
    return record_operand(a, apply_op(convert_flag<blas_op>(transpose),
                                      make_dense_view<T>(convert_flag<blas_layout>(layout), a.buffer,
                                                         stored_shape, ld, clamp_to_index(a.offset))));
  }

  matrix_view<T> make_matrix(const operand& a, const square_descriptor& descriptor) {
    return record_operand(
        a, descriptor.make_view<T>(a.buffer, validate_leading_dimension(a, descriptor.get_min_ld()),
                                   clamp_to_index(a.offset)));
  }

  matrix_view<T> make_band_matrix(const operand& a, clblast::Layout layout, size_t rows, size_t cols,
                                  size_t lower_bandwidth, size_t upper_bandwidth) {
    const index_t ld = validate_leading_dimension(
        a, validate_size(lower_bandwidth + 1) + validate_size(upper_bandwidth + 1) - 1);
    return record_operand(a, banded(make_dense_view<T>(convert_flag<blas_layout>(layout), a.buffer,
                                                       {validate_size(rows), validate_size(cols)}, ld,
                                                       clamp_to_index(a.offset)),
                                    clamp_to_index(lower_bandwidth), clamp_to_index(upper_bandwidth)));
  }

  // The first argument of these two must be the most recently constructed view.
  template <class View>
  View make_strided_batch(const View& first, size_t batch_count, size_t stride) {
    return record_batch(batch(first, validate_batch_count(batch_count), clamp_to_index(stride)));
  }
  template <class View>
  View make_offset_batch(const View& base, size_t batch_count, const size_t* offsets) {
    if (validate_batch_count(batch_count) > 0 && offsets == nullptr) throw_status(StatusCode::kInvalidValue);
    return record_batch(
        batch(base, std::vector<index_t>(offsets, offsets + validate_batch_count(batch_count))));
  }

  // Pass the routine's result directly: a stored gpublas::event always enqueues a marker.
  void return_event(const event& completion) const {
    if (event_output_ == nullptr) return;
    detail::check_status(clRetainEvent(completion.get()));
    *event_output_ = completion.get();
  }

  const queue& q;

 private:
  static index_t validate_batch_count(size_t batch_count) {
    if (batch_count == 0 || batch_count > static_cast<size_t>(detail::max_dimension))
      throw_status(StatusCode::kInvalidBatchCount);
    return static_cast<index_t>(batch_count);
  }
  static index_t validate_leading_dimension(const operand& a, index_t min_ld) {
    if (clamp_to_index(a.stride) < min_ld) throw_status(get_operand_codes(a.name).invalid_stride);
    return clamp_to_index(a.stride);
  }
  template <class View>
  View record_operand(const operand& x, const View& view) {
    operands_.add_operand(x.name, view, sizeof(typename View::value_type));
    return view;
  }
  template <class View>
  View record_batch(const View& view) {
    operands_.set_last_batch(view.batch);
    return view;
  }

  cl_event* event_output_;
  operand_list& operands_;
};

// While one exists, this thread's calls ignore the access flags of buffers, as CLBlast does.
class ignore_access_flags_scope {
 public:
  ignore_access_flags_scope() { detail::ignore_access_flags = true; }
  ignore_access_flags_scope(const ignore_access_flags_scope&) = delete;
  ignore_access_flags_scope& operator=(const ignore_access_flags_scope&) = delete;
  ~ignore_access_flags_scope() { detail::ignore_access_flags = false; }
};

// Runs `body` with a clblast_call for CLBlast's element type T.
template <class T, class Body>
StatusCode run_routine(QUEUE_AND_EVENT, Body&& body) noexcept {
  return catch_as_status([&] {
    if (queue == nullptr || *queue == nullptr) throw_status(StatusCode::kInvalidCommandQueue);
    const gpublas::queue q = queue_cache::get_instance().get_queue(*queue);
    const ignore_access_flags_scope access_scope;
    operand_list operands;
    clblast_call<element_t<T>> call(q, event, operands);
    try {
      body(call);
    } catch (const error& failure) {
      const std::optional<StatusCode> status = operands.find_invalid_operand(q.context());
      if (!status) throw;
      detail::log_line(failure.what());
      throw_status(*status);
    }
  });
}

inline square_descriptor make_square(clblast::Layout layout, structure matrix_structure,
                                     clblast::Triangle triangle, size_t n, storage scheme = storage::dense,
                                     size_t bandwidth = 0,
                                     clblast::Diagonal diagonal = clblast::Diagonal::kNonUnit) {
  return {convert_flag<blas_layout>(layout),
          matrix_structure,
          convert_flag<blas_uplo>(triangle),
          validate_size(n),
          scheme,
          validate_size(bandwidth + 1) - 1,
          convert_flag<blas_diag>(diagonal)};
}

}  // namespace gpublas::compat

namespace clblast {
namespace gb = gpublas;
using namespace gpublas::compat;
}  // namespace clblast
