#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/rank_update_cpu.cl"
#endif
// A rank-1 or rank-2 update on a CPU, with one work-item per tile.
// Defines: RANK (1 or 2).

LEVEL2_KERNEL(rank_update) {
  const work_tile tile = get_work_tile(args, get_group_id(0));
  const vector a = MATRIX(tile.entry), x = VECTOR(x, tile.entry), y = VECTOR(y, tile.entry);
  const scalar alpha = COEFFICIENT(alpha, tile.entry);
  for (int j = tile.outer_range.x; j < tile.outer_range.y && !is_zero(alpha); ++j) {
    const int2 range = intersect_ranges(get_inner_range(args, j), tile.inner_range);
    const vector inner_vector = {get_inner_vector(args, a, j), COMPONENT_COUNT, false};
    const scalar x_scale = get_x_scale(y, alpha, j), y_scale = RANK == 2 ? get_y_scale(args, x, alpha, j) : 0;
    long i = range.x;
    for (; i + PACKET_SIZE <= range.y; i += PACKET_SIZE) {
      packet sum = load_packet(inner_vector, i, FULL_PACKET) +
                   multiply_packets(broadcast_packet(x_scale), load_packet(x, i, FULL_PACKET));
      if (RANK == 2)
        sum += multiply_packets(broadcast_packet(y_scale),
                                conjugate_packet_if(load_packet(y, i, FULL_PACKET), args.is_hermitian));
      store_packet(inner_vector, i, FULL_PACKET, sum);
    }
    NO_VECTORIZE
    for (; i < range.y; ++i) {
      scalar sum = multiply_add(x_scale, load_element(x, i), load_element(inner_vector, i));
      if (RANK == 2) sum = multiply_add(y_scale, conjugate_if(load_element(y, i), args.is_hermitian), sum);
      store_element(inner_vector, i, sum);
    }
    if (args.is_hermitian && j >= range.x && j < range.y)
      store_element(inner_vector, j, make_scalar(get_real_part(load_element(inner_vector, j))));
  }
}
#if 0
)CL" "#endif\n"
#endif
