// Connects the search to the GEMM planner, whose plans are its seeds and whose cost model is its estimate.
#pragma once

#include "../families.hpp"

namespace gpublas::detail {

// The candidates for the planner's plans that are within a factor of 3 of its best.
inline std::vector<tuning_candidate> get_gemm_seeds(const device_properties& properties,
                                                    const gemm_descriptor& descriptor) {
  const auto to_candidate = [&](const auto& parameters) { return make_candidate(properties, parameters); };
  const std::vector<gemm_plan> plans = enumerate_gemm_plans(properties, descriptor);
  std::vector<tuning_candidate> seeds;
  for (const gemm_plan& plan : plans)
    if (plan.priority == plans[0].priority && plan.seconds < 3 * plans[0].seconds)
      seeds.push_back(std::visit(to_candidate, get_tuning_parameters(plan)));
  return seeds;
}

// Nothing if `candidate` cannot compute `descriptor` on the device.
inline std::optional<gemm_plan> plan_gemm_candidate(const device_properties& properties,
                                                    const gemm_descriptor& descriptor,
                                                    const tuning_candidate& candidate) {
  // A route is valid if it has a plan, which is much faster to find than a constraint violation.
  const bool is_route = candidate.family == find_family(gemm_route_family::name);
  if (!is_route &&
      candidate.family->find_violation(properties, descriptor.get_input_type(), candidate.values) != nullptr)
    return {};
  const gemm_parameters parameters =
      make_gemm_parameters(candidate.family->make_struct(properties, candidate.values));
  return find_chosen_plan(properties, descriptor, {parameters, descriptor.m, descriptor.n, descriptor.k});
}

// Whether an entry was tuned at exactly the sizes of `descriptor`.
inline bool has_exact_entry(const gemm_descriptor& descriptor) {
  const std::optional<gemm_choice>& choice = descriptor.choice;
  return choice && choice->m == descriptor.m && choice->n == descriptor.n && choice->k == descriptor.k;
}

}  // namespace gpublas::detail
