#ifdef __cplusplus
R"CL(#if 1
#line 4 "common/local_memory.cl"
#endif
// Reads and writes of local memory, 16 bytes at a time.
// Defines: those of types.cl.
typedef union {
  uint4 bits;
  scalar lanes[SCALARS_PER_16_BYTES];
} local_vector;

INLINE void read_local(scalar* target, local const scalar* source, int count) {
  UNROLL
  for (int first = 0; first < count; first += SCALARS_PER_16_BYTES) {
    local_vector chunk;
    if (count >= SCALARS_PER_16_BYTES) chunk.bits = *(local const uint4*)(source + first);
    UNROLL
    for (int lane = 0; lane < SCALARS_PER_16_BYTES; ++lane)
      if (lane < count)
        target[first + lane] = count >= SCALARS_PER_16_BYTES ? chunk.lanes[lane] : source[lane];
  }
}

INLINE void write_local(local scalar* target, const scalar* source, int count) {
  UNROLL
  for (int first = 0; first < count; first += SCALARS_PER_16_BYTES) {
    local_vector chunk;
    UNROLL
    for (int lane = 0; lane < SCALARS_PER_16_BYTES; ++lane) {
      if (count >= SCALARS_PER_16_BYTES) chunk.lanes[lane] = source[first + lane];
      if (count < SCALARS_PER_16_BYTES && lane < count) target[lane] = source[lane];
    }
    if (count >= SCALARS_PER_16_BYTES) *(local uint4*)(target + first) = chunk.bits;
  }
}
#if 0
)CL" "#endif\n"
#endif
