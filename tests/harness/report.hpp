// Prints each case's result as it arrives, and the totals.
#pragma once

#include <mutex>

#include "cases.hpp"

namespace test {

struct case_result {
  std::string name;
  case_status status;
  double seconds;
  std::string output;
};

class test_report {
 public:
  // Thread safe. Prints the result and its output as one block.
  void add_result(case_result result);

  // Thread safe. Prints output that belongs to no case.
  void add_output(const std::string& output);

  // Prints the slowest cases, the failed ones and "N passed, N failed, N skipped". Returns the exit status.
  int print_summary();

 private:
  std::mutex mutex_;
  std::vector<case_result> results_;
};

}  // namespace test
