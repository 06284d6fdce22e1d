"""SciPy's level 3 and LAPACK calls, whose integers have 32 bits, in a process that also has NumPy's OpenBLAS."""

import numpy as np
from scipy.linalg import blas, lapack, lu_factor, lu_solve

random = np.random.default_rng(1)
a, b = (random.integers(-3, 4, shape).astype(float) for shape in ((50, 50), (50, 3)))
assert np.array_equal(blas.dgemm(2, a, b), 2 * np.einsum("ik,kj", a, b))
assert np.allclose(a @ lu_solve(lu_factor(a), b), b, rtol=0, atol=1e-10)

_, pivots, info = lapack.dgetrf([[1, 2, 0], [2, 4, 0], [4, 0, 0]])
assert (pivots.tolist(), info) == ([2, 1, 2], 3)
