#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/getrf_args.cl"
#endif
// The arguments of the kernels that factor a panel as P A = L U, and the arithmetic that they share.
// detail/lapack/getrf_kernels.hpp mirrors the struct.
//
// Defines: GROUP_SIZE, ARGS_BYTES; IS_ROW_MAJOR.
typedef struct {
  matrix_args a;  // the panel, from its diagonal down
  vector_args pivots;
  long info_offset, info_step;  // the index of the first entry's `info`, and the distance to the next
  long first_row;               // the panel's first row, and column, in the whole matrix
} getrf_args;

typedef char arguments_match_the_host[sizeof(getrf_args) == ARGS_BYTES ? 1 : -1];

#define GETRF_KERNEL                                                                         \
  KERNEL(GROUP_SIZE)                                                                         \
  void getrf(const getrf_args args, global real* a, global long* pivots, global long* infos, \
             global const long* table, global uint* counters, global ulong* workspace)

// One entry of the batch.
typedef struct {
  global stored_scalar* data;
  global long *pivots, *info;
  long ld, pivot_step, first_row;
  int row_count, col_count;
} panel_view;

#define INIT_PANEL(panel, entry)                                                    \
  panel.data = (global stored_scalar*)(a + get_entry_offset(args.a, table, entry)); \
  panel.pivots = pivots + get_pivots_offset(args.pivots, table, entry);             \
  panel.info = infos + args.info_offset + (entry) * args.info_step;                 \
  panel.ld = args.a.ld, panel.pivot_step = args.pivots.step;                        \
  panel.first_row = args.first_row;                                                 \
  panel.row_count = args.a.rows, panel.col_count = args.a.k_extent

INLINE long get_row_stride(const panel_view* panel) { return IS_ROW_MAJOR ? panel->ld : 1; }
INLINE long get_col_stride(const panel_view* panel) { return IS_ROW_MAJOR ? 1 : panel->ld; }
INLINE global stored_scalar* get_address(const panel_view* panel, int row, int col) {
  return panel->data + row * get_row_stride(panel) + col * get_col_stride(panel);
}

// LAPACK chooses the first element with the largest |re| + |im|.
#if COMPONENT_COUNT == 2
INLINE real get_magnitude(scalar x) { return fabs(x.x) + fabs(x.y); }
#else
INLINE real get_magnitude(scalar x) { return fabs(x); }
#endif

// x / pivot is (x scale) reciprocal. The scale is a power of two that keeps the reciprocal a normal number.
// A zero pivot leaves its column unchanged.
typedef struct {
  scalar reciprocal;
  real scale;
} pivot_inverse;

#if REAL_BYTES == 8
#define MAX_UNSCALED_PIVOT 0x1p900
#else
#define MAX_UNSCALED_PIVOT 0x1p100f
#endif

INLINE pivot_inverse invert_pivot(scalar pivot) {
  const real size = get_max_component(pivot), scale = size < 1 / MAX_UNSCALED_PIVOT ? 0x1p64f
                                                      : size > MAX_UNSCALED_PIVOT   ? 0x1p-64f
                                                                                    : 1;
  const pivot_inverse inverse = {invert_in_range(is_zero(pivot) ? make_scalar(scale) : pivot * scale), scale};
  return inverse;
}

INLINE scalar divide_by_pivot(scalar x, const pivot_inverse inverse) {
  return multiply_add(x * inverse.scale, inverse.reciprocal, -(scalar)0);
}

// One work-item calls this for each column, in order.
INLINE void record_pivot(const panel_view* panel, int col, int pivot_row, scalar pivot) {
  panel->pivots[col * panel->pivot_step] = panel->first_row + pivot_row;
  if (panel->first_row + col == 0) *panel->info = 0;
  if (is_zero(pivot) && *panel->info == 0) *panel->info = panel->first_row + col + 1;
}

// Interchanges two rows in the columns from `first_col` on, `col_step` apart.
INLINE void swap_rows(const panel_view* panel, int row, int other_row, int first_col, int col_step) {
  for (int col = first_col; col < panel->col_count && row != other_row; col += col_step) {
    const scalar x = *get_address(panel, row, col);
    *get_address(panel, row, col) = *get_address(panel, other_row, col);
    *get_address(panel, other_row, col) = x;
  }
}
#if 0
)CL" "#endif\n"
#endif
