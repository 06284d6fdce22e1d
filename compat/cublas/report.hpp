// Logs each intercepted call under GPUBLAS_LOG, and under GPUBLAS_REPORT counts them for a table at exit.
#pragma once

#include "offload.hpp"

namespace gpublas::compat::cublas {

void record_call(const char* function, const outcome& result);

}  // namespace gpublas::compat::cublas
