// Divides the tuning of a family into jobs, one for each entry of the tuning file.
#pragma once

#include "workloads.hpp"

namespace gpublas::detail {

// An entry is tuned on all its calls together, and must make none of them slower.
struct tuning_job {
  const family_descriptor* family;  // for a GEMM, it stands for all per-shape families
  std::vector<workload_spec> calls;
  double weight;  // its time budget, relative to other jobs

  // A job of weight 0 is a transposed GEMM, which only evaluates the result of the untransposed job before
  // it.
  bool has_search() const { return weight > 0; }
};

inline std::string get_name(const tuning_job& job) {
  const workload_spec& call = job.calls.front();
  return job.family->is_per_shape ? get_name(call) : format_text(job.family->name, ' ', get_name(call.type));
}

// The entry that `job` tunes, with no assignments.
inline tuning_entry make_empty_entry(const queue& q, const tuning_job& job) {
  const workload_spec& call = job.calls.front();
  return {q.device().name(), job.family->name, call.type,
          job.family->is_per_shape ? std::optional(call.shape) : std::nullopt};
}

// Large, medium, small, small n, large k and small k.
inline std::vector<std::array<index_t, 3>> get_default_gemm_sizes(const device_properties& properties) {
  const index_t n = get_large_order(properties), medium = round_up(n / 4, 64);
  return {{n, n, n}, {medium, medium, medium}, {128, 128, 128}, {n, 16, n}, {64, 64, 16 * n}, {n, n, 32}};
}

// `gemm_sizes` is empty for the default sizes. A family with no tunable key on this device has no jobs.
inline std::vector<tuning_job> make_jobs(const device_properties& properties, const family_descriptor& family,
                                         data_type type, math mode,
                                         const std::vector<std::array<index_t, 3>>& gemm_sizes) {
  if (!family.is_per_shape) {
    const std::vector<tuning_key> keys = family.get_keys(properties);
    if (std::none_of(keys.begin(), keys.end(), is_tunable)) return {};
    const index_t operand_bytes =
        std::min<index_t>(properties.max_buffer_bytes / 4, (properties.compute_units >= 64 ? 128 : 32) << 20);
    return {{&family, make_workload_specs(family, type, operand_bytes), 1}};
  }
  std::vector<tuning_job> jobs;
  for (const auto& [m, n, k] : gemm_sizes.empty() ? get_default_gemm_sizes(properties) : gemm_sizes) {
    // The caller's sizes, or else the large ones, get most of the time.
    const double weight = gemm_sizes.empty() && !jobs.empty() ? 1 : 5;
    for (int transposes = 0; transposes < 4; ++transposes) {
      const tuning_shape shape{
          m, n, k, transposes / 2 == 1, transposes % 2 == 1, get_tuning_math_mode(properties, type, mode)};
      jobs.push_back({&family, {make_gemm_spec(type, shape)}, transposes == 0 ? weight : 0});
    }
  }
  return jobs;
}

}  // namespace gpublas::detail
