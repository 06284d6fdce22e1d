// Packing on a GPU: an aligned, zero-padded and optionally transposed copy of a dense matrix.
#pragma once

#include "elementwise.hpp"

namespace gpublas::detail {

namespace kernel_files {
// clang-format off
inline constexpr char pack[] =
#include "../../kernels/transform/pack.cl"
;
// clang-format on
}  // namespace kernel_files

struct pack_config {
  int group_size, tile_size, element_bytes;
  config_flag transposes;  // the source and the copy differ in k_major

  const char* get_entry_point() const { return "pack"; }

  program_source make_source(const device_properties& properties) const {
    program_source source(properties);
    source.define("ELEMENT", get_bits_type(element_bytes));
    source.define("TILE_SIZE", tile_size);
    source.define("GROUP_SIZE", group_size);
    source.define("TRANSPOSE", transposes);
    source.include(kernel_files::pack);
    return source;
  }
};

inline pack_config make_pack_config(const pack_family& parameters, data_type type, bool transposes) {
  return {parameters.group_size, parameters.tile_size, get_element_bytes(type), transposes};
}

// The entries of `target` are contiguous, and its sizes are multiples of `tile_size`, which is that of
// `kernel`.
inline void add_pack_launch(command_list& commands, const compiled_kernel& kernel, int tile_size,
                            matrix_args source, cl_mem source_buffer, matrix_args target,
                            cl_mem target_buffer) {
  source = make_k_major(source);
  target = make_k_major(target);
  commands.add_launch(
      kernel, index_t{target.rows} / tile_size * (target.k_extent / tile_size) * source.entry_count,
      source_buffer, source.offset, source.ld, source.stride, commands.get_table_buffer(), source.table,
      source.rows, source.k_extent, target_buffer, target.offset, target.rows, target.k_extent);
}

}  // namespace gpublas::detail
