// CLBlast's cache and tuning calls. Tuning parameters describe CLBlast's own kernels, so they are ignored.
#pragma once

#include <unordered_map>

#include "call.hpp"

namespace gpublas::compat {

using parameter_map = std::unordered_map<std::string, size_t>;

template <class Body>
StatusCode run_on_device(cl_device_id device, Body&& body) {
  return catch_as_status([&] {
    if (device == nullptr) detail::check_status(CL_INVALID_DEVICE);
    body(boost::compute::device(device));
  });
}

// Compiles common float kernels into the disk cache. The order n determines which GEMM kernel runs.
inline void build_common_kernels(const boost::compute::device& device) {
  warm_up(queue(device), [](const queue& q) {
    for (const index_t n : {64, 256, 1024}) {
      const boost::compute::buffer input(q.context(), n * n * sizeof(float)),
          output(q.context(), input.size());
      const auto a = col_major<float>(input, n, n), c = col_major<float>(output, n, n);
      axpy(q, 1, a.col(0), c.col(0));
      dot(q, a.col(0), a.col(1), scalar<float>(output));
      for (const auto& x : {a, transposed(a)}) {
        gemv(q, 1, x, a.col(0), 0, c.col(0));
        for (const auto& y : {a, transposed(a)}) gemm(q, 1, x, y, 0, c);
      }
    }
  });
}

}  // namespace gpublas::compat

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a routine's name
#define DEFINE_NO_OP_TUNER(Name, ...)                                                        \
  template <class T>                                                                         \
  StatusCode Name(cl_command_queue* queue, __VA_ARGS__, double, parameter_map& parameters) { \
    return run_routine<T>(queue, nullptr, [&](auto&) { parameters.clear(); });               \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace clblast {

DEFINE_NO_OP_TUNER(TuneXaxpy, size_t)
DEFINE_NO_OP_TUNER(TuneXdot, size_t)
DEFINE_NO_OP_TUNER(TuneXgemv, size_t, size_t)
DEFINE_NO_OP_TUNER(TuneXger, size_t, size_t)
DEFINE_NO_OP_TUNER(TuneXgemm, size_t, size_t, size_t)
DEFINE_NO_OP_TUNER(TuneXgemmDirect, size_t, size_t, size_t)
DEFINE_NO_OP_TUNER(TuneCopy, size_t, size_t)
DEFINE_NO_OP_TUNER(TunePad, size_t, size_t)
DEFINE_NO_OP_TUNER(TuneTranspose, size_t, size_t)
DEFINE_NO_OP_TUNER(TunePadtranspose, size_t, size_t)
DEFINE_NO_OP_TUNER(TuneInvert, size_t, size_t, size_t)

}  // namespace clblast
