#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/contiguous_copy.cl"
#endif
// Fills a pipeline stage from contiguous blocks in the workspace.
//
// Defines: HAS_ASYNC_PROXY (1: one work-item issues bulk copies; 0: a warp group copies with cp.async).
#define FULL_BARRIER_ARRIVALS (HAS_ASYNC_PROXY ? 1 : WARP_GROUP_SIZE)
#define WRITES_GENERIC_PROXY (!HAS_ASYNC_PROXY)

// Whether producer `thread` calls the functions below.
INLINE bool is_copying_thread(uint thread) { return !HAS_ASYNC_PROXY || thread == 0; }

// `byte_count` is the total of the stage's copies.
INLINE void begin_contiguous_copies(uint full_barrier, uint byte_count) {
  if (HAS_ASYNC_PROXY) mbarrier_arrive_expect_tx(full_barrier, byte_count);
}

INLINE void copy_contiguous(uint destination, global const uchar* source, uint byte_count, uint full_barrier,
                            uint thread) {
#if HAS_ASYNC_PROXY
  if (byte_count > 0) cp_async_bulk(destination, source, byte_count, full_barrier);
#else
  UNROLL
  for (uint offset = 0; offset < byte_count; offset += 16 * WARP_GROUP_SIZE)
    if (16 * thread < byte_count)
      cp_async_16(destination + offset + 16 * thread, source + offset + 16 * thread, 16);
#endif
}

INLINE void end_contiguous_copies(uint full_barrier) {
  if (!HAS_ASYNC_PROXY) cp_async_mbarrier_arrive(full_barrier);
}
#if 0
)CL" "#endif\n"
#endif
