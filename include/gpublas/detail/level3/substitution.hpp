// The kernels that solve a diagonal block of trsm by substitution, and their launches.
#pragma once

#include "../gemm/driver.hpp"
#include "plan.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char trsm_args[] =
#include "../../kernels/level3/trsm_args.cl"
;
inline constexpr char trsm[] =
#include "../../kernels/level3/trsm.cl"
;
inline constexpr char trsm_cpu[] =
#include "../../kernels/level3/trsm_cpu.cl"
;
// clang-format on
}  // namespace kernel_files

// kernels/level3/trsm_args.cl explains the members.
struct alignas(8) trsm_args {
  matrix_args a, x;
  coefficient_args alpha;
  std::int32_t applies_alpha, panel_count;
};

// The start of both programs.
inline program_source make_trsm_prelude(const device_properties& properties, data_type type, int packet_size,
                                        int group_size) {
  program_source source =
      make_prelude(properties, {type, type, type, packet_size, group_size == 1, properties.is_cpu, false},
                   sizeof(trsm_args));
  source.define("GROUP_SIZE", group_size);
  source.include(kernel_files::matrix_access);
  source.include(kernel_files::trsm_args);
  return source;
}

// The GPU kernel. Its tiling is derived, because a smaller `group_size` needs smaller blocks.
struct trsm_kernel_config {
  data_type type;
  trsm_family limits;
  int rounded_order, panel_width;  // the arguments of choose_trsm_tiling()
  int group_size;                  // an upper limit on that of the tiling

  static const char* get_entry_point() { return "trsm"; }

  trsm_tiling get_tiling(const device_properties& properties) const {
    const trsm_tiling preferred = choose_trsm_tiling(limits, rounded_order, panel_width);
    if (preferred.group_size <= group_size) return preferred;
    return choose_trsm_tiling(limits.fit_group_size(properties, type, group_size), rounded_order,
                              panel_width);
  }

  program_source make_source(const device_properties& properties) const {
    const trsm_tiling tiling = get_tiling(properties);
    program_source source = make_trsm_prelude(properties, type, 1, tiling.group_size);
    if (get_accumulator_bytes(type) == 4) source.limit_registers(128);  // two work-groups fit a compute unit
    source.define("BLOCK_SIZE", tiling.block_size);
    source.define("BLOCK_COUNT", tiling.block_count);
    source.define("PANEL_WIDTH", tiling.panel_width);
    source.include(kernel_files::local_memory);
    source.include(kernel_files::trsm);
    return source;
  }
};

inline trsm_kernel_config make_trsm_kernel_config(const device_properties& properties, data_type type,
                                                  trsm_family limits, index_t order, index_t rhs_count,
                                                  index_t entry_count) {
  const int rounded_order = round_trsm_order(order),
            width = choose_trsm_panel_width(properties, rhs_count, entry_count);
  limits.block_size = choose_trsm_block_size(properties, limits, rhs_count);
  return {type, limits, rounded_order, width, choose_trsm_tiling(limits, rounded_order, width).group_size};
}

// The CPU kernel, which takes any order. It uses the default microkernel of GEMM.
struct trsm_cpu_kernel_config {
  data_type type;
  int group_size = 1;

  static const char* get_entry_point() { return "trsm"; }

  int get_panel_width(const device_properties& properties) const {
    return get_vector_packet_size(properties, type) *
           gemm_cpu_family::get_defaults(properties, type).vector_count;
  }

  // The workspace of one thread: the packed triangle, the reciprocals of its diagonal, and one panel.
  index_t get_scratch_bytes(const device_properties& properties, index_t order) const {
    const index_t packet_size = get_vector_packet_size(properties, type),
                  padded_order = round_up(order, packet_size);
    return padded_order * (padded_order + packet_size + get_panel_width(properties) + 1) *
           get_accumulator_bytes(type);
  }

  program_source make_source(const device_properties& properties) const {
    const int packet_size = get_vector_packet_size(properties, type);
    program_source source = make_trsm_prelude(properties, type, packet_size, group_size);
    source.define("NEGATED_PRODUCTS", !is_complex(type));
    source.define("ITEM_M",
                  gemm_cpu_family::get_defaults(properties, type).row_count / get_component_count(type));
    source.define("ITEM_N", get_panel_width(properties));
    source.define("LOAD_BITS", get_bits_type(packet_size * get_element_bytes(type)));
    source.include(kernel_files::transpose_cpu);
    source.include(kernel_files::gemm_cpu_microkernel);
    source.include(kernel_files::trsm_cpu);
    return source;
  }
};

// The compiled kernel for all diagonal blocks of one solve.
class substitution_kernel {
 public:
  // `x` holds the right-hand sides. It is float in a 16-bit call that works on copies, which still uses the
  // tuned limits of the caller's type.
  substitution_kernel(call_context& context, const untyped_view& x) : context_(context) {
    const device_properties& properties = context.properties;
    const auto tuned = context.get_tuned<trsm_family>(context.type);
    const trsm_cpu_kernel_config cpu_config{x.type};
    is_serial_ = properties.is_cpu && cpu_config.get_scratch_bytes(
                                          properties, std::min<index_t>(x.layout.rows, tuned.max_order)) <=
                                          context.workspace_limit;
    if (is_serial_) {
      kernel_ = context.get_kernel(cpu_config);
      tiling_ = {tuned.max_order, 1, cpu_config.get_panel_width(properties), 1};
      return;
    }
    trsm_kernel_config config =
        make_trsm_kernel_config(properties, x.type, properties.is_cpu ? trsm_limits_without_workspace : tuned,
                                x.layout.rows, x.layout.cols, x.batch.count);
    kernel_ = context.get_kernel(config);
    config.group_size = kernel_.group_size;
    tiling_ = config.get_tiling(properties);
    kernel_.group_size = tiling_.group_size;
  }

  // Whether one launch solves for all of `x`, and so stores no intermediate result.
  static bool fits_one_launch(call_context& context, const untyped_view& x) {
    return x.layout.rows <= context.get_tuned<trsm_family>(context.type).max_order &&
           x.layout.rows <= substitution_kernel(context, x).get_max_order();
  }

  index_t get_max_order() const { return tiling_.get_max_order(); }

  // One launch of append_trsm(), for an `a` of at most get_max_order() rows.
  void append_solve(const untyped_coefficient& alpha, const untyped_view& a, const untyped_view& x,
                    bool applies_alpha) const {
    command_list& commands = context_.commands;
    const coefficient_arguments coefficients(commands, x.type, alpha, {0});
    const trsm_args args{context_.make_matrix_operand(a).args,
                         context_.make_matrix_operand(make_transpose(x)).args, coefficients.alpha,
                         applies_alpha && !alpha.is_constant(1) ? 1 : 0,
                         to_int32(ceil_div(x.layout.cols, tiling_.panel_width))};
    index_t group_count = args.panel_count * x.batch.count;
    cl_mem workspace = nullptr, counters = nullptr;
    if (is_serial_) {
      const index_t scratch_bytes =
          trsm_cpu_kernel_config{x.type}.get_scratch_bytes(context_.properties, a.layout.rows);
      group_count = std::min<index_t>(
          {group_count, context_.properties.compute_units, context_.workspace_limit / scratch_bytes});
      workspace = commands.reserve_workspace(group_count * scratch_bytes);
      counters = commands.reserve_counters();
    }
    context_.log("order=", a.layout.rows, " nrhs=", x.layout.cols, " batch=", x.batch.count,
                 ": substitution");
    coefficients.add_launch(kernel_, group_count, args, a.buffer, x.buffer, workspace, counters);
  }

 private:
  call_context& context_;
  bool is_serial_ = false;  // the CPU kernel, whose threads take panels dynamically
  trsm_tiling tiling_{};
  compiled_kernel kernel_;
};

}  // namespace gpublas::detail
