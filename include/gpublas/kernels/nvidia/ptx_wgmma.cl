#ifdef __cplusplus
R"CL(#if 1
#line 4 "nvidia/ptx_wgmma.cl"
#endif
// Wrappers for Hopper's warp-group matrix instructions, all masked. Follows ptx_tensor.cl.
//
// Defines: MMA_TYPE, MMA_K (see ptx_mma.cl), ACCUMULATOR, WARP_N, A_K_MAJOR, B_K_MAJOR. The preprocessor
// cannot count, so the host numbers the assembly operands: ACCUMULATOR_PLACEHOLDERS and
// ACCUMULATOR_OPERANDS(d) list the accumulators, and INPUT_PLACEHOLDER_0 to INPUT_PLACEHOLDER_5 follow them.
#define WGMMA_SHAPE ".m64n" STRINGIFY(WARP_N) "k" STRINGIFY(MMA_K)
#if MMA_K == 32  // bytes
#define WGMMA_TYPES ".s32." STRINGIFY(MMA_TYPE) "." STRINGIFY(MMA_TYPE)
#define WGMMA_INPUT_SCALES ""
#else
#define WGMMA_TYPES ".f32." STRINGIFY(MMA_TYPE) "." STRINGIFY(MMA_TYPE)
#define WGMMA_INPUT_SCALES ", 1, 1"
#endif
#define WGMMA_TEXT(a, transposes)                                                                 \
  "{ .reg .pred scale_d; setp.ne.b32 scale_d, " INPUT_PLACEHOLDER_0                               \
  ", 0;\n"                                                                                        \
  "//@wgmma.mma_async.sync.aligned" WGMMA_SHAPE WGMMA_TYPES " {" ACCUMULATOR_PLACEHOLDERS "}, " a \
  ", " INPUT_PLACEHOLDER_1 ", scale_d" WGMMA_INPUT_SCALES transposes ";\n}"
#if MMA_K != 16  // only the 16-bit instructions can transpose
#define WGMMA_TRANSPOSE(k_major) ""
#else
#define WGMMA_TRANSPOSE(k_major) ", !" STRINGIFY(k_major)
#endif

// These start d = a b + (accumulate ? d : 0). In _ss both operands are in local memory, and in _rs A is in
// registers.
INLINE void wgmma_mma_async_ss(ACCUMULATOR* d, ulong a_descriptor, ulong b_descriptor, int accumulate) {
  __asm__ volatile(WGMMA_TEXT(INPUT_PLACEHOLDER_2, WGMMA_TRANSPOSE(A_K_MAJOR) WGMMA_TRANSPOSE(B_K_MAJOR))
                   : ACCUMULATOR_OPERANDS(d)
                   : "r"(accumulate), "l"(b_descriptor), "l"(a_descriptor));
}
#define WGMMA_A_REGISTERS \
  "{" INPUT_PLACEHOLDER_2 "," INPUT_PLACEHOLDER_3 "," INPUT_PLACEHOLDER_4 "," INPUT_PLACEHOLDER_5 "}"
INLINE void wgmma_mma_async_rs(ACCUMULATOR* d, const uint a[4], ulong b_descriptor, int accumulate) {
  __asm__ volatile(WGMMA_TEXT(WGMMA_A_REGISTERS, WGMMA_TRANSPOSE(B_K_MAJOR))
                   : ACCUMULATOR_OPERANDS(d)
                   : "r"(accumulate), "l"(b_descriptor), "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]));
}
INLINE void wgmma_fence(void) { __asm__ volatile("//@wgmma.fence.sync.aligned;" ::: "memory"); }
INLINE void wgmma_commit_group(void) { __asm__ volatile("//@wgmma.commit_group.sync.aligned;" ::: "memory"); }
#define WGMMA_WAIT_GROUP(pending_count) \
  __asm__ volatile("//@wgmma.wait_group.sync.aligned " #pending_count ";" ::: "memory")

// These keep the compiler from moving accesses to their registers across a wgmma fence or wait.
INLINE void wgmma_fence_accumulators(ACCUMULATOR* d) {
  __asm__ volatile("" : ACCUMULATOR_OPERANDS(d)::"memory");
}
INLINE void wgmma_fence_operand(uint* operand_register) {
  __asm__ volatile("" : "+r"(*operand_register)::"memory");
}
#if 0
)CL" "#endif\n"
#endif
