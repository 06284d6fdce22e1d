// The state of the functions that interposers.cpp replaces: OpenCL's, to count and fail commands, and the
// error handlers of BLAS.
#pragma once

#include <CL/cl.h>

#include <atomic>
#include <string>
#include <utility>

namespace test {

inline std::atomic<int> read_count{0}, failing_read_index{-1};
inline std::atomic<bool> are_kernels_failing{false};  // until the next marker
inline std::atomic<cl_event> failed_event{nullptr};
inline std::atomic<size_t> max_buffer_bytes{0};
inline std::pair<std::string, int> reported_error;

}  // namespace test
