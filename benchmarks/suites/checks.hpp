// The result check of each case type.
#pragma once

#include <functional>

#include "../harness/operand_data.hpp"

namespace bench {

// Runs a case once on a backend, and returns the maximum output_sample::compute_error() of sampled outputs.
using result_check = std::function<double(backend&)>;

// One check serves all backends. It holds references to `call` and `data`.
result_check make_check(const gemm_case& call, const operand_data& data, int sample_count);
result_check make_check(const vector_case& call, const operand_data& data);
result_check make_check(const matrix_case& call, const operand_data& data);
// The error is the relative residual in the Frobenius norm, as one random vector estimates it. The check
// keeps a matrix in `storage`.
result_check make_check(const factorization_case& call, std::vector<unsigned char>& storage);

}  // namespace bench
