// The function of warm_up.hpp that belongs to the core.
#pragma once

#include "../../warm_up.hpp"  // NOLINT(misc-header-include-cycle)
#include "../runtime/state.hpp"

// NOLINTNEXTLINE(misc-definitions-in-headers): it is inline, or only libgpublas includes this file
GPUBLAS_CORE void gpublas::detail::execute_dry_run(const queue& q,
                                                   const std::function<void(const queue&)>& calls) {
  const queue dry_run = q.clone_on_new_command_queue();
  dry_run.get_state().is_dry_run = true;
  calls(dry_run);
  dry_run.finish();
  q.get_state().device->programs.save_pending_binaries();
}
