#include "timing.hpp"

#include <gpublas/detail/tuner/timing.hpp>
#include <thread>

namespace bench {

std::vector<double> time_backends(const std::vector<backend*>& backends,
                                  const std::function<void(backend&)>& run_case, const timing_options& timing,
                                  const std::function<void(backend&)>& restore_inputs) {
  const auto time_calls = [&](size_t index, int call_count) {
    backend& target = *backends[index];
    if (restore_inputs) restore_inputs(target);
    return detail::time_burst(call_count, [&] { run_case(target); }, [&] { target.wait_until_idle(); });
  };
  std::vector<double> seconds(backends.size());  // each backend's latest estimate
  for (size_t i = 0; i < backends.size(); ++i) seconds[i] = time_calls(i, restore_inputs ? 1 : 2);
  const auto samples =
      detail::measure_interleaved(backends.size(), {timing.burst_count, timing.burst_count}, [&](size_t i) {
        if (seconds[i] > 5e-5 || timing.always_pause)
          std::this_thread::sleep_for(std::chrono::duration<double>(timing.pause_seconds));
        if (seconds[i] < 0.1) time_calls(i, 1);  // wakes the device and warms its caches
        if (restore_inputs) return seconds[i] = time_calls(i, 1);
        const int call_count =
            std::max(static_cast<int>(timing.burst_seconds / seconds[i]), seconds[i] < 0.005 ? 3 : 1);
        return seconds[i] = time_calls(i, call_count);
      });
  std::ranges::transform(samples, seconds.begin(), detail::compute_median);
  return seconds;
}

}  // namespace bench
