// Netlib's error handlers and helpers. Each definition here serves only if no other library has the symbol.
#include "error_handlers.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "dispatch.hpp"

using namespace gpublas::compat;

extern "C" {
// While this flag is set, Netlib's handlers reorder the argument positions of a row-major call. A Netlib host
// binds to this definition too, so only report_invalid_argument writes it here.
int RowMajorStrg = 0;

// The program may define these.
void xerbla_(const char* routine, const void* position, size_t routine_length);
void cblas_xerbla(int position, const char* routine, const char* format, ...);
}

namespace {

char to_upper_case(char x) { return x >= 'a' && x <= 'z' ? static_cast<char>(x - 'a' + 'A') : x; }

void default_xerbla(const char* routine, const int* position, size_t routine_length) {
  std::fprintf(stderr, "gpublas: argument %d of %.*s is not valid\n", *position,
               static_cast<int>(routine_length), routine);
  std::exit(EXIT_FAILURE);
}

void default_cblas_xerbla(int position, const char* routine, const char* format, ...) {
  std::fprintf(stderr, "gpublas: argument %d of %s is not valid\n", position, routine);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::exit(EXIT_FAILURE);
}

void default_xerbla_array(const char* routine, const int* routine_length, const int* position) {
  xerbla_(routine, position, *routine_length);
}

int default_lsame(const char* a, const char* b) { return to_upper_case(*a) == to_upper_case(*b) ? 1 : 0; }

template <auto Function>
function_address jump_to(const exported_symbol&, const host_binding*, call_frame&) {
  return reinterpret_cast<function_address>(Function);
}

}  // namespace

EXPORT_FUNCTION(xerbla_, helper, jump_to<default_xerbla>)
EXPORT_FUNCTION(cblas_xerbla, helper, jump_to<default_cblas_xerbla>)
EXPORT_FUNCTION(xerbla_array_, helper, jump_to<default_xerbla_array>)
EXPORT_FUNCTION(lsame_, helper, jump_to<default_lsame>)

void gpublas::compat::report_invalid_argument(const char* routine, int position) {
  std::string name = routine;
  if (!name.ends_with('_')) {
    RowMajorStrg = 0;
    return cblas_xerbla(position, routine, "");
  }
  name.pop_back();
  name.resize(std::max<size_t>(name.size(), 6), ' ');
  std::ranges::transform(name, name.begin(), to_upper_case);
  const int64_t wide_position = position;  // valid for LP64 and ILP64 handlers
  xerbla_(name.c_str(), &wide_position, name.size());
}
