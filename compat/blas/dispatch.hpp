// Decides whether a call to an exported function is inspected, or forwarded to the host as it is.
#pragma once

#include "call_site.hpp"
#include "host.hpp"
#include "trampoline.hpp"

namespace gpublas::compat {

enum class symbol_kind {
  helper,            // never offloaded
  memory_bound,      // levels 1 and 2, and the copies
  fortran_function,  // the same, with a floating-point result, whose convention depends on the host
  level3,
  lapack
};

struct exported_symbol {
  // Inspects a call, and returns the jump target. `host` is null if no other library defines the symbol.
  using call_handler = function_address(const exported_symbol& symbol, const host_binding* host,
                                        call_frame& frame);

  // It becomes the host's function once no call to this symbol can be offloaded.
  std::atomic<function_address> jump_target;
  host_symbol host;
  const char* standard_name;
  symbol_naming naming;
  symbol_kind kind;
  call_handler* handler;
};

}  // namespace gpublas::compat

// `naming` is a symbol_naming, `kind` is a symbol_kind, and the last arguments name the call_handler.
#define EXPORT_NAMED_FUNCTION(name, standard_name, naming, kind, ...)    \
  extern "C" {                                                           \
  [[gnu::visibility("hidden")]] constinit exported_symbol name##_symbol{ \
      gpublas_trampoline,    host_symbol(#name), #standard_name,         \
      symbol_naming::naming, symbol_kind::kind,  __VA_ARGS__};           \
  }                                                                      \
  EXPORT_STUB(name)
#define EXPORT_FUNCTION(name, kind, ...) EXPORT_NAMED_FUNCTION(name, name, standard, kind, __VA_ARGS__)
