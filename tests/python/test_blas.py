"""Each routine of gpublas.blas against its formula in NumPy."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg
from gpublas import blas
from hypothesis import given
from hypothesis import strategies as st
from libraries import split_view
from operands import (
    assert_close,
    assert_equal,
    draw_layout,
    make_integers,
    make_positive_definite,
    make_values,
    make_well_conditioned,
)

X, Y, Z = (make_values((4,), "F", seed) for seed in range(3))
A, B, C = (make_values((4, 4), "F", seed) for seed in range(3))
REAL_X, REAL_Y = X.real.copy(), Y.real.copy()
ALPHA, BETA = 2 - 1j, 0.5
IS_LOWER = np.tri(4, dtype=bool)
DEFINITE = make_positive_definite((4, 4), "D")
GENERAL, RIGHT_SIDES = make_well_conditioned((4, 4), "D"), make_values((4, 2), "D")
LU, PIVOTS = scipy.linalg.lu_factor(GENERAL)
PIVOTS = PIVOTS.astype(np.int64)
(REFLECTORS, TAU), _ = scipy.linalg.qr(GENERAL, mode="raw")
Q = np.linalg.qr(GENERAL).Q


def adjoint(a):
    return a.conj().T


def to_symmetric(a):
    return np.tril(a) + np.tril(a, -1).T


def to_hermitian(a):
    return np.tril(a, -1) + adjoint(np.tril(a, -1)) + np.diag(a.diagonal().real)


def to_triangular(a):
    return np.tril(a, -1) + np.eye(4, dtype=a.dtype)


def pack_lower(a):
    return a.T[IS_LOWER.T]


def store_band(a, subdiagonal_count, superdiagonal_count):
    band = np.full(
        (subdiagonal_count + superdiagonal_count + 1, a.shape[1]), np.nan, a.dtype
    )
    for i, j in np.ndindex(a.shape):
        if -superdiagonal_count <= i - j <= subdiagonal_count:
            band[superdiagonal_count + i - j, j] = a[i, j]
    return band


def make_scalars(*values):
    return [np.array(value, "f") for value in values]


# Each case has the arguments, the keyword arguments, and the expected values of the
# arguments that change, by index, or of the result, under None.
CASES = {}


def add_case(name, arguments, expected, **options):
    changes = expected if isinstance(expected, dict) else {len(arguments) - 1: expected}
    CASES[name] = arguments, options, changes


def add_level1_cases():
    add_case("copy", [X, Y], X)
    add_case("swap", [X, Y], {0: Y, 1: X})
    add_case("fill", [ALPHA, X], np.full(4, ALPHA))
    add_case("scal", [ALPHA, X], ALPHA * X)
    add_case("axpy", [ALPHA, X, Y], ALPHA * X + Y)
    add_case("axpby", [ALPHA, X, BETA, Y], ALPHA * X + BETA * Y)
    add_case("hadamard", [ALPHA, X, Y, BETA, Z], ALPHA * X * Y + BETA * Z)
    add_case("rot", [X, Y, 0.6, 0.8j], {0: 0.6 * X + 0.8j * Y, 1: 0.6 * Y + 0.8j * X})
    rotated = {0: REAL_X + 3 * REAL_Y, 1: 2 * REAL_X + 4 * REAL_Y}
    add_case("rotm", [REAL_X, REAL_Y, np.array([-1, 1, 2, 3, 4], "f")], rotated)
    add_case("rotg", make_scalars(4, 3, 0, 0), {0: 5, 1: 0.6, 2: 0.8, 3: 0.6})
    changes = {0: 0.8, 1: 0.8, 2: 2.5, 4: [0, 0, -0.5, 0.5, 0]}
    add_case("rotmg", make_scalars(1, 1, 2, 1, [0] * 5), changes)
    magnitudes = abs(X.real) + abs(X.imag)
    for name, arguments, result in [
        ("dot", [REAL_X, REAL_Y], REAL_X @ REAL_Y),
        ("dotu", [X, Y], X @ Y),
        ("dotc", [X, Y], X.conj() @ Y),
        ("dsdot", [REAL_X, REAL_Y], REAL_X.astype("d") @ REAL_Y),
        ("sdsdot", [2, REAL_X, REAL_Y], 2 + REAL_X @ REAL_Y),
        ("nrm2", [X], np.linalg.norm(X)),
        ("asum", [X], magnitudes.sum()),
        ("sum", [X], X.sum()),
        ("iamax", [X], magnitudes.argmax()),
        ("iamin", [X], magnitudes.argmin()),
        ("imax", [REAL_X], REAL_X.argmax()),
        ("imin", [REAL_X], REAL_X.argmin()),
    ]:
        add_case(name, arguments, {None: result})


def add_level2_cases():
    add_case("gemv", [ALPHA, A, X, BETA, Y], ALPHA * A @ X + BETA * Y)
    wide = np.triu(np.tril(A[:3], 2), -1)
    arguments = [ALPHA, store_band(wide, 1, 2), X, BETA, Y[:3]]
    add_case(
        "gbmv",
        arguments,
        ALPHA * wide @ X + BETA * Y[:3],
        subdiagonal_count=1,
        row_count=3,
    )
    # The array and the matrix that it stands for, in dense, band and packed storage.
    stored = [(A, A), (store_band(A, 1, 0), np.triu(A, -1)), (pack_lower(A), A)]
    for i, (array, matrix) in enumerate(stored):
        for names, expand in [
            ("symv sbmv spmv", to_symmetric),
            ("hemv hbmv hpmv", to_hermitian),
        ]:
            expected = ALPHA * expand(matrix) @ X + BETA * Y
            add_case(names.split()[i], [ALPHA, array, X, BETA, Y], expected, lower=True)
        triangle = to_triangular(matrix)
        for names, factor in [
            ("trmv tbmv tpmv", triangle),
            ("trsv tbsv tpsv", np.linalg.inv(triangle)),
        ]:
            add_case(
                names.split()[i], [array, X], factor @ X, lower=True, unit_diagonal=True
            )
    add_case(
        "ger", [2, REAL_X, REAL_Y, A.real.copy()], A.real + 2 * np.outer(REAL_X, REAL_Y)
    )
    add_case("geru", [ALPHA, X, Y, A], A + ALPHA * np.outer(X, Y))
    add_case("gerc", [ALPHA, X, Y, A], A + ALPHA * np.outer(X, Y.conj()))
    a = to_hermitian(A)
    term, hermitian_term = ALPHA * np.outer(X, Y), ALPHA * np.outer(X, Y.conj())
    for dense_name, packed_name, arguments, update in [
        ("syr", "spr", [ALPHA, X], ALPHA * np.outer(X, X)),
        ("her", "hpr", [2, X], 2 * np.outer(X, X.conj())),
        ("syr2", "spr2", [ALPHA, X, Y], term + term.T),
        ("her2", "hpr2", [ALPHA, X, Y], hermitian_term + adjoint(hermitian_term)),
    ]:
        add_case(dense_name, [*arguments, a], a + np.tril(update), lower=True)
        add_case(
            packed_name, [*arguments, pack_lower(a)], pack_lower(a + update), lower=True
        )


def add_level3_cases():
    add_case("gemm", [ALPHA, A, B, BETA, C], ALPHA * A @ B + BETA * C)
    expected = ALPHA * to_symmetric(A) @ B + BETA * C
    add_case("symm", ["left", ALPHA, A, B, BETA, C], expected, lower=True)
    expected = ALPHA * B @ to_hermitian(A) + BETA * C
    add_case("hemm", ["right", ALPHA, A, B, BETA, C], expected, lower=True)
    c, term, hermitian_term = to_hermitian(C), ALPHA * A @ B.T, ALPHA * A @ adjoint(B)
    for name, arguments, update in [
        ("gemmt", [ALPHA, A, B], ALPHA * A @ B),
        ("syrk", [ALPHA, A], ALPHA * A @ A.T),
        ("herk", [2, A], 2 * A @ adjoint(A)),
        ("syr2k", [ALPHA, A, B], term + term.T),
        ("her2k", [ALPHA, A, B], hermitian_term + adjoint(hermitian_term)),
    ]:
        add_case(
            name, [*arguments, BETA, c], np.where(IS_LOWER.T, update + BETA * c, c)
        )
    add_case("trmm", ["left", ALPHA, A, B], ALPHA * np.triu(A) @ B)
    expected = ALPHA * B @ np.linalg.inv(to_triangular(A))
    add_case("trsm", ["right", ALPHA, A, B], expected, lower=True, unit_diagonal=True)


def add_transform_cases():
    add_case("omatcopy", [ALPHA, A, B], ALPHA * A)
    add_case("geam", [ALPHA, A, BETA, B, C], ALPHA * A + BETA * B)
    add_case("convert", [A, B.astype("D")], A)
    add_case("pad", [A[:2, :3], B], np.pad(A[:2, :3], [(0, 2), (0, 1)]))
    window, image, filters = (
        blas.Window((3, 4), (2, 3)),
        make_values((2, 12)),
        make_values((3, 12)),
    )
    pixels = np.lib.stride_tricks.sliding_window_view(
        np.arange(24).reshape(2, 3, 4), (2, 3), (1, 2)
    )
    pixels = pixels.transpose(0, 3, 4, 1, 2).reshape(12, 4)
    columns = image.ravel()[pixels]
    add_case("im2col", [window, image, np.zeros((12, 4), "f")], columns)
    counts = np.bincount(pixels.ravel()).reshape(2, 12)
    add_case("col2im", [window, columns, BETA, image], (counts + BETA) * image)
    add_case(
        "convgemm",
        [window, 2, filters, image, 0, np.zeros((3, 4), "f")],
        2 * filters @ columns,
    )


def add_factorization_cases():
    solution, factor = (
        np.linalg.solve(GENERAL, RIGHT_SIDES),
        np.linalg.cholesky(DEFINITE),
    )
    add_case(
        "potrf",
        [DEFINITE],
        {0: np.where(IS_LOWER, factor, DEFINITE), None: np.int64(0)},
        lower=True,
    )
    add_case(
        "potrs",
        [factor, RIGHT_SIDES],
        np.linalg.solve(DEFINITE, RIGHT_SIDES),
        lower=True,
    )
    add_case(
        "getrf", [GENERAL, np.zeros(4, np.int64)], {0: LU, 1: PIVOTS, None: np.int64(0)}
    )
    add_case(
        "getrs",
        [LU, PIVOTS, RIGHT_SIDES],
        np.linalg.solve(GENERAL.T, RIGHT_SIDES),
        trans="T",
    )
    add_case("getri", [LU, PIVOTS, DEFINITE], np.linalg.inv(GENERAL))
    add_case(
        "laswp",
        [GENERAL, np.array([2, 3])],
        {0: GENERAL[[0, 3, 1, 2]]},
        reverse=True,
        first_row=1,
    )
    add_case("geqrf", [GENERAL, np.zeros(4, "D")], {0: REFLECTORS, 1: TAU})
    add_case("orgqr", [REFLECTORS, TAU], {0: Q})
    add_case(
        "ormqr", ["left", "C", REFLECTORS, TAU, RIGHT_SIDES], adjoint(Q) @ RIGHT_SIDES
    )
    add_case(
        "gels", [GENERAL, RIGHT_SIDES], {0: REFLECTORS, 1: solution, None: np.int64(0)}
    )


add_level1_cases()
add_level2_cases()
add_level3_cases()
add_transform_cases()
add_factorization_cases()


@pytest.mark.parametrize("name", CASES)
def test_routine(library, name):
    values, options, changes = CASES[name]
    arguments = [library.wrap(x) if isinstance(x, np.ndarray) else x for x in values]
    result = getattr(blas, name)(*arguments, **options)
    expected = changes.get(None)
    if expected is None or expected.dtype.kind == "i":
        assert result == expected
    else:
        assert type(result) is type(expected.item())
        assert_close(np.array(result, expected.dtype), expected)
    for index, value in enumerate(values):
        if not isinstance(value, np.ndarray):
            continue
        is_rounded = index in changes and value.dtype.kind != "i"
        expected = np.asarray(changes.get(index, value), value.dtype)
        (assert_close if is_rounded else assert_equal)(
            library.read(arguments[index]), expected
        )


def test_each_routine_of_the_c_api_has_a_documented_function_and_a_case():
    header = Path(__file__).parents[2] / "include/gpublas/c/routines.h"
    pattern = r"gpublas_status gpublas_([a-z0-9]+)(?:_fused|_batched)?\("
    assert set(re.findall(pattern, header.read_text())) == set(CASES)
    assert all(inspect.getdoc(getattr(blas, name)) for name in CASES)


@given(data=st.data(), shape=st.sampled_from([(5,), (2, 3), (2, 2, 3)]))
def test_vectors_of_any_strides_broadcast(library, data, shape):
    x_shape = shape[data.draw(st.integers(0, len(shape) - 1)) :]
    x = data.draw(draw_layout(make_integers(x_shape, seed=1), library))
    y = data.draw(draw_layout(make_integers(shape), library))
    output, memory = library.wrap_view(y)
    blas.axpy(2, library.wrap_view(x)[0], output)
    y += 2 * x
    assert_equal(library.read(memory), split_view(y)[0])


@given(data=st.data(), batch_shape=st.sampled_from([(), (2,), (2, 2)]))
def test_triangle_of_any_strides_is_updated_in_place(library, data, batch_shape):
    a = data.draw(draw_layout(make_integers((*batch_shape, 3, 2)), library))
    c = data.draw(draw_layout(make_integers((*batch_shape, 3, 3)), library))
    output, memory = library.wrap_view(c)
    blas.syrk(1, library.wrap_view(a)[0], 1, output, lower=True)
    c += np.tril(a @ a.mT)
    assert_equal(library.read(memory), split_view(c)[0])


@pytest.mark.parametrize(
    ("make_view", "stored", "expected"),
    [
        (blas.transposed, A, A.T),
        (blas.conjugated, A, A.conj()),
        (lambda a: blas.symmetric(a, lower=True), A, to_symmetric(A)),
        (blas.hermitian, A, to_hermitian(adjoint(A))),
        (lambda a: blas.adjoint(blas.triangular(a)), A, adjoint(np.triu(A))),
        (lambda a: blas.triangular(blas.adjoint(a)), A, adjoint(np.triu(A))),
        (lambda a: blas.packed(a, lower=True), pack_lower(A), np.tril(A)),
        (
            lambda a: blas.banded(blas.triangular(a)),
            store_band(A, 0, 1),
            np.tril(np.triu(A), 1),
        ),
        (
            lambda a: blas.transposed(blas.banded(a, 1)),
            store_band(A, 1, 2),
            np.triu(np.tril(A, 2), -1).T,
        ),
    ],
)
def test_views(library, make_view, stored, expected):
    result = library.wrap(np.zeros_like(A))
    blas.convert(make_view(library.wrap(stored)), result)
    assert_equal(library.read(result), expected)


def test_a_reduction_supplies_a_coefficient(library):
    x, y, norm = map(library.wrap, (REAL_X, REAL_Y, np.float32(0)))
    assert blas.dot(x, x, out=norm) is None
    blas.axpy(norm, x, y)
    blas.scal(np.float32(2), y)
    assert_close(library.read(y), 2 * (REAL_X @ REAL_X * REAL_X + REAL_Y))


def test_gemm_with_an_epilogue(library):
    a, bias = make_integers((3, 3)), make_integers((3,))
    operand, c = library.wrap(a), library.wrap(a)
    blas.gemm(1, operand, operand, 0, c, col_bias=library.wrap(bias), activation="relu")
    assert_equal(library.read(c), np.maximum(a @ a + bias, 0))
    blas.gemm(1, operand, operand, 0, c, row_bias=library.wrap(bias))
    assert_equal(library.read(c), a @ a + bias[:, None])


def test_a_batch_writes_its_infos(library):
    a, infos = (
        library.wrap(np.array([np.eye(2), -np.eye(2)], "f")),
        library.wrap([7, 7]),
    )
    blas.potrf(a, infos)
    assert_equal(library.read(infos), np.array([0, 1]))


def test_window_output():
    assert blas.Window((7, 9), 3, padding=1, stride=(2, 1)).output == (4, 9)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda w: blas.axpy("2", w(X), w(Y)), TypeError, "alpha must be a number"),
        (
            lambda w: blas.axpy(1j, w(REAL_X), w(REAL_Y)),
            TypeError,
            "alpha has the imaginary part",
        ),
        (
            lambda w: blas.axpy(w(X), w(X), w(Y)),
            ValueError,
            "alpha must have one element",
        ),
        (lambda w: blas.axpy(1, w(X), w(REAL_Y)), TypeError, r"axpy: .*\by\b"),
        (
            lambda w: blas.axpy(1, w(X[:3]), w(Y)),
            ValueError,
            "x has 3 elements|y has 4 elements",
        ),
        (
            lambda w: blas.scal(1, w(np.ones(2, "i"))),
            TypeError,
            "x has the dtype .*int32",
        ),
        (lambda w: blas.scal(1, None), TypeError, "x must be a NumPy"),
        (
            lambda w: blas.gemv(1, w(X), w(X), 0, w(Y)),
            ValueError,
            "a must have at least 2 axes",
        ),
        (
            lambda w: blas.copy(w(A), w(B[:3])),
            ValueError,
            r"y has the batch shape \(3,\)",
        ),
        (lambda w: blas.copy(w(A), w(B[:1])), ValueError, "y is written"),
        (lambda w: blas.copy(blas.transposed(w(X)), w(Y)), TypeError, "x is a vector"),
        (lambda w: blas.trsm("top", 1, w(A), w(B)), ValueError, "side must be one of"),
        (lambda w: blas.tpmv(w(X), w(Y)), ValueError, "a is packed, and its length 4"),
        (
            lambda w: blas.gbmv(1, w(A), w(X), 0, w(Y), subdiagonal_count=4),
            ValueError,
            "a is a band of 4",
        ),
        (lambda w: blas.potrf(w([A, B])), TypeError, "info is required"),
        (
            lambda w: blas.laswp(w(A), w([0]), first_row=0.5),
            TypeError,
            "first_row must be",
        ),
        (
            lambda w: blas.gemm(1, w(A), w(B), 0, w(C), activation="tanh"),
            ValueError,
            "activation must be",
        ),
        (
            lambda w: blas.im2col(blas.Window(2, 1.5), w(A), w(B)),
            TypeError,
            "kernel must be an integer",
        ),
        (
            lambda w: blas.im2col((2, 2), w(A), w(B)),
            TypeError,
            "window must be a Window",
        ),
    ],
)
def test_invalid_arguments(library, call, error, message):
    with pytest.raises(error, match=message):
        call(library.wrap)


def test_an_output_that_overlaps_an_input(library):
    values = make_integers((4, 4))
    a = library.wrap(values)
    if library.is_on_host:
        blas.gemm(1, a, a, 0, a)
        values = values @ values
    else:
        with pytest.raises(ValueError, match="the output C overlaps the input A"):
            blas.gemm(1, a, a, 0, a)
    assert_equal(library.read(a), values)
