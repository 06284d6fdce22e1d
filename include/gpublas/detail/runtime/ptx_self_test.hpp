// Tests the driver features that PTX programs need, on a private queue.
#pragma once

#include <vector>

#include "../core/program_prelude.hpp"
#include "executor.hpp"

namespace gpublas::detail {

namespace kernel_files {
inline constexpr char ptx_self_test[] =
#include "../../kernels/nvidia/ptx_self_test.cl"
    ;
}  // namespace kernel_files

inline program_source make_ptx_self_test_source(const device_properties& properties, ptx_feature feature) {
  program_source source(properties);
  source.define("MASKED", feature == ptx_sm90a);
  source.sm90a_groups_per_unit = feature == ptx_sm90a ? 1 : 0;
  source.include(kernel_files::ptx_convert);
  source.include(kernel_files::ptx_atomic);
  source.include(kernel_files::ptx_self_test);
  return source;
}

// Whether programs may use `feature`. The first call runs its self-test, whose result is final.
inline bool has_ptx_feature(const std::shared_ptr<device_state>& device, ptx_feature feature) {
  if (device->properties.cuda_arch < 80 || (device->disabled_ptx_features & feature) != 0) return false;
  if ((device->validated_ptx_features & feature) != 0) return true;
  try {
    device->programs.get_program(
        make_ptx_self_test_source(device->properties, feature), [&](const bc::program& program) {
          constexpr int group_count = 8, expected_sum = group_count * (group_count + 1) / 2;
          std::vector<float> values(group_count);
          const bc::buffer buffer = create_buffer_from(device->context, values);
          command_list commands;
          commands.add_launch({std::make_shared<const kernel_object>(program, "probe"), 128}, group_count,
                              buffer.get(), commands.reserve_counters());
          execute_on_private_queue(device, commands, buffer, values.data());
          if (!is_equal(values[0], expected_sum))
            throw error(errc::kernel_failed, format_text("its self-test gave ", values[0]));
        });
    device->validated_ptx_features |= feature;
    return true;
  } catch (const error& failure) {
    if (failure.code() != errc::kernel_failed) throw;
    write_log("disabling ", feature == ptx_sm90a ? "the sm_90a target" : "inline PTX", ": ", failure.what());
    device->disabled_ptx_features |= feature;
    return false;
  }
}

}  // namespace gpublas::detail
