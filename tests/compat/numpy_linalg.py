"""NumPy's factorizations and solves, checked by their residuals."""

import numpy as np


def assert_close(actual, expected):
    assert np.abs(actual - expected).max() <= 1e-12 * np.abs(expected).max()


def raises_linalg_error(function, *arguments):
    try:
        function(*arguments)
    except np.linalg.LinAlgError:
        return True
    return False


random = np.random.default_rng(1)
for imaginary_unit in (0, 1j):
    a, b = (
        random.normal(size=shape) + imaginary_unit * random.normal(size=shape)
        for shape in ((50, 50), (50, 3))
    )
    assert_close(a @ np.linalg.solve(a, b), b)
    gram = a @ a.conj().T
    factor = np.linalg.cholesky(gram)
    assert_close(factor @ factor.conj().T, gram)
    assert_close(
        np.linalg.det(a.conj()) * np.linalg.det(a),
        np.prod(np.linalg.svd(a, compute_uv=False)) ** 2,
    )
    q, r = np.linalg.qr(a)
    assert_close(q @ r, a)
    assert raises_linalg_error(np.linalg.cholesky, -gram)
    a[:, 7] = 0
    assert raises_linalg_error(np.linalg.solve, a, b)
