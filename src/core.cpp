// libgpublas: the untyped core of every routine, for programs that define GPUBLAS_SEPARATE_COMPILATION.
#include <gpublas/detail/entry_points/event.hpp>
#include <gpublas/detail/entry_points/queue.hpp>
#include <gpublas/detail/entry_points/warm_up.hpp>
#include <gpublas/detail/gemm/driver.hpp>
#include <gpublas/detail/lapack/gels.hpp>
#include <gpublas/detail/lapack/geqrf.hpp>
#include <gpublas/detail/lapack/getrf.hpp>
#include <gpublas/detail/lapack/getri.hpp>
#include <gpublas/detail/lapack/getrs.hpp>
#include <gpublas/detail/lapack/laswp.hpp>
#include <gpublas/detail/lapack/orgqr.hpp>
#include <gpublas/detail/lapack/ormqr.hpp>
#include <gpublas/detail/lapack/potrf.hpp>
#include <gpublas/detail/lapack/potrs.hpp>
#include <gpublas/detail/level1/map.hpp>
#include <gpublas/detail/level1/reduce.hpp>
#include <gpublas/detail/level1/rotations.hpp>
#include <gpublas/detail/level2/gemv.hpp>
#include <gpublas/detail/level2/rank_update.hpp>
#include <gpublas/detail/level2/trsv.hpp>
#include <gpublas/detail/level3/symm.hpp>
#include <gpublas/detail/level3/syrk.hpp>
#include <gpublas/detail/level3/trmm.hpp>
#include <gpublas/detail/level3/trsm.hpp>
#include <gpublas/detail/transform/im2col.hpp>
#include <gpublas/detail/transform/matrix_copy.hpp>

namespace gpublas::detail {

template event run_call(const queue&, const matrix_copy_call&, call_scope&);
template event run_call(const queue&, const im2col_call&, call_scope&);
template event run_call(const queue&, const map_call&, call_scope&);
template event run_call(const queue&, const reduce_call&, call_scope&);
template event run_call(const queue&, const rotation_call&, call_scope&);
template event run_call(const queue&, const gemv_call&, call_scope&);
template event run_call(const queue&, const trmv_call&, call_scope&);
template event run_call(const queue&, const trsv_call&, call_scope&);
template event run_call(const queue&, const rank_update_call&, call_scope&);
template event run_call(const queue&, const gemm_call&, call_scope&);
template event run_call(const queue&, const symm_call&, call_scope&);
template event run_call(const queue&, const syrk_call&, call_scope&);
template event run_call(const queue&, const gemmt_call&, call_scope&);
template event run_call(const queue&, const trmm_call&, call_scope&);
template event run_call(const queue&, const trsm_call&, call_scope&);
template event run_call(const queue&, const getrf_call&, call_scope&);
template event run_call(const queue&, const getrs_call&, call_scope&);
template event run_call(const queue&, const getri_call&, call_scope&);
template event run_call(const queue&, const laswp_call&, call_scope&);
template event run_call(const queue&, const geqrf_call&, call_scope&);
template event run_call(const queue&, const ormqr_call&, call_scope&);
template event run_call(const queue&, const orgqr_call&, call_scope&);
template event run_call(const queue&, const gels_call&, call_scope&);
template event run_call(const queue&, const potrf_call&, call_scope&);
template event run_call(const queue&, const potrs_call&, call_scope&);

template host_value run_call_to_host(const queue&, const reduce_call&);
template host_value run_call_to_host(const queue&, const getrf_call&);
template host_value run_call_to_host(const queue&, const gels_call&);
template host_value run_call_to_host(const queue&, const potrf_call&);

}  // namespace gpublas::detail
