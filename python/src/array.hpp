// A strided array of any rank, and its translation to the views of the C API.
#pragma once

#include <gpublas/c/views.h>

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpublas::python {

// NumPy and DLPack's producers allow 64 axes, and a call adds at most two.
inline constexpr int max_rank = 64;
using extents = boost::container::static_vector<int64_t, max_rank + 2>;

enum class memory_space { host, opencl, cuda };

// The type of an array that no routine takes, such as one of 32-bit integers.
inline constexpr gpublas_type foreign_type{};  // NOLINT(bugprone-invalid-enum-default-initialization)

int64_t get_element_bytes(gpublas_type type);
bool is_floating_point(gpublas_type type);
bool is_complex(gpublas_type type);
gpublas_type get_real_type(gpublas_type type);

int64_t count_elements(const extents& shape);
// As Python prints a tuple.
std::string format_shape(const extents& shape);
// By NumPy's rule. The result is empty if the shapes are incompatible.
std::optional<extents> broadcast_shapes(const extents& first, const extents& second);

// It keeps nothing alive. In its functions a negative axis counts from the last one.
struct array {
  gpublas_type type = foreign_type;
  memory_space space = memory_space::host;
  int device_index = 0;    // in CUDA's numbering
  void* base = nullptr;    // an address, or a cl_mem
  int64_t offset = 0;      // of the first element, in bytes
  extents shape, strides;  // strides are in bytes
  bool is_conjugated = false;

  bool operator==(const array&) const = default;

  int get_rank() const { return static_cast<int>(shape.size()); }
  int resolve_axis(int axis) const { return axis < 0 ? axis + get_rank() : axis; }
  int64_t get_extent(int axis) const { return shape[resolve_axis(axis)]; }
  int64_t get_stride(int axis) const { return strides[resolve_axis(axis)]; }
  bool is_empty() const { return count_elements(shape) == 0; }
  // The extents before the last `core_rank` axes.
  extents get_batch_shape(int core_rank) const { return {shape.begin(), shape.end() - core_rank}; }

  void set_row_major_strides();
  void swap_axes(int first, int second);
  // The new axis has extent 1, and the index `axis` in the result.
  void insert_axis(int axis);
  // Keeps the elements at `index`, and removes the axis.
  void select_index(int axis, int64_t index);
  void slice_axis(int axis, int64_t start, int64_t stop);
  // Replaces the axes before the last `core_rank` with `batch_shape`, to which they must broadcast.
  void broadcast_batch(const extents& batch_shape, int core_rank);
};

// The axes whose extent is not 1, from the smallest absolute stride to the largest.
extents sort_axes_by_stride(const array& x);
// The stride of one axis that is equivalent to the first `axis_count` axes, if there is such a stride.
std::optional<int64_t> find_merged_stride(const array& x, int axis_count);
// Whether an axis has a stride that is less than the span of the axes with smaller strides.
bool may_overlap_itself(const array& x);
// Whether the address ranges of two host arrays intersect.
bool may_overlap(const array& first, const array& second);

// The leading dimension of the last two axes as a row-major matrix, if they form one.
std::optional<int64_t> find_row_major_ld(const array& x);
std::optional<int64_t> find_column_major_ld(const array& x);
inline bool has_matrix_layout(const array& x) { return find_row_major_ld(x) || find_column_major_ld(x); }

// These take a device array. Its leading axes become a batch, whose offsets may be stored in `offsets`.

gpublas_memory make_memory(const array& x);
gpublas_vector make_vector(const array& x, std::vector<int64_t>& offsets);
// `x` must have a matrix layout.
gpublas_matrix make_matrix(const array& x, std::vector<int64_t>& offsets);

}  // namespace gpublas::python
