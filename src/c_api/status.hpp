// Turns exceptions into status codes and the thread's last error message.
#pragma once

#include <gpublas/c/queue.h>

#include <gpublas/error.hpp>

namespace gpublas::c_api {

// The operands' types do not fit the routine.
struct type_error : std::runtime_error {
  template <class... Arguments>
  explicit type_error(const char* routine, const Arguments&... arguments)
      : std::runtime_error(detail::format_text("gpublas::", routine, ": ", arguments...)) {}
};

// Call this only in a handler.
gpublas_status record_current_exception() noexcept;

template <class Body>
gpublas_status translate_exceptions(Body&& body) noexcept try {
  body();
  return GPUBLAS_SUCCESS;
} catch (...) {
  return record_current_exception();
}

template <class Object>
Object& require_pointer(const char* routine, const char* name, Object* pointer) {
  if (pointer == nullptr) detail::throw_error(errc::invalid_argument, routine, name, " is null");
  return *pointer;
}

// `value` as the C++ enumeration whose enumerators run from 0 to `last` in the same order.
template <class Enum>
Enum convert_enum(const char* routine, const char* name, int value, Enum last) {
  if (value < 0 || value > static_cast<int>(last))
    detail::throw_error(errc::invalid_argument, routine, name, " has the enumeration value ", value,
                        "; values run from 0 to ", static_cast<int>(last));
  return static_cast<Enum>(value);
}

}  // namespace gpublas::c_api
