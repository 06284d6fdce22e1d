// The C API's queues and events, apart from CUDA's.
#include "handles.hpp"

namespace gb = gpublas;
using namespace gb::c_api;

gpublas_status gpublas_create_queue(gpublas_queue** result) {
  return return_handle("create_queue", result, [] { return new gpublas_queue; });
}

gpublas_status gpublas_wrap_opencl_queue(cl_command_queue command_queue, gpublas_queue** result) {
  return return_handle("wrap_opencl_queue", result,
                       [&] { return new gpublas_queue{gb::queue{command_queue}}; });
}

gpublas_status gpublas_copy_queue(const gpublas_queue* q, gpublas_queue** result) {
  return return_handle("copy_queue", result,
                       [&] { return new gpublas_queue(require_pointer("copy_queue", "q", q)); });
}

void gpublas_release_queue(gpublas_queue* q) { delete q; }

gpublas_status gpublas_set_math(gpublas_queue* q, gpublas_math mode) {
  return update_queue("set_math", q, [&](const gb::queue& current) {
    return current.math(convert_enum("set_math", "mode", mode, gb::math::native_double));
  });
}

gpublas_status gpublas_set_workspace_limit(gpublas_queue* q, int64_t bytes) {
  return update_queue("set_workspace_limit", q,
                      [&](const gb::queue& current) { return current.workspace_limit(bytes); });
}

gpublas_status gpublas_set_tuning_file(gpublas_queue* q, const char* path) {
  return update_queue("set_tuning_file", q, [&](const gb::queue& current) {
    return current.tuning(gb::tuning::load(&require_pointer("set_tuning_file", "path", path)));
  });
}

gpublas_status gpublas_add_dependency(gpublas_queue* q, const gpublas_event* dependency) {
  return update_queue("add_dependency", q, [&](const gb::queue& current) {
    return current.after(require_pointer("add_dependency", "dependency", dependency).value);
  });
}

gpublas_status gpublas_add_opencl_dependency(gpublas_queue* q, cl_event dependency) {
  return update_queue("add_opencl_dependency", q,
                      [&](const gb::queue& current) { return current.after(dependency); });
}

gpublas_status gpublas_get_opencl_queue(const gpublas_queue* q, cl_command_queue* result) {
  return return_handle("get_opencl_queue", result, [&] {
    return require_pointer("get_opencl_queue", "q", q).value.command_queue().get();
  });
}

gpublas_status gpublas_finish(const gpublas_queue* q) {
  return translate_exceptions([&] { require_pointer("finish", "q", q).value.finish(); });
}

gpublas_status gpublas_wait_for_event(const gpublas_event* event) {
  return translate_exceptions([&] { require_pointer("wait_for_event", "event", event).value.wait(); });
}

gpublas_status gpublas_get_opencl_event(const gpublas_event* event, cl_event* result) {
  return return_handle("get_opencl_event", result,
                       [&] { return require_pointer("get_opencl_event", "event", event).value.get(); });
}

void gpublas_release_event(gpublas_event* event) { delete event; }
