#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/laswp_trace.cl"
#endif
// Finds the row from which a sequence of interchanges moves an element to a given row. The kernel stores that
// for a single matrix, in the reserved scratch memory.
//
// Defines: those of laswp_args.cl; MAX_CHUNK_SIZE, the interchanges in local memory; HAS_ENTRY_POINT, 0 if a
// later file has the kernel.
INLINE void load_interchanges(local int2* interchanges, const laswp_args args, global const long* pivots,
                              int first_step, int step_count) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < step_count; i += GROUP_SIZE)
    interchanges[i] = get_interchange(args, pivots, first_step + i);
  barrier(CLK_LOCAL_MEM_FENCE);
}

typedef struct {
  int target, source;
  int last_step;  // of the interchanges that change the target, or -1
} row_trace;

// Continues `trace` backward through the `interchanges`, which start at `first_step`.
INLINE void extend_trace(row_trace* trace, local const int2* interchanges, int first_step, int step_count) {
#pragma unroll 16
  for (int i = step_count - 1; i >= 0; --i) {
    const int2 rows = interchanges[i];
    const int row = trace->source;
    trace->source = row == rows.x ? rows.y : row == rows.y ? rows.x : row;
    if (trace->source != row) trace->last_step = max(trace->last_step, first_step + i);
  }
}

// The move of the interchange at `step`. Of those with one target, all but the last have no effect.
INLINE int2 make_move(const row_trace* trace, int step) {
  return (int2)(trace->target, trace->last_step == step ? trace->source : trace->target);
}

#if HAS_ENTRY_POINT
// Each work-item takes one row of a permutation, or one move.
LASWP_KERNEL(laswp_trace) {
  local int2 interchanges[MAX_CHUNK_SIZE];
  const int index = get_group_id(0) * GROUP_SIZE + get_local_id(0);
  pivots += get_pivots_offset(args.pivots, table, 0);
  const int step = index % args.pivot_count;
  const int2 rows = get_interchange(args, pivots, step);
  const int target = args.stored_form == PERMUTATION ? args.min_row + index
                     : index < args.pivot_count      ? rows.x
                                                     : rows.y;
  row_trace trace = {target, target, -1};
  for (int end = args.pivot_count; end > 0; end -= MAX_CHUNK_SIZE) {
    const int step_count = min(end, MAX_CHUNK_SIZE);
    load_interchanges(interchanges, args, pivots, end - step_count, step_count);
    extend_trace(&trace, interchanges, end - step_count, step_count);
  }
  if (args.stored_form == PERMUTATION && target < args.a.rows)
    STORED_PERMUTATION[index] = trace.source - args.min_row;
  if (args.stored_form == MOVES && index < 2 * args.pivot_count)
    STORED_MOVES[index] = make_move(&trace, step);
}
#endif
#if 0
)CL" "#endif\n"
#endif
