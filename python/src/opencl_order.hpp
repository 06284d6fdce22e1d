// Orders the steps of one call on a PyOpenCL queue after the events of its operands, and after each other.
#pragma once

#include "library.hpp"
#include "queue_cache.hpp"

namespace gpublas::python {

// Whether the buffer of `operand`, if it has one, is in the context of `command_queue`.
bool is_in_context(const library_array& operand, _cl_command_queue* command_queue);

class opencl_order {
 public:
  explicit opencl_order(_cl_command_queue* command_queue);

  const gpublas_queue* get_queue() const { return queue_.get(); }
  // Later steps wait for the events of `operand`, and for its queue if that is another.
  void wait_for_array(const library_array& operand);
  // Takes ownership of `done`, which may be null.
  void record_step(gpublas_event* done);
  // The event that covers all steps so far, or null.
  _cl_event* get_last_event() const;
  // Whether the memory of an operand could be freed or reused during the steps, if Python dropped the array.
  bool needs_retention() const { return needs_retention_; }

 private:
  void add_dependency(_cl_event* dependency);

  _cl_command_queue* command_queue_;
  shared_queue queue_;
  std::unique_ptr<gpublas_event, decltype(&gpublas_release_event)> last_event_{nullptr,
                                                                               gpublas_release_event};
  bool is_in_order_, needs_retention_, is_queue_copied_ = false;
};

}  // namespace gpublas::python
