// Runs one tuning job: verifies and times candidates, and compares the fastest with the default.
#pragma once

#include <set>

#include "gemm_candidates.hpp"
#include "jobs.hpp"
#include "search.hpp"
#include "timing.hpp"

namespace gpublas::detail {

// An empty one stands for the default parameters.
using optional_candidate = std::optional<tuning_candidate>;

struct tuning_result {
  optional_candidate best;
  double default_seconds, previous_seconds, best_seconds;
};

class tuning_session {
 public:
  // `entries` may include a previous entry for `job`.
  tuning_session(queue q, tuning entries, const tuning_job& job)
      : queue_(std::move(q)),
        properties_(queue_.get_state().device->properties),
        entries_(std::move(entries)),
        job_(job),
        search_(properties_,
                [this](const tuning_candidate& candidate) { return estimate_seconds(candidate); }) {
    for (const workload_spec& spec : job.calls) workloads_.emplace_back(queue_, spec);
    if (const tuning_entry* entry = entries_.find_entry(make_empty_entry(queue_, job)))
      previous_ = validate_entry(entries_, *entry, properties_);
    if (job.family->is_per_shape && !properties_.is_cpu)
      gpu_gemm_ = workloads_[0].get_gemm_descriptor(make_queue({}));
  }

  int get_evaluation_count() const { return evaluation_count_; }
  int get_failure_count() const { return failure_count_; }
  double get_best_seconds() const { return best_seconds_; }

  tuning_entry make_entry(const optional_candidate& candidate) const {
    tuning_entry entry = make_empty_entry(queue_, job_);
    if (candidate) {
      entry.family = candidate->family->name;
      entry.assignments = format_assignments(properties_, *candidate);
    }
    return entry;
  }

  // The search starts from the previous entry, and from the defaults or the GEMM planner's best plans.
  void begin_search() {
    if (previous_) evaluate_candidate(*previous_);
    if (gpu_gemm_) {
      for (const tuning_candidate& candidate : get_gemm_seeds(properties_, *gpu_gemm_))
        search_.add_seed(candidate);
    } else {
      const family_descriptor* family =
          job_.family->is_per_shape ? find_family(gemm_cpu_family::name) : job_.family;
      search_.add_seed({family, family->get_defaults(properties_, job_.calls[0].type)});
    }
  }

  // False if no candidate remains.
  bool evaluate_next_candidate() {
    const optional_candidate next = search_.choose_next();
    if (next) evaluate_candidate(*next);
    return next.has_value();
  }

  void evaluate_candidate(const tuning_candidate& candidate) {
    // Candidates that result in the same plan are timed once.
    const std::optional<gemm_plan> plan =
        gpu_gemm_ ? plan_gemm_candidate(properties_, *gpu_gemm_, candidate) : std::nullopt;
    if (plan && !evaluated_plans_.insert(describe_plan(*gpu_gemm_, *plan)).second)
      return search_.record_time(candidate, unbounded_cost);
    ++evaluation_count_;
    double seconds = unbounded_cost;
    try {
      const queue q = make_queue(candidate);
      if (verify_workloads(q)) seconds = compute_geometric_mean(time_workloads(q, 1));
      // A candidate near the best is timed again, with more bursts.
      if (seconds < unbounded_cost && seconds / 1.3 < best_seconds_)
        seconds = std::min(seconds, compute_geometric_mean(time_workloads(q, 3)));
    } catch (const error& failure) {
      write_log("a candidate failed: ", failure.what());
    }
    failure_count_ += seconds < unbounded_cost ? 0 : 1;
    best_seconds_ = std::min(best_seconds_, seconds);
    search_.record_time(candidate, seconds);
  }

  // Times the default, the previous entry and the two fastest candidates again. The margins exclude noise.
  tuning_result choose_result() {
    const std::vector<tuning_candidate> ranking = search_.get_ranking();
    const bool is_previous_valid = previous_ && std::count(ranking.begin(), ranking.end(), *previous_) > 0;
    std::vector<optional_candidate> candidates = {std::nullopt};
    if (is_previous_valid) candidates.push_back(previous_);
    candidates.insert(candidates.end(), ranking.begin(),
                      ranking.begin() + std::min<std::ptrdiff_t>(ranking.end() - ranking.begin(), 2));
    const bool is_default_valid = verify_workloads(make_queue({}));
    const std::vector<std::vector<double>> medians = measure_medians(candidates);
    const auto get_seconds = [&](size_t index) { return compute_geometric_mean(medians[index]); };
    const auto is_within_tolerance = [](double seconds, double default_seconds) {
      return seconds <= 1.02 * default_seconds;
    };

    size_t best_index = 0;
    for (size_t i = 1; i < candidates.size(); ++i) {
      const bool has_no_regression =
          std::equal(medians[i].begin(), medians[i].end(), medians[0].begin(), is_within_tolerance);
      const bool is_faster = get_seconds(i) < (best_index == 0 ? 0.97 : 0.99) * get_seconds(best_index);
      if ((has_no_regression && is_faster) || (!is_default_valid && best_index == 0)) best_index = i;
    }
    if (!is_default_valid && best_index == 0)
      throw_error(errc::kernel_failed, "tune", get_name(job_),
                  " gives wrong results with all parameters tried");
    return {candidates[best_index], get_seconds(0), get_seconds(is_previous_valid ? 1 : 0),
            get_seconds(best_index)};
  }

 private:
  queue make_queue(const optional_candidate& candidate) const {
    return queue_.tuning(entries_.replace_entry(make_entry(candidate)));
  }

  std::optional<double> estimate_seconds(const tuning_candidate& candidate) const {
    if (gpu_gemm_) {
      const std::optional<gemm_plan> plan = plan_gemm_candidate(properties_, *gpu_gemm_, candidate);
      return plan ? std::optional(plan->seconds) : std::nullopt;
    }
    if (candidate.family->find_violation(properties_, job_.calls[0].type, candidate.values) != nullptr)
      return {};
    return 1;
  }

  // Whether the entry of `q` gives the expected results itself, and not through a fallback.
  bool verify_workloads(const queue& q) {
    for (workload& call : workloads_)
      if (!call.verify(q)) return false;
    return !job_.family->is_per_shape || !has_exact_entry(workloads_[0].get_gemm_descriptor(q)) ||
           workloads_[0].get_gemm_plan(q).is_tuned();
  }

  // The seconds per call of each workload, as the minimum of `burst_count` bursts. A slow call runs only
  // once.
  std::vector<double> time_workloads(const queue& q, int burst_count) const {
    constexpr double slow_call_seconds = 0.05;
    std::vector<double> times;
    for (const workload& call : workloads_) {
      const auto time_calls = [&](index_t call_count) {
        return time_burst(call_count, [&] { call.enqueue(q); }, [&] { q.finish(); });
      };
      double seconds = time_calls(1);
      const index_t call_count = get_burst_call_count(properties_.is_cpu ? 0.01 : 0.003, seconds);
      for (int i = 0; i < burst_count && seconds < slow_call_seconds; ++i)
        seconds = i == 0 ? time_calls(call_count) : std::min(seconds, time_calls(call_count));
      times.push_back(seconds);
    }
    return times;
  }

  // By candidate and workload, the median of three to seven interleaved rounds.
  std::vector<std::vector<double>> measure_medians(const std::vector<optional_candidate>& candidates) const {
    std::vector<queue> queues;
    queues.reserve(candidates.size());
    for (const optional_candidate& candidate : candidates) queues.push_back(make_queue(candidate));
    const auto samples = measure_interleaved(queues.size(), {3, 7, 1.0},
                                             [&](size_t index) { return time_workloads(queues[index], 1); });
    std::vector<std::vector<double>> medians(candidates.size());
    for (size_t i = 0; i < candidates.size(); ++i)
      for (size_t j = 0; j < workloads_.size(); ++j) {
        std::vector<double> times;
        for (const std::vector<double>& round : samples[i]) times.push_back(round[j]);
        medians[i].push_back(compute_median(times));
      }
    return medians;
  }

  queue queue_;
  const device_properties& properties_;
  tuning entries_;
  const tuning_job& job_;
  guided_search search_;
  std::vector<workload> workloads_;
  std::optional<gemm_descriptor> gpu_gemm_;  // only a GEMM on a GPU has a cost model to guide the search
  optional_candidate previous_;
  std::set<std::string> evaluated_plans_;
  int evaluation_count_ = 0, failure_count_ = 0;
  double best_seconds_ = unbounded_cost;
};

}  // namespace gpublas::detail
