#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/pipeline.cl"
#endif
// The pipeline between producers and consumers: a circular buffer of STAGES stages in local memory. Each
// stage has a full mbarrier, on which producers arrive, and an empty mbarrier, on which each consumer warp
// arrives.
//
// Defines: STAGES, WARP_M and WARP_N (the reals that one consumer warp accumulates), HAS_ASYNC_PROXY;
// B_MULTICAST (1: nvidia/ptx_cluster.cl precedes this file, and a stage is empty once both work-groups of a
// cluster have released it).
#define WARP_COUNT_M (REAL_TILE_M / WARP_M)
#define CONSUMER_WARP_COUNT (WARP_COUNT_M * REAL_TILE_N / WARP_N)
#define WARP_GROUP_SIZE 128

// Each work-item has its own.
typedef struct {
  local uchar* memory;
  uint stage, phase;
} pipeline_state;

INLINE local uchar* get_stage_memory(const pipeline_state* pipeline) {
  return pipeline->memory + pipeline->stage * STAGE_BYTES;
}
INLINE local uchar* get_stage_metadata(const pipeline_state* pipeline) {
  return pipeline->memory + METADATA_OFFSET + pipeline->stage * METADATA_BYTES;
}
INLINE uint get_full_barrier(const pipeline_state* pipeline) {
  return get_local_address(pipeline->memory) + BARRIER_OFFSET + 16 * pipeline->stage;
}
INLINE uint get_empty_barrier(const pipeline_state* pipeline) { return get_full_barrier(pipeline) + 8; }

// Whether the two work-groups of a cluster each load half of every block of B, for both.
INLINE bool is_multicasting(void) {
#if B_MULTICAST
  return has_cluster_peer();
#else
  return false;
#endif
}

// All work-items call this after make_pipeline()'s barrier, and again before they exit, since the peer
// accesses this work-group's stages and mbarriers in between.
INLINE void synchronize_cluster(void) {
#if B_MULTICAST
  fence_mbarrier_init();
  if (is_multicasting()) barrier_cluster();
#endif
}

// All work-items call this, and then pass a barrier. `memory` has LOCAL_MEMORY_BYTES bytes.
INLINE pipeline_state make_pipeline(local uint4* memory, uint full_barrier_arrivals) {
  const pipeline_state pipeline = {(local uchar*)memory + (-get_local_address(memory) & 1023), 0, 0};
  if ((uint)get_local_id(0) < STAGES) {
    const pipeline_state stage = {pipeline.memory, get_local_id(0), 0};
    mbarrier_init(get_full_barrier(&stage), full_barrier_arrivals);
    mbarrier_init(get_empty_barrier(&stage), CONSUMER_WARP_COUNT * (is_multicasting() ? 2 : 1));
    if (HAS_ASYNC_PROXY) fence_proxy_async_shared();
  }
  return pipeline;
}

// The (column, row), in reals, of a consumer warp's region in the tile.
INLINE int2 get_warp_origin(uint warp) {
  return (int2)(warp / WARP_COUNT_M * WARP_N, warp % WARP_COUNT_M * WARP_M);
}

INLINE void advance_pipeline(pipeline_state* pipeline) {
  if (++pipeline->stage == STAGES) {
    pipeline->stage = 0;
    pipeline->phase ^= 1;
  }
}

INLINE void producer_acquire(const pipeline_state* pipeline) {
  mbarrier_wait_parity(get_empty_barrier(pipeline), pipeline->phase ^ 1);
}
INLINE void consumer_wait(const pipeline_state* pipeline) {
  mbarrier_wait_parity(get_full_barrier(pipeline), pipeline->phase);
}

// All lanes of a consumer warp call this.
INLINE void consumer_release(uint empty_barrier) {
  bar_warp_sync();
#if B_MULTICAST
  if (is_multicasting() && get_lane_id() < 2) mbarrier_arrive_cluster(empty_barrier, get_lane_id());
#endif
  if (!is_multicasting() && get_lane_id() == 0) mbarrier_arrive(empty_barrier);
}
#if 0
)CL" "#endif\n"
#endif
