// Times one case on several backends, in interleaved bursts of calls.
#pragma once

#include <functional>

#include "../backends/backend.hpp"

namespace bench {

struct timing_options {
  int burst_count;       // per backend; odd
  double burst_seconds;  // the target duration of a burst
  // Precedes a burst of calls longer than 50 us, so that a GPU's power budget recovers and a peer's threads
  // sleep.
  double pause_seconds;
  bool always_pause = false;  // also before bursts of shorter calls
};
inline constexpr timing_options cpu_timing{5, 0.03, 0.01, true};

// Returns each backend's seconds per call of `run_case`, as the median of its bursts. If `restore_inputs` is
// set, a burst is one call, and that function precedes it untimed.
std::vector<double> time_backends(const std::vector<backend*>& backends,
                                  const std::function<void(backend&)>& run_case, const timing_options& timing,
                                  const std::function<void(backend&)>& restore_inputs = {});

}  // namespace bench
