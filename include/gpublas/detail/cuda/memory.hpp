// The device memory and pinned host memory that the CUDA executor owns.
#pragma once

#include <memory>
#include <utility>

#include "../runtime/call_settings.hpp"
#include "driver.hpp"

namespace gpublas::detail {

// Its destructor waits for the device, as cuMemFree does.
class device_memory {
 public:
  device_memory() = default;
  // `context` must be current.
  device_memory(const context_identity& context, index_t bytes) : context_(context), bytes_(bytes) {
    const relaxed_capture_scope relaxed_capture(get_cuda_driver());
    const CUresult result =
        get_cuda_driver().allocate_memory.call_unchecked(&address_, static_cast<size_t>(bytes));
    if (result != CUDA_SUCCESS)
      throw stream_error(errc::cuda, "cannot allocate ", bytes,
                         " bytes of scratch memory: ", get_result_name(result));
  }
  device_memory(device_memory&& other) noexcept { *this = std::move(other); }
  device_memory& operator=(device_memory&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(address_, other.address_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~device_memory() { release_object(context_, &cuda_driver::free_memory, address_); }

  CUdeviceptr get_address() const { return address_; }
  index_t get_bytes() const { return bytes_; }

  // Frees it after the work on `stream`, which is not being captured. That waits only on a device without
  // stream-ordered allocation.
  void free_after(CUstream stream) {
    device_memory previous = std::move(*this);
    const relaxed_capture_scope relaxed_capture(get_cuda_driver());
    if (previous.address_ != 0 &&
        get_cuda_driver().enqueue_free.call_unchecked(previous.address_, stream) == CUDA_SUCCESS)
      previous.address_ = 0;
  }

 private:
  context_identity context_;
  CUdeviceptr address_ = 0;
  index_t bytes_ = 0;
};

// A target that a read from the device can fill without blocking the host. `context` must be current.
inline std::shared_ptr<host_value> allocate_pinned_value(const context_identity& context) {
  const relaxed_capture_scope relaxed_capture(get_cuda_driver());
  void* memory = nullptr;
  get_cuda_driver().allocate_pinned_memory(&memory, sizeof(host_value));
  return {static_cast<host_value*>(memory),
          [context](host_value* value) { release_object(context, &cuda_driver::free_pinned_memory, value); }};
}

// The internal buffers of command lists that run one after another.
struct scratch_buffers {
  device_memory workspace, counters, table;
  bool are_counters_zero = false;
};

}  // namespace gpublas::detail
