#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/gemv_tiled.cl"
#endif
// A matrix-vector product on a GPU that reads the matrix once, with one work-group per tile. Without
// args.has_direct_output it writes partial sums for gemv_reduce_partials.
//
// Defines: those of tile_access.cl, and PTX.

// Bit e is set if lane e is valid.
INLINE uint make_lane_mask(int2 valid_lanes) {
  return valid_lanes.x < valid_lanes.y ? (1u << valid_lanes.y) - (1u << valid_lanes.x) : 0;
}

INLINE bool is_packet_in_matrix(const level2_args args, const vector a,
                                global const output_storage_t* address) {
  return address >= a.first && packet_ends_in_matrix(args, a, address);
}

// Whether the packets at inner index i can be loaded without masks. Lanes outside 0 to inner_size belong to
// no output.
INLINE bool can_load_full_packets(const level2_args args, const work_tile tile, const vector a, int j,
                                  int i) {
  if (is_range_stored(args, tile, j, (int2)(i, i + PACKET_SIZE))) return true;
  if (PACKET_SIZE == 1 || (DOTS && AXPYS)) return false;
  return is_range_stored(args, tile, j, (int2)(max(i, 0), min(i + PACKET_SIZE, args.inner_size))) &&
         is_packet_in_matrix(args, a, get_inner_vector(args, a, j) + (long)i * COMPONENT_COUNT) &&
         is_packet_in_matrix(
             args, a,
             get_inner_vector(args, a, j + (count_inner_vectors(tile, j) - 1) * OUTER_THREADS) +
                 (long)i * COMPONENT_COUNT);
}

// All bits of the valid lanes are set.
INLINE PACKET_BITS make_bit_mask(int2 valid_lanes) {
  PACKET_BITS bits = ~0u;
  UNROLL
  for (int e = 0; e < 8; ++e)
    if (e * PACKET_SIZE / 8 < valid_lanes.x || e * PACKET_SIZE / 8 >= valid_lanes.y) ((ushort*)&bits)[e] = 0;
  return bits;
}

// A partial packet is also loaded in one access, unless it extends beyond the matrix.
INLINE PACKET_BITS load_partial_packet(const level2_args args, const vector a,
                                       global const output_storage_t* address, uint mask) {
  if (mask == 0) return 0;
  if (PACKET_SIZE == 1 || is_packet_in_matrix(args, a, address)) return *(global const packet_bits*)address;
  PACKET_BITS bits = 0;
  NO_UNROLL
  for (int e = 0; e < PACKET_REALS; ++e)
    if (mask >> e / COMPONENT_COUNT & 1) ((output_storage_t*)&bits)[e] = address[e];
  return bits;
}

// Lanes outside `mask` are skipped, so a structural zero is never multiplied by an infinity.
INLINE void accumulate_packet(const level2_args args, packet elements, uint mask, packet x, scalar scale,
                              scalar* dot, packet* axpys) {
  UNROLL
  for (int e = 0; e < PACKET_SIZE; ++e) {
    const scalar element = ((const scalar*)&elements)[e];
    scalar* sum = (scalar*)axpys + e;
    if ((mask >> e & 1) == 0) continue;
    if (DOTS) *dot = multiply_add(conjugate_if(element, args.conjugate_dots), ((const scalar*)&x)[e], *dot);
    if (AXPYS) *sum = multiply_add(conjugate_if(element, args.conjugate_axpys), scale, *sum);
  }
}

// `is_full` is a compile-time constant, so interior steps have no bounds checks.
INLINE void accumulate_step(const level2_args args, const work_tile tile, const vector a, const vector x,
                            int j, int i, bool is_full, const scalar scales[OUTER_UNROLL],
                            scalar dots[OUTER_UNROLL], packet* axpys) {
  outer_iterator iterator = make_outer_iterator(args, a, j, i);
  ulong masks = is_full ? ~0ul : 0;
  NO_UNROLL
  for (int l = 0; l < OUTER_UNROLL && !is_full; ++l)
    masks |= (ulong)make_lane_mask(get_stored_lanes(args, tile, j + l * OUTER_THREADS, i)) << 8 * l;
  PACKET_BITS packets[OUTER_UNROLL];
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) {
    global const output_storage_t* address = advance_outer(args, &iterator);
    packets[l] = is_full ? 0 : load_partial_packet(args, a, address, (uchar)(masks >> 8 * l));
    if (is_full && l < count_inner_vectors(tile, j)) packets[l] = *(global const packet_bits*)address;
#if PTX && DOTS && AXPYS
    if (is_full && i + STEP_SIZE < tile.inner_range.y) prefetch_to_l2(address + STEP_SIZE * COMPONENT_COUNT);
#endif
  }
  const int2 valid_lanes =
      is_full && (AXPYS || PACKET_SIZE == 1) ? FULL_PACKET : (int2)(-i, args.inner_size - i);
  const packet x_packet = DOTS ? load_packet(x, i, valid_lanes) : 0;
  const PACKET_BITS valid_bits = make_bit_mask(is_full ? valid_lanes : FULL_PACKET);
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l)
    accumulate_packet(args, widen_packet(packets[l] & valid_bits), (uchar)(masks >> 8 * l), x_packet,
                      scales[l], dots + l, axpys);
}

// Reduces the axpy sums of one step. Each outer thread has a row of `sums`, which starts PACKET_SIZE inner
// indices early to allow for any misalignment.
#define SUMS_PITCH (STEP_SIZE + PACKET_SIZE)
INLINE scalar sum_over_outer_threads(local const scalar* sums, int index) {
  scalar sum = 0;
#pragma unroll 16
  for (int thread = 0; thread < OUTER_THREADS; ++thread) sum += sums[thread * SUMS_PITCH + index];
  return sum;
}

// With DOTS a tile is one step of outer indices, and otherwise one step of inner indices.
LEVEL2_KERNEL(gemv_tiled) {
  // Steps alternate between two buffers. The reduction of the dots reuses them at the end.
  local scalar sums[MAX(AXPYS * (1 + DOTS) * OUTER_THREADS * SUMS_PITCH, DOTS * OUTER_UNROLL * GROUP_SIZE)];
  const work_tile tile = get_work_tile(args, get_group_id(0));
  // PoCL 3 miscompiles the two barriers of the dots after a return, and nothing reads the sums of an empty
  // tile.
  if (AXPYS && tile.inner_range.x >= tile.inner_range.y) return;
  const vector a = MATRIX(tile.entry), x = VECTOR(x, tile.entry);
  const int misalignment = get_inner_misalignment(args, a, tile.outer_range.x + get_outer_thread());
  // Clears the elements of each row that no step writes with this misalignment.
  for (int index = get_inner_thread(); AXPYS && index < (1 + DOTS) * PACKET_SIZE; index += INNER_THREADS)
    sums[(index / PACKET_SIZE * OUTER_THREADS + get_outer_thread()) * SUMS_PITCH + index % PACKET_SIZE +
         (index % PACKET_SIZE < PACKET_SIZE - misalignment ? 0 : STEP_SIZE)] = 0;

  scalar dots[OUTER_UNROLL] = {0}, scales[OUTER_UNROLL] = {0};
  NO_UNROLL
  for (int step = tile.inner_range.x, buffer_index = 0; step < tile.inner_range.y;
       step += STEP_SIZE, buffer_index ^= DOTS) {
    const int i = step + get_inner_thread() * PACKET_SIZE - misalignment;
    packet axpys = 0;
    NO_UNROLL
    for (int j = tile.outer_range.x + get_outer_thread(); j < tile.outer_range.y;
         j += OUTER_THREADS * OUTER_UNROLL) {
      UNROLL
      for (int l = 0; l < OUTER_UNROLL && AXPYS && step == tile.inner_range.x; ++l) {
        const scalar scale = load_element(x, min(j + l * OUTER_THREADS, tile.outer_range.y - 1));
        scales[l] = l < count_inner_vectors(tile, j) ? scale : 0;
      }
      if (can_load_full_packets(args, tile, a, j, i)) {
        accumulate_step(args, tile, a, x, j, i, true, scales, dots, &axpys);
      } else if (i < tile.inner_range.y) {
        accumulate_step(args, tile, a, x, j, i, false, scales, dots, &axpys);
      }
      if (DOTS) break;
    }
    if (!AXPYS) continue;
    local scalar* buffer = sums + buffer_index * OUTER_THREADS * SUMS_PITCH;
    UNROLL
    for (int e = 0; e < PACKET_SIZE; ++e)
      buffer[get_outer_thread() * SUMS_PITCH + PACKET_SIZE + i - step + e] = ((scalar*)&axpys)[e];
    barrier(CLK_LOCAL_MEM_FENCE);
    global scalar* partials = get_axpy_partials(args, workspace, tile.entry, tile.block, step);
    for (int index = (int)get_local_id(0) - args.step_overlap;
         index < min(STEP_SIZE, tile.inner_range.y - step); index += GROUP_SIZE) {
      const scalar sum = sum_over_outer_threads(buffer, PACKET_SIZE + index);
      if (!DOTS && args.has_direct_output) {
        APPLY_EPILOGUE(tile.entry, step + index, sum);
      } else {
        partials[index] = sum;
      }
    }
  }
#if DOTS
  if (AXPYS) barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) sums[l * GROUP_SIZE + get_local_id(0)] = dots[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  // With many inner threads, all work-items first reduce the partial sums of each dot to `partial_count`.
  const uint partial_count = !AXPYS && INNER_THREADS >= 64 ? INNER_THREADS / OUTER_UNROLL : INNER_THREADS;
  if (partial_count < INNER_THREADS) {
    local scalar* own_partials =
        sums + (uint)get_local_id(0) / partial_count * INNER_THREADS + (uint)get_local_id(0) % partial_count;
    UNROLL
    for (int l = 1; l < OUTER_UNROLL; ++l) own_partials[0] += own_partials[l * partial_count];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int local_outer = get_local_id(0); local_outer < tile.outer_range.y - tile.outer_range.x;
       local_outer += GROUP_SIZE) {
    scalar sum = 0;
#pragma unroll 16
    for (uint thread = 0; thread < partial_count; ++thread)
      sum += sums[local_outer * INNER_THREADS + (thread + local_outer) % partial_count];  // no bank conflicts
    if (!AXPYS && args.has_direct_output) {
      APPLY_EPILOGUE(tile.entry, tile.outer_range.x + local_outer, sum);
    } else {
      get_dot_partials(args, workspace, tile.entry, tile.segment)[tile.outer_range.x + local_outer] = sum;
    }
  }
#endif
}
#if 0
)CL" "#endif\n"
#endif
