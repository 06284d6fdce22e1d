// The measured times of one routine on the host and on the device, and the bounds that they give for a new
// call.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "problem.hpp"

namespace gpublas::compat {

// It assumes only that a time is a fixed cost, plus a cost per operation, plus a cost per byte. A sample then
// bounds the time of any other call, by the larger or the smaller of the two ratios.
class timing_model {
 public:
  // A first call can be slow for unrelated reasons, so the minimum is kept.
  void record_host_time(workload work, double seconds) {
    bucket& entry = buckets_[get_key(work)];
    if (entry.host_call_count++ == 0 || seconds < entry.host.get_lower_bound(work))
      entry.host = {work, seconds};
    entry.host_seconds += seconds;
  }

  // The estimate at most doubles with each sample, so a single outlier has little effect.
  void record_device_time(workload work, double seconds) {
    sample& device = buckets_[get_key(work)].device;
    device = {work, device.seconds > 0 ? std::min(seconds, 2 * device.get_upper_bound(work)) : seconds};
  }

  bool is_device_faster(workload work) const {
    const auto found = buckets_.find(get_key(work));
    const bucket nearest = found != buckets_.end() ? found->second : bucket{};
    double host_seconds = 0, device_seconds = std::numeric_limits<double>::infinity();
    for (const auto& [key, entry] : buckets_) {
      if (entry.host_call_count > 0) host_seconds = std::max(host_seconds, entry.host.get_lower_bound(work));
      if (entry.device.seconds > 0)
        device_seconds = std::min(device_seconds, entry.device.get_upper_bound(work));
    }
    if (nearest.host_call_count > 0) host_seconds = nearest.host.get_lower_bound(work);
    if (nearest.device.seconds > 0) device_seconds = nearest.device.get_upper_bound(work);
    return device_seconds < host_seconds * (nearest.host_call_count > 1 ? 0.8 : 0.33);
  }

  // A calibration competes with the program for cores, and a device's load varies. So a real call may measure
  // the device again, once the host has run for so long that this costs under 1%.
  bool claim_remeasurement(workload work) {
    bucket& entry = buckets_[get_key(work)];
    const bool is_due =
        entry.device.seconds > 0 && entry.host_seconds > 100 * entry.device.get_upper_bound(work);
    if (is_due) entry.host_seconds = 0;
    return is_due;
  }

  // True for the first call in the bucket of `work`, and again after release_calibration.
  bool claim_calibration(workload work) {
    return !std::exchange(buckets_[get_key(work)].is_calibration_claimed, true);
  }
  void release_calibration(workload work) { buckets_[get_key(work)].is_calibration_claimed = false; }

 private:
  struct sample {
    workload measured{1, 1};
    double seconds = 0;

    double get_lower_bound(workload work) const {
      return seconds * std::min(work.flops / measured.flops, work.bytes / measured.bytes);
    }
    double get_upper_bound(workload work) const {
      return seconds * std::max({1.0, work.flops / measured.flops, work.bytes / measured.bytes});
    }
  };
  struct bucket {
    sample host, device;
    long host_call_count = 0;
    double host_seconds = 0;  // since the last remeasurement
    bool is_calibration_claimed = false;
  };

  static std::pair<int, int> get_key(workload work) {
    return {std::ilogb(work.flops), std::ilogb(work.bytes)};
  }

  std::map<std::pair<int, int>, bucket> buckets_;
};

}  // namespace gpublas::compat
