// Takes a GEMM from its call to its launches: validate, plan, compile with fallback, and append.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "families.hpp"
#include "launches.hpp"
#include "self_test.hpp"

namespace gpublas::detail {

// `call` must be valid.
inline gemm_problem make_gemm_problem(call_context& context, const gemm_call& call) {
  gemm_problem problem = normalize_gemm(context, call);
  gemm_descriptor& descriptor = problem.descriptor;
  descriptor.math_mode = context.math_mode;
  descriptor.workspace_limit = context.workspace_limit;
  descriptor.disabled_ptx_features = context.settings.state->device->disabled_ptx_features;
  descriptor.has_clusters = context.settings.state->stream != nullptr;
  descriptor.pack = context.get_tuned<pack_family>(call.get_type());
  descriptor.choice = find_tuned_choice(context.properties, *context.settings.tuning, descriptor);
  return problem;
}

// Validates `call`, and returns its key in the plan cache of a queue with `settings`.
inline gemm_descriptor get_gemm_descriptor(const call_settings& settings, const gemm_call& call) {
  call_context context(settings, call.routine, call.get_type());
  validate_gemm(context, call);
  return make_gemm_problem(context, call).descriptor;
}

inline packing_kernel compile_packing_kernel(device_state& device, const gemm_descriptor& descriptor,
                                             const gemm_plan& plan, bool is_b) {
  const device_properties& properties = device.properties;
  const operand_descriptor& input = descriptor.get_input(is_b);
  const pack_family pack = descriptor.get_pack_parameters(properties);
  const bool is_k_major = plan.config.get_input(is_b).is_k_major;
  // The pack kernel only copies dense matrices, and is designed for GPUs.
  if (!input.needs_gather() && !properties.is_cpu)
    return {compile_kernel(device, make_pack_config(pack, input.type, input.is_k_major != is_k_major))};
  matrix_args panel;
  panel.rows = to_int32(is_b ? plan.panel_n : plan.panel_m);
  panel.k_extent = to_int32(descriptor.k);
  const elementwise_config config = make_elementwise_config(
      properties, copy_family::get_defaults(properties, input.type),
      {input.type, input.type, input.access_mode}, make_packed_args(pack, panel, is_k_major), 128);
  return {compile_kernel(device, config), config};
}

// Returns add_kernels(program) for the program of `plan`. A new program must first pass the self-test.
template <class AddKernels>
compiled_gemm compile_and_self_test(const std::shared_ptr<device_state>& device,
                                    const gemm_descriptor& descriptor, const gemm_plan& plan,
                                    AddKernels&& add_kernels) {
  return add_kernels(device->programs.get_program(
      make_gemm_source(device->properties, descriptor, plan.config), [&](const bc::program& program) {
        // Oclgrind would interpret the self-test for minutes.
        if (!plan.config.mainloop->has_trait(mainloop_traits::runs_on_cpu) && !device->properties.is_oclgrind)
          run_gemm_self_test(device, descriptor, add_kernels(program));
      }));
}

// For a plan without a fallback plan.
inline compiled_gemm compile_single_plan(const std::shared_ptr<device_state>& device,
                                         const gemm_descriptor& descriptor, const gemm_plan& plan) {
  const gemm_kernel_config& config = plan.config;
  const device_properties& properties = device->properties;
  // Many plans share these programs, so one that has failed excludes a plan before its mainloop is compiled.
  compiled_gemm compiled{plan};
  if (config.a.is_packed) compiled.pack_a = compile_packing_kernel(*device, descriptor, plan, false);
  if (config.b.is_packed) compiled.pack_b = compile_packing_kernel(*device, descriptor, plan, true);
  if (plan.reduce_lane_count > 0)
    compiled.reduce_kernel = create_kernel(
        *device, device->programs.get_program(make_split_k_reduce_source(properties, descriptor, config)),
        "gemm_split_k_reduce", get_reduce_group_size(properties));

  if (config.is_guarded()) {  // the self-test of the guarded program covers this one too
    const bc::program fallback =
        device->programs.get_program(make_gemm_source(properties, descriptor, config.make_fallback_config()));
    compiled.fallback_mainloop_kernel = create_kernel(*device, fallback, "gemm", config.get_group_size());
    compiled.fallback_presplit_kernel = create_kernel(*device, fallback, "gemm_presplit", warp_group_size);
  }

  return compile_and_self_test(device, descriptor, plan, [&](const bc::program& program) {
    compiled_gemm complete = compiled;
    complete.mainloop_kernel = create_kernel(*device, program, "gemm", config.get_group_size());
    if (config.has_presplit_operand())
      complete.presplit_kernel = create_kernel(*device, program, "gemm_presplit", warp_group_size);
    if (config.is_guarded())
      complete.measure_kernel = create_kernel(*device, program, "gemm_measure_rows", warp_group_size);
    return complete;
  });
}

// Throws errc::kernel_failed if a kernel of `plan` does not build, or fails its self-test.
inline compiled_gemm compile_gemm_plan(const std::shared_ptr<device_state>& device,
                                       const gemm_descriptor& descriptor, const gemm_plan& plan) {
  if (!plan.fallback) return compile_single_plan(device, descriptor, plan);
  compiled_gemm compiled{plan};
  compiled.fallback =
      std::make_shared<const compiled_gemm>(compile_single_plan(device, descriptor, *plan.fallback));
  // The self-test of the conversions covers this program too.
  const bc::program byte_product = device->programs.get_program(
      static_cast<const crt_mainloop&>(*plan.config.mainloop)
          .make_byte_product_source(device->properties, descriptor, plan.config));
  return compile_and_self_test(device, descriptor, plan, [&](const bc::program& program) {
    const auto create_conversion = [&](const char* name) {
      return create_kernel(*device, program, name, crt_group_size);
    };
    compiled.crt = {create_conversion("crt_measure_rows"),
                    create_conversion("crt_sample_magnitudes"),
                    create_kernel(*device, byte_product, "gemm", plan.config.get_group_size()),
                    create_conversion("crt_select_tiles"),
                    create_conversion("crt_store_residues"),
                    create_conversion("crt_reconstruct")};
    return compiled;
  });
}

// Tries the plans in order of preference until one compiles.
inline compiled_gemm compile_best_gemm_plan(const std::shared_ptr<device_state>& device,
                                            gemm_descriptor descriptor) {
  const default_float_environment float_environment;
  std::string reason = "no kernel fits the device";
  cl_int status = CL_SUCCESS;
  std::vector<std::string> failed_plans;
  for (;;) {
    descriptor.disabled_ptx_features = device->disabled_ptx_features;
    std::optional<gemm_plan> best;
    for_each_gemm_plan(device->properties, descriptor, [&](const gemm_plan& plan) {
      if ((!best || is_preferred(plan, *best)) &&
          (failed_plans.empty() || !find_index(describe_plan(descriptor, plan), failed_plans)))
        best = plan;
    });
    if (!best) throw error(errc::kernel_failed, "gpublas::gemm: " + reason, status);
    try {
      return compile_gemm_plan(device, descriptor, *best);
    } catch (const error& failure) {
      if (failure.code() != errc::kernel_failed) throw;
      failed_plans.push_back(describe_plan(descriptor, *best));
      reason = failed_plans.back() + ": " + failure.what();
      status = failure.opencl_status();
      write_log("falling back from ", reason);
    }
    // If the driver lacks a PTX feature, its self-test disables it, and no other program that needs it is
    // compiled.
    if (best->config.uses_ptx && has_ptx_feature(device, ptx_helpers) && best->config.uses_sm90a)
      has_ptx_feature(device, ptx_sm90a);
  }
}

// Planning takes longer than a launch, so each queue caches its plans.
using gemm_plan_cache = std::map<gemm_descriptor, std::shared_ptr<const compiled_gemm>>;

inline std::shared_ptr<const compiled_gemm> get_compiled_gemm(queue_state& state,
                                                              const gemm_descriptor& descriptor) {
  return state.find_or_insert<gemm_plan_cache>(descriptor, [&] {
    return std::make_shared<const compiled_gemm>(compile_best_gemm_plan(state.device, descriptor));
  });
}

// Makes the queue's calls with `descriptor` run `plan`, until its cache is emptied. For tests and benchmarks.
inline void force_gemm_plan(queue_state& state, const gemm_descriptor& descriptor, const gemm_plan& plan) {
  auto compiled = std::make_shared<const compiled_gemm>(compile_gemm_plan(state.device, descriptor, plan));
  const std::lock_guard<std::mutex> lock(state.mutex);
  state.get_cache<gemm_plan_cache>()[descriptor] = std::move(compiled);
}

// Validates nothing. If it throws errc::kernel_failed, it has appended no launch.
inline void append_gemm(call_context& context, const gemm_call& call) {
  const gemm_problem problem = make_gemm_problem(context, call);
  const auto compiled = problem.descriptor.batch_count == 0
                            ? nullptr
                            : get_compiled_gemm(*context.settings.state, problem.descriptor);
  if (is_logging_enabled())
    context.log("m=", call.c.layout.rows, " n=", call.c.layout.cols, " k=", call.a.layout.cols,
                " batch=", call.c.batch.count, ": ",
                compiled ? describe_plan(problem.descriptor, compiled->plan) : "nothing to do");
  if (compiled) append_gemm_launches(context.commands, context.properties, problem, *compiled);
}

// C = factor C, as a product with k = 0.
inline void append_scaling(call_context& context, const untyped_coefficient& factor, const untyped_view& c) {
  const untyped_view a{nullptr, c.type, 0, {c.layout.rows, 0}, {}},
      b{nullptr, c.type, 0, {0, c.layout.cols}, {}};
  append_gemm(context, {context.routine, a, b, c, {0}, factor});
}

inline void append_call(call_context& context, const gemm_call& call) {
  validate_gemm(context, call);
  append_gemm(context, call);
}

}  // namespace gpublas::detail
