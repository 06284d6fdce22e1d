#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/laswp_serial.cl"
#endif
// Each work-item applies the interchanges in sequence to a few columns. For CPUs, and for few interchanges.
// Defines: those of laswp_args.cl.
INLINE void swap_elements(global stored_scalar* x, global stored_scalar* y) {
  const scalar x_value = *x;
  *x = *y;
  *y = x_value;
}

LASWP_KERNEL(laswp) {
  const long item = (long)get_group_id(0) * GROUP_SIZE + get_local_id(0), entry = item / args.tiles_per_entry;
  if (entry >= args.a.entry_count) return;
  const int first_col = item % args.tiles_per_entry * args.cols_per_tile,
            col_count = min(args.cols_per_tile, args.a.k_extent - first_col);
  const long ld = args.a.ld;
  global stored_scalar* data =
      (global stored_scalar*)(a + get_entry_offset(args.a, table, entry) +
                              get_element_offset(args.a, args.a.k_major, 0, first_col));
  pivots += get_pivots_offset(args.pivots, table, entry);
  for (int step = 0; step < args.pivot_count; ++step) {
    const int2 rows = get_interchange(args, pivots, step);
    if (args.a.k_major) {
      for (int col = 0; col < col_count; ++col)
        swap_elements(data + rows.x * ld + col, data + rows.y * ld + col);
    } else {
      NO_VECTORIZE
      for (int col = 0; col < col_count; ++col)
        swap_elements(data + col * ld + rows.x, data + col * ld + rows.y);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
