#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/gemv_gather_cpu.cl"
#endif
// A matrix-vector product on a CPU that is divided by outputs, which suits bands and needs no workspace.
// Defines: DOTS, AXPYS and MAX_SEGMENT_SIZE (the limit of args.chunk_size).
//
// A work-item computes args.chunk_size outputs. A packet may extend past its inner vector if it ends within
// A, and its products are then masked.
INLINE scalar sum_dot_terms(const level2_args args, const vector a, const vector x, int j) {
  const int2 range = get_inner_range(args, j);
  global const output_storage_t* inner_vector = get_inner_vector(args, a, j);
  packet sums = 0;
  int i = range.x;
  for (; i + PACKET_SIZE <= range.y; i += PACKET_SIZE)
    sums += multiply_packets(
        conjugate_packet_if(read_packet_with_prefetch(inner_vector + (long)i * COMPONENT_COUNT),
                            args.conjugate_dots),
        load_packet(x, i, FULL_PACKET));
  const int2 valid_lanes = (int2)(0, range.y - i);
  if (i < range.y && i + PACKET_SIZE <= args.inner_size && can_read_full_packet(args, a, j, i)) {
    sums += select_lanes(
        multiply_packets(
            conjugate_packet_if(read_packet_with_prefetch(inner_vector + (long)i * COMPONENT_COUNT),
                                args.conjugate_dots),
            load_packet(x, i, FULL_PACKET)),
        valid_lanes, 0);
    i = range.y;
  }
  scalar sum = sum_lanes(sums);
  NO_UNROLL
  for (; i < range.y; ++i)
    sum = multiply_add(
        conjugate_if(read_element(inner_vector + (long)i * COMPONENT_COUNT), args.conjugate_dots),
        load_element(x, i), sum);
  return sum;
}

// Adds the terms of inner vector j to the sums of `output_range`. Packets start at multiples of PACKET_SIZE
// from output_range.x, so each load of `sums` matches an earlier store.
INLINE void add_axpy_terms(const level2_args args, const vector a, int j, packet scale, int2 output_range,
                           packet* sums) {
  const int2 range = get_inner_range(args, j);
  const int end = min(range.y, output_range.y);
  global const output_storage_t* inner_vector = get_inner_vector(args, a, j);
  const bool can_read_full = can_read_full_packet(args, a, j, end);
  NO_UNROLL
  for (uint packet_index = max(range.x - output_range.x, 0) / (uint)PACKET_SIZE;
       output_range.x + (int)packet_index * PACKET_SIZE < end; ++packet_index) {
    const int i = output_range.x + packet_index * PACKET_SIZE;
    global const output_storage_t* source = inner_vector + (long)i * COMPONENT_COUNT;
    const packet elements =
        can_read_full ? read_packet_with_prefetch(source) : read_elements(source, COMPONENT_COUNT, range - i);
    sums[packet_index] += select_lanes(
        multiply_packets(scale, conjugate_packet_if(elements, args.conjugate_axpys)), range - i, 0);
  }
}

LEVEL2_KERNEL(gemv_gather) {
  const int chunk_count = (args.output_count - 1) / args.chunk_size + 1,
            entry = get_group_id(0) / chunk_count;
  const int chunk_start = get_group_id(0) % chunk_count * args.chunk_size;
  const int2 output_range =
      args.first_output + chunk_start + (int2)(0, min(args.chunk_size, args.output_count - chunk_start));
  const vector a = MATRIX(entry), x = VECTOR(x, entry), y = VECTOR(y, entry);
  const scalar alpha = COEFFICIENT(alpha, entry), beta = COEFFICIENT(beta, entry);
  packet axpy_sums[AXPYS ? MAX_SEGMENT_SIZE / PACKET_SIZE : 1];
  for (int packet_index = 0; AXPYS && packet_index * PACKET_SIZE < output_range.y - output_range.x;
       ++packet_index)
    axpy_sums[packet_index] = 0;
  for (int j = get_outer_range(args, output_range.x).x;
       AXPYS && j < get_outer_range(args, output_range.y - 1).y; ++j)
    add_axpy_terms(args, a, j, broadcast_packet(load_element(x, j)), output_range, axpy_sums);
  NO_UNROLL
  for (int i = output_range.x; i < output_range.y; ++i) {
    const scalar sum = (AXPYS ? ((const scalar*)axpy_sums)[i - output_range.x] : 0) +
                       (DOTS ? sum_dot_terms(args, a, x, i) : 0);
    store_element(y, i, compute_output(args, a, x, y, alpha, beta, i, sum));
  }
}
#if 0
)CL" "#endif\n"
#endif
