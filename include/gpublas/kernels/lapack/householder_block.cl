#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/householder_block.cl"
#endif
// A work-group keeps all rows of a block of BLOCK_WIDTH columns in registers, and applies reflectors to it.
// Row i belongs to work-item i % GROUP_SIZE. One group takes the blocks of an entry in sequence. With PTX
// they can be pipelined instead: each has its own group, which waits only for groups that are already
// running.
//
// Defines: those of householder.cl and householder_sums.cl; ROWS_PER_THREAD; ROW_MAJOR, the layout of A;
// PREFETCHES, 1 if there are registers for a second reflector; DIAGONAL_ROWS, which no row with an element of
// R reaches; MAX_STACK_WIDTH, a limit on the columns of a stack.
typedef struct {
  global scalar* a;  // this work-item's first row of the entry
  long ld;
  int entry, rows;
  int block_count, first_step, end_step;  // this group takes one block in each of these steps
  vector tau;
  sum_state sums;
  local int* broadcast_word;
  global uint* finished_count;  // of the entry's steps, if it is pipelined, and otherwise null
} qr_panel;

#define FOR_EACH_ROW(i) \
  UNROLL                \
  for (int i = 0; i < ROWS_PER_THREAD; ++i)
#define FOR_EACH_COL(j) \
  UNROLL                \
  for (int j = 0; j < BLOCK_WIDTH; ++j)
typedef scalar column_fragment[ROWS_PER_THREAD];

// The value that work-item 0 passes.
INLINE int broadcast_from_first(const qr_panel* panel, int value) {
  if (get_local_id(0) == 0) *panel->broadcast_word = value;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  value = *panel->broadcast_word;
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

// Sets the members of `panel` other than its local memory. counters[0] gives out the steps in order.
INLINE void init_panel(qr_panel* panel, QR_PANEL_PARAMETERS) {
  panel->entry = get_group_id(0);
  panel->first_step = 0;
  panel->end_step = panel->block_count = (args.a.k_extent + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
  panel->finished_count = 0;
#if PTX
  if (args.is_pipelined) {
    const int ticket = broadcast_from_first(
        panel, get_local_id(0) == 0 ? atomic_increment_wrap(counters, get_num_groups(0)) : 0);
    panel->entry = ticket % args.a.entry_count;
    panel->first_step = ticket / args.a.entry_count;
    panel->end_step = panel->first_step + 1;
    panel->finished_count = counters + 1 + panel->entry;
  }
#endif
  panel->ld = args.a.ld;
  panel->a = (global scalar*)(a + get_entry_offset(args.a, table, panel->entry)) +
             get_local_id(0) * (ROW_MAJOR ? args.a.ld : 1);
  panel->rows = panel->entry == args.a.entry_count - 1 ? args.last_entry_rows : args.a.rows;
  panel->tau = VECTOR(tau, panel->entry);
}

// Waits until at least `count` steps before `step` have finished, and returns how many have.
INLINE int wait_for_steps(const qr_panel* panel, int count, int step) {
#if PTX
  if (panel->finished_count != 0 && count > 0)
    return broadcast_from_first(
        panel, get_local_id(0) == 0 ? wait_until_greater(panel->finished_count, count - 1) : 0);
#endif
  return step;
}

// All earlier steps must have finished. The last step resets the counter for the next launch.
INLINE void finish_step(const qr_panel* panel, int step) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#if PTX
  if (panel->finished_count != 0 && get_local_id(0) == 0)
    store_release(panel->finished_count, (step + 1) % panel->block_count);
#endif
}

// PoCL 3 corrupts a vector of predicates that is live across a barrier, so on a CPU each is recomputed.
INLINE int subtract_thread_index(int row) {
#if defined(__x86_64__) || defined(__aarch64__)
  volatile
#endif
      const int difference = row - (int)get_local_id(0);
  return difference;
}

// These compare the row of element `i` of a fragment. Each folds to a constant or takes one instruction.
INLINE bool is_row_before(int i, int row) { return i * GROUP_SIZE < subtract_thread_index(row); }
INLINE bool is_on_diagonal(int i, int col) {
  return i * GROUP_SIZE < DIAGONAL_ROWS && i * GROUP_SIZE == subtract_thread_index(col);
}
INLINE bool is_below_diagonal(int i, int col) {
  return i * GROUP_SIZE >= DIAGONAL_ROWS || !is_row_before(i, col + 1);
}

INLINE global scalar* get_address(const qr_panel* panel, int i, int col) {
  return panel->a + (ROW_MAJOR ? i * GROUP_SIZE * panel->ld + col : col * panel->ld + i * GROUP_SIZE);
}

// This work-item's first row of the entry's square in the stack.
INLINE global scalar* get_stack_column(const qr_panel* panel, const qr_panel_args args,
                                       global output_storage_t* stack, int col) {
  return (global scalar*)stack + args.stack_offset + col * args.stack_ld +
         (panel->entry + 1) * args.a.k_extent + get_local_id(0);
}

// The group of entry 0 copies a block of columns of the square above that entry to the stack, or back.
INLINE void copy_top_square(const qr_panel* panel, const qr_panel_args args, global output_storage_t* a,
                            global output_storage_t* stack, int first_col, int end_col, bool is_to_stack) {
  const int order = args.a.k_extent,
            count = args.stack_offset >= 0 && panel->entry == 0 ? order * (end_col - first_col) : 0;
  for (int index = get_local_id(0); index < count; index += GROUP_SIZE) {
    const int row = index % order, col = first_col + index / order;
    global scalar *original = (global scalar*)(a + get_element_offset(args.a, ROW_MAJOR, row - order, col)) +
                              args.a.offset,
                  *copy = (global scalar*)stack + args.stack_offset + col * args.stack_ld + row;
    *(is_to_stack ? copy : original) = *(is_to_stack ? original : copy);
  }
}

INLINE void load_reflector(const qr_panel* panel, int col, column_fragment v) {
  FOR_EACH_ROW(i) {
    v[i] = make_scalar(is_on_diagonal(i, col) ? 1 : 0);
    if (is_below_diagonal(i, col) && is_row_before(i, panel->rows)) v[i] = *get_address(panel, i, col);
  }
}

// block = (I - tau v v^H) block
INLINE void apply_reflector(qr_panel* panel, const column_fragment v, scalar tau,
                            column_fragment block[BLOCK_WIDTH]) {
  scalar products[BLOCK_WIDTH];
  FOR_EACH_COL(j) products[j] = 0;
  FOR_EACH_ROW(i) {
    FOR_EACH_COL(j) products[j] = multiply_add(conjugate_if(v[i], true), block[j][i], products[j]);
  }
  sum_over_group(&panel->sums, products, BLOCK_WIDTH);
  FOR_EACH_COL(j) {
    const scalar factor = multiply_add(-tau, products[j], -(scalar)0);
    FOR_EACH_ROW(i) block[j][i] = multiply_add(v[i], factor, block[j][i]);
  }
}

// Multiplies `block` by the product of the reflectors from `first` up to `end`, or by its adjoint.
INLINE void apply_stored_reflectors(qr_panel* panel, int first, int end, bool is_adjoint,
                                    column_fragment block[BLOCK_WIDTH]) {
  column_fragment v, next;
  if (PREFETCHES && first < end) load_reflector(panel, is_adjoint ? first : end - 1, next);
  NO_UNROLL
  for (int index = first; index < end; ++index) {
    const int col = is_adjoint ? index : first + end - 1 - index;
    const scalar tau = conjugate_if(load_element(panel->tau, col), is_adjoint);
    if (PREFETCHES) {
      FOR_EACH_ROW(i) v[i] = next[i];
      load_reflector(panel, is_adjoint ? min(col + 1, end - 1) : max(col - 1, first), next);
    } else {
      load_reflector(panel, col, v);
    }
    apply_reflector(panel, v, tau, block);
  }
}
#if 0
)CL" "#endif\n"
#endif
