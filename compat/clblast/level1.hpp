// CLBlast's vector routines.
#pragma once

#include "call.hpp"

namespace gpublas::compat {

// `offset` counts elements of the vector's type T. If T is complex, the result goes to the real part.
template <class T>
auto make_real_result(clblast_call<T>& call, cl_mem buffer, size_t offset) {
  if constexpr (detail::is_complex(precision_of<T>)) {
    return call.template make_scalar<real_t<T>>(buffer, 2 * static_cast<size_t>(clamp_to_index(offset)));
  } else {
    return call.make_scalar(buffer, offset);
  }
}

template <class T>
vector_view<real_t<T>> make_real_part_view(const vector_view<T>& x) {
  return vector<real_t<T>>(x.buffer, x.size(), detail::saturating_multiply_add(0, 2, x.layout.row_stride),
                           detail::saturating_multiply_add(0, 2, x.layout.offset));
}

// CLBlast's indices have 32 bits. For complex vectors, Max and Min compare the real parts.
template <class T>
StatusCode run_index_reduction(const char* routine, detail::reduction operation, size_t n, cl_mem index,
                               size_t index_offset, const operand& x_operand, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    // NOLINTNEXTLINE(misc-const-correctness): assigned for complex types
    detail::untyped_view x = call.make_vector(x_operand, validate_size(n, index_t{1} << 32));
    if constexpr (detail::is_complex(precision_of<element_t<T>>)) {
      if (operation >= detail::reduction::max_value) x = make_real_part_view(vector_view<T>{x});
    }
    // The bounds are checked as those of a float, which has the same size.
    detail::untyped_scalar result = call.template make_scalar<float>(index, index_offset).location;
    result.type = data_type::int32;
    detail::call_scope scope;
    call.return_event(detail::reduce_to_device(call.q, {routine, operation, x}, result, scope));
  });
}

}  // namespace gpublas::compat

namespace clblast {

template <class T>
StatusCode Rotg(cl_mem a, size_t a_offset, cl_mem b, size_t b_offset, cl_mem cosine, size_t cosine_offset,
                cl_mem sine, size_t sine_offset, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    call.return_event(gb::rotg(call.q, call.make_scalar(a, a_offset), call.make_scalar(b, b_offset),
                               call.make_scalar(cosine, cosine_offset), call.make_scalar(sine, sine_offset)));
  });
}

template <class T>
StatusCode Rotmg(cl_mem d1, size_t d1_offset, cl_mem d2, size_t d2_offset, cl_mem x1, size_t x1_offset,
                 cl_mem y1, size_t y1_offset, cl_mem param, size_t param_offset, QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    call.return_event(gb::rotmg(call.q, call.make_scalar(d1, d1_offset), call.make_scalar(d2, d2_offset),
                                call.make_scalar(x1, x1_offset), call.make_scalar(y1, y1_offset),
                                call.make_vector({'s', param, param_offset}, 5)));
  });
}

// Validates x and then y, and calls `body(call, x_view, y_view)`.
template <class T, class Body>
static StatusCode run_with_vector_pair(size_t n, const operand& x, const operand& y, QUEUE_AND_EVENT,
                                       Body&& body) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto x_view = call.make_vector(x, n), y_view = call.make_vector(y, n);
    body(call, x_view, y_view);
  });
}

template <class T>
StatusCode Rot(size_t n, OPERAND(x), OPERAND(y), T cosine, T sine, QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event,
                                 [&](auto& call, auto& x_view, auto& y_view) {
                                   call.return_event(gb::rot(call.q, x_view, y_view, cosine, sine));
                                 });
}

template <class T>
StatusCode Rotm(size_t n, OPERAND(x), OPERAND(y), cl_mem param, size_t param_offset, QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(
      n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event, [&](auto& call, auto& x_view, auto& y_view) {
        call.return_event(gb::rotm(call.q, x_view, y_view, call.make_vector({'s', param, param_offset}, 5)));
      });
}

template <class T>
StatusCode Swap(size_t n, OPERAND(x), OPERAND(y), QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(
      n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event,
      [](auto& call, auto& x_view, auto& y_view) { call.return_event(gb::swap(call.q, x_view, y_view)); });
}

template <class T>
StatusCode Scal(size_t n, T alpha, OPERAND(x), QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    call.return_event(gb::scal(call.q, to_scalar(alpha), call.make_vector(MAKE_OPERAND(x), n)));
  });
}

template <class T>
StatusCode Copy(size_t n, OPERAND(x), OPERAND(y), QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(
      n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event,
      [](auto& call, auto& x_view, auto& y_view) { call.return_event(gb::copy(call.q, x_view, y_view)); });
}

template <class T>
StatusCode Axpy(size_t n, T alpha, OPERAND(x), OPERAND(y), QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event,
                                 [&](auto& call, auto& x_view, auto& y_view) {
                                   call.return_event(gb::axpy(call.q, to_scalar(alpha), x_view, y_view));
                                 });
}

template <class T>
StatusCode AxpyBatched(size_t n, const T* alphas, cl_mem x, const size_t* x_offsets, size_t x_stride,
                       cl_mem y, const size_t* y_offsets, size_t y_stride, size_t batch_count,
                       QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto x_view =
        call.make_offset_batch(call.make_vector({'x', x, 0, x_stride}, n), batch_count, x_offsets);
    const auto y_view =
        call.make_offset_batch(call.make_vector({'y', y, 0, y_stride}, n), batch_count, y_offsets);
    call.return_event(gb::axpy(call.q, make_per_entry_coefficient(alphas, batch_count), x_view, y_view));
  });
}

template <class T>
StatusCode Had(size_t n, T alpha, OPERAND(x), OPERAND(y), T beta, OPERAND(z), QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(
      n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event, [&](auto& call, auto& x_view, auto& y_view) {
        call.return_event(gb::hadamard(call.q, to_scalar(alpha), x_view, y_view, to_scalar(beta),
                                       call.make_vector(MAKE_OPERAND(z), n)));
      });
}

template <class T>
StatusCode Dotu(size_t n, cl_mem result, size_t result_offset, OPERAND(x), OPERAND(y), QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(
      n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event, [&](auto& call, auto& x_view, auto& y_view) {
        call.return_event(gb::dotu(call.q, x_view, y_view, call.make_scalar(result, result_offset)));
      });
}

template <class T>
StatusCode Dotc(size_t n, cl_mem result, size_t result_offset, OPERAND(x), OPERAND(y), QUEUE_AND_EVENT) {
  return run_with_vector_pair<T>(
      n, MAKE_OPERAND(x), MAKE_OPERAND(y), queue, event, [&](auto& call, auto& x_view, auto& y_view) {
        call.return_event(gb::dotc(call.q, x_view, y_view, call.make_scalar(result, result_offset)));
      });
}

template <class T>
StatusCode Dot(size_t n, cl_mem result, size_t result_offset, OPERAND(x), OPERAND(y), QUEUE_AND_EVENT) {
  return Dotu<T>(n, result, result_offset, x, x_offset, x_stride, y, y_offset, y_stride, queue, event);
}

template <class T>
StatusCode Nrm2(size_t n, cl_mem result, size_t result_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto x_view = call.make_vector(MAKE_OPERAND(x), n);
    call.return_event(gb::nrm2(call.q, x_view, make_real_result(call, result, result_offset)));
  });
}

template <class T>
StatusCode Asum(size_t n, cl_mem result, size_t result_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto x_view = call.make_vector(MAKE_OPERAND(x), n);
    call.return_event(gb::asum(call.q, x_view, make_real_result(call, result, result_offset)));
  });
}

// For a complex vector the result is the sum of all real and imaginary parts.
template <class T>
StatusCode Sum(size_t n, cl_mem result, size_t result_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_routine<T>(queue, event, [&](auto& call) {
    const auto x_view = call.make_vector(MAKE_OPERAND(x), n);
    const auto result_view = make_real_result(call, result, result_offset);
    if constexpr (gb::detail::is_complex(gb::precision_of<element_t<T>>)) {
      using real = gb::real_t<T>;
      if (x_stride == 1)
        return call.return_event(gb::sum(
            call.q, gb::vector<real>(x, 2 * x_view.size(), 1, make_real_part_view(x_view).layout.offset),
            result_view));
      const boost::compute::buffer complex_sum(call.q.context(), sizeof(T));
      const gb::event sum_event = gb::sum(call.q, x_view, gb::scalar<T>(complex_sum));
      call.return_event(gb::sum(call.q.after(sum_event), gb::vector<real>(complex_sum, 2), result_view));
    } else {
      call.return_event(gb::sum(call.q, x_view, result_view));
    }
  });
}

template <class T>
StatusCode Amax(size_t n, cl_mem index, size_t index_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_index_reduction<T>("iamax", gb::detail::reduction::max_magnitude, n, index, index_offset,
                                MAKE_OPERAND(x), queue, event);
}
template <class T>
StatusCode Amin(size_t n, cl_mem index, size_t index_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_index_reduction<T>("iamin", gb::detail::reduction::min_magnitude, n, index, index_offset,
                                MAKE_OPERAND(x), queue, event);
}
template <class T>
StatusCode Max(size_t n, cl_mem index, size_t index_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_index_reduction<T>("imax", gb::detail::reduction::max_value, n, index, index_offset,
                                MAKE_OPERAND(x), queue, event);
}
template <class T>
StatusCode Min(size_t n, cl_mem index, size_t index_offset, OPERAND(x), QUEUE_AND_EVENT) {
  return run_index_reduction<T>("imin", gb::detail::reduction::min_value, n, index, index_offset,
                                MAKE_OPERAND(x), queue, event);
}

}  // namespace clblast
