#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/guard_state.cl"
#endif
// The state that the launches of a guarded scheme and of its fallback share. It is at args.scratch_offset in
// the workspace, in this order:
//   16 bytes                a flag that is set if any region is rejected
//   subtile_row_state       for each subtile row of B, then of A unless the presplit is shared
//   8 bytes                 for each work tile, one flag for each consumer warp's region
//
// Defines: SUBTILE_ROW_STATE_BYTES and MAX_CHUNK_COUNT, from detail/gemm/emulation/guard.hpp.

// The state of 64 rows of reals in one batch entry of an operand.
typedef struct {
  ushort chunk_summaries[MAX_CHUNK_COUNT][64];  // see presplit_scaled.cl
  uint rows[64];                                // see terms_fp16x3.cl
  uint is_rejected;                             // before the product, for all work tiles that read these rows
  uint fallback_k_begin, fallback_k_end;        // covers the k ranges of the rejected work tiles
  uint max_exponent;                            // biased, of all these rows
} subtile_row_state;

typedef char guard_state_matches_host
    [sizeof(subtile_row_state) == SUBTILE_ROW_STATE_BYTES && CONSUMER_WARP_COUNT == sizeof(ulong) ? 1 : -1];

// Whether the blocks of B serve as those of A too.
INLINE bool is_presplit_shared(const mainloop_args args) {
  return args.presplit_a_offset == args.presplit_b_offset;
}

INLINE global uint* get_any_rejection_flag(const mainloop_args args, global uchar* workspace) {
  return (global uint*)(workspace + args.scratch_offset);
}

INLINE global subtile_row_state* get_subtile_row_state(const mainloop_args args, global uchar* workspace,
                                                       bool is_b, int entry, int subtile_row) {
  const uint first_of_operand =
      is_b || is_presplit_shared(args) ? 0 : get_batch_subtile_row_count(args, true);
  const uint first_of_entry =
      (is_b ? args.b.entry_count : args.a.entry_count) == 1 ? 0 : entry * get_subtile_row_count(args, is_b);
  return (global subtile_row_state*)(workspace + args.scratch_offset + 16) +
         (first_of_operand + first_of_entry + subtile_row);
}

// The state of subtile `subtile` of a stage of `work`.
INLINE global subtile_row_state* get_stage_subtile_state(const mainloop_args args, global uchar* workspace,
                                                         const work_tile work, uint subtile) {
  global subtile_row_state *a_states = get_subtile_row_state(args, workspace, false, work.entry,
                                                             work.row / TILE_M * A_SUBTILE_COUNT),
                           *b_states = get_subtile_row_state(args, workspace, true, work.entry,
                                                             work.col / TILE_N * B_SUBTILE_COUNT);
  return subtile < A_SUBTILE_COUNT ? a_states + subtile : b_states + (subtile - A_SUBTILE_COUNT);
}

// The lanes of a warp divide the subtiles of a stage.
#define FOR_EACH_LANE_SUBTILE(subtile) \
  for (uint subtile = get_lane_id(); subtile < STAGE_SUBTILE_COUNT; subtile += LANE_COUNT)

// 64 work-items call this, one for each `row`.
INLINE void reset_subtile_row_state(global subtile_row_state* state, uint row) {
  state->rows[row] = 0;
  if (row == 0)
    state->is_rejected = state->max_exponent = state->fallback_k_end = 0, state->fallback_k_begin = UINT_MAX;
}

INLINE global uchar* get_region_flags(const mainloop_args args, global uchar* workspace, uint work_index) {
  global subtile_row_state* end =
      get_subtile_row_state(args, workspace, false, 0, get_batch_subtile_row_count(args, false));
  return (global uchar*)end + (ulong)work_index * CONSUMER_WARP_COUNT;
}
#if 0
)CL" "#endif\n"
#endif
