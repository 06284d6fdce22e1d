// The version of gpublas, for C and C++.
#pragma once

#define GPUBLAS_VERSION_MAJOR 0
#define GPUBLAS_VERSION_MINOR 2
#define GPUBLAS_VERSION_PATCH 0

// For comparisons: version 0.2.0 is 200, and 1.10.3 would be 11003.
#define GPUBLAS_VERSION (GPUBLAS_VERSION_MAJOR * 10000 + GPUBLAS_VERSION_MINOR * 100 + GPUBLAS_VERSION_PATCH)
#define GPUBLAS_VERSION_STRING "0.2.0"
