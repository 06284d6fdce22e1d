#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/crt/slices.cl"
#endif
// How the kernels that read the operands divide them. A work-group takes 32 rows and one part of k. A slice
// is the 16 elements of one row that a work-item loads at once, and that fill 16 bytes of a block. They are 8
// apart along k: the order within a block does not matter, since both operands have the same. Follows
// state.cl.
//
// Defines: A_K_MAJOR, A_ACCESS_MODE, and the same for B.
#define SLICE_SIZE 16
#define SLICES_PER_ROW (TILE_K / SLICE_SIZE)
#define GROUP_ROWS (CRT_GROUP_SIZE / SLICES_PER_ROW)
#define GROUPS_PER_ROW_BLOCK (ROW_BLOCK_SIZE / GROUP_ROWS)

typedef struct {
  bool is_b;
  int entry, part;
  int row, slice;  // of this work-item
  uint row_block;
} slice_coord;

// `index` enumerates `part_count` parts of every 32 rows of B and then of A, with the operand's contiguous
// dimension fastest. Adjacent work-items load whole sectors in either orientation.
INLINE slice_coord get_slice_coord(const crt_args crt, const gemm_args args, uint index, uint part_count) {
  const uint b_group_count = crt.b_row_block_count * GROUPS_PER_ROW_BLOCK * part_count,
             thread = get_local_id(0);
  const bool is_b = index < b_group_count, k_major = is_b ? B_K_MAJOR : A_K_MAJOR;
  if (!is_b) index -= b_group_count;
  const uint row_group_count = get_row_block_count(args, is_b) * GROUPS_PER_ROW_BLOCK,
             entry = index / (row_group_count * part_count);
  index -= entry * row_group_count * part_count;
  const uint row_group = k_major ? index / part_count : index % row_group_count;
  const slice_coord coord = {
      is_b,
      entry,
      k_major ? index % part_count : index / row_group_count,
      row_group * GROUP_ROWS + (k_major ? thread / SLICES_PER_ROW : thread / 4 % GROUP_ROWS),
      k_major ? thread % SLICES_PER_ROW : thread % 4 + thread / (4 * GROUP_ROWS) * 4,
      (is_b ? 0 : crt.b_row_block_count) + (entry * row_group_count + row_group) / GROUPS_PER_ROW_BLOCK};
  return coord;
}

INLINE global row_state* get_row_state(const crt_args crt, global uchar* workspace, const slice_coord coord) {
  return get_row_states(crt, workspace, coord.row_block) + coord.row % ROW_BLOCK_SIZE;
}

// The slice's 16 bytes in the first block of its row block.
INLINE global uchar* get_slice_address(const crt_args crt, const gemm_args args, global uchar* workspace,
                                       const slice_coord coord) {
  return get_operand_blocks(crt, args, workspace, coord.row_block) + coord.row % ROW_BLOCK_SIZE * TILE_K +
         (coord.slice ^ coord.row % 8) * SLICE_SIZE;
}

// Whether the tiles that read the row of `coord` skip block `k_block`, as it holds only structural zeros.
INLINE bool is_block_unused(const gemm_args args, const slice_coord coord, int k_block) {
  if (!has_triangular_input(args) || coord.is_b != (STRUCTURED_OPERAND == OPERAND_B)) return false;
  const int2 k_range = STRUCTURED_OPERAND == OPERAND_B
                           ? get_stored_k_range(args.b, coord.row / TILE_N * TILE_N, TILE_N)
                           : get_stored_k_range(args.a, coord.row / TILE_M * TILE_M, TILE_M);
  return (k_block + 1) * TILE_K <= k_range.x || k_block * TILE_K >= k_range.y;
}

INLINE void load_operand_slice(scalar values[SLICE_SIZE], const operand* source, int access_mode,
                               bool k_major, int row, int first_k, int k_step) {
  if (access_mode == PLAIN && row < source->own.rows &&
      first_k + (SLICE_SIZE - 1) * k_step < source->own.k_extent) {
    global const input_storage_t* first =
        source->data + get_element_offset(source->own, k_major, row, first_k);
    const long step = get_element_offset(source->own, k_major, 0, k_step);
    UNROLL
    for (int i = 0; i < SLICE_SIZE; ++i) values[i] = load_element_if(true, first + i * step);
  } else {
    UNROLL
    for (int i = 0; i < SLICE_SIZE; ++i)
      values[i] = load_operand_element(access_mode, source, k_major, row, first_k + i * k_step);
  }
}

// Loads the slice of `coord` from block `k_block` of the values of k that a sample with `stride` takes. The
// values are not conjugated, and are zero outside the operand.
INLINE void load_slice(scalar values[SLICE_SIZE], const gemm_args args, const gemm_inputs inputs,
                       const slice_coord coord, int k_block, int stride) {
  const int first_k = k_block * TILE_K * stride + coord.slice, k_step = SLICES_PER_ROW * stride;
  if (coord.is_b) {
    const operand source = OPERAND_INITIALIZER(args, inputs, true);
    load_operand_slice(values, &source, B_ACCESS_MODE, B_K_MAJOR, coord.row, first_k, k_step);
  } else {
    const operand source = OPERAND_INITIALIZER(args, inputs, false);
    load_operand_slice(values, &source, A_ACCESS_MODE, A_K_MAJOR, coord.row, first_k, k_step);
  }
}

// For use where GEMM_PARAMETERS are in scope. An operand that is broadcast has only entry 0 in `coord`.
#define LOAD_SLICE(values, coord, k_block, stride) \
  load_slice(values, args, GET_ENTRY_INPUTS((coord).entry), coord, k_block, stride)

INLINE real get_component(scalar value, int component) {
#if COMPONENT_COUNT == 2
  return component == 0 ? value.x : value.y;
#else
  return value;
#endif
}

// `exponent` is in the range of normal doubles.
INLINE double get_power_of_two(int exponent) { return as_double((ulong)(exponent + 1023) << 52); }
#if 0
)CL" "#endif\n"
#endif
