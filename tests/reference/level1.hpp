// Seeded random calls of level 1, compared with a long double reference.
#pragma once

#include "../support/operands.hpp"

namespace test {

// Runs the routine and arguments that `seed` selects. Returns a failure message, or an empty string.
std::string run_random_level1_call(const gb::queue& q, precision type, unsigned seed, index_t max_size);

}  // namespace test
