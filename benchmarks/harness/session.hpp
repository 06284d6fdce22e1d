// One run of the benchmark: its options, backends and report.
#pragma once

#include "../backends/gpublas_backend.hpp"
#include "options.hpp"
#include "report.hpp"
#include "timing.hpp"

namespace bench {

class benchmark_session {
 public:
  explicit benchmark_session(benchmark_options parsed_options);

  // gpublas, then all peers.
  std::vector<backend*> get_backends();

  // gpublas, then the peers that support `call`.
  template <class Case>
  std::vector<backend*> get_backends(const Case& call) {
    std::vector<backend*> backends = get_backends();
    std::erase_if(backends, [&](const backend* target) { return !target->supports_case(call); });
    return backends;
  }

  benchmark_options options;
  gpublas_backend library;
  benchmark_report report;

 private:
  std::vector<std::unique_ptr<backend>> peers_;
};

// Checks `call` on each backend, and then times it. `check(backend)` runs it once and returns the error.
template <class Case, class Check>
std::vector<measurement> measure_case(const std::vector<backend*>& backends, const Case& call,
                                      const timing_options& timing, double tolerance, const Check& check,
                                      const std::function<void(backend&)>& restore_inputs = {}) {
  std::vector<measurement> measurements;
  for (backend* target : backends) {
    const double error = check(*target);
    measurements.push_back({target->get_name(), 0, error, error <= tolerance});
  }
  const std::vector<double> seconds =
      time_backends(backends, [&](backend& target) { target.run_case(call); }, timing, restore_inputs);
  for (size_t i = 0; i < seconds.size(); ++i) measurements[i].seconds = seconds[i];
  return measurements;
}

}  // namespace bench
