// The module gpublas._core. gpublas/_core.pyi describes it.
#include <gpublas/version.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "session.hpp"

namespace gpublas::python {
namespace {

void translate_error(const std::exception_ptr& exception, void* runtime_error_type) {
  try {
    std::rethrow_exception(exception);
  } catch (const call_error& failure) {
    PyObject* const types[] = {PyExc_TypeError, PyExc_ValueError, PyExc_MemoryError,
                               static_cast<PyObject*>(runtime_error_type)};
    PyErr_SetString(types[static_cast<int>(failure.kind)], failure.what());
  }
}

void bind_error(nb::module_& module) {
  PyObject* const type = PyErr_NewExceptionWithDoc(
      "gpublas.Error", "A driver is missing or has failed, or the device cannot run the call.",
      PyExc_RuntimeError, nullptr);
  if (type == nullptr) throw nb::python_error();
  module.attr("Error") = nb::handle(type);
  nb::register_exception_translator(translate_error, type);
}

// A method that returns a copy of the array to which `modifier` was applied.
template <class... Parameters>
auto make_view_method(void (array::*modifier)(Parameters...)) {
  return [modifier](array x, Parameters... arguments) {
    (x.*modifier)(arguments...);
    return x;
  };
}

void bind_array(nb::module_& module) {
  nb::class_<array>(module, "Array")
      .def_prop_ro("shape", [](const array& x) { return to_tuple(x.shape); })
      .def_prop_ro("strides", [](const array& x) { return to_tuple(x.strides); })
      .def_prop_ro("type", [](const array& x) { return int{x.type}; })
      .def("insert_axis", make_view_method(&array::insert_axis))
      .def("swap_axes", make_view_method(&array::swap_axes))
      .def("select_index", make_view_method(&array::select_index))
      .def("slice_axis", make_view_method(&array::slice_axis))
      .def("broadcast_batch",
           [](array x, nb::handle batch_shape, int core_rank) {
             x.broadcast_batch(to_extents(batch_shape), core_rank);
             return x;
           })
      .def("reinterpret", [](array x, nb::handle shape, nb::handle strides, int type) {
        x.shape = to_extents(shape);
        x.strides = to_extents(strides);
        x.type = static_cast<gpublas_type>(type);
        return x;
      });
}

void bind_session(nb::module_& module) {
  nb::class_<session>(module, "Session")
      .def("__init__",
           [](session* memory, const std::string& routine, const nb::dict& objects) {
             std::vector<operand> operands;
             for (const auto& [name, object] : objects)
               operands.push_back({nb::cast<const char*>(name), object});
             new (memory) session(routine, operands);
           })
      .def_prop_ro("adapter", &session::get_adapter)
      .def_prop_ro("prototype", &session::get_prototype)
      .def("get_operand", [](const session& call, size_t index) { return call.get_operand(index).object; })
      .def("load_operand",
           [](session& call, size_t index, int type) {
             return call.load_array(call.convert_operand(index, static_cast<gpublas_type>(type)));
           })
      .def("allocate_array",
           [](session& call, nb::handle shape, int type, bool is_column_major) {
             return call.allocate_array(to_extents(shape), static_cast<gpublas_type>(type), is_column_major);
           })
      .def("copy_array", &session::copy_array)
      .def("export_array", &session::export_array)
      .def("close", &session::close);
}

void release_memory() {
  check_not_forked();
  clear_queue_cache();
  const gil_release unlocked;
  host_staging::release_device();
}

}  // namespace
}  // namespace gpublas::python

NB_MODULE(_core, module) {
  using namespace gpublas::python;
  // The caches hold the adapters, and through them this module's functions, until the process ends.
  nb::set_leak_warnings(false);
  module.attr("__version__") = GPUBLAS_VERSION_STRING;
  bind_error(module);
  bind_array(module);
  bind_session(module);
  bind_matmul(module);
  bind_routines(module);
  module.def("set_step_repeat_count", [](int count) { step_repeat_count = count; });
  module.def("release_memory", release_memory,
             "Free the workspaces, buffers and kernels that gpublas keeps between calls.");
}
