// A packed array of any data type in host memory, accessed as complex doubles.
#pragma once

#include <algorithm>
#include <complex>
#include <cstring>
#include <vector>

#include "data_type.hpp"

namespace gpublas::detail {

struct host_array {
  host_array(data_type element_type, index_t element_count)
      : type(element_type), bytes(count_bytes(element_count)) {}

  std::complex<double> get(index_t i) const {
    return visit_type(type, [&](auto value) {
      std::memcpy(static_cast<void*>(&value), &bytes[count_bytes(i)], sizeof value);
      return std::complex<double>(static_cast<scalar_t<decltype(value)>>(value));
    });
  }

  // A real type takes the real part.
  void set(index_t i, std::complex<double> number) {
    visit_type(type, [&](auto value) {
      using T = decltype(value);
      if constexpr (is_complex(precision_of<T>)) {
        value = T(number);
      } else {
        value = static_cast<T>(number.real());
      }
      std::memcpy(&bytes[count_bytes(i)], &value, sizeof value);
    });
  }

  size_t count_bytes(index_t element_count) const { return to_size(element_count * get_element_bytes(type)); }
  index_t size() const { return static_cast<index_t>(bytes.size()) / get_element_bytes(type); }

  // Repeats the `period` elements from `first` on, until there are `count`.
  void repeat(index_t first, index_t period, index_t count) {
    for (index_t done = period; done < count; done *= 2)
      std::memcpy(&bytes[count_bytes(first + done)], &bytes[count_bytes(first)],
                  count_bytes(std::min(done, count - done)));
  }

  // Zeros of either sign are equal.
  bool has_values_of(const host_array& other) const {
    constexpr index_t chunk_size = 64;
    const index_t count = size();
    for (index_t first = 0; first < count; first += chunk_size) {
      const index_t end = std::min(first + chunk_size, count);
      if (std::memcmp(&bytes[count_bytes(first)], &other.bytes[count_bytes(first)],
                      count_bytes(end - first)) == 0)
        continue;
      for (index_t i = first; i < end; ++i)
        if (!is_equal(get(i), other.get(i))) return false;
    }
    return true;
  }

  data_type type;
  std::vector<unsigned char> bytes;
};

}  // namespace gpublas::detail
