// Calls the adapter of an array library, which is an instance of Library in gpublas/_libraries.py.
#pragma once

#include <nanobind/nanobind.h>

#include "array.hpp"
#include "dlpack.hpp"

namespace gpublas::python {

namespace nb = nanobind;

nb::tuple to_tuple(const extents& values);
extents to_extents(nb::handle tuple);
// As Python's str().
inline std::string to_text(nb::handle object) { return nb::str(object).c_str(); }

template <class T>
T* to_pointer(nb::handle address) {
  return reinterpret_cast<T*>(nb::cast<std::uintptr_t>(address));  // NOLINT(performance-no-int-to-ptr)
}

// An array of a library. `command_queue` and `events` are set for PyOpenCL only.
struct library_array {
  nb::object object;
  array view;
  _cl_command_queue* command_queue = nullptr;
  nb::object events = {};
  bool is_new = false;  // the current call has allocated it
};

// Instances last until the process ends. Use them with the GIL.
class library {
 public:
  explicit library(nb::handle python_adapter);

  // Null if `object` is neither an array of a known library nor something that NumPy converts to one.
  static const library* find(nb::handle object);

  // `object` is a result of one of the adapter's methods.
  library_array describe(nb::object object) const;
  CUstream_st* get_current_stream(int device_index) const;

  // The adapter, and those of its methods that every call uses.
  const nb::object adapter, prepare, allocate, mark_written;

 private:
  const nb::object describe_, is_conjugated_, get_stream_;
  const dlpack::exchange_api* exchange_api_ = nullptr;
};

}  // namespace gpublas::python
