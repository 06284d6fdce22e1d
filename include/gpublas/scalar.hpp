// Scalars that stay on the device, and the forms that alpha and beta can take.
#pragma once

#include <complex>
#include <iterator>
#include <memory>
#include <optional>
#include <vector>

#include "view.hpp"

namespace gpublas {
namespace detail {

struct untyped_scalar {
  cl_mem buffer = nullptr;
  index_t limit = index_max, offset = 0;
  data_type type = data_type::float32;
};

// Alpha or beta without its type. A complex double holds every precision's scalar exactly.
struct untyped_coefficient {
  std::complex<double> value;  // only a sign, if there is a numerator
  std::shared_ptr<const std::vector<std::complex<double>>> per_entry = {};
  std::optional<untyped_scalar> numerator = {}, denominator = {};
  bool conjugate = false;

  bool is_constant(double number) const {
    if (!per_entry) return !numerator && is_equal(value, number);
    for (const std::complex<double>& entry : *per_entry)
      if (!is_equal(entry, number)) return false;
    return true;
  }
};

// Whether a T on the device can serve as a Scalar, or store one: at the same precision, or as a 16-bit type.
template <class T, class Scalar>
inline constexpr bool can_hold = std::is_same_v<scalar_t<T>, Scalar>;

}  // namespace detail

// A device scalar or its negative.
template <class T>
struct signed_scalar {
  detail::untyped_scalar location;
  double sign = 1;

  signed_scalar operator-() const { return {location, -sign}; }
};

// One element of a buffer, which can be any alpha or beta.
template <class T>
struct const_scalar_view : signed_scalar<T> {};

// One that a routine can also write.
template <class T>
struct scalar_view : const_scalar_view<T> {};

namespace detail {

template <class Source, class T = element_type_of<Source>>
using scalar_view_of = view_of<Source, T, const_scalar_view, scalar_view>;

}  // namespace detail

template <class T>
struct scalar_ratio {
  detail::untyped_scalar numerator, denominator;
  double sign;

  scalar_ratio operator-() const { return {numerator, denominator, -sign}; }
};

template <class T>
scalar_ratio<T> operator/(const signed_scalar<T>& x, const signed_scalar<T>& y) {
  return {x.location, y.location, x.sign * y.sign};
}

template <class Container>
detail::scalar_view_of<Container> scalar(Container&& data, index_t index = 0) {
  using element = detail::element_type_of<Container>;
  return {signed_scalar<element>{
      {data.get_buffer().get(), static_cast<index_t>(data.size()), index, detail::get_data_type<element>()}}};
}

template <class T, class Buffer>
scalar_view<detail::if_buffer<T, Buffer>> scalar(const Buffer& data, index_t index = 0) {
  return {signed_scalar<T>{
      {detail::native<Buffer>::get(data), detail::index_max, index, detail::get_data_type<T>()}}};
}

// Alpha or beta: a number, a device scalar, its negative, a ratio of two, or per_entry(...) for a batch.
template <class Scalar>
struct coefficient : detail::untyped_coefficient {
  template <class T>
  using if_compatible = std::enable_if_t<detail::can_hold<T, Scalar> || detail::can_hold<T, real_t<Scalar>>>;

  template <class Number, class = std::enable_if_t<std::is_constructible_v<Scalar, const Number&>>>
  coefficient(const Number& number)
      : untyped_coefficient{detail::convert_to_complex_double(static_cast<Scalar>(number))} {}

  template <class T, class = if_compatible<T>>
  coefficient(const signed_scalar<T>& x) : untyped_coefficient{x.sign, {}, x.location} {}

  template <class T, class = if_compatible<T>>
  coefficient(const scalar_ratio<T>& x) : untyped_coefficient{x.sign, {}, x.numerator, x.denominator} {}

  explicit coefficient(const std::vector<Scalar>& numbers) {
    auto values = std::make_shared<std::vector<std::complex<double>>>();
    values->reserve(numbers.size());
    for (const Scalar& number : numbers) values->push_back(detail::convert_to_complex_double(number));
    this->per_entry = std::move(values);
  }
};

template <class T>
using coefficient_t = coefficient<scalar_t<T>>;

// One alpha or beta for each entry of a batch, copied from a host array.
template <class Numbers>
auto per_entry(const Numbers& numbers) {
  using number = scalar_t<std::decay_t<decltype(*std::begin(numbers))>>;
  return coefficient<number>(std::vector<number>(std::begin(numbers), std::end(numbers)));
}

}  // namespace gpublas
