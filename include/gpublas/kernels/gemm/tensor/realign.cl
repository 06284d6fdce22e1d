#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/realign.cl"
#endif
// Realigns B during the product. TMA is half as fast when the contiguous dimension does not start on a
// 32-byte sector. With B_REALIGNED, two otherwise idle producer warps of each work-group copy B's blocks to
// the workspace, in the layout of a pipeline stage. Follows tensor_map.cl.
//
// In each round every work-group copies one block, and each of its realignment warps increments that round's
// counter. The first half of `counters` belongs to split-K tiles. The last counter counts calls of
// release_round_counters().
//
// Defines: COUNTER_COUNT, the length of `counters`.
#define REALIGN_WARP_COUNT 2
#define FIRST_REALIGN_WARP (CONSUMER_WARP_COUNT + WARP_GROUP_SIZE / 32 - REALIGN_WARP_COUNT)
#define MAX_ROUND_COUNT (COUNTER_COUNT / 2 - 1)
#define MAX_POLL_COUNT 100

INLINE global uint* get_round_counter(global uint* counters, uint round) {
  return counters + COUNTER_COUNT / 2 + round;
}

INLINE uint get_realigned_block_count(const mainloop_args args) {
  return min((ulong)args.tile_count_n * get_k_block_count(args), (ulong)MAX_ROUND_COUNT * get_num_groups(0));
}

// Blocks are indexed in order of first use: along k, within groups of as many columns of tiles as one wave
// reads.
INLINE uint get_tile_cols_per_wave(const mainloop_args args) {
  return ((uint)get_num_groups(0) - 1) / min(args.tile_count_m, RASTER_GROUP_SIZE) + 1;
}
INLINE global uchar* get_realigned_block(const mainloop_args args, global uchar* workspace, uint block) {
  return workspace + args.presplit_b_offset + (long)block * B_BLOCK_BYTES;
}
INLINE int2 get_source_box_origin(const mainloop_args args, uint block, int subtile) {
  const uint2 coord = get_rasterized_tile_coord(block, args.tile_count_n, get_k_block_count(args),
                                                get_tile_cols_per_wave(args));
  return get_box_origin(true, coord.y * TILE_N, coord.x * TILE_K, subtile);
}

// Realignment warp `warp` copies its 32 outer indices of each subtile of the block at `origin`. The host
// guarantees that B's inner extent is a multiple of 16 bytes.
INLINE void realign_block(global uchar* destination, const matrix_args matrix,
                          global const input_storage_t* data, int2 origin, uint warp) {
  const uint outer = 32 * warp + get_lane_id() / 8, inner_byte = get_lane_id() % 8 * 16;
  const int2 first = origin + (int2)(inner_byte / IN_BYTES, outer), step = get_box_origin(true, 0, 0, 1);
  int2 remaining =
      (B_K_MAJOR ? (int2)(matrix.k_extent, matrix.rows) : (int2)(matrix.rows, matrix.k_extent)) - first;
  data += first.y * matrix.ld + first.x;
  NO_UNROLL
  for (int subtile = 0; subtile < B_SUBTILE_COUNT;
       ++subtile, remaining -= step, data += step.y * matrix.ld + step.x, destination += SUBTILE_BYTES) {
    uint4 fragment[8];
    global const input_storage_t* source = data;
    UNROLL
    for (int i = 0; i < 8; ++i, source += 4 * matrix.ld)
      fragment[i] = ld_global_16_if(remaining.x > 0 && 4 * i < remaining.y, source);
    UNROLL
    for (int i = 0; i < 8; ++i)
      *(global uint4*)(destination + get_swizzled_offset(outer + i % 2 * 4, inner_byte) + i / 2 * 1024) =
          fragment[i];
  }
}

// A realignment warp has too few registers to hide memory latency, so each block is prefetched one round
// ahead.
INLINE void realign_b(const mainloop_args args, const gemm_inputs inputs, global uint* counters, uint warp) {
  const uint group_count = get_num_groups(0), block_count = get_realigned_block_count(args),
             subtile = get_lane_id();
  global uchar* tensor_map = get_tensor_map(args, inputs.workspace, true);
  fence_proxy_tensormap_acquire(tensor_map);
  NO_UNROLL
  for (uint round = 0, block = get_group_id(0); round * group_count < block_count;
       ++round, block += group_count) {
    const uint prefetch_block = block + (1 - warp) * group_count;
    if (subtile < B_SUBTILE_COUNT && prefetch_block < block_count && (warp == 0 || round == 0))
      cp_async_bulk_prefetch_tensor(tensor_map, get_source_box_origin(args, prefetch_block, subtile));
    if (block < block_count)
      realign_block(get_realigned_block(args, inputs.workspace, block), args.b, inputs.b,
                    get_source_box_origin(args, block, 0), warp);
    bar_warp_sync();
    if (get_lane_id() == 0) increment_release(get_round_counter(counters, round));
  }
}

// Iterates over one tile's realigned blocks along k. Blocks below ready_end are known to be complete, and
// blocks from wait_end on are not waited for.
typedef struct {
  uint block, stride, ready_end, wait_end;
} realigned_iterator;

INLINE realigned_iterator make_realigned_iterator(const mainloop_args args, uint col, uint k_index) {
  const uint tile = col / TILE_N,
             first_tile = tile / get_tile_cols_per_wave(args) * get_tile_cols_per_wave(args),
             stride = min(get_tile_cols_per_wave(args), args.tile_count_n - first_tile);
  const realigned_iterator iterator = {
      first_tile * get_k_block_count(args) + k_index / TILE_K * stride + tile - first_tile, stride, 0,
      get_realigned_block_count(args)};
  return iterator;
}

// Returns whether the iterator's block is ready in the workspace; if not, the caller reads B itself. That
// slows the realignment warps so much that waiting is faster, except for the first STAGES blocks. The wait is
// limited to MAX_POLL_COUNT polls, since other work-groups may not have started.
INLINE bool wait_for_realigned_block(realigned_iterator* iterator, global uint* counters) {
  const uint group_count = get_num_groups(0);
  if (iterator->block < STAGES * iterator->stride) return false;
  if (iterator->block >= iterator->ready_end && iterator->block < iterator->wait_end) {
    const uint round = iterator->block / group_count;
    int remaining_polls = MAX_POLL_COUNT;
    while (load_acquire(get_round_counter(counters, round)) < REALIGN_WARP_COUNT * group_count &&
           --remaining_polls > 0)
      continue;
    fence_proxy_async_global();
    if (remaining_polls == 0) iterator->wait_end = 0;
    iterator->ready_end = min((round + 1) * group_count, iterator->wait_end);
  }
  return iterator->block < iterator->ready_end;
}

// Each realignment warp and each warp that loads B calls this once. The last caller resets the counters for
// the next launch.
INLINE void release_round_counters(const mainloop_args args, global uint* counters) {
  const uint group_count = get_num_groups(0);
  if (!is_last_arrival(get_round_counter(counters, MAX_ROUND_COUNT), (REALIGN_WARP_COUNT + 1) * group_count))
    return;
  for (uint round = 0; round * group_count < get_realigned_block_count(args); ++round)
    *get_round_counter(counters, round) = 0;
}
#if 0
)CL" "#endif\n"
#endif
