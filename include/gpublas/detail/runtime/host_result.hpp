// A scalar on its way from the device to the caller.
#pragma once

#include <memory>

#include "stream_executor.hpp"

namespace gpublas::detail {

// The target of a non-blocking read. If waiting fails, the read may still be pending, so the target is heap
// memory that the read's completion frees.
class host_result {
 public:
  host_result() = default;
  host_result(const host_result&) = delete;
  host_result& operator=(const host_result&) = delete;
  ~host_result() {
    if (pending_read.get() != nullptr)
      clSetEventCallback(pending_read.get(), CL_COMPLETE, delete_storage, storage_.release());
  }

  void* get_target() { return storage_->data(); }

  // Zeros if no read was enqueued.
  host_value wait_for_value() {
    if (pending_stream_read.completion) {
      pending_stream_read.completion->wait();
      return *pending_stream_read.value;
    }
    if (pending_read.get() != nullptr) pending_read.wait();
    pending_read = {};
    return *storage_;
  }

  bc::event pending_read;
  stream_read pending_stream_read;

 private:
  static void CL_CALLBACK delete_storage(cl_event, cl_int, void* data) {
    delete static_cast<host_value*>(data);
  }

  std::unique_ptr<host_value> storage_ = std::make_unique<host_value>();
};

}  // namespace gpublas::detail
