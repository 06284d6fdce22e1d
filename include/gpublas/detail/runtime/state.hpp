// What the handles of one device, and of one command queue, share. It lives as long as any handle does.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <typeinfo>
#include <utility>

#include "../core/data_type.hpp"
#include "call_settings.hpp"
#include "default_context.hpp"
#include "devices.hpp"
#include "launch_failures.hpp"
#include "program_cache.hpp"
#include "stream_executor.hpp"

namespace gpublas::detail {

// The live states, by the OpenCL handles that they belong to. It holds only weak pointers.
struct state_registry {
  using key = std::pair<const void*, const void*>;

  static state_registry& get_instance() {
    static auto* const instance =
        new state_registry;  // queues may be created after static destructors have run
    return *instance;
  }

  template <class State, class Factory>
  std::shared_ptr<State> find_or_insert(const key& handles, Factory&& make_state) {
    const std::lock_guard<std::recursive_mutex> lock(mutex);
    if (const auto found = states.find(handles); found != states.end())
      if (const auto state = found->second.lock()) return std::static_pointer_cast<State>(state);
    for (auto it = states.begin(); it != states.end();)
      it = it->second.expired() ? states.erase(it) : std::next(it);
    const default_float_environment float_environment;
    std::shared_ptr<State> state = make_state();
    states.emplace(handles, state);
    return state;
  }

  std::recursive_mutex mutex;  // creating one state may look up another
  std::map<key, std::weak_ptr<void>> states;
};

struct device_state {
  device_state(const bc::context& owning_context, const bc::device& target_device)
      : context(owning_context),
        device(target_device),
        properties(query_device_properties(device)),
        programs(context, device, properties.defers_code_generation) {}

  bc::context context;
  bc::device device;
  device_properties properties;
  program_cache programs;
  launch_failures failures;
  std::atomic<unsigned> disabled_ptx_features{0}, validated_ptx_features{0};
  std::unique_ptr<default_context> context_reference;  // set if the library opened a queue on `context`

  std::mutex tuning_mutex;
  std::shared_ptr<const tuning_table> default_tuning;  // the first gpublas::queue loads it
};

inline void check_type_support(const char* routine, const device_state& device, data_type type) {
  if (is_double(type) && !device.properties.has_fp64)
    throw_error(errc::unsupported, routine, device.device.name(), " has no double precision");
}

inline std::shared_ptr<device_state> get_device_state(const bc::context& context, const bc::device& device) {
  return state_registry::get_instance().find_or_insert<device_state>(
      {context.get(), device.id()}, [&] { return std::make_shared<device_state>(context, device); });
}

struct queue_state {
  queue_state(bc::command_queue command_queue, std::shared_ptr<device_state> shared_device)
      : queue(std::move(command_queue)),
        device(std::move(shared_device)),
        is_out_of_order((queue.get_properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0),
        is_profiling((queue.get_properties() & CL_QUEUE_PROFILING_ENABLE) != 0) {}
  queue_state(std::shared_ptr<stream_executor> executor, std::shared_ptr<device_state> shared_device)
      : device(std::move(shared_device)), stream(std::move(executor)) {}

  // Without one, the queue accepts no OpenCL buffer or event.
  bool has_command_queue() const { return queue.get() != nullptr; }

  // This queue's instance of `Cache`, which is emptied when a kernel is disabled or enabled. Hold `mutex`.
  template <class Cache>
  Cache& get_cache() {
    if (const unsigned version = device->failures.get_version();
        std::exchange(cache_version, version) != version)
      caches.clear();
    std::shared_ptr<void>& cache = caches[&typeid(Cache)];
    if (!cache) cache = std::make_shared<Cache>();
    return *static_cast<Cache*>(cache.get());
  }

  // The value for `key` in the map `Cache`. A missing one comes from `make_value`, which runs without the
  // lock.
  template <class Cache, class Factory>
  typename Cache::mapped_type find_or_insert(const typename Cache::key_type& key, Factory&& make_value) {
    constexpr size_t max_entry_count = 4096;
    std::unique_lock<std::mutex> lock(mutex);
    const Cache& before = get_cache<Cache>();
    if (const auto found = before.find(key); found != before.end()) return found->second;
    const unsigned version = cache_version;
    lock.unlock();
    typename Cache::mapped_type value = make_value();
    lock.lock();
    auto& after = get_cache<Cache>();
    if (after.size() >= max_entry_count) after.clear();
    if (cache_version == version) after.emplace(key, value);
    return value;
  }

  // Whether every launch gets an event. Otherwise a marker is enqueued only for a caller that keeps its
  // result.
  bool creates_events() const {
    return is_out_of_order || is_profiling || !device->properties.has_costly_events;
  }

  // Must precede any further command, or the last call's event would cover that too. Hold `mutex`.
  void enqueue_pending_marker() noexcept {
    deferred_marker* marker = std::exchange(pending_marker, nullptr);
    if (marker == nullptr) return;
    if (has_command_queue()) {
      marker->status = clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker->event.get());
      return;
    }
    try {
      marker->event_on_stream = stream->record_event();
    } catch (const std::bad_alloc&) {
      marker->status = CL_OUT_OF_HOST_MEMORY;
    }
  }

  // Commands that are already enqueued keep the buffers alive. Hold `mutex`.
  void release_scratch_buffers() {
    workspace = counters = bc::buffer();
    workspace_bytes = 0;
    workspace_user = {};
  }

  bc::command_queue queue;
  std::shared_ptr<device_state> device;
  std::shared_ptr<stream_executor> stream;  // if set, it runs the launches instead of `queue`
  bool is_out_of_order = false, is_profiling = false;
  bool is_dry_run = false;  // calls only compile: see warm_up()

  std::mutex mutex;  // guards what follows, and the arguments of cached kernels
  bc::buffer workspace, counters;
  index_t workspace_bytes = 0;
  bc::event workspace_user;  // on an out-of-order queue, the last command that used `workspace` or `counters`
  deferred_marker* pending_marker = nullptr;
  unsigned cache_version = 0;  // of device->failures
  std::map<const std::type_info*, std::shared_ptr<void>> caches;
};

inline std::shared_ptr<queue_state> get_queue_state(const bc::command_queue& queue) {
  return state_registry::get_instance().find_or_insert<queue_state>({queue.get(), nullptr}, [&] {
    return std::make_shared<queue_state>(queue, get_device_state(queue.get_context(), queue.get_device()));
  });
}

// Boost.Compute's constructor would call OpenCL 2.0, which older loaders lack.
inline bc::command_queue create_command_queue(const device_state& device) {
  cl_int status = CL_SUCCESS;
  BOOST_COMPUTE_DISABLE_DEPRECATED_DECLARATIONS();
  cl_command_queue queue = clCreateCommandQueue(device.context, device.device.id(), 0, &status);
  BOOST_COMPUTE_ENABLE_DEPRECATED_DECLARATIONS();
  check_status(status);
  return bc::command_queue(queue, false);
}

// Queues that the library opens on one device share a context, and so their buffers, events and programs.
inline std::shared_ptr<device_state> get_default_device_state(const bc::device& device) {
  return state_registry::get_instance().find_or_insert<device_state>({nullptr, device.id()}, [&] {
    auto reference = std::make_unique<default_context>(device);
    auto state = get_device_state(reference->get_context(), device);
    state->context_reference = std::move(reference);
    return state;
  });
}

inline std::shared_ptr<queue_state> open_queue(const bc::device& device) {
  const auto shared_device = get_default_device_state(device);
  return get_queue_state(create_command_queue(*shared_device));
}

}  // namespace gpublas::detail
