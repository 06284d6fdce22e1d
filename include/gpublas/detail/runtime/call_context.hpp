// The one path of every call: validate the operands, plan, compile, build a command list, and execute it.
#pragma once

#include <array>
#include <map>
#include <typeinfo>

#include "../core/kernel_config.hpp"
#include "../core/tuning_parameters.hpp"
#include "executor.hpp"
#include "matrix_arguments.hpp"
#include "ptx_self_test.hpp"
#include "stream_submission.hpp"
#include "validation.hpp"

namespace gpublas::detail {

// The kernel `entry_point` of `program`. Throws errc::kernel_failed if it cannot run in groups of
// `group_size`.
inline compiled_kernel create_kernel(device_state& device, const bc::program& program,
                                     const char* entry_point, int group_size) {
  kernel_object kernel(program, entry_point);
  if (const cl_int status = device.failures.find_status(kernel); status != CL_SUCCESS)
    throw error(errc::kernel_failed,
                format_text("the driver would not launch ", entry_point, " in groups of ", group_size),
                status);
  // A kernel's own limit can be below the device's. NVIDIA reports 256 for every kernel, and fits the
  // registers to reqd_work_group_size instead.
  if (device.properties.cuda_arch == 0) {
    const auto limit = kernel.get_work_group_info<size_t>(device.device, CL_KERNEL_WORK_GROUP_SIZE);
    if (limit < static_cast<size_t>(group_size))
      throw error(
          errc::kernel_failed,
          format_text(entry_point, " needs ", group_size, " work-items in a group and may have ", limit),
          CL_INVALID_WORK_GROUP_SIZE);
  }
  return {std::make_shared<const kernel_object>(std::move(kernel)), group_size};
}

// The kernel of a configuration (see core/kernel_config.hpp), with exactly its group size.
template <class Config>
compiled_kernel compile_kernel(device_state& device, const Config& config) {
  return create_kernel(device, device.programs.get_program(config.make_source(device.properties)),
                       config.get_entry_point(), config.group_size);
}

// What a driver needs to append the launches of a call, or of a part of one, to `commands`.
class call_context {
 public:
  call_context(const call_settings& queue_settings, const char* routine_name, data_type operand_type)
      : settings(queue_settings),
        routine(routine_name),
        type(operand_type),
        properties(settings.state->device->properties),
        math_mode(settings.math_mode),
        workspace_limit(settings.workspace_limit),
        validator(routine,
                  settings.state->has_command_queue() ? settings.state->device->context.get() : nullptr,
                  settings.state->stream.get()) {
    require_support(type);
  }

  void require_support(data_type required) const {
    check_type_support(routine, *settings.state->device, required);
  }

  template <class Family>
  Family get_tuned(data_type tuned_type) const {
    return settings.tuning->get<Family>(properties, tuned_type);
  }

  // For a program of level 1 or 2 that accesses `vectors`. Null pointers among them are ignored.
  vector_program_config make_vector_config(data_type vector_type,
                                           std::initializer_list<const untyped_view*> vectors) const {
    const auto is_strided = [](const untyped_view* x) {
      return x != nullptr && x->layout.rows > 1 && x->layout.row_stride != 1;
    };
    return {vector_type, has_ptx_feature(settings.state->device, ptx_helpers),
            std::any_of(vectors.begin(), vectors.end(), is_strided)};
  }

  // The kernel argument for a validated view, or for a part of one.
  matrix_operand make_matrix_operand(const untyped_view& view) {
    matrix_operand operand{view.buffer, view.type, make_matrix_args(view),
                           view.layout.is_plain() ? access_mode::plain : access_mode::structured};
    operand.args.table = commands.add_batch_offsets(view.batch);
    operand.alignment =
        validator.get_alignment(view, operand.args.stride_increment == 0 ? operand.args.ld : 1);
    return operand;
  }

  // The cached kernel of a configuration. Its group size is halved until the driver accepts it.
  template <class Config>
  compiled_kernel get_kernel(Config config) const {
    kernel_key key{&typeid(Config), {}};
    static_assert(std::has_unique_object_representations_v<Config> && sizeof config <= sizeof key.second);
    std::memcpy(key.second.data(), &config, sizeof config);
    return settings.state->find_or_insert<std::map<kernel_key, compiled_kernel>>(key, [&] {
      for (config.group_size = clamp_group_size(properties, config.group_size);; config.group_size /= 2) {
        try {
          return compile_kernel(*settings.state->device, config);
        } catch (const error& failure) {
          if (failure.code() != errc::kernel_failed) throw;
          if (config.group_size == 1 || !is_kernel_specific(failure.opencl_status()))
            throw error(errc::kernel_failed, format_text("gpublas::", routine, ": ", failure.what()),
                        failure.opencl_status());
          write_log("falling back from ", failure.what());
        }
      }
    });
  }

  template <class... Arguments>
  void log(const Arguments&... arguments) const {
    write_log(routine, ' ', get_name(type), ' ', arguments...);
  }

  const call_settings& settings;
  const char* const routine;
  const data_type type;  // of the caller's operands
  const device_properties& properties;
  // A driver may change these two for the parts of its call that follow.
  math math_mode;
  index_t workspace_limit;
  operand_validator validator;
  command_list commands;

 private:
  using kernel_key = std::pair<const void*, std::array<std::uint64_t, 8>>;
};

// Calls append_commands(context), and then finish(executor) once the commands are enqueued. After a retryable
// launch error it starts over, and then passes over the kernel that failed. `executor` is an opencl_executor
// or a stream_submission.
template <class Append, class Finish>
auto execute_call(const call_settings& settings, const char* routine, data_type type,
                  Append&& append_commands, Finish&& finish) {
  constexpr int max_retry_count = 8;
  launch_failures& failures = settings.state->device->failures;
  return translate_errors(routine, [&] {
    index_t workspace_limit = settings.workspace_limit;
    for (int retry_count = 0;; ++retry_count) {
      try {
        call_context context(settings, routine, type);
        context.workspace_limit = workspace_limit;
        append_commands(context);
        if (settings.state->stream) {
          stream_submission submission(settings, context.commands);
          return finish(submission);
        }
        opencl_executor executor(*settings.state, context.commands);
        executor.enqueue_launches(settings.dependencies, workspace_limit);
        failures.record_successful_call();
        return finish(executor);
      } catch (const launch_error& failure) {
        if (!failure.is_retryable) throw;
        workspace_limit = std::min(workspace_limit, failure.workspace_limit);
        if (retry_count < max_retry_count) continue;
        failures.clear_transient_records();
        throw;
      } catch (const error& failure) {
        if (failure.code() == errc::kernel_failed) failures.clear_transient_records();
        throw;
      }
    }
  });
}

}  // namespace gpublas::detail
