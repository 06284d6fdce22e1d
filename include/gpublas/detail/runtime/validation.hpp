// Checks each operand of a call against its buffer and against the outputs, before anything is enqueued.
#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <vector>

#include "../../scalar.hpp"
#include "../core/overlap.hpp"
#include "stream_executor.hpp"

namespace gpublas::detail {

inline constexpr index_t max_vector_size = index_t{1} << 39;

enum class access { read, write, read_write };

// Element-wise routines may read and write the very same elements.
enum class aliasing { forbidden, allowed_if_identical };

// If set, this thread's calls accept an output that is CL_MEM_READ_ONLY and an input that is
// CL_MEM_WRITE_ONLY, as CLBlast does.
inline thread_local bool ignore_access_flags = false;

// Check the shapes first, then the memory of the outputs, and then that of the inputs.
class operand_validator {
 public:
  // Operands may be buffers of `context` and device pointers of `stream`. Either may be null.
  operand_validator(const char* routine, cl_context context, const stream_executor* stream = nullptr)
      : routine_(routine), context_(context), stream_(stream) {}

  template <class... Arguments>
  [[noreturn]] void reject(errc code, const Arguments&... arguments) const {
    throw_error(code, routine_, arguments...);
  }

  void require_dense(const char* name, const untyped_view& view) const {
    if (view.layout.storage != storage::dense)
      reject(errc::invalid_argument, name, " must be a dense view, neither banded nor packed");
  }

  // In a real type, Hermitian means symmetric.
  void require_structure(const char* name, const untyped_view& view, structure required) const {
    constexpr const char* names[] = {"general", "triangular", "symmetric", "hermitian"};
    if (view.layout.structure !=
        (required == structure::hermitian && !is_complex(view.type) ? structure::symmetric : required))
      reject(errc::invalid_argument, name, " must be a ", names[static_cast<int>(required)],
             " view, and it is a ", names[static_cast<int>(view.layout.structure)], " one");
  }

  // `entry_count` is that of the call's output.
  void check_matrix(const char* name, const untyped_view& view, index_t entry_count) const {
    const layout& matrix = view.layout;
    if (std::min(matrix.rows, matrix.cols) < 0 || std::max(matrix.rows, matrix.cols) > max_dimension)
      reject(errc::invalid_argument, name, " is ", matrix.rows, " x ", matrix.cols, "; sizes run from 0 to ",
             max_dimension);
    if (matrix.rows > 0 && matrix.cols > 0 && matrix.storage == storage::dense) {
      const matrix_descriptor descriptor = make_matrix_descriptor(matrix);
      if ((matrix.row_stride != 1 && matrix.col_stride != 1) ||
          (descriptor.outer_size > 1 && descriptor.ld < descriptor.inner_size))
        reject(errc::invalid_argument, name, " is ", matrix.rows, " x ", matrix.cols,
               " and its leading dimension ", descriptor.ld, " is too small");
    }
    check_batch(name, view.batch, entry_count);
  }

  // `size_source` names what has `size` elements.
  void check_vector(const char* name, const untyped_view& view, index_t size, index_t entry_count,
                    const char* size_source = "") const {
    if (view.layout.rows < 0 || view.layout.rows > max_vector_size)
      reject(errc::invalid_argument, name, " has ", view.layout.rows, " elements; sizes run from 0 to ",
             max_vector_size);
    if (view.layout.rows != size)
      reject(errc::shape_mismatch, name, " has ", view.layout.rows, " elements and ", size_source, " has ",
             size);
    check_batch(name, view.batch, entry_count);
  }

  void check_output(const char* name, const untyped_view& view, access mode,
                    aliasing rule = aliasing::forbidden) {
    if (is_empty(view)) return;
    const located_operand output = check_disjoint_from_outputs(name, view, mode, rule);
    const layout& matrix = view.layout;  // the stride of a band or packed matrix may be 0
    if (matrix.storage == storage::dense && matrix.cols == 1 && matrix.rows > 1 && matrix.row_stride == 0)
      reject(errc::overlap, "the output ", name, " has increment 0, so its elements overlap");
    if (has_overlapping_entries(output.region))
      reject(errc::overlap, "entries of the batch ", name, " overlap each other");
    if (!outputs_.empty() && outputs_[0].region.batch->count != view.batch.count)
      reject(errc::overlap, "the output ", name, " is shared by the entries of a batch");
    outputs_.push_back(output);
  }

  void check_output(const char* name, const untyped_scalar& scalar, access mode) {
    check_output(name, make_scalar_view(scalar), mode);
    outputs_.back().region.batch = &single_entry_;
  }

  void check_input(const char* name, const untyped_view& view, aliasing rule = aliasing::forbidden) {
    if (!is_empty(view)) check_disjoint_from_outputs(name, view, access::read, rule);
  }

  void check_coefficient(const char* name, const untyped_coefficient& coefficient, index_t entry_count) {
    if (coefficient.per_entry && static_cast<index_t>(coefficient.per_entry->size()) != entry_count)
      reject(errc::shape_mismatch, name, " has ", coefficient.per_entry->size(),
             " entries and the output has ", entry_count);
    if (coefficient.numerator) check_input(name, make_scalar_view(*coefficient.numerator));
    if (coefficient.denominator) check_input(name, make_scalar_view(*coefficient.denominator));
  }

  // The largest power of two, up to 128, that divides the byte address of inner index 0 at every outer index
  // of every entry. `view` is part of a checked operand, or of an internal buffer.
  int get_alignment(const untyped_view& view, index_t ld) const {
    index_t element_bits = view.layout.offset | ld | (view.batch.count > 1 ? view.batch.stride : 0);
    if (view.batch.offsets)
      for (const index_t offset : *view.batch.offsets) element_bits |= offset;
    const int element_bytes = get_element_bytes(view.type);
    index_t address_bits = element_bits % 128 * element_bytes | 128;
    // With CL_MEM_USE_HOST_PTR the device may access the host pointer, or an aligned copy of its own.
    for (const auto& [buffer, origin] : misaligned_origins_)
      if (buffer == view.buffer) address_bits |= origin;
    return static_cast<int>(address_bits & -address_bits);
  }

 private:
  // A sub-buffer counts as part of its parent, and a buffer on host memory as that memory. Such a buffer and
  // a device pointer have a null `root`.
  struct located_operand {
    const char* name;
    cl_mem root;
    memory_region region;  // in bytes
    index_t increment;     // of a vector
  };

  static bool is_empty(const untyped_view& view) {
    return view.layout.rows == 0 || view.layout.cols == 0 || view.batch.count == 0;
  }

  static untyped_view make_scalar_view(const untyped_scalar& scalar) {
    return {scalar.buffer, scalar.type, scalar.limit, {1, 1, 1, 1, scalar.offset}, {}};
  }

  static bool are_identical(const located_operand& x, const located_operand& y) {
    const batching &x_batch = *x.region.batch, &y_batch = *y.region.batch;
    const bool have_same_offsets = x_batch.offsets && y_batch.offsets ? *x_batch.offsets == *y_batch.offsets
                                                                      : !x_batch.offsets && !y_batch.offsets;
    return x.region.start == y.region.start && x.increment == y.increment && x_batch.count == y_batch.count &&
           have_same_offsets && (x_batch.count == 1 || x_batch.stride == y_batch.stride);
  }

  template <class Value>
  static Value query_buffer(cl_mem buffer, cl_mem_info name) {
    Value value{};
    check_status(clGetMemObjectInfo(buffer, name, sizeof(Value[1]), static_cast<void*>(&value), nullptr));
    return value;
  }

  void check_batch(const char* name, const batching& batch, index_t entry_count) const {
    if (batch.count < 0 || batch.count > max_dimension || batch.stride < 0)
      reject(errc::invalid_argument, name, " is a batch of ", batch.count, " with stride ", batch.stride,
             "; neither may be negative, and counts run to ", max_dimension);
    if (batch.batched && batch.count != entry_count)
      reject(errc::shape_mismatch, name, " has ", batch.count, " entries and the output has ", entry_count);
  }

  // `region` is that of `view`, in elements.
  void check_bounds(const char* name, const untyped_view& view, const memory_region& region,
                    index_t buffer_bytes) const {
    index_t min_offset = 0, max_offset = saturating_multiply_add(0, view.batch.count - 1, view.batch.stride);
    if (view.batch.offsets) {
      const auto extremes = std::minmax_element(view.batch.offsets->begin(), view.batch.offsets->end());
      std::tie(min_offset, max_offset) = std::pair(*extremes.first, *extremes.second);
    }
    if (region.start < 0 || min_offset < 0)
      reject(errc::out_of_bounds, name, " has the negative offset ", std::min(region.start, min_offset));
    const index_t last_entry = saturating_multiply_add(region.start, 1, max_offset),
                  end = saturating_multiply_add(
                      saturating_multiply_add(last_entry, region.outer_size - 1, region.pitch), 1,
                      region.inner_size);
    const index_t capacity = std::min(view.limit, buffer_bytes / get_element_bytes(view.type));
    if (end > capacity)
      reject(errc::out_of_bounds, name, " (", view.layout.rows, " x ", view.layout.cols, " at offset ",
             region.start, ") needs ", end == index_max ? "over " : "", end,
             " elements, and its buffer holds ", capacity);
  }

  // The `bytes` bytes from `origin` in `root`, to which the offsets of a view refer.
  struct memory_range {
    cl_mem root;
    index_t origin, bytes;
  };

  memory_range check_pointer(const char* name, const untyped_view& view) const {
    if (stream_ == nullptr)
      reject(errc::wrong_context, name, " is a CUDA pointer, and the queue is an OpenCL command queue");
    const std::uintptr_t address = get_pointer_address(view.buffer);
    if (address % pointer_base_alignment != 0)
      reject(errc::invalid_argument, "the address 0x", std::hex, address, " of ", name,
             " is not a multiple of its element size, ", std::dec, get_element_bytes(view.type));
    return {nullptr, static_cast<index_t>(address), stream_->get_capacity_bytes(name, address)};
  }

  memory_range check_buffer(const char* name, const untyped_view& view, access mode) {
    if (context_ == nullptr)
      reject(errc::wrong_context, name, " is an OpenCL buffer, and the queue is a CUDA stream");
    if (query_buffer<cl_context>(view.buffer, CL_MEM_CONTEXT) != context_)
      reject(errc::wrong_context, name, " belongs to another context than the queue");
    const auto flags = query_buffer<cl_mem_flags>(view.buffer, CL_MEM_FLAGS);
    if (mode != access::read && (flags & CL_MEM_READ_ONLY) != 0 && !ignore_access_flags)
      reject(errc::invalid_argument, name, " is written, but its buffer is CL_MEM_READ_ONLY");
    if (mode != access::write && (flags & CL_MEM_WRITE_ONLY) != 0 && !ignore_access_flags)
      reject(errc::invalid_argument, name, " is read, but its buffer is CL_MEM_WRITE_ONLY");

    cl_mem root = view.buffer;
    index_t origin = 0;
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
      root = nullptr;
      origin = static_cast<index_t>(
          reinterpret_cast<std::uintptr_t>(query_buffer<void*>(view.buffer, CL_MEM_HOST_PTR)));
    } else if (cl_mem parent = query_buffer<cl_mem>(view.buffer, CL_MEM_ASSOCIATED_MEMOBJECT)) {
      root = parent;
      origin = static_cast<index_t>(query_buffer<size_t>(view.buffer, CL_MEM_OFFSET));
    }
    if (origin % 128 != 0) misaligned_origins_.emplace_back(view.buffer, origin % 128);
    return {root, origin, static_cast<index_t>(query_buffer<size_t>(view.buffer, CL_MEM_SIZE))};
  }

  // Checks the context, flags and bounds of a view that has elements.
  located_operand check_memory(const char* name, const untyped_view& view, access mode) {
    if (view.buffer == nullptr) reject(errc::invalid_argument, name, " has a null buffer");
    const memory_range range =
        is_pointer_handle(view.buffer) ? check_pointer(name, view) : check_buffer(name, view, mode);
    const memory_region region = make_memory_region(view.layout);
    check_bounds(name, view, region, range.bytes);
    const int bytes = get_element_bytes(view.type);
    return {name,
            range.root,
            {range.origin + region.start * bytes, region.inner_size * bytes, region.outer_size,
             region.pitch * bytes, &view.batch, bytes},
            view.layout.rows > 1 ? view.layout.row_stride : 0};
  }

  located_operand check_disjoint_from_outputs(const char* name, const untyped_view& view, access mode,
                                              aliasing rule) {
    const located_operand operand = check_memory(name, view, mode);
    for (const located_operand& output : outputs_)
      if (output.root == operand.root &&
          !(rule == aliasing::allowed_if_identical && are_identical(output, operand)) &&
          are_overlapping(output.region, operand.region))
        reject(errc::overlap, "the output ", output.name, " overlaps the ",
               mode == access::read ? "input " : "output ", name);
    return operand;
  }

  const char* routine_;
  cl_context context_;
  const stream_executor* stream_;
  batching single_entry_;
  boost::container::static_vector<located_operand, 5> outputs_;
  std::vector<std::pair<cl_mem, index_t>> misaligned_origins_;
};

}  // namespace gpublas::detail
