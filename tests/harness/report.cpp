#include "report.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <iostream>
#include <ranges>
#include <utility>

namespace test {
namespace {

constexpr int slowest_case_count = 10;

void print_result_line(const case_result& result) {
  constexpr std::array labels{"passed", "FAILED", "skipped"};
  std::cout << std::format("{:7} {:6.1f} s  {}\n", labels.at(std::to_underlying(result.status)),
                           result.seconds, result.name);
}

}  // namespace

void test_report::add_result(case_result result) {
  const std::scoped_lock lock(mutex_);
  if (!result.output.empty() && !result.output.ends_with('\n')) result.output += '\n';
  print_result_line(result);
  std::cout << result.output << std::flush;
  results_.push_back(std::move(result));
}

void test_report::add_output(const std::string& output) {
  const std::scoped_lock lock(mutex_);
  std::cout << output << std::flush;
}

int test_report::print_summary() {
  const auto count_cases = [&](case_status status) {
    return std::ranges::count(results_, status, &case_result::status);
  };
  const auto failed_count = count_cases(case_status::failed);
  std::ranges::stable_sort(results_, std::ranges::greater(), &case_result::seconds);
  std::cout << "\nSlowest cases:\n";
  std::ranges::for_each(results_ | std::views::take(slowest_case_count), print_result_line);
  if (failed_count > 0) std::cout << "\nFailed cases:\n";
  for (const case_result& result : results_)
    if (result.status == case_status::failed) print_result_line(result);
  std::cout << std::format("\n{} passed, {} failed, {} skipped\n", count_cases(case_status::passed),
                           failed_count, count_cases(case_status::skipped))
            << std::flush;
  return failed_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace test
