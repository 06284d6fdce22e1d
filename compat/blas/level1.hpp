// The adapters of BLAS level 1. No argument is invalid: Netlib returns without effect instead.
#pragma once

#include "staging.hpp"

namespace gpublas::compat::blas {

// The offset of element `index` in a vector of length n.
constexpr index_t get_element_offset(index_t index, index_t n, index_t incx) {
  return (incx < 0 ? index - (n - 1) : index) * incx;
}

// An output with increment 0 is written repeatedly, which requires one call for each element, in order.
template <class T, class Body>
bool run_elementwise(call_context& context, int n, const T* x, int incx, operand_access x_access, T* y,
                     int incy, operand_access y_access, Body&& body) {
  if (n <= 0) return true;
  const auto run_range = [&](index_t count, const T* x_start, T* y_start) {
    return run_staged<T>(context, [&](operand_stager& stager) {
      const vector_view<T> x_view = stager.stage_vector(x_start, count, incx, x_access);
      body(stager, x_view, stager.stage_vector(y_start, count, incy, y_access));
    });
  };
  if (incy != 0 && (incx != 0 || x_access == operand_access::read)) return run_range(n, x, y);
  if (context.host != nullptr) return false;
  for (index_t i = 0; i < n; ++i)
    run_range(1, x + get_element_offset(i, n, incx), y + get_element_offset(i, n, incy));
  return true;
}

template <class T>
bool swap(call_context& context, int n, T* x, int incx, T* y,
          int incy) {  // NOLINT(bugprone-exception-escape): the BLAS routine
  return run_elementwise(context, n, x, incx, operand_access::read_write, y, incy, operand_access::read_write,
                         [](operand_stager& stager, const auto& x_view, const auto& y_view) {
                           gpublas::swap(stager.q, x_view, y_view);
                         });
}

template <class T>
bool copy(call_context& context, int n, const T* x, int incx, T* y, int incy) {
  return run_elementwise(context, n, x, incx, operand_access::read, y, incy, operand_access::write,
                         [](operand_stager& stager, const auto& x_view, const auto& y_view) {
                           gpublas::copy(stager.q, x_view, y_view);
                         });
}

template <class T>
bool axpy(call_context& context, int n, T alpha, const T* x, int incx, T* y, int incy) {
  return alpha == T{0} ||
         run_elementwise(context, n, x, incx, operand_access::read, y, incy, operand_access::read_write,
                         [&](operand_stager& stager, const auto& x_view, const auto& y_view) {
                           gpublas::axpy(stager.q, alpha, x_view, y_view);
                         });
}

template <class T>
bool rot(call_context& context, int n, T* x, int incx, T* y, int incy, real_t<T> cosine, real_t<T> sine) {
  return run_elementwise(context, n, x, incx, operand_access::read_write, y, incy, operand_access::read_write,
                         [&](operand_stager& stager, const auto& x_view, const auto& y_view) {
                           gpublas::rot(stager.q, x_view, y_view, cosine, sine);
                         });
}

template <class T>
bool rotm(call_context& context, int n, T* x, int incx, T* y, int incy, const T* param) {
  return run_elementwise(context, n, x, incx, operand_access::read_write, y, incy, operand_access::read_write,
                         [&](operand_stager& stager, const auto& x_view, const auto& y_view) {
                           gpublas::rotm(stager.q, x_view, y_view, stager.stage_vector(param, 5, 1));
                         });
}

template <class T>
bool rotg(call_context& context, T* a, T* b, real_t<T>* cosine, T* sine) {
  return run_staged<T>(context, [&](operand_stager& stager) {
    // A complex b is only read, and may be a constant.
    const operand_access b_access =
        is_complex(blas_type_v<T>) ? operand_access::read : operand_access::read_write;
    gpublas::rotg(stager.q, stager.stage_scalar(a, operand_access::read_write),
                  stager.stage_scalar(b, b_access), stager.stage_scalar(cosine, operand_access::write),
                  stager.stage_scalar(sine, operand_access::write));
  });
}

template <class T>
bool rotmg(call_context& context, T* d1, T* d2, T* x1, T y1, T* param) {
  return run_staged<T>(context, [&](operand_stager& stager) {
    constexpr operand_access read_write = operand_access::read_write;
    gpublas::rotmg(stager.q, stager.stage_scalar(d1, read_write), stager.stage_scalar(d2, read_write),
                   stager.stage_scalar(x1, read_write), stager.stage_scalar(&y1, operand_access::read),
                   stager.stage_vector(param, 5, 1, read_write));
  });
}

template <class T, class Alpha>
bool scale_vector(call_context& context, int n, Alpha alpha, T* x, int incx) {
  return n <= 0 || incx <= 0 || run_staged<T>(context, [&](operand_stager& stager) {
           const vector_view<T> x_view = stager.stage_vector(x, n, incx, operand_access::read_write);
           // A real alpha scales each component separately, so an Inf in one causes no NaN in the other.
           gpublas::scal(
               stager.q, alpha,
               gpublas::vector<Alpha>(x_view.buffer, index_t{n} * (std::is_same_v<T, Alpha> ? 1 : 2)));
         });
}
template <class T>
bool scal(call_context& context, int n, T alpha, T* x, int incx) {
  return scale_vector(context, n, alpha, x, incx);
}
template <class T>
bool real_scal(call_context& context, int n, real_t<T> alpha, T* x, int incx) {
  return scale_vector(context, n, alpha, x, incx);
}

template <class T, class Sum, class Result, class Reduce>
std::optional<Result> reduce_vector_pair(call_context& context, int n, const T* x, int incx, const T* y,
                                         int incy, Result empty_result, Reduce&& reduce) {
  if (n <= 0) return empty_result;
  return compute_staged<Sum>(context, [&](operand_stager& stager) -> Result {
    return reduce(stager.q, stager.stage_vector(x, n, incx), stager.stage_vector(y, n, incy));
  });
}

template <class T>
std::optional<T> dot(call_context& context, int n, const T* x, int incx, const T* y, int incy) {
  return reduce_vector_pair<T, T>(context, n, x, incx, y, incy, T{0},
                                  [](const auto&... arguments) { return gpublas::dotu(arguments...); });
}
template <class T>
std::optional<T> dotc(call_context& context, int n, const T* x, int incx, const T* y, int incy) {
  return reduce_vector_pair<T, T>(context, n, x, incx, y, incy, T{0},
                                  [](const auto&... arguments) { return gpublas::dotc(arguments...); });
}
inline std::optional<double> dsdot(call_context& context, int n, const float* x, int incx, const float* y,
                                   int incy) {
  return reduce_vector_pair<float, double>(context, n, x, incx, y, incy, 0.0, [](const auto&... arguments) {
    return gpublas::dsdot(arguments...);
  });
}
inline std::optional<float> sdsdot(call_context& context, int n, float sb, const float* x, int incx,
                                   const float* y, int incy) {
  return reduce_vector_pair<float, double>(
      context, n, x, incx, y, incy, sb,
      [&](const queue& q, const auto&... arguments) { return gpublas::sdsdot(q, sb, arguments...); });
}

// Fortran returns a complex dot product, and CBLAS stores it.
template <auto Dot, class T>
bool store_dot(call_context& context, int n, const T* x, int incx, const T* y, int incy, T* result) {
  const std::optional<T> sum = Dot(context, n, x, incx, y, incy);
  if (sum) *result = *sum;
  return sum.has_value();
}

template <class T>
std::optional<real_t<T>> nrm2(call_context& context, int n, const T* x, int incx) {
  if (n <= 0) return 0;
  return compute_staged<T>(context, [&](operand_stager& stager) {
    return gpublas::nrm2(stager.q, stager.stage_vector(x, n, incx));
  });
}

template <class T>
std::optional<real_t<T>> asum(call_context& context, int n, const T* x, int incx) {
  if (n <= 0 || incx <= 0) return 0;
  return compute_staged<T>(context, [&](operand_stager& stager) {
    return gpublas::asum(stager.q, stager.stage_vector(x, n, incx));
  });
}

// Fortran counts from 1, in an int. Netlib skips a NaN, unless it is the first element.
template <class T, class Index>
std::optional<Index> iamax(call_context& context, int n, const T* x, int incx) {
  if (n <= 0 || incx <= 0) return 0;
  return compute_staged<T>(context, [&](operand_stager& stager) {
    const auto is_nan = [](T value) { return std::isnan(std::real(value)) || std::isnan(std::imag(value)); };
    index_t index = gpublas::iamax(stager.q, stager.stage_vector(x, n, incx));
    if (index > 0 && is_nan(x[index * incx])) {
      std::vector<T> without_nans(n);
      for (index_t i = 0; i < n; ++i) without_nans[i] = is_nan(x[i * incx]) ? 0 : x[i * incx];
      index = gpublas::iamax(stager.q, stager.stage_vector(without_nans.data(), n, 1));
    }
    return static_cast<Index>(index + (std::is_same_v<Index, int> ? 1 : 0));
  });
}

template <class T>
std::optional<real_t<T>> abs1(call_context&, T z) {
  return std::abs(z.real()) + std::abs(z.imag());
}

}  // namespace gpublas::compat::blas
