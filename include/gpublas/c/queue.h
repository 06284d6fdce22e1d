// Status codes, queues and events of the C API.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The values from 1 to 11 are those of gpublas::errc, in order.
typedef enum gpublas_status {
  GPUBLAS_SUCCESS,
  GPUBLAS_INVALID_ARGUMENT,
  GPUBLAS_SHAPE_MISMATCH,
  GPUBLAS_OUT_OF_BOUNDS,
  GPUBLAS_OVERLAP,
  GPUBLAS_WRONG_CONTEXT,
  GPUBLAS_NO_DEVICE,
  GPUBLAS_UNSUPPORTED,
  GPUBLAS_KERNEL_FAILED,
  GPUBLAS_INVALID_TUNING,
  GPUBLAS_OPENCL_ERROR,
  GPUBLAS_CUDA_ERROR,
  GPUBLAS_TYPE_MISMATCH,  // the call would not compile in C++
  GPUBLAS_HOST_ERROR      // such as a failed allocation
} gpublas_status;

/// The message of this thread's last failed call, or "". It is valid until the thread's next failure.
const char* gpublas_get_last_error(void);

typedef enum gpublas_math {
  GPUBLAS_MATH_ACCURATE,
  GPUBLAS_MATH_PLAIN,
  GPUBLAS_MATH_TF32,
  GPUBLAS_MATH_NATIVE_DOUBLE
} gpublas_math;

typedef struct gpublas_queue gpublas_queue;
typedef struct gpublas_event gpublas_event;

// The structs to which OpenCL's and CUDA's handles point.
// NOLINTBEGIN(bugprone-reserved-identifier)
struct _cl_command_queue;
struct _cl_event;
struct _cl_mem;
// NOLINTEND(bugprone-reserved-identifier)
struct CUstream_st;
struct CUevent_st;

// The next four functions set `*result` to a handle that the caller releases, or on failure to NULL.

/// A new queue on the device that GPUBLAS_DEVICE names, or else on the best one.
gpublas_status gpublas_create_queue(gpublas_queue** result);
/// Wraps and retains a cl_command_queue.
gpublas_status gpublas_wrap_opencl_queue(struct _cl_command_queue* command_queue, gpublas_queue** result);
/// Wraps a cudaStream_t or CUstream, which must exist whenever a call uses it.
gpublas_status gpublas_wrap_cuda_stream(struct CUstream_st* stream, gpublas_queue** result);
/// Another handle to the same queue and workspace, with its own copy of the settings and dependencies.
gpublas_status gpublas_copy_queue(const gpublas_queue* q, gpublas_queue** result);
/// `q` may be NULL.
void gpublas_release_queue(gpublas_queue* q);

// These change one handle, which no other thread may use meanwhile. All its later calls wait for a
// dependency.

gpublas_status gpublas_set_math(gpublas_queue* q, gpublas_math mode);
gpublas_status gpublas_set_workspace_limit(gpublas_queue* q, int64_t bytes);
gpublas_status gpublas_set_tuning_file(gpublas_queue* q, const char* path);
gpublas_status gpublas_add_dependency(gpublas_queue* q, const gpublas_event* dependency);
gpublas_status gpublas_add_opencl_dependency(gpublas_queue* q, struct _cl_event* dependency);
gpublas_status gpublas_add_cuda_dependency(gpublas_queue* q, struct CUevent_st* dependency);

/// Sets `*result` to the cl_command_queue of `q`, without retaining it.
gpublas_status gpublas_get_opencl_queue(const gpublas_queue* q, struct _cl_command_queue** result);
/// Waits for everything that is enqueued.
gpublas_status gpublas_finish(const gpublas_queue* q);

gpublas_status gpublas_wait_for_event(const gpublas_event* event);
/// These two set `*result` to a handle that is valid until `event` is released.
gpublas_status gpublas_get_opencl_event(const gpublas_event* event, struct _cl_event** result);
gpublas_status gpublas_get_cuda_event(const gpublas_event* event, struct CUevent_st** result);
/// `event` may be NULL.
void gpublas_release_event(gpublas_event* event);

#ifdef __cplusplus
}
#endif
