// Runs the test program's calls on the CUDA executor, under GPUBLAS_TEST_CUDA=1.
#pragma once

#include <memory>

namespace gpublas::detail {
struct queue_state;
class stream_executor;
}  // namespace gpublas::detail

namespace test {

// An executor for `state` on a new stream of CUDA device 0. The operands stay in OpenCL buffers: each call
// copies them to CUDA memory, launches its kernels there, and copies the results back.
std::shared_ptr<gpublas::detail::stream_executor> make_cuda_mirror(const gpublas::detail::queue_state& state);

}  // namespace test
