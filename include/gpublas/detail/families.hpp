// The list of tuning families, and the conversion between their structs and the entries of a tuning file.
// core/tuning_parameters.hpp describes what a family declares.
#pragma once

#include <tuple>

#include "../tuning.hpp"
#include "gemm/families.hpp"
#include "lapack/plan.hpp"
#include "level1/plan.hpp"
#include "level2/plan.hpp"
#include "level3/plan.hpp"
#include "transform/plan.hpp"

namespace gpublas::detail {

// One value for each key of a family, in the order of its get_parameters().
using parameter_values = std::vector<int>;

template <class Family>
parameter_values get_parameter_values(const device_properties& properties, const Family& parameters) {
  parameter_values values;
  for (const tuning_parameter<Family>& parameter : Family::get_parameters(properties))
    values.push_back(parameters.*parameter.member);
  return values;
}

template <class Family>
Family make_parameters(const device_properties& properties, const parameter_values& values) {
  Family parameters{};
  size_t index = 0;
  for (const tuning_parameter<Family>& parameter : Family::get_parameters(properties))
    parameters.*parameter.member = values.at(index++);
  return parameters;
}

// A family with its type erased.
struct family_descriptor {
  const char* name;
  const char* routines;
  bool is_per_shape;
  std::vector<tuning_key> (*get_keys)(const device_properties&);
  parameter_values (*get_defaults)(const device_properties&, data_type);
  // Null if the device can run the kernel.
  const char* (*find_violation)(const device_properties&, data_type, const parameter_values&);
  std::any (*make_struct)(const device_properties&, const parameter_values&);
};

template <class Family>
constexpr family_descriptor describe_family() {
  static_assert(Family::is_per_shape == is_gemm_family_name(Family::name),
                "the parser expects a shape by the name");
  return {Family::name,
          Family::routines,
          Family::is_per_shape,
          [](const device_properties& properties) {
            std::vector<tuning_key> keys;
            for (tuning_parameter<Family>& parameter : Family::get_parameters(properties))
              keys.push_back(std::move(parameter.key));
            return keys;
          },
          [](const device_properties& properties, data_type type) {
            return get_parameter_values(properties, Family::get_defaults(properties, type));
          },
          [](const device_properties& properties, data_type type, const parameter_values& values) {
            const auto parameters = make_parameters<Family>(properties, values);
            return find_constraint_violation(properties, parameters.get_requirements(properties, type));
          },
          [](const device_properties& properties, const parameter_values& values) {
            return std::any(make_parameters<Family>(properties, values));
          }};
}

// The tuner starts from the end, so that GEMM is tuned however short the time budget is.
inline constexpr family_descriptor tuning_families[] = {
    describe_family<map_family>(),        describe_family<reduce_family>(),
    describe_family<gemv_family>(),       describe_family<symv_family>(),
    describe_family<update_family>(),     describe_family<trsv_family>(),
    describe_family<pack_family>(),       describe_family<copy_family>(),
    describe_family<trsm_family>(),       describe_family<potrf_family>(),
    describe_family<gemm_cpu_family>(),   describe_family<gemm_portable_family>(),
    describe_family<gemm_route_family>(),
};

// Null if no family has that name.
inline const family_descriptor* find_family(std::string_view name) {
  for (const family_descriptor& family : tuning_families)
    if (name == family.name) return &family;
  return nullptr;
}

// A family with a value for each of its keys.
struct tuning_candidate {
  const family_descriptor* family;  // in tuning_families
  parameter_values values;

  bool operator<(const tuning_candidate& other) const {
    return std::tie(family, values) < std::tie(other.family, other.values);
  }
  bool operator==(const tuning_candidate& other) const {
    return family == other.family && values == other.values;
  }
};

template <class Family>
tuning_candidate make_candidate(const device_properties& properties, const Family& parameters) {
  return {find_family(Family::name), get_parameter_values(properties, parameters)};
}

inline bool is_tunable(const tuning_key& key) { return key.choices.size() > 1; }

inline std::string format_value(const tuning_key& key, int value) {
  const auto index = std::find(key.choices.begin(), key.choices.end(), value) - key.choices.begin();
  return key.labels.empty() ? std::to_string(value) : key.labels.at(to_size(index));
}

inline std::vector<tuning_assignment> format_assignments(const device_properties& properties,
                                                         const tuning_candidate& candidate) {
  std::vector<tuning_assignment> assignments;
  const std::vector<tuning_key> keys = candidate.family->get_keys(properties);
  for (size_t i = 0; i < keys.size(); ++i)
    if (is_tunable(keys[i]))
      assignments.push_back({keys[i].name, format_value(keys[i], candidate.values[i])});
  return assignments;
}

// The value that `entry` of `file` assigns to `key`.
inline int parse_value(const tuning& file, const tuning_entry& entry, const tuning_key& key) {
  std::vector<std::string> tokens;
  for (const tuning_assignment& assignment : entry.assignments)
    if (assignment.key == key.name) tokens.push_back(assignment.value);
  if (tokens.empty() && key.value_if_absent) return *key.value_if_absent;
  if (tokens.size() != 1) file.reject_line(entry.line_index, entry.family, " needs one value for ", key.name);
  std::string valid_values;
  for (const int choice : key.choices) {
    if (tokens[0] == format_value(key, choice)) return choice;
    valid_values += " " + format_value(key, choice);
  }
  file.reject_line(entry.line_index, key.name, " is ", tokens[0], ", and must be one of", valid_values);
}

// Throws errc::invalid_tuning unless the device can run `entry` of `file`.
inline tuning_candidate validate_entry(const tuning& file, const tuning_entry& entry,
                                       const device_properties& properties) {
  const family_descriptor* family = find_family(entry.family);
  if (family == nullptr)
    file.reject_line(entry.line_index, "there is no kernel family \"", entry.family, '"');
  const std::vector<tuning_key> keys = family->get_keys(properties);
  parameter_values values = family->get_defaults(properties, entry.type);
  std::vector<std::string> tunable_keys;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!is_tunable(keys[i])) continue;
    values[i] = parse_value(file, entry, keys[i]);
    tunable_keys.emplace_back(keys[i].name);
  }
  for (const tuning_assignment& assignment : entry.assignments)
    if (!find_index(assignment.key, tunable_keys))
      file.reject_line(entry.line_index, entry.family, " has no parameter ", assignment.key,
                       " on this device");
  if (const char* violation = family->find_violation(properties, entry.type, values))
    file.reject_line(entry.line_index, violation);
  return {family, values};
}

// The entries of `file` for one device. Those for other devices are not validated.
inline tuning_table make_tuning_table(const tuning& file, const std::string& device_name,
                                      const device_properties& properties) {
  tuning_table table;
  for (const tuning_entry& entry : file.get_entries()) {
    if (entry.device != normalize_device_name(device_name)) continue;
    const auto [family, values] = validate_entry(file, entry, properties);
    table.entries.push_back({entry.type, family->make_struct(properties, values), entry.shape});
  }
  return table;
}

}  // namespace gpublas::detail
