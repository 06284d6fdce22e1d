// For cases that run on the device: the public API, transfers of literal values, and cases per precision.
#pragma once

#include <gpublas/gpublas.hpp>

#include "queues.hpp"
#include "skip.hpp"

// Defines a case that calls `function(gb::precision::type)`, or is skipped if the device lacks that
// precision.
#define TEST_IN_PRECISION(name, function, type)       \
  TEST_CASE(name) {                                   \
    test::skip_unless_supported(gb::precision::type); \
    function(gb::precision::type);                    \
  }

// Defines one case for each of LAPACK's four precisions, so that they can run concurrently. The body's
// parameter is `type`.
#define TEST_EACH_LAPACK_PRECISION(name, function)                                     \
  static void function(gb::precision type); /* NOLINT(misc-use-anonymous-namespace) */ \
  TEST_IN_PRECISION(name " in float", function, float32)                               \
  TEST_IN_PRECISION(name " in double", function, float64)                              \
  TEST_IN_PRECISION(name " in complex float", function, complex64)                     \
  TEST_IN_PRECISION(name " in complex double", function, complex128)                   \
  void function(gb::precision type)

// Defines one case for each precision, so that they can run concurrently. The body's parameter is `type`.
#define TEST_EACH_PRECISION(name, function)                                            \
  static void function(gb::precision type); /* NOLINT(misc-use-anonymous-namespace) */ \
  TEST_IN_PRECISION(name " in half", function, half)                                   \
  TEST_IN_PRECISION(name " in bfloat16", function, bfloat16)                           \
  TEST_IN_PRECISION(name " in float", function, float32)                               \
  TEST_IN_PRECISION(name " in double", function, float64)                              \
  TEST_IN_PRECISION(name " in complex float", function, complex64)                     \
  TEST_IN_PRECISION(name " in complex double", function, complex128)                   \
  void function(gb::precision type)

namespace test {

using float_vector = std::vector<float>;
using complex_float = std::complex<float>;

inline bool is_supported(precision type) { return !gb::detail::is_double(type) || get_properties().has_fp64; }

inline void skip_unless_supported(precision type) {
  SKIP_UNLESS(is_supported(type), "the device has no double precision");
}

// For a case that loops over several precisions.
inline std::vector<precision> filter_supported(std::vector<precision> types) {
  std::erase_if(types, std::not_fn(is_supported));
  return types;
}

template <class T>
bc::buffer upload(std::vector<T> values, const gb::queue& q = get_shared_queue()) {
  return {q.context(), values.size() * sizeof(T), CL_MEM_COPY_HOST_PTR, values.data()};
}

template <class T>
std::vector<T> download(const bc::buffer& buffer, const gb::queue& q = get_shared_queue(),
                        const bc::wait_list& dependencies = {}) {
  std::vector<T> values(buffer.size() / sizeof(T));
  q.command_queue().enqueue_read_buffer(buffer, 0, buffer.size(), values.data(), dependencies);
  return values;
}

}  // namespace test
