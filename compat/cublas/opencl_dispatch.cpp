// The OpenCL functions that the core calls, dispatched through each object's own table. They replace the ICD
// loader, which containers may lack, and which would load every vendor's driver into the program.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS  // the library creates queues with the OpenCL 1.2 function
#include <CL/cl_icd.h>

#include "../signature.hpp"

namespace {

const cl_icd_dispatch& get_dispatch_table(const void* object) {
  return **static_cast<const cl_icd_dispatch* const*>(object);
}

}  // namespace

// `object` is an expression of the parameters p0, p1 and so on.
#define DISPATCH_ON(function, count, object)                                    \
  boost::callable_traits::return_type_t<decltype(function)> function(           \
      BOOST_PP_ENUM(count, GPUBLAS_DECLARE_PARAMETER, function)) {              \
    return get_dispatch_table(object).function(BOOST_PP_ENUM_PARAMS(count, p)); \
  }
#define DISPATCH(function, count) DISPATCH_ON(function, count, p0)
#define REFERENCE_COUNTING(type) DISPATCH(clRetain##type, 1) DISPATCH(clRelease##type, 1)

// The platform comes from NVIDIA's library: see detail/cuda/compiler.hpp.
cl_int clGetPlatformIDs(cl_uint, cl_platform_id*, cl_uint*) { return CL_PLATFORM_NOT_FOUND_KHR; }

DISPATCH_ON(clCreateContext, 6, *p2)
DISPATCH_ON(clWaitForEvents, 2, *p1)
DISPATCH(clBuildProgram, 6)
DISPATCH(clCreateBuffer, 5)
DISPATCH(clCreateKernel, 3)
DISPATCH(clCreateProgramWithBinary, 7)
DISPATCH(clCreateProgramWithSource, 5)
DISPATCH(clEnqueueFillBuffer, 9)
DISPATCH(clEnqueueMarkerWithWaitList, 4)
DISPATCH(clEnqueueNDRangeKernel, 9)
DISPATCH(clEnqueueReadBuffer, 9)
DISPATCH(clFinish, 1)
DISPATCH(clFlush, 1)
DISPATCH(clGetCommandQueueInfo, 5)
DISPATCH(clGetDeviceIDs, 5)
DISPATCH(clGetDeviceInfo, 5)
DISPATCH(clGetEventInfo, 5)
DISPATCH(clGetKernelInfo, 5)
DISPATCH(clGetKernelWorkGroupInfo, 6)
DISPATCH(clGetMemObjectInfo, 5)
DISPATCH(clGetPlatformInfo, 5)
DISPATCH(clGetProgramBuildInfo, 6)
DISPATCH(clGetProgramInfo, 5)
DISPATCH(clSetEventCallback, 4)
DISPATCH(clSetKernelArg, 4)
DISPATCH(clCreateCommandQueue, 4)
REFERENCE_COUNTING(CommandQueue)
REFERENCE_COUNTING(Context)
REFERENCE_COUNTING(Device)
REFERENCE_COUNTING(Event)
REFERENCE_COUNTING(Kernel)
REFERENCE_COUNTING(MemObject)
REFERENCE_COUNTING(Program)
