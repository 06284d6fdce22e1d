// Cases with known outcomes, on which harness_test.sh checks the harness.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "../skip.hpp"
#include "harness.hpp"

namespace {

int started_case_count = 0;  // in this process

void require_missing_feature() { SKIP_UNLESS(false, "the feature is missing"); }

}  // namespace

TEST_SUITE("outcomes") {
  TEST_CASE("skip in a function") {
    require_missing_feature();
    FAIL("the case continued after the skip");
  }
  TEST_CASE("pass") {
    SKIP_UNLESS(true, "the condition holds");
    CHECK(true);
  }
  TEST_CASE("failed assertion") { CHECK(1 == 2); }
  TEST_CASE("failed assertion before a skip") {
    CHECK(1 == 2);
    require_missing_feature();
  }
  TEST_CASE("no assertion") { MESSAGE("a message is not an assertion"); }
  TEST_CASE("exception") {
    CHECK(true);
    throw std::runtime_error("unexpected exception");
  }
}

TEST_SUITE("crashes") {
  TEST_CASE("signal") {
    std::cout << "output before the signal\n";
    std::raise(SIGKILL);
  }
  TEST_CASE("exit") { std::exit(0); }
  TEST_CASE("failure at exit") {
    CHECK(std::atexit([] { _exit(3); }) == 0);
  }
}

// Opening a FIFO blocks until its other end is open, so these two end only if they run concurrently.
TEST_SUITE("concurrency") {
  TEST_CASE("writer") {
    std::cout << "writer line 1\n";
    CHECK((std::ofstream("fifo") << "message").good());
    std::cerr << "writer line 2\n";
  }
  TEST_CASE("reader") {
    std::cout << "reader line 1\n";
    std::string message;
    std::ifstream("fifo") >> message;
    CHECK(message == "message");
    std::cerr << "reader line 2\n";
  }
}

TEST_SUITE("schedule") {
  TEST_CASE("exclusive") { CHECK(++started_case_count == 1); }
  TEST_CASE("ordinary") { CHECK(++started_case_count == 2); }
  TEST_CASE("isolated") { CHECK(++started_case_count == 1); }
  TEST_CASE("after isolated") { CHECK(++started_case_count == 1); }
  TEST_CASE("long") { CHECK(++started_case_count == 1); }
}

int main(int argc, char** argv) {
  return test::run_tests(
      argc, argv,
      {.long_cases = {"*/long"}, .isolated_cases = {"*/isolated"}, .exclusive_cases = {"*/exclusive"}});
}
