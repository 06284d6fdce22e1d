// The operand buffers of a backend that runs on an OpenCL queue.
#pragma once

#include <gpublas/queue.hpp>

#include "backend.hpp"

namespace bench {

class opencl_backend : public backend {
 public:
  explicit opencl_backend(gpublas::queue q) : q_(std::move(q)) {}

  void allocate_buffer(buffer_id id, index_t byte_count) override {
    buffers_[id] = boost::compute::buffer(q_.context(), byte_count);
  }
  void write_buffer(buffer_id id, index_t byte_offset, const void* source, index_t byte_count) override {
    q_.command_queue().enqueue_write_buffer(buffers_[id], byte_offset, byte_count, source);
  }
  void read_buffer(buffer_id id, index_t byte_offset, void* destination, index_t byte_count) override {
    q_.command_queue().enqueue_read_buffer(buffers_[id], byte_offset, byte_count, destination);
  }
  void copy_prefix(buffer_id source, buffer_id id, index_t byte_offset, index_t byte_count) override {
    q_.command_queue().enqueue_copy_buffer(buffers_[source], buffers_[id], 0, byte_offset, byte_count);
  }
  void wait_until_idle() override { q_.finish(); }

 protected:
  gpublas::queue q_;
  boost::compute::buffer buffers_[4];
};

}  // namespace bench
