#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/presplit.cl"
#endif
// The kernel that splits operands into the emulation's terms before the product. Follows presplit_blocks.cl.
//
// Defines: none.

// One work-group for each subtile of B, then one for each subtile of A. A launch of only B's work-groups
// preserves A's blocks from an earlier launch.
KERNEL(WARP_GROUP_SIZE) void gemm_presplit(GEMM_PARAMETERS) {
  const mainloop_args loop_args = MAINLOOP_ARGS_INITIALIZER(args);
  const uint index = get_group_id(0), k_block_count = get_k_block_count(loop_args),
             b_group_count = get_batch_subtile_row_count(loop_args, true) * k_block_count;
  if (CONSUMERS_SPLIT_A || index < b_group_count) {
    presplit_subtile(args, a, b, table, workspace, true,
                     get_subtile_coord(loop_args, true, index, k_block_count));
  } else {
    presplit_subtile(args, a, b, table, workspace, false,
                     get_subtile_coord(loop_args, false, index - b_group_count, k_block_count));
  }
}
#if 0
)CL" "#endif\n"
#endif
