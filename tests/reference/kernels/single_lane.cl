#ifdef __cplusplus
R"CL(#if 1
#line 4 "tests/single_lane.cl"
#endif
// Replaces the PTX wrappers that the float schemes' guard and presplit kernels call, for warps of one lane.
// Those that are only declared are not reached.
//
// Defines: none.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LANE_COUNT 1
INLINE uint get_lane_id(void) { return 0; }
INLINE uint shfl_sync_idx(uint value, uint source_lane) { return value; }
INLINE uint redux_sync_max(uint value) { return value; }

#define DEFINE_PAIR_CONVERSIONS(format)              \
  INLINE uint pack_##format(float low, float high) { \
    const float2 values = (float2)(low, high);       \
    ushort2 pair;                                    \
    NARROW(format, 2, pair, values);                 \
    return as_uint(pair);                            \
  }                                                  \
  INLINE float2 unpack_##format(uint pair) {         \
    const ushort2 bits = as_ushort2(pair);           \
    float2 values;                                   \
    WIDEN(format, 2, values, bits);                  \
    return values;                                   \
  }
DEFINE_PAIR_CONVERSIONS(f16)
DEFINE_PAIR_CONVERSIONS(bf16)

ulong mov_b64(uint low, uint high);
uint get_local_address(local const void* pointer);
void bar_warp_sync(void);
void fence_proxy_async_shared(void);
void mbarrier_init(uint mbarrier, uint arrival_count);
void mbarrier_arrive(uint mbarrier);
void mbarrier_wait_parity(uint mbarrier, uint parity);
#if 0
)CL" "#endif\n"
#endif
