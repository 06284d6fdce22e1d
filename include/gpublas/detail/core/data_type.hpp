// The properties of each element type: its storage, and the type in which its arithmetic is done.
#pragma once

#include <complex>
#include <iterator>
#include <optional>
#include <string>

#include "../../precision.hpp"
#include "../support/strings.hpp"

namespace gpublas::detail {

struct data_type_info {
  const char* name;            // in messages, options and tuning files
  const char* storage_format;  // of one component, in kernels/common/types.cl
  int element_bytes;
  int component_count;
  data_type accumulator;  // the type of sums, alpha and beta
};

// In the order of data_type.
inline constexpr data_type_info data_types[] = {{"half", "f16", 2, 1, data_type::float32},
                                                {"bfloat16", "bf16", 2, 1, data_type::float32},
                                                {"float", "f32", 4, 1, data_type::float32},
                                                {"double", "f64", 8, 1, data_type::float64},
                                                {"complex-float", "f32", 8, 2, data_type::complex64},
                                                {"complex-double", "f64", 16, 2, data_type::complex128},
                                                {"int32", "i32", 4, 1, data_type::int32},
                                                {"int64", "i64", 8, 1, data_type::int64}};

// The types that vectors and matrices may have. The integer types hold only indices.
inline constexpr data_type floating_point_types[] = {data_type::half,      data_type::bfloat16,
                                                     data_type::float32,   data_type::float64,
                                                     data_type::complex64, data_type::complex128};

constexpr const data_type_info& get_info(data_type type) { return data_types[static_cast<int>(type)]; }
constexpr const char* get_name(data_type type) { return get_info(type).name; }
constexpr int get_element_bytes(data_type type) { return get_info(type).element_bytes; }
constexpr int get_component_count(data_type type) { return get_info(type).component_count; }
constexpr data_type get_accumulator_type(data_type type) { return get_info(type).accumulator; }
constexpr int get_accumulator_bytes(data_type type) { return get_element_bytes(get_accumulator_type(type)); }
// Of one component of the accumulator.
constexpr int get_real_bytes(data_type type) {
  return get_accumulator_bytes(type) / get_component_count(type);
}

constexpr bool is_16_bit(data_type type) { return get_element_bytes(type) == 2; }
constexpr bool is_complex(data_type type) { return get_component_count(type) == 2; }
constexpr bool is_double(data_type type) {
  return type == data_type::float64 || type == data_type::complex128;
}

// Calls `visitor` with a zero of the C++ type that the floating-point `type` stands for.
template <class Visitor>
auto visit_type(data_type type, Visitor&& visitor) {
  switch (type) {
    case data_type::half: return visitor(half{});
    case data_type::bfloat16: return visitor(bfloat16{});
    case data_type::float32: return visitor(0.0F);
    case data_type::float64: return visitor(0.0);
    case data_type::complex64: return visitor(std::complex<float>{});
    default: return visitor(std::complex<double>{});
  }
}

inline std::optional<data_type> parse_precision(const std::string& name) {
  for (const data_type type : floating_point_types)
    if (name == get_name(type)) return type;
  return {};
}

inline constexpr const char* math_mode_names[] = {"accurate", "plain", "tf32", "native_double"};
constexpr const char* get_name(math mode) { return math_mode_names[static_cast<int>(mode)]; }

inline std::optional<math> parse_math_mode(const std::string& name) {
  const std::optional<int> index = find_index(name, math_mode_names);
  return index ? std::optional(static_cast<math>(*index)) : std::nullopt;
}

}  // namespace gpublas::detail
