// The macros with which a C routine names its C++ routine, and its operands with their type groups. They use
// the parameters `q` and `done`.
#pragma once

#include "dispatch.hpp"

// `consume` receives the result before the call's scope ends, so an event that nobody keeps costs nothing.
#define OVERLOADS(routine)                                                                        \
  [](auto consume, const auto&... operands) -> decltype(consume(gpublas::routine(operands...))) { \
    return consume(gpublas::routine(operands...));                                                \
  }
#define CALL(routine, ...) call_routine({#routine, q, done}, OVERLOADS(routine), __VA_ARGS__)
#define CALL_WITH_RESULT(routine, ...) call_with_result({#routine, q, done}, OVERLOADS(routine), __VA_ARGS__)
#define ARG(name) make_argument<type_group::first>(#name, name)
#define SECOND(name) make_argument<type_group::second>(#name, name)
#define INDICES(name) make_argument<type_group::index>(#name, name)
