#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/subtile_copy.cl"
#endif
// Copies a subtile of 64 x 64 reals from an operand of any alignment and access mode through the registers of
// one warp group, and splits it into the emulation's terms.
//
// Defines: SUBTILE_SPACE, the destination's address space: local for a pipeline stage, or global for the
// workspace.
#define REALS_PER_THREAD 32

// A work-item takes this many adjacent reals at every few outer indices: 4 aligned floats in one load, or
// else 2 reals.
INLINE int get_vector_width(bool is_b) { return IN_BYTES == 4 && IS_ALIGNED(is_b) ? 4 : 2; }

// get_real_offset() for the real at `real_coord`, (inner, outer), of a STRUCTURED operand, in a subtile that
// is entirely on one side of the diagonal.
INLINE long get_structured_real_offset(const matrix_args matrix, bool reflected, bool is_b, int2 real_coord) {
  const uint3 coord = get_stored_element_coord(is_b, real_coord.y, real_coord.x);
  return get_reflected_offset(matrix, reflected, coord.x, coord.y) + coord.z;
}

// Loads one work-item's reals. `remaining` is the (inner, outer) distance from the first of them to the
// operand's end.
INLINE void load_subtile_fragment(uint fragment[REALS_PER_THREAD], global const input_storage_t* source,
                                  long inner_stride, long outer_stride, int width, int2 remaining,
                                  bool check_bounds) {
  UNROLL
  for (int i = 0; i < REALS_PER_THREAD; i += width, source += outer_stride) {
    const bool outer_in_bounds = !check_bounds || i * 2 < remaining.y;
    if (width == 4) {
      uint4 bits = 0;
      if (outer_in_bounds && (!check_bounds || remaining.x > 0)) bits = *(global const uint4*)source;
      fragment[i] = bits.x, fragment[i + 1] = bits.y, fragment[i + 2] = bits.z, fragment[i + 3] = bits.w;
    } else {
      UNROLL
      for (int j = 0; j < 2; ++j) {
        fragment[i + j] = 0;
        if (outer_in_bounds && (!check_bounds || remaining.x > j))
          fragment[i + j] = IN_BYTES >= 4 ? *(global const uint*)(source + j * inner_stride)
                                          : (uint)source[j * inner_stride];
      }
    }
  }
}

// Starts the loads of the subtile at (row, k_index), counted in reals. Reals outside the operand become zero.
INLINE void load_subtile(uint fragment[REALS_PER_THREAD], const operand source, bool is_b, int row,
                         int k_index, uint thread) {
  const matrix_args matrix = source.own;
  const int width = get_vector_width(is_b), inner_thread_count = 64 / width;
  const int2 size = (int2)(matrix.rows * EXPANSION(is_b), matrix.k_extent * COMPONENT_COUNT);
  const int2 origin = IS_K_MAJOR(is_b) ? (int2)(k_index, row) : (int2)(row, k_index);
  const int2 remaining = (IS_K_MAJOR(is_b) ? size.yx : size) - origin;
  const int2 thread_coord = (int2)(thread % inner_thread_count * width, thread / inner_thread_count);
  const int block_class = ACCESS_MODE(is_b) != STRUCTURED
                              ? MIXED
                              : classify_block(matrix, row / EXPANSION(is_b), k_index / COMPONENT_COUNT,
                                               64 / EXPANSION(is_b), 64 / COMPONENT_COUNT);
  if (block_class != MIXED) {
    const bool reflected = block_class == REFLECTED;
    const int2 first = origin + thread_coord;
    const long offset = get_structured_real_offset(matrix, reflected, is_b, first);
    load_subtile_fragment(fragment, source.data + offset,
                          get_structured_real_offset(matrix, reflected, is_b, first + (int2)(1, 0)) - offset,
                          get_structured_real_offset(matrix, reflected, is_b, first + (int2)(0, 4)) - offset,
                          2, block_class == ZEROS ? 0 : remaining - thread_coord, true);
    UNROLL
    for (int i = 0; i < REALS_PER_THREAD && COMPONENT_COUNT == 2; ++i)
      fragment[i] ^= (uint)(reflected && matrix.structure == HERMITIAN) *
                         get_stored_element_coord(is_b, first.y, first.x + i % 2).z
                     << 31;
    return;
  }
  if (ACCESS_MODE(is_b) != PLAIN) {
    UNROLL
    for (int i = 0; i < REALS_PER_THREAD; ++i)
      fragment[i] = gather_real_bits(&source, is_b, origin.y + thread_coord.y + i / 2 * 4,
                                     origin.x + thread_coord.x + i % 2);
    return;
  }
  global const input_storage_t* first_real =
      source.data + get_real_offset(is_b, matrix.ld, origin.y + thread_coord.y, origin.x + thread_coord.x);
  const long inner_stride =
      get_real_offset(is_b, 0, thread_coord.y, 1) - get_real_offset(is_b, 0, thread_coord.y, 0);
  const long outer_stride = get_real_offset(is_b, matrix.ld, 2 * width, 0);
  if (remaining.x >= 64 && remaining.y >= 64) {
    load_subtile_fragment(fragment, first_real, inner_stride, outer_stride, width, remaining, false);
  } else {
    load_subtile_fragment(fragment, first_real, inner_stride, outer_stride, width, remaining - thread_coord,
                          true);
  }
}

// Splits a loaded subtile. Writes its first term to `subtile`, the others TERM_BYTES apart, and each warp's
// statistics to `metadata`.
INLINE void store_subtile(SUBTILE_SPACE uchar* subtile, SUBTILE_SPACE uchar* metadata,
                          const uint fragment[REALS_PER_THREAD], const mainloop_args args, bool is_b,
                          uint thread) {
  const uint width = get_vector_width(is_b), inner_thread_count = 64 / width,
             inner = thread % inner_thread_count * width;
  const uint first_outer = thread / inner_thread_count;
  value_statistics statistics = {0};
  UNROLL
  for (uint i = 0; i < REALS_PER_THREAD; i += width) {
    // The swizzle has a period of eight outer indices, so most of each address is a constant.
    SUBTILE_SPACE uchar* destination =
        subtile + get_swizzled_offset(first_outer + i * 2 % 8, inner * 2) + i * 2 / 8 * 1024;
    uint terms[2][SPLIT_TERM_COUNT];
    UNROLL
    for (uint j = 0; j < width; j += 2) {
      const float low = as_float(fragment[i + j] ^ get_sign_mask(args, is_b, first_outer, 0));
      const float high = as_float(fragment[i + j + 1] ^ get_sign_mask(args, is_b, first_outer, 1));
      split_pair(terms[j / 2], low, high, &statistics);
    }
    UNROLL
    for (int term = 0; term < SPLIT_TERM_COUNT; ++term, destination += TERM_BYTES(is_b)) {
      if (width == 4) *(SUBTILE_SPACE uint2*)destination = (uint2)(terms[0][term], terms[1][term]);
      if (width == 2) *(SUBTILE_SPACE uint*)destination = terms[0][term];
    }
  }
#if METADATA_BYTES > 0
  const uint warp_statistics = reduce_statistics(statistics);
  if (thread % 16 == 0) ((SUBTILE_SPACE uint*)metadata)[thread / 16] = warp_statistics;
#endif
}
#if 0
)CL" "#endif\n"
#endif
