// The device under test, queues on it, and access to their internal state.
#pragma once

#include <functional>
#include <future>
#include <gpublas/detail/core/device_properties.hpp>
#include <gpublas/queue.hpp>

#include "common.hpp"

namespace bc = boost::compute;

namespace test {

// One queue on the device under test, which lives until release_shared_queues().
const gb::queue& get_shared_queue();
// A queue on the same device that plans for a GPU without PTX, so that the portable kernels run on every
// device.
const gb::queue& get_portable_queue();
// Must run while the driver is still loaded.
void release_shared_queues();

// These reach the device's own kernels and the portable GPU kernels.
inline std::vector<gb::queue> get_shared_and_portable_queues() {
  return {get_shared_queue(), get_portable_queue()};
}

gb::queue make_queue(const bc::context& context, cl_command_queue_properties properties = 0);
// A queue in a new context, so that no program or plan is cached.
gb::queue make_cold_queue();
// A cold queue that plans as get_portable_queue() does.
gb::queue make_cold_portable_queue();
// A cold queue that plans for the device properties of `model`, but with `compute_units` compute units.
gb::queue make_queue_with_compute_units(const gb::queue& model, int compute_units);

// The properties that the planners see. A test may change those of a cold queue before its first call.
gb::detail::device_properties& get_properties(const gb::queue& q = get_shared_queue());
// The number of programs that were compiled from source in the context of `q`.
int get_build_count(const gb::queue& q);
// The size of the workspace that `q` has allocated.
index_t get_workspace_bytes(const gb::queue& q);

// Polls `condition` until it is true, and returns false if `timeout` passes first.
bool wait_until(const std::function<bool()>& condition, std::chrono::seconds timeout);
// Drivers release the references of a command shortly after it completes.
bool wait_for_reference_count(const bc::context& context, cl_uint expected_count);

// Oclgrind interprets every instruction, so on it tests make fewer and smaller calls, on one thread.
bool is_on_oclgrind();
// The number of calls for a test that makes `calls_per_round` on a real device.
int scale_call_count(int calls_per_round);
// `size`, or on Oclgrind a size of at most `max_size` with the same remainder modulo 8.
index_t clamp_size_for_oclgrind(index_t size, index_t max_size);
std::launch get_thread_launch_policy();

}  // namespace test
