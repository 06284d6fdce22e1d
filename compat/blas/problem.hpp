// What level 3 and LAPACK problems share: an element type, matrices in the program's memory, and a workload.
#pragma once

#include <complex>

#include "../flags.hpp"
#include "block.hpp"

namespace gpublas::compat {

// The precision prefix of a BLAS name.
enum class blas_type : char { s = 's', d = 'd', c = 'c', z = 'z' };

template <class T>
inline constexpr blas_type blas_type_v =
    std::is_floating_point_v<T> ? (sizeof(T) == 4 ? blas_type::s : blas_type::d)
                                : (sizeof(T) == 8 ? blas_type::c : blas_type::z);

constexpr bool is_complex(blas_type type) { return type == blas_type::c || type == blas_type::z; }
constexpr bool is_double(blas_type type) { return type == blas_type::d || type == blas_type::z; }
constexpr int get_element_bytes(blas_type type) {
  return (is_double(type) ? 8 : 4) * (is_complex(type) ? 2 : 1);
}

// Calls `visitor` with a zero of the element type.
template <class Visitor>
auto visit_element_type(blas_type type, Visitor&& visitor) {
  switch (type) {
    case blas_type::s: return visitor(float{});
    case blas_type::d: return visitor(double{});
    case blas_type::c: return visitor(std::complex<float>{});
    default: return visitor(std::complex<double>{});
  }
}

constexpr char to_letter(blas_op op) {
  return op == blas_op::none ? 'N' : op == blas_op::transpose ? 'T' : 'C';
}

struct host_matrix {
  std::byte* data = nullptr;
  index_t ld = 1;
  blas_op op = blas_op::none;

  // Columns on the device start at aligned addresses, which the fastest kernels need.
  block make_block(blas_type type, shape size, triangle written = triangle::both) const {
    const int element_bytes = get_element_bytes(type);
    const index_t device_ld = round_up(size.rows, (size.rows < 256 ? 16 : 128) / element_bytes);
    return {data, size.rows, size.cols, ld, element_bytes, written, device_ld};
  }
};

template <class T>
host_matrix make_operand(const T* data, index_t ld, blas_op op = blas_op::none) {
  return {to_byte_pointer(data), ld, op};
}

// Real operations, and bytes that must cross the bus.
struct workload {
  double flops, bytes;
};

inline double count_bytes(const block& x) {
  return static_cast<double>(x.rows) * static_cast<double>(x.cols) * x.element_bytes;
}

}  // namespace gpublas::compat
