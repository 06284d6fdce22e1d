#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/laswp_args.cl"
#endif
// The arguments of the kernels that interchange rows. detail/lapack/laswp.hpp mirrors the struct.
// Defines: GROUP_SIZE, ARGS_BYTES; SCRATCH_OFFSET, the byte offset of the reserved scratch memory.

// What laswp_trace stores. A move is a (target, source) pair of rows, and each interchange has one for each
// of its two rows. A permutation has the source of every row, counted from `min_row`.
enum { NOTHING, MOVES, PERMUTATION };
#define STORED_MOVES ((global int2*)(counters + SCRATCH_OFFSET))
#define STORED_PERMUTATION ((global ushort*)(counters + SCRATCH_OFFSET))

typedef struct {
  matrix_args a;
  vector_args pivots;
  int first_row, pivot_count;  // pivot i belongs to row first_row + i
  int min_row;                 // the least valid pivot, at most first_row
  int is_backward, stored_form;
  int cols_per_tile;    // a power of two, except in laswp_serial.cl
  int tiles_per_entry;  // work-items in laswp_serial.cl, and work-groups in laswp.cl
  int padding;
} laswp_args;

typedef char arguments_match_the_host[sizeof(laswp_args) == ARGS_BYTES ? 1 : -1];

#define LASWP_KERNEL(name)                                                                              \
  KERNEL(GROUP_SIZE)                                                                                    \
  void name(const laswp_args args, global real* a, global const long* pivots, global const long* table, \
            global uchar* counters)

// The two rows of the interchange that is applied at `step`. They are equal if its pivot is out of range.
INLINE int2 get_interchange(const laswp_args args, global const long* entry_pivots, int step) {
  const int index = args.is_backward ? args.pivot_count - 1 - step : step, row = args.first_row + index;
  const long pivot = entry_pivots[index * args.pivots.step];
  return (int2)(row, pivot >= args.min_row && pivot < args.a.rows ? (int)pivot : row);
}
#if 0
)CL" "#endif\n"
#endif
