// Detects the calling conventions of a host BLAS or LAPACK, with calls that are valid under each of them.
#pragma once

#include <atomic>

#include "elf_object.hpp"

namespace gpublas::compat {

// Describes the library that contains `function`. Each probe runs on first use.
class host_abi {
 public:
  explicit host_abi(function_address function) : function_(function) {}

  // Whether integer arguments have 64 bits.
  bool is_ilp64() const;
  // Whether Fortran functions return as in f2c or MKL: REAL as a double, or COMPLEX through a hidden
  // argument.
  bool has_nonstandard_results() const;

 private:
  enum class probe_result : char { unknown, negative, positive };

  bool run_probe_once(std::atomic<probe_result>& result, bool (*probe)(function_address)) const;

  function_address function_;
  mutable std::atomic<probe_result> ilp64_{probe_result::unknown},
      nonstandard_results_{probe_result::unknown};
};

}  // namespace gpublas::compat
