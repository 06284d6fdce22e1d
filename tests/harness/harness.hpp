// The entry point of a test program: runs doctest's cases in worker processes and counts the results.
#pragma once

#include <string>
#include <vector>

namespace test {

// Each list holds shell wildcard patterns, which are matched against "SUITE/CASE".
struct schedule {
  std::vector<std::string> long_cases = {};       // start first, in this order
  std::vector<std::string> isolated_cases = {};   // run in a process of their own
  std::vector<std::string> exclusive_cases = {};  // run last, while no other case runs
};

// Accepts doctest's options and `--jobs N`, the number of worker processes. The default is 1, and 0 runs all
// cases in the calling process. Returns the exit status.
int run_tests(int argc, char** argv, const schedule& policy = {});

}  // namespace test
