// The one exception type.
#pragma once

#include <stdexcept>
#include <string>

#include "detail/support/config.hpp"
#include "detail/support/strings.hpp"

namespace gpublas {

enum class errc {
  invalid_argument,  // a negative or oversized size, a short leading dimension, a null handle
  shape_mismatch,
  out_of_bounds,
  overlap,
  wrong_context,
  no_device,
  unsupported,  // the device lacks the precision, or OpenCL 1.2
  kernel_failed,
  invalid_tuning,  // a tuning file cannot be read or written, or does not suit the device
  opencl,          // see error::opencl_status()
  cuda             // the message names the function and its result
};

class GPUBLAS_DEFAULT_VISIBILITY error : public std::runtime_error {
 public:
  error(errc code, const std::string& message, int opencl_status = 0)
      : std::runtime_error(message), code_(code), opencl_status_(opencl_status) {}

  errc code() const noexcept { return code_; }
  int opencl_status() const noexcept { return opencl_status_; }

 private:
  errc code_;
  int opencl_status_;
};

namespace detail {

// A failure on a stream of another API. translate_errors() adds the name of the routine.
struct GPUBLAS_DEFAULT_VISIBILITY stream_error : error {
  template <class... Arguments>
  explicit stream_error(errc code, const Arguments&... arguments) : error(code, format_text(arguments...)) {}
};

// Throws an error whose message names `routine`, followed by `arguments`.
template <class... Arguments>
[[noreturn]] void throw_error(errc code, const char* routine, const Arguments&... arguments) {
  throw error(code, format_text("gpublas::", routine, ": ", arguments...));
}

}  // namespace detail
}  // namespace gpublas
