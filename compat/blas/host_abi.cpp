#include "host_abi.hpp"

#include <bit>
#include <cstdint>

#include "host.hpp"

namespace gpublas::compat {
namespace {

static_assert(std::endian::native == std::endian::little,
              "an int64_t argument must also be readable as an int");

template <class Signature>
Signature* find_probe_function(function_address sibling, const char* name) {
  return reinterpret_cast<Signature*>(find_sibling_function(sibling, name));
}

bool probe_ilp64(function_address sibling) {
  // A LAPACK library may hide its BLAS, or import one with other integers. A 32-bit store keeps the sign.
  if (const function_address ilaver = find_function_in_library(sibling, "ilaver_")) {
    int64_t version[] = {-1, -1, -1};  // NOLINT(misc-const-correctness): ilaver writes it
    call_fortran(ilaver, &version[0], &version[1], &version[2]);
    return version[0] >= 0;
  }
  // `n` is 2 in 32 bits and negative in 64 bits, and i?amax returns 0 for a negative n.
  const int64_t n = 2 - (int64_t{1} << 32), incx = 1;
  const double x[] = {0, 1};
  if (auto* idamax =
          find_probe_function<int(const int64_t*, const double*, const int64_t*)>(sibling, "idamax_"))
    return idamax(&n, x, &incx) == 0;
  auto* cblas_idamax = find_probe_function<int(int64_t, const double*, int64_t)>(sibling, "cblas_idamax");
  return cblas_idamax != nullptr && cblas_idamax(n, x, incx) == 0;
}

// The low half of the double 1.0 is the float 0.
bool returns_real_as_double(function_address sibling) {
  const int64_t n = 1;
  const float x = 1;
  auto* sdot = find_probe_function<float(const void*, const void*, const void*, const void*, const void*)>(
      sibling, "sdot_");
  return sdot != nullptr && sdot(&n, &x, &n, &x, &n) != 1;
}

// `first` is either n = 0, or the hidden result, which the empty sum overwrites with zeros.
bool returns_complex_through_argument(function_address sibling) {
  alignas(16) int64_t first[] = {0, 1};
  alignas(16) const int64_t zeros[] = {0, 0};
  auto* zdotc =
      find_probe_function<void(void*, const void*, const void*, const void*, const void*, const void*)>(
          sibling, "zdotc_");
  if (zdotc != nullptr) zdotc(first, zeros, zeros, zeros, zeros, zeros);
  return first[1] == 0;
}

}  // namespace

bool host_abi::run_probe_once(std::atomic<probe_result>& result, bool (*probe)(function_address)) const {
  if (result == probe_result::unknown) {
    const host_call_scope scope;
    result = probe(function_) ? probe_result::positive : probe_result::negative;
  }
  return result == probe_result::positive;
}

bool host_abi::is_ilp64() const { return run_probe_once(ilp64_, probe_ilp64); }

bool host_abi::has_nonstandard_results() const {
  return run_probe_once(nonstandard_results_, [](function_address sibling) {
    return returns_real_as_double(sibling) || returns_complex_through_argument(sibling);
  });
}

}  // namespace gpublas::compat
