// A column-major block of the program's memory, and its copy in a device buffer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <gpublas/layout.hpp>
#include <tuple>

namespace gpublas::compat {

constexpr index_t ceil_div(index_t x, index_t divisor) { return (x + divisor - 1) / divisor; }
constexpr index_t round_up(index_t x, index_t multiple) { return ceil_div(x, multiple) * multiple; }

struct block {
  std::byte* data = nullptr;
  index_t rows = 0, cols = 0, ld = 0;
  int element_bytes = 1;
  triangle written_triangle = triangle::both;  // the program may be using the other elements
  index_t device_ld = rows;

  index_t get_device_element_count() const { return device_ld * cols; }
  index_t get_device_bytes() const { return get_device_element_count() * element_bytes; }
  auto get_key() const { return std::tuple(data, rows, cols, ld); }

  // Both copy the device elements [first, last). `staging` holds element `first`. The padding after each
  // column becomes zero.
  void gather_elements(index_t first, index_t last, std::byte* staging) const {
    for_each_segment(first, last, triangle::both, [&](std::byte* host, index_t offset, index_t bytes) {
      std::memcpy(staging + offset, host, bytes);
    });
    for (index_t j = first / device_ld; device_ld > rows && j * device_ld + rows < last; ++j) {
      const index_t begin = std::max(first, j * device_ld + rows), end = std::min(last, (j + 1) * device_ld);
      std::memset(staging + (begin - first) * element_bytes, 0, (end - begin) * element_bytes);
    }
  }
  void scatter_elements(index_t first, index_t last, const std::byte* staging) const {
    for_each_segment(first, last, written_triangle, [&](std::byte* host, index_t offset, index_t bytes) {
      std::memcpy(host, staging + offset, bytes);
    });
  }

 private:
  // Calls copy(host address, staging offset, bytes) for each column's contiguous segment.
  template <class Copy>
  void for_each_segment(index_t first, index_t last, triangle uplo, Copy&& copy) const {
    for (index_t j = first / device_ld; j * device_ld < last; ++j) {
      const index_t row_begin = std::max(first - j * device_ld, uplo == lower ? j : 0);
      const index_t row_end = std::min(last - j * device_ld, uplo == upper ? j + 1 : rows);
      if (row_begin < row_end)
        copy(data + (j * ld + row_begin) * element_bytes, (j * device_ld + row_begin - first) * element_bytes,
             (row_end - row_begin) * element_bytes);
    }
  }
};

template <class T>
std::byte* to_byte_pointer(const T* data) {
  return reinterpret_cast<std::byte*>(const_cast<T*>(data));
}

}  // namespace gpublas::compat
