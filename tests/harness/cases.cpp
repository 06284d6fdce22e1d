#include "cases.hpp"

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <iostream>

#include "../skip.hpp"

namespace test {
namespace {

// doctest constructs its reporters itself, so they return their results through these.
std::vector<test_case> listed_cases;
doctest::CurrentTestCaseStats last_statistics;

// The console reporter without its banner and totals, which would repeat for each case.
struct case_reporter : doctest::ConsoleReporter {
  explicit case_reporter(const doctest::ContextOptions& options) : ConsoleReporter(options) {}

  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats& /*totals*/) override {}

  void test_case_end(const doctest::CurrentTestCaseStats& statistics) override {
    ConsoleReporter::test_case_end(statistics);
    last_statistics = statistics;
  }

  void report_query(const doctest::QueryData& query) override {
    for (unsigned i = 0; i < query.num_data; ++i)
      listed_cases.push_back({std::max(opt.first, 1U) + i,
                              std::string(query.data[i]->m_test_suite) + '/' + query.data[i]->m_name});
  }
};

DOCTEST_REGISTER_REPORTER("harness", 1, case_reporter);

// Of two values for one option, doctest takes the later.
doctest::Context make_context(const argument_list& arguments, const argument_list& overrides) {
  std::vector<const char*> argv;
  for (const argument_list* list : {&arguments, &overrides})
    for (const std::string& argument : *list) argv.push_back(argument.c_str());
  return doctest::Context(static_cast<int>(argv.size()), argv.data());
}

case_status classify_last_case() {
  const bool has_failure = last_statistics.numAssertsFailedCurrentTest > 0 ||
                           last_statistics.failure_flags != doctest::TestCaseFailureReason::AssertFailure;
  // The exception of skip_case() sets the flag AssertFailure without a failed assertion.
  if (skip_reason && !has_failure) {
    std::cout << "  reason: " << *skip_reason << '\n';
    return case_status::skipped;
  }
  if (!last_statistics.testCaseSuccess) return case_status::failed;
  if (last_statistics.numAssertsCurrentTest > 0) return case_status::passed;
  std::cout << "  the case made no assertion and was not skipped\n";
  return case_status::failed;
}

}  // namespace

bool answer_query(const argument_list& arguments) {
  doctest::Context context = make_context(arguments, {});
  if (!context.shouldExit()) return false;
  context.run();
  return true;
}

std::vector<test_case> list_cases(const argument_list& arguments) {
  make_context(arguments, {"--reporters=harness", "--list-test-cases"}).run();
  return std::exchange(listed_cases, {});
}

case_status run_case(const argument_list& arguments, unsigned index) {
  skip_reason.reset();
  last_statistics = {};
  const std::string number = std::to_string(index);
  make_context(arguments, {"--reporters=harness", "--first=" + number, "--last=" + number}).run();
  return classify_last_case();
}

}  // namespace test
