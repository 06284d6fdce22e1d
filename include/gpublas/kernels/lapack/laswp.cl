#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/laswp.cl"
#endif
// Row interchanges on a GPU, as a gather. For each chunk of interchanges, a work-group loads the sources of
// all moves in a tile of columns, and then stores their targets.
//
// Defines: those of laswp_trace.cl; ELEMENTS_PER_THREAD.
#define TILE_SIZE (GROUP_SIZE * ELEMENTS_PER_THREAD)

LASWP_KERNEL(laswp) {
  local int2 interchanges[MAX_CHUNK_SIZE], traced_moves[2 * MAX_CHUNK_SIZE];
  const uint thread_index = get_local_id(0), entry = (uint)get_group_id(0) / args.tiles_per_entry;
  const int first_tile = (uint)get_group_id(0) % args.tiles_per_entry;
  const bool has_stored_moves = args.stored_form == MOVES;
  const int move_capacity = TILE_SIZE / args.cols_per_tile,
            chunk_size = has_stored_moves ? args.pivot_count : min(move_capacity / 2, MAX_CHUNK_SIZE);
  // Adjacent work-items take adjacent elements of the inner dimension.
  const uint inner_size = args.a.k_major ? args.cols_per_tile : move_capacity,
             inner_shift = 31 - clz(inner_size);
  const long row_stride = args.a.k_major ? args.a.ld : 1, col_stride = args.a.k_major ? 1 : args.a.ld;
  global stored_scalar* data = (global stored_scalar*)(a + get_entry_offset(args.a, table, entry));
  pivots += get_pivots_offset(args.pivots, table, entry);

  NO_UNROLL
  for (int first_step = 0; first_step < args.pivot_count; first_step += chunk_size) {
    const int step_count = min(chunk_size, args.pivot_count - first_step),
              traced_count = has_stored_moves ? 0 : step_count;
    load_interchanges(interchanges, args, pivots, first_step, traced_count);
    for (int i = thread_index; i < 2 * traced_count; i += GROUP_SIZE) {
      const int step = i < step_count ? i : i - step_count,
                target = i < step_count ? interchanges[step].x : interchanges[step].y;
      row_trace trace = {target, target, -1};
      extend_trace(&trace, interchanges, 0, step_count);
      traced_moves[i] = make_move(&trace, step);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int2 moves[ELEMENTS_PER_THREAD];
    int cols[ELEMENTS_PER_THREAD];
    UNROLL
    for (int i = 0; i < ELEMENTS_PER_THREAD; ++i) {
      const uint element = thread_index + i * GROUP_SIZE, inner = element & (inner_size - 1),
                 outer = element >> inner_shift;
      const int index = args.a.k_major ? outer : inner;
      moves[i] = 0;
      if (index < 2 * step_count && has_stored_moves) moves[i] = STORED_MOVES[index];
      if (index < 2 * traced_count) moves[i] = traced_moves[index];
      cols[i] = moves[i].x == moves[i].y ? INT_MAX : args.a.k_major ? inner : outer;
    }
    NO_UNROLL
    for (long first_col = first_tile * args.cols_per_tile; first_col < args.a.k_extent;
         first_col += args.tiles_per_entry * args.cols_per_tile) {
      global stored_scalar* tile = data + first_col * col_stride;
      const int col_count = args.a.k_extent - first_col;
      scalar values[ELEMENTS_PER_THREAD];
      UNROLL
      for (int i = 0; i < ELEMENTS_PER_THREAD; ++i) {
        values[i] = 0;
        if (cols[i] < col_count) values[i] = tile[moves[i].y * row_stride + cols[i] * col_stride];
      }
      barrier(CLK_GLOBAL_MEM_FENCE);
      UNROLL
      for (int i = 0; i < ELEMENTS_PER_THREAD; ++i)
        if (cols[i] < col_count) tile[moves[i].x * row_stride + cols[i] * col_stride] = values[i];
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
