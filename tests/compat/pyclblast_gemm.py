"""pyclblast's GEMM, on small integers so that it is exact."""
import numpy as np
import pyclblast
import pyopencl as cl
from pyopencl.array import to_device

queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
m, n, k = 70, 90, 50
a, b, c = (np.random.default_rng(1).integers(-3, 4, shape).astype(np.float32) for shape in ((m, k), (k, n), (m, n)))
result = to_device(queue, c)
pyclblast.gemm(queue, m, n, k, to_device(queue, a), to_device(queue, b), result, a_ld=k, b_ld=n, c_ld=n, alpha=2, beta=3).wait()
assert np.array_equal(result.get(), 2 * np.einsum("ik,kj", a, b) + 3 * c)
