// What every test uses, with or without a device: namespace aliases, settings and random choices.
#pragma once

#include <doctest/doctest.h>

#include <gpublas/detail/core/data_type.hpp>
#include <gpublas/detail/support/log.hpp>
#include <gpublas/error.hpp>
#include <random>
#include <string>
#include <vector>

namespace gb = gpublas;

namespace test {

using gb::index_t;
using gb::precision;
using gb::detail::floating_point_types;
using gb::detail::format_text;

// The value of the environment variable `name`, or `default_value` if it is unset.
inline int get_integer_variable(const char* name, int default_value) {
  const std::string value = gb::detail::get_environment_variable(name);
  return value.empty() ? default_value : std::stoi(value);
}

// GPUBLAS_TEST_ROUNDS: the number of layouts in which each kernel runs, and a factor on the number of random
// calls.
inline int get_round_count() { return get_integer_variable("GPUBLAS_TEST_ROUNDS", 1); }

// One of the arguments after `random`, converted to the type of `first`.
template <class Choice, class... Others>
Choice pick_random(std::mt19937& random, Choice first, Others... others) {
  return std::vector<Choice>{std::move(first),
                             Choice(std::move(others))...}[random() % (1 + sizeof...(others))];
}

// Checks that `call` throws gb::error with `expected_code`, and with `expected_text` in its message.
template <class Call>
void check_throws(gb::errc expected_code, const std::string& expected_text, Call&& call) {
  try {
    call();
    FAIL_CHECK("expected an error that contains: ", expected_text);
  } catch (const gb::error& failure) {
    const std::string message = failure.what();
    INFO(message);
    CHECK(failure.code() == expected_code);
    CHECK(message.contains(expected_text));
  }
}

}  // namespace test
