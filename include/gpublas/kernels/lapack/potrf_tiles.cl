#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf_tiles.cl"
#endif
// Factors a panel in one launch, left-looking on square tiles. A work-group sums a tile's products from the
// earlier columns, and then factors the tile, or solves it with the tile on the diagonal.
//
// Either a work-group takes all tiles of one entry in turn, or, with PTX, the work-groups are cooperative:
// they take tiles from a counter, column by column. A tile depends only on tiles that were taken before it,
// whose work-groups already run, so every wait ends. Tiles are read and published in slabs of half their
// width.
//
// The panel's width is a multiple of TILE_ORDER, unless it is square.
// Defines: those of potrf_tile_product.cl; K_MAJOR, 1 if rows are contiguous. GROUP_SIZE must be
// THREAD_COUNT.
#define SLAB_WIDTH (TILE_ORDER / 2)
#define BLOCKS_PER_SLAB (SLAB_WIDTH / BLOCK_WIDTH)
#define VECTORS_PER_SLAB_ROW (SLAB_WIDTH / SCALARS_PER_16_BYTES)
#define VECTORS_PER_THREAD (TILE_ORDER * VECTORS_PER_SLAB_ROW / THREAD_COUNT)
#define BLOCK_PITCH (BLOCK_WIDTH + SCALARS_PER_16_BYTES)
// It takes tiles and publishes slabs, because it solves no row.
#define SCHEDULER_THREAD (THREAD_COUNT - 1)

typedef struct {
  scalar tile[TILE_ORDER * PITCH];             // A, and from the left L
  scalar operands[TILE_ORDER * PITCH];         // a slab of each factor of a product, or the diagonal tile
  scalar residuals[TILE_ORDER * BLOCK_PITCH];  // the block that is solved next
  scalar reciprocals[SLAB_WIDTH];              // of the diagonal of a slab
  uint messages[4];                            // two rows' progress, and the index of the next tile
} tile_storage;

// A work-item moves vectors of 16 bytes along the rows of a slab: the one at `coord`, as (column, row), and
// every `step` from there. Adjacent work-items follow the contiguous dimension. Strides count real
// components.
typedef struct {
  int2 coord, step;
  long row_stride, col_stride;
} slab_mapping;

#define FOR_EACH_VECTOR(i, position, pointer, mapping)                                \
  int2 position = (mapping)->coord;                                                   \
  pointer += position.y * (mapping)->row_stride + position.x * (mapping)->col_stride; \
  UNROLL                                                                              \
  for (int i = 0; i < VECTORS_PER_THREAD; ++i, position += (mapping)->step,           \
           pointer += (mapping)->step.y * (mapping)->row_stride + (mapping)->step.x * (mapping)->col_stride)

// A slab has `row_count` rows. If `is_triangular`, it lies `first_col` columns into a tile on the diagonal.
INLINE bool is_in_slab(int2 position, int lane, int row_count, bool is_triangular, int first_col) {
  return position.y < row_count && (!is_triangular || first_col + position.x + lane <= position.y);
}

INLINE void load_slab(scalar fragment[VECTORS_PER_THREAD][SCALARS_PER_16_BYTES],
                      global const input_storage_t* source, const slab_mapping* mapping, int row_count,
                      bool is_triangular, int first_col) {
  FOR_EACH_VECTOR(i, position, source, mapping) {
    UNROLL
    for (int lane = 0; lane < SCALARS_PER_16_BYTES; ++lane)
      fragment[i][lane] =
          widen_element(load_element_if(is_in_slab(position, lane, row_count, is_triangular, first_col),
                                        source + lane * mapping->col_stride));
  }
}

INLINE void store_slab_to_local(local scalar* target,
                                scalar fragment[VECTORS_PER_THREAD][SCALARS_PER_16_BYTES],
                                const slab_mapping* mapping) {
  target += mapping->coord.y * PITCH + mapping->coord.x;
  UNROLL
  for (int i = 0; i < VECTORS_PER_THREAD; ++i)
    write_local(target + i * (mapping->step.y * PITCH + mapping->step.x), fragment[i], SCALARS_PER_16_BYTES);
}

INLINE void store_slab_to_global(global output_storage_t* target, local const scalar* source,
                                 const slab_mapping* mapping, int row_count, bool is_triangular,
                                 int first_col) {
  FOR_EACH_VECTOR(i, position, target, mapping) {
    scalar values[SCALARS_PER_16_BYTES];
    read_local(values, source + position.y * PITCH + position.x, SCALARS_PER_16_BYTES);
    UNROLL
    for (int lane = 0; lane < SCALARS_PER_16_BYTES; ++lane)
      if (is_in_slab(position, lane, row_count, is_triangular, first_col))
        write_full_packet(target + lane * mapping->col_stride, values[lane]);
  }
}

// One tile of one entry. A row of tiles has one counter of progress: the number of its slabs that are stored.
typedef struct {
  global output_storage_t *rows,
      *pivot_rows;  // column 0 of its rows, and of those of the diagonal tile above
  global uint *progress, *pivot_progress;
  int row_count, pivot_row_count, first_slab;
  bool is_diagonal, is_cooperative;
} work_tile;

// Waits until both counters exceed `slab`, and returns the smaller. Two calls need a barrier between them.
INLINE uint wait_for_slab(const work_tile* work, global const uint* first, global const uint* second,
                          uint slab, local uint* messages) {
#if PTX
  if (work->is_cooperative) {
    const uint thread_index = get_local_id(0);
    if (thread_index == 0 || thread_index == 32)
      messages[thread_index / 32] = wait_until_greater(thread_index == 0 ? first : second, slab);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return min(messages[0], messages[1]);
  }
#endif
  return INT_MAX;
}

// A barrier must separate this from the stores of the slabs.
INLINE void publish_slabs(const work_tile* work, uint slab_count) {
#if PTX
  if (work->is_cooperative && get_local_id(0) == SCHEDULER_THREAD) store_release(work->progress, slab_count);
#endif
}

// Moves `sums` into the tile. Each work-item accesses only the elements of its own fragments.
INLINE void subtract_sums(scalar sums[BLOCK_COUNT][FRAGMENT_SIZE], local tile_storage* storage) {
  UNROLL
  for (int i = 0; i < BLOCK_COUNT * FRAGMENT_SIZE; ++i) {
    const int block = i / FRAGMENT_SIZE;
    const int2 coord = get_fragment_coord(get_local_id(0), i % FRAGMENT_SIZE);
    storage->tile[coord.y * PITCH + block * BLOCK_WIDTH + coord.x] -= sums[block][i % FRAGMENT_SIZE];
    sums[block][i % FRAGMENT_SIZE] = 0;
  }
}

// Adds the products of all columns left of the tile to `sums`. The terms of a diagonal element have one sign,
// so each adds a rounding error of the whole sum: a tile on the diagonal sums one earlier tile at a time.
INLINE void accumulate_products(scalar sums[BLOCK_COUNT][FRAGMENT_SIZE], const work_tile* work,
                                const slab_mapping* mapping, local tile_storage* storage) {
  NO_UNROLL
  for (int slab = 0; slab < work->first_slab;) {
    const uint stored_count =
        wait_for_slab(work, work->progress, work->pivot_progress, slab, storage->messages);
    const int end_slab = min(stored_count, (uint)work->first_slab);
    // Each iteration loads one slab, and multiplies the one before it.
    NO_UNROLL
    for (bool is_first = true;; is_first = false, ++slab) {
      scalar row_fragment[VECTORS_PER_THREAD][SCALARS_PER_16_BYTES],
          pivot_fragment[VECTORS_PER_THREAD][SCALARS_PER_16_BYTES];
      const long offset = slab * SLAB_WIDTH * mapping->col_stride;
      if (slab < end_slab) {
        load_slab(row_fragment, work->rows + offset, mapping, work->row_count, false, 0);
        load_slab(pivot_fragment, work->pivot_rows + offset, mapping, work->pivot_row_count, false, 0);
      }
      NO_UNROLL
      for (int k_index = is_first ? SLAB_WIDTH : 0; k_index < SLAB_WIDTH; k_index += BLOCK_WIDTH)
        multiply_blocks(sums, BLOCK_COUNT, storage->operands + k_index,
                        storage->operands + SLAB_WIDTH + k_index, 0);
      if (work->is_diagonal && !is_first && slab % 2 == 0 && slab < work->first_slab)
        subtract_sums(sums, storage);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (slab == end_slab) break;
      store_slab_to_local(storage->operands, row_fragment, mapping);
      store_slab_to_local(storage->operands + SLAB_WIDTH, pivot_fragment, mapping);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
}

// Copies the slab at `first_col` of the diagonal tile to `operands`, and inverts its diagonal.
INLINE void load_pivot_slab(const work_tile* work, const slab_mapping* mapping, int first_col,
                            local tile_storage* storage) {
  global const input_storage_t* source =
      work->pivot_rows + (work->first_slab * SLAB_WIDTH + first_col) * mapping->col_stride;
  const int index = get_local_id(0) % SLAB_WIDTH;
  const real root = source[(first_col + index) * mapping->row_stride + index * mapping->col_stride];
  scalar fragment[VECTORS_PER_THREAD][SCALARS_PER_16_BYTES];
  load_slab(fragment, source, mapping, TILE_ORDER, true, first_col);
  if (get_local_id(0) < SLAB_WIDTH) storage->reciprocals[index] = make_scalar(divide_reals(1, root));
  store_slab_to_local(storage->operands + first_col, fragment, mapping);
}

// x = x L^-H, for a diagonal block L.
INLINE void solve_row(scalar x[BLOCK_WIDTH], local const scalar* block, local const scalar* reciprocals) {
  scalar inverse_roots[BLOCK_WIDTH], row[BLOCK_WIDTH];
  read_local(inverse_roots, reciprocals, BLOCK_WIDTH);
  UNROLL
  for (int j = 0; j < BLOCK_WIDTH; ++j) {
    read_local(row, block + j * PITCH, BLOCK_WIDTH);
    UNROLL
    for (int i = 0; i < j; ++i) x[j] = multiply_add(-x[i], conjugate_if(row[i], true), x[j]);
    x[j] *= get_real_part(inverse_roots[j]);
  }
}

// Solves or factors the tile block by block, and stores it. Each solved block adds its products to `sums`,
// which shift left. Work-item 0 returns the order in the tile of the first pivot that is not positive, or 0.
INLINE int finish_tile(scalar sums[BLOCK_COUNT][FRAGMENT_SIZE], const work_tile* work,
                       const slab_mapping* mapping, local tile_storage* storage) {
  const int thread_index = get_local_id(0), col_count = work->pivot_row_count;
  local const scalar* pivot_tile = work->is_diagonal ? storage->tile : storage->operands;
  uint stored_count = 0;
  int failed_order = 0;
  NO_UNROLL
  for (int col = 0; col < col_count; col += BLOCK_WIDTH) {
    const int slab = work->first_slab + col / SLAB_WIDTH, slab_col = col / SLAB_WIDTH * SLAB_WIDTH,
              next_col = col + BLOCK_WIDTH;
    UNROLL
    for (int i = 0; i < FRAGMENT_SIZE; ++i) {
      const int2 coord = get_fragment_coord(thread_index, i);
      storage->residuals[coord.y * BLOCK_PITCH + coord.x] =
          storage->tile[coord.y * PITCH + col + coord.x] - sums[0][i];
      UNROLL
      for (int block = 1; block < BLOCK_COUNT; ++block) sums[block - 1][i] = sums[block][i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (col == SLAB_WIDTH) publish_slabs(work, slab);
    if (!work->is_diagonal && col == slab_col) {
      if (stored_count <= (uint)slab)
        stored_count =
            wait_for_slab(work, work->pivot_progress, work->pivot_progress, slab, storage->messages);
      load_pivot_slab(work, mapping, col, storage);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread_index < TILE_ORDER) {
      scalar x[BLOCK_WIDTH];
      read_local(x, storage->residuals + thread_index * BLOCK_PITCH, BLOCK_WIDTH);
      if (work->is_diagonal) {
        const int positive_count = factor_row(x, BLOCK_WIDTH, storage->residuals + col * BLOCK_PITCH,
                                              BLOCK_PITCH, thread_index - col);
        if (failed_order == 0 && positive_count < min(col_count - col, BLOCK_WIDTH))
          failed_order = col + positive_count + 1;
      } else {
        solve_row(x, storage->operands + col * PITCH + col, storage->reciprocals + col - slab_col);
      }
      write_local(storage->tile + thread_index * PITCH + col, x, BLOCK_WIDTH);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (next_col == SLAB_WIDTH || next_col >= col_count)
      store_slab_to_global(work->rows + slab * SLAB_WIDTH * mapping->col_stride, storage->tile + slab_col,
                           mapping, work->row_count, work->is_diagonal, slab_col);
    if (next_col < col_count)
      multiply_blocks(sums, BLOCKS_PER_SLAB - 1, storage->tile + col, pivot_tile + col, next_col);
    if (next_col + SLAB_WIDTH - BLOCK_WIDTH < col_count)
      multiply_blocks(sums + BLOCKS_PER_SLAB - 1, BLOCKS_PER_SLAB, storage->tile + col, pivot_tile + col,
                      col + SLAB_WIDTH);
  }
  return failed_order;
}

// The index of the work-group's next tile, among the `tile_count` of all entries. Entries are interleaved.
// `counters` has the index of the next tile, and then the progress of each entry's rows of tiles.
INLINE uint take_tile(const potrf_args args, uint iteration, uint tile_count, global uint* counters,
                      local uint* messages) {
#if PTX
  if (args.is_cooperative) {
    if (get_local_id(0) == SCHEDULER_THREAD)
      messages[2] = atomic_increment_wrap(counters, tile_count + get_num_groups(0));
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return messages[2];
  }
#endif
  return iteration;
}

POTRF_KERNEL {
  local uint4 memory[sizeof(tile_storage) / 16];
  local tile_storage* storage = (local tile_storage*)memory;
  const uint thread_index = get_local_id(0);
  const bool is_cooperative = PTX && args.is_cooperative;
  const uint entry_count = is_cooperative ? args.entry_count : 1,
             tile_rows = (args.a.rows - 1) / TILE_ORDER + 1,
             tile_cols = (args.a.k_extent - 1) / TILE_ORDER + 1,
             tile_count = (tile_rows * tile_cols - tile_cols * (tile_cols - 1) / 2) * entry_count;
  slab_mapping mapping;
  mapping.coord = K_MAJOR
                      ? (int2)(thread_index % VECTORS_PER_SLAB_ROW * SCALARS_PER_16_BYTES,
                               thread_index / VECTORS_PER_SLAB_ROW)
                      : (int2)(thread_index / TILE_ORDER * SCALARS_PER_16_BYTES, thread_index % TILE_ORDER);
  mapping.step = K_MAJOR ? (int2)(0, THREAD_COUNT / VECTORS_PER_SLAB_ROW)
                         : (int2)(THREAD_COUNT / TILE_ORDER * SCALARS_PER_16_BYTES, 0);
  mapping.row_stride = get_element_offset(args.a, K_MAJOR, 1, 0);
  mapping.col_stride = get_element_offset(args.a, K_MAJOR, 0, 1);

  uint index, tile_col = 0, diagonal_index = 0;  // the index in its entry of the first tile of `tile_col`
  NO_UNROLL
  for (uint iteration = 0;
       (index = take_tile(args, iteration, tile_count, counters, storage->messages)) < tile_count;
       ++iteration) {
    const uint entry = is_cooperative ? index % entry_count : get_group_id(0),
               tile_index = index / entry_count;
    for (; tile_index - diagonal_index >= tile_rows - tile_col; ++tile_col)
      diagonal_index += tile_rows - tile_col;
    const uint tile_row = tile_col + tile_index - diagonal_index;
    global output_storage_t* matrix = a + get_entry_offset(args.a, table, entry);
    global uint* progress = counters + 1 + entry * tile_rows;
    const work_tile work = {matrix + tile_row * TILE_ORDER * mapping.row_stride,
                            matrix + tile_col * TILE_ORDER * mapping.row_stride,
                            progress + tile_row,
                            progress + tile_col,
                            min(args.a.rows - (int)tile_row * TILE_ORDER, TILE_ORDER),
                            min(args.a.rows - (int)tile_col * TILE_ORDER, TILE_ORDER),
                            2 * tile_col,
                            tile_row == tile_col,
                            is_cooperative};

    scalar fragments[2][VECTORS_PER_THREAD][SCALARS_PER_16_BYTES], sums[BLOCK_COUNT][FRAGMENT_SIZE];
    UNROLL
    for (int slab = 0; slab < 2; ++slab)
      load_slab(fragments[slab], work.rows + (work.first_slab + slab) * SLAB_WIDTH * mapping.col_stride,
                &mapping, work.row_count, work.is_diagonal, slab * SLAB_WIDTH);
    UNROLL
    for (int slab = 0; slab < 2; ++slab)
      store_slab_to_local(storage->tile + slab * SLAB_WIDTH, fragments[slab], &mapping);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int i = 0; i < BLOCK_COUNT * FRAGMENT_SIZE; ++i) sums[i / FRAGMENT_SIZE][i % FRAGMENT_SIZE] = 0;

    accumulate_products(sums, &work, &mapping, storage);
    const int failed_order = finish_tile(sums, &work, &mapping, storage);
    // Each diagonal tile follows the one before it, so the first failure is kept.
    if (thread_index == 0 && work.is_diagonal) {
      global long* entry_info = get_entry_info(args, info, entry);
      const long first_row = args.first_row + tile_col * TILE_ORDER;
      if (first_row == 0) {
        *entry_info = failed_order;
      } else if (failed_order != 0 && *entry_info == 0) {
        *entry_info = first_row + failed_order;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    publish_slabs(&work, work.first_slab + 2);
  }
  // All other work-groups have found that no tile is left.
  if (is_cooperative && index == tile_count + get_num_groups(0) - 1)
    for (uint i = thread_index; i < entry_count * tile_rows; i += THREAD_COUNT) counters[1 + i] = 0;
}
#if 0
)CL" "#endif\n"
#endif
