// Replaces cuda.cpp in a build without CUDA's headers.
#include "handles.hpp"

namespace {

template <class Handle>
gpublas_status reject_cuda(const char* routine, Handle** result) {
  return gpublas::c_api::return_handle(routine, result, [&]() -> Handle* {
    gpublas::detail::throw_error(gpublas::errc::unsupported, routine,
                                 "libgpublas was built without CUDA's headers; set -Dnvidia_toolkit");
  });
}

}  // namespace

gpublas_status gpublas_wrap_cuda_stream(CUstream_st*, gpublas_queue** result) {
  return reject_cuda("wrap_cuda_stream", result);
}

gpublas_status gpublas_add_cuda_dependency(gpublas_queue*, CUevent_st* dependency) {
  return reject_cuda("add_cuda_dependency", &dependency);
}

gpublas_status gpublas_get_cuda_event(const gpublas_event*, CUevent_st** result) {
  return reject_cuda("get_cuda_event", result);
}
