#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/geqrf_cpu.cl"
#endif
// One thread factors each entry in place, left-looking, so that the current column stays in the L1 cache.
// Defines: those of householder.cl; ROW_MAJOR, the layout of A. PACKET_SIZE is 1 if that is set.

// In these functions a column has `size` elements that are `step` components apart. Packets cover the first
// PACKED_SIZE(size) of them, in pairs.
#define PACKED_SIZE(size) ((size) / (2 * PACKET_SIZE) * (2 * PACKET_SIZE))

// The sum of conj(x) y.
INLINE scalar compute_dot(global const output_storage_t* x, global const output_storage_t* y, long step,
                          int size) {
  packet sums[2] = {0, 0};
  for (long i = 0; i < PACKED_SIZE(size); i += 2 * PACKET_SIZE) {
    UNROLL
    for (int j = 0; j < 2; ++j) {
      const long offset = (i + j * PACKET_SIZE) * step;
      sums[j] += multiply_packets(conjugate_packet_if(read_full_packet(x + offset), true),
                                  read_full_packet(y + offset));
    }
  }
  scalar sum = sum_lanes(sums[0] + sums[1]);
  NO_VECTORIZE
  for (long i = PACKED_SIZE(size); i < size; ++i)
    sum = multiply_add(conjugate_if(read_element(x + i * step), true), read_element(y + i * step), sum);
  return sum;
}

// y = factor x + y, or y = factor x if not `accumulates`.
INLINE void update_column(scalar factor, global const output_storage_t* x, global output_storage_t* y,
                          long step, int size, bool accumulates) {
  for (long i = 0; i < PACKED_SIZE(size); i += PACKET_SIZE)
    write_full_packet(y + i * step,
                      multiply_packets(broadcast_packet(factor), read_full_packet(x + i * step)) +
                          (accumulates ? read_full_packet(y + i * step) : -(packet)0));
  NO_VECTORIZE
  for (long i = PACKED_SIZE(size); i < size; ++i)
    write_element(y + i * step, multiply_add(factor, read_element(x + i * step),
                                             accumulates ? read_element(y + i * step) : -(scalar)0));
}

INLINE real compute_sum_of_squares(global const output_storage_t* x, long step, int size) {
  const real sum = get_real_part(compute_dot(x, x, step, size));
  bool has_nonzero = false;
  for (long i = 0; i < size && sum < MIN_NORMAL && !has_nonzero; ++i)
    has_nonzero = !is_zero(read_element(x + i * step));
  return clamp_sum_of_squares(sum, has_nonzero);
}

// Replaces the diagonal element at `diagonal` with beta, and the `size` elements below it with v. Returns
// tau.
INLINE scalar compute_reflector(global output_storage_t* diagonal, long step, int size) {
  global output_storage_t* x = diagonal + step;
  real squares = compute_sum_of_squares(x, step, size);
  const real scale = choose_column_scale(read_element(diagonal), squares);
  if (scale != 1) {
    update_column(make_scalar(scale), x, x, step, size, false);
    squares = compute_sum_of_squares(x, step, size);
  }
  const reflector result = make_reflector(scale * read_element(diagonal), squares, scale);
  update_column(result.factor, x, x, step, size, false);
  write_element(diagonal, make_scalar(result.beta));
  return result.tau;
}

KERNEL(1) void geqrf(QR_PANEL_PARAMETERS) {
  const int entry = get_group_id(0), rows = args.a.rows;
  const long row_step = (ROW_MAJOR ? args.a.ld : 1) * COMPONENT_COUNT,
             col_step = (ROW_MAJOR ? 1 : args.a.ld) * COMPONENT_COUNT;
  const vector tau = VECTOR(tau, entry);
  a += get_entry_offset(args.a, table, entry);
  for (int col = 0; col < args.a.k_extent; ++col) {
    for (int i = 0; i < min(col, rows); ++i) {
      global output_storage_t *v = a + i * col_step + (i + 1) * row_step,
                              *top = a + col * col_step + i * row_step;
      const scalar product = read_element(top) + compute_dot(v, top + row_step, row_step, rows - i - 1),
                   factor = multiply_add(-conjugate_if(load_element(tau, i), true), product, -(scalar)0);
      write_element(top, read_element(top) + factor);
      update_column(factor, v, top + row_step, row_step, rows - i - 1, true);
    }
    if (col < rows)
      store_element(tau, col, compute_reflector(a + col * (row_step + col_step), row_step, rows - col - 1));
  }
}
#if 0
)CL" "#endif\n"
#endif
