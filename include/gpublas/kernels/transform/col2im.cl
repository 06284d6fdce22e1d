#ifdef __cplusplus
R"CL(#if 1
#line 4 "transform/col2im.cl"
#endif
// col2im on a GPU. Each work-item computes one element of the image.
// Needs col2im_args.cl and the define GROUP_SIZE.
COL2IM_KERNEL {
  const long thread_index = (long)get_group_id(0) * GROUP_SIZE + get_local_id(0);
  const int inner_size = args.image.k_major ? args.image.k_extent : args.image.rows,
            outer_size = args.image.k_major ? args.image.rows : args.image.k_extent;
  const long batch_outer = thread_index / inner_size;
  if (batch_outer >= (long)outer_size * args.image.entry_count) return;
  const int entry = batch_outer / outer_size, inner = thread_index - batch_outer * inner_size,
            outer = batch_outer - (long)entry * outer_size;
  const int pixel = args.image.k_major ? outer : inner, channel = args.image.k_major ? inner : outer;
  const axis y = args.axes.y, x = args.axes.x;
  const int pixel_y = pixel / x.pixels, pixel_x = pixel - pixel_y * x.pixels;
  columns += get_entry_offset(args.columns, table, entry);
  image += get_entry_offset(args.image, table, entry) + get_storage_offset(args.image, pixel, channel);

  scalar sum = 0;
  for (uint tap_y = 0; tap_y < y.taps.value; ++tap_y) {
    const int position_y = find_window_position(y, pixel_y, tap_y);
#pragma unroll 4
    for (uint tap_x = 0; tap_x < x.taps.value; ++tap_x) {
      const int position_x = find_window_position(x, pixel_x, tap_x);
      const int tap = (channel * y.taps.value + tap_y) * x.taps.value + tap_x;
      sum += widen_element(load_element_if(
          position_y >= 0 && position_x >= 0,
          columns + get_storage_offset(args.columns, position_y * x.windows.value + position_x, tap)));
    }
  }
  store_sum(args, image, sum, COEFFICIENT(beta, entry));
}
#if 0
)CL" "#endif\n"
#endif
