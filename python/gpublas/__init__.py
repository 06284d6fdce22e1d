"""Matrix products, solvers and the BLAS on OpenCL and CUDA devices.

Every function takes NumPy, PyOpenCL, PyTorch or CuPy arrays, and returns arrays of
the same library. Arrays on a device stay there, and calls on them are enqueued on
their queue or on the current stream. Host arrays are copied to the best device, or
to the one that the environment variable GPUBLAS_DEVICE names.
"""

try:
    from ._core import Error, __version__, matmul, release_memory
except ImportError as error:
    if "libOpenCL" not in str(error):
        raise
    raise ImportError(
        "gpublas needs the OpenCL loader, libOpenCL.so.1, and your GPU vendor's "
        "OpenCL driver, or PoCL to run on the CPU (Debian and Ubuntu: apt install "
        "ocl-icd-libopencl1 pocl-opencl-icd)"
    ) from error

from . import blas, linalg

__all__ = ["Error", "__version__", "blas", "linalg", "matmul", "release_memory"]
