#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf_cpu.cl"
#endif
// A thread factors up to BLOCK_ORDER rows of one entry, left-looking: each column first sums its terms from
// the earlier columns. The diagonal is often far larger than they are, and would round each of them.
//
// Defines: BLOCK_ORDER, a multiple of PACKET_SIZE.
#define PITCH (BLOCK_ORDER / PACKET_SIZE + 1)  // in packets; an odd one avoids conflicts in the cache
#define PACKETS_PER_PASS 4

// Subtracts the earlier columns' terms from `packet_count` packets of column `col`, from `first_packet` on.
INLINE void subtract_columns(packet columns[][PITCH], int col, int first_packet, int packet_count) {
  packet sums[PACKETS_PER_PASS];
  UNROLL
  for (int i = 0; i < packet_count; ++i) sums[i] = -(packet)0;  // adding -0 keeps the sign of a zero
  NO_VECTORIZE
  for (int k_index = 0; k_index < col; ++k_index) {
    const packet factor = broadcast_packet(-conjugate_if(((const scalar*)columns[k_index])[col], true));
    UNROLL
    for (int i = 0; i < packet_count; ++i) {
#if COMPONENT_COUNT == 2
      sums[i] += multiply_packets(factor, columns[k_index][first_packet + i]);
#else
      sums[i] += factor * columns[k_index][first_packet + i];
#endif
    }
  }
  UNROLL
  for (int i = 0; i < packet_count; ++i) columns[col][first_packet + i] += sums[i];
}

POTRF_KERNEL {
  packet columns[BLOCK_ORDER][PITCH];
  real roots[BLOCK_ORDER];
  const int order = args.a.rows, end_packet = (order + PACKET_SIZE - 1) / PACKET_SIZE;
  const long row_stride = get_element_offset(args.a, args.a.k_major, 1, 0),
             col_stride = get_element_offset(args.a, args.a.k_major, 0, 1);
  info = get_entry_info(args, info, get_group_id(0));
  a += get_entry_offset(args.a, table, get_group_id(0));
  if (args.first_row == 0) *info = 0;
  if (*info != 0) return;
  for (int col = 0; col < order; ++col) {
    const int first_packet = col / PACKET_SIZE;
    columns[col][first_packet] = columns[col][end_packet - 1] = 0;
    NO_VECTORIZE
    for (int row = col; row < order; ++row)
      ((scalar*)columns[col])[row] =
          widen_element(load_element_if(true, a + row * row_stride + col * col_stride));
  }

  int col = 0;
  for (; col < order; ++col) {
    const int first_packet = col / PACKET_SIZE;
    int index = first_packet;
    for (; index + PACKETS_PER_PASS <= end_packet; index += PACKETS_PER_PASS)
      subtract_columns(columns, col, index, PACKETS_PER_PASS);
    for (; index + 2 <= end_packet; index += 2) subtract_columns(columns, col, index, 2);
    if (index < end_packet) subtract_columns(columns, col, index, 1);
    const real pivot = get_real_part(((const scalar*)columns[col])[col]), root = sqrt(pivot),
               inverse_root = 1 / root;
    if (!(pivot > 0)) break;
    // Lanes down to the diagonal become zero, or they could turn subnormal and slow the later columns.
    columns[col][first_packet] =
        select_lanes(columns[col][first_packet], (int2)(col % PACKET_SIZE + 1, PACKET_SIZE), 0);
    NO_VECTORIZE
    for (index = first_packet; index < end_packet; ++index) columns[col][index] *= inverse_root;
    roots[col] = root;
  }
  if (col < order) *info = args.first_row + col + 1;

  while (--col >= 0) {
    ((scalar*)columns[col])[col] = make_scalar(roots[col]);
    NO_VECTORIZE
    for (int row = col; row < order; ++row) {
      UNROLL
      for (int i = 0; i < COMPONENT_COUNT; ++i)
        a[row * row_stride + col * col_stride + i] =
            narrow_output(((const real*)columns[col])[row * COMPONENT_COUNT + i]);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
