// The interface through which a queue runs its command lists on a stream of another API. OpenCL still
// compiles the kernels. detail/cuda/ has the implementation, so nothing else depends on CUDA's headers.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "call_settings.hpp"
#include "command_list.hpp"

namespace gpublas::detail {

// Kernels assume that a buffer is aligned. So a view of a device pointer is an offset from the multiple of
// this many bytes that precedes the pointer.
inline constexpr std::uintptr_t pointer_base_alignment = 256;

// Views and command lists hold a device address as a cl_mem with an odd value, which no OpenCL object has.
inline cl_mem make_pointer_handle(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never dereferenced
  return address == 0 ? nullptr : reinterpret_cast<cl_mem>(address << 1 | 1);
}
inline bool is_pointer_handle(cl_mem handle) { return (reinterpret_cast<std::uintptr_t>(handle) & 1) != 0; }
inline std::uintptr_t get_pointer_address(cl_mem handle) {
  return reinterpret_cast<std::uintptr_t>(handle) >> 1;
}

// A pointer as an aligned base, and an offset in elements.
struct pointer_base {
  // A misaligned pointer is its own base, and a negative offset stays as it is, so validation rejects both.
  pointer_base(const void* data, size_t element_bytes, index_t data_offset) {
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const std::uintptr_t skipped_bytes = address % element_bytes == 0 ? address % pointer_base_alignment : 0;
    handle = make_pointer_handle(address - skipped_bytes);
    offset = data_offset < 0 ? data_offset
                             : saturating_multiply_add(data_offset, 1,
                                                       static_cast<index_t>(skipped_bytes / element_bytes));
  }

  cl_mem handle;
  index_t offset;
};

// `value` is valid once `completion` is complete.
struct stream_read {
  std::shared_ptr<const host_value> value;
  std::shared_ptr<const stream_event> completion;
};

// Its functions throw stream_error.
class stream_executor {
 public:
  stream_executor() = default;
  stream_executor(const stream_executor&) = delete;
  stream_executor& operator=(const stream_executor&) = delete;
  virtual ~stream_executor() = default;

  // The bytes from `address` to the end of its allocation. Throws unless the stream's kernels can access it.
  // `name` is the operand's.
  virtual index_t get_capacity_bytes(const char* name, std::uintptr_t address) const = 0;
  // Throws if the stream's work is only being recorded, so that no result can be waited for.
  virtual void check_can_wait() const = 0;
  // Whether the stream is the same one on every thread, so that any thread can record a call's event later.
  virtual bool can_defer_events() const = 0;
  // If the driver fails, the event throws when it is used.
  virtual std::shared_ptr<const stream_event> record_event() const = 0;
  virtual void finish() const = 0;

  // Hold `mutex` for these three.
  virtual void load_kernels(const command_list& commands) = 0;
  virtual void enqueue_launches(const command_list& commands, const call_settings& settings) = 0;
  // Reads the 16 bytes at host_result_offset, after the launches.
  virtual stream_read enqueue_host_read() = 0;

  std::mutex mutex;
};

}  // namespace gpublas::detail
