// Where a factorization stores LAPACK's `info`: on the host, in a device scalar, or in a vector for a batch.
#pragma once

#include <cstdlib>

#include "../level3/blocks.hpp"
#include "../runtime/call_context.hpp"

namespace gpublas::detail {

// Entry i has the 64-bit integer at index offset + i step of `buffer`.
struct info_location {
  cl_mem buffer;
  index_t offset, step;

  info_location skip_entries(index_t count) const { return {buffer, offset + count * step, step}; }
};

// Checks the `info` or `infos` of a call on the matrices `a`, after its other outputs. If both are null, the
// host reads the result.
inline info_location validate_info(call_context& context, const untyped_view& a, const untyped_scalar* info,
                                   const untyped_view* infos) {
  operand_validator& validator = context.validator;
  if (infos == nullptr) {
    if (a.batch.batched)
      validator.reject(errc::invalid_argument,
                       "A is a batch, so info must be a vector with an element for each entry");
    if (info == nullptr) return {context.commands.reserve_counters(), host_result_offset / 8, 0};
    validator.check_output("info", *info, access::read_write);
    return {info->buffer, info->offset, 0};
  }
  const index_t count = a.batch.count, step = count > 1 ? infos->layout.row_stride : 0;
  if (infos->batch.batched)
    validator.reject(errc::invalid_argument, "info must be one vector, and not a batch");
  if (infos->layout.rows != count)
    validator.reject(errc::shape_mismatch, "info has ", infos->layout.rows, " elements and A has ", count,
                     " entries");
  // The validator compares outputs entry by entry, so each element becomes an entry.
  untyped_view entries = *infos;
  entries.layout = {1, 1, 1, 1, make_memory_region(infos->layout).start};
  entries.batch = {true, count, std::abs(std::max(step, -index_max)), nullptr};
  validator.check_output("info", entries, access::read_write);
  return {infos->buffer, infos->layout.offset, step};
}

}  // namespace gpublas::detail
