// Moves host arrays to and from the default device, with the BLAS drop-in's buffer pool, pinned memory and
// tile pipeline. Call these functions without the GIL: they lock the device.
#pragma once

#include <memory>
#include <vector>

#include "array.hpp"

namespace gpublas::python {

// The strides of a compact copy of `host_array` whose axes have the same order in memory. A stride of 0 stays
// 0.
extents get_staged_strides(const array& host_array);

// The device memory of one call. Its destructor waits for the queue.
class host_staging {
 public:
  host_staging();
  host_staging(const host_staging&) = delete;
  host_staging& operator=(const host_staging&) = delete;
  ~host_staging();

  const gpublas_queue* get_queue() const;
  // Sets the memory of `x`, whose strides are not negative, to a new buffer.
  void allocate_buffer(array& x);
  // `staged` has a buffer of its own, and the strides from get_staged_strides().
  void upload_array(const array& host_array, const array& staged);
  void download_array(const array& staged, const array& host_array);

  // C = A B on host arrays with equal batch shapes, streamed in tiles. If that is impossible, or would not be
  // faster than copying the operands whole, it does nothing and returns false.
  bool try_streaming_product(const array& a, const array& b, const array& c);

  // Frees the device's memory once no call uses it.
  static void release_device();

 private:
  struct shared_device;

  std::shared_ptr<shared_device> device_;
  std::vector<std::shared_ptr<const void>> buffers_;
};

}  // namespace gpublas::python
