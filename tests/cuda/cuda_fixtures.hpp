// Streams, device arrays and graphs, on the real driver or its mock.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

#include "../support/skip.hpp"
#include "mock_driver.hpp"

#define REQUIRE_CUDA(call) REQUIRE((call) == CUDA_SUCCESS)

namespace test {

// Makes the primary context of `device` current on this thread.
inline void select_device(CUdevice device) {
  CUcontext context = nullptr;
  REQUIRE_CUDA(cuInit(0));
  REQUIRE_CUDA(cuDevicePrimaryCtxRetain(&context, device));
  REQUIRE_CUDA(cuCtxSetCurrent(context));
}

inline mock::driver_state& require_mock_driver() {
  SKIP_UNLESS(mock::find_driver() != nullptr, "it needs the mock driver");
  return *mock::find_driver();
}

// During its lifetime, the mock driver's `function` returns `result`, after `success_count` successes.
class injected_error {
 public:
  injected_error(const std::string& function, CUresult result, int success_count = 0) {
    driver_.inject_error = [=](const std::string& name) mutable {
      return name == function && success_count-- <= 0 ? result : CUDA_SUCCESS;
    };
  }
  injected_error(const injected_error&) = delete;
  injected_error& operator=(const injected_error&) = delete;
  ~injected_error() { driver_.inject_error = nullptr; }

 private:
  mock::driver_state& driver_ = require_mock_driver();
};

// It also selects `device`.
class cuda_stream {
 public:
  explicit cuda_stream(CUdevice device = 0) {
    select_device(device);
    REQUIRE_CUDA(cuStreamCreate(&handle_, CU_STREAM_NON_BLOCKING));
  }
  cuda_stream(const cuda_stream&) = delete;
  cuda_stream& operator=(const cuda_stream&) = delete;
  ~cuda_stream() { cuStreamDestroy(handle_); }

  CUstream get() const { return handle_; }

 private:
  CUstream handle_ = nullptr;
};

template <class T>
class cuda_array {
 public:
  explicit cuda_array(const std::vector<T>& values) : size_(values.size()) {
    REQUIRE_CUDA(cuMemAlloc(&address_, size_ * sizeof(T)));
    REQUIRE_CUDA(cuMemcpyHtoDAsync(address_, values.data(), size_ * sizeof(T), nullptr));
    REQUIRE_CUDA(cuCtxSynchronize());
  }
  cuda_array(size_t size, T value) : cuda_array(std::vector<T>(size, value)) {}
  cuda_array(const cuda_array&) = delete;
  cuda_array& operator=(const cuda_array&) = delete;
  ~cuda_array() { cuMemFree(address_); }

  T* data() const { return reinterpret_cast<T*>(address_); }  // NOLINT(performance-no-int-to-ptr)

  // Waits for the whole device first, unless `stream` is given.
  std::vector<T> download(CUstream stream = nullptr) const {
    std::vector<T> values(size_);
    if (stream == nullptr) REQUIRE_CUDA(cuCtxSynchronize());
    REQUIRE_CUDA(cuMemcpyDtoHAsync(values.data(), address_, size_ * sizeof(T), stream));
    REQUIRE_CUDA(cuStreamSynchronize(stream));
    return values;
  }

  bool is_filled_with(T expected, CUstream stream = nullptr) const {
    return std::cmp_equal(std::ranges::count(download(stream), expected), size_);
  }

 private:
  size_t size_;
  CUdeviceptr address_ = 0;
};

// An instance of the graph that `enqueue` records on `stream`. The graph itself is destroyed at once.
class cuda_graph {
 public:
  cuda_graph(CUstream stream, const std::function<void()>& enqueue) {
    CUgraph graph = nullptr;
    REQUIRE_CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    CHECK_NOTHROW(enqueue());
    REQUIRE_CUDA(cuStreamEndCapture(stream, &graph));
    REQUIRE_CUDA(cuGraphInstantiateWithFlags(&instance_, graph, 0));
    REQUIRE_CUDA(cuGraphDestroy(graph));
  }
  cuda_graph(const cuda_graph&) = delete;
  cuda_graph& operator=(const cuda_graph&) = delete;
  ~cuda_graph() { cuGraphExecDestroy(instance_); }

  void replay(CUstream stream) const { REQUIRE_CUDA(cuGraphLaunch(instance_, stream)); }

 private:
  CUgraphExec instance_ = nullptr;
};

}  // namespace test
