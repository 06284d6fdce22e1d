// Calls the overload of a C++ routine that fits the operands' run-time types. The C++ declarations alone
// decide which combinations of types are valid.
#pragma once

#include <array>
#include <cstring>
#include <gpublas/detail/lapack/lu_calls.hpp>
#include <gpublas/epilogue.hpp>

#include "handles.hpp"
#include "operands.hpp"

namespace gpublas::c_api {

// The operands of one group have the same type. Most routines have no second group.
enum class type_group { first, second, index };

template <type_group Group, class Value>
struct argument {
  const char* name;
  const Value& value;
};

template <type_group Group, class Value>
argument<Group, Value> make_argument(const char* name, const Value& value) {
  return {name, value};
}

struct bias_vector : gpublas_vector {
  bool is_per_row;
};

struct call_site {
  const char* routine;
  const gpublas_queue* q;
  gpublas_event** done;
};

// The type of each group, and the operand that determined it.
class operand_types {
 public:
  explicit operand_types(const char* routine) : routine_(routine) {}

  template <type_group Group, class Value>
  void add_argument(const argument<Group, Value>& operand) {
    if constexpr (std::is_same_v<Value, gpublas_memory>) {
      add_operand(Group, operand.name, operand.value);
    } else if constexpr (requires { operand.value.memory; }) {
      add_operand(Group, operand.name, operand.value.memory);
    }
  }

  data_type get_group_type(type_group group) const { return groups_[static_cast<size_t>(group)].type; }

  [[noreturn]] void reject_combination() const {
    std::string text = detail::format_text(groups_[0].name, " of type ", get_type_name(groups_[0].type));
    if (groups_[1].name != nullptr)
      text += detail::format_text(" with ", groups_[1].name, " of type ", get_type_name(groups_[1].type));
    throw type_error(routine_, "it does not take ", text);
  }

 private:
  struct first_operand {
    const char* name = nullptr;
    data_type type = {};
  };

  void add_operand(type_group group, const char* name, const gpublas_memory& memory) {
    const data_type type = get_type({routine_, name}, memory);
    if ((type == index_type) != (group == type_group::index))
      throw type_error(routine_, name, " has type ", get_type_name(type), ", and must have ",
                       group == type_group::index ? "type index" : "a floating-point type");
    first_operand& first = groups_[static_cast<size_t>(group)];
    if (first.name == nullptr) first = {name, type};
    if (type != first.type)
      throw type_error(routine_, name, " has type ", get_type_name(type), " and ", first.name, " has type ",
                       get_type_name(first.type));
  }

  const char* routine_;
  std::array<first_operand, 3> groups_;
};

// One function for each kind of parameter. T is the element type of the parameter's group.
template <class T>
struct converter {
  operand_name name;

  matrix_view<T> operator()(const gpublas_matrix& matrix) const { return {make_view(name, matrix)}; }
  vector_view<T> operator()(const gpublas_vector& vector) const { return {make_view(name, vector)}; }
  scalar_view<T> operator()(const gpublas_memory& memory) const {
    return {signed_scalar<T>{make_scalar(name, memory)}};
  }
  bias<T> operator()(const bias_vector& vector) const {
    return {{make_view(name, vector)}, vector.is_per_row};
  }
  coefficient_source operator()(const gpublas_coefficient& source) const { return {name, &source}; }
  window operator()(const gpublas_window& geometry) const { return make_window(geometry); }
  side operator()(gpublas_side value) const { return convert(value, right); }
  activation operator()(gpublas_activation value) const { return convert(value, gelu); }
  direction operator()(gpublas_direction value) const { return convert(value, direction::backward); }
  transposition operator()(gpublas_transposition value) const {
    return convert(value, transposition::adjoint);
  }
  float operator()(float value) const { return value; }
  index_t operator()(index_t value) const { return value; }

  template <class Enum>
  Enum convert(int value, Enum last) const {
    return convert_enum(name.routine, name.parameter, value, last);
  }
};

template <class First, class Second, type_group Group, class Value>
auto convert_argument(const char* routine, const argument<Group, Value>& operand) {
  using element = std::tuple_element_t<static_cast<size_t>(Group), std::tuple<First, Second, index_t>>;
  return converter<element>{{routine, operand.name}}(operand.value);
}

// Calls overloads(consume, queue, operands...), which passes the routine's result to `consume`.
template <class Overloads, class Consume, type_group... Groups, class... Values>
gpublas_status dispatch_call(const call_site& site, Overloads overloads, Consume consume,
                             const argument<Groups, Values>&... arguments) {
  if (site.done != nullptr) *site.done = nullptr;
  return translate_exceptions([&] {
    const queue& q = require_pointer(site.routine, "q", site.q).value;
    operand_types types(site.routine);
    (types.add_argument(arguments), ...);
    const auto call_overload = [&]<class First, class Second>(First, Second) {
      if constexpr (std::is_invocable_v<Overloads, Consume, queue,
                                        decltype(convert_argument<First, Second>("", arguments))...>) {
        overloads(consume, q, convert_argument<First, Second>(site.routine, arguments)...);
      } else {
        types.reject_combination();
      }
    };
    detail::visit_type(types.get_group_type(type_group::first), [&](auto first) {
      if constexpr (((Groups == type_group::second) || ...)) {
        detail::visit_type(types.get_group_type(type_group::second),
                           [&](auto second) { call_overload(first, second); });
      } else {
        call_overload(first, first);
      }
    });
  });
}

template <class Overloads, class... Arguments>
gpublas_status call_routine(const call_site& site, Overloads overloads, const Arguments&... arguments) {
  const auto keep_event = [done = site.done](const event& completion) {
    if (done != nullptr) *done = new gpublas_event{completion};
  };
  return dispatch_call(site, overloads, keep_event, arguments...);
}

// `result` is the routine's last parameter, or if it is on the host, receives its return value.
template <class Overloads, type_group Group, class... Arguments>
gpublas_status call_with_result(const call_site& site, Overloads overloads,
                                const argument<Group, gpublas_memory>& result,
                                const Arguments&... arguments) {
  if (result.value.host_pointer == nullptr) return call_routine(site, overloads, arguments..., result);
  // The type is checked before the call, which may overwrite a matrix.
  const auto checked_overloads =
      [&](auto consume, const auto&... operands) -> std::void_t<decltype(overloads(consume, operands...))> {
    constexpr data_type expected = detail::get_data_type<decltype(overloads(consume, operands...))>();
    if (const data_type actual = get_type({site.routine, result.name}, result.value); actual != expected)
      throw type_error(site.routine, result.name, " has type ", get_type_name(actual),
                       ", and on the host must have type ", get_type_name(expected));
    const auto value = overloads(consume, operands...);
    std::memcpy(result.value.host_pointer, &value, sizeof value);
  };
  return dispatch_call(site, checked_overloads, [](auto value) { return value; }, arguments...);
}

}  // namespace gpublas::c_api
