// gpublas devices
#include <gpublas/detail/gemm/families.hpp>
#include <gpublas/detail/runtime/state.hpp>
#include <iomanip>
#include <iostream>

#include "commands.hpp"

using namespace gb::detail;

namespace {

std::string describe_large_gemm(const gb::queue& q, gb::precision type) {
  const device_properties& properties = q.get_state().device->properties;
  if (is_double(type) && !properties.has_fp64) return "unsupported";
  const gb::index_t order = get_large_order(properties);
  gemm_descriptor descriptor = make_gemm_descriptor(type, type, order, order, order);
  descriptor.b.is_k_major = false;
  descriptor.math_mode = q.math();
  descriptor.workspace_limit = q.workspace_limit();
  descriptor.choice = find_tuned_choice(properties, *q.get_settings().tuning, descriptor);
  return describe_plan(descriptor, enumerate_gemm_plans(properties, descriptor).at(0));
}

}  // namespace

void tool::print_device(const gb::queue& q) {
  const bc::device& device = q.device();
  const device_properties& properties = q.get_state().device->properties;
  std::cout << "  driver     " << device.platform().name() << ", " << device.driver_version() << ", "
            << device.version();
  std::cout << "\n  kind       " << (properties.is_cpu ? "CPU" : "GPU") << " by " << device.vendor();
  if (properties.cuda_arch != 0)
    std::cout << ", compute capability " << properties.cuda_arch / 10 << '.' << properties.cuda_arch % 10;
  std::cout << "\n  compute    " << properties.compute_units << " units at " << properties.clock_ghz
            << " GHz, vectors of " << properties.float_vector_width << " floats, work-groups up to "
            << properties.max_work_group_size;
  std::cout << "\n  memory     " << (properties.local_memory_bytes >> 10) << " KiB local, buffers up to "
            << (properties.max_buffer_bytes >> 20) << " MiB\n";
  for (const gb::precision type : floating_point_types)
    std::cout << (type == floating_point_types[0] ? "  large gemm " : "             ") << std::left
              << std::setw(16) << get_name(type) << describe_large_gemm(q, type) << '\n';
  std::cout << "  tuning     " << q.get_settings().tuning->entries.size() << " entries, from "
            << format_path(gb::tuning::default_file()) << '\n';
}

int tool::list_devices(const bc::device& default_device, gb::math mode) {
  int index = 0, exit_status = 0;
  for (const bc::device& device : get_all_devices()) {
    std::cout << index++ << ": " << device.name() << (device == default_device ? " (the default)\n" : "\n");
    try {
      print_device(gb::queue(device).math(mode));
    } catch (const gb::error& failure) {
      std::cout << "  " << failure.what() << '\n';
      exit_status = 1;
    }
  }
  return exit_status;
}
