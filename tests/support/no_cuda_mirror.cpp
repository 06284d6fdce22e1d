// Replaces cuda_mirror.cpp in a program that is built without CUDA's headers.
#include <stdexcept>

#include "cuda_mirror.hpp"

std::shared_ptr<gpublas::detail::stream_executor> test::make_cuda_mirror(
    const gpublas::detail::queue_state&) {
  throw std::runtime_error("GPUBLAS_TEST_CUDA is set, and this program was built without CUDA's headers");
}
