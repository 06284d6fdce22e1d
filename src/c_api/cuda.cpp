// The C API's CUDA streams and events.
#include <gpublas/cuda.hpp>

#include "handles.hpp"

namespace gb = gpublas;
using namespace gb::c_api;

gpublas_status gpublas_wrap_cuda_stream(CUstream stream, gpublas_queue** result) {
  return return_handle("wrap_cuda_stream", result, [&] { return new gpublas_queue{gb::queue{stream}}; });
}

gpublas_status gpublas_add_cuda_dependency(gpublas_queue* q, CUevent dependency) {
  return update_queue("add_cuda_dependency", q,
                      [&](const gb::queue& current) { return current.after(dependency); });
}

gpublas_status gpublas_get_cuda_event(const gpublas_event* event, CUevent* result) {
  return return_handle("get_cuda_event", result,
                       [&] { return gb::to_cuda(require_pointer("get_cuda_event", "event", event).value); });
}
