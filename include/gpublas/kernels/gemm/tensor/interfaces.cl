#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/interfaces.cl"
#endif
// The interfaces of the four components of the tensor-core kernel. After this file the host includes one
// guard_*.cl, one emulation_*.cl, one producer_*.cl and one mma_*.cl, each preceded by the files that it
// lists, and then kernel.cl. A component may omit a function that no component selected with it calls.
//
// All arguments are in the mainloop's view (see operands.cl). `warp_origin` is the (column, row), in reals,
// of the warp's region in the tile.
//
// Defines: WARP_M, WARP_N; ACCUMULATOR, which is REAL, or uint for products of bytes.
typedef ACCUMULATOR accumulator_t;

// All matrix instructions share one accumulator layout. In each 16 x 8 block, lane l holds, in row-major
// order, rows l / 4 and l / 4 + 8 at columns 2 (l % 4) and 2 (l % 4) + 1. A warp's blocks are row-major too.
#define MMA_BLOCKS_M (WARP_M / 16)
#define MMA_BLOCKS_N (WARP_N / 8)
#define ACCUMULATOR_COUNT (WARP_M * WARP_N / 32)

INLINE void clear_accumulators(accumulator_t accumulators[ACCUMULATOR_COUNT]) {
  UNROLL
  for (int i = 0; i < ACCUMULATOR_COUNT; ++i) accumulators[i] = 0;
}

// GUARD: divides the work between the launch of a guarded scheme and the later launch of its fallback. All
// lanes of a warp call these functions together.

// If this is false, the kernel exits at once.
INLINE bool has_work(const mainloop_args args, global uchar* workspace);

// Whether producers and consumers run the mainloop for `work`. The result is the same in all warps.
INLINE bool is_work_tile_selected(const mainloop_args args, global uchar* workspace, const work_tile work,
                                  uint work_index);

// Lower bounds on the largest magnitudes in the rows of A and of B that `work` reads, or zeros if no earlier
// launch measured them. The result is the same in all warps.
INLINE float2 get_measured_magnitudes(const mainloop_args args, global uchar* workspace,
                                      const work_tile work);

// Whether consumer warp `warp` applies the epilogue to its region of `work`, which exactly one of the
// launches does. `is_valid` is false if the work tile was not selected, or the emulation rejected the region.
INLINE bool claim_region(const mainloop_args args, global uchar* workspace, const work_tile work,
                         uint work_index, uint warp, bool is_valid);

// EMULATION: represents each input as SPLIT_TERM_COUNT terms of MMA_TYPE, and a product as PRODUCT_COUNT
// products of terms. It defines those two macros, and struct value_statistics, whose identity is all zeros.
typedef struct value_statistics value_statistics;

// With emulation, a padded block of A holds unsplit values, and the consumers split them.
#define CONSUMERS_SPLIT_A IS_PADDED(false)

// Splitting: packs term t of `low` and `high` into terms[t], and records both values in `statistics`.
INLINE void split_pair(uint terms[], float low, float high, value_statistics* statistics);

// Reduces `statistics` over the warp. The results of four warps are the metadata of a subtile. Only for
// METADATA_BYTES > 0.
INLINE uint reduce_statistics(value_statistics statistics);

// The product schedule: product number `product` multiplies these terms of A and B.
INLINE int get_a_term(int product);
INLINE int get_b_term(int product);

// Whether producers fill stages for `work`. Otherwise accumulate_work_tile() loads its own operands.
INLINE bool uses_pipeline(const mainloop_args args, global uchar* workspace, const work_tile work);

// Recombination: consumes the stages of `work` and sets `accumulators` to its product. A guarded scheme
// returns false to leave the warp's region to its fallback.
INLINE bool accumulate_work_tile(accumulator_t accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                                 const mainloop_args args, const work_tile work, const gemm_inputs inputs,
                                 int2 warp_origin);

// PRODUCER: fills the stages. It defines these macros:
//   FULL_BARRIER_ARRIVALS   the arrivals that complete a stage
//   WRITES_GENERIC_PROXY    1 if wgmma needs a proxy fence before it reads a stage
// and optionally these statements, for which kernel.cl has empty defaults:
//   PRODUCER_SETUP(args, loop_args, memory, warp)   in all warps, before the work-group's only barrier
//   PRODUCER_BEGIN(loop_args, warp)                 in producer warps, before the first work tile
//   PRODUCER_END(loop_args, warp)                   in producer warps, after the last work tile
// The statements may use GEMM_PARAMETERS.

// Fills one stage for each block of k in `work`. All producer work-items call it, and `thread` counts them
// from 0.
INLINE void load_work_tile(pipeline_state* pipeline, const mainloop_args args, const work_tile work,
                           const gemm_inputs inputs, global uint* counters, uint thread);

// MMA: multiplies the blocks in a stage.

// Without emulation: consumes the stages of `work` and sets `accumulators` to its product.
INLINE void mma_work_tile(accumulator_t accumulators[ACCUMULATOR_COUNT], pipeline_state* pipeline,
                          const mainloop_args args, const work_tile work, int2 warp_origin);

// With emulation: sets `product` to the sum of one stage's PRODUCT_COUNT products. It is valid, and the stage
// may be released, after wait_for_stage_product(). With CONSUMERS_SPLIT_A, `statistics` records the values of
// A, whose batch entry starts at `a`.
INLINE void start_stage_product(accumulator_t product[ACCUMULATOR_COUNT], local const uchar* stage,
                                int2 warp_origin, const mainloop_args args, global const input_storage_t* a,
                                value_statistics* statistics);
INLINE void wait_for_stage_product(accumulator_t product[ACCUMULATOR_COUNT]);
#if 0
)CL" "#endif\n"
#endif
