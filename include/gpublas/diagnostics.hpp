// Overloads that match only common mistakes, and report each in one line.
#pragma once

#include <tuple>
#include <type_traits>

#include "epilogue.hpp"
#include "queue.hpp"
#include "scalar.hpp"

namespace gpublas {
namespace detail {

// The result of a mistake. It fits the expression around it, so that no further error follows.
struct invalid_view {};
struct invalid_call : event {
  template <class Number, class = std::enable_if_t<std::is_convertible_v<int, Number>>>
  operator Number() const;
};

template <class Data, class = void>
inline constexpr bool is_device_container = false;
template <class Data>
inline constexpr bool is_device_container<Data, std::void_t<element_type_of<Data>>> = true;

// T is the element type that the caller has named, or void.
template <class T, class Data>
using if_invalid_data =
    std::enable_if_t<wraps<Data, cl_mem> ? std::is_void_v<T> : !is_device_container<Data>>;

template <class Data>
auto report_invalid_data() {
  constexpr bool has_element_type = !wraps<Data, cl_mem>, is_on_device = wraps<Data, cl_mem>;
  static_assert(has_element_type,
                "gpublas: name the buffer's element type, as in gb::row_major<float>(buffer, m, n)");
  static_assert(is_on_device,
                "gpublas: copy host data into a boost::compute::vector, and make a view of that");
  return invalid_view{};
}

// Declarations only. Each gives the element type of an argument in a tuple, or else an empty tuple.
template <class T>
using if_floating = std::enable_if_t<!std::is_integral_v<T>, std::tuple<T>>;
template <class T>
if_floating<T> get_view_type(const const_matrix_view<T>*);
template <class T>
if_floating<T> get_view_type(const const_vector_view<T>*);
template <class T>
if_floating<T> get_view_type(const bias<T>*);
std::tuple<> get_view_type(const void*);
template <class T>
if_floating<T> get_scalar_type(const signed_scalar<T>*);
template <class T>
if_floating<T> get_scalar_type(const scalar_ratio<T>*);
std::tuple<> get_scalar_type(const void*);

enum class precision_rule {
  same,     // all views have one type
  product,  // the views after the second may be float if the first two have 16 bits
  any
};

template <precision_rule Rule, class ViewTypes, class ScalarTypes>
inline constexpr bool has_valid_precisions = true;
template <class First, class... Others, class... Scalars>
inline constexpr bool
    has_valid_precisions<precision_rule::same, std::tuple<First, Others...>, std::tuple<Scalars...>> =
        (std::is_same_v<Others, First> && ...) && (std::is_same_v<real_t<Scalars>, real_t<First>> && ...);
template <class A, class B, class C, class... Others, class ScalarTypes>
inline constexpr bool
    has_valid_precisions<precision_rule::product, std::tuple<A, B, C, Others...>, ScalarTypes> =
        std::is_same_v<A, B> && (std::is_same_v<C, A> || std::is_same_v<C, scalar_t<A>>) &&
        has_valid_precisions<precision_rule::same, std::tuple<C, Others...>, ScalarTypes>;

template <class Argument, class = void>
inline constexpr bool is_container_or_buffer = wraps<Argument, cl_mem>;
template <class Argument>
inline constexpr bool
    is_container_or_buffer<Argument, std::void_t<decltype(std::declval<Argument>().begin())>> = true;

template <precision_rule Rule, class... Arguments>
struct call_checks {
  using view_types = decltype(std::tuple_cat(get_view_type(std::declval<Arguments*>())...));
  using scalar_types = decltype(std::tuple_cat(get_scalar_type(std::declval<Arguments*>())...));

  static constexpr bool takes_views = !(is_container_or_buffer<Arguments> || ...),
                        has_one_precision = has_valid_precisions<Rule, view_types, scalar_types>,
                        is_mistake = !takes_views || !has_one_precision ||
                                     (std::is_same_v<Arguments, invalid_view> || ...);

  static auto report_mistake() {
    static_assert(takes_views,
                  "gpublas: pass a view of the container, such as gb::vector(x) or gb::row_major(a, m, n)");
    static_assert(has_one_precision, "gpublas: the operands' precisions differ; copy one with gb::convert");
    return invalid_call{};
  }
};

}  // namespace detail

// cuda.hpp's overloads for pointers are more specialized than these.
#define GPUBLAS_DIAGNOSE_VIEW(function)                                            \
  template <class T = void, class Data, class = detail::if_invalid_data<T, Data>>  \
  auto function(const Data&, index_t = 0, index_t = 0, index_t = 0, index_t = 0) { \
    return detail::report_invalid_data<Data>();                                    \
  }

#define GPUBLAS_DIAGNOSE_CALL(routine, rule)                                                \
  template <class... Arguments,                                                             \
            class Checks = detail::call_checks<detail::precision_rule::rule, Arguments...>, \
            class = std::enable_if_t<Checks::is_mistake>>                                   \
  auto routine(const queue&, const Arguments&...) {                                         \
    return Checks::report_mistake();                                                        \
  }

// clang-format off
GPUBLAS_DIAGNOSE_VIEW(row_major) GPUBLAS_DIAGNOSE_VIEW(col_major)
GPUBLAS_DIAGNOSE_VIEW(vector) GPUBLAS_DIAGNOSE_VIEW(scalar)

GPUBLAS_DIAGNOSE_CALL(copy, same) GPUBLAS_DIAGNOSE_CALL(swap, same) GPUBLAS_DIAGNOSE_CALL(fill, same)
GPUBLAS_DIAGNOSE_CALL(scal, same) GPUBLAS_DIAGNOSE_CALL(axpy, same) GPUBLAS_DIAGNOSE_CALL(axpby, same)
GPUBLAS_DIAGNOSE_CALL(hadamard, same) GPUBLAS_DIAGNOSE_CALL(rot, same) GPUBLAS_DIAGNOSE_CALL(rotm, same)
GPUBLAS_DIAGNOSE_CALL(rotg, same) GPUBLAS_DIAGNOSE_CALL(rotmg, same)

GPUBLAS_DIAGNOSE_CALL(dot, same) GPUBLAS_DIAGNOSE_CALL(dotu, same) GPUBLAS_DIAGNOSE_CALL(dotc, same)
GPUBLAS_DIAGNOSE_CALL(dsdot, any) GPUBLAS_DIAGNOSE_CALL(sdsdot, same) GPUBLAS_DIAGNOSE_CALL(nrm2, same)
GPUBLAS_DIAGNOSE_CALL(asum, same) GPUBLAS_DIAGNOSE_CALL(sum, same) GPUBLAS_DIAGNOSE_CALL(iamax, same)
GPUBLAS_DIAGNOSE_CALL(iamin, same) GPUBLAS_DIAGNOSE_CALL(imax, same) GPUBLAS_DIAGNOSE_CALL(imin, same)

GPUBLAS_DIAGNOSE_CALL(gemv, same) GPUBLAS_DIAGNOSE_CALL(gbmv, same) GPUBLAS_DIAGNOSE_CALL(symv, same)
GPUBLAS_DIAGNOSE_CALL(sbmv, same) GPUBLAS_DIAGNOSE_CALL(spmv, same) GPUBLAS_DIAGNOSE_CALL(hemv, same)
GPUBLAS_DIAGNOSE_CALL(hbmv, same) GPUBLAS_DIAGNOSE_CALL(hpmv, same) GPUBLAS_DIAGNOSE_CALL(trmv, same)
GPUBLAS_DIAGNOSE_CALL(tbmv, same) GPUBLAS_DIAGNOSE_CALL(tpmv, same) GPUBLAS_DIAGNOSE_CALL(trsv, same)
GPUBLAS_DIAGNOSE_CALL(tbsv, same) GPUBLAS_DIAGNOSE_CALL(tpsv, same) GPUBLAS_DIAGNOSE_CALL(ger, same)
GPUBLAS_DIAGNOSE_CALL(geru, same) GPUBLAS_DIAGNOSE_CALL(gerc, same) GPUBLAS_DIAGNOSE_CALL(syr2, same)
GPUBLAS_DIAGNOSE_CALL(spr2, same) GPUBLAS_DIAGNOSE_CALL(her2, same) GPUBLAS_DIAGNOSE_CALL(hpr2, same)
GPUBLAS_DIAGNOSE_CALL(syr, same) GPUBLAS_DIAGNOSE_CALL(spr, same) GPUBLAS_DIAGNOSE_CALL(her, same)
GPUBLAS_DIAGNOSE_CALL(hpr, same)

GPUBLAS_DIAGNOSE_CALL(gemm, product) GPUBLAS_DIAGNOSE_CALL(gemmt, product) GPUBLAS_DIAGNOSE_CALL(syr2k, same)
GPUBLAS_DIAGNOSE_CALL(her2k, same) GPUBLAS_DIAGNOSE_CALL(symm, same) GPUBLAS_DIAGNOSE_CALL(hemm, same)
GPUBLAS_DIAGNOSE_CALL(syrk, same) GPUBLAS_DIAGNOSE_CALL(herk, same) GPUBLAS_DIAGNOSE_CALL(trmm, same)
GPUBLAS_DIAGNOSE_CALL(trsm, same)

GPUBLAS_DIAGNOSE_CALL(omatcopy, same) GPUBLAS_DIAGNOSE_CALL(geam, same) GPUBLAS_DIAGNOSE_CALL(convert, any)
GPUBLAS_DIAGNOSE_CALL(pad, any) GPUBLAS_DIAGNOSE_CALL(im2col, same) GPUBLAS_DIAGNOSE_CALL(col2im, same)
GPUBLAS_DIAGNOSE_CALL(convgemm, product)

GPUBLAS_DIAGNOSE_CALL(potrf, same) GPUBLAS_DIAGNOSE_CALL(potrs, same) GPUBLAS_DIAGNOSE_CALL(getrf, same)
GPUBLAS_DIAGNOSE_CALL(getrs, same) GPUBLAS_DIAGNOSE_CALL(getri, same) GPUBLAS_DIAGNOSE_CALL(laswp, same)
GPUBLAS_DIAGNOSE_CALL(geqrf, same) GPUBLAS_DIAGNOSE_CALL(orgqr, same) GPUBLAS_DIAGNOSE_CALL(ormqr, same)
GPUBLAS_DIAGNOSE_CALL(gels, same)
// clang-format on

#undef GPUBLAS_DIAGNOSE_CALL
#undef GPUBLAS_DIAGNOSE_VIEW

}  // namespace gpublas
