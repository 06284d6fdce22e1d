// Decides where each valid level 3 call runs.
#pragma once

#include <functional>

#include "call_site.hpp"
#include "level3_problem.hpp"

namespace gpublas::compat {

struct level3_call {
  level3_problem problem;
  call_site caller;
  // Calls the host's symbol of the same name with the caller's own arguments. Empty if there is none.
  std::function<void()> forward_to_host;
};

// Completes the call on the device, on the host, or partly on each.
void run_level3_call(const level3_call& call);

}  // namespace gpublas::compat
