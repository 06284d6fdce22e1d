// The queues of the most recently used streams and command queues, each with its workspace. Call these
// functions with the GIL.
#pragma once

#include <gpublas/c/queue.h>

#include <memory>

namespace gpublas::python {

using shared_queue = std::shared_ptr<gpublas_queue>;

shared_queue get_cuda_queue(int device_index, CUstream_st* stream);
shared_queue get_opencl_queue(_cl_command_queue* command_queue);
void clear_queue_cache();

// Call it before each use of a driver. It throws in a process that was forked after such a call, where the
// driver's threads are missing.
void check_not_forked();

}  // namespace gpublas::python
