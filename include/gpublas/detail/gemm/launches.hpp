// Appends the launches of a planned GEMM to a command list, panel by panel.
#pragma once

#include <algorithm>

#include "../transform/pack.hpp"
#include "arguments.hpp"
#include "crt/launches.hpp"
#include "emulation/guard.hpp"
#include "plan.hpp"
#include "problem.hpp"

namespace gpublas::detail {

// The kernel that packs one input.
struct packing_kernel {
  compiled_kernel kernel = {};
  std::optional<elementwise_config> elementwise = {};  // empty for the pack kernel
};

// A plan with its kernels. Those that it does not launch are null.
struct compiled_gemm {
  gemm_plan plan;
  compiled_kernel mainloop_kernel = {}, presplit_kernel = {}, reduce_kernel = {};
  compiled_kernel measure_kernel = {}, fallback_mainloop_kernel = {},
                  fallback_presplit_kernel = {};  // of a guard
  packing_kernel pack_a = {}, pack_b = {};
  // If the plan has a fallback plan, only these two are set.
  crt_kernels crt = {};
  std::shared_ptr<const compiled_gemm> fallback = {};
};

// The packed copy of `input`, at offset 0.
inline matrix_args make_packed_args(const pack_family& pack, matrix_args input, bool is_k_major) {
  input.rows = to_int32(pack.get_padded_size(input.rows));
  input.k_extent = to_int32(pack.get_padded_size(input.k_extent));
  input.offset = 0;
  input.ld = is_k_major ? input.k_extent : input.rows;
  input.stride = input.entry_count == 1 ? 0 : index_t{input.rows} * input.k_extent;
  input.table = -1;
  input.k_major = is_k_major ? 1 : 0;
  if (input.structure != structure::triangular)
    input.lower_bandwidth = input.upper_bandwidth = matrix_args::unbounded;
  return input;
}

class gemm_launch_builder {
 public:
  gemm_launch_builder(command_list& commands, const device_properties& properties,
                      const gemm_problem& problem, const compiled_gemm& compiled)
      : commands_(commands),
        properties_(properties),
        problem_(problem),
        descriptor_(problem.descriptor),
        emulated_(compiled.fallback ? &compiled : nullptr),
        compiled_(compiled.fallback ? *compiled.fallback : compiled),
        plan_(compiled_.plan),
        config_(plan_.config),
        workspace_(commands.reserve_workspace(plan_.workspace_bytes)),
        counters_(plan_.uses_counters() ? commands.reserve_counters() : nullptr),
        coefficients_(commands, descriptor_.get_input_type(), problem.alpha, problem.beta) {}

  // An input that aliases C can be packed only once, so all panels that read one part of it are consecutive.
  void append_panels() {
    const index_t panel_count_m = ceil_div(descriptor_.m, plan_.panel_m),
                  panel_count_n = ceil_div(descriptor_.n, plan_.panel_n);
    for (index_t entry = 0; entry < descriptor_.batch_count; entry += plan_.panel_batch_count)
      for (index_t i = 0; i < panel_count_m * panel_count_n; ++i) {
        const index_t row = (descriptor_.b.aliases_c ? i % panel_count_m : i / panel_count_n) * plan_.panel_m;
        const index_t col = (descriptor_.b.aliases_c ? i / panel_count_m : i % panel_count_n) * plan_.panel_n;
        if (descriptor_.c.triangle != (row < col ? lower : upper) || row == col)
          append_panel(entry, row, col);
      }
  }

 private:
  static coefficient_args advance_to_entry(coefficient_args args, index_t entry) {
    if (args.table >= 0) args.table += entry;
    return args;
  }

  // The block of an operand that starts at (row, k_index) of `entry`. The rows of an image have no offset.
  static matrix_args make_block_args(matrix_args args, const operand_descriptor& operand, index_t entry,
                                     index_t entry_count, index_t row, index_t row_count, index_t k_index,
                                     index_t k_extent) {
    args.offset += entry * args.stride;
    if (operand.access_mode != access_mode::image)
      args.offset += operand.is_k_major ? row * args.ld + k_index : k_index * args.ld + row;
    if (args.table >= 0) args.table += entry;
    args.rows = to_int32(row_count);
    args.k_extent = to_int32(k_extent);
    args.entry_count = to_int32(operand.is_broadcast ? 1 : entry_count);
    args.first_row = to_int32(row - k_index);
    return args;
  }

  gemm_args make_panel_args(const gemm_plan& plan, index_t entry, index_t row, index_t col) const {
    const index_t m = std::min(plan.panel_m, descriptor_.m - row),
                  n = std::min(plan.panel_n, descriptor_.n - col);
    const index_t entry_count = std::min(plan.panel_batch_count, descriptor_.batch_count - entry);
    const gemm_schedule schedule = plan.make_schedule(m, n, entry_count, row == col);
    return {make_block_args(problem_.a.args, descriptor_.a, entry, entry_count, row, m, 0, descriptor_.k),
            make_block_args(problem_.b.args, descriptor_.b, entry, entry_count, col, n, 0, descriptor_.k),
            make_block_args(problem_.c.args, descriptor_.c, entry, entry_count, row, m, col, n),
            problem_.image,
            advance_to_entry(coefficients_.alpha, entry),
            advance_to_entry(coefficients_.beta, entry),
            problem_.bias_offset + (problem_.is_bias_per_row ? row : col) * problem_.bias_stride,
            problem_.bias_stride,
            plan.presplit_a_offset,
            plan.presplit_b_offset,
            plan.scratch_offset,
            plan.partials_offset,
            -1,
            to_int32(m),
            to_int32(n),
            to_int32(descriptor_.k),
            plan.config.tile_m,
            plan.config.tile_n,
            to_int32(schedule.tile_count_m),
            to_int32(schedule.tile_count_n),
            to_int32(schedule.triangle_tile_count),
            plan.config.block_m,
            plan.config.tile_k,
            to_int32(schedule.data_parallel_tile_count),
            to_int32(schedule.split_k_tile_count),
            to_int32(schedule.split_count),
            to_int32(plan.k_per_split),
            to_int32(plan.partial_row_count),
            to_int32(plan.partial_pitch),
            plan.reduce_lane_count,
            problem_.is_bias_per_row ? 1 : 0,
            static_cast<std::int32_t>(problem_.activation)};
  }

  // Returns the arguments of an input's packed copy, and appends the launch that writes it if it `is_stale`.
  matrix_args pack_input(const gemm_args& panel, bool is_b, bool is_stale) {
    const data_type type = descriptor_.get_input_type();
    const pack_family pack = descriptor_.get_pack_parameters(properties_);
    const matrix_args& input = is_b ? panel.b : panel.a;
    matrix_args packed = make_packed_args(pack, input, config_.get_input(is_b).is_k_major);
    packed.offset = (is_b ? plan_.packed_b_offset : plan_.packed_a_offset) / get_element_bytes(type);
    if (!is_stale) return packed;

    const packing_kernel& packer = is_b ? compiled_.pack_b : compiled_.pack_a;
    cl_mem input_buffer = (is_b ? problem_.b : problem_.a).buffer,
           other_buffer = (is_b ? problem_.a : problem_.b).buffer;
    if (!packer.elementwise) {
      add_pack_launch(commands_, packer.kernel, pack.tile_size, input, input_buffer, packed, workspace_);
      return packed;
    }
    const coefficient_args one = make_constant_coefficient(type, 1);
    elementwise_args args{input, is_b ? panel.a : panel.b, packed, problem_.image, one, one};
    args.a.conjugate = args.c.conjugate = 0;
    // No tile reads the zeros of a triangle farther from the diagonal than this.
    const int zero_bandwidth = config_.mainloop->has_trait(mainloop_traits::runs_on_cpu)
                                   ? config_.item_m
                                   : config_.get_tile_rows(is_b) + config_.tile_k;
    for (std::int32_t* bandwidth : {&args.c.lower_bandwidth, &args.c.upper_bandwidth})
      if (*bandwidth == 0) *bandwidth = zero_bandwidth;
    add_elementwise_launch(coefficients_, packer.kernel, *packer.elementwise, args, input_buffer,
                           other_buffer, workspace_);
    return packed;
  }

  // Computes the tiles that the guard accepts, and lists the others for the launch with `fallback_args`.
  void append_emulation(index_t entry, index_t row, index_t col, gemm_args& fallback_args) {
    gemm_args args = make_panel_args(emulated_->plan, entry, row, col);
    // Earlier panels may have overwritten an input that aliases C.
    if (descriptor_.a.aliases_c) args.a = fallback_args.a;
    if (descriptor_.b.aliases_c) args.b = fallback_args.b;
    fallback_args.tile_list_offset = append_crt_launches(
        commands_, descriptor_, emulated_->plan, emulated_->crt, args, fallback_args,
        [&](const compiled_kernel& kernel, index_t group_count, const auto&... arguments) {
          coefficients_.add_launch(kernel, group_count, arguments...,
                                   descriptor_.a.aliases_c ? workspace_ : problem_.a.buffer,
                                   descriptor_.b.aliases_c ? workspace_ : problem_.b.buffer,
                                   problem_.c.buffer, problem_.bias, workspace_, counters_);
        });
  }

  void append_panel(index_t entry, index_t row, index_t col) {
    const gemm_args unpacked_args = make_panel_args(plan_, entry, row, col);
    const bool is_new_a = std::exchange(a_origin_, {entry, row}) != std::pair(entry, row);
    const bool is_new_b = std::exchange(b_origin_, {entry, col}) != std::pair(entry, col);
    gemm_args args = unpacked_args;
    const auto add_launch = [&](const compiled_kernel& kernel, index_t group_count) {
      coefficients_.add_launch(kernel, group_count, args,
                               config_.a.is_packed ? workspace_ : problem_.a.buffer,
                               config_.b.is_packed ? workspace_ : problem_.b.buffer, problem_.c.buffer,
                               problem_.bias, workspace_, counters_);
    };
    const index_t group_count =
        plan_.get_group_count({args.tile_count_m, args.tile_count_n, args.data_parallel_tile_count,
                               args.split_k_tile_count, args.split_count});
    const bool writes_only_partials = args.data_parallel_tile_count == 0 && args.reduce_lane_count > 0;
    // A fallback overwrites the terms of its guarded scheme, so those of A do not last until the next panel.
    const bool presplits_a =
        config_.is_presplit(false) && (is_new_a || config_.is_guarded()) && !plan_.shares_presplit;
    const index_t subtile_row_count =
        (presplits_a ? count_subtile_rows(descriptor_, config_, false, args.m) * args.a.entry_count : 0) +
        (config_.is_presplit(true)
             ? count_subtile_rows(descriptor_, config_, true, args.n) * args.b.entry_count
             : 0);
    const index_t k_block_count = subtile_row_count > 0 ? ceil_div(descriptor_.k, config_.tile_k) : 0;
    const auto add_product_launches = [&] {
      add_launch(compiled_.mainloop_kernel, group_count);
      if (!config_.is_guarded()) return;
      add_launch(compiled_.fallback_presplit_kernel,
                 std::min(subtile_row_count * k_block_count,
                          fallback_presplit_groups_per_unit * properties_.compute_units));
      add_launch(compiled_.fallback_mainloop_kernel, group_count);
    };
    commands_.add_scratch_launches([&] {
      if (config_.a.is_packed) args.a = pack_input(unpacked_args, false, is_new_a);
      if (config_.b.is_packed) args.b = pack_input(unpacked_args, true, is_new_b);
      if (config_.is_guarded())
        add_launch(compiled_.measure_kernel,
                   subtile_row_count * std::min<index_t>(k_block_count, max_chunk_count));
      add_launch(compiled_.presplit_kernel, subtile_row_count * k_block_count);
      if (writes_only_partials) add_product_launches();
    });
    if (emulated_ != nullptr) append_emulation(entry, row, col, args);
    if (!writes_only_partials) add_product_launches();
    if (args.split_k_tile_count > 0 && args.reduce_lane_count > 0)
      add_launch(compiled_.reduce_kernel,
                 get_reduce_group_count(properties_, plan_, args.split_k_tile_count));
  }

  command_list& commands_;
  const device_properties& properties_;
  const gemm_problem& problem_;
  const gemm_descriptor& descriptor_;
  const compiled_gemm* emulated_;  // the int8_crt plan of which compiled_ is the fallback, or null
  const compiled_gemm& compiled_;
  const gemm_plan& plan_;
  const gemm_kernel_config& config_;
  cl_mem workspace_, counters_;
  coefficient_arguments coefficients_;
  std::pair<index_t, index_t> a_origin_{-1, -1},
      b_origin_{-1, -1};  // the (entry, row) of the panels in the workspace
};

// `problem` must have been made for `commands`, and must not be empty.
inline void append_gemm_launches(command_list& commands, const device_properties& properties,
                                 const gemm_problem& problem, const compiled_gemm& compiled) {
  gemm_launch_builder(commands, properties, problem, compiled).append_panels();
}

}  // namespace gpublas::detail
