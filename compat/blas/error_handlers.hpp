// Reports invalid arguments as Netlib's BLAS and CBLAS do.
#pragma once

namespace gpublas::compat {

// Calls xerbla_ or cblas_xerbla, according to the standard symbol name `routine`. `position` counts from 1.
void report_invalid_argument(const char* routine, int position);

}  // namespace gpublas::compat
