#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/grid_exchange.cl"
#endif
// An all-to-all exchange among the work-groups of one launch, through the L2 cache of an NVIDIA GPU. Each
// 64-bit word holds 32 bits of data and the tag of its step, so a step needs no fence.
//
// Steps are numbered from 1. Each group has one mailbox for odd steps and one for even steps. In every step a
// group must read from all groups, and then pass a barrier before it publishes the next step.
//
// Defines: GROUP_SIZE; those of nvidia/ptx_atomic.cl and nvidia/ptx_warp.cl.
#define MAX_RENDEZVOUS_POLL_COUNT 4096  // about 2 ms
#define RENDEZVOUS_CANCELLED 0x80000000u

// What a group does after the rendezvous.
enum {
  GRID_RESIDENT,  // all groups are running, and may wait for each other
  GRID_SERIAL,    // the rendezvous timed out, and this group does the work of all groups
  GRID_EXIT       // it timed out, and another group does the work
};

// `mailboxes` has 2 word_count words for each group.
INLINE global ulong* get_mailbox(global ulong* mailboxes, int word_count, uint group_index, uint step) {
  return mailboxes + (2 * group_index + step % 2) * word_count;
}

// counters[0] counts arrivals, and can be cancelled only while one is missing. counters[1] counts the groups
// that know the outcome, and the last of them resets both.
INLINE int wait_for_all_groups(global uint* counters, uint group_count) {
  int outcome = GRID_EXIT;
  increment_release(counters);
  uint state = load_acquire(counters);
  for (int poll_count = 0; state < group_count; ++poll_count) {
    if (poll_count >= MAX_RENDEZVOUS_POLL_COUNT &&
        atomic_cmpxchg(counters, state, state | RENDEZVOUS_CANCELLED) == state)
      outcome = GRID_SERIAL;
    state = load_acquire(counters);
  }
  if (is_last_arrival(counters + 1, group_count)) store_release(counters, 0);
  return state == group_count ? GRID_RESIDENT : outcome;
}

// Clears this group's mailboxes, and waits a bounded time for all groups to start. Every work-item calls it
// once, before the launch writes any output. `flag` is any local integer, and may be reused after the return.
INLINE int join_grid(global uint* counters, global ulong* mailboxes, int word_count, local int* flag) {
  global ulong* own_mailboxes = get_mailbox(mailboxes, word_count, get_group_id(0), 0);
  for (int i = get_local_id(0); i < 2 * word_count; i += GROUP_SIZE) own_mailboxes[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) *flag = wait_for_all_groups(counters, get_num_groups(0));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const int outcome = *flag;
  barrier(CLK_LOCAL_MEM_FENCE);
  return outcome;
}

// A scalar takes WORDS_PER_SCALAR words of a mailbox.
INLINE void publish_scalar(global ulong* mailbox, int index, scalar value, uint step) {
  const scalar_words bits = {value};
  UNROLL
  for (int i = 0; i < WORDS_PER_SCALAR; ++i)
    store_tagged(mailbox + index * WORDS_PER_SCALAR + i, bits.words[i], step);
}

// Returns whether `value` is that of `step`. To overlap the loads of several scalars, combine the results of
// several calls with `&`, and repeat them all until that is true.
INLINE bool try_read_scalar(global const ulong* mailbox, int index, scalar* value, uint step) {
  scalar_words bits;
  bool is_current = true;
  UNROLL
  for (int i = 0; i < WORDS_PER_SCALAR; ++i) {
    const ulong word = load_relaxed(mailbox + index * WORDS_PER_SCALAR + i);
    bits.words[i] = (uint)word;
    is_current &= word >> 32 == step;
  }
  *value = bits.value;
  return is_current;
}
#if 0
)CL" "#endif\n"
#endif
