#ifdef __cplusplus
R"CL(#if 1
#line 4 "level1/map.cl"
#endif
// The element-wise vector routines. y is always an output. Each entry is divided into chunks. One work-item
// processes a chunk or, with `is_chunk_per_group`, a work-group does so packet by packet.
// detail/level1/map.hpp mirrors the struct. Needs the vector prelude and the defines GROUP_SIZE and
// OPERATION, which is one of these:
enum { COPY, FILL, SCALE, AXPBY, HADAMARD, SWAP, ROTATE, ROTATE_MODIFIED };

typedef struct {
  vector_args x, y, z;
  coefficient_args alpha, beta;
  long size, entry_count;
  long chunk_size;  // in elements
  long threads_per_entry, is_chunk_per_group;
  long alignment;  // of the chunks of y, in elements
} map_args;

typedef char arguments_match_the_host[sizeof(map_args) == ARGS_BYTES ? 1 : -1];

KERNEL(GROUP_SIZE)
void map(const map_args args, global output_storage_t* x_data, global output_storage_t* y_data,
         global output_storage_t* z_data, COEFFICIENT_PARAMETERS) {
  const long thread_index = (long)get_group_id(0) * GROUP_SIZE + get_local_id(0),
             entry = args.entry_count == 1 ? 0 : thread_index / args.threads_per_entry;
  if (entry >= args.entry_count) return;
  const vector x = VECTOR(x, entry), y = VECTOR(y, entry), z = VECTOR(z, entry);
  const scalar alpha = COEFFICIENT(alpha, entry), beta = COEFFICIENT(beta, entry);
  // A rotation maps (x, y) to (xx x + xy y, yx x + yy y).
  scalar xx = alpha, xy = beta, yx = -conjugate_if(beta, true), yy = alpha;
  if (OPERATION == ROTATE_MODIFIED) {
    const real flag = get_real_part(load_element(z, 0));
    if (flag == -2) return;
    xx = flag == 0 ? 1 : load_element(z, 1);
    yx = flag > 0 ? -1 : load_element(z, 2);
    xy = flag > 0 ? 1 : load_element(z, 3);
    yy = flag == 0 ? 1 : load_element(z, 4);
  }

  const long index_in_entry = thread_index - entry * args.threads_per_entry;
  const long begin =
                 (args.is_chunk_per_group ? index_in_entry / GROUP_SIZE : index_in_entry) * args.chunk_size -
                 get_misalignment(y, args.alignment),
             end = min(begin + args.chunk_size, args.size);
  NO_UNROLL
  for (long i = begin + (args.is_chunk_per_group ? get_local_id(0) * PACKET_SIZE : 0); i < end;
       i += args.is_chunk_per_group ? GROUP_SIZE * PACKET_SIZE : PACKET_SIZE) {
    const int2 valid_lanes = i >= 0 && i + PACKET_SIZE <= end ? FULL_PACKET : get_valid_lanes(i, 0, end);
#if PTX
    // Widening or conjugating x waits for its load, so the load of y is started first.
    if ((PACKET_SIZE > 4 || COMPONENT_COUNT == 2) &&
        (OPERATION > SWAP || (OPERATION >= AXPBY && OPERATION < SWAP && !is_zero(beta))) && i >= 0)
      prefetch_to_l2(y.first + i * y.step);
#endif
    if (OPERATION == COPY) store_packet(y, i, valid_lanes, load_packet(x, i, valid_lanes));
    if (OPERATION == FILL) store_packet(y, i, valid_lanes, broadcast_packet(alpha));
    if (OPERATION == SCALE)
      store_packet(y, i, valid_lanes, scale_packet(alpha, load_packet(y, i, valid_lanes)));
    if (OPERATION == AXPBY || OPERATION == HADAMARD) {
      packet x_packet = 0, z_packet = 0, y_packet = 0;
      if (!is_zero(alpha)) x_packet = load_packet(x, i, valid_lanes);
      if (!is_zero(alpha) && OPERATION == HADAMARD) z_packet = load_packet(z, i, valid_lanes);
      if (!is_zero(beta)) y_packet = load_packet(y, i, valid_lanes);
      store_packet(
          y, i, valid_lanes,
          combine_packets(alpha, OPERATION == HADAMARD ? multiply_packets(x_packet, z_packet) : x_packet,
                          beta, y_packet));
    }
    if (OPERATION >= SWAP) {
      const packet x_packet = load_packet(x, i, valid_lanes), y_packet = load_packet(y, i, valid_lanes);
      store_packet(y, i, valid_lanes,
                   OPERATION == SWAP ? x_packet : scale_packet(yx, x_packet) + scale_packet(yy, y_packet));
      store_packet(x, i, valid_lanes,
                   OPERATION == SWAP ? y_packet : scale_packet(xx, x_packet) + scale_packet(xy, y_packet));
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
