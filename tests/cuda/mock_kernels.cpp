#include "mock_kernels.hpp"

#include <CL/cl_icd.h>

#include <gpublas/detail/runtime/opencl.hpp>
#include <list>
#include <utility>

#include "mock_opencl.hpp"

namespace bc = boost::compute;

struct CUfunc_st {
  bc::kernel kernel;
};

struct CUmod_st {
  bc::program program;
  std::list<CUfunc_st> functions;
};

namespace {

cl_icd_dispatch pocl_functions;  // the entries that hook_opencl_functions() has replaced

std::string make_ptx(cl_program program) {
  return gpublas::detail::format_text("// ", program, "\n.address_size 64\nmov.b32 %r1, %envreg6;\n");
}

// Only a pointer accepts a null value.
bool is_pointer(const bc::kernel& kernel, cl_uint index) {
  return clSetKernelArg(kernel, index, sizeof(void*), nullptr) == CL_SUCCESS;
}

// OpenCL does not tell the size of a parameter. But the executor's arguments are adjacent, and each kernel's
// last one is a pointer or an int.
size_t get_parameter_size(const bc::kernel& kernel, cl_uint index, void** arguments) {
  if (index + 1 == kernel.arity()) return is_pointer(kernel, index) ? sizeof(CUdeviceptr) : sizeof(int);
  return static_cast<char*>(arguments[index + 1]) - static_cast<char*>(arguments[index]);
}

cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity, void* result,
                        size_t* size) {
  if (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES)
    return pocl_functions.clGetProgramInfo(program, name, capacity, result, size);
  const std::string ptx = make_ptx(program);
  if (size != nullptr) *size = sizeof(size_t);
  if (result != nullptr && name == CL_PROGRAM_BINARY_SIZES) *static_cast<size_t*>(result) = ptx.size();
  if (result != nullptr && name == CL_PROGRAM_BINARIES) ptx.copy(*static_cast<char**>(result), ptx.size());
  return CL_SUCCESS;
}

// Every device has the UUID of zeros.
cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity, void* result,
                       size_t* size) {
  constexpr cl_device_info uuid_query = 0x106A;
  if (name != uuid_query) return pocl_functions.clGetDeviceInfo(device, name, capacity, result, size);
  std::memset(result, 0, capacity);
  return CL_SUCCESS;
}

cl_int build_program(cl_program program, cl_uint device_count, const cl_device_id* devices,
                     const char* options, void(CL_CALLBACK* notify)(cl_program, void*), void* user_data) {
  const std::string& rejected_text = gpublas_mock_driver.rejected_source_text;
  if (!rejected_text.empty() && bc::program(program).source().contains(rejected_text))
    return CL_BUILD_PROGRAM_FAILURE;
  return pocl_functions.clBuildProgram(program, device_count, devices, options, notify, user_data);
}

}  // namespace

namespace mock {

void hook_opencl_functions() {
  cl_platform_id platform = nullptr;
  reinterpret_cast<decltype(&clGetPlatformIDs)>(get_pocl_function("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                                             nullptr);
  cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
  pocl_functions.clGetProgramInfo = std::exchange(table.clGetProgramInfo, get_program_info);
  pocl_functions.clGetDeviceInfo = std::exchange(table.clGetDeviceInfo, get_device_info);
  pocl_functions.clBuildProgram = std::exchange(table.clBuildProgram, build_program);
}

CUmodule load_module(const char* ptx) {
  void* program = nullptr;
  if (std::sscanf(ptx, "// %p", &program) != 1 || !std::string_view(ptx).contains("%nctaid.x"))
    return nullptr;
  return new CUmod_st{bc::program(static_cast<cl_program>(program)), {}};
}

CUfunction find_function(CUmodule module, const char* name) try {
  return &module->functions.emplace_back(bc::kernel(module->program, name));
} catch (const bc::opencl_error&) {
  return nullptr;
}

void unload_module(CUmodule module) { delete module; }

std::function<CUresult()> prepare_launch(CUfunction function, size_t group_count, size_t group_size,
                                         void** arguments, size_t (*get_capacity)(CUdeviceptr)) {
  std::vector<std::string> values;
  values.reserve(function->kernel.arity());
  for (cl_uint index = 0; index < function->kernel.arity(); ++index)
    values.emplace_back(static_cast<const char*>(arguments[index]),
                        get_parameter_size(function->kernel, index, arguments));
  return [=] {
    bc::kernel& kernel = function->kernel;
    const auto context = bc::context(kernel.get_info<cl_context>(CL_KERNEL_CONTEXT));
    std::vector<bc::buffer> buffers;
    for (cl_uint index = 0; index < values.size(); ++index) {
      if (!is_pointer(kernel, index)) {
        kernel.set_arg(index, values[index].size(), values[index].data());
        continue;
      }
      void* address = nullptr;
      values[index].copy(reinterpret_cast<char*>(&address), sizeof address);
      const size_t capacity = get_capacity(reinterpret_cast<CUdeviceptr>(address));
      if (address != nullptr && capacity == 0) return CUDA_ERROR_ILLEGAL_ADDRESS;
      kernel.set_arg(index, buffers.emplace_back(address != nullptr ? bc::buffer(context, capacity,
                                                                                 CL_MEM_USE_HOST_PTR, address)
                                                                    : bc::buffer()));
    }
    bc::command_queue(context, context.get_device())
        .enqueue_1d_range_kernel(kernel, 0, group_count * group_size, group_size)
        .wait();
    return CUDA_SUCCESS;
  };
}

}  // namespace mock
