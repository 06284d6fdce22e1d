"""Seeded operands, their layouts in memory, and comparisons of results."""

import numpy as np
from hypothesis import strategies as st

GAP_VALUE = 77


def make_values(shape, dtype=np.float32, seed=0):
    generator = np.random.default_rng([seed, *shape])
    values = generator.uniform(-1, 1, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * generator.uniform(-1, 1, shape)
    return np.asarray(values).astype(dtype)


def make_integers(shape, dtype=np.float32, seed=0):
    """Return values whose products and sums are exact in any precision."""
    return np.asarray(
        np.round(4 * make_values(shape, np.result_type(dtype, "e"), seed)), dtype
    )


def make_well_conditioned(shape, dtype=np.float32):
    """Return matrices with singular values from 1 to 2, which need pivoting."""
    wide_type = np.result_type(dtype, np.float64)
    u, s, vh = np.linalg.svd(make_values(shape, wide_type), full_matrices=False)
    return (u * np.linspace(1, 2, s.shape[-1]) @ vh).astype(dtype)


def make_positive_definite(shape, dtype=np.float32):
    a = make_well_conditioned(shape, dtype)
    product = a @ a.conj().mT
    return (product + product.conj().mT) / 2


@st.composite
def draw_layout(draw, values, library):
    """Draw a view with `values`, in an array whose other elements are GAP_VALUE."""
    order = draw(st.permutations(range(values.ndim)))
    choices = [1, 1, 1, 2] + [-1, -2] * library.has_negative_strides
    steps = [draw(st.sampled_from(choices)) for _ in order]
    margins = [draw(st.sampled_from([0, 0, 1])) for _ in order]
    extents = [n * abs(step) + m for n, step, m in zip(values.shape, steps, margins)]
    base = np.full([extents[axis] for axis in order], GAP_VALUE, values.dtype)
    view = base.transpose(np.argsort(order).tolist())
    view = view[(..., *(slice(m, None) for m in margins))]
    view = view[(..., *(slice(None, None, step) for step in steps))]
    view[...] = values
    return view


def assert_equal(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def assert_close(actual, expected, rounding_count=64):
    """Compare shapes and dtypes, and values relative to the largest expected one."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    tolerance = rounding_count * np.finfo(expected.dtype).eps
    scale = np.abs(expected).max(initial=0)
    np.testing.assert_allclose(
        actual, expected, rtol=0, atol=tolerance * scale, strict=True
    )
