#ifdef __cplusplus
R"CL(#if 1
#line 4 "transform/col2im_cpu.cl"
#endif
// col2im on a CPU. Each work-item computes one row of one channel, CHUNK_SIZE pixels at a time.
// Needs col2im_args.cl, and GROUP_SIZE defined as 1.
#define CHUNK_SIZE 512

// Adds one tap of a row of window positions to `sums`, which are those of `pixel_count` pixels from
// `first_pixel` on. In `source`, consecutive positions are `source_step` components apart.
INLINE void add_tap(const axis x, int tap, global const input_storage_t* source, long source_step,
                    int first_pixel, int pixel_count, scalar* sums) {
  const int start = x.origin + tap * x.step - first_pixel, stride = x.stride.value;
  const int begin = fast_divide(max(stride - 1 - start, 0), x.stride),
            end = min(fast_divide(max(pixel_count + stride - 1 - start, 0), x.stride), (int)x.windows.value);
  if (stride == 1 && source_step == COMPONENT_COUNT) {
#pragma clang loop vectorize_width(8) interleave_count(1)
    for (long position = begin; position < end; ++position)
      sums[start + position] += widen_element(load_element_if(true, source + position * COMPONENT_COUNT));
  } else {
    NO_VECTORIZE
    for (long position = begin; position < end; ++position)
      sums[start + position * stride] +=
          widen_element(load_element_if(true, source + position * source_step));
  }
}

COL2IM_KERNEL {
  const axis y = args.axes.y, x = args.axes.x;
  const long batch_channel = get_group_id(0) / y.pixels;
  const int pixel_y = get_group_id(0) % y.pixels, entry = batch_channel / args.image.k_extent,
            channel = batch_channel % args.image.k_extent;
  const scalar beta = COEFFICIENT(beta, entry);
  columns += get_entry_offset(args.columns, table, entry);
  image += get_entry_offset(args.image, table, entry);
  for (int first_pixel = 0; first_pixel < x.pixels; first_pixel += CHUNK_SIZE) {
    const int pixel_count = min(CHUNK_SIZE, x.pixels - first_pixel);
    scalar sums[CHUNK_SIZE];
    for (int i = 0; i < pixel_count; ++i) sums[i] = 0;
    for (uint tap_y = 0; tap_y < y.taps.value; ++tap_y) {
      const int position_y = find_window_position(y, pixel_y, tap_y),
                first_tap = (channel * y.taps.value + tap_y) * x.taps.value;
      for (uint tap_x = 0; tap_x < x.taps.value && position_y >= 0; ++tap_x)
        add_tap(x, tap_x,
                columns + get_storage_offset(args.columns, position_y * x.windows.value, first_tap + tap_x),
                get_storage_offset(args.columns, 1, 0), first_pixel, pixel_count, sums);
    }
    for (int i = 0; i < pixel_count; ++i)
      store_sum(args,
                image + get_element_offset(args.image, args.image.k_major,
                                           pixel_y * x.pixels + first_pixel + i, channel),
                sums[i], beta);
  }
}
#if 0
)CL" "#endif\n"
#endif
