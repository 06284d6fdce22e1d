#ifdef __cplusplus
R"CL(#if 1
#line 4 "level3/trsm_cpu.cl"
#endif
// Substitution on a CPU. Each thread packs the triangle into the workspace, and takes panels of ITEM_N
// right-hand sides. The microkernel subtracts all solved unknowns from ITEM_M rows, which are then solved one
// packet at a time.
//
// Defines: those of gemm/cpu/microkernel.cl.

// x / pivot in each lane: divide_by_reciprocal() on a packet, or divide() if some result is not finite.
INLINE packet divide_packet(packet x, scalar pivot, scalar reciprocal) {
  const packet estimate = multiply_packets(x, broadcast_packet(reciprocal));
  const packet corrected =
      estimate +
      multiply_packets(x - multiply_packets(estimate, broadcast_packet(pivot)), broadcast_packet(reciprocal));
#if COMPONENT_COUNT == 2
  const packet magnitude = fabs(x) + fabs(make_complex_packet(x.odd, x.even));
  const packet uncorrected = pivot.y == 0 ? x * reciprocal.x : estimate;
  packet result = magnitude < MIN_CORRECTABLE_DIVIDEND ? uncorrected : corrected;
  if (pivot.y == 0) result = uncorrected == 0 ? uncorrected : result;
#else
  packet result = copysign(corrected, estimate);
#endif
  if (!any(isnan(result * 0))) return result;
  NO_UNROLL
  for (int lane = 0; lane < PACKET_SIZE; ++lane)
    ((scalar*)&result)[lane] = divide(((const scalar*)&x)[lane], pivot);
  return result;
}

// Solves `row_count` rows of `panel` from `first_row` on. `products` sums over the earlier unknowns.
INLINE void solve_rows(const trsm_args args, global packet* panel, global const scalar* triangle, int pitch,
                       global const scalar* reciprocals, int first_row, int row_count, int packet_count,
                       packet products[VECTORS][ITEM_M]) {
  NO_UNROLL
  for (int solved_count = 0; solved_count < row_count; ++solved_count) {
    const int i = is_back_substitution(args) ? row_count - 1 - solved_count : solved_count;
    global const scalar* row = triangle + (first_row + i) * pitch + first_row;
    packet x[VECTORS];
    UNROLL
    for (int packet_index = 0; packet_index < VECTORS; ++packet_index)
      x[packet_index] = packet_index < packet_count
                            ? panel[(first_row + i) * VECTORS + packet_index] +
                                  (NEGATED_PRODUCTS ? products[packet_index][i] : -products[packet_index][i])
                            : 0;
    for (int j = is_back_substitution(args) ? i + 1 : 0, term_count = solved_count; term_count > 0;
         ++j, --term_count) {
      const packet factor = broadcast_packet(conjugate_if(row[j], args.a.conjugate));
      UNROLL
      for (int packet_index = 0; packet_index < VECTORS; ++packet_index)
        if (packet_index < packet_count)
          x[packet_index] -= multiply_packets(factor, panel[(first_row + j) * VECTORS + packet_index]);
    }
    UNROLL
    for (int packet_index = 0; packet_index < VECTORS; ++packet_index)
      panel[(first_row + i) * VECTORS + packet_index] =
          args.a.unit ? x[packet_index]
                      : divide_packet(x[packet_index], conjugate_if(row[i], args.a.conjugate),
                                      reciprocals[first_row + i]);
  }
}

INLINE void unpack_panel(global output_storage_t* x, const matrix_args x_args, global const packet* panel,
                         int first_rhs, int rhs_count, bool writes_zeros) {
  for (int k_index = 0; k_index < x_args.k_extent; k_index += PACKET_SIZE)
    for (int rhs_index = 0; rhs_index < rhs_count; rhs_index += PACKET_SIZE) {
      packet block[PACKET_SIZE];
      UNROLL
      for (int i = 0; i < PACKET_SIZE; ++i)
        block[i] = writes_zeros ? 0 : panel[(k_index + i) * VECTORS + rhs_index / PACKET_SIZE];
      if (x_args.k_major) transpose(block);
      const int2 remaining = (int2)(rhs_count - rhs_index, x_args.k_extent - k_index),
                 extents = x_args.k_major ? remaining : remaining.yx;
      global output_storage_t* target = x + get_storage_offset(x_args, first_rhs + rhs_index, k_index);
      NO_UNROLL
      for (int i = 0; i < min(extents.x, PACKET_SIZE); ++i)
        write_packet(target + i * x_args.ld * COMPONENT_COUNT, (int2)(0, extents.y), block[i]);
    }
}

TRSM_KERNEL {
  const int order = args.a.rows, padded_order = (order + PACKET_SIZE - 1) / PACKET_SIZE * PACKET_SIZE,
            pitch = padded_order + PACKET_SIZE;
  global scalar* triangle = (global scalar*)workspace + get_group_id(0) * padded_order * (pitch + ITEM_N + 1);
  global scalar* reciprocals = triangle + padded_order * pitch;
  global packet* panel = (global packet*)(reciprocals + padded_order);
  const uint work_count = args.panel_count * args.x.entry_count;
  uint work_index;
  int packed_entry = -1;
  while ((work_index = atomic_inc(counters)) < work_count) {
    const int entry = work_index / args.panel_count, first_rhs = work_index % args.panel_count * ITEM_N,
              rhs_count = min(args.x.rows - first_rhs, ITEM_N);
    const int packet_count = (rhs_count + PACKET_SIZE - 1) / PACKET_SIZE;
    global output_storage_t* x_entry = x + get_entry_offset(args.x, table, entry);
    const image_args no_image = {0};
    const operand a_operand = {args.a, args.a, a + get_entry_offset(args.a, table, entry), 0, no_image};
    const operand x_operand = {args.x, args.x, x_entry, 0, no_image};
    if (packed_entry != (args.a.entry_count == 1 ? 0 : entry)) {
      packed_entry = args.a.entry_count == 1 ? 0 : entry;
      // Blocks on the diagonal are copied in full, but only their stored part is used.
      for (int row = 0; row < order; row += PACKET_SIZE) {
        const int2 k_range = get_stored_k_range(args.a, row, PACKET_SIZE);
        pack(triangle + row * pitch + k_range.x, pitch, PLAIN, &a_operand, row, k_range.x,
             min(order - row, PACKET_SIZE), k_range.y - k_range.x, false);
      }
      for (int i = 0; i < order && !args.a.unit; ++i)
        reciprocals[i] = compute_safe_reciprocal(conjugate_if(triangle[i * pitch + i], args.a.conjugate));
    }
    pack((global scalar*)panel, padded_order, PLAIN, &x_operand, first_rhs, 0, rhs_count, order, true);
    const scalar alpha = COEFFICIENT(alpha, entry);
    for (int i = 0; i < order * VECTORS && args.applies_alpha; ++i) panel[i] = scale_packet(alpha, panel[i]);

    for (int solved_count = 0; solved_count < order; solved_count += ITEM_M) {
      const int row_count = min(order - solved_count, ITEM_M),
                first_row = is_back_substitution(args) ? order - solved_count - row_count : solved_count;
      global const real* a_rows[ITEM_M];
      UNROLL
      for (int i = 0; i < ITEM_M; ++i)
        a_rows[i] = (global const real*)(triangle + (first_row + min(i, row_count - 1)) * pitch);
      packet products[VECTORS][ITEM_M];
      multiply_panel(products, a_rows, panel,
                     is_back_substitution(args) ? (int2)(first_row + row_count, order) : (int2)(0, first_row),
                     packet_count, (int2)(args.a.conjugate, 0));
      solve_rows(args, panel, triangle, pitch, reciprocals, first_row, row_count, packet_count, products);
    }
    unpack_panel(x_entry, args.x, panel, first_rhs, rhs_count, is_zero(alpha));
  }
  if (work_index == work_count + get_num_groups(0) - 1) atomic_xchg(counters, 0);
}
#if 0
)CL" "#endif\n"
#endif
