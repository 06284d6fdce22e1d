// The widths of the panels and block reflectors of the QR routines, and the shapes of their work-groups.
#pragma once

#include <algorithm>

#include "../core/data_type.hpp"
#include "../core/device_properties.hpp"

namespace gpublas::detail {

class qr_planner {
 public:
  // The most reflectors in a panel that is kept in registers, and in one that takes TSQR.
  static constexpr int max_panel_order = 512, max_stack_width = 64;

  // `uses_ptx` means that the blocks of columns in a panel can be pipelined over work-groups.
  qr_planner(const device_properties& properties, data_type type, bool uses_ptx)
      : properties_(properties),
        element_bytes_(get_element_bytes(type)),
        max_group_size_(clamp_group_size(properties, 256)),
        uses_ptx_(uses_ptx) {}

  bool uses_ptx() const { return uses_ptx_; }

  // Whether one work-item factors each panel, in global memory.
  bool is_serial() const { return properties_.is_cpu || max_group_size_ < warp_size; }

  // The most rows that one work-group keeps in registers. A taller panel takes TSQR.
  index_t get_max_register_rows() const { return get_block_capacity() / (uses_ptx_ ? 2 : 4); }

  // The rows and the work-items of the kernel for `rows` rows, and the columns that it keeps in registers.
  static int get_row_capacity(index_t rows) {
    return to_int32(round_up_to_power_of_two(std::max<index_t>(rows, 64)));
  }
  int get_group_size(index_t rows) const {
    return std::clamp(get_row_capacity(rows) / 4, warp_size, max_group_size_);
  }
  int get_register_width(index_t rows) const {
    return to_int32(std::min<index_t>(get_block_capacity() / get_row_capacity(rows),
                                      std::min(8, get_max_register_width())));
  }

  // Whether the registers also hold the next reflector.
  bool can_prefetch(index_t rows) const {
    return index_t{get_row_capacity(rows)} * (get_register_width(rows) + 2) <= get_block_capacity() * 3 / 2;
  }

  bool is_pipelined(index_t entry_count) const {
    return uses_ptx_ && entry_count <= std::min(index_t{2} * properties_.compute_units, counter_count - 1);
  }

  // Whether one launch factors a whole batch faster than a blocked factorization of each entry.
  bool is_one_launch(index_t rows, index_t cols, index_t entry_count) const {
    if (is_serial()) return cols <= 128 && rows * cols * element_bytes_ <= serial_panel_bytes / 4;
    if (rows > get_max_register_rows() || std::min(rows, cols) > max_panel_order) return false;
    const index_t concurrent_count = std::min<index_t>(entry_count, properties_.compute_units);
    return cols <= std::max<index_t>(64, 6 * get_register_width(rows) * concurrent_count);
  }

  // The most columns in a panel of `rows` rows.
  index_t get_panel_width(index_t rows) const {
    if (is_serial()) return std::clamp<index_t>(serial_panel_bytes / element_bytes_ / rows / 8 * 8, 8, 32);
    if (rows > get_max_register_rows()) {
      // Wide panels save updates, but their extra arithmetic needs idle compute units.
      const bool has_idle_units = rows * element_bytes_ <= index_t{4096} * properties_.compute_units;
      return std::min<index_t>(max_stack_width / (has_idle_units && uses_ptx_ ? 1 : 2),
                               get_leaf_rows(rows) / 4);
    }
    if (!uses_ptx_) return 32;
    const index_t group_count = round_up_to_power_of_two(properties_.compute_units + 1) / 2;
    return std::clamp<index_t>(group_count * get_register_width(rows), 32, max_panel_order);
  }

  // TSQR: the most rows in any block, and the rows in each block of a matrix of `rows` rows.
  index_t get_max_leaf_rows() const { return get_block_capacity() / get_max_register_width(); }
  index_t get_leaf_rows(index_t rows) const {
    return std::min(round_up_to_power_of_two(std::max<index_t>(rows / properties_.compute_units, 1024)),
                    get_max_leaf_rows());
  }

  // The most reflectors of `rows` rows in one block reflector. Emulated products need a large k.
  index_t get_reflector_count(index_t rows) const {
    if (!uses_ptx_) return 128;
    return rows > 8192 ? 1024 : rows > 2048 ? 512 : 256;
  }
  index_t get_max_reflector_count() const { return uses_ptx_ ? 1024 : 256; }

 private:
  static constexpr int warp_size = 32;
  static constexpr index_t serial_panel_bytes = index_t{512} * 1024;  // about half of a CPU's L2 cache

  // The elements that the largest work-group keeps in registers.
  index_t get_block_capacity() const {
    return index_t{max_group_size_} * properties_.get_max_accumulator_bytes() / element_bytes_;
  }
  int get_max_register_width() const { return element_bytes_ == 16 ? 4 : 8; }

  const device_properties& properties_;
  int element_bytes_, max_group_size_;
  bool uses_ptx_;
};

}  // namespace gpublas::detail
