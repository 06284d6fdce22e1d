#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_tensor.cl"
#endif
// One wrapper for each warp, mbarrier, copy and tensor-map instruction of the tensor-core kernel. Local
// addresses, including those of mbarriers, are 32-bit. An instruction that starts with "//@" is masked: it
// needs the sm_90a target, and the host unmasks it in the compiled PTX.
//
// Defines: CUDA_ARCH.
#define QUOTE(text) #text
#define STRINGIFY(text) QUOTE(text)

// The host removes this when it unmasks. Until then it saves the driver from assembling a kernel that cannot
// run.
INLINE void exit_if_masked(void) { __asm__ volatile("exit; //masked"); }

INLINE uint get_local_address(local const void* pointer) { return (uint)(size_t)pointer; }
#define LANE_COUNT 32
INLINE uint get_lane_id(void) { return (uint)get_local_id(0) % LANE_COUNT; }

INLINE ulong mov_b64(uint low, uint high) {
  ulong result;
  __asm__("mov.b64 %0, {%1, %2};" : "=l"(result) : "r"(low), "r"(high));
  return result;
}

INLINE void bar_warp_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }
INLINE uint shfl_sync_idx(uint value, uint source_lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(source_lane));
  return value;
}
INLINE uint redux_sync_max(uint value) {
  __asm__ volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(value));
  return value;
}

#define SETMAXNREG_INC(count) __asm__ volatile("//@setmaxnreg.inc.sync.aligned.u32 " STRINGIFY(count) ";")
#define SETMAXNREG_DEC(count) __asm__ volatile("//@setmaxnreg.dec.sync.aligned.u32 " STRINGIFY(count) ";")

INLINE void mbarrier_init(uint mbarrier, uint arrival_count) {
  __asm__ volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(mbarrier), "r"(arrival_count) : "memory");
}
INLINE void mbarrier_arrive(uint mbarrier) {
  __asm__ volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::"r"(mbarrier) : "memory");
}
INLINE void mbarrier_arrive_expect_tx(uint mbarrier, uint byte_count) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(mbarrier), "r"(byte_count)
                   : "memory");
}
#if CUDA_ARCH >= 90
#define MBARRIER_POLL "mbarrier.try_wait"
#else
#define MBARRIER_POLL "mbarrier.test_wait"
#endif
INLINE void mbarrier_wait_parity(uint mbarrier, uint parity) {
  uint is_complete;
  do {
    __asm__ volatile("{ .reg .pred p; " MBARRIER_POLL
                     ".parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(is_complete)
                     : "r"(mbarrier), "r"(parity)
                     : "memory");
  } while (!is_complete);
}

// These copy `source_bytes` bytes, and fill the remainder of the 16 or 8 bytes with zeros.
INLINE void cp_async_16(uint destination, global const void* source, uint source_bytes) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(destination), "l"(source),
                   "r"(source_bytes)
                   : "memory");
}
INLINE void cp_async_8(uint destination, global const void* source, uint source_bytes) {
  __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(destination), "l"(source),
                   "r"(source_bytes)
                   : "memory");
}
INLINE void cp_async_mbarrier_arrive(uint mbarrier) {
  __asm__ volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(mbarrier) : "memory");
}
INLINE void cp_async_wait_all(void) { __asm__ volatile("cp.async.wait_all;" ::: "memory"); }

INLINE void cp_async_bulk(uint destination, global const void* source, uint byte_count, uint mbarrier) {
  __asm__ volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
          destination),
      "l"(source), "r"(byte_count), "r"(mbarrier)
      : "memory");
}
INLINE void cp_async_bulk_tensor(uint destination, global const void* tensor_map, int2 origin, int entry,
                                 uint mbarrier) {
  __asm__ volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.tile.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(destination),
      "l"(tensor_map), "r"(origin.x), "r"(origin.y), "r"(entry), "r"(mbarrier)
      : "memory");
}
INLINE void cp_async_bulk_prefetch_tensor(global const void* tensor_map, int2 origin) {
  __asm__ volatile("cp.async.bulk.prefetch.tensor.3d.L2.global.tile [%0, {%1, %2, %3}];" ::"l"(tensor_map),
                   "r"(origin.x), "r"(origin.y), "r"(0)
                   : "memory");
}

// Returns zeros if `predicate` is false. A branch would make each load wait for the previous one.
INLINE uint4 ld_global_16_if(bool predicate, global const void* source) {
  uint x = 0, y = 0, z = 0, w = 0;
  __asm__ volatile("{ .reg .pred p; setp.ne.b32 p, %5, 0; @p ld.global.cg.v4.b32 {%0,%1,%2,%3}, [%4]; }"
                   : "+r"(x), "+r"(y), "+r"(z), "+r"(w)
                   : "l"(source), "r"((uint)predicate)
                   : "memory");
  return (uint4)(x, y, z, w);
}

// These order ordinary accesses to local or global memory with those of the async proxy: TMA, bulk copies and
// wgmma.
INLINE void fence_proxy_async_shared(void) {
  __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
INLINE void fence_proxy_async_global(void) { __asm__ volatile("fence.proxy.async.global;" ::: "memory"); }

// `tensor_map` is a local address. `operands` is assembly text in which %1 is `value`, an operand with its
// constraint.
#define TENSORMAP_REPLACE(tensor_map, field, type, operands, value)                                 \
  __asm__ volatile("//@tensormap.replace.tile." field ".shared::cta.b1024." type " [%0], " operands \
                   ";" ::"r"(tensor_map),                                                           \
                   value                                                                            \
                   : "memory")
INLINE void tensormap_cp_fenceproxy(global void* destination, uint tensor_map) {
  __asm__ volatile(
      "//@tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
      "[%0], [%1], 128;" ::"l"(destination),
      "r"(tensor_map)
      : "memory");
}
INLINE void fence_proxy_tensormap_acquire(global const void* tensor_map) {
  __asm__ volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(tensor_map) : "memory");
}
#if 0
)CL" "#endif\n"
#endif
