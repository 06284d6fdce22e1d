// The operations of the level 1 kernels. Drivers and kernels compare them by order.
#pragma once

namespace gpublas::detail {

// As in kernels/level1/map.cl.
enum class map_operation { copy, fill, scale, axpby, hadamard, swap, rotate, rotate_modified };

// As in kernels/level1/reduce.cl. From max_magnitude on, the result is an index.
enum class reduction { dot, sum, absolute_sum, norm, max_magnitude, min_magnitude, max_value, min_value };

}  // namespace gpublas::detail
