// Timing by the host's clock, for the tuner and the benchmarks. It depends on the standard library alone.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <vector>

namespace gpublas::detail {

inline double get_monotonic_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The upper median, if the count of `samples` is even. It must not be zero.
inline double compute_median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

inline double compute_geometric_mean(const std::vector<double>& samples) {
  double log_sum = 0;
  for (const double sample : samples) log_sum += std::log(sample);
  return std::exp(log_sum / static_cast<double>(samples.size()));
}

// A burst is `call_count` calls of enqueue(), then one of finish(). Returns the seconds per call.
template <class Enqueue, class Finish>
double time_burst(std::int64_t call_count, Enqueue&& enqueue, Finish&& finish) {
  const double start = get_monotonic_seconds();
  for (std::int64_t i = 0; i < call_count; ++i) enqueue();
  finish();
  return (get_monotonic_seconds() - start) / static_cast<double>(call_count);
}

// The number of calls that makes a burst last longer than `burst_seconds`.
inline std::int64_t get_burst_call_count(double burst_seconds, double seconds_per_call) {
  constexpr double min_seconds_per_call = 1e-9;  // a coarse clock may measure zero
  return static_cast<std::int64_t>(burst_seconds / std::max(seconds_per_call, min_seconds_per_call)) + 1;
}

struct round_limits {
  int min_round_count, max_round_count;
  double timeout_seconds = 0;  // after it, no round beyond min_round_count starts
};

// Calls measure(index) for each index below `subject_count` in every round, so that a drift in clock
// frequency or load affects all subjects alike. Returns the results by subject and round.
template <class Measure>
auto measure_interleaved(size_t subject_count, const round_limits& limits, Measure&& measure) {
  std::vector<std::vector<decltype(measure(subject_count))>> samples(subject_count);
  const double deadline = get_monotonic_seconds() + limits.timeout_seconds;
  for (int round = 0; round < limits.max_round_count; ++round) {
    if (round >= limits.min_round_count && get_monotonic_seconds() >= deadline) break;
    for (size_t index = 0; index < subject_count; ++index) samples[index].push_back(measure(index));
  }
  return samples;
}

}  // namespace gpublas::detail
