#ifdef __cplusplus
R"CL(#if 1
#line 4 "transform/elementwise.cl"
#endif
// C = alpha A + beta B, element by element, between any layouts. C is k-major, and only its stored elements
// are written. An input is zero outside its bounds. detail/transform/elementwise.hpp mirrors the struct.
// Needs the prelude, common/matrix_access.cl, on a CPU common/transpose_cpu.cl, and these defines:
//   A_ACCESS_MODE, B_ACCESS_MODE, C_ACCESS_MODE  see common/matrix_access.cl
//   TERM_COUNT              1 if there is no B, otherwise 2
//   TRANSPOSED_OUTPUT       1 if the inputs are indexed as the transpose of C
//   TILE_OUTER, TILE_INNER  the rows and the k extent of a tile of C, both powers of two
//   HALO                    the elements by which consecutive tiles overlap along k; 0 on a CPU
//   RASTER_GROUP_SIZE       see get_rasterized_tile_coord()
//   CPU, GROUP_SIZE
typedef struct {
  matrix_args a, b, c;
  image_args image;
  coefficient_args alpha, beta;
  int outer_tile_count, inner_tile_count;  // the inner count covers only the stored band
} elementwise_args;

typedef char arguments_match_the_host[sizeof(elementwise_args) == ARGS_BYTES ? 1 : -1];

// A tile reads TILE_INNER elements of each row, and writes TILE_STEP of them. So each row's stores can shift
// left by up to HALO elements, to start on a sector boundary of C.
#define TILE_STEP (TILE_INNER - HALO)
typedef struct {
  int row, k;
  operand a, b;
  global output_storage_t* c;
  scalar alpha, beta;
#if !CPU
  // As an argument, the array's address could become a constant in a function that is not inlined. PoCL 3
  // then shares the array between work-groups.
  local element* staged;
#endif
} work_tile;

// The (k, row) in the inputs of the element (k, row) of C.
INLINE int2 get_input_coord(int2 coord) { return TRANSPOSED_OUTPUT ? coord.yx : coord; }

// The lanes of the packet at (row, k) that are stored elements of C.
INLINE int2 get_stored_lanes(const matrix_args c, int row, int k) {
  int2 k_range = (int2)(0, c.k_extent);
  if (C_ACCESS_MODE != PLAIN) {
    k_range = get_stored_k_range(c, row, 1);
    if (c.unit) k_range += c.lower_bandwidth == 0 ? (int2)(1, 0) : (int2)(0, -1);
  }
  return row < c.rows ? k_range - k : 0;
}

INLINE long get_output_offset(const matrix_args c, int row, int k) {
  return C_ACCESS_MODE == PLAIN ? get_element_offset(c, true, row, k) : get_storage_offset(c, row, k);
}

INLINE void store_result(const matrix_args c, const work_tile* tile, int row, int k, packet x, packet y) {
  x = conjugate_packet_if(x, tile->a.own.conjugate);
  packet result = TERM_COUNT == 1 ? scale_packet(tile->alpha, x)
                                  : combine_packets(tile->alpha, x, tile->beta,
                                                    conjugate_packet_if(y, tile->b.own.conjugate));
  if (TERM_COUNT == 1 && is_zero(tile->alpha)) result = 0;
  result = conjugate_packet_if(result, c.conjugate);
  if (C_ACCESS_MODE != PLAIN && c.structure == HERMITIAN)
    result = clear_imaginary_lane(result, get_diagonal_index(c, row, k));
  const int2 valid_lanes = get_stored_lanes(c, row, k);
  write_packet(tile->c + get_output_offset(c, row, k), valid_lanes, result);
}

#if CPU
INLINE void load_term(packet block[PACKET_SIZE], int access_mode, const operand* input, scalar coefficient,
                      int2 coord) {
  const int2 input_coord = get_input_coord(coord);
  load_square(block, access_mode, input, input_coord.y, input_coord.x,
              is_zero(coefficient) ? 0 : input->own.rows - input_coord.y, input->own.k_extent - input_coord.x,
              !TRANSPOSED_OUTPUT);
}

INLINE void compute_tile(const matrix_args c, const work_tile* tile) {
  for (int row = tile->row; row < min(tile->row + TILE_OUTER, c.rows); row += PACKET_SIZE)
    for (int k = tile->k; k < min(tile->k + TILE_INNER, c.k_extent); k += PACKET_SIZE) {
      packet x[PACKET_SIZE], y[PACKET_SIZE] = {0};
      load_term(x, A_ACCESS_MODE, &tile->a, tile->alpha, (int2)(k, row));
      if (TERM_COUNT == 2) load_term(y, B_ACCESS_MODE, &tile->b, tile->beta, (int2)(k, row));
      NO_UNROLL
      for (int i = 0; i < PACKET_SIZE; ++i) store_result(c, tile, row + i, k, x[i], y[i]);
    }
}
#else
// Inputs are staged in local memory, so that both the loads and the stores are coalesced.
#define ELEMENTS_PER_THREAD (TILE_OUTER * TILE_INNER / GROUP_SIZE)
#define LOCAL_PITCH (TILE_INNER + (sizeof(element) == 2 ? 2 : 1))

// Coordinates are (k, row) within the tile. Consecutive indices are adjacent along k if `is_inner_major`.
INLINE int2 get_element_coord(uint index, bool is_inner_major) {
  return is_inner_major ? (int2)(index % TILE_INNER, index / TILE_INNER)
                        : (int2)(index / TILE_OUTER, index % TILE_OUTER);
}
INLINE int2 get_iteration_offset(uint iteration, bool is_inner_major) {
  return get_element_coord(iteration * GROUP_SIZE, is_inner_major);
}
INLINE int2 get_thread_element_coord(uint iteration, bool is_inner_major) {
  return get_element_coord(get_local_id(0), is_inner_major) + get_iteration_offset(iteration, is_inner_major);
}

// `along_k` is a constant: whether the loads of consecutive work-items are adjacent along the k of `input`.
INLINE void stage_input_along(local element* staged, int access_mode, const operand* input,
                              const work_tile* tile, bool along_k) {
  element fragment[ELEMENTS_PER_THREAD];
  const int2 origin = (int2)(tile->k - HALO, tile->row), input_origin = get_input_coord(origin);
  const int2 input_size = get_input_coord((int2)(TILE_INNER, TILE_OUTER)),
             input_end = input_origin + input_size;
  const int block_kind = classify_operand_block(access_mode, input->own, input_origin.y, input_origin.x,
                                                input_size.y, input_size.x);
  if (block_kind == ZEROS) {
    UNROLL
    for (int iteration = 0; iteration < ELEMENTS_PER_THREAD; ++iteration) fragment[iteration] = 0;
  } else if (block_kind != MIXED && (access_mode == PLAIN || input->own.stride_increment == 0) &&
             origin.x >= 0 && input_end.x <= input->own.k_extent && input_end.y <= input->own.rows) {
    const int2 thread_coord =
        input_origin + get_input_coord(get_thread_element_coord(0, along_k != TRANSPOSED_OUTPUT));
    global const input_storage_t* source =
        input->data + (block_kind == REFLECTED
                           ? get_reflected_offset(input->own, true, thread_coord.y, thread_coord.x)
                           : get_element_offset(input->own, along_k, thread_coord.y, thread_coord.x));
    UNROLL
    for (int iteration = 0; iteration < ELEMENTS_PER_THREAD; ++iteration) {
      const int2 coord_step =
          get_input_coord(get_iteration_offset(iteration + 1, along_k != TRANSPOSED_OUTPUT) -
                          get_iteration_offset(iteration, along_k != TRANSPOSED_OUTPUT));
      fragment[iteration] = load_element_if(true, source);
#if COMPONENT_COUNT == 2
      if (block_kind == REFLECTED && input->own.structure == HERMITIAN)
        fragment[iteration].y = -fragment[iteration].y;
#endif
      source += get_element_offset(input->own, along_k, coord_step.y, coord_step.x);
    }
  } else {
    UNROLL
    for (int iteration = 0; iteration < ELEMENTS_PER_THREAD; ++iteration) {
      const int2 coord =
          get_input_coord(origin + get_thread_element_coord(iteration, along_k != TRANSPOSED_OUTPUT));
      fragment[iteration] = load_operand_element(access_mode, input, along_k, coord.y, coord.x);
    }
  }
  UNROLL
  for (int iteration = 0; iteration < ELEMENTS_PER_THREAD; ++iteration) {
    const int2 coord = get_thread_element_coord(iteration, along_k != TRANSPOSED_OUTPUT);
    staged[coord.y * LOCAL_PITCH + coord.x] = fragment[iteration];
  }
}

INLINE void stage_input(local element* staged, int access_mode, const operand* input, const work_tile* tile) {
  const int2 center = get_input_coord((int2)(tile->k + TILE_INNER / 2, tile->row + TILE_OUTER / 2));
  const bool is_reflected =
      access_mode == STRUCTURED &&
      is_diagonal_reflected(input->own, get_diagonal_index(input->own, center.y, center.x));
  if (input->own.k_major != is_reflected) {
    stage_input_along(staged, access_mode, input, tile, true);
  } else {
    stage_input_along(staged, access_mode, input, tile, false);
  }
}

INLINE packet load_staged_packet(local const element* source) {
  packet x = 0;
  UNROLL
  for (int lane = 0; lane < PACKET_SIZE; ++lane) ((scalar*)&x)[lane] = widen_element(source[lane]);
  return x;
}

// A work-group outside the stored band has `is_active` false, and only executes the barrier.
INLINE void compute_tile(const matrix_args c, const work_tile* tile, bool is_active) {
  local element *staged = tile->staged, *staged_b = staged + (TERM_COUNT - 1) * TILE_OUTER * LOCAL_PITCH;
  if (is_active && !is_zero(tile->alpha)) stage_input(staged, A_ACCESS_MODE, &tile->a, tile);
  if (is_active && TERM_COUNT == 2 && !is_zero(tile->beta))
    stage_input(staged_b, B_ACCESS_MODE, &tile->b, tile);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!is_active) return;
  UNROLL
  for (uint iteration = 0; iteration < ELEMENTS_PER_THREAD / PACKET_SIZE; ++iteration) {
    const int2 coord = get_element_coord((get_local_id(0) + iteration * GROUP_SIZE) * PACKET_SIZE, true);
    const size_t row_address = (size_t)(tile->c + get_output_offset(c, tile->row + coord.y, 0));
    const int shift = HALO == 0 ? 0 : (uint)row_address / (PACKET_BYTES / PACKET_SIZE) % MAX(HALO, 1),
              local_index = coord.y * LOCAL_PITCH + coord.x + HALO - shift;
    if (coord.x < TILE_STEP)
      store_result(c, tile, tile->row + coord.y, tile->k + coord.x - shift,
                   load_staged_packet(staged + local_index), load_staged_packet(staged_b + local_index));
  }
}
#endif

KERNEL(GROUP_SIZE)
void elementwise(const elementwise_args args, global const input_storage_t* a,
                 global const input_storage_t* b, global output_storage_t* c, COEFFICIENT_PARAMETERS) {
  const uint group_index = get_group_id(0), tiles_per_entry = args.inner_tile_count * args.outer_tile_count,
             entry = args.c.entry_count == 1 ? 0 : group_index / tiles_per_entry;
  const uint2 tile_coord = get_rasterized_tile_coord(
      group_index - entry * tiles_per_entry, args.outer_tile_count, args.inner_tile_count, RASTER_GROUP_SIZE);
  const int row = tile_coord.y * TILE_OUTER;
  const int2 k_range = get_stored_k_range(args.c, row, TILE_OUTER);
  const uint k = (k_range.x / TILE_STEP + tile_coord.x) * TILE_STEP;
  a += get_entry_offset(args.a, table, entry);
  b += get_entry_offset(args.b, table, entry);
  work_tile tile = {.row = row,
                    .k = k,
                    .a = {args.a, args.b, a, b, args.image},
                    .b = {args.b, args.a, b, a, args.image},
                    .c = c + get_entry_offset(args.c, table, entry),
                    .alpha = COEFFICIENT(alpha, entry),
                    .beta = COEFFICIENT(beta, entry)};
#if CPU
  if (k < (uint)k_range.y) compute_tile(args.c, &tile);
#else
  local element staged[TERM_COUNT * TILE_OUTER * LOCAL_PITCH];
  tile.staged = staged;
  compute_tile(args.c, &tile, k < (uint)k_range.y + HALO);
#endif
}
#if 0
)CL" "#endif\n"
#endif
