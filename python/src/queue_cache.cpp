#include "queue_cache.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <vector>

#include "errors.hpp"
#include "gil.hpp"

namespace gpublas::python {
namespace {

constexpr size_t max_cached_queues = 8;
constexpr int opencl_device_index = -1;

struct cache_entry {
  int device_index;
  const void* handle;
  shared_queue queue;
};

// The most recently used entry is first. The cache is never destroyed, as drivers may be finalized earlier.
std::vector<cache_entry>& get_entries() {
  static auto& entries = *new std::vector<cache_entry>;
  return entries;
}

// Opening or releasing a queue may wait for the device, so neither holds the GIL.
template <class Opener>
shared_queue find_or_open_queue(int device_index, const void* handle, Opener open_queue) {
  std::vector<cache_entry>& entries = get_entries();
  const auto found = std::ranges::find_if(
      entries, [&](const cache_entry& x) { return x.device_index == device_index && x.handle == handle; });
  if (found != entries.end()) {
    std::rotate(entries.begin(), found, found + 1);
    return entries.front().queue;
  }
  gpublas_queue* opened = nullptr;
  {
    const gil_release unlocked;
    check_status(open_queue(&opened));
  }
  shared_queue queue(opened, gpublas_release_queue);
  entries.insert(entries.begin(), {device_index, handle, queue});
  if (entries.size() > max_cached_queues) {
    shared_queue evicted = std::move(entries.back().queue);
    entries.pop_back();
    const gil_release unlocked;
    evicted.reset();
  }
  return queue;
}

template <class... Parameters>
void call_cuda_driver(const char* name, Parameters... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  void* const function = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (function == nullptr)
    throw call_error(error_kind::runtime, "gpublas: cannot load ", name, " from libcuda.so.1");
  if (const int result = reinterpret_cast<int (*)(Parameters...)>(function)(arguments...); result != 0)
    throw call_error(error_kind::runtime, "gpublas: ", name, " returned the CUDA error ", result);
}

// A default stream belongs to the current context. The thread may have none, or that of another device.
gpublas_status wrap_stream_in_primary_context(int device_index, CUstream_st* stream, gpublas_queue** result) {
  int device = 0;
  void* context = nullptr;
  call_cuda_driver("cuDeviceGet", &device, device_index);
  call_cuda_driver("cuDevicePrimaryCtxRetain", &context, device);
  call_cuda_driver("cuCtxPushCurrent_v2", context);
  const gpublas_status status = gpublas_wrap_cuda_stream(stream, result);
  call_cuda_driver("cuCtxPopCurrent_v2", &context);
  call_cuda_driver("cuDevicePrimaryCtxRelease_v2", device);
  return status;
}

}  // namespace

shared_queue get_cuda_queue(int device_index, CUstream_st* stream) {
  return find_or_open_queue(device_index, stream, [&](gpublas_queue** result) {
    return wrap_stream_in_primary_context(device_index, stream, result);
  });
}

shared_queue get_opencl_queue(_cl_command_queue* command_queue) {
  return find_or_open_queue(opencl_device_index, command_queue, [&](gpublas_queue** result) {
    return gpublas_wrap_opencl_queue(command_queue, result);
  });
}

void clear_queue_cache() {
  std::vector<cache_entry> entries;
  entries.swap(get_entries());
  const gil_release unlocked;
  entries.clear();
}

void check_not_forked() {
  static bool is_forked = false;
  [[maybe_unused]] static const int registration = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  if (is_forked)
    throw call_error(error_kind::runtime,
                     "gpublas: this process was forked after gpublas had used a device, and drivers do not "
                     "survive a fork. Start it with multiprocessing's \"spawn\" or \"forkserver\" method");
}

}  // namespace gpublas::python
