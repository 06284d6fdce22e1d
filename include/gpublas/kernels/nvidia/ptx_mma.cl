#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_mma.cl"
#endif
// Wrappers for the warp-level matrix instructions. Follows ptx_tensor.cl.
//
// Defines: REAL_BYTES; ACCUMULATOR; for 32-bit accumulators, MMA_TYPE (u8, f16, bf16 or tf32) and MMA_K (the
// elements in 32 bytes of k).
#define LDMATRIX_X4(fragment, address, modifier)                                                \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0,%1,%2,%3}, [%4];"  \
                   : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3]) \
                   : "r"(address)                                                               \
                   : "memory")
INLINE void ldmatrix_x4(uint fragment[4], uint address, bool transposed) {
  if (transposed) {
    LDMATRIX_X4(fragment, address, ".trans");
  } else {
    LDMATRIX_X4(fragment, address, "");
  }
}

// d += a b, for a 16 x 8 block d.
#if REAL_BYTES == 8 && MMA_K != 32
INLINE void mma_sync(double d[4], const double a[8], const double b[4]) {
  __asm__(
      "mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7,%8,%9,%10,%11}, "
      "{%12,%13,%14,%15}, {%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(a[4]), "d"(a[5]), "d"(a[6]), "d"(a[7]), "d"(b[0]),
        "d"(b[1]), "d"(b[2]), "d"(b[3]));
}
#else
#define MMA_SHAPE ".m16n8k" STRINGIFY(MMA_K)
#if MMA_K == 32  // bytes
#define MMA_ACCUMULATOR_TYPE ".s32"
#define MMA_ACCUMULATOR(d) "+r"(d)
#else
#define MMA_ACCUMULATOR_TYPE ".f32"
#define MMA_ACCUMULATOR(d) "+f"(d)
#endif
#define MMA_TYPES MMA_ACCUMULATOR_TYPE "." STRINGIFY(MMA_TYPE) "." STRINGIFY(MMA_TYPE) MMA_ACCUMULATOR_TYPE
INLINE void mma_sync(ACCUMULATOR d[4], const uint a[4], const uint b[2]) {
  __asm__("mma.sync.aligned" MMA_SHAPE ".row.col" MMA_TYPES
          " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
          : MMA_ACCUMULATOR(d[0]), MMA_ACCUMULATOR(d[1]), MMA_ACCUMULATOR(d[2]), MMA_ACCUMULATOR(d[3])
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
#endif
#if 0
)CL" "#endif\n"
#endif
