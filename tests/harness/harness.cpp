#include "harness.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <future>
#include <iostream>
#include <span>

#include "report.hpp"
#include "worker.hpp"

namespace test {
namespace {

constexpr int harness_error_status = 2;

// Reads `--jobs N` or `--jobs=N`, which doctest ignores.
unsigned parse_job_count(const argument_list& arguments) {
  unsigned job_count = 1;
  for (size_t i = 1; i < arguments.size(); ++i) {
    std::string value;
    if (arguments[i].starts_with("--jobs=")) {
      value = arguments[i].substr(arguments[i].find('=') + 1);
    } else if (arguments[i] != "--jobs") {
      continue;
    } else if (i + 1 < arguments.size()) {
      value = arguments[i + 1];
    }
    const char* end = value.data() + value.size();
    if (std::from_chars(value.data(), end, job_count) != std::from_chars_result{end, std::errc()})
      throw std::invalid_argument("--jobs needs a non-negative integer, not \"" + value + '"');
  }
  return job_count;
}

// The index of the first pattern that matches the case's name, or patterns.size().
size_t find_pattern(const std::vector<std::string>& patterns, const test_case& entry) {
  const auto matches_name = [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), entry.name.c_str(), 0) == 0;
  };
  return std::ranges::find_if(patterns, matches_name) - patterns.begin();
}

bool matches_any(const std::vector<std::string>& patterns, const test_case& entry) {
  return find_pattern(patterns, entry) < patterns.size();
}

// Returns the result of `run`, which gives a case_status, with its duration.
template <class Run>
case_result measure_case(const test_case& entry, Run&& run) {
  const auto start = std::chrono::steady_clock::now();
  const case_status status = run();
  const std::chrono::duration<double> duration = std::chrono::steady_clock::now() - start;
  return {entry.name, status, duration.count(), ""};
}

// Runs cases one after another in a worker process, which it replaces when necessary.
class job_slot {
 public:
  job_slot(const argument_list& arguments, test_report& report) : arguments_(arguments), report_(report) {}

  void run_case(const test_case& entry) {
    if (!worker_) worker_.emplace(arguments_);
    last_case_name_ = entry.name;
    std::optional<case_status> status;
    case_result result = measure_case(entry, [&] {
      status = worker_->run_case(entry.index);
      return status.value_or(case_status::failed);
    });
    if (status) {
      result.output = worker_->read_output();
    } else {
      const std::string failure = worker_->wait_for_exit().value_or("exited with status 0");
      result.output = worker_->read_output() + "  the worker " + failure + " during the case\n";
      worker_.reset();
    }
    report_.add_result(std::move(result));
  }

  // A failure at exit, such as a sanitizer's report of a leak, counts as one more failed case.
  void stop_worker() {
    if (!worker_) return;
    if (const std::optional<std::string> failure = worker_->wait_for_exit())
      report_.add_result({"the worker " + *failure + " after " + last_case_name_, case_status::failed, 0,
                          worker_->read_output()});
    else
      report_.add_output(worker_->read_output());
    worker_.reset();
  }

 private:
  const argument_list& arguments_;
  test_report& report_;
  std::optional<worker_process> worker_;
  std::string last_case_name_;
};

// Each of `job_count` workers takes the next of `cases` whenever it is idle.
void run_in_workers(const argument_list& arguments, std::span<const test_case> cases, unsigned job_count,
                    const schedule& policy, test_report& report) {
  std::atomic<size_t> next_index = 0;
  const auto run_job = [&] {
    job_slot slot(arguments, report);
    for (size_t i = next_index++; i < cases.size(); i = next_index++) {
      const bool is_isolated = matches_any(policy.isolated_cases, cases[i]);
      if (is_isolated) slot.stop_worker();
      slot.run_case(cases[i]);
      if (is_isolated) slot.stop_worker();
    }
    slot.stop_worker();
  };
  std::vector<std::future<void>> jobs(std::min<size_t>(job_count, cases.size()));
  for (std::future<void>& job : jobs) job = std::async(std::launch::async, run_job);
  for (std::future<void>& job : jobs) job.get();
}

int run_selected_cases(const argument_list& arguments, const schedule& policy) {
  const unsigned job_count = parse_job_count(arguments);
  std::vector<test_case> cases = list_cases(arguments);
  if (cases.empty()) throw std::invalid_argument("no test case matches the filters");
  test_report report;
  if (job_count == 0) {
    for (const test_case& entry : cases)
      report.add_result(measure_case(entry, [&] { return run_case(arguments, entry.index); }));
    return report.print_summary();
  }
  std::ranges::stable_sort(cases, {},
                           [&](const test_case& entry) { return find_pattern(policy.long_cases, entry); });
  const auto exclusive = std::ranges::stable_partition(
      cases, [&](const test_case& entry) { return !matches_any(policy.exclusive_cases, entry); });
  run_in_workers(arguments, {cases.begin(), exclusive.begin()}, job_count, policy, report);
  run_in_workers(arguments, exclusive, 1, policy, report);
  return report.print_summary();
}

}  // namespace

int run_tests(int argc, char** argv, const schedule& policy) try {
  const argument_list arguments(argv, argv + argc);
  if (arguments.back() == worker_option) {
    serve_cases(arguments);
    return EXIT_SUCCESS;
  }
  return answer_query(arguments) ? EXIT_SUCCESS : run_selected_cases(arguments, policy);
} catch (const std::exception& failure) {
  std::cerr << argv[0] << ": " << failure.what() << '\n';
  return harness_error_status;
}

}  // namespace test
