#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/lu_access.cl"
#endif
// The addressing of elements and pivots in the kernels of getrf and laswp.
// Defines: those of common/packet.cl.
#if UNALIGNED_PACKETS
typedef scalar __attribute__((aligned(REAL_BYTES))) stored_scalar;
#else
typedef scalar stored_scalar;
#endif

INLINE long get_pivots_offset(const vector_args pivots, global const long* table, long entry) {
  return pivots.offset + (pivots.table < 0 ? entry * pivots.stride : table[pivots.table + entry]);
}
#if 0
)CL" "#endif\n"
#endif
