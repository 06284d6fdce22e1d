#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tile_scheduler.cl"
#endif
// The tile scheduler, which maps a work index to a work tile: one tile of C and one range of k.
//
// Defines: TILE_LIST (1: the launch may have a tile list), C_TRIANGLE (1: only C's stored diagonals are
// computed) and STRUCTURED_OPERAND (the input that may have structural zeros, as one of the following).
#define OPERAND_NONE 0
#define OPERAND_A 1
#define OPERAND_B 2

// Rasterization groups are this many rows of tiles high.
#define RASTER_GROUP_SIZE 16

typedef struct {
  int entry, m, n, k;  // the problem: its batch entry and its sizes
  int row, col;        // the tile's origin in C
  int k_begin, k_end;
  int split_k_tile_index, split_index;  // -1 and 0 for a data-parallel tile
} work_tile;

INLINE uint get_work_tile_count(const gemm_args args) {
  return args.data_parallel_tile_count + args.split_k_tile_count * args.split_count;
}

// A launch with a tile list computes only the listed work tiles. An earlier launch writes the list: its
// length, and then the work indices.
INLINE bool has_tile_list(const gemm_args args) { return TILE_LIST && args.tile_list_offset >= 0; }

INLINE uint get_scheduled_tile_count(const gemm_args args, global const uchar* workspace) {
  return has_tile_list(args) ? *(global const uint*)(workspace + args.tile_list_offset)
                             : get_work_tile_count(args);
}

// The work index at `position`, which is less than get_scheduled_tile_count().
INLINE uint get_scheduled_index(const gemm_args args, global const uchar* workspace, uint position) {
  return has_tile_list(args) ? ((global const uint*)(workspace + args.tile_list_offset))[1 + position]
                             : position;
}

INLINE bool has_triangular_input(const gemm_args args) {
  return STRUCTURED_OPERAND != OPERAND_NONE &&
         (STRUCTURED_OPERAND == OPERAND_A ? args.a.structure : args.b.structure) == TRIANGULAR;
}

// The range of k outside which all terms are structurally zero, for the block of C at (row, col) in work's
// problem.
INLINE int2 get_nonzero_k_range(const gemm_args args, const work_tile work, int row, int row_count, int col,
                                int col_count) {
  if (!has_triangular_input(args)) return (int2)(0, work.k);
  const int2 k_range = STRUCTURED_OPERAND == OPERAND_A ? get_stored_k_range(args.a, row, row_count)
                                                       : get_stored_k_range(args.b, col, col_count);
  return (int2)(k_range.x, min(k_range.y, work.k));
}

// The range of columns in which C stores elements of the rows [row, row + row_count).
INLINE int2 get_stored_col_range(const gemm_args args, const work_tile work, int row, int row_count) {
  return C_TRIANGLE ? get_stored_k_range(args.c, row, row_count) : (int2)(0, work.n);
}

// get_rasterized_tile_coord() for a triangle, whose first row has `width` tiles and each later row
// `width_increment` more. In each rasterization group the rectangular part precedes the triangular remainder.
INLINE uint2 get_triangle_tile_coord(uint tile_index, uint row_count, uint width, uint width_increment) {
  const uint group_rows = RASTER_GROUP_SIZE, remainder_steps = group_rows * (group_rows - 1) / 2;
  uint first_row = 0, row = 1;
  for (; tile_index >= group_rows * width + remainder_steps * width_increment;
       first_row += group_rows, width += group_rows * width_increment)
    tile_index -= group_rows * width + remainder_steps * width_increment;
  const uint height = min(group_rows, row_count - first_row);
  if (tile_index < height * width) return (uint2)(tile_index / height, first_row + tile_index % height);
  for (tile_index -= height * width; tile_index >= row * width_increment; ++row)
    tile_index -= row * width_increment;
  return (uint2)(width + tile_index, first_row + row);
}

// The (column, row), in tiles, of tile `tile_index` of a batch entry.
INLINE uint2 get_tile_coord(const gemm_args args, uint tile_index) {
  const uint2 tile_counts = (uint2)(args.tile_count_n, args.tile_count_m);
  const bool is_upper = C_TRIANGLE && args.c.lower_bandwidth == 0;
  if (C_TRIANGLE && args.triangle_tile_count > 0) {
    // Rows of the enumeration are as high as the tile's longer side, and the shortest row comes first.
    const bool transposed = args.tile_n > args.tile_m, reversed = is_upper != transposed;
    const uint2 size = transposed ? tile_counts.yx : tile_counts;
    const uint width_increment = transposed ? args.tile_n / args.tile_m : args.tile_m / args.tile_n;
    uint2 coord = get_triangle_tile_coord(
        tile_index, size.y, reversed ? size.x - (size.y - 1) * width_increment : width_increment,
        width_increment);
    if (reversed) coord = size - 1 - coord;
    return transposed ? coord.yx : coord;
  }
  // The tiles with the longest range of k come first.
  if (has_triangular_input(args)) {
    const uint2 size = STRUCTURED_OPERAND == OPERAND_A ? tile_counts : tile_counts.yx;
    uint2 coord = get_rasterized_tile_coord(tile_index, size.y, size.x, 8);
    if ((STRUCTURED_OPERAND == OPERAND_A ? args.a.upper_bandwidth : args.b.upper_bandwidth) == 0)
      coord.y = size.y - 1 - coord.y;
    return STRUCTURED_OPERAND == OPERAND_A ? coord : coord.yx;
  }
  const uint2 coord = get_rasterized_tile_coord(tile_index, tile_counts.y, tile_counts.x, RASTER_GROUP_SIZE);
  return is_upper ? (uint2)(tile_counts.x - 1 - coord.x, coord.y) : coord;
}

// `work_index` is less than get_work_tile_count().
INLINE work_tile get_work_tile(const gemm_args args, uint work_index) {
  work_tile work = {0, args.m, args.n, args.k, 0, 0, 0, args.k, -1, 0};
  uint tile_index = work_index;
  if (work_index >= (uint)args.data_parallel_tile_count) {
    work.split_index = (work_index - args.data_parallel_tile_count) / args.split_k_tile_count;
    work.split_k_tile_index =
        work_index - args.data_parallel_tile_count - work.split_index * args.split_k_tile_count;
    work.k_begin = work.split_index * args.k_per_split;
    work.k_end = work.k_begin + min(args.k_per_split, work.k - work.k_begin);
    tile_index = args.data_parallel_tile_count + work.split_k_tile_index;
  }
  const uint tiles_per_entry = C_TRIANGLE && args.triangle_tile_count > 0
                                   ? args.triangle_tile_count
                                   : args.tile_count_m * args.tile_count_n;
  work.entry = tile_index;
  if (tiles_per_entry > 1) {
    work.entry = args.c.entry_count == 1 ? 0 : tile_index / tiles_per_entry;
    const uint2 coord = get_tile_coord(args, tile_index - work.entry * tiles_per_entry);
    work.row = coord.y * args.tile_m;
    work.col = coord.x * args.tile_n;
  }
  if (has_triangular_input(args)) {  // such a product has no split-K tiles
    const int2 k_range = get_nonzero_k_range(args, work, work.row, args.tile_m, work.col, args.tile_n);
    work.k_begin = k_range.x / args.block_k * args.block_k;
    work.k_end = k_range.y;
  }
  return work;
}

// The work tile at `position`, for persistent work-groups, which step by the number of groups. With a
// triangular input the work tiles get shorter, so odd waves run in reverse to balance the load.
INLINE work_tile get_persistent_work_tile(const gemm_args args, global const uchar* workspace,
                                          uint position) {
  const uint group_count = get_num_groups(0), wave = position / group_count;
  if (has_triangular_input(args) && wave % 2 == 1)
    position = min((wave + 1) * group_count, get_scheduled_tile_count(args, workspace)) - 1 -
               (position - wave * group_count);
  return get_work_tile(args, get_scheduled_index(args, workspace, position));
}
#if 0
)CL" "#endif\n"
#endif
