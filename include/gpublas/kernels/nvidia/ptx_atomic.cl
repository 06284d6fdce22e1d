#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_atomic.cl"
#endif
// PTX atomics and memory ordering at device scope, which OpenCL C 1.2 lacks, and the L2 prefetch. For sm_80
// and later.
//
// Defines: INLINE.

// Returns a distinct index in [0, caller_count) to each caller. The counter then wraps to zero for the next
// launch.
INLINE uint atomic_increment_wrap(global uint* counter, uint caller_count) {
  uint previous;
  __asm__ volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                   : "=r"(previous)
                   : "l"(counter), "r"(caller_count - 1)
                   : "memory");
  return previous;
}

// Returns true to the last of `caller_count` callers. Writes that preceded a barrier before any of the calls
// are then visible to it.
INLINE bool is_last_arrival(global uint* counter, uint caller_count) {
  return atomic_increment_wrap(counter, caller_count) == caller_count - 1;
}

// is_last_arrival() for whole work-groups. `flag` is any local integer, and may be reused after the return.
INLINE bool is_last_group_arrival(global uint* counter, uint group_count, local int* flag) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) *flag = is_last_arrival(counter, group_count);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const bool is_last = *flag;
  barrier(CLK_LOCAL_MEM_FENCE);
  return is_last;
}

INLINE void prefetch_to_l2(global const void* address) {
  __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// `value` and `tag` share one 64-bit access, so this pair needs no fence.
INLINE void store_tagged(global ulong* slot, uint value, uint tag) {
  __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(slot), "l"((ulong)tag << 32 | value)
                   : "memory");
}
INLINE uint poll_tagged(global const ulong* slot, uint tag) {
  ulong tagged_value;
  do {
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(tagged_value) : "l"(slot) : "memory");
  } while (tagged_value >> 32 != tag);
  return (uint)tagged_value;
}

// Writes that precede a release are visible after a load_acquire() that reads the released value.
INLINE void store_release(global uint* counter, uint value) {
  __asm__ volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(counter), "r"(value) : "memory");
}
INLINE void increment_release(global uint* counter) {
  __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
}
INLINE uint load_acquire(global const uint* counter) {
  uint value;
  __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
  return value;
}
INLINE uint wait_until_greater(global const uint* counter, uint threshold) {
  uint value;
  do {
    value = load_acquire(counter);
  } while (value <= threshold);
  return value;
}
#if 0
)CL" "#endif\n"
#endif
