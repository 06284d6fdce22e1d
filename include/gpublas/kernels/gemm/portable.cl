#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/portable.cl"
#endif
// The GEMM mainloop for any GPU. THREADS_PER_TILE work-items compute one TILE_M x TILE_N tile from blocks of
// TILE_K in local memory. Each accumulates ITEM_M x ITEM_N elements over one of K_SLICES interleaved slices
// of k.
//
// Defines:
//   TILE_M, TILE_N, TILE_K, ITEM_M, ITEM_N, K_SLICES, TILES_PER_GROUP (all powers of two), STAGES
//   A_K_MAJOR, A_ACCESS_MODE, A_ALIGNED   and the same for B; an aligned operand is loaded in vectors
//   LOAD_SIZE, LOAD_REALS, LOAD_BITS      the elements and reals in such a vector, and its integer type
//   IN_PLACE                              1 if an input aliases C
// and the local-memory layout of one tile, in scalars:
//   A_PITCH, A_BLOCK_SIZE                 and the same for B; a block keeps its operand's orientation, and
//                                         padding in a k-major pitch avoids bank conflicts
//   STAGING_ROWS, STAGING_PITCH           the accumulators of one slice in one pass of the epilogue
//   LOCAL_SIZE_PER_TILE                   holds STAGES pairs of blocks, and later the staged accumulators
#define THREADS_M (TILE_M / ITEM_M)
#define THREADS_N (TILE_N / ITEM_N)
#define THREADS_PER_TILE (THREADS_M * THREADS_N * K_SLICES)
#define ITEM_ROWS_PER_PASS (STAGING_ROWS / THREADS_M)
#define INNER_EXTENT(k_major, tile_rows) ((k_major) ? TILE_K : (tile_rows))
#define LOADS_PER_THREAD(tile_rows, load_size) MAX((tile_rows) * TILE_K / (load_size) / THREADS_PER_TILE, 1)

// The trailing arguments (tile_rows, k_major, load_size) of the functions that move a block.
#define A_BLOCK_SHAPE TILE_M, A_K_MAJOR, A_ALIGNED ? LOAD_SIZE : 1
#define B_BLOCK_SHAPE TILE_N, B_K_MAJOR, B_ALIGNED ? LOAD_SIZE : 1

// One work-item's elements of the next block. They are unconverted, so that no instruction waits for the
// loads. Only one member is used.
typedef struct {
  LOAD_BITS vectors[LOADS_PER_THREAD(MAX(TILE_M, TILE_N), LOAD_SIZE)];
  input_storage_t elements[LOADS_PER_THREAD(MAX(TILE_M, TILE_N), 1)][COMPONENT_COUNT];
} global_fragment;

typedef struct {
  int m, n, slice;
} thread_coord;

// The (inner, outer) index in the block at which load `load_index` of `thread` starts.
INLINE int2 get_load_coord(uint thread, uint load_index, uint inner_extent, uint load_size) {
  const uint inner_load_count = inner_extent / load_size;
  return (int2)((thread % inner_load_count + load_index * THREADS_PER_TILE % inner_load_count) * load_size,
                thread / inner_load_count + load_index * THREADS_PER_TILE / inner_load_count);
}

// Starts the loads of the block whose origin is `source`. Elements beyond row_count or k_extent become zero.
INLINE void load_plain_fragment(global_fragment* fragment, global const input_storage_t* source, long ld,
                                int row_count, int k_extent, uint thread, int tile_rows, bool k_major,
                                int load_size) {
  const int inner_extent = INNER_EXTENT(k_major, tile_rows);
  const int2 first = get_load_coord(thread, 0, inner_extent, load_size);
  const int2 remaining =
      (k_major ? (int2)(k_extent, min(row_count, tile_rows)) : (int2)(row_count, min(k_extent, TILE_K))) -
      first;
  source += (first.y * ld + first.x) * COMPONENT_COUNT;
  UNROLL
  for (int i = 0; i < LOADS_PER_THREAD(tile_rows, load_size); ++i) {
    const int2 coord = get_load_coord(0, i, inner_extent, load_size),
               step = get_load_coord(0, i + 1, inner_extent, load_size) - coord;
    const bool in_bounds = coord.x < remaining.x && coord.y < remaining.y;
    if (load_size > 1) {
      fragment->vectors[i] = 0;
      if (in_bounds) fragment->vectors[i] = *(global const LOAD_BITS*)source;
    } else {
      UNROLL
      for (int j = 0; j < COMPONENT_COUNT; ++j) fragment->elements[i][j] = in_bounds ? source[j] : 0;
    }
    source += (step.y * ld + step.x) * COMPONENT_COUNT;
  }
}

// load_plain_fragment() for the block at (row, k_index) of an operand whose access mode is not PLAIN.
INLINE void gather_fragment(global_fragment* fragment, int access_mode, const operand* source, int row,
                            int k_index, uint thread, int tile_rows, bool k_major, int load_size) {
  UNROLL
  for (int i = 0; i < LOADS_PER_THREAD(tile_rows, load_size); ++i) {
    const int2 coord = get_load_coord(thread, i, INNER_EXTENT(k_major, tile_rows), load_size);
    const element value =
        load_operand_element(access_mode, source, k_major, row + (k_major ? coord.y : coord.x),
                             k_index + (k_major ? coord.x : coord.y));
    UNROLL
    for (int j = 0; j < COMPONENT_COUNT; ++j) fragment->elements[i][j] = ((const input_storage_t*)&value)[j];
  }
}

// Starts the loads of A's and B's blocks at k_index, whose origins `origins` holds. Loads nothing unless
// `is_valid`.
INLINE void load_fragments(global_fragment* a_fragment, global_fragment* b_fragment, const gemm_args args,
                           const work_tile work, const gemm_inputs inputs, const gemm_inputs origins,
                           int k_index, bool is_valid, uint thread) {
  if (A_ACCESS_MODE == PLAIN)
    load_plain_fragment(a_fragment, origins.a, args.a.ld, args.a.rows - work.row,
                        is_valid ? args.a.k_extent - k_index : 0, thread, A_BLOCK_SHAPE);
  if (B_ACCESS_MODE == PLAIN)
    load_plain_fragment(b_fragment, origins.b, args.b.ld, args.b.rows - work.col,
                        is_valid ? args.b.k_extent - k_index : 0, thread, B_BLOCK_SHAPE);
  const operand a = OPERAND_INITIALIZER(args, inputs, false), b = OPERAND_INITIALIZER(args, inputs, true);
  if (A_ACCESS_MODE != PLAIN && is_valid)
    gather_fragment(a_fragment, A_ACCESS_MODE, &a, work.row, k_index, thread, A_BLOCK_SHAPE);
  if (B_ACCESS_MODE != PLAIN && is_valid)
    gather_fragment(b_fragment, B_ACCESS_MODE, &b, work.col, k_index, thread, B_BLOCK_SHAPE);
}

INLINE void store_fragment_to_local(local scalar* block, int pitch, const global_fragment* fragment,
                                    bool conjugate, uint thread, int tile_rows, bool k_major, int load_size) {
  if (tile_rows * TILE_K / load_size < THREADS_PER_TILE && thread >= (uint)(tile_rows * TILE_K / load_size))
    return;
  // Here and in read_local_fragment(), one pointer takes the work-item's offset, so all other offsets are
  // constants.
  const int2 first = get_load_coord(thread, 0, INNER_EXTENT(k_major, tile_rows), load_size);
  block += first.y * pitch + first.x;
  UNROLL
  for (int i = 0; i < LOADS_PER_THREAD(tile_rows, load_size); ++i) {
    union {
      SIZED(REAL, LOAD_REALS) vector;
      real reals[LOAD_REALS];
      scalar scalars[LOAD_SIZE];
    } values;
    if (load_size > 1) {
      const LOAD_BITS bits = fragment->vectors[i];
      WIDEN(IN_FORMAT, LOAD_REALS, values.vector, bits);
    } else {
      UNROLL
      for (int j = 0; j < COMPONENT_COUNT; ++j) values.reals[j] = widen_input(fragment->elements[i][j]);
    }
    UNROLL
    for (int j = 0; j < load_size; ++j) values.scalars[j] = conjugate_if(values.scalars[j], conjugate);
    const int2 coord = get_load_coord(0, i, INNER_EXTENT(k_major, tile_rows), load_size);
    write_local(block + coord.y * pitch + coord.x, values.scalars, load_size);
  }
}

// The tile row that is row `item_row` of the `item_rows` that `thread` owns. Adjacent work-items read
// adjacent rows of a k-major block, and otherwise adjacent vectors of up to 16 bytes.
INLINE int get_tile_row(int item_row, int thread, int thread_count, int item_rows, bool k_major) {
  const int vector_rows = k_major ? 1 : MIN(item_rows, SCALARS_PER_16_BYTES);
  return (item_row / vector_rows * thread_count + thread) * vector_rows + item_row % vector_rows;
}

// Reads fragment[i][k_offset], the work-item's row i at k_index + k_offset in its slice. For a k-major block,
// the call with k_offset == 0 reads all SCALARS_PER_16_BYTES offsets.
INLINE void read_local_fragment(scalar fragment[][SCALARS_PER_16_BYTES], local const scalar* block, int pitch,
                                int k_index, int k_offset, int thread, int slice, int tile_rows,
                                int item_rows, bool k_major) {
  const int vector_rows = k_major ? 1 : MIN(item_rows, SCALARS_PER_16_BYTES);
  block += k_major ? thread * pitch + slice * SCALARS_PER_16_BYTES
                   : slice * SCALARS_PER_16_BYTES * pitch + thread * vector_rows;
  UNROLL
  for (int i = 0; i < item_rows; i += vector_rows) {
    const int row = get_tile_row(i, 0, tile_rows / item_rows, item_rows, k_major);
    if (k_major) {
      if (k_offset == 0) read_local(fragment[i], block + row * pitch + k_index, SCALARS_PER_16_BYTES);
    } else {
      scalar values[SCALARS_PER_16_BYTES];
      read_local(values, block + (k_index + k_offset) * pitch + row, vector_rows);
      UNROLL
      for (int j = 0; j < vector_rows; ++j) fragment[i + j][k_offset] = values[j];
    }
  }
}

// Adds the product of the two blocks in `stage` to the accumulators.
INLINE void multiply_blocks(scalar accumulators[ITEM_M][ITEM_N], local const scalar* stage,
                            thread_coord coord) {
  UNROLL
  for (int k_index = 0; k_index < TILE_K; k_index += K_SLICES * SCALARS_PER_16_BYTES) {
    scalar a[ITEM_M][SCALARS_PER_16_BYTES], b[ITEM_N][SCALARS_PER_16_BYTES];
    UNROLL
    for (int k_offset = 0; k_offset < SCALARS_PER_16_BYTES; ++k_offset) {
      read_local_fragment(a, stage, A_PITCH, k_index, k_offset, coord.m, coord.slice, TILE_M, ITEM_M,
                          A_K_MAJOR);
      read_local_fragment(b, stage + A_BLOCK_SIZE, B_PITCH, k_index, k_offset, coord.n, coord.slice, TILE_N,
                          ITEM_N, B_K_MAJOR);
      UNROLL
      for (int i = 0; i < ITEM_M; ++i) {
        UNROLL
        for (int j = 0; j < ITEM_N; ++j) {
          // In serpentine order, each product reuses an operand of the previous one.
          const int col = i % 2 ? ITEM_N - 1 - j : j;
          accumulators[i][col] = multiply_add(a[i][k_offset], b[col][k_offset], accumulators[i][col]);
        }
      }
    }
  }
}

// Writes ITEM_ROWS_PER_PASS rows of the work-item's accumulators to local memory.
INLINE void stage_accumulators(local scalar* staging, scalar accumulators[][ITEM_N], thread_coord coord) {
  const int vector_cols = B_K_MAJOR ? 1 : MIN(ITEM_N, SCALARS_PER_16_BYTES);
  UNROLL
  for (int i = 0; i < ITEM_ROWS_PER_PASS; ++i) {
    local scalar* row =
        staging +
        (coord.slice * STAGING_ROWS + get_tile_row(i, coord.m, THREADS_M, ITEM_M, A_K_MAJOR)) * STAGING_PITCH;
    UNROLL
    for (int j = 0; j < ITEM_N; j += vector_cols)
      write_local(row + get_tile_row(j, coord.n, THREADS_N, ITEM_N, B_K_MAJOR), accumulators[i] + j,
                  vector_cols);
  }
}

// Sums the slices of the staged rows and applies the epilogue, with adjacent work-items along C's rows.
INLINE void store_staged_rows(const epilogue_params params, local const scalar* staging, int first_row,
                              uint thread) {
  const int threads_per_row = MIN(TILE_N / PACKET_SIZE, THREADS_PER_TILE),
            row_step = THREADS_PER_TILE / threads_per_row,
            packet_count = MAX(MIN(STAGING_ROWS / row_step, PACKET_BATCH), 1);
  NO_UNROLL
  for (int col = thread % threads_per_row * PACKET_SIZE; col < TILE_N; col += threads_per_row * PACKET_SIZE) {
    NO_UNROLL
    for (int row = thread / threads_per_row; row < STAGING_ROWS; row += row_step * packet_count) {
      packet sums[PACKET_BATCH] = {0};
      UNROLL
      for (int i = 0; i < packet_count; ++i) {
        UNROLL
        for (int slice = 0; slice < K_SLICES; ++slice) {
          union {
            packet vector;
            scalar scalars[PACKET_SIZE];
          } term;
          read_local(term.scalars,
                     staging + (slice * STAGING_ROWS + row + i * row_step) * STAGING_PITCH + col,
                     PACKET_SIZE);
          sums[i] = slice == 0 ? term.vector : sums[i] + term.vector;
        }
      }
      apply_epilogue(params, first_row + row, col, row_step, packet_count, sums);
    }
  }
}

#if IN_PLACE
// An input aliases C, so this replaces recompute_nan_packets() and runs before any element is stored.
INLINE void recompute_nan_accumulators(epilogue_params* params, scalar accumulators[ITEM_M][ITEM_N],
                                       thread_coord coord) {
  scalar total = 0;
  UNROLL
  for (int i = 0; i < ITEM_M * ITEM_N; ++i) total += accumulators[i / ITEM_N][i % ITEM_N];
  params->recompute_nan = false;
  NO_UNROLL
  for (int i = 0; i < ITEM_M * ITEM_N && has_nan(total); ++i) {
    const int row = get_tile_row(i / ITEM_N, coord.m, THREADS_M, ITEM_M, A_K_MAJOR),
              col = get_tile_row(i % ITEM_N, coord.n, THREADS_N, ITEM_N, B_K_MAJOR);
    const scalar recomputed = row < params->row_end && col < params->col_end
                                  ? recompute_accumulator(params, row, col, coord.slice, K_SLICES)
                                  : 0;
    // A variable index would move the accumulators from registers to the stack.
    UNROLL
    for (int j = 0; j < ITEM_M * ITEM_N; ++j)
      accumulators[j / ITEM_N][j % ITEM_N] = j == i ? recomputed : accumulators[j / ITEM_N][j % ITEM_N];
  }
}
#endif

KERNEL(THREADS_PER_TILE* TILES_PER_GROUP) void gemm(GEMM_PARAMETERS) {
  local uint4 memory[TILES_PER_GROUP * LOCAL_SIZE_PER_TILE / SCALARS_PER_16_BYTES];
  const uint thread = (uint)get_local_id(0) % THREADS_PER_TILE,
             tile_in_group = TILES_PER_GROUP == 1 ? 0 : (uint)get_local_id(0) / THREADS_PER_TILE;
  local scalar* tile_memory = (local scalar*)memory + tile_in_group * LOCAL_SIZE_PER_TILE;
  // Pairs of adjacent work-items share a row or a column, so that local memory can broadcast to them.
  const uint pair_size = MIN(THREADS_M, 2), thread_in_slice = thread % (THREADS_M * THREADS_N);
  // This hides the range of `coord` from the compiler, which would otherwise OR constant offsets into
  // addresses instead of folding them into the loads.
  const int opaque_zero = args.k >> 31;
  const thread_coord coord = {
      thread_in_slice % pair_size + thread_in_slice / (pair_size * THREADS_N) * pair_size + opaque_zero,
      thread_in_slice / pair_size % THREADS_N + opaque_zero, thread / (THREADS_M * THREADS_N)};
  // Work-items beyond the last work tile repeat it, so that they reach the barriers. With TILES_PER_GROUP > 1
  // there are no split-K tiles, and all tiles of a work-group iterate over the launch's k.
  const uint work_index = get_group_id(0) * TILES_PER_GROUP + tile_in_group;
  const uint work_tile_count = get_scheduled_tile_count(args, workspace);
  // A work-group beyond the end of a tile list gets an empty tile. PoCL miscompiles a return before barriers.
  const bool is_unlisted = has_tile_list(args) && work_index >= work_tile_count;
  const work_tile work = get_work_tile(
      args, is_unlisted ? 0 : get_scheduled_index(args, workspace, min(work_index, work_tile_count - 1)));
  const int k_extent = TILES_PER_GROUP > 1 ? args.k : is_unlisted ? 0 : work.k_end - work.k_begin;
  const gemm_inputs inputs = GET_ENTRY_INPUTS(work.entry);
  gemm_inputs origins = inputs;
  origins.a += get_element_offset(args.a, A_K_MAJOR, work.row, work.k_begin);
  origins.b += get_element_offset(args.b, B_K_MAJOR, work.col, work.k_begin);

  scalar accumulators[ITEM_M][ITEM_N];
  UNROLL
  for (int i = 0; i < ITEM_M * ITEM_N; ++i) accumulators[i / ITEM_N][i % ITEM_N] = 0;
  global_fragment next_a, next_b;
  load_fragments(&next_a, &next_b, args, work, inputs, origins, work.k_begin, !is_unlisted, thread);
  NO_UNROLL
  for (int k_offset = 0; k_offset < k_extent; k_offset += TILE_K) {
    local scalar* stage = tile_memory + (uint)k_offset / TILE_K % STAGES * (A_BLOCK_SIZE + B_BLOCK_SIZE);
    store_fragment_to_local(stage, A_PITCH, &next_a, args.a.conjugate, thread, A_BLOCK_SHAPE);
    store_fragment_to_local(stage + A_BLOCK_SIZE, B_PITCH, &next_b, args.b.conjugate, thread, B_BLOCK_SHAPE);
    origins.a += get_element_offset(args.a, A_K_MAJOR, 0, TILE_K);
    origins.b += get_element_offset(args.b, B_K_MAJOR, 0, TILE_K);
    load_fragments(&next_a, &next_b, args, work, inputs, origins, work.k_begin + k_offset + TILE_K,
                   k_offset + TILE_K < k_extent, thread);
    // The barrier follows the loads. Otherwise compilers sink them to where nothing hides their latency.
    barrier(CLK_LOCAL_MEM_FENCE);
    multiply_blocks(accumulators, stage, coord);
    if (STAGES == 1) barrier(CLK_LOCAL_MEM_FENCE);
  }

  DECLARE_EPILOGUE_PARAMS(params, work);
  if (work_index >= work_tile_count) params.row_end = 0;
#if IN_PLACE
  recompute_nan_accumulators(&params, accumulators, coord);
  barrier(CLK_GLOBAL_MEM_FENCE);
#endif
  UNROLL
  for (int pass = 0; pass < ITEM_M / ITEM_ROWS_PER_PASS; ++pass) {
    barrier(CLK_LOCAL_MEM_FENCE);
    stage_accumulators(tile_memory, accumulators + pass * ITEM_ROWS_PER_PASS, coord);
    barrier(CLK_LOCAL_MEM_FENCE);
    store_staged_rows(params, tile_memory, pass * STAGING_ROWS, thread);
  }

#if PTX && TILES_PER_GROUP == 1
  if (work.split_k_tile_index >= 0 && args.reduce_lane_count == 0 && !is_unlisted &&
      is_last_group_arrival(counters + work.split_k_tile_index, args.split_count, (local int*)memory))
    reduce_split_k_partials(args, params, get_partial_tile(args, workspace, work.split_k_tile_index, 0), 0, 0,
                            TILE_M, TILE_N, thread, THREADS_PER_TILE);
#endif
}
#if 0
)CL" "#endif\n"
#endif
