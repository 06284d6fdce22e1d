#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/tile_access.cl"
#endif
// How the work-items of a GPU traverse a tile, in gemv_tiled.cl and rank_update.cl.
// Defines: GROUP_SIZE, INNER_THREADS (a power of two), OUTER_UNROLL, DOTS and AXPYS.
//
// A work-group has OUTER_THREADS x INNER_THREADS work-items. In each step a work-item loads one packet from
// each of OUTER_UNROLL inner vectors, whose outer indices are OUTER_THREADS apart. These all have the same
// misalignment, which the work-item subtracts from its inner index to align its packets.
#define OUTER_THREADS (GROUP_SIZE / INNER_THREADS)
#define STEP_SIZE (INNER_THREADS * PACKET_SIZE)

INLINE int get_inner_thread(void) { return (uint)get_local_id(0) % INNER_THREADS; }
INLINE int get_outer_thread(void) { return (uint)get_local_id(0) / INNER_THREADS; }

INLINE int get_inner_misalignment(const level2_args args, const vector a, int j) {
  const vector inner_vector = {get_inner_vector(args, a, j), COMPONENT_COUNT, false};
  return get_misalignment(inner_vector, PACKET_SIZE);
}

// Iterates over the addresses of inner index i at the outer indices j, j + OUTER_THREADS, j + 2 OUTER_THREADS
// and so on.
typedef struct {
  global output_storage_t* address;
  long step;
} outer_iterator;

INLINE outer_iterator make_outer_iterator(const level2_args args, const vector a, int j, int i) {
  const outer_iterator iterator = {
      get_inner_vector(args, a, j) + (long)i * COMPONENT_COUNT,
      get_inner_vector(args, a, j + OUTER_THREADS) - get_inner_vector(args, a, j)};
  return iterator;
}

INLINE global output_storage_t* advance_outer(const level2_args args, outer_iterator* iterator) {
  global output_storage_t* address = iterator->address;
  iterator->address += iterator->step;
  iterator->step += args.stride_increment * OUTER_THREADS * OUTER_THREADS * COMPONENT_COUNT;
  return address;
}

// The lanes of the packet at inner index i that are stored at outer index j.
INLINE int2 get_stored_lanes(const level2_args args, const work_tile tile, int j, int i) {
  const int2 range = get_inner_range(args, j);
  return j < tile.outer_range.y ? (int2)(max(range.x - i, 0), min(range.y - i, PACKET_SIZE)) : (int2)(0, 0);
}

// The number of inner vectors that a work-item has from outer index j on. A symmetric product has too few
// registers to handle any count but OUTER_UNROLL.
INLINE int count_inner_vectors(const work_tile tile, int j) {
  return DOTS && AXPYS ? OUTER_UNROLL
                       : min((uint)max(tile.outer_range.y - j + OUTER_THREADS - 1, 0) / OUTER_THREADS,
                             (uint)OUTER_UNROLL);
}

// Whether all of those inner vectors store all of `inner_range`.
INLINE bool is_range_stored(const level2_args args, const work_tile tile, int j, int2 inner_range) {
  const int last = j + (count_inner_vectors(tile, j) - 1) * OUTER_THREADS;
  return j <= last && last < tile.outer_range.y && inner_range.x >= get_inner_range(args, last).x &&
         inner_range.y <= get_inner_range(args, j).y;
}
#if 0
)CL" "#endif\n"
#endif
