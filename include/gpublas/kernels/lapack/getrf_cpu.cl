#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_cpu.cl"
#endif
// One thread factors a column-major panel, left-looking: blocks of BLOCK_WIDTH columns first subtract the
// products of all earlier blocks, and each column then those within its block.
//
// Defines: those of getrf_args.cl, with packets that fill a vector register.
#define BLOCK_WIDTH (PACKET_BYTES == 64 ? 8 : 4)
#define MAX_PACKET_COUNT 2

INLINE global real* get_components(const panel_view* panel, int row, int col) {
  return (global real*)get_address(panel, row, col);
}

// A(rows, cols) -= A(rows, k_range) A(k_range, cols), for `packet_count` packets from `row` down and `width`
// columns from `col` on. Both counts are constants.
INLINE void subtract_microtile(const panel_view* panel, int row, int col, int2 k_range, int packet_count,
                               int width, int2 valid_lanes) {
  packet sums[MAX_PACKET_COUNT][BLOCK_WIDTH];
  UNROLL
  for (int index = 0; index < packet_count * width; ++index) sums[index / width][index % width] = 0;
  NO_VECTORIZE
  for (int k_index = k_range.x; k_index < k_range.y; ++k_index) {
    UNROLL
    for (int i = 0; i < packet_count; ++i) {
      global const real* source = get_components(panel, row + i * PACKET_SIZE, k_index);
      const packet multipliers = read_packet(source, valid_lanes);
      if (width > 1) prefetch_at_offset(source, MAX_PACKET_COUNT * PACKET_BYTES);
      UNROLL
      for (int j = 0; j < width; ++j) {
        const packet factor = broadcast_packet(*get_address(panel, k_index, col + j));
        sums[i][j] += COMPONENT_COUNT == 1 ? factor * multipliers : multiply_packets(factor, multipliers);
      }
    }
  }
  UNROLL
  for (int index = 0; index < packet_count * width; ++index) {
    global real* target = get_components(panel, row + index / width * PACKET_SIZE, col + index % width);
    write_packet(target, valid_lanes, read_packet(target, valid_lanes) - sums[index / width][index % width]);
  }
}

// Applies the factored columns in `k_range` to `width` columns from `col` on.
INLINE void apply_columns(const panel_view* panel, int2 k_range, int col, int width) {
  if (k_range.x == k_range.y) return;
  NO_VECTORIZE
  for (int row = k_range.x + 1; row < k_range.y; ++row) {
    scalar sums[BLOCK_WIDTH];
    UNROLL
    for (int j = 0; j < width; ++j) sums[j] = 0;
    NO_VECTORIZE
    for (int k_index = k_range.x; k_index < row; ++k_index) {
      UNROLL
      for (int j = 0; j < width; ++j)
        sums[j] =
            multiply_add(*get_address(panel, row, k_index), *get_address(panel, k_index, col + j), sums[j]);
    }
    UNROLL
    for (int j = 0; j < width; ++j) *get_address(panel, row, col + j) -= sums[j];
  }
  int row = k_range.y;
  NO_VECTORIZE
  for (; row + MAX_PACKET_COUNT * PACKET_SIZE <= panel->row_count; row += MAX_PACKET_COUNT * PACKET_SIZE)
    subtract_microtile(panel, row, col, k_range, MAX_PACKET_COUNT, width, FULL_PACKET);
  NO_VECTORIZE
  for (; row < panel->row_count; row += PACKET_SIZE)
    subtract_microtile(panel, row, col, k_range, 1, width, (int2)(0, panel->row_count - row));
}

// The magnitudes of a packet of column `col`, in every component of each element.
INLINE packet read_magnitudes(const panel_view* panel, int row, int col) {
  const packet x = fabs(read_packet(get_components(panel, row, col), (int2)(0, panel->row_count - row)));
#if COMPONENT_COUNT == 2
  return x + make_complex_packet(x.odd, x.even);
#else
  return x;
#endif
}

// Finds the segment of rows with the first largest magnitude, and then the row within it. NaN is never
// larger.
#define SEGMENT_SIZE (8 * PACKET_SIZE)
INLINE int find_pivot_row(const panel_view* panel, int col) {
  real largest = 0;
  int pivot_row = col;
  NO_VECTORIZE
  for (int first = col; first < panel->row_count; first += SEGMENT_SIZE) {
    packet maxima = 0;
    NO_VECTORIZE
    for (int row = first; row < min(first + SEGMENT_SIZE, panel->row_count); row += PACKET_SIZE) {
      const packet magnitudes = read_magnitudes(panel, row, col);
      maxima = magnitudes > maxima ? magnitudes : maxima;
    }
    if (!any(maxima > largest)) continue;
    pivot_row = first;
    UNROLL
    for (int i = 0; i < PACKET_REALS; i += COMPONENT_COUNT) largest = MAX(largest, ((const real*)&maxima)[i]);
  }
  while (largest > 0 && pivot_row + 1 < panel->row_count &&
         get_magnitude(*get_address(panel, pivot_row, col)) != largest)
    ++pivot_row;
  return pivot_row;
}

INLINE void factor_column(const panel_view* panel, int col) {
  const int pivot_row = find_pivot_row(panel, col);
  swap_rows(panel, col, pivot_row, 0, 1);
  const scalar pivot = *get_address(panel, col, col);
  const pivot_inverse inverse = invert_pivot(pivot);
  record_pivot(panel, col, pivot_row, pivot);
  NO_VECTORIZE
  for (int row = col + 1; row < panel->row_count; row += PACKET_SIZE) {
    global real* target = get_components(panel, row, col);
    const int2 valid_lanes = (int2)(0, panel->row_count - row);
    write_packet(target, valid_lanes,
                 multiply_packets(broadcast_packet(inverse.reciprocal),
                                  read_packet(target, valid_lanes) * inverse.scale));
  }
}

GETRF_KERNEL {
  panel_view panel;
  INIT_PANEL(panel, (int)get_group_id(0));
  NO_VECTORIZE
  for (int first_col = 0; first_col < panel.col_count; first_col += BLOCK_WIDTH) {
    const bool is_full_block = first_col + BLOCK_WIDTH <= panel.col_count;
    if (is_full_block) apply_columns(&panel, (int2)(0, first_col), first_col, BLOCK_WIDTH);
    NO_VECTORIZE
    for (int col = first_col; col < min(first_col + BLOCK_WIDTH, panel.col_count); ++col) {
      apply_columns(&panel, (int2)(is_full_block ? first_col : 0, col), col, 1);
      factor_column(&panel, col);
    }
  }
}
#if 0
)CL" "#endif\n"
#endif
