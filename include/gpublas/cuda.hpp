// Runs the routines on CUDA streams and device pointers. It needs cuda.h to compile, and NVIDIA's driver to
// run.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "detail/cuda/executor.hpp"
#include "gpublas.hpp"

namespace gpublas {
namespace detail {

template <>
struct stream_handle<CUstream> {
  static std::shared_ptr<queue_state> open_queue(CUstream stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    if (stream == nullptr) stream = CU_STREAM_PER_THREAD;
#endif
    return translate_errors("queue", [&] {
      const auto executor = std::make_shared<cuda_executor>(stream);
      return std::make_shared<queue_state>(executor, executor->get_device());
    });
  }
};

template <>
struct stream_handle<CUevent> {
  static std::shared_ptr<const stream_event> wrap_event(CUevent handle) {
    if (handle == nullptr) throw_error(errc::invalid_argument, "after", "an event is null");
    return std::make_shared<cuda_event>(handle);
  }
};

// T, if it is the type of an element or an index.
template <class T, class = void>
struct pointer_element : std::enable_if<std::is_integral_v<T>, T> {};
template <class T>
struct pointer_element<T, std::void_t<decltype(type_traits<T>::value)>> {
  using type = T;
};
template <class T>
using pointer_element_t = typename pointer_element<std::remove_const_t<T>>::type;

}  // namespace detail

// Views of a device pointer, which must be aligned to the size of T. Its allocation gives the bounds. A view
// of a pointer to const is read-only.

template <class T, class Element = detail::pointer_element_t<T>>
detail::matrix_view_of<T, Element> row_major(T* data, index_t rows, index_t cols, index_t ld,
                                             index_t offset = 0) {
  const detail::pointer_base base(data, sizeof(T), offset);
  return row_major<Element>(base.handle, rows, cols, ld, base.offset);
}
template <class T, class Element = detail::pointer_element_t<T>>
detail::matrix_view_of<T, Element> row_major(T* data, index_t rows, index_t cols) {
  return row_major(data, rows, cols, cols);
}
template <class T, class Element = detail::pointer_element_t<T>>
detail::matrix_view_of<T, Element> col_major(T* data, index_t rows, index_t cols, index_t ld,
                                             index_t offset = 0) {
  const detail::pointer_base base(data, sizeof(T), offset);
  return col_major<Element>(base.handle, rows, cols, ld, base.offset);
}
template <class T, class Element = detail::pointer_element_t<T>>
detail::matrix_view_of<T, Element> col_major(T* data, index_t rows, index_t cols) {
  return col_major(data, rows, cols, rows);
}
template <class T, class Element = detail::pointer_element_t<T>>
detail::vector_view_of<T, Element> vector(T* data, index_t size, index_t increment = 1, index_t offset = 0) {
  const detail::pointer_base base(data, sizeof(T), offset);
  return vector<Element>(base.handle, size, increment, base.offset);
}
template <class T, class Element = detail::pointer_element_t<T>>
detail::scalar_view_of<T, Element> scalar(T* data, index_t index = 0) {
  const detail::pointer_base base(data, sizeof(T), index);
  return scalar<Element>(base.handle, base.offset);
}

/// The CUDA event of a call on a CUDA stream. It is valid as long as `done`, or a copy of it, exists.
inline CUevent to_cuda(const event& done) {
  const auto& recorded = done.get_event_on_stream();
  if (!recorded) detail::throw_error(errc::wrong_context, "to_cuda", "the call did not run on a CUDA stream");
  return detail::translate_errors("to_cuda", [&] { return static_cast<CUevent>(recorded->get_handle()); });
}

}  // namespace gpublas
