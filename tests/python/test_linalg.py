"""gpublas.linalg against numpy.linalg and scipy.linalg."""

import numpy as np
import pytest
import scipy.linalg
from gpublas import linalg
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from libraries import split_view
from operands import (
    assert_close,
    assert_equal,
    draw_layout,
    make_positive_definite,
    make_values,
    make_well_conditioned,
)

SYSTEM_SHAPES = mutually_broadcastable_shapes(
    signature="(n,n),(n,k?)->(n,k?)", max_dims=2, max_side=4
)
each_dtype = pytest.mark.parametrize("dtype", [np.float32, np.complex128])


def compute(library, function, *arrays, **options):
    """Return the results as NumPy arrays, and check that no operand has changed."""
    operands, memories = zip(*map(library.wrap_view, arrays))
    results = function(*operands, **options)
    for array, memory in zip(arrays, memories):
        if array.size > 0:
            assert_equal(library.read(memory), split_view(array)[0])

    def read(result):
        if result is None or isinstance(result, int):
            return result
        assert isinstance(result, library.array_type)
        return library.read(result)

    return list(map(read, results)) if isinstance(results, tuple) else read(results)


@given(data=st.data(), shapes=SYSTEM_SHAPES)
def test_solve_broadcasts_operands_of_any_strides(library, data, shapes):
    a_shape, b_shape = shapes.input_shapes
    a = data.draw(draw_layout(make_well_conditioned(a_shape), library))
    b = data.draw(draw_layout(make_values(b_shape), library))
    assert_close(compute(library, linalg.solve, a, b), np.linalg.solve(a, b))


@each_dtype
@pytest.mark.parametrize(
    "shape", [(70, 70), (3, 2, 5, 5), (0, 0), (0, 2, 2), (2, 0, 0)]
)
def test_solve_and_inv(library, shape, dtype):
    a, b = make_well_conditioned(shape, dtype), make_values((shape[-1], 3), dtype)
    assert_close(compute(library, linalg.solve, a, b), np.linalg.solve(a, b))
    assert_close(compute(library, linalg.inv, a), np.linalg.inv(a))


@pytest.mark.parametrize(
    ("a_type", "b_type", "expected"), ["iid", "fDD", "eff", "dFD", "bDD"]
)
def test_solve_promotes_types(library, a_type, b_type, expected):
    a, b = np.array([[1, 2], [4, 4]], a_type), np.array([5, 12], b_type)
    assert_close(compute(library, linalg.solve, a, b), np.array([1, 2], expected))


def test_singular_matrices(library):
    a = np.array([np.eye(2), [[1, 2], [2, 4]]], "f")
    with pytest.raises(np.linalg.LinAlgError, match=r"Singular matrix a\[1\]"):
        compute(library, linalg.solve, a, np.ones(2, "f"))
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix a$"):
        compute(library, linalg.inv, a[1])
    with pytest.warns(RuntimeWarning, match="diagonal number 2"):
        lu, _ = compute(library, linalg.lu_factor, a[1])
    assert_equal(lu, np.array([[2, 4], [0.5, 0]], "f"))
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix a$"):
        compute(library, linalg.solve_triangular, lu, np.ones(2, "f"))
    with pytest.raises(
        np.linalg.LinAlgError, match=r"not positive definite.* 2 of a\[1\]"
    ):
        compute(library, linalg.cholesky, a)


@each_dtype
@pytest.mark.parametrize("shape", [(6, 6), (4, 7), (7, 4), (2, 5, 5)])
def test_lu_factor(library, shape, dtype):
    a = make_well_conditioned(shape, dtype)
    lu, pivots = compute(library, linalg.lu_factor, a)
    for index in np.ndindex(shape[:-2]):
        expected_lu, expected_pivots = scipy.linalg.lu_factor(a[index])
        assert_close(lu[index], expected_lu)
        assert_equal(pivots[index], expected_pivots.astype(np.int64))


@pytest.mark.parametrize("trans", [0, 1, 2])
def test_lu_solve_takes_factors_from_scipy(library, trans):
    a, b = make_well_conditioned((5, 5), "D"), make_values((5, 2), "D")
    factors = scipy.linalg.lu_factor(a)
    x = compute(
        library, lambda lu, piv, b: linalg.lu_solve((lu, piv), b, trans), *factors, b
    )
    assert_close(x, scipy.linalg.lu_solve(factors, b, trans))


def test_lu_solve_takes_strided_pivots(library):
    lu, pivots = np.eye(3, dtype="f"), np.array([2, 9, 1, 9, 2])[::2]
    x = compute(
        library, lambda lu, piv, b: linalg.lu_solve((lu, piv), b), lu, pivots, lu
    )
    assert_equal(x, lu[::-1])


def test_lu_solve_takes_a_batch_from_lu_factor(library):
    a, b = make_well_conditioned((3, 1, 4, 4)), make_values((2, 4, 3))
    x = compute(library, lambda a, b: linalg.lu_solve(linalg.lu_factor(a), b), a, b)
    assert_close(x, np.linalg.solve(a, b))


@pytest.mark.parametrize("trans", ["N", "T", "C"])
@pytest.mark.parametrize(("lower", "unit_diagonal"), [(False, False), (True, True)])
def test_solve_triangular_reads_one_triangle(library, trans, lower, unit_diagonal):
    a, b = make_values((5, 5), "D") + 3 * np.eye(5), make_values((5,), "D")
    options = {"trans": trans, "lower": lower, "unit_diagonal": unit_diagonal}
    expected = scipy.linalg.solve_triangular(a, b, **options)
    a[np.triu_indices(5) if lower else np.tril_indices(5, -1)] = np.nan
    assert_close(compute(library, linalg.solve_triangular, a, b, **options), expected)


@given(data=st.data(), shapes=SYSTEM_SHAPES)
def test_solve_triangular_broadcasts_operands_of_any_strides(library, data, shapes):
    a_shape, b_shape = shapes.input_shapes
    a = data.draw(draw_layout(make_positive_definite(a_shape), library))
    b = data.draw(draw_layout(make_values(b_shape), library))
    assert_close(
        compute(library, linalg.solve_triangular, a, b), np.linalg.solve(np.triu(a), b)
    )


@each_dtype
@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize("shape", [(40, 40), (2, 3, 4, 4), (0, 0)])
def test_cholesky_reads_one_triangle(library, shape, upper, dtype):
    a = make_positive_definite(shape, dtype)
    expected = np.linalg.cholesky(a, upper=upper)
    is_stored = np.tri(shape[-1], dtype=bool)
    a[..., ~(is_stored.T if upper else is_stored)] = np.nan
    assert_close(compute(library, linalg.cholesky, a, upper=upper), expected)


@each_dtype
@pytest.mark.parametrize("mode", ["reduced", "complete", "r", "raw"])
@pytest.mark.parametrize("shape", [(7, 4), (4, 7), (2, 3, 5, 3), (3, 0), (0, 3)])
def test_qr(library, shape, mode, dtype):
    a = make_well_conditioned(shape, dtype)
    actual, expected = compute(library, linalg.qr, a, mode=mode), np.linalg.qr(a, mode)
    for pair in (
        [(actual, expected)] if mode == "r" else zip(actual, expected, strict=True)
    ):
        assert_close(*pair)


def check_lstsq(library, a, b, **options):
    x, residuals, rank, singular_values = compute(
        library, linalg.lstsq, a, b, **options
    )
    expected = np.linalg.lstsq(a, b, **options)
    assert_close(x, expected[0])
    assert_close(residuals, expected[1])
    assert (rank, singular_values) == (expected[2], None)
    return rank


@each_dtype
@pytest.mark.parametrize("b_shape", [(), (3,)])
@pytest.mark.parametrize("shape", [(30, 6), (6, 30), (6, 6)])
def test_lstsq_of_full_rank_runs_on_the_device(
    library, shape, b_shape, dtype, monkeypatch
):
    a, b = make_well_conditioned(shape, dtype), make_values((shape[0], *b_shape), dtype)
    check_lstsq(library, a, b)
    monkeypatch.setattr(np.linalg, "lstsq", None)
    assert compute(library, linalg.lstsq, a, b)[2] == 6


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_lstsq_of_deficient_rank_has_the_least_norm(library, shape):
    b = make_values(shape[:1], "D")
    product = make_well_conditioned((shape[0], 2), "D") @ make_well_conditioned(
        (2, shape[1]), "D"
    )
    assert check_lstsq(library, product, b) == 2
    assert check_lstsq(library, np.zeros((shape[0], 2 * shape[1]), "D")[:, ::2], b) == 0
    assert check_lstsq(library, make_well_conditioned(shape, "D"), b, rcond=0.6) == 3


def test_lstsq_finds_a_deficiency_that_the_diagonal_of_r_hides(library):
    a = np.eye(60, dtype="D") - np.triu(np.ones((60, 60)), 1)
    assert check_lstsq(library, a, make_values((60,), "D")) == 59


@pytest.mark.parametrize(
    ("shape", "b_shape"), [((0, 3), (0,)), ((3, 0), (3, 2)), ((3, 2), (3, 0))]
)
def test_lstsq_of_empty_operands(library, shape, b_shape):
    check_lstsq(library, make_values(shape), make_values(b_shape))


@pytest.mark.parametrize("value", [np.nan, -np.inf, complex(0, np.inf)])
def test_check_finite(library, value):
    a, b = np.eye(3, dtype="D"), np.ones(3, "D")
    assert_equal(compute(library, linalg.solve_triangular, a, b, check_finite=True), b)
    b[1] = value
    with pytest.raises(ValueError, match="b must not contain infs or NaNs"):
        compute(library, linalg.solve_triangular, a, b, check_finite=True)


@pytest.mark.parametrize(
    ("function", "shapes", "error", "message"),
    [
        (
            linalg.solve,
            [(2, 3), (2,)],
            np.linalg.LinAlgError,
            r"a has the shape \(2, 3\)",
        ),
        (linalg.solve, [(2, 2), (3,)], ValueError, r"b must be \(2,\)"),
        (linalg.solve, [(2, 2), ()], ValueError, r"b must be \(2,\)"),
        (linalg.solve, [(2, 2, 2), (3, 2, 2)], ValueError, "must broadcast"),
        (linalg.inv, [(2,)], np.linalg.LinAlgError, r"a has the shape \(2,\)"),
        (linalg.cholesky, [(3, 2)], np.linalg.LinAlgError, r"\(\.\.\., n, n\)"),
        (
            linalg.lstsq,
            [(3, 2), (2,)],
            np.linalg.LinAlgError,
            r"b has the shape \(2,\)",
        ),
        (lambda a: linalg.qr(a, "full"), [(2, 2)], ValueError, "mode must be one of"),
        (lambda a: linalg.lstsq(a, a, "1"), [(2, 2)], TypeError, "rcond must be"),
        (
            lambda a: linalg.solve_triangular(a, a, 3),
            [(2, 2)],
            ValueError,
            "trans must be",
        ),
        (
            lambda a: linalg.lu_solve(a, a),
            [(2, 2)],
            TypeError,
            "lu_and_piv must be a pair",
        ),
        (
            lambda a, b: linalg.lu_solve((a, b), b),
            [(2, 2), (2,)],
            TypeError,
            "piv has the dtype",
        ),
    ],
)
def test_invalid_arguments(library, function, shapes, error, message):
    with pytest.raises(error, match=message):
        compute(library, function, *map(make_values, shapes))


def test_lu_solve_rejects_pivots_counted_from_one(library):
    factors = np.eye(2, dtype="f"), np.array([1, 2])
    with pytest.raises(ValueError, match="piv must hold row indices from 0 to 1"):
        linalg.lu_solve(
            tuple(map(library.wrap, factors)), library.wrap(np.ones(2, "f"))
        )
