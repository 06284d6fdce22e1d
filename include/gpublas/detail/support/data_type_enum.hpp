// The element types as run-time values.
#pragma once

namespace gpublas {

// detail/core/data_type.hpp has the properties of each. The integer types hold only indices.
enum class data_type { half, bfloat16, float32, float64, complex64, complex128, int32, int64 };

}  // namespace gpublas
