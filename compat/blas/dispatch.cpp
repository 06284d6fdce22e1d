#include "dispatch.hpp"

#include <cerrno>

#include "settings.hpp"

namespace gpublas::compat {
namespace {

// A false result is final for this host.
bool may_offload(const exported_symbol& symbol, const host_abi& abi) {
  const auto has_expected_integers = [&] {
    return symbol.naming != symbol_naming::standard || !abi.is_ilp64();
  };
  switch (symbol.kind) {
    case symbol_kind::helper: return false;
    case symbol_kind::level3: return may_offload_level3() && has_expected_integers();
    case symbol_kind::lapack: return may_offload_lapack() && has_expected_integers();
    default:
      return get_offload_mode() == offload_mode::all && has_expected_integers() &&
             (symbol.kind == symbol_kind::memory_bound || !abi.has_nonstandard_results());
  }
}

}  // namespace

function_address gpublas_dispatch(exported_symbol& symbol, call_frame& frame) {
  const int saved_errno = errno;
  const host_binding* host = symbol.host.find_binding(frame.return_address);
  function_address target = host != nullptr ? host->address : nullptr;
  if (host == nullptr || !host_call_scope::is_active()) {
    if (host == nullptr || may_offload(symbol, host->abi)) {
      target = symbol.handler(symbol, host, frame);
    } else if (host->is_permanent) {
      symbol.jump_target = target;
    }
  }
  errno = saved_errno;
  return target;
}

}  // namespace gpublas::compat
