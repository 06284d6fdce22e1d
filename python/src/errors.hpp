// The exception that becomes a Python exception. It can be thrown without the GIL.
#pragma once

#include <gpublas/c/queue.h>

#include <gpublas/detail/support/strings.hpp>
#include <stdexcept>

namespace gpublas::python {

// TypeError, ValueError, MemoryError and gpublas.Error.
enum class error_kind { type, value, memory, runtime };

struct call_error : std::runtime_error {
  template <class... Arguments>
  explicit call_error(error_kind category, const Arguments&... arguments)
      : std::runtime_error(detail::format_text(arguments...)), kind(category) {}

  error_kind kind;
};

// `status` is that of this thread's last call of the C API.
inline void check_status(gpublas_status status) {
  if (status == GPUBLAS_SUCCESS) return;
  throw call_error(status == GPUBLAS_TYPE_MISMATCH   ? error_kind::type
                   : status <= GPUBLAS_WRONG_CONTEXT ? error_kind::value
                                                     : error_kind::runtime,
                   gpublas_get_last_error());
}

}  // namespace gpublas::python
