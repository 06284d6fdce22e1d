#ifdef __cplusplus
R"CL(#if 1
#line 4 "transform/col2im_args.cl"
#endif
// The arguments and helpers that col2im.cl and col2im_cpu.cl share. col2im is the adjoint of im2col: it sums,
// in a fixed order, the taps that read each element of an image. `image` is pixels x channels, and `columns`
// is window positions x taps. detail/transform/im2col.hpp mirrors the struct. Needs the prelude,
// common/matrix_access.cl and the define GROUP_SIZE.
typedef struct {
  matrix_args columns, image;
  image_args axes;
  coefficient_args beta;
} col2im_args;

typedef char arguments_match_the_host[sizeof(col2im_args) == ARGS_BYTES ? 1 : -1];

// The window position along one axis at which `tap` reads `pixel`, or -1.
INLINE int find_window_position(const axis geometry, int pixel, int tap) {
  const int distance = pixel - geometry.origin - tap * geometry.step,
            position = fast_divide(max(distance, 0), geometry.stride);
  return position * (int)geometry.stride.value == distance && position < (int)geometry.windows.value
             ? position
             : -1;
}

// *target = sum + beta *target. It does not read *target if beta is 0.
INLINE void store_sum(const col2im_args args, global output_storage_t* target, scalar sum, scalar beta) {
  sum = conjugate_if(sum, args.columns.conjugate);
  if (!is_zero(beta)) sum += multiply(beta, conjugate_if(read_full_packet(target), args.image.conjugate));
  write_full_packet(target, conjugate_if(sum, args.image.conjugate));
}

#define COL2IM_KERNEL                                                                                        \
  KERNEL(GROUP_SIZE)                                                                                         \
  void col2im(const col2im_args args, global const input_storage_t* columns, global output_storage_t* image, \
              COEFFICIENT_PARAMETERS)
#if 0
)CL" "#endif\n"
#endif
