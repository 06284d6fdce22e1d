// The distributions of the values in GEMM's inputs, which --data selects.
#pragma once

namespace bench {

enum class data_kind {
  uniform,   // in [-1, 1)
  normal,    // with a standard deviation of 1/4
  positive,  // in [0, 1]
  relu,      // uniform, with zeros in place of negative values
  outliers,  // uniform in [-1/256, 1/256), apart from one value in 1,000 that is not scaled down
  sparse,    // uniform, with zeros in place of all but one value in 1,000
  wide,      // uniform, times a factor that is log-uniform in [2^-30, 1]
  tiny,      // uniform, times 10^-19, or 10^-154 in double
  huge,      // uniform, times 10^17, or 10^152 in double
  inf,       // uniform, with Inf in place of one value in 500,000
  nan,       // the same with NaN
  // These depend on the position in the matrix.
  scaled,    // uniform, with each row of A and column of B times a factor from 2^-20 to 2^20
  k_scaled,  // the same with each column of A, and the inverse factor for that row of B
  decaying,  // exp(-0.1 |i - j|), with the distance measured around the matrix
};

inline constexpr const char* data_kind_names[] = {"uniform", "normal", "positive", "relu",    "outliers",
                                                  "sparse",  "wide",   "tiny",     "huge",    "inf",
                                                  "nan",     "scaled", "k-scaled", "decaying"};

constexpr bool depends_on_position(data_kind kind) { return kind >= data_kind::scaled; }

}  // namespace bench
