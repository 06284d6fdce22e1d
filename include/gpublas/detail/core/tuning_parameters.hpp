// Tuning families: the parameters of a kind of kernel, and their tuned values on one device.
//
// A family is a struct of int members, declared beside its planner and listed in detail/families.hpp. It has:
//   static constexpr const char* name         its name in tuning files
//   static constexpr const char* routines     the routines that it tunes, separated by spaces
//   static constexpr bool is_per_shape        whether each entry is for one GEMM shape
//   static std::vector<tuning_parameter<Family>> get_parameters(const device_properties&)
//   static Family get_defaults(const device_properties&, data_type)
//   resource_requirements get_requirements(const device_properties&, data_type) const
#pragma once

#include <any>
#include <optional>
#include <string_view>
#include <vector>

#include "data_type.hpp"
#include "device_properties.hpp"

namespace gpublas::detail {

// One key of a tuning entry. A key with a single choice is fixed on that device, and absent from its entries.
struct tuning_key {
  const char* name;
  std::vector<int> choices;
  std::vector<const char*> labels = {};  // the spelling of each choice, if that is not its number
  // A key that is added after a release needs this, so that the entries in existing files still load.
  std::optional<int> value_if_absent = {};
};

template <class Family>
struct tuning_parameter {
  int Family::* member;
  tuning_key key;
};

// `gpu_choices`, or on a CPU only `cpu_value`.
inline std::vector<int> select_choices(const device_properties& properties, std::vector<int> gpu_choices,
                                       int cpu_value) {
  return properties.is_cpu ? std::vector{cpu_value} : std::move(gpu_choices);
}

// The key "group": a power of two from 32 to `max_group_size`, or 1 on a CPU.
inline tuning_key make_group_size_key(const device_properties& properties, int max_group_size) {
  tuning_key key{"group", select_choices(properties, {32}, 1)};
  while (!properties.is_cpu && key.choices.back() < max_group_size)
    key.choices.push_back(2 * key.choices.back());
  return key;
}

// What a kernel needs from the device, and the first of its own constraints that it violates.
struct resource_requirements {
  int group_size;
  index_t local_memory_bytes = 0;
  const char* violation = nullptr;
  bool uses_static_local_memory = false;  // its limit is get_static_local_memory_bytes()
};

// Null if the device can run the kernel.
inline const char* find_constraint_violation(const device_properties& properties,
                                             const resource_requirements& required) {
  if (required.violation != nullptr) return required.violation;
  if (required.group_size > properties.max_work_group_size)
    return "the work-group is larger than the device allows";
  const index_t capacity = required.uses_static_local_memory ? properties.get_static_local_memory_bytes()
                                                             : properties.local_memory_bytes;
  return required.local_memory_bytes > capacity ? "it needs more local memory than the device has" : nullptr;
}

// The problem that a per-shape entry was tuned for. Sizes are those of a column-major product, as in the
// BLAS.
struct tuning_shape {
  index_t m = 0, n = 0, k = 0;
  bool transpose_a = false, transpose_b = false;
  math mode = math::accurate;

  std::string get_name() const {
    return format_text(m, 'x', n, 'x', k, ' ', transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', ' ',
                       detail::get_name(mode));
  }
};

// The entries of a tuning file for one device, validated.
struct tuning_table {
  struct entry {
    data_type type;
    std::any parameters;  // the family's struct
    std::optional<tuning_shape> shape = {};
  };

  // The tuned parameters of a family that is not per shape, or else its defaults.
  template <class Family>
  Family get(const device_properties& properties, data_type type) const {
    for (const entry& tuned : entries)
      if (const Family* parameters = tuned.type == type ? std::any_cast<Family>(&tuned.parameters) : nullptr)
        return *parameters;
    return Family::get_defaults(properties, type);
  }

  std::vector<entry> entries;
};

inline const tuning_table empty_tuning_table;

}  // namespace gpublas::detail
