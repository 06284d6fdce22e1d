// gpublas check
#include <gpublas/detail/tuner/workloads.hpp>
#include <iomanip>
#include <iostream>

#include "commands.hpp"

using namespace gb::detail;

namespace {

std::vector<workload_spec> make_checks(const device_properties& properties, gb::precision type,
                                       gb::math mode) {
  constexpr gb::index_t operand_bytes = 24 << 20;
  std::vector<workload_spec> specs;
  for (const family_descriptor& family : tuning_families) {
    if (properties.is_cpu && &family == find_family(pack_family::name))
      continue;  // CPUs do not use that kernel
    for (const workload_spec& spec : make_workload_specs(family, type, operand_bytes)) specs.push_back(spec);
  }
  for (const tuning_shape& shape : {tuning_shape{1024, 1024, 1024, false, false, mode},
                                    {77, 55, 33, true, true, mode},
                                    {40, 24, 20000, false, false, mode},
                                    {1501, 1300, 8, true, false, mode}})
    specs.push_back(make_gemm_spec(type, shape));
  return specs;
}

// Prints one line, and returns whether the check passed.
bool run_check(const gb::queue& q, const workload_spec& spec) {
  std::cout << std::left << std::setw(46) << get_name(spec) << std::flush;
  try {
    workload call(q, spec);
    const bool is_correct = call.verify(q);
    const std::string plan =
        spec.is_gemm() ? "  " + describe_plan(call.get_gemm_descriptor(q), call.get_gemm_plan(q)) : "";
    std::cout << (is_correct ? "ok" : "WRONG") << plan << '\n';
    return is_correct;
  } catch (const gb::error& failure) {
    std::cout << "FAILED  " << failure.what() << '\n';
    return false;
  }
}

}  // namespace

int tool::run_checks(const gb::queue& q, const std::vector<gb::precision>& precisions) {
  const device_state& device = *q.get_state().device;
  std::cout << "gpublas " GPUBLAS_VERSION_STRING " on " << q.device().name() << '\n';
  print_device(q);
  int pass_count = 0, failure_count = 0;
  for (const gb::precision type : precisions)
    for (const workload_spec& spec : make_checks(device.properties, type, q.math()))
      ++(run_check(q, spec) ? pass_count : failure_count);
  if (device.disabled_ptx_features != 0)
    std::cout << "Some PTX features are disabled. GPUBLAS_LOG=1 prints the reason.\n";
  std::cout << pass_count << " passed, " << failure_count << " failed\n" << std::flush;
  return failure_count == 0 ? 0 : 1;
}
