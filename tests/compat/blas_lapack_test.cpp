// The drop-in's LAPACK routines against Netlib's, on every element of every argument. Each suite has its own
// process and settings: see meson.build.
#include <dlfcn.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <complex>
#include <limits>
#include <random>
#include <vector>

#include "interposers.hpp"

namespace {

using namespace test;

void* const drop_in = RTLD_DEFAULT;

// It is in a link-map namespace of its own, where it is neither a host nor bound to the drop-in.
void* get_reference_lapack() {
  static void* const library = [] {
    void* blas = dlmopen(LM_ID_NEWLM, REFERENCE_BLAS, RTLD_NOW);
    Lmid_t link_map = 0;
    return blas != nullptr && dlinfo(blas, RTLD_DI_LMID, &link_map) == 0
               ? dlmopen(link_map, REFERENCE_LAPACK, RTLD_NOW)
               : nullptr;
  }();
  REQUIRE(library != nullptr);
  return library;
}

// Privately, as Python does.
void load_host_library(const char* path) { REQUIRE(dlopen(path, RTLD_NOW | RTLD_LOCAL) != nullptr); }
void load_host_lapack() {
  load_host_library(REFERENCE_BLAS);
  load_host_library(REFERENCE_LAPACK);
}

// The arguments of one call, with random operands and padding. `flag` is its trans or uplo.
template <class T>
struct lapack_call {
  using real = decltype(std::real(T{}));
  static constexpr bool is_real = std::is_same_v<T, real>;

  lapack_call(std::string routine_name, char flag_letter, int row_count, int col_count, int rhs_count)
      : routine(std::move(routine_name)), flag(flag_letter), m(row_count), n(col_count), nrhs(rhs_count) {
    std::mt19937 random(m + n);
    std::uniform_real_distribution<real> uniform(-1, 1);
    for (std::vector<T>* array : {&a, &b, &tau})
      std::generate_n(reinterpret_cast<real*>(array->data()), array->size() * (is_real ? 1 : 2),
                      [&] { return uniform(random); });
    // One dominant element in each column limits the condition number, and decides the pivot.
    const int order = std::min(m, n);
    const bool is_shifted = routine == "getrf" || routine == "gesv";
    for (int j = 0; j < order; ++j) {
      a[(is_shifted ? (j + 3) % order : j) + j * lda] = static_cast<real>(2 * std::max(m, n));
      pivots[j] = j + 1 + static_cast<int>(random() % (order - j));
      if (routine == "getrs")
        for (int i = j + 1; i < m; ++i) a[i + j * lda] /= static_cast<real>(m);
    }
  }

  void run_in(void* library) {
    const auto call = [&](auto... arguments) {
      void* address = dlsym(library, ((is_real ? "sd" : "cz")[sizeof(real) / 8] + routine + '_').c_str());
      REQUIRE(address != nullptr);
      reinterpret_cast<void (*)(decltype(arguments)..., int*, size_t)>(address)(arguments..., &info, 1);
    };
    if (routine == "getrf") call(&m, &n, a.data(), &lda, pivots.data());
    if (routine == "getrs") call(&flag, &n, &nrhs, a.data(), &lda, pivots.data(), b.data(), &ldb);
    if (routine == "gesv") call(&n, &nrhs, a.data(), &lda, pivots.data(), b.data(), &ldb);
    if (routine == "potrf") call(&flag, &n, a.data(), &lda);
    if (routine == "potrs" || routine == "posv") call(&flag, &n, &nrhs, a.data(), &lda, b.data(), &ldb);
    if (routine == "geqrf") call(&m, &n, a.data(), &lda, tau.data(), work.data(), &lwork);
    if (routine == "gels") call(&flag, &m, &n, &nrhs, a.data(), &lda, b.data(), &ldb, work.data(), &lwork);
  }

  void fill_column_with_zeros(int j) { std::fill_n(a.begin() + j * lda, m, T{0}); }

  std::string routine;
  char flag;
  int m, n, nrhs, lda = m + 3, ldb = std::max(m, n) + 1, lwork = 2 * (m + n + nrhs) + 1, info = 99;
  std::vector<T> a = std::vector<T>(lda * n + 1), b = std::vector<T>(ldb * nrhs + 1),
                 tau = std::vector<T>(n + 1), work = std::vector<T>(lwork);
  std::vector<int> pivots = std::vector<int>(n + 1, -1);
};

enum class comparison { bitwise, rounded, info_only };

// Returns the drop-in's results and the reference's.
template <class T>
auto check_call(const lapack_call<T>& call, comparison kind = comparison::rounded) {
  INFO(call.routine, " ", call.flag, " m=", call.m, " n=", call.n, " nrhs=", call.nrhs, ", ", sizeof(T),
       " bytes");
  lapack_call<T> actual = call, expected = call;
  actual.run_in(drop_in);
  expected.run_in(get_reference_lapack());
  CHECK(actual.info == expected.info);
  CHECK(actual.pivots == expected.pivots);
  const double epsilon = std::numeric_limits<typename lapack_call<T>::real>::epsilon();
  const double tolerance = kind == comparison::bitwise ? 0 : 4 * (call.m + call.n) * epsilon;
  for (const auto array : {&lapack_call<T>::a, &lapack_call<T>::b, &lapack_call<T>::tau}) {
    int mismatch_count = 0;
    for (size_t i = 0; i < (call.*array).size(); ++i) {
      const T x = (actual.*array)[i], y = (expected.*array)[i];
      mismatch_count += std::abs(x - y) <= tolerance * std::max<double>(1, std::abs(y)) ? 0 : 1;
    }
    if (kind != comparison::info_only) CHECK(mismatch_count == 0);
  }
  return std::pair(actual, expected);
}

template <class T>
std::vector<lapack_call<T>> make_calls(int small, int large) {
  std::vector<lapack_call<T>> calls;
  for (const auto& [m, n] : {std::pair(large, large), std::pair(large, small), std::pair(small, large)}) {
    calls.emplace_back("getrf", 'N', m, n, 0);
    calls.emplace_back("geqrf", 'N', m, n, 0);
    for (const char trans : {'n', lapack_call<T>::is_real ? 'T' : 'C'})
      calls.emplace_back("gels", trans, m, n, 3);
  }
  calls.emplace_back("gesv", 'N', large, large, 3);
  for (const char trans : {'N', 'T', 'c'}) calls.emplace_back("getrs", trans, large, large, 3);
  for (const char* routine : {"potrf", "potrs", "posv"})
    for (const char uplo : {'U', 'l'}) calls.emplace_back(routine, uplo, large, large, 3);
  return calls;
}

template <class T>
void check_singular_matrices() {
  for (const std::string routine : {"getrf", "gesv", "potrf", "posv", "gels"}) {
    lapack_call<T> call(routine, routine == "gels" ? 'N' : 'L', 21, 21, 3);
    call.fill_column_with_zeros(20);
    const auto [actual, expected] = check_call(
        call, routine == "getrf" || routine == "gesv" ? comparison::rounded : comparison::info_only);
    CHECK(actual.info == 21);
    if (routine != "gels") CHECK(actual.b == call.b);
  }
}

bool reaches_device() {
  const int previous_read_count = read_count;
  check_call(lapack_call<double>("getrf", 'N', 5, 5, 0));
  return read_count > previous_read_count;
}

void wait_until_offloading_resumes() {
  for (int call = 0; call < 16; ++call)
    if (reaches_device()) return;
  REQUIRE(reaches_device());
}

}  // namespace

TEST_SUITE("lapack with no host and no driver") {
  TEST_CASE_TEMPLATE("the CPU computes each routine", T, float, double, std::complex<float>,
                     std::complex<double>) {
    for (const auto& [small, large] : {std::pair(0, 2), std::pair(1, 2), std::pair(21, 70)})
      for (const auto& call : make_calls<T>(small, large)) check_call(call);
    check_singular_matrices<T>();
    lapack_call<T> zero_matrix("gels", 'N', 5, 1, 2);
    zero_matrix.fill_column_with_zeros(0);
    check_call(zero_matrix);
  }

  TEST_CASE("a call that is large enough to offload does not need a device") {
    check_call(lapack_call<double>("gesv", 'N', 400, 400, 1));
  }

  TEST_CASE("a workspace query gives a sufficient size, and an invalid argument changes nothing") {
    for (const char* routine : {"geqrf", "gels"}) {
      lapack_call<float> call(routine, 'N', 9, 5, 7);
      const std::vector<float> input = call.a;
      call.lwork = -1;
      call.run_in(drop_in);
      CHECK(call.info == 0);
      call.lwork = static_cast<int>(call.work[0]) - 1;
      call.run_in(drop_in);
      CHECK(reported_error == (call.routine == "gels" ? std::pair<std::string, int>("SGELS ", 10)
                                                      : std::pair<std::string, int>("SGEQRF", 7)));
      CHECK(call.info == -reported_error.second);
      CHECK(call.a == input);
      call.lwork += 1;
      check_call(call);
    }
  }

  TEST_CASE("a host BLAS without LAPACK computes the products") {
    load_host_library(REFERENCE_BLAS);
    for (const auto& call : make_calls<std::complex<double>>(40, 90)) check_call(call);
  }
}

TEST_SUITE("lapack on the device") {
  TEST_CASE_TEMPLATE("each output has LAPACK's form", T, double, std::complex<float>) {
    load_host_lapack();
    for (const auto& call : make_calls<T>(5, 21)) {
      const int previous_read_count = read_count;
      const auto [actual, expected] = check_call(call);
      CHECK(read_count > previous_read_count);
      if (call.routine == "gels") CHECK(actual.work[0] == expected.work[0]);
      if (call.routine == "geqrf") CHECK(std::real(actual.work[0]) >= call.n);
    }
    check_singular_matrices<T>();
  }

  TEST_CASE("the host starts from the original operands, whichever download fails") {
    load_host_lapack();
    for (const char* routine : {"gesv", "posv", "gels"}) {
      const lapack_call<double> call(routine, routine == std::string("posv") ? 'U' : 'N', 300, 300, 3);
      const int first_read_count = read_count;
      check_call(call);
      const int reads_per_call = read_count - first_read_count;
      CHECK(reads_per_call >= 4);  // info, B and two chunks of A
      for (int index = 0; index < reads_per_call; ++index) {
        failing_read_index = read_count + index;
        check_call(call, comparison::bitwise);
        wait_until_offloading_resumes();
      }
    }
  }

  TEST_CASE("the host repeats a factorization that fails before a successful solve") {
    load_host_lapack();
    const lapack_call<double> call("gesv", 'N', 21, 21, 3);
    check_call(call);
    are_kernels_failing = true;
    check_call(call, comparison::bitwise);
    CHECK(failed_event.load() != nullptr);
    wait_until_offloading_resumes();
  }

  TEST_CASE("a matrix that exceeds the device's memory goes to the host, and is no failure") {
    load_host_lapack();
    const int previous_read_count = read_count;
    check_call(lapack_call<double>("getrf", 'N', 100000, 10, 0), comparison::bitwise);
    CHECK(read_count == previous_read_count);
    CHECK(reaches_device());
  }
}

TEST_SUITE("lapack by default") {
  TEST_CASE("large calls move to a faster device, and the host repeats those with a positive info") {
    load_host_lapack();
    const lapack_call<double> call("potrf", 'L', 700, 700, 0);
    lapack_call<double> indefinite = call;
    indefinite.fill_column_with_zeros(650);
    // Only the device's bits differ from the reference's.
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(5);
    bool has_moved = false;
    while (!has_moved && std::chrono::steady_clock::now() < end) {
      const auto [actual, expected] = check_call(call);
      has_moved = actual.a != expected.a;
    }
    CHECK(has_moved);
    check_call(indefinite, comparison::bitwise);
    check_call(lapack_call<double>("potrf", 'L', 200, 200, 0), comparison::bitwise);
  }
}
