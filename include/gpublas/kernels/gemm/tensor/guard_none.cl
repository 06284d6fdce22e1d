#ifdef __cplusplus
R"CL(#if 1
#line 4 "gemm/tensor/guard_none.cl"
#endif
// No guard: the kernel computes every work tile. See interfaces.cl.
//
// Defines: none.
INLINE bool has_work(const mainloop_args args, global uchar* workspace) { return true; }

INLINE bool is_work_tile_selected(const mainloop_args args, global uchar* workspace, const work_tile work,
                                  uint work_index) {
  return true;
}

INLINE float2 get_measured_magnitudes(const mainloop_args args, global uchar* workspace,
                                      const work_tile work) {
  return 0;
}

INLINE bool claim_region(const mainloop_args args, global uchar* workspace, const work_tile work,
                         uint work_index, uint warp, bool is_valid) {
  return true;
}
#if 0
)CL" "#endif\n"
#endif
