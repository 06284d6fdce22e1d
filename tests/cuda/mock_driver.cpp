// A mock of libcuda.so.1. Device memory is host memory, and commands run at once unless they are captured.
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "mock_kernels.hpp"

mock::driver_state gpublas_mock_driver;

struct CUctx_st {
  int device;
};

struct CUuserObject_st {
  std::shared_ptr<void> owner;  // its deleter is the object's destructor
};

// Only allocations are listed as nodes.
struct CUgraphNode_st {
  CUDA_MEM_ALLOC_NODE_PARAMS parameters;
};

struct CUgraph_st {
  cuuint64_t capture_id = 0;
  std::vector<std::function<CUresult()>> nodes = {};
  std::vector<std::shared_ptr<void>> user_objects = {};
  std::vector<std::shared_ptr<CUgraphNode_st>> allocation_nodes = {};
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st {
  CUcontext context;
  CUgraph capture = nullptr;
};

struct CUevent_st {
  CUgraph capture = nullptr;
};

namespace {

struct allocation {
  size_t bytes;
  CUmemorytype type;
  CUcontext context;
};

mock::driver_state& state = gpublas_mock_driver;
std::recursive_mutex mutex;  // guards all of the driver
CUctx_st contexts[] = {{0}, {1}};
std::map<CUdeviceptr, allocation> allocations;
std::vector<CUstream> capturing_streams;
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it allocates one pointer
thread_local std::vector<CUcontext> context_stack{nullptr};
thread_local CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

// NOLINTNEXTLINE(performance-no-int-to-ptr): device addresses are host addresses
void* to_pointer(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

bool is_default_stream(CUstream stream) {
  return stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

CUgraph get_capture(CUstream stream) { return is_default_stream(stream) ? nullptr : stream->capture; }

auto find_allocation(CUdeviceptr address) {
  const auto next = allocations.upper_bound(address);
  const bool is_found =
      next != allocations.begin() && address < std::prev(next)->first + std::prev(next)->second.bytes;
  return is_found ? std::prev(next) : allocations.end();
}

size_t get_capacity(CUdeviceptr address) {
  const auto found = find_allocation(address);
  return found == allocations.end() ? 0 : found->first + found->second.bytes - address;
}

// Runs `body` under the lock, unless the test injects an error or no context is current.
CUresult run_call(const char* name, const std::function<CUresult()>& body) {
  const std::scoped_lock lock(mutex);
  if (const CUresult injected = state.inject_error ? state.inject_error(name) : CUDA_SUCCESS;
      injected != CUDA_SUCCESS)
    return injected;
  return context_stack.back() == nullptr ? CUDA_ERROR_INVALID_CONTEXT : body();
}

// For the calls that any capture prohibits, except in the relaxed mode.
CUresult run_unsafe_call(const char* name, const std::function<CUresult()>& body) {
  return run_call(name, [&] {
    return !capturing_streams.empty() && capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED
               ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
               : body();
  });
}

CUresult enqueue_command(const char* name, CUstream stream, const std::function<CUresult()>& command) {
  return run_call(name, [&] {
    if (!is_default_stream(stream) && stream->context != context_stack.back())
      return CUDA_ERROR_INVALID_HANDLE;
    state.commands.push_back({name, stream});
    if (get_capture(stream) == nullptr) return command();
    stream->capture->nodes.push_back(command);
    return CUDA_SUCCESS;
  });
}

// New memory is filled with a pattern.
CUresult allocate(const char* name, CUdeviceptr* address, size_t bytes, CUmemorytype type) {
  return run_unsafe_call(name, [&] {
    void* memory = operator new(bytes + 256, std::align_val_t{256});
    *address = reinterpret_cast<CUdeviceptr>(std::memset(memory, 0xA5, bytes));
    allocations[*address] = {bytes, type, context_stack.back()};
    state.allocated_bytes += bytes;
    ++state.live_object_count;
    return CUDA_SUCCESS;
  });
}

CUresult deallocate(CUdeviceptr address) {
  const auto node = allocations.extract(address);
  if (node.empty()) return CUDA_ERROR_INVALID_VALUE;
  state.allocated_bytes -= node.mapped().bytes;
  --state.live_object_count;
  operator delete(to_pointer(address), std::align_val_t{256});
  return CUDA_SUCCESS;
}

CUresult copy_bytes(void* target, const void* source, size_t bytes, CUdeviceptr device_address) {
  if (get_capacity(device_address) < bytes) return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(target, source, bytes);
  return CUDA_SUCCESS;
}

template <class Value>
CUresult set_result(Value* target, std::type_identity_t<Value> value) {
  *target = value;
  return CUDA_SUCCESS;
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned) {
  static std::once_flag is_initialized;
  std::call_once(is_initialized, mock::hook_opencl_functions);
  return CUDA_SUCCESS;
}
CUresult cuGetErrorName(CUresult result, const char** name) {
  return set_result(
      name, result == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : "CUDA_ERROR_OF_THE_MOCK");
}

CUresult cuDeviceGet(CUdevice* device, int index) { return set_result(device, index); }
CUresult cuDeviceGetCount(int* count) { return set_result(count, std::size(contexts)); }
CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice) { return set_result(uuid, {}); }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return set_result(
      value, attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? 132 : state.major_versions[device]);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return set_result(context, &contexts[device]);
}
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxGetCurrent(CUcontext* context) { return set_result(context, context_stack.back()); }
CUresult cuCtxSetCurrent(CUcontext context) { return set_result(&context_stack.back(), context); }
CUresult cuCtxPushCurrent(CUcontext context) { return set_result(&context_stack.emplace_back(), context); }
CUresult cuCtxPopCurrent(CUcontext* context) {
  *context = context_stack.back();
  context_stack.pop_back();
  return CUDA_SUCCESS;
}
CUresult cuCtxGetId(CUcontext context, unsigned long long* id) { return set_result(id, context->device); }
CUresult cuCtxGetDevice(CUdevice* device) { return set_result(device, context_stack.back()->device); }
CUresult cuCtxSynchronize() { return CUDA_SUCCESS; }

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return allocate("cuMemAlloc", address, bytes, CU_MEMORYTYPE_DEVICE);
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned) {
  return allocate("cuMemAllocManaged", address, bytes, CU_MEMORYTYPE_UNIFIED);
}
CUresult cuMemAllocHost(void** pointer, size_t bytes) {
  CUdeviceptr address = 0;
  const CUresult result = allocate("cuMemAllocHost", &address, bytes, CU_MEMORYTYPE_HOST);
  *pointer = to_pointer(address);
  return result;
}
// It must be captured. Pointer queries do not report its memory as device memory.
CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
  const CUstreamCaptureMode previous_mode = std::exchange(capture_mode, CU_STREAM_CAPTURE_MODE_RELAXED);
  const CUresult result = allocate("cuMemAllocAsync", address, bytes, CU_MEMORYTYPE_ARRAY);
  capture_mode = previous_mode;
  auto& node = stream->capture->allocation_nodes.emplace_back(std::make_shared<CUgraphNode_st>())->parameters;
  node.poolProps.location = {CU_MEM_LOCATION_TYPE_DEVICE, stream->context->device};
  node.dptr = *address;
  node.bytesize = bytes;
  return result;
}
CUresult cuMemFree(CUdeviceptr address) {
  return run_unsafe_call("cuMemFree", [&] { return deallocate(address); });
}
CUresult cuMemFreeHost(void* pointer) { return cuMemFree(reinterpret_cast<CUdeviceptr>(pointer)); }
CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return enqueue_command("cuMemFreeAsync", stream, [=] { return deallocate(address); });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  const std::scoped_lock lock(mutex);
  const auto found = find_allocation(address);
  for (unsigned i = 0; i < count && found != allocations.end(); ++i) {
    const allocation& memory = found->second;
    const auto store = [&]<class Value>(Value value) { *static_cast<Value*>(values[i]) = value; };
    if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) store(memory.type);
    if (attributes[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED)
      store(memory.type == CU_MEMORYTYPE_UNIFIED ? 1U : 0U);
    if (attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) store(memory.context->device);
    if (attributes[i] == CU_POINTER_ATTRIBUTE_CONTEXT) store(memory.context);
    if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) store(found->first);
    if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE) store(memory.bytes);
  }
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t bytes, CUstream stream) {
  return enqueue_command("cuMemsetD8Async", stream, [=] {
    return copy_bytes(to_pointer(target), std::vector<unsigned char>(bytes, value).data(), bytes, target);
  });
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void* source, size_t bytes, CUstream stream) {
  return enqueue_command("cuMemcpyHtoDAsync", stream,
                         [=] { return copy_bytes(to_pointer(target), source, bytes, target); });
}
CUresult cuMemcpyDtoHAsync(void* target, CUdeviceptr source, size_t bytes, CUstream stream) {
  return enqueue_command("cuMemcpyDtoHAsync", stream,
                         [=] { return copy_bytes(target, to_pointer(source), bytes, source); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* ptx, unsigned, CUjit_option*, void**) {
  return run_unsafe_call("cuModuleLoadDataEx", [&] {
    *module = mock::load_module(static_cast<const char*>(ptx));
    if (*module == nullptr) return CUDA_ERROR_INVALID_PTX;
    ++state.live_object_count;
    return CUDA_SUCCESS;
  });
}
CUresult cuModuleUnload(CUmodule module) {
  return run_unsafe_call("cuModuleUnload", [&] {
    mock::unload_module(module);
    --state.live_object_count;
    return CUDA_SUCCESS;
  });
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return run_call("cuModuleGetFunction", [&] {
    *function = mock::find_function(module, name);
    return *function == nullptr ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
  });
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }
CUresult cuLaunchKernel(CUfunction function, unsigned group_count, unsigned, unsigned, unsigned group_size,
                        unsigned, unsigned, unsigned, CUstream stream, void** arguments, void**) {
  const std::scoped_lock lock(mutex);
  return enqueue_command("cuLaunchKernel", stream,
                         mock::prepare_launch(function, group_count, group_size, arguments, get_capacity));
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  return set_result(stream, new CUstream_st{context_stack.back()});
}
CUresult cuStreamDestroy(CUstream stream) {
  delete stream;
  return CUDA_SUCCESS;
}
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  *context = is_default_stream(stream) ? context_stack.back() : stream->context;
  return *context == nullptr ? CUDA_ERROR_INVALID_CONTEXT : CUDA_SUCCESS;
}
CUresult cuStreamSynchronize(CUstream stream) {
  return get_capture(stream) != nullptr ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned) {
  return run_call("cuEventCreate", [&] {
    ++state.live_object_count;
    return set_result(event, new CUevent_st);
  });
}
CUresult cuEventDestroy(CUevent event) {
  const std::scoped_lock lock(mutex);
  --state.live_object_count;
  delete event;
  return CUDA_SUCCESS;
}
CUresult cuEventRecord(CUevent event, CUstream stream) {
  event->capture = get_capture(stream);
  return enqueue_command("cuEventRecord", stream, [] { return CUDA_SUCCESS; });
}
CUresult cuEventQuery(CUevent event) {
  return event->capture != nullptr ? CUDA_ERROR_CAPTURED_EVENT : CUDA_SUCCESS;
}
CUresult cuEventSynchronize(CUevent event) { return cuEventQuery(event); }

// Waiting for a captured event joins its capture, and a capture cannot wait for any other event.
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  const std::scoped_lock lock(mutex);
  if (event->capture == nullptr && get_capture(stream) != nullptr) return CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
  if (event->capture != nullptr) capturing_streams.emplace_back(stream)->capture = event->capture;
  return enqueue_command("cuStreamWaitEvent", stream, [] { return CUDA_SUCCESS; });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  std::swap(*mode, capture_mode);
  return CUDA_SUCCESS;
}
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  static cuuint64_t capture_count = 0;
  const std::scoped_lock lock(mutex);
  return set_result(&capturing_streams.emplace_back(stream)->capture, new CUgraph_st{++capture_count});
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  const std::scoped_lock lock(mutex);
  *graph = stream->capture;
  for (CUstream member : std::exchange(capturing_streams, {})) member->capture = nullptr;
  return CUDA_SUCCESS;
}
// NOLINTNEXTLINE(misc-use-internal-linkage): the headers of CUDA 13 declare only a later version
CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                   CUgraph* graph, const CUgraphNode**, size_t*) {
  *graph = get_capture(stream);
  if (*graph != nullptr) *id = (*graph)->capture_id;
  return set_result(status,
                    *graph != nullptr ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned, unsigned) {
  return run_call("cuUserObjectCreate",
                  [&] { return set_result(object, new CUuserObject_st{{pointer, destroy}}); });
}
CUresult cuUserObjectRelease(CUuserObject object, unsigned) {
  delete object;
  return CUDA_SUCCESS;
}
CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned) {
  return run_call("cuGraphRetainUserObject", [&] {
    graph->user_objects.push_back(object->owner);
    return cuUserObjectRelease(object, count);
  });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  for (size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = graph->allocation_nodes.at(i).get();
  return set_result(count, graph->allocation_nodes.size());
}
CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType* type) {
  return set_result(type, CU_GRAPH_NODE_TYPE_MEM_ALLOC);
}
CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* parameters) {
  return set_result(parameters, node->parameters);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* instance, CUgraph graph, unsigned long long) {
  return set_result(instance, new CUgraphExec_st{*graph});
}
CUresult cuGraphLaunch(CUgraphExec instance, CUstream stream) {
  return enqueue_command("cuGraphLaunch", stream, [=] {
    for (const auto& run_node : instance->nodes)
      if (const CUresult result = run_node(); result != CUDA_SUCCESS) return result;
    return CUDA_SUCCESS;
  });
}
CUresult cuGraphDestroy(CUgraph graph) {
  delete graph;
  return CUDA_SUCCESS;
}
CUresult cuGraphExecDestroy(CUgraphExec instance) {
  delete instance;
  return CUDA_SUCCESS;
}
}
