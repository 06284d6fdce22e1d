#ifdef __cplusplus
R"CL(#if 1
#line 4 "lapack/potrf_args.cl"
#endif
// The arguments of the kernels that factor each entry of `a` as L L^H. `a` is a lower triangle, or its first
// columns. What they store from the first pivot that is not positive onward is unspecified.
// detail/lapack/potrf_kernels.hpp mirrors the struct.
//
// Defines: GROUP_SIZE, ARGS_BYTES.
typedef struct {
  matrix_args a;
  long info_offset, info_step;  // the index of the first entry's `info`, and the distance to the next
  long first_row;               // the first row of `a` in the whole matrix
  int entry_count;
  int is_cooperative;  // whether the work-groups of potrf_tiles.cl share entries
} potrf_args;

typedef char arguments_match_the_host[sizeof(potrf_args) == ARGS_BYTES ? 1 : -1];

#define POTRF_KERNEL                                                                                         \
  KERNEL(GROUP_SIZE)                                                                                         \
  void potrf(const potrf_args args, global output_storage_t* a, global long* info, global const long* table, \
             global uint* counters)

INLINE global long* get_entry_info(const potrf_args args, global long* info, int entry) {
  return info + args.info_offset + entry * args.info_step;
}
#if 0
)CL" "#endif\n"
#endif
