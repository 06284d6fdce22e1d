#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/gemv_tiled_cpu.cl"
#endif
// A matrix-vector product on a CPU that reads the matrix once, with one work-item per tile. Without
// args.has_direct_output it writes partial sums for gemv_reduce_partials.
//
// Defines: DOTS, AXPYS, OUTER_UNROLL and MAX_SEGMENT_SIZE (the limit of args.segment_size with AXPYS).
//
// OUTER_UNROLL inner vectors are processed together over the inner indices that all of them store, and one by
// one over the rest.
typedef packet __attribute__((aligned(REAL_BYTES))) unaligned_packet;

// Processes `range` of an inner vector that stores `stored_range`. `axpys` is indexed by the inner index.
INLINE void accumulate_inner_vector(const level2_args args, global const output_storage_t* inner_vector,
                                    const vector x, int2 range, int2 stored_range, scalar scale, scalar* dot,
                                    scalar* axpys) {
  if (stored_range.y - stored_range.x < PACKET_SIZE) {
    for (int i = range.x; i < range.y; ++i) {
      const scalar element = read_element(inner_vector + (long)i * COMPONENT_COUNT);
      if (DOTS) *dot = multiply_add(conjugate_if(element, args.conjugate_dots), load_element(x, i), *dot);
      if (AXPYS) axpys[i] = multiply_add(conjugate_if(element, args.conjugate_axpys), scale, axpys[i]);
    }
    return;
  }
  packet dots = 0;
  for (int next = range.x; next < range.y; next += PACKET_SIZE) {
    // The last packet starts earlier to stay within `stored_range`, and masks the lanes that it repeats.
    const int i = min(next, stored_range.y - PACKET_SIZE);
    const int2 valid_lanes = (int2)(next - i, min(range.y - i, PACKET_SIZE));
    const packet elements = read_full_packet(inner_vector + (long)i * COMPONENT_COUNT);
    if (DOTS)
      dots += select_lanes(multiply_packets(conjugate_packet_if(elements, args.conjugate_dots),
                                            load_packet(x, i, FULL_PACKET)),
                           valid_lanes, 0);
    if (AXPYS)
      *(unaligned_packet*)(axpys + i) += select_lanes(
          multiply_packets(broadcast_packet(scale), conjugate_packet_if(elements, args.conjugate_axpys)),
          valid_lanes, 0);
  }
  if (DOTS && range.y > range.x) *dot += sum_lanes(dots);
}

// Processes `valid_lanes` of the packet at inner index i of each inner vector.
INLINE void accumulate_packets(const level2_args args,
                               global const output_storage_t* inner_vectors[OUTER_UNROLL], long i,
                               packet x_packet, int2 valid_lanes, const scalar scales[OUTER_UNROLL],
                               packet sums[OUTER_UNROLL], scalar* axpys, bool has_short_vectors) {
  packet axpy_sum = AXPYS ? *(unaligned_packet*)(axpys + i) : 0;
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) {
    global const output_storage_t* source = inner_vectors[l] + i * COMPONENT_COUNT;
    packet elements = has_short_vectors ? read_packet_with_prefetch(source) : read_full_packet(source);
    if (!is_full_packet(valid_lanes)) elements = select_lanes(elements, valid_lanes, 0);
    if (DOTS) sums[l] += multiply_packets(x_packet, conjugate_packet_if(elements, args.conjugate_dots));
    if (AXPYS)
      axpy_sum +=
          multiply_packets(broadcast_packet(scales[l]), conjugate_packet_if(elements, args.conjugate_axpys));
  }
  if (AXPYS) *(unaligned_packet*)(axpys + i) = axpy_sum;
}

// `range` may end in a partial packet only at the end of the inner vectors. `last_x_packet` is x for that
// packet.
INLINE void accumulate_inner_vectors(const level2_args args,
                                     global const output_storage_t* inner_vectors[OUTER_UNROLL],
                                     const vector x, packet last_x_packet, int2 range,
                                     const scalar scales[OUTER_UNROLL], scalar dots[OUTER_UNROLL],
                                     scalar* axpys, bool has_short_vectors) {
  packet sums[OUTER_UNROLL] = {0};
  long i = range.x;
  for (; i + PACKET_SIZE <= range.y; i += PACKET_SIZE)
    accumulate_packets(args, inner_vectors, i, DOTS ? load_packet(x, i, FULL_PACKET) : 0, FULL_PACKET, scales,
                       sums, axpys, has_short_vectors);
  if (i < range.y)
    accumulate_packets(args, inner_vectors, i, last_x_packet, (int2)(0, range.y - i), scales, sums, axpys,
                       true);
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) dots[l] = DOTS ? sum_lanes(sums[l]) : 0;
}

// Elements from `vector_count` on repeat the last inner vector.
INLINE void select_inner_vectors(const level2_args args, const vector a, const vector x, int j,
                                 int vector_count, global const output_storage_t* inner_vectors[OUTER_UNROLL],
                                 scalar scales[OUTER_UNROLL]) {
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) {
    inner_vectors[l] = get_inner_vector(args, a, j + min(l, vector_count - 1));
    scales[l] = AXPYS ? load_element(x, j + min(l, vector_count - 1)) : 0;
  }
}

#define STORE_DOT(j, dot)                                                                          \
  do {                                                                                             \
    if (DOTS && args.has_direct_output) store_element(y, j, scale_output(y, alpha, beta, j, dot)); \
    if (DOTS && !args.has_direct_output)                                                           \
      get_dot_partials(args, workspace, tile.entry, tile.segment)[j] = dot;                        \
  } while (0)

LEVEL2_KERNEL(gemv_tiled) {
  const work_tile tile = get_work_tile(args, get_group_id(0));
  if (tile.inner_range.x >= tile.inner_range.y) return;
  const vector a = MATRIX(tile.entry), x = VECTOR(x, tile.entry), y = VECTOR(y, tile.entry);
  const scalar alpha = COEFFICIENT(alpha, tile.entry), beta = COEFFICIENT(beta, tile.entry);
  packet axpy_packets[AXPYS ? MAX_SEGMENT_SIZE / PACKET_SIZE : 1];
  scalar* axpys = (scalar*)axpy_packets - tile.inner_range.x;
  for (int i = 0; AXPYS && i * PACKET_SIZE < tile.inner_range.y - tile.inner_range.x; ++i)
    axpy_packets[i] = 0;

  // In a full matrix all inner vectors end at one index, so their last packets can be loaded in full while
  // they end within A.
  const bool is_full_matrix =
                 args.lower_bandwidth >= args.inner_size - 1 && args.upper_bandwidth >= args.outer_size - 1,
             has_short_vectors = args.inner_size * (long)sizeof(scalar) <= 4096;
  const int last_packet_start = tile.inner_range.y - (tile.inner_range.y - tile.inner_range.x) % PACKET_SIZE;
  const packet last_x_packet =
      DOTS ? load_packet(x, last_packet_start, (int2)(0, tile.inner_range.y - last_packet_start)) : 0;
  global const output_storage_t* inner_vectors[OUTER_UNROLL];
  scalar scales[OUTER_UNROLL];
  int j = tile.outer_range.x;
  for (; is_full_matrix && has_short_vectors && j + OUTER_UNROLL <= tile.outer_range.y &&
         can_read_full_packet(args, a, j + OUTER_UNROLL - 1, last_packet_start);
       j += OUTER_UNROLL) {
    scalar dots[OUTER_UNROLL];
    select_inner_vectors(args, a, x, j, OUTER_UNROLL, inner_vectors, scales);
    accumulate_inner_vectors(args, inner_vectors, x, last_x_packet, tile.inner_range, scales, dots, axpys,
                             true);
    UNROLL
    for (int l = 0; l < OUTER_UNROLL; ++l) STORE_DOT(j + l, dots[l]);
  }
  for (; j < tile.outer_range.y; j += OUTER_UNROLL) {
    const int vector_count = min(OUTER_UNROLL, tile.outer_range.y - j);
    scalar dots[OUTER_UNROLL] = {0};
    select_inner_vectors(args, a, x, j, vector_count, inner_vectors, scales);
    int2 common_range = intersect_ranges(
        (int2)(get_inner_range(args, j + vector_count - 1).x, get_inner_range(args, j).y), tile.inner_range);
    common_range.y = vector_count == OUTER_UNROLL ? common_range.x + max(common_range.y - common_range.x, 0) /
                                                                         PACKET_SIZE * PACKET_SIZE
                                                  : common_range.x;
    if (common_range.y > common_range.x && has_short_vectors) {
      accumulate_inner_vectors(args, inner_vectors, x, 0, common_range, scales, dots, axpys, true);
    } else if (common_range.y > common_range.x) {
      accumulate_inner_vectors(args, inner_vectors, x, 0, common_range, scales, dots, axpys, false);
    }
    NO_UNROLL
    for (int l = 0; l < vector_count; ++l) {
      const int2 range = intersect_ranges(get_inner_range(args, j + l), tile.inner_range);
      accumulate_inner_vector(args, inner_vectors[l], x, (int2)(range.x, min(range.y, common_range.x)), range,
                              scales[l], dots + l, axpys);
      accumulate_inner_vector(args, inner_vectors[l], x, (int2)(max(range.x, common_range.y), range.y), range,
                              scales[l], dots + l, axpys);
      STORE_DOT(j + l, dots[l]);
    }
  }

  if (AXPYS && args.has_direct_output) {
    for (int i = tile.inner_range.x; i < tile.inner_range.y; i += PACKET_SIZE) {
      const int2 valid_lanes = get_valid_lanes(i, 0, tile.inner_range.y);
      store_packet(y, i, valid_lanes,
                   combine_packets(alpha, *(packet*)(axpys + i), beta,
                                   is_zero(beta) ? 0 : load_packet(y, i, valid_lanes)));
    }
  } else if (AXPYS) {
    global scalar* partials =
        get_axpy_partials(args, workspace, tile.entry, tile.block, tile.inner_range.x) - tile.inner_range.x;
    for (int i = tile.inner_range.x; i < tile.inner_range.y; ++i) partials[i] = axpys[i];
  }
}
#if 0
)CL" "#endif\n"
#endif
