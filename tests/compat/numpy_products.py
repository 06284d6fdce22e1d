"""NumPy's products against einsum, which uses no BLAS. Small integers make both exact."""
import numpy as np

random = np.random.default_rng(1)
for kind in (np.float32, np.float64, np.complex128):
    a, b = (random.integers(-3, 4, shape).astype(kind) for shape in ((70, 50), (50, 90)))
    if kind is np.complex128:
        a += 1j * random.integers(-3, 4, a.shape)
    assert np.array_equal(a @ b, np.einsum("ik,kj", a, b))
    assert np.array_equal(a @ a.T, np.einsum("ik,jk", a, a))
    assert np.array_equal(a @ b[:, 3], np.einsum("ik,k", a, b[:, 3]))
    assert np.vdot(a[0], a[1]) == np.einsum("k,k", a[0].conj(), a[1])
