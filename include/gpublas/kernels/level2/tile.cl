#ifdef __cplusplus
R"CL(#if 1
#line 4 "level2/tile.cl"
#endif
// Maps a work-group of a tiled product or a rank update to its tile, on any device.
// Defines: GROUP_SIZE (1 on a CPU).

typedef struct {
  int entry, block, segment;
  int2 outer_range, inner_range;
} work_tile;

INLINE work_tile get_work_tile(const level2_args args, uint index) {
  work_tile tile;
  tile.segment = index % args.segment_count;
  tile.block = index / args.segment_count % args.block_count;
  // CPU drivers give each core a range of consecutive work-groups, so the long and the short blocks of a
  // triangle alternate.
  if (GROUP_SIZE == 1) tile.block = tile.block % 2 ? args.block_count - 1 - tile.block / 2 : tile.block / 2;
  tile.entry = index / args.segment_count / args.block_count;
  tile.outer_range = get_block_outer_range(args, tile.block);
  const int2 range = get_block_inner_range(args, tile.block);
  const int first = (int)min(range.x + (long)tile.segment * args.segment_size, (long)max(range.x, range.y));
  tile.inner_range = (int2)(first, first + min(args.segment_size, range.y - first));
  return tile;
}

INLINE int2 intersect_ranges(int2 range, int2 limits) {
  return (int2)(max(range.x, limits.x), min(range.y, limits.y));
}
#if 0
)CL" "#endif\n"
#endif
