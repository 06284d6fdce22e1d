#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_cluster.cl"
#endif
// Wrappers for the instructions of thread-block clusters, for sm_90. CUDA launches a kernel that multicasts
// in clusters of two work-groups: see detail/cuda/ptx.hpp. Under OpenCL, each cluster has one.
//
// Defines: none.
INLINE bool has_cluster_peer(void) {
  uint group_count;
  __asm__("mov.u32 %0, %%cluster_nctarank;" : "=r"(group_count));
  return group_count > 1;
}

INLINE uint get_cluster_rank(void) {
  uint rank;
  __asm__("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

// All work-items of the cluster call this.
INLINE void barrier_cluster(void) {
  __asm__ volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

INLINE void fence_mbarrier_init(void) {
  __asm__ volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// Arrives on the mbarrier at the same local address in work-group `rank`.
INLINE void mbarrier_arrive_cluster(uint mbarrier, uint rank) {
  __asm__ volatile(
      "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1; "
      "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(mbarrier),
      "r"(rank)
      : "memory");
}

// cp_async_bulk_tensor() to `destination` and `mbarrier` in both work-groups.
INLINE void cp_async_bulk_tensor_multicast(uint destination, global const void* tensor_map, int2 origin,
                                           int entry, uint mbarrier) {
  __asm__ volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.multicast::cluster "
      "[%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(destination),
      "l"(tensor_map), "r"(origin.x), "r"(origin.y), "r"(entry), "r"(mbarrier), "h"((ushort)3)
      : "memory");
}
#if 0
)CL" "#endif\n"
#endif
