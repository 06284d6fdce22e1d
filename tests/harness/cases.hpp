// Lists doctest's cases, and runs them one at a time in the calling process.
#pragma once

#include <string>
#include <vector>

namespace test {

using argument_list = std::vector<std::string>;  // starts with the program's name

struct test_case {
  unsigned index;    // among the cases that pass the filters, counted from 1
  std::string name;  // "SUITE/CASE"
};

enum class case_status : char { passed, failed, skipped };

// If `arguments` has a query such as --help or --list-test-cases, prints doctest's answer and returns true.
bool answer_query(const argument_list& arguments);

// The cases that pass the filters in `arguments`.
std::vector<test_case> list_cases(const argument_list& arguments);

// Prints failures and the reason for a skip on standard output. A case without an assertion fails.
case_status run_case(const argument_list& arguments, unsigned index);

}  // namespace test
