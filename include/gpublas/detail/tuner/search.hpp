// A best-first search, which chooses the next candidate from the times so far. It does not depend on OpenCL.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <tuple>

#include "../families.hpp"

namespace gpublas::detail {

// All times are held as logarithms, and the candidate with the lowest predicted time is next. A seed's
// prediction is the best time so far, adjusted by the cost model. A measured candidate proposes its neighbors
// at one or two steps. Their prediction is its own time, adjusted by the cost model and by the best time
// measured with each changed value.
class guided_search {
 public:
  // Returns a cost model's seconds, a constant if there is no model, or nothing if the candidate cannot run.
  using cost_function = std::function<std::optional<double>(const tuning_candidate&)>;

  guided_search(const device_properties& properties, cost_function estimate_seconds)
      : properties_(properties), estimate_seconds_(std::move(estimate_seconds)) {}

  void add_seed(const tuning_candidate& candidate) {
    if (const std::optional<double> estimate = get_estimate(candidate)) seeds_.emplace(candidate, *estimate);
  }

  // `seconds` is unbounded_cost for a candidate that failed.
  void record_time(const tuning_candidate& candidate, double seconds) {
    const double time = times_[candidate] = seconds < unbounded_cost ? std::log(seconds) : unbounded_cost;
    seeds_.erase(candidate);
    if (time == unbounded_cost) return;
    best_time_ = std::min(best_time_, time);
    for (size_t i = 0; i < candidate.values.size(); ++i) {
      double& best =
          best_time_by_value_.try_emplace({candidate.family, i, candidate.values[i]}, time).first->second;
      best = std::min(best, time);
    }
    const double origin_estimate = get_estimate(candidate).value_or(0);
    const auto add_proposal = [&](const tuning_candidate& target) {
      if (const std::optional<double> estimate = get_estimate(target))
        proposals_.push_back({candidate, target, time + prediction_weight * (*estimate - origin_estimate)});
    };
    const std::vector<tuning_key> keys = candidate.family->get_keys(properties_);
    for_each_neighbor(candidate, keys, 0, [&](const tuning_candidate& neighbor, size_t key_index) {
      add_proposal(neighbor);
      for_each_neighbor(neighbor, keys, key_index + 1,
                        [&](const tuning_candidate& target, size_t) { add_proposal(target); });
    });
  }

  // Nothing once all seeds and proposals are measured.
  std::optional<tuning_candidate> choose_next() const {
    std::optional<tuning_candidate> next;
    double min_prediction = unbounded_cost, min_estimate = unbounded_cost;
    const auto update_next = [&](const tuning_candidate& candidate, double prediction) {
      if (prediction >= min_prediction || times_.count(candidate) != 0) return;
      next = candidate;
      min_prediction = prediction;
    };
    for (const auto& [candidate, estimate] : estimates_)
      min_estimate = std::min(min_estimate, estimate.value_or(unbounded_cost));
    // The limit keeps the seeds eligible while every candidate has failed.
    const double seed_time = times_.empty() ? 0 : std::min(best_time_, 1e3);
    for (const auto& [candidate, estimate] : seeds_)
      update_next(candidate, seed_time + prediction_weight * (estimate - min_estimate));
    for (const auto& [origin, target, model_prediction] : proposals_) {
      double prediction = model_prediction;
      for (size_t i = 0; i < target.values.size(); ++i) {
        if (target.values[i] == origin.values[i]) continue;
        const auto found = best_time_by_value_.find({target.family, i, target.values[i]});
        const double slowdown =
            found == best_time_by_value_.end() ? 0 : std::min(found->second - best_time_, 1.0);
        prediction += step_penalty + prediction_weight * slowdown;
      }
      update_next(target, prediction);
    }
    return next;
  }

  // The measured candidates that did not fail, the fastest first.
  std::vector<tuning_candidate> get_ranking() const {
    std::vector<tuning_candidate> ranking;
    for (const auto& [candidate, time] : times_)
      if (time < unbounded_cost) ranking.push_back(candidate);
    std::stable_sort(ranking.begin(), ranking.end(),
                     [&](const tuning_candidate& first, const tuning_candidate& second) {
                       return times_.at(first) < times_.at(second);
                     });
    return ranking;
  }

 private:
  static constexpr double prediction_weight = 0.5, step_penalty = 0.02;

  struct proposal {
    tuning_candidate origin, target;
    double model_prediction;
  };

  std::optional<double> get_estimate(const tuning_candidate& candidate) {
    const auto [cached, is_new] = estimates_.try_emplace(candidate);
    if (const std::optional<double> seconds = is_new ? estimate_seconds_(candidate) : std::nullopt)
      cached->second = std::log(*seconds);
    return cached->second;
  }

  // Calls visit(neighbor, key_index) for each candidate that has an adjacent choice for one key from
  // `first_key_index` on.
  template <class Visitor>
  static void for_each_neighbor(const tuning_candidate& origin, const std::vector<tuning_key>& keys,
                                size_t first_key_index, Visitor&& visit) {
    for (size_t i = first_key_index; i < keys.size(); ++i) {
      const std::vector<int>& choices = keys[i].choices;
      const auto choice_index =
          static_cast<size_t>(std::find(choices.begin(), choices.end(), origin.values[i]) - choices.begin());
      for (const size_t adjacent_index : {choice_index - 1, choice_index + 1}) {
        if (adjacent_index >= choices.size() || !is_tunable(keys[i])) continue;
        tuning_candidate neighbor = origin;
        neighbor.values[i] = choices[adjacent_index];
        visit(neighbor, i);
      }
    }
  }

  const device_properties& properties_;
  cost_function estimate_seconds_;
  std::map<tuning_candidate, std::optional<double>> estimates_;
  std::map<tuning_candidate, double> seeds_;  // with their estimates
  std::map<tuning_candidate, double> times_;
  // By family, key index and value.
  std::map<std::tuple<const family_descriptor*, size_t, int>, double> best_time_by_value_;
  std::vector<proposal> proposals_;
  double best_time_ = unbounded_cost;
};

}  // namespace gpublas::detail
