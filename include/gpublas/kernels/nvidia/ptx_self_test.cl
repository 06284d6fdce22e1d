#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_self_test.cl"
#endif
// Validates ptx_convert.cl and ptx_atomic.cl against known results. In arrival order, each work-group
// converts its 1-based index through a 16-bit format and stores it in `values`. The last work-group sums them
// into values[0].
//
// Defines: MASKED (1: the kernel writes nothing unless the host's retargeting to sm_90a works).
KERNEL(128) void probe(global float* values, global uint* counters) {
  local int flag;
#if MASKED
  __asm__ volatile("exit; //masked");
  __asm__ volatile("//@wgmma.fence.sync.aligned;" ::: "memory");
#endif
  if (get_local_id(0) == 0) {
    const uint index = atomic_increment_wrap(counters + 1, get_num_groups(0));
    if (index > 0) wait_until_greater(counters + 2, index - 1);
    const float previous =
        index > 0 ? (values[index - 1] + poll_tagged((global ulong*)counters + 2, index)) / 2 : 0;
    store_tagged((global ulong*)counters + 2, index + 1, index + 1);
    values[index] =
        index % 2 ? unpack_f16(pack_f16(7, previous + 1)).y : unpack_bf16(pack_bf16(previous + 1, 7)).x;
    store_release(counters + 2, index + 1);
  }
  if (is_last_group_arrival(counters, get_num_groups(0), &flag) && get_local_id(0) == 0)
    for (uint i = 1; i < get_num_groups(0); ++i) values[0] += values[i];
}
#if 0
)CL" "#endif\n"
#endif
