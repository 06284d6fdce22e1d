// The scratch matrices of the QR routines.
#pragma once

#include "../runtime/float_scratch.hpp"
#include "views.hpp"

namespace gpublas::detail {

// A stack allocator. Allocating from a copy leaves the original unchanged, so passing one by value frees the
// callee's matrices on return. Its memory is the second half of the workspace limit, or the reserved scratch
// memory if that is larger.
class qr_scratch {
 public:
  // `operand_size` counts the elements of the call's matrices, which bounds the workspace that GEMM needs.
  qr_scratch(call_context& context, index_t operand_size)
      : commands_(&context.commands),
        type_(context.type),
        is_reserved_(context.workspace_limit / 2 <= reserved_scratch_bytes) {
    const index_t element_bytes = get_element_bytes(type_), half_limit = context.workspace_limit / 512 * 256;
    if (!is_reserved_)
      context.workspace_limit =
          std::min(half_limit, round_up(4 * element_bytes * operand_size, 256) + (index_t{16} << 20));
    next_ = (is_reserved_ ? reserved_scratch_offset : context.workspace_limit) / element_bytes;
    end_ = next_ + (is_reserved_ ? 4 * reserved_float_count : half_limit) / element_bytes;
  }

  static constexpr index_t alignment = 32;  // of each matrix, and of long columns, in elements

  // The leading dimension for `rows` rows, and the most rows whose leading dimension is at most `ld`.
  static index_t get_ld(index_t rows) { return round_up(rows, get_column_alignment(rows)); }
  static index_t fit_rows(index_t ld) { return ld - ld % get_column_alignment(ld); }
  // The elements that allocate() takes.
  static index_t get_size(index_t rows, index_t cols) { return round_up(get_ld(rows) * cols, alignment); }

  index_t get_free_size() const { return end_ - next_; }

  // An uninitialized column-major matrix, whose get_size() must not exceed get_free_size().
  untyped_view allocate(index_t rows, index_t cols) {
    const index_t offset = std::exchange(next_, next_ + get_size(rows, cols));
    cl_mem buffer = is_reserved_ ? commands_->reserve_counters()
                                 : commands_->reserve_workspace(next_ * get_element_bytes(type_));
    return {buffer, type_, index_max, {rows, cols, 1, get_ld(rows), offset}, {}};
  }

 private:
  static index_t get_column_alignment(index_t rows) { return rows < 2 * alignment ? 4 : alignment; }

  command_list* commands_;
  data_type type_;
  bool is_reserved_;
  index_t next_ = 0, end_ = 0;  // in elements
};

}  // namespace gpublas::detail
