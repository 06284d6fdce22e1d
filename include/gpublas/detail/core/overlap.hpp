// Exact overlap tests between strided memory regions and batches of them.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "matrix_descriptor.hpp"

namespace gpublas::detail {

// `outer_size` segments of `inner_size`, `pitch` apart, repeated for each entry of `batch`, whose offsets are
// multiples of `batch_unit`.
struct memory_region {
  index_t start = 0, inner_size = 0, outer_size = 0, pitch = 0;
  const batching* batch = nullptr;
  index_t batch_unit = 1;

  index_t get_extent() const { return (outer_size - 1) * pitch + inner_size; }
};

// The region of one entry that has elements, counted in elements. A dense triangle counts as its square, and
// band or packed storage as all that lies between its first and last elements.
inline memory_region make_memory_region(const layout& matrix) {
  const matrix_descriptor descriptor = make_matrix_descriptor(matrix);
  if (matrix.storage != storage::dense || descriptor.ld == 0) {
    const index_t size = matrix.storage != storage::dense ? descriptor.get_extent() : descriptor.inner_size;
    return {matrix.offset, size, 1, size};
  }
  // The first element of a vector with a negative increment has its highest address.
  const index_t pitch = descriptor.ld > 0 ? descriptor.ld : -std::max(descriptor.ld, -index_max);
  const bool is_reversed = descriptor.ld < 0 && matrix.offset >= 0;
  return {matrix.offset - (is_reversed ? saturating_multiply_add(0, descriptor.outer_size - 1, pitch) : 0),
          descriptor.inner_size, descriptor.outer_size, pitch};
}

// The starts of a region's entries, in ascending order.
class sorted_entry_starts {
 public:
  explicit sorted_entry_starts(const memory_region& region)
      : first_(region.start), count_(region.batch->count) {
    if (region.batch->offsets) {
      for (const index_t offset : *region.batch->offsets)
        table_.push_back(region.start + offset * region.batch_unit);
      std::sort(table_.begin(), table_.end());
    } else if (count_ > 1) {
      stride_ = region.batch->stride * region.batch_unit;
    }
  }

  index_t size() const { return count_; }
  index_t operator[](index_t i) const { return table_.empty() ? first_ + i * stride_ : table_[to_size(i)]; }

  // The greatest common divisor of the differences between starts, or 0 if all are equal.
  index_t get_period() const {
    index_t period = stride_;
    for (const index_t start : table_) period = std::gcd(period, start - table_[0]);
    return period;
  }

  // The index of the first start that is at least `value`.
  index_t lower_bound(index_t value) const {
    if (!table_.empty()) return std::lower_bound(table_.begin(), table_.end(), value) - table_.begin();
    if (value <= first_) return 0;
    return stride_ == 0 ? count_ : ceil_div(value - first_, stride_);
  }

 private:
  index_t first_, count_, stride_ = 0;
  std::vector<index_t> table_;
};

// How far a segment of y at `offset` must move up to overlap a segment of x, if one started at every multiple
// of `period`.
inline index_t get_periodic_gap(const memory_region& x, const memory_region& y, index_t offset,
                                index_t period) {
  const index_t phase = floor_mod(offset + y.inner_size - 1, period);
  return phase < x.inner_size + y.inner_size - 1 ? 0 : period - phase;
}

// For an entry of x at 0 and one of y at `distance`, inside each other's extents: 0 if they overlap, or else
// a distance by which y must move up at least before they do.
inline index_t get_entry_gap(const memory_region& x, const memory_region& y, index_t distance) {
  // All pairs of segments are at the same distance modulo the greatest common divisor of the pitches.
  const index_t common_gap = get_periodic_gap(x, y, distance, std::gcd(x.pitch, y.pitch));
  if (common_gap > 0 || x.pitch == y.pitch) return common_gap;
  const index_t first = distance + y.inner_size > 0 ? 0 : (-distance - y.inner_size) / y.pitch + 1;
  index_t min_gap = first == 0 ? x.get_extent() : 1 - (distance + (first - 1) * y.pitch + y.inner_size);
  for (index_t j = first; min_gap > 0 && j < y.outer_size && distance + j * y.pitch < x.get_extent(); ++j)
    min_gap = std::min(min_gap, get_periodic_gap(x, y, distance + j * y.pitch, x.pitch));
  return min_gap;
}

// Whether an entry of x at `x_start` overlaps an entry of y from `first_index` on.
inline bool overlaps_any_entry(const memory_region& x, index_t x_start, const memory_region& y,
                               const sorted_entry_starts& y_starts, index_t first_index) {
  index_t i = std::max(first_index, y_starts.lower_bound(x_start - y.get_extent() + 1));
  while (i < y_starts.size() && y_starts[i] - x_start < x.get_extent()) {
    const index_t gap = get_entry_gap(x, y, y_starts[i] - x_start);
    if (gap == 0) return true;
    i = y_starts.lower_bound(y_starts[i] + gap);
  }
  return false;
}

inline bool has_overlapping_entries(const memory_region& region) {
  if (region.batch->count < 2) return false;
  const sorted_entry_starts starts(region);
  // With a constant stride, every entry has the same neighbors as the first.
  for (index_t i = 0; i < (region.batch->offsets ? starts.size() : 1); ++i)
    if (overlaps_any_entry(region, starts[i], region, starts, i + 1)) return true;
  return false;
}

inline bool are_overlapping(const memory_region& x, const memory_region& y) {
  const sorted_entry_starts x_starts(x), y_starts(y);
  const index_t y_end = y_starts[y_starts.size() - 1] + y.get_extent();
  if (x_starts[0] >= y_end || y_starts[0] >= x_starts[x_starts.size() - 1] + x.get_extent()) return false;
  // All segments of a region start in one residue class, which separates finely interleaved batches at once.
  const index_t period = std::gcd(std::gcd(x_starts.get_period(), x.outer_size > 1 ? x.pitch : 0),
                                  std::gcd(y_starts.get_period(), y.outer_size > 1 ? y.pitch : 0));
  if (period > 0 && get_periodic_gap(x, y, y_starts[0] - x_starts[0], period) > 0) return false;
  for (index_t i = x_starts.lower_bound(y_starts[0] - x.get_extent() + 1);
       i < x_starts.size() && x_starts[i] < y_end; i = x_starts.lower_bound(x_starts[i] + 1))
    if (overlaps_any_entry(x, x_starts[i], y, y_starts, 0)) return true;
  return false;
}

}  // namespace gpublas::detail
