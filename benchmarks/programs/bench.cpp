// Times gpublas beside its peers in one run, and reports the ratios.
// The exit status is 1 if a result of gpublas is incorrect, and 2 after any other error.
#include <cstdio>

#include "../suites/suites.hpp"

int main(int argc, char** argv) try {
  const std::optional<bench::benchmark_options> options = bench::parse_options(argc, argv);
  if (!options) return 0;
  bench::benchmark_session session(*options);
  for (const gpublas::precision type : options->types) {
    if (gpublas::detail::is_double(type) && !session.library.get_device_properties().has_fp64) continue;
    std::vector<std::string> gemm_suites, vector_suites, matrix_suites, factorization_suites;
    for (const std::string& suite : options->suites) {
      if (!bench::make_vector_cases(suite, type, options->cases).empty()) {
        vector_suites.push_back(suite);
      } else if (!bench::make_matrix_cases(suite, type, options->cases).empty()) {
        matrix_suites.push_back(suite);
      } else if (!bench::make_factorization_groups(suite, type, options->cases).empty()) {
        factorization_suites.push_back(suite);
      } else {
        gemm_suites.push_back(suite);
      }
    }
    bench::run_gemm_suites(session, type, gemm_suites);
    bench::run_vector_suites(session, type, vector_suites);
    bench::run_matrix_suites(session, type, matrix_suites);
    bench::run_factorization_suites(session, type, factorization_suites);
  }
  return session.report.has_failures() ? 1 : 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "bench: %s\n", failure.what());
  return 2;
}
