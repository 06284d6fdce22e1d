// The scratch memory in which a 16-bit routine keeps float operands between its launches.
#pragma once

#include <algorithm>

#include "call_context.hpp"

namespace gpublas::detail {

// The floats that fit the queue's reserved scratch memory, short of the scalar result at its end.
inline constexpr index_t reserved_float_count = (host_result_offset - reserved_scratch_offset) / 256 * 64;

// The most floats that a call can keep in the reserved scratch memory or in `workspace_bytes` of workspace.
inline index_t get_float_capacity(index_t workspace_bytes) {
  return std::max(workspace_bytes / 4, reserved_float_count);
}

// `buffer` is a placeholder. `offset` counts floats, and is a multiple of 64.
struct float_scratch {
  cl_mem buffer;
  index_t offset;
};

// Reserves `count` floats, at most get_float_capacity(context.workspace_limit), for the rest of the call.
// Kernels address the workspace from its start, so the floats follow the kernels' part. That gets
// `kernel_bytes` or whatever the limit leaves, and becomes context.workspace_limit.
inline float_scratch reserve_floats(call_context& context, index_t count, index_t kernel_bytes) {
  if (count <= reserved_float_count)
    return {context.commands.reserve_counters(), reserved_scratch_offset / 4};
  context.workspace_limit = std::min(kernel_bytes, context.workspace_limit - 4 * count) / 256 * 256;
  return {context.commands.reserve_workspace(context.workspace_limit + 4 * count),
          context.workspace_limit / 4};
}

}  // namespace gpublas::detail
