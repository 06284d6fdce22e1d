#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_mma_f64.cl"
#endif
// The double-precision matrix instruction for programs whose own type is float, and the barriers of a warp
// group. For sm_80 and later.
//
// Defines: CUDA_ARCH.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// d += a b, for a 16 x 8 block d and 8 values of k. Before sm_90 only the 8 x 8 x 4 shape exists.
INLINE void mma_sync_m16n8k8(double d[4], const double a[4], const double b[2]) {
#if CUDA_ARCH >= 90
  __asm__(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#else
  UNROLL
  for (int i = 0; i < 4; ++i)
    __asm__("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
            : "+d"(d[i % 2 * 2]), "+d"(d[i % 2 * 2 + 1])
            : "d"(a[i]), "d"(b[i / 2]));
#endif
}

// get_local_id(0). The compiler cannot hoist what depends on it out of a rare path, into registers that the
// common path needs.
INLINE uint read_thread_index(void) {
  uint index;
  __asm__ volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index;
}

// Barrier 0 is that of the whole work-group.
INLINE uint get_warp_group_barrier(uint thread) { return 1 + thread / 128; }

INLINE void bar_sync_warp_group(uint thread) {
  __asm__ volatile("bar.sync %0, 128;" ::"r"(get_warp_group_barrier(thread)) : "memory");
}

// The same barrier, which returns whether `predicate` is true in any work-item.
INLINE bool bar_red_or_warp_group(bool predicate) {
  uint result;
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0; bar.red.or.pred p, %1, 128, p; selp.u32 %0, 1, 0, p; }"
      : "=r"(result)
      : "r"(get_warp_group_barrier(read_thread_index())), "r"((uint)predicate)
      : "memory");
  return result;
}
#if 0
)CL" "#endif\n"
#endif
