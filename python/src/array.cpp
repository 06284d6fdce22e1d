#include "array.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace gpublas::python {
namespace {

// The byte offsets of the lowest element and of the end of the highest, relative to the first element.
std::pair<int64_t, int64_t> get_byte_range(const array& x) {
  std::pair<int64_t, int64_t> range{0, get_element_bytes(x.type)};
  for (int axis = 0; axis < x.get_rank(); ++axis)
    (x.strides[axis] < 0 ? range.first : range.second) += (x.shape[axis] - 1) * x.strides[axis];
  return range;
}

std::optional<int64_t> find_ld(const array& x, int outer_axis, int inner_axis) {
  const int64_t element_bytes = get_element_bytes(x.type), inner_size = x.get_extent(inner_axis);
  if (x.is_empty()) return std::max<int64_t>(inner_size, 1);
  if (inner_size > 1 && x.get_stride(inner_axis) != element_bytes) return {};
  if (x.get_extent(outer_axis) == 1) return inner_size;
  const int64_t stride = x.get_stride(outer_axis);
  if (stride < inner_size * element_bytes || stride % element_bytes != 0) return {};
  return stride / element_bytes;
}

gpublas_memory make_memory_at(const array& x, int64_t byte_offset) {
  if (x.space == memory_space::cuda)
    return gpublas_cuda_pointer(x.type, static_cast<const std::byte*>(x.base) + byte_offset);
  return gpublas_buffer(x.type, static_cast<_cl_mem*>(x.base), byte_offset / get_element_bytes(x.type));
}

// Batch offsets cannot be negative, so this may lower `byte_offset` to that of the lowest entry.
gpublas_batch make_batch(const array& x, int core_rank, int64_t& byte_offset, std::vector<int64_t>& offsets) {
  const int batch_rank = x.get_rank() - core_rank;
  if (batch_rank == 0) return {};
  const int64_t count = count_elements(x.get_batch_shape(core_rank)),
                element_bytes = get_element_bytes(x.type);
  if (x.is_empty()) return {true, count, 0, nullptr};
  if (const auto stride = find_merged_stride(x, batch_rank); stride && *stride >= 0)
    return {true, count, *stride / element_bytes, nullptr};
  offsets.assign(1, 0);
  offsets.reserve(count);
  for (int axis = batch_rank - 1; axis >= 0; --axis) {
    const int64_t inner_count = std::ssize(offsets);
    for (int64_t i = 0; i < (x.shape[axis] - 1) * inner_count; ++i)
      offsets.push_back(offsets[i] + x.strides[axis] / element_bytes);
  }
  const int64_t lowest = std::ranges::min(offsets);
  for (int64_t& offset : offsets) offset -= lowest;
  byte_offset += lowest * element_bytes;
  return {true, count, 0, offsets.data()};
}

}  // namespace

int64_t get_element_bytes(gpublas_type type) {
  constexpr int64_t byte_counts[] = {1, 2, 2, 4, 8, 8, 16, 8};
  return byte_counts[type];
}

bool is_floating_point(gpublas_type type) { return type != foreign_type && type != GPUBLAS_INDEX; }

bool is_complex(gpublas_type type) { return type == GPUBLAS_COMPLEX_FLOAT || type == GPUBLAS_COMPLEX_DOUBLE; }

gpublas_type get_real_type(gpublas_type type) {
  return type == GPUBLAS_COMPLEX_FLOAT    ? GPUBLAS_FLOAT
         : type == GPUBLAS_COMPLEX_DOUBLE ? GPUBLAS_DOUBLE
                                          : type;
}

int64_t count_elements(const extents& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

std::string format_shape(const extents& shape) {
  std::string text;
  for (const int64_t extent : shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return '(' + text + (shape.size() == 1 ? ",)" : ")");
}

std::optional<extents> broadcast_shapes(const extents& first, const extents& second) {
  const bool is_first_longer = first.size() > second.size();
  extents result = is_first_longer ? first : second;
  const extents& shorter = is_first_longer ? second : first;
  auto extent = result.end() - std::ssize(shorter);
  for (const int64_t other : shorter) {
    if (*extent == 1) *extent = other;
    if (other != 1 && other != *extent) return {};
    ++extent;
  }
  return result;
}

void array::set_row_major_strides() {
  strides.resize(shape.size());
  int64_t stride = get_element_bytes(type);
  for (int axis = get_rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
}

void array::swap_axes(int first, int second) {
  std::swap(shape[resolve_axis(first)], shape[resolve_axis(second)]);
  std::swap(strides[resolve_axis(first)], strides[resolve_axis(second)]);
}

void array::insert_axis(int axis) {
  const int index = axis < 0 ? axis + get_rank() + 1 : axis;
  shape.insert(shape.begin() + index, 1);
  strides.insert(strides.begin() + index, 0);
}

void array::select_index(int axis, int64_t index) {
  axis = resolve_axis(axis);
  offset += index * strides[axis];
  shape.erase(shape.begin() + axis);
  strides.erase(strides.begin() + axis);
}

void array::slice_axis(int axis, int64_t start, int64_t stop) {
  offset += start * get_stride(axis);
  shape[resolve_axis(axis)] = stop - start;
}

void array::broadcast_batch(const extents& batch_shape, int core_rank) {
  while (get_rank() - core_rank < std::ssize(batch_shape)) insert_axis(0);
  for (size_t axis = 0; axis < batch_shape.size(); ++axis)
    if (std::exchange(shape[axis], batch_shape[axis]) != batch_shape[axis]) strides[axis] = 0;
}

extents sort_axes_by_stride(const array& x) {
  extents axes;
  for (int axis = x.get_rank() - 1; axis >= 0; --axis)
    if (x.shape[axis] != 1) axes.push_back(axis);
  std::ranges::sort(axes, {}, [&](int64_t axis) { return std::abs(x.strides[axis]); });
  return axes;
}

std::optional<int64_t> find_merged_stride(const array& x, int axis_count) {
  int64_t stride = 0, count = 1;
  for (int axis = axis_count - 1; axis >= 0; count *= x.shape[axis--]) {
    if (x.shape[axis] == 1) continue;
    if (count == 1) stride = x.strides[axis];
    if (x.strides[axis] != stride * count) return {};
  }
  return stride;
}

bool may_overlap_itself(const array& x) {
  if (x.is_empty()) return false;
  int64_t span = get_element_bytes(x.type);
  for (const int64_t axis : sort_axes_by_stride(x)) {
    if (std::abs(x.strides[axis]) < span) return true;
    span += (x.shape[axis] - 1) * std::abs(x.strides[axis]);
  }
  return false;
}

bool may_overlap(const array& first, const array& second) {
  const auto get_address = [](const array& x) { return reinterpret_cast<std::intptr_t>(x.base) + x.offset; };
  const int64_t distance = get_address(second) - get_address(first);
  const auto first_range = get_byte_range(first), second_range = get_byte_range(second);
  return first_range.first < distance + second_range.second &&
         distance + second_range.first < first_range.second;
}

std::optional<int64_t> find_row_major_ld(const array& x) { return find_ld(x, -2, -1); }

std::optional<int64_t> find_column_major_ld(const array& x) { return find_ld(x, -1, -2); }

gpublas_memory make_memory(const array& x) { return make_memory_at(x, x.offset); }

gpublas_vector make_vector(const array& x, std::vector<int64_t>& offsets) {
  const int64_t size = x.get_extent(-1), element_bytes = get_element_bytes(x.type);
  const int64_t stride = size > 1 && !x.is_empty() ? x.get_stride(-1) : element_bytes;
  int64_t byte_offset = x.offset + (stride < 0 ? (size - 1) * stride : 0);
  const gpublas_batch batch = make_batch(x, 1, byte_offset, offsets);
  return {make_memory_at(x, byte_offset), size, stride / element_bytes, x.is_conjugated, batch};
}

gpublas_matrix make_matrix(const array& x, std::vector<int64_t>& offsets) {
  int64_t byte_offset = x.offset;
  const gpublas_batch batch = make_batch(x, 2, byte_offset, offsets);
  const std::optional<int64_t> row_major_ld = find_row_major_ld(x), column_major_ld = find_column_major_ld(x);
  gpublas_matrix matrix =
      gpublas_col_major(make_memory_at(x, byte_offset), x.get_extent(-2), x.get_extent(-1),
                        row_major_ld.value_or(column_major_ld.value_or(0)));
  matrix.is_row_major = row_major_ld.has_value();
  matrix.is_conjugated = x.is_conjugated;
  matrix.batch = batch;
  return matrix;
}

}  // namespace gpublas::python
