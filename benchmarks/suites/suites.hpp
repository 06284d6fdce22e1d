// Each function checks, times and reports the cases of `suites` in one precision.
#pragma once

#include "../harness/session.hpp"

namespace bench {

void run_gemm_suites(benchmark_session& session, precision type, const std::vector<std::string>& suites);
void run_vector_suites(benchmark_session& session, precision type, const std::vector<std::string>& suites);
void run_matrix_suites(benchmark_session& session, precision type, const std::vector<std::string>& suites);
void run_factorization_suites(benchmark_session& session, precision type,
                              const std::vector<std::string>& suites);

}  // namespace bench
