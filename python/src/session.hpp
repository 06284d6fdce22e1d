// One call from Python: its operands, its queue, and the temporary arrays of its steps.
#pragma once

#include <atomic>
#include <boost/container/small_vector.hpp>
#include <span>

#include "errors.hpp"
#include "gil.hpp"
#include "host_staging.hpp"
#include "opencl_order.hpp"

namespace gpublas::python {

struct operand {
  const char* name;
  nb::handle object;
  bool is_output = false;
};

// A benchmark raises it to time the native calls without the Python call around them.
inline std::atomic<int> step_repeat_count = 1;

// Its functions need the GIL, and release it while they wait or enqueue.
class session {
 public:
  // The operands must come from one library and be on one device. No driver is used before the first step.
  session(std::string_view routine, std::span<const operand> operands);
  session(const session&) = delete;
  session& operator=(const session&) = delete;
  ~session();

  template <class... Arguments>
  [[noreturn]] void reject(error_kind kind, const Arguments&... arguments) const {
    throw call_error(kind, "gpublas.", routine_, ": ", arguments...);
  }

  nb::handle get_adapter() const { return library_->adapter; }
  // The operand whose device, queue and allocator the results get.
  nb::handle get_prototype() const { return arrays_[prototype_index_].object; }
  const library_array& get_operand(size_t index) const { return arrays_[index]; }
  bool is_staged() const { return space_ == memory_space::host; }
  host_staging& get_staging();

  // The operand, or else a copy of it with this type. It may be in host memory.
  array convert_operand(size_t index, gpublas_type type);
  // A new row-major array of the library. It may be in host memory.
  library_array allocate_result(const extents& shape, gpublas_type type);
  // A temporary array on the device.
  array allocate_array(const extents& shape, gpublas_type type, bool is_column_major = false);

  // `x` if it is on the device, or else a copy there.
  array load_array(const array& x);
  // The same with a matrix layout, which is column-major if that is required.
  array load_matrix(const array& x, bool requires_column_major = false);
  // Both have the same shape and type. `source` is on the device, and `destination` may be in host memory.
  void copy_array(array source, array destination);
  // An array of the library with the contents of `x`, which no later step may change. It is no operand.
  nb::object export_array(const array& x);
  // Tells the library that the steps so far have written `object`.
  void mark_written(nb::handle object);

  // Calls step(queue, address for its event), which returns the status of a routine of the C API.
  template <class Step>
  gpublas_status try_step(Step&& step) {
    const gpublas_queue* const queue = get_queue();
    gpublas_event* done = nullptr;
    gpublas_status status{};
    {
      const gil_release unlocked;
      for (int i = 1; i < step_repeat_count; ++i) step(queue, nullptr);
      status = step(queue, order_ ? &done : nullptr);
    }
    if (order_) order_->record_step(done);
    return status;
  }
  template <class Step>
  void run_step(Step&& step) {
    check_status(try_step(step));
  }

  // Frees the temporary arrays. The destructor does too, but cannot report a failure.
  void close();

 private:
  void import_operand(const operand& source);
  library_array& add_array(nb::object object);
  const gpublas_queue* get_queue();
  array allocate_staged_array(array layout);
  void copy_on_device(array source, array destination);

  std::string routine_;
  const library* library_ = nullptr;
  memory_space space_ = memory_space::host;
  boost::container::small_vector<library_array, 4> arrays_;  // the operands, and then those that steps add
  size_t prototype_index_ = 0, ordered_array_count_ = 0;
  // The first step sets the one for `space_`.
  std::optional<host_staging> staging_;
  std::optional<opencl_order> order_;
  shared_queue cuda_queue_;
};

}  // namespace gpublas::python
