// The BLAS drop-in. Its settings last for a process, so each suite has its own: see meson.build.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <cblas-netlib.h>
#include <dlfcn.h>
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <chrono>
#include <complex>
#include <future>

#include "../../compat/blas/timing_model.hpp"
#include "interposers.hpp"
#include "level3_reference.hpp"

namespace {

using namespace test;

// Privately, as Python does.
void load_host_blas() { REQUIRE(dlopen(REFERENCE_BLAS, RTLD_NOW | RTLD_LOCAL) != nullptr); }

template <class Body>
int run_in_child(Body&& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) std::exit(body() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

bool check_square_of_ones(int n) {
  const std::vector<double> a(static_cast<size_t>(n) * n, 1);
  std::vector<double> c(a.size());
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, a.data(), n, 0, c.data(),
              n);
  return c == std::vector<double>(a.size(), n);
}

}  // namespace

extern "C" {
void sgemv_(const char*, const int&, const int&, const float&, const float*, const int&, const float*,
            const int&, const float&, float*, const int&);
}

TEST_SUITE("no host") {
  TEST_CASE("products larger than the memory cap stream through the device") {
    std::mt19937 random(1);
    for (int round = 0; round < 12 * level3_routine_count; ++round)
      check_random_level3_call(random, round % level3_routine_count, 0, 240);
    CHECK(check_square_of_ones(600));
    CHECK(max_buffer_bytes <= 1 << 18);
  }

  TEST_CASE("the driver's floating-point exceptions stay out of the program") {
    std::feclearexcept(FE_ALL_EXCEPT);
    const float x[] = {3, 4};
    CHECK(cblas_snrm2(2, x, 1) == 5);
    CHECK(std::fetestexcept(FE_ALL_EXCEPT) == 0);
  }

  TEST_CASE("a call is repeated after a transient error") {
    failing_read_index = read_count + 1;
    CHECK(check_square_of_ones(230));
    CHECK(read_count > failing_read_index);
  }

  TEST_CASE("threads share the device") {
    std::vector<std::future<bool>> results;
    for (const int n : {30, 130, 230, 330})
      results.push_back(std::async(std::launch::async, check_square_of_ones, n));
    for (auto& result : results) CHECK(result.get());
  }

  TEST_CASE("Netlib's special cases") {
    float x[] = {0, NAN, -2, 2}, y[] = {5, 6};
    CHECK(cblas_isamax(4, x, 1) == 2);
    CHECK(cblas_isamax(3, x + 1, 1) == 0);
    CHECK(cblas_isamax(2, y, -1) == 0);
    CHECK(cblas_sasum(2, y, 0) == 0);
    cblas_sscal(2, 3, y, -1);
    cblas_sgemv(CblasColMajor, CblasNoTrans, 2, 0, 1, nullptr, 2, nullptr, 1, 3, y, 1);
    CHECK((y[0] == 5 && y[1] == 6));
    cblas_sgemv(CblasColMajor, CblasNoTrans, 2, 2, 0, nullptr, 2, nullptr, 1, 2, y, 1);
    CHECK((y[0] == 10 && y[1] == 12));
    cblas_saxpy(2, 1, y, 1, x, 0);
    CHECK(x[0] == 22);
    std::complex<float> z(INFINITY, 1);
    cblas_csscal(1, 2, &z, 1);
    CHECK(z == std::complex<float>(INFINITY, 2));
  }

  TEST_CASE("invalid arguments go to the program's handlers, and change nothing") {
    float x[] = {1, 2, 3, 4};
    sgemv_("n", 2, 2, 1, x, 1, x, 0, 0, x, 1);
    CHECK(reported_error == std::pair<std::string, int>("SGEMV ", 6));
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 1, 2, 1, 1, x, 1, x, 1, 0, x, 2);
    CHECK(reported_error == std::pair<std::string, int>("cblas_sgemm", 11));
    CHECK((x[0] == 1 && x[1] == 2));
  }
}

TEST_SUITE("failures") {
  TEST_CASE("the host finishes the tiles that a failed device has not written") {
    load_host_blas();
    for (int round = 0; round < 3 * level3_routine_count; ++round) {
      const int status = run_in_child([&] {
        // The program is executed again, since a forked process does not use the device.
        setenv("ROUND", std::to_string(round).c_str(), 1);
        return execl("/proc/self/exe", "blas_test", "--test-case=one failure", "--no-skip", "--minimal",
                     nullptr) == 0;
      });
      CHECK_MESSAGE(status == 0, "round ", round);
    }
  }

  TEST_CASE("one failure" * doctest::skip()) {
    load_host_blas();
    const int round = std::stoi(std::getenv("ROUND"));
    std::mt19937 random(round);
    failing_read_index = round / level3_routine_count;
    check_random_level3_call(random, round % level3_routine_count, 160, 240);
    CHECK(read_count > failing_read_index);
    const int previous_read_count = read_count;
    CHECK(check_square_of_ones(50));
    CHECK(read_count == previous_read_count);
  }

  TEST_CASE("a forked process uses the host") {
    load_host_blas();
    CHECK(check_square_of_ones(150));
    REQUIRE(read_count > 0);
    CHECK(run_in_child([previous_read_count = read_count.load()] {
            return check_square_of_ones(150) && read_count == previous_read_count;
          }) == 0);
  }

  TEST_CASE("a kernel that fails before a tile's last step gives no wrong result, and offloading resumes") {
    load_host_blas();
    are_kernels_failing = true;
    CHECK(check_square_of_ones(230));
    REQUIRE(failed_event.load() != nullptr);
    const int previous_read_count = read_count;
    for (int call = 0; call < 17; ++call) CHECK(check_square_of_ones(50));
    CHECK(read_count == previous_read_count + 1);
  }
}

TEST_SUITE("default") {
  TEST_CASE("large calls move to a device that is faster than the host, and small ones stay") {
    load_host_blas();
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(5);
    // A calibration reads three times, so further reads are those of original calls.
    while (read_count < 8 && std::chrono::steady_clock::now() < end) REQUIRE(check_square_of_ones(500));
    CHECK(read_count >= 8);
    const int previous_read_count = read_count;
    CHECK(check_square_of_ones(20));
    CHECK(read_count == previous_read_count);
    // New shapes find some kernels ready and others not.
    std::mt19937 random(2);
    for (int round = 0; round < 2 * level3_routine_count; ++round)
      check_random_level3_call(random, round % level3_routine_count, 250, 300);
  }

  TEST_CASE("the device must be proven faster") {
    gpublas::compat::timing_model model;
    const gpublas::compat::workload small{1e9, 1e7}, large{64e9, 16e7}, thin{1e9, 64e7};
    model.record_host_time(small, 0.010);
    CHECK(!model.is_device_faster(small));
    model.record_device_time(small, 0.005);
    CHECK(!model.is_device_faster(small));  // one sample of the host may be a slow start
    model.record_host_time(small, 0.011);
    CHECK(model.is_device_faster(small));
    CHECK(!model.is_device_faster(large));
    CHECK(!model.is_device_faster(thin));
    model.record_host_time(large, 1.0);
    CHECK(model.is_device_faster(large));
    model.record_device_time(large, 0.1);
    model.record_device_time(large, 5);
    CHECK(model.is_device_faster(large));
    for (int i = 0; i < 3; ++i) model.record_device_time(large, 5);
    CHECK(!model.is_device_faster(large));
    CHECK(!model.claim_remeasurement(large));
    for (int i = 0; i < 200; ++i) model.record_host_time(large, 1.0);
    CHECK(model.claim_remeasurement(large));
    CHECK(!model.claim_remeasurement(large));
  }
}
