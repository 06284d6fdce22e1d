#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/tensor_map.cl"
#endif
// The tensor maps through which TMA reads aligned operands. One TMA box is one subtile, and TMA fills its
// out-of-bounds elements with zeros.
//
// Defines: TENSOR_MAP_STRIDE_UNIT, the bytes per unit of global_stride in this driver's tensormap.replace.
#define TENSOR_MAP_BYTES 128

INLINE global uchar* get_tensor_map(const mainloop_args args, global uchar* workspace, int is_b) {
  return workspace + args.scratch_offset + (get_group_id(0) * 2 + is_b) * TENSOR_MAP_BYTES;
}

// The host has no device addresses, so each work-group encodes its own tensor maps. One warp builds the map
// of `matrix` in `local_map` and copies it to `global_map`.
INLINE void encode_tensor_map(global uchar* global_map, local uchar* local_map, const matrix_args matrix,
                              global const input_storage_t* data, bool k_major) {
  const uint map = get_local_address(local_map);
  ((local uint*)local_map)[get_lane_id()] = 0;
  bar_warp_sync();
  if (get_lane_id() == 0) {
    TENSORMAP_REPLACE(map, "global_address", "b64", "%1", "l"(data + matrix.offset));
    TENSORMAP_REPLACE(map, "rank", "b32", "%1", "n"(2));
    TENSORMAP_REPLACE(map, "box_dim", "b32", "0, %1", "r"(128 / IN_BYTES));
    TENSORMAP_REPLACE(map, "box_dim", "b32", "1, %1", "r"(64));
    TENSORMAP_REPLACE(map, "box_dim", "b32", "2, %1", "r"(1));
    TENSORMAP_REPLACE(map, "global_dim", "b32", "0, %1", "r"(k_major ? matrix.k_extent : matrix.rows));
    TENSORMAP_REPLACE(map, "global_dim", "b32", "1, %1", "r"(k_major ? matrix.rows : matrix.k_extent));
    TENSORMAP_REPLACE(map, "global_dim", "b32", "2, %1", "r"(matrix.entry_count));
    TENSORMAP_REPLACE(map, "global_stride", "b64", "0, %1",
                      "l"(matrix.ld * IN_BYTES / TENSOR_MAP_STRIDE_UNIT));
    TENSORMAP_REPLACE(map, "global_stride", "b64", "1, %1",
                      "l"(matrix.stride * IN_BYTES / TENSOR_MAP_STRIDE_UNIT));
    TENSORMAP_REPLACE(map, "element_stride", "b32", "0, %1", "r"(1));
    TENSORMAP_REPLACE(map, "element_stride", "b32", "1, %1", "r"(1));
    TENSORMAP_REPLACE(map, "element_stride", "b32", "2, %1", "r"(1));
    TENSORMAP_REPLACE(map, "elemtype", "b32", "%1", "n"(IN_BYTES == 2 ? 1 : 7));  // u16 or f32
    TENSORMAP_REPLACE(map, "interleave_layout", "b32", "%1", "n"(0));
    TENSORMAP_REPLACE(map, "swizzle_mode", "b32", "%1", "n"(3));  // 128 bytes
    TENSORMAP_REPLACE(map, "fill_mode", "b32", "%1", "n"(0));
  }
  bar_warp_sync();
  tensormap_cp_fenceproxy(global_map, map);
  fence_proxy_tensormap_acquire(global_map);
}

// The (inner, outer) origin of the box for subtile `subtile` of the block at (row, k_index).
INLINE int2 get_box_origin(bool is_b, int row, int k_index, int subtile) {
  return IS_K_MAJOR(is_b) ? (int2)(k_index, row + 64 * subtile) : (int2)(row + 64 * subtile, k_index);
}
#if 0
)CL" "#endif\n"
#endif
