// The GEMM calls that the benchmark times.
#pragma once

#include "case_options.hpp"

namespace bench {

// Column-major C = op(A) op(B), with the minimum leading dimensions and batch strides.
struct gemm_case {
  precision type = precision::float32;
  index_t m = 0, n = 0, k = 0, batch_count = 1;
  bool transpose_a = false, transpose_b = false;
  index_t a_offset = 0, b_offset = 0, c_offset = 0;

  index_t get_lda() const { return transpose_a ? k : m; }
  index_t get_ldb() const { return transpose_b ? n : k; }
  double get_flop_count() const;
  std::string get_name() const;
};

// `suite` is a GEMM suite's name, MxNxK or MxNxKxCOUNT. Throws std::invalid_argument for any other value.
std::vector<gemm_case> make_gemm_cases(const std::string& suite, precision type, const case_options& options);

}  // namespace bench
