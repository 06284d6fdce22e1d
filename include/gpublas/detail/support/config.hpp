// Macros that depend on how the library is built.
#pragma once

// Marks a function of the core. With GPUBLAS_SEPARATE_COMPILATION, its definition comes from libgpublas.
#ifdef GPUBLAS_SEPARATE_COMPILATION
#define GPUBLAS_CORE
#else
#define GPUBLAS_CORE inline
#endif

// For the types and variables that shared libraries must agree on, also under -fvisibility=hidden.
#if defined(__GNUC__) && !defined(_WIN32)
#define GPUBLAS_DEFAULT_VISIBILITY __attribute__((visibility("default")))
#else
#define GPUBLAS_DEFAULT_VISIBILITY
#endif
