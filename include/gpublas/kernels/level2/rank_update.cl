#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/rank_update.cl"
#endif
// A rank-1 or rank-2 update on a GPU, with one work-group per tile. A tile is one step of outer indices.
// Defines: RANK (1 or 2), and those of tile_access.cl.

LEVEL2_KERNEL(rank_update) {
  const work_tile tile = get_work_tile(args, get_group_id(0));
  const int j = tile.outer_range.x + get_outer_thread();
  const scalar alpha = COEFFICIENT(alpha, tile.entry);
  if (tile.inner_range.x >= tile.inner_range.y || is_zero(alpha)) return;
  const vector a = MATRIX(tile.entry), x = VECTOR(x, tile.entry), y = VECTOR(y, tile.entry);
  scalar scales[OUTER_UNROLL][2];
  UNROLL
  for (int l = 0; l < OUTER_UNROLL; ++l) {
    scales[l][0] = get_x_scale(y, alpha, min(j + l * OUTER_THREADS, tile.outer_range.y - 1));
    scales[l][1] =
        RANK == 2 ? get_y_scale(args, x, alpha, min(j + l * OUTER_THREADS, tile.outer_range.y - 1)) : 0;
  }
  NO_UNROLL
  for (int step = tile.inner_range.x; step < tile.inner_range.y; step += STEP_SIZE) {
    const int i = step + get_inner_thread() * PACKET_SIZE - get_inner_misalignment(args, a, j);
    const bool is_full =
        is_range_stored(args, tile, j, (int2)(i - args.is_hermitian, i + PACKET_SIZE + args.is_hermitian));
    outer_iterator read_iterator = make_outer_iterator(args, a, j, i), write_iterator = read_iterator;
    PACKET_BITS packets[OUTER_UNROLL];
    UNROLL
    for (int l = 0; l < OUTER_UNROLL; ++l)
      if (is_full && l < count_inner_vectors(tile, j))
        packets[l] = *(global const packet_bits*)advance_outer(args, &read_iterator);
    const int2 x_lanes = is_full ? FULL_PACKET : get_valid_lanes(i, 0, args.inner_size);
    const packet x_packet = load_packet(x, i, x_lanes),
                 y_packet =
                     RANK == 2 ? conjugate_packet_if(load_packet(y, i, x_lanes), args.is_hermitian) : 0;
    UNROLL
    for (int l = 0; l < OUTER_UNROLL; ++l) {
      global output_storage_t* address = advance_outer(args, &write_iterator);
      packet update = multiply_packets(broadcast_packet(scales[l][0]), x_packet);
      if (RANK == 2) update += multiply_packets(broadcast_packet(scales[l][1]), y_packet);
      if (is_full) {
        if (l < count_inner_vectors(tile, j)) write_full_packet(address, widen_packet(packets[l]) + update);
      } else {
        const int2 valid_lanes = get_stored_lanes(args, tile, j + l * OUTER_THREADS, i);
        if (valid_lanes.x >= valid_lanes.y) continue;
        packet sum = read_packet(address, valid_lanes) + update;
        UNROLL
        for (int e = 0; e < PACKET_SIZE; ++e)
          if (args.is_hermitian && i + e == j + l * OUTER_THREADS)
            ((scalar*)&sum)[e] = make_scalar(get_real_part(((scalar*)&sum)[e]));
        write_packet(address, valid_lanes, sum);
      }
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
