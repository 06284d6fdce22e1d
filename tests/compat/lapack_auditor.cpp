// Preloaded between the drop-in and the host LAPACK, it passes each call on. It reports those that the host
// computed: all but workspace queries, invalid arguments and empty problems.
#include <dlfcn.h>

#include <cstdio>
#include <string_view>

namespace {

// `signature` has a letter for each argument: `n` for a dimension, `w` for lwork and `i` for info.
void audit_call(const char* name, std::string_view signature, auto... arguments) {
  reinterpret_cast<void (*)(decltype(arguments)...)>(dlsym(RTLD_NEXT, name))(arguments...);
  const int* const values[] = {arguments...};
  for (size_t i = 0; i < signature.size(); ++i)
    if ((signature[i] == 'n' && *values[i] == 0) || (signature[i] == 'w' && *values[i] == -1) ||
        (signature[i] == 'i' && *values[i] < 0))
      return;
  std::fprintf(stderr, "auditor: the host computed %s\n", name);
}

}  // namespace

// gels has the most arguments: 11 and a string length. Arguments that a routine lacks are never dereferenced.
#define AUDIT(name, signature)                                                                          \
  extern "C" void name(int* p0, int* p1, int* p2, int* p3, int* p4, int* p5, int* p6, int* p7, int* p8, \
                       int* p9, int* p10, int* p11) {                                                   \
    audit_call(#name, signature, p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11);                     \
  }
#define AUDIT_EACH_PRECISION(name, signature) \
  AUDIT(s##name, signature) AUDIT(d##name, signature) AUDIT(c##name, signature) AUDIT(z##name, signature)

AUDIT_EACH_PRECISION(getrf_, "nn...i")
AUDIT_EACH_PRECISION(getrs_, ".nn.....i")
AUDIT_EACH_PRECISION(gesv_, "nn.....i")
AUDIT_EACH_PRECISION(potrf_, ".n..i")
AUDIT_EACH_PRECISION(potrs_, ".nn....i")
AUDIT_EACH_PRECISION(posv_, ".nn....i")
AUDIT_EACH_PRECISION(geqrf_, "nn....wi")
AUDIT_EACH_PRECISION(gels_, ".nnn.....wi")
