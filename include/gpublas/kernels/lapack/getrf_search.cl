#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_search.cl"
#endif
// The search for a pivot on a GPU. The kernels that keep rows in registers do not move them. They track each
// row's position instead: the index that it has after the interchanges so far.
//
// Defines: TEAM_SIZE, the work-items that share a matrix; PTX, with which nvidia/ptx_warp.cl precedes this.
#if REAL_BYTES == 8
#define MAGNITUDE_BITS ulong
#else
#define MAGNITUDE_BITS uint
#endif

// Magnitudes are compared as integers, which is a total order in which NaN is the largest.
typedef struct {
  MAGNITUDE_BITS magnitude;
  uint position;
} pivot_candidate;

INLINE int get_team_lane(void) { return (uint)get_local_id(0) % TEAM_SIZE; }

// A row whose position is above `col` is finished or absent, and loses against every other.
INLINE pivot_candidate make_candidate(scalar x, int position, int col) {
  const pivot_candidate candidate = {position >= col ? JOIN(as_, MAGNITUDE_BITS)(get_magnitude(x)) : 0,
                                     position >= col ? position : INT_MAX};
  return candidate;
}

INLINE pivot_candidate choose_candidate(const pivot_candidate x, const pivot_candidate y) {
  const bool prefers_y =
      (y.magnitude > x.magnitude) | ((y.magnitude == x.magnitude) & (y.position < x.position));
  const pivot_candidate chosen = {prefers_y ? y.magnitude : x.magnitude, prefers_y ? y.position : x.position};
  return chosen;
}

// The position after the interchange of `row` and `pivot_row`.
INLINE int interchange_position(int position, int row, int pivot_row) {
  return position == pivot_row ? row : position == row ? pivot_row : position;
}

#if PTX
#define CANDIDATE_COUNT ((TEAM_SIZE + 31) / 32)

INLINE pivot_candidate reduce_warp_candidates(const pivot_candidate own) {
  pivot_candidate best;
#if REAL_BYTES == 8
  const uint high = reduce_warp_max(own.magnitude >> 32);
  best.magnitude = (ulong)high << 32 | reduce_warp_max(own.magnitude >> 32 == high ? (uint)own.magnitude : 0);
#else
  best.magnitude = reduce_warp_max(own.magnitude);
#endif
  best.position = ~reduce_warp_max(own.magnitude == best.magnitude ? ~own.position : 0);
  return best;
}

// Returns the team's best candidate to all its work-items. A barrier must separate two calls.
INLINE pivot_candidate reduce_candidates(const pivot_candidate own, local pivot_candidate* candidates) {
  const pivot_candidate warp_best = reduce_warp_candidates(own);
  const uint lane = get_team_lane();
  if (TEAM_SIZE > 32 && lane % 32 == 0) candidates[lane / 32] = warp_best;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return TEAM_SIZE > 32 ? reduce_warp_candidates(candidates[lane % CANDIDATE_COUNT]) : warp_best;
}
#else
#define CANDIDATE_COUNT TEAM_SIZE
#define FINALIST_COUNT MIN(TEAM_SIZE, 16)

INLINE pivot_candidate reduce_candidates(pivot_candidate own, local pivot_candidate* candidates) {
  const int lane = get_team_lane();
  candidates[lane] = own;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if TEAM_SIZE > FINALIST_COUNT
  if (lane < FINALIST_COUNT) {
    for (int i = FINALIST_COUNT; i < TEAM_SIZE; i += FINALIST_COUNT)
      own = choose_candidate(own, candidates[lane + i]);
    candidates[lane] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (int i = 0; i < FINALIST_COUNT; ++i) own = choose_candidate(own, candidates[i]);
  return own;
}
#endif
#if 0
)CL" "#endif\n"
#endif
