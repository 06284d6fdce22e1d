// The objects behind the C API's handles.
#pragma once

#include <gpublas/queue.hpp>

#include "status.hpp"

struct gpublas_queue {
  gpublas::queue value;
};

struct gpublas_event {
  gpublas::event value;
};

namespace gpublas::c_api {

// Sets `*result` to get_handle(), or on failure to null.
template <class Handle, class GetHandle>
gpublas_status return_handle(const char* routine, Handle** result, GetHandle&& get_handle) {
  return translate_exceptions([&] {
    require_pointer(routine, "result", result) = nullptr;
    *result = get_handle();
  });
}

// Replaces the queue of the handle `q` with derive_queue(queue).
template <class DeriveQueue>
gpublas_status update_queue(const char* routine, gpublas_queue* q, DeriveQueue&& derive_queue) {
  return translate_exceptions([&] {
    queue& current = require_pointer(routine, "q", q).value;
    current = derive_queue(current);
  });
}

}  // namespace gpublas::c_api
