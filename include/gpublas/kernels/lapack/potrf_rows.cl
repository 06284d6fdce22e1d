#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf_rows.cl"
#endif
// Factors a batch of small matrices, several in each work-group. A work-item keeps one row of L in registers,
// and reads the row of each pivot from local memory. Smaller matrices are padded with the identity.
//
// Defines: MAX_ORDER, a multiple of 4; ENTRIES_PER_GROUP, at most GROUP_SIZE / MAX_ORDER.
#define PITCH (MAX_ORDER + SCALARS_PER_16_BYTES)
#define ENTRY_PITCH (MAX_ORDER * PITCH + SCALARS_PER_16_BYTES)

POTRF_KERNEL {
  local uint4 memory[ENTRIES_PER_GROUP * ENTRY_PITCH / SCALARS_PER_16_BYTES];
  const uint thread_index = get_local_id(0), slot = thread_index / MAX_ORDER;
  const long entry = (long)get_group_id(0) * ENTRIES_PER_GROUP + slot;
  const bool is_active = slot < ENTRIES_PER_GROUP && entry < args.entry_count;
  const int row = thread_index % MAX_ORDER, order = is_active ? args.a.rows : 0;
  // Its diagonal holds the reciprocals of L's, or NaN for a pivot that is not positive.
  local scalar* factor = (local scalar*)memory + (is_active ? slot : 0) * ENTRY_PITCH;
  // Adjacent work-items access adjacent elements: `row` is the inner index, and these are its outer indices.
  const int first_outer = args.a.k_major ? row : 0, outer_count = row >= order     ? 0
                                                                  : args.a.k_major ? order - row
                                                                                   : row + 1;
  const long outer_stride = args.a.ld * COMPONENT_COUNT;
  a += get_entry_offset(args.a, table, is_active ? entry : 0) + row * COMPONENT_COUNT;

  scalar x[MAX_ORDER];
  UNROLL
  for (int j = 0; j < MAX_ORDER; ++j)
    x[j] = widen_element(load_element_if((uint)(j - first_outer) < (uint)outer_count, a + j * outer_stride));
  real diagonal = get_real_part(widen_element(load_element_if(row < order, a + row * outer_stride)));
  if (row >= order) diagonal = 1;
  if (args.a.k_major && is_active) {
    UNROLL
    for (int j = 0; j < MAX_ORDER; ++j) factor[j * PITCH + row] = x[j];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (args.a.k_major && is_active) read_local(x, factor + row * PITCH, MAX_ORDER);

  // Terms are summed first: the diagonal is often far larger, and would round each of them.
  real square_sum = 0;
  UNROLL
  for (int j = 0; j < MAX_ORDER; ++j) {
    if (is_active && row == j) {
      const real pivot = diagonal - square_sum;
      factor[j * PITCH + j] = make_scalar(pivot > 0 ? compute_inverse_sqrt(pivot) : NAN);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_active && row > j) {
      scalar pivot_row[MAX_ORDER], sum = 0;
      read_local(pivot_row, factor + j * PITCH, (j / SCALARS_PER_16_BYTES + 1) * SCALARS_PER_16_BYTES);
      UNROLL
      for (int k_index = 0; k_index < j; ++k_index)
        sum = multiply_add(x[k_index], conjugate_if(pivot_row[k_index], true), sum);
      x[j] = (x[j] - sum) * get_real_part(pivot_row[j]);
      factor[row * PITCH + j] = x[j];
      square_sum = get_real_part(multiply_add(x[j], conjugate_if(x[j], true), make_scalar(square_sum)));
    }
  }
  if (row >= order) return;

  if (args.a.k_major) {
    UNROLL
    for (int j = 0; j < MAX_ORDER; ++j) x[j] = factor[j * PITCH + row];
  }
  const real root = compute_sqrt(diagonal - square_sum, get_real_part(factor[row * PITCH + row]));
  UNROLL
  for (int j = 0; j < MAX_ORDER; ++j)
    if ((uint)(j - first_outer) < (uint)outer_count)
      write_full_packet(a + j * outer_stride, j == row ? make_scalar(root) : x[j]);
  // A failure makes every later pivot NaN, so one row is the first to fail or the last of a success.
  const bool has_failed = isnan(root);
  if (has_failed ? row == 0 || !has_nan(factor[(row - 1) * (PITCH + 1)]) : row == order - 1)
    *get_entry_info(args, info, entry) = has_failed ? row + 1 : 0;
}
#if 0
)CL" "#endif\n"
#endif
