// What determines the host of a call: the calling code, and the naming scheme of the symbol that it called.
#pragma once

#include <string>

namespace gpublas::compat {

enum class symbol_naming : char {
  standard,     // dgemm_ and cblas_dgemm, whose integer width depends on the host
  ilp64,        // dgemm_64_, with OpenBLAS's cblas_dgemm64_ or Netlib's cblas_dgemm_64
  scipy,        // scipy_dgemm_ and scipy_cblas_dgemm, in PyPI's SciPy
  scipy_ilp64,  // scipy_dgemm_64_ and scipy_cblas_dgemm64_, in PyPI's NumPy
};
inline constexpr symbol_naming symbol_namings[] = {symbol_naming::standard, symbol_naming::ilp64,
                                                   symbol_naming::scipy, symbol_naming::scipy_ilp64};

constexpr bool has_ilp64_suffix(symbol_naming naming) {
  return naming == symbol_naming::ilp64 || naming == symbol_naming::scipy_ilp64;
}

// `routine_name` is like "dgemm".
inline std::string make_fortran_symbol_name(const std::string& routine_name, symbol_naming naming) {
  const bool has_prefix = naming == symbol_naming::scipy || naming == symbol_naming::scipy_ilp64;
  return (has_prefix ? "scipy_" : "") + routine_name + (has_ilp64_suffix(naming) ? "_64_" : "_");
}

struct call_site {
  const void* address;  // in the calling code
  symbol_naming naming;
};

}  // namespace gpublas::compat
