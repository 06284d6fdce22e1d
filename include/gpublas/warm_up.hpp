// Compiles ahead of time.
#pragma once

#include <functional>

#include "queue.hpp"

namespace gpublas {
namespace detail {

GPUBLAS_CORE void execute_dry_run(const queue& q, const std::function<void(const queue&)>& calls);

}  // namespace detail

// Passes `calls` a queue like `q`, on which routines check their arguments and compile their kernels, but
// neither read nor write the operands. The same calls on `q`, or in a later process, then start at once.
// Results that return to the host are zero. It waits until everything is compiled and saved.
template <class Calls>
void warm_up(const queue& q, Calls&& calls) {
  detail::execute_dry_run(q, [&](const queue& dry_run) { calls(dry_run); });
}

}  // namespace gpublas

#ifndef GPUBLAS_SEPARATE_COMPILATION
#include "detail/entry_points/warm_up.hpp"
#endif
