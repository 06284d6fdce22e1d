// Fault injection. The test program defines OpenCL functions that interpose on those of the ICD loader.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "queues.hpp"

namespace test {

// During the lifetime of a hook, its callback runs for each OpenCL call of one kind.
template <class Signature>
class hook {
 public:
  explicit hook(std::function<Signature> callback) { active = std::move(callback); }
  hook(const hook&) = delete;
  hook& operator=(const hook&) = delete;
  ~hook() { active = nullptr; }

  inline static std::function<Signature> active;
};

// The callback receives the kernel and work-group size of each launch.
enum class launch_fault { none, out_of_resources, invalid_group_size, skipped };
using faulty_launches = hook<launch_fault(const boost::compute::kernel&, size_t)>;

// The callback receives the name of each function that can fail, and returns an error status or CL_SUCCESS.
using faulty_calls = hook<int(const std::string&)>;

// The callback may modify the source of each program.
using faulty_sources = hook<void(std::string&)>;

// The callback receives the handle and parameter name of each device or platform query, and may return the
// bytes of the result.
using fake_info = hook<std::optional<std::string>(const void*, unsigned)>;

// The callback returns a device handle, which is listed before the platform's own devices.
using fake_first_device = hook<void*()>;

// The callback receives the command queue, kernel, global size and local size of each launch.
using launch_observer = hook<void(cl_command_queue, const bc::kernel&, size_t, size_t)>;

struct kernel_launch {
  std::string kernel_name;
  index_t group_count, group_size;
};

// Runs `make_calls`, and returns the kernel launches that it enqueues on `q`.
std::vector<kernel_launch> record_launches(const gb::queue& q, const std::function<void()>& make_calls);

}  // namespace test
