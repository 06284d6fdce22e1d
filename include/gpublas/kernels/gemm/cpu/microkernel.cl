#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/cpu/microkernel.cl"
#endif
// Packing on a CPU, and the microkernel, which multiplies packed blocks into a microtile of ITEM_M x ITEM_N
// elements.
//
// Defines: ITEM_M, ITEM_N; optionally NEGATED_PRODUCTS, for real types only. With it the microkernel
// subtracts its products from -0. Adding the result to a number then gives the same sign of zero as
// subtracting the products from that number one by one.
#define VECTORS (ITEM_N / PACKET_SIZE)
#ifndef NEGATED_PRODUCTS
#define NEGATED_PRODUCTS 0
#endif

// Packs a block of `x` as k-major rows, or with `as_panels` as panels of ITEM_N rows that are contiguous at
// each k index. `pitch` is the padded k extent.
INLINE void pack(global scalar* target, int pitch, int access_mode, const operand* x, int first_row,
                 int first_k, int row_count, int k_extent, bool as_panels) {
  const bool k_major = x->own.k_major;
  const int outer_size = k_major ? row_count : k_extent, inner_size = k_major ? k_extent : row_count;
  for (int outer = 0; outer < outer_size; outer += PACKET_SIZE)
    for (int inner = 0; inner < inner_size; inner += PACKET_SIZE) {
      const int row = k_major ? outer : inner, k_index = k_major ? inner : outer;
      // No microtile reads the zeros of a triangular operand at this distance from its stored part.
      if (access_mode == STRUCTURED && classify_block(x->own, first_row + row - ITEM_N, first_k + k_index,
                                                      2 * ITEM_N + PACKET_SIZE, PACKET_SIZE) == ZEROS)
        continue;
      global scalar* origin = target + (as_panels ? (row / ITEM_N * pitch + k_index) * ITEM_N + row % ITEM_N
                                                  : row * pitch + k_index);
      packet block[PACKET_SIZE];
      load_square(block, access_mode, x, first_row + row, first_k + k_index, row_count - row,
                  k_extent - k_index, !as_panels);
      UNROLL
      for (int i = 0; i < PACKET_SIZE; ++i)
        *(global packet*)(origin + i * (as_panels ? ITEM_N : pitch)) = block[i];
    }
}

// The real and imaginary parts of A's elements multiply B separately, so complex products run the same loop.
INLINE void run_microkernel(packet products[VECTORS][ITEM_M], global const real* a_rows[ITEM_M],
                            global const packet* panel, int2 k_range, int packet_count, int2 conjugate) {
  packet sums[ITEM_M][COMPONENT_COUNT][VECTORS];
  UNROLL
  for (int index = 0; index < ITEM_M * COMPONENT_COUNT * VECTORS; ++index)
    ((packet*)sums)[index] = NEGATED_PRODUCTS ? -(packet)0 : 0;
#pragma unroll 4
  for (long k_index = k_range.x; k_index < k_range.y; ++k_index) {
    UNROLL
    for (int index = 0; index < ITEM_M * COMPONENT_COUNT; ++index) {
      const real x = a_rows[index / COMPONENT_COUNT][k_index * COMPONENT_COUNT + index % COMPONENT_COUNT];
      UNROLL
      for (int j = 0; j < VECTORS; ++j)
        if (j < packet_count)
          sums[index / COMPONENT_COUNT][index % COMPONENT_COUNT][j] +=
              (NEGATED_PRODUCTS ? -x : x) * panel[k_index * VECTORS + j];
    }
  }
  UNROLL
  for (int index = 0; index < ITEM_M * VECTORS; ++index) {
    const int i = index % ITEM_M, j = index / ITEM_M;
    packet x = sums[i][0][j];
#if COMPONENT_COUNT == 2
    const real a_sign = conjugate.x ? -1 : 1, b_sign = conjugate.y ? -1 : 1;
    x.even -= a_sign * b_sign * sums[i][1][j].odd;
    x.odd = b_sign * x.odd + a_sign * sums[i][1][j].even;
#endif
    if (j < packet_count) products[j][i] = x;
  }
}

// products = A B over `k_range`, for the first `packet_count` packets of each row. `conjugate` applies to (A,
// B). Each value of `packet_count` gets its own loop.
INLINE void multiply_panel(packet products[VECTORS][ITEM_M], global const real* a_rows[ITEM_M],
                           global const packet* panel, int2 k_range, int packet_count, int2 conjugate) {
  switch (packet_count) {
    case 1: run_microkernel(products, a_rows, panel, k_range, 1, conjugate); break;
#if VECTORS == 4
    case 2: run_microkernel(products, a_rows, panel, k_range, 2, conjugate); break;
    case 3: run_microkernel(products, a_rows, panel, k_range, 3, conjugate); break;
#endif
    default: run_microkernel(products, a_rows, panel, k_range, VECTORS, conjugate);
  }
}
#if 0
)CL" "#endif\n"
#endif
