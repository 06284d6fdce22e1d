// The size of each struct that kernels take by value, for other_hosts.sh to read from the assembly.
#include <gpublas/gpublas.hpp>
#include <gpublas/tune.hpp>

using namespace gpublas::detail;

extern "C" const unsigned argument_sizes[] = {
    sizeof(coefficient_args),  sizeof(vector_args), sizeof(matrix_args),      sizeof(map_args),
    sizeof(reduce_args),       sizeof(level2_args), sizeof(rotation_args),    sizeof(gemm_args),
    sizeof(col2im_args),       sizeof(trsm_args),   sizeof(elementwise_args), sizeof(potrf_args),
    sizeof(trsv_scratch_args), sizeof(getrf_args),  sizeof(laswp_args)};
