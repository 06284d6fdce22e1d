// GEMM's tuning families: conversions between their values and plans, and the list of plans with the tuned
// one first.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include "registry.hpp"

namespace gpublas::detail {

// The keys "parts" and "finish".
struct split_k_setting {
  int split_count = 0, reduces_separately = 0;

  static constexpr int split_count_choices[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 256};

  template <class Family>
  static std::vector<tuning_parameter<Family>> append_keys(std::vector<tuning_parameter<Family>> parameters) {
    parameters.push_back(
        {&Family::split_count, {"parts", {std::begin(split_count_choices), std::end(split_count_choices)}}});
    parameters.push_back({&Family::reduces_separately, {"finish", {0, 1}}});
    return parameters;
  }

  // From the split of `plan`. split_count must not be 0.
  double get_distance(const gemm_plan& plan) const {
    const auto planned_count = static_cast<double>(plan.max_split_tile_count > 0 ? plan.split_count : 1);
    return std::fabs(std::log(planned_count / split_count)) +
           ((plan.reduce_lane_count > 0) == (reduces_separately != 0) ? 0 : 0.01);
  }

  static split_k_setting find_nearest(const gemm_plan& plan) {
    split_k_setting nearest{1, plan.reduce_lane_count > 0 ? 1 : 0};
    for (const int count : split_count_choices)
      if (count > 0 &&
          split_k_setting{count, nearest.reduces_separately}.get_distance(plan) < nearest.get_distance(plan))
        nearest.split_count = count;
    return nearest;
  }
};

inline std::vector<tuning_parameter<gemm_portable_family>> gemm_portable_family::get_parameters(
    const device_properties&) {
  using family = gemm_portable_family;
  const std::vector<int> tile_sizes = {1, 2, 4, 8, 16, 32, 64, 128, 256}, item_sizes = {1, 2, 4, 8, 16};
  return split_k_setting::append_keys<family>(
      {{&family::tile_m, {"tile_m", tile_sizes}},
       {&family::tile_n, {"tile_n", tile_sizes}},
       {&family::tile_k, {"tile_k", {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}}},
       {&family::item_m, {"item_m", item_sizes}},
       {&family::item_n, {"item_n", item_sizes}},
       {&family::k_slices, {"slices", {1, 2, 4, 8, 16, 32, 64}}},
       {&family::stages, {"stages", {1, 2}}},
       {&family::packs_inputs, {"pack", {0, 1}}}});
}

inline gemm_kernel_config make_portable_config(const device_properties& properties,
                                               const gemm_descriptor& descriptor,
                                               const gemm_portable_family& tuned) {
  const int table_tile_k = tuned.tile_k * get_accumulator_bytes(descriptor.get_input_type()) / 4;
  return portable_gemm.make_config(
      properties, descriptor,
      {tuned.tile_m, tuned.tile_n, table_tile_k, tuned.item_m, tuned.item_n, tuned.k_slices, 1, tuned.stages},
      tuned.packs_inputs != 0);
}

// For the orientations of A and B that need the most local memory.
inline resource_requirements gemm_portable_family::get_requirements(const device_properties& properties,
                                                                    data_type type) const {
  resource_requirements largest{};
  gemm_descriptor descriptor = make_gemm_descriptor(type, type, 0, 0, 0);
  for (const bool is_b_k_major : {true, false})
    for (const bool is_a_k_major : {true, false}) {
      descriptor.a.is_k_major = is_a_k_major;
      descriptor.b.is_k_major = is_b_k_major;
      const resource_requirements required = portable_gemm.get_requirements(
          properties, descriptor, make_portable_config(properties, descriptor, *this));
      if (required.violation != nullptr) return required;
      if (required.local_memory_bytes > largest.local_memory_bytes) largest = required;
    }
  return largest;
}

// The value of the key "feed" for the presplit producer with a guarded scheme. It follows the producers' own.
inline constexpr int guarded_feed = static_cast<int>(std::size(producer_labels));

inline std::vector<tuning_parameter<gemm_route_family>> gemm_route_family::get_parameters(
    const device_properties&) {
  using family = gemm_route_family;
  std::map<int, const char*> names_by_id;
  for (const gemm_mainloop* mainloop : gemm_mainloops)
    if (mainloop->traits.route_id != 0) names_by_id[mainloop->traits.route_id] = mainloop->traits.name;
  tuning_key loop_key{"loop", {}};
  for (const auto& [id, label] : names_by_id) {
    loop_key.choices.push_back(id);
    loop_key.labels.push_back(label);
  }
  tuning_key feed_key{
      "feed", {0, 1, 2, 3, 4, guarded_feed}, {std::begin(producer_labels), std::end(producer_labels)}};
  feed_key.labels.push_back("guarded");
  const std::vector<int> sizes = {2, 4, 8, 16, 32, 64, 128, 192, 256};
  return split_k_setting::append_keys<family>({{&family::route_id, loop_key},
                                               {&family::tile_m, {"tile_m", sizes}},
                                               {&family::tile_n, {"tile_n", sizes}},
                                               {&family::tile_k, {"tile_k", sizes}},
                                               {&family::item_m, {"item_m", sizes}},
                                               {&family::producer, feed_key},
                                               {&family::swaps_operands, {"flipped", {0, 1}}},
                                               {&family::packs_a, {"pack_a", {0, 1}}},
                                               {&family::packs_b, {"pack_b", {0, 1, 2}}}});
}

// Tuning files spell the absence of a producer as "copy".
inline gemm_route_family make_route(const gemm_kernel_config& config, const split_k_setting& split) {
  const producer_kind producer =
      config.producer == producer_kind::none ? producer_kind::cp_async : config.producer;
  return {config.mainloop->traits.route_id,
          config.tile_m,
          config.tile_n,
          config.tile_k,
          config.item_m,
          config.is_guarded() ? guarded_feed : static_cast<int>(producer),
          config.swaps_operands,
          config.a.is_packed,
          config.realigns_b ? 2 : int{config.b.is_packed},
          split.split_count,
          split.reduces_separately};
}

// The configurations that `route` selects and that can compute the product.
inline std::vector<gemm_kernel_config> find_route_configs(const device_properties& properties,
                                                          const gemm_descriptor& descriptor,
                                                          const gemm_route_family& route) {
  std::vector<gemm_kernel_config> configs;
  for (const gemm_mainloop* mainloop : gemm_mainloops)
    if (route.route_id != 0 && mainloop->traits.route_id == route.route_id)
      for_each_config(*mainloop, properties, descriptor, [&](const gemm_kernel_config& config) {
        if (make_route(config, {route.split_count, route.reduces_separately}).get_key() == route.get_key())
          configs.push_back(config);
      });
  return configs;
}

// A route is valid if some math mode, orientation and alignment of the inputs has its configuration.
inline resource_requirements gemm_route_family::get_requirements(const device_properties& properties,
                                                                 data_type type) const {
  std::vector<operand_descriptor> inputs;
  for (const int alignment : {get_element_bytes(type), 16, 128})
    for (const bool is_k_major : {true, false}) inputs.push_back({type, is_k_major, alignment});
  for (const math mode : {math::accurate, math::tf32})
    for (const operand_descriptor& a : inputs)
      for (const operand_descriptor& b : inputs)
        if (!find_route_configs(properties, {4096, 4096, 256, 1, a, b, {type}, false, mode}, *this).empty())
          return {1};
  return {1, 0, "the device has no such kernel for this precision"};
}

// The tuning entry that reproduces a GPU plan.
inline gemm_parameters get_tuning_parameters(const gemm_plan& plan) {
  const gemm_kernel_config& config = plan.config;
  const split_k_setting split = split_k_setting::find_nearest(plan);
  if (config.mainloop->traits.route_id != 0) return make_route(config, split);
  return gemm_portable_family{
      config.tile_m,     config.tile_n,           config.tile_k, config.item_m,
      config.item_n,     config.k_slices,         config.stages, config.a.is_packed || config.b.is_packed,
      split.split_count, split.reduces_separately};
}

// `parameters` must hold one of GEMM's families.
inline gemm_parameters make_gemm_parameters(const std::any& parameters) {
  if (const auto* cpu = std::any_cast<gemm_cpu_family>(&parameters)) return *cpu;
  if (const auto* portable = std::any_cast<gemm_portable_family>(&parameters)) return *portable;
  return std::any_cast<gemm_route_family>(parameters);
}

// Math modes that choose among the same kernels share their tuning entries.
inline math get_tuning_math_mode(const device_properties& properties, data_type type, math mode) {
  const bool has_no_effect =
      (mode == math::tf32 && type != data_type::float32) || (mode == math::native_double && !is_double(type));
  return properties.cuda_arch < 80 || has_no_effect ? math::accurate : mode;
}

// The matrix order from which all larger products behave alike.
inline index_t get_large_order(const device_properties& properties) {
  if (properties.is_cpu) return 1536;
  return properties.compute_units >= 64 ? 4096 : properties.compute_units >= 16 ? 2048 : 1024;
}

// The nearest entry whose sizes are all within a factor of 1.5. Sizes from get_large_order() on count as
// equal.
inline std::optional<gemm_choice> find_tuned_choice(const device_properties& properties,
                                                    const tuning_table& tuning,
                                                    const gemm_descriptor& descriptor) {
  if (descriptor.batch_count != 1 || descriptor.k == 0) return {};
  const data_type type = descriptor.get_input_type();
  std::optional<gemm_choice> nearest;
  double min_distance = unbounded_cost;
  for (const tuning_table::entry& entry : tuning.entries) {
    if (!entry.shape || entry.type != type) continue;
    // The entry's product is column-major, which kernels compute as the row-major product of the transposes.
    const tuning_shape& shape = *entry.shape;
    if (get_tuning_math_mode(properties, type, shape.mode) !=
            get_tuning_math_mode(properties, type, descriptor.math_mode) ||
        shape.transpose_b == descriptor.a.is_k_major || shape.transpose_a != descriptor.b.is_k_major)
      continue;
    double distance = 0;
    bool is_in_range = true;
    for (const auto& [size, tuned_size] : {std::pair(descriptor.m, shape.n), std::pair(descriptor.n, shape.m),
                                           std::pair(descriptor.k, shape.k)}) {
      const index_t smaller = std::min(size, tuned_size), larger = std::max(size, tuned_size);
      is_in_range = is_in_range && 2 * std::min(larger, get_large_order(properties)) <= 3 * smaller;
      distance += std::log(static_cast<double>(larger) / static_cast<double>(smaller));
    }
    if (!is_in_range || distance >= min_distance) continue;
    nearest = gemm_choice{make_gemm_parameters(entry.parameters), shape.n, shape.m, shape.k};
    min_distance = distance;
  }
  return nearest;
}

// The plan that `choice` selects, if it can compute the product. Its split along k applies only to its own
// sizes.
inline std::optional<gemm_plan> find_chosen_plan(const device_properties& properties,
                                                 const gemm_descriptor& descriptor,
                                                 const gemm_choice& choice) {
  std::vector<gemm_kernel_config> configs;
  split_k_setting split;
  if (const auto* cpu = std::get_if<gemm_cpu_family>(&choice.parameters)) {
    configs = {cpu_gemm.make_config(properties, descriptor, *cpu)};
  } else if (const auto* portable = std::get_if<gemm_portable_family>(&choice.parameters)) {
    const gemm_kernel_config config = make_portable_config(properties, descriptor, *portable);
    if (portable_gemm.can_implement_config(properties, descriptor, config)) configs = {config};
    split = {portable->split_count, portable->reduces_separately};
  } else {
    const auto& route = std::get<gemm_route_family>(choice.parameters);
    configs = find_route_configs(properties, descriptor, route);
    split = {route.split_count, route.reduces_separately};
  }
  const bool applies_split = split.split_count > 0 && descriptor.m == choice.m && descriptor.n == choice.n &&
                             descriptor.k == choice.k;
  std::optional<gemm_plan> best;
  for (const gemm_kernel_config& config : configs)
    config.mainloop->enumerate_plans(properties, descriptor, config, [&](const gemm_plan& plan) {
      if (!best ||
          (applies_split ? split.get_distance(plan) < split.get_distance(*best) : is_preferred(plan, *best)))
        best = plan;
    });
  return best;
}

// The estimate of the plan that `choice` selects, over that of the best untuned plan. 1 if it selects none.
inline double get_relative_cost(const device_properties& properties, const gemm_descriptor& descriptor,
                                const gemm_choice& choice) {
  const std::optional<gemm_plan> chosen = find_chosen_plan(properties, descriptor, choice);
  if (!chosen) return 1;
  // The estimates of last-resort plans are for a GPU, so a constant dominates them in this ratio.
  const auto get_cost = [](const gemm_plan& plan) {
    return plan.seconds + (plan.priority == plan_priority::last_resort ? 1e6 : 0);
  };
  double min_cost = unbounded_cost;
  for_each_untuned_plan(properties, descriptor,
                        [&](const gemm_plan& plan) { min_cost = std::min(min_cost, get_cost(plan)); });
  return get_cost(*chosen) / min_cost;
}

// A choice serves other sizes only where its relative cost is at most 3% above that at its own.
inline std::optional<gemm_plan> find_tuned_plan(const device_properties& properties,
                                                const gemm_descriptor& descriptor) {
  if (!descriptor.choice) return {};
  const gemm_choice& choice = *descriptor.choice;
  gemm_descriptor tuned_descriptor = descriptor;
  std::tie(tuned_descriptor.m, tuned_descriptor.n, tuned_descriptor.k) =
      std::tie(choice.m, choice.n, choice.k);
  if (get_relative_cost(properties, descriptor, choice) >
      1.03 * get_relative_cost(properties, tuned_descriptor, choice))
    return {};
  std::optional<gemm_plan> plan = find_chosen_plan(properties, descriptor, choice);
  if (plan) plan->priority = plan_priority::tuned;
  return plan;
}

template <class Visitor>
void for_each_gemm_plan(const device_properties& properties, const gemm_descriptor& descriptor,
                        Visitor&& visit) {
  if (const std::optional<gemm_plan> plan = find_tuned_plan(properties, descriptor)) visit(*plan);
  for_each_untuned_plan(properties, descriptor, visit);
}

// Every plan that fits the device and the workspace limit, the preferred one first.
inline std::vector<gemm_plan> enumerate_gemm_plans(const device_properties& properties,
                                                   const gemm_descriptor& descriptor) {
  std::vector<gemm_plan> plans;
  for_each_gemm_plan(properties, descriptor, [&](const gemm_plan& plan) { plans.push_back(plan); });
  std::stable_sort(plans.begin(), plans.end(), is_preferred);
  return plans;
}

}  // namespace gpublas::detail
