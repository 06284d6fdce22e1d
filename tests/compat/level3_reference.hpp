// Random level 3 calls through CBLAS, on small integers so that every result is exact.
#pragma once

#include <random>

namespace test {

// gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm, gemmt and gemmtr, in that order.
inline constexpr int level3_routine_count = 11, gemmt_index = 9;

// Generates the precision, flags, scalars and dimensions, makes the call, and checks the entire array of C.
void check_random_level3_call(std::mt19937& random, int routine_index, int min_extent, int max_extent);

}  // namespace test
