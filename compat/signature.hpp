// Lets a macro define a C function from the types of another function's parameters.
#pragma once

#include <boost/callable_traits/args.hpp>
#include <boost/callable_traits/return_type.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <cstddef>
#include <tuple>

namespace gpublas::compat {

template <auto Function>
using parameter_types = boost::callable_traits::args_t<decltype(Function)>;

template <auto Function, std::size_t Index>
using parameter = std::tuple_element_t<Index, parameter_types<Function>>;

template <auto Function>
inline constexpr std::size_t arity = std::tuple_size_v<parameter_types<Function>>;

}  // namespace gpublas::compat

// For BOOST_PP_ENUM: declares parameter `index` of `function`, named p0, p1 and so on.
#define GPUBLAS_DECLARE_PARAMETER(z, index, function) gpublas::compat::parameter<function, index> p##index
