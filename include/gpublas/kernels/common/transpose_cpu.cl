#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/transpose_cpu.cl"
#endif
// How CPU kernels read operands: in blocks of PACKET_SIZE x PACKET_SIZE elements, one packet for each outer
// index. Defines: those of matrix_access.cl; LOAD_BITS, an integer type of the size of PACKET_SIZE input
// elements.
typedef LOAD_BITS __attribute__((aligned(2))) unaligned_bits;

INLINE packet load_vector(global const input_storage_t* source, int length) {
  LOAD_BITS bits = 0;
  if (length >= PACKET_SIZE) {
    bits = *(global const unaligned_bits*)source;
  } else {
    NO_UNROLL
    for (int i = 0; i < length * COMPONENT_COUNT; ++i) ((input_storage_t*)&bits)[i] = source[i];
  }
  packet x;
  WIDEN(IN_FORMAT, PACKET_REALS, x, bits);
  return x;
}

// The even-numbered (parity 0) or odd-numbered elements of x and y.
INLINE packet deinterleave(packet x, packet y, int parity) {
  packet result = 0;
  UNROLL
  for (int i = 0; i < PACKET_REALS; ++i) {
    const int source_index = (i / COMPONENT_COUNT * 2 + parity) * COMPONENT_COUNT + i % COMPONENT_COUNT;
    ((real*)&result)[i] =
        source_index < PACKET_REALS ? ((real*)&x)[source_index] : ((real*)&y)[source_index - PACKET_REALS];
  }
  return result;
}

INLINE void transpose(packet block[PACKET_SIZE]) {
  UNROLL
  for (int round = 1; round < PACKET_SIZE; round *= 2) {
    packet shuffled[PACKET_SIZE];
    UNROLL
    for (int i = 0; i < PACKET_SIZE; ++i)
      shuffled[i] =
          deinterleave(block[2 * i % PACKET_SIZE], block[(2 * i + 1) % PACKET_SIZE], 2 * i / PACKET_SIZE);
    UNROLL
    for (int i = 0; i < PACKET_SIZE; ++i) block[i] = shuffled[i];
  }
}

// The first `length` elements along the inner dimension from (row, k_index), loaded one by one.
INLINE packet gather_vector(int access_mode, const operand* x, bool k_major, int row, int k_index,
                            int length) {
  if (access_mode == IMAGE && !k_major && length >= PACKET_SIZE && x->image.x.stride.value == 1) {
    const int2 tap = get_tap_offset(x->image, k_index).xy,
               first = get_window_origin(x->image, x->own.first_row + row) + tap;
    // Neighboring windows read neighboring pixels, unless they pass an edge.
    const int2 last = get_window_origin(x->image, x->own.first_row + row + PACKET_SIZE - 1) + tap;
    if (first.y == last.y && first.x >= 0 && first.y >= 0 && last.x < x->image.x.pixels &&
        last.y < x->image.y.pixels)
      return load_vector(x->data + get_element_offset(x->own, false, first.y * x->image.x.pixels + first.x,
                                                      get_tap_offset(x->image, k_index).z),
                         PACKET_SIZE);
  }
  packet result = 0;
  NO_UNROLL
  for (int i = 0; i < min(length, PACKET_SIZE); ++i)
    ((scalar*)&result)[i] = widen_element(load_operand_element(
        access_mode, x, k_major, k_major ? row : row + i, k_major ? k_index + i : k_index));
  return result;
}

// The block at (row, k_index), as packets along k or across it. What lies beyond `rows` and `k_extent`
// becomes zero.
INLINE void load_square(packet block[PACKET_SIZE], int access_mode, const operand* x, int row, int k_index,
                        int rows, int k_extent, bool along_k) {
  const bool k_major = x->own.k_major;
  const int contents = classify_operand_block(access_mode, x->own, row, k_index, PACKET_SIZE, PACKET_SIZE);
  const bool is_reflected = contents == REFLECTED;
  bool is_stored_along_k = k_major;
  if (rows >= PACKET_SIZE && k_extent >= PACKET_SIZE && (contents == STORED || is_reflected)) {
    const int2 origin =
        is_reflected ? (int2)(k_index - x->own.first_row, row + x->own.first_row) : (int2)(row, k_index);
    global const input_storage_t* source = x->data + get_storage_offset(x->own, origin.x, origin.y);
    const int stride_increment = access_mode == PLAIN ? 0 : x->own.stride_increment,
              outer_index = k_major ? origin.x : origin.y;
    UNROLL
    for (int i = 0; i < PACKET_SIZE;
         ++i, source += (x->own.ld + stride_increment * (outer_index + i)) * COMPONENT_COUNT) {
      block[i] = load_vector(source, PACKET_SIZE);
      if (is_reflected && x->own.structure == HERMITIAN) block[i] = conjugate_packet_if(block[i], true);
    }
    is_stored_along_k = k_major != is_reflected;
  } else {
    const int outer_count = contents == ZEROS ? 0
                            : k_major         ? rows
                                              : k_extent,
              length = k_major ? k_extent : rows;
    packet edge[PACKET_SIZE];
    NO_UNROLL
    for (int i = 0; i < PACKET_SIZE; ++i) {
      const int2 coord = k_major ? (int2)(row + i, k_index) : (int2)(row, k_index + i);
      edge[i] = i >= outer_count ? 0
                : access_mode == PLAIN
                    ? load_vector(x->data + get_element_offset(x->own, k_major, coord.x, coord.y), length)
                    : gather_vector(access_mode, x, k_major, coord.x, coord.y, length);
    }
    UNROLL
    for (int i = 0; i < PACKET_SIZE; ++i) block[i] = edge[i];
  }
  if (is_stored_along_k != along_k) transpose(block);
}
#if 0
)CL" "#endif\n"
#endif
