// The functions of the CUDA driver. They are loaded at the first use, so a program starts without the driver.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <dlfcn.h>

#include "../../error.hpp"

#if CUDA_VERSION < 12000
#error "gpublas/cuda.hpp needs the headers of CUDA 12.0 or later"
#endif

namespace gpublas::detail {

// A library of NVIDIA's driver. It is never unloaded.
class driver_library {
 public:
  explicit driver_library(const char* file_name)
      : file_name_(file_name), handle_(dlopen(file_name, RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw stream_error(errc::no_device, "cannot load NVIDIA's driver: ", dlerror());
  }

  void* get_symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr)
      throw stream_error(errc::unsupported, file_name_, " lacks ", name,
                         "; a driver for CUDA 12.0 or later is needed");
    return address;
  }

 private:
  const char* file_name_;
  void* handle_;
};

inline const char* get_result_name(CUresult result);

// Calling it throws if the result is not CUDA_SUCCESS.
template <class Pointer>
class driver_function {
 public:
  driver_function(const driver_library& library, const char* name)
      : call_unchecked(reinterpret_cast<Pointer>(library.get_symbol(name))), name_(name) {}

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    check_result(call_unchecked(arguments...));
  }

  void check_result(CUresult result) const {
    if (result != CUDA_SUCCESS) throw stream_error(errc::cuda, name_, " returned ", get_result_name(result));
  }

  const Pointer call_unchecked;

 private:
  const char* name_;
};

// Each symbol has the signature of its versioned type, whatever the version of the headers.
struct cuda_driver {
  template <class Pointer>
  using function = const driver_function<Pointer>;

  const driver_library library{"libcuda.so.1"};
  function<PFN_cuGetErrorName_v6000> get_error_name{library, "cuGetErrorName"};
  function<PFN_cuDeviceGetAttribute_v2000> get_device_attribute{library, "cuDeviceGetAttribute"};
  function<PFN_cuDeviceGetUuid_v11040> get_device_uuid{library, "cuDeviceGetUuid_v2"};
  function<PFN_cuCtxGetCurrent_v4000> get_current_context{library, "cuCtxGetCurrent"};
  function<PFN_cuCtxPushCurrent_v4000> push_context{library, "cuCtxPushCurrent_v2"};
  function<PFN_cuCtxPopCurrent_v4000> pop_context{library, "cuCtxPopCurrent_v2"};
  function<PFN_cuCtxGetId_v12000> get_context_id{library, "cuCtxGetId"};
  function<PFN_cuCtxGetDevice_v2000> get_context_device{library, "cuCtxGetDevice"};
  function<PFN_cuModuleLoadDataEx_v2010> load_module{library, "cuModuleLoadDataEx"};
  function<PFN_cuModuleUnload_v2000> unload_module{library, "cuModuleUnload"};
  function<PFN_cuModuleGetFunction_v2000> get_function{library, "cuModuleGetFunction"};
  function<PFN_cuFuncSetAttribute_v9000> set_function_attribute{library, "cuFuncSetAttribute"};
  function<PFN_cuLaunchKernel_v4000> launch_kernel{library, "cuLaunchKernel"};
  function<PFN_cuPointerGetAttributes_v7000> get_pointer_attributes{library, "cuPointerGetAttributes"};
  function<PFN_cuMemAlloc_v3020> allocate_memory{library, "cuMemAlloc_v2"};
  function<PFN_cuMemFree_v3020> free_memory{library, "cuMemFree_v2"};
  function<PFN_cuMemFreeAsync_v11020> enqueue_free{library, "cuMemFreeAsync"};
  function<PFN_cuMemAllocHost_v3020> allocate_pinned_memory{library, "cuMemAllocHost_v2"};
  function<PFN_cuMemFreeHost_v2000> free_pinned_memory{library, "cuMemFreeHost"};
  function<PFN_cuMemsetD8Async_v3020> enqueue_fill{library, "cuMemsetD8Async"};
  function<PFN_cuMemcpyHtoDAsync_v3020> enqueue_write{library, "cuMemcpyHtoDAsync_v2"};
  function<PFN_cuMemcpyDtoHAsync_v3020> enqueue_read{library, "cuMemcpyDtoHAsync_v2"};
  function<PFN_cuStreamGetCtx_v9020> get_stream_context{library, "cuStreamGetCtx"};
  function<PFN_cuStreamWaitEvent_v3020> enqueue_wait{library, "cuStreamWaitEvent"};
  function<PFN_cuStreamSynchronize_v2000> wait_for_stream{library, "cuStreamSynchronize"};
  function<PFN_cuStreamGetCaptureInfo_v11030> get_capture_info{library, "cuStreamGetCaptureInfo_v2"};
  function<PFN_cuThreadExchangeStreamCaptureMode_v10010> exchange_capture_mode{
      library, "cuThreadExchangeStreamCaptureMode"};
  function<PFN_cuEventCreate_v2000> create_event{library, "cuEventCreate"};
  function<PFN_cuEventDestroy_v4000> destroy_event{library, "cuEventDestroy_v2"};
  function<PFN_cuEventRecord_v2000> record_event{library, "cuEventRecord"};
  function<PFN_cuEventQuery_v2000> query_event{library, "cuEventQuery"};
  function<PFN_cuEventSynchronize_v2000> wait_for_event{library, "cuEventSynchronize"};
  function<PFN_cuUserObjectCreate_v11030> create_user_object{library, "cuUserObjectCreate"};
  function<PFN_cuUserObjectRelease_v11030> release_user_object{library, "cuUserObjectRelease"};
  function<PFN_cuGraphRetainUserObject_v11030> retain_user_object{library, "cuGraphRetainUserObject"};
  function<PFN_cuGraphGetNodes_v10000> get_graph_nodes{library, "cuGraphGetNodes"};
  function<PFN_cuGraphNodeGetType_v10000> get_node_type{library, "cuGraphNodeGetType"};
  function<PFN_cuGraphMemAllocNodeGetParams_v11040> get_allocation_node{library,
                                                                        "cuGraphMemAllocNodeGetParams"};
};

inline const cuda_driver& get_cuda_driver() {
  static const cuda_driver driver;
  return driver;
}

inline const char* get_result_name(CUresult result) {
  const char* name = nullptr;
  return get_cuda_driver().get_error_name.call_unchecked(result, &name) == CUDA_SUCCESS ? name
                                                                                        : "an unknown error";
}

// Identifies a context. A reset of the device keeps the primary context's handle, and changes its id.
struct context_identity {
  const cuda_driver* driver = nullptr;
  CUcontext handle = nullptr;
  unsigned long long id = 0;
  CUdevice device = 0;
};

// Makes `context` current on this thread for the lifetime of the scope. If that fails, so do the calls in it.
class context_scope {
 public:
  explicit context_scope(const context_identity& context) noexcept : driver_(*context.driver) {
    CUcontext current = nullptr;
    driver_.get_current_context.call_unchecked(&current);
    has_pushed_ =
        current != context.handle && driver_.push_context.call_unchecked(context.handle) == CUDA_SUCCESS;
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope() {
    CUcontext popped = nullptr;
    if (has_pushed_) driver_.pop_context.call_unchecked(&popped);
  }

 private:
  const cuda_driver& driver_;
  bool has_pushed_;
};

// While a stream is being captured, the driver rejects calls that allocate, free or load, and invalidates the
// capture. This scope allows them on this thread. They are not part of the graph.
class relaxed_capture_scope {
 public:
  explicit relaxed_capture_scope(const cuda_driver& driver) noexcept : driver_(driver) {
    driver_.exchange_capture_mode.call_unchecked(&other_mode_);
  }
  relaxed_capture_scope(const relaxed_capture_scope&) = delete;
  relaxed_capture_scope& operator=(const relaxed_capture_scope&) = delete;
  ~relaxed_capture_scope() { driver_.exchange_capture_mode.call_unchecked(&other_mode_); }

 private:
  const cuda_driver& driver_;
  CUstreamCaptureMode other_mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

// Frees `object` with the driver's function `release`, unless it is null or was destroyed with `context`.
template <class Function, class Object>
void release_object(const context_identity& context, Function cuda_driver::* release,
                    Object object) noexcept {
  unsigned long long current_id = 0;
  if (object == Object{} ||
      context.driver->get_context_id.call_unchecked(context.handle, &current_id) != CUDA_SUCCESS ||
      current_id != context.id)
    return;
  const context_scope scope(context);
  const relaxed_capture_scope relaxed_capture(*context.driver);
  (context.driver->*release).call_unchecked(object);
}

// The context of `stream`. That of a default stream is the current one.
inline context_identity get_stream_context(CUstream stream) {
  const cuda_driver& driver = get_cuda_driver();
  context_identity context{&driver};
  const CUresult result = driver.get_stream_context.call_unchecked(stream, &context.handle);
  if (result == CUDA_ERROR_INVALID_CONTEXT || result == CUDA_ERROR_NOT_INITIALIZED)
    throw stream_error(
        errc::wrong_context,
        "no CUDA context is current on this thread; call cudaSetDevice or cuCtxSetCurrent first");
  driver.get_stream_context.check_result(result);
  const context_scope scope(context);
  driver.get_context_id(context.handle, &context.id);
  driver.get_context_device(&context.device);
  return context;
}

}  // namespace gpublas::detail
