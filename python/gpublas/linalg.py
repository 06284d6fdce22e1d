"""Solvers and factorizations, with the conventions of numpy.linalg and scipy.linalg.

Matrices are the last two axes of an array, and leading axes are batches, which
broadcast. Integers promote to float64, and 16-bit floats to float32. No operand is
changed, whatever the overwrite arguments say. Unlike in SciPy, check_finite is off
by default.
"""

import math
import numbers
import warnings
from typing import Any, Generic, Literal, NamedTuple, overload

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import NDArray

from . import _core
from ._call import (
    Call,
    get_real_type,
    view_as_real,
    view_as_vector,
    view_diagonal,
)
from ._dtypes import INDEX, NUMPY_DTYPES, find_numpy_dtype
from ._options import SIDES, TRANSPOSITIONS, parse_choice
from ._typing import ArrayT, Shape, Transposition
from ._views import adjoint, transposed, triangular

__all__ = [
    "LinAlgError",
    "QRResult",
    "cholesky",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "qr",
    "solve",
    "solve_triangular",
]


class QRResult(NamedTuple, Generic[ArrayT]):
    """The factors that qr() returns."""

    Q: ArrayT
    R: ArrayT


def _check_matrix(call: Call, name: str, is_square: bool = True) -> Shape:
    shape = call.get_shape(name)
    if len(shape) < 2 or (is_square and shape[-1] != shape[-2]):
        expected = "(..., n, n)" if is_square else "(..., m, n)"
        call.reject(
            f"{name} has the shape {shape}, and must have {expected}", LinAlgError
        )
    return shape


def _check_system(call: Call, name: str) -> Shape:
    """Check the square matrix `name` against b, and return their batch shape."""
    shape, b_shape = _check_matrix(call, name), call.get_shape("b")
    shapes = f"{name} has the shape {shape} and b has the shape {b_shape}"
    if b_shape[-2:][:1] != shape[-1:]:
        call.reject(f"{shapes}, but b must be ({shape[-1]},) or (..., {shape[-1]}, k)")
    if shape[:-2] == b_shape[:-2]:
        return shape[:-2]
    try:
        return np.broadcast_shapes(shape[:-2], b_shape[:-2])
    except ValueError:
        pass
    call.reject(f"{shapes}, but their leading axes must broadcast")


def _copy_right_sides(
    call: Call, b: _core.Array, batch_shape: Shape
) -> tuple[_core.Array, _core.Array]:
    """Return a copy of `b` with the solution's shape, and the same as matrices."""
    is_vector = len(b.shape) == 1
    x = call.copy(b.broadcast_batch(batch_shape, 1 if is_vector else 2))
    return x, x.insert_axis(-1) if is_vector else x


def _allocate_infos(call: Call, a: _core.Array) -> _core.Array:
    return call.allocate((math.prod(a.shape[:-2]),), INDEX)


def _find_failure(flags: NDArray[Any], batch_shape: Shape) -> tuple[str, int] | None:
    """Return the name of the first matrix of `a` with a nonzero flag, and that flag."""
    if not flags.any():
        return None
    entry = np.flatnonzero(flags)[0]
    index = ", ".join(map(str, np.unravel_index(entry, batch_shape)))
    return f"a[{index}]" if batch_shape else "a", int(flags.flat[entry])


def _factor_lu(
    call: Call, a: _core.Array
) -> tuple[_core.Array, _core.Array, _core.Array]:
    """Return the factors, the pivots and LAPACK's info values, without waiting."""
    lu = call.copy(a, is_column_major=True)
    pivots = call.allocate((*a.shape[:-2], min(a.shape[-2:])), INDEX)
    infos = _allocate_infos(call, a)
    getrf = _core.getrf_batched if len(a.shape) > 2 else _core.getrf
    getrf(call.session, lu, pivots, infos)
    return lu, pivots, infos


def _check_nonsingular(call: Call, infos: _core.Array) -> None:
    if failure := _find_failure(call.read(infos), call.get_shape("a")[:-2]):
        call.reject(f"Singular matrix {failure[0]}", LinAlgError)


def solve(a: ArrayT, b: ArrayT) -> ArrayT:
    """Solve a @ x = b by LU factorization, as numpy.linalg.solve does.

    `a` has the shape (..., n, n), and `b` has (n,) or (..., n, k). Raises
    LinAlgError if `a` is not square, or is exactly singular.
    """
    with Call("solve", a=a, b=b) as call:
        batch_shape = _check_system(call, "a")
        type_code = call.promote_types("a", "b")
        lu, pivots, infos = _factor_lu(call, call.load("a", type_code))
        x, columns = _copy_right_sides(call, call.load("b", type_code), batch_shape)
        _core.getrs(call.session, lu, pivots, columns, TRANSPOSITIONS["N"])
        _check_nonsingular(call, infos)
        result: ArrayT = call.export(x)
        return result


def inv(a: ArrayT) -> ArrayT:
    """Return the inverse of `a`, of shape (..., n, n), as numpy.linalg.inv does.

    Raises LinAlgError if `a` is not square, or is exactly singular.
    """
    with Call("inv", a=a) as call:
        shape = _check_matrix(call, "a")
        lu, pivots, infos = _factor_lu(call, call.load("a", call.promote_types("a")))
        inverse = call.allocate(shape, lu.type)
        _core.getri(call.session, lu, pivots, inverse)
        _check_nonsingular(call, infos)
        result: ArrayT = call.export(inverse)
        return result


def lu_factor(
    a: ArrayT, overwrite_a: bool = False, check_finite: bool = False
) -> tuple[ArrayT, ArrayT]:
    """Factor `a`, of shape (..., m, n), as scipy.linalg.lu_factor does.

    Returns (lu, piv). `lu` has U in its upper triangle, and L without its unit
    diagonal below. Row i was interchanged with row piv[i], an int64 counted from 0.
    An exactly singular `a` gives a RuntimeWarning.
    """
    with Call("lu_factor", a=a) as call:
        shape = _check_matrix(call, "a", is_square=False)
        source = call.load("a", call.promote_types("a"), check_finite)
        lu, pivots, infos = _factor_lu(call, source)
        result = call.export(lu), call.export(pivots)
        failure = _find_failure(call.read(infos), shape[:-2])
    if failure:
        warnings.warn(
            f"gpublas.linalg.lu_factor: Singular matrix {failure[0]}: diagonal "
            f"number {failure[1]} of U is exactly zero",
            RuntimeWarning,
            stacklevel=2,
        )
    return result


def _check_pivots(call: Call) -> None:
    pivots, shape = call.operands["piv"], call.get_shape("lu")
    dtype = find_numpy_dtype(pivots.dtype)
    if dtype is None or dtype.kind not in "iu":
        call.reject(
            f"piv has the dtype {pivots.dtype}, and must hold integers", TypeError
        )
    if call.get_shape("piv") != shape[:-1]:
        call.reject(
            f"piv has the shape {call.get_shape('piv')}, and must have {shape[:-1]}"
        )


def lu_solve(
    lu_and_piv: tuple[ArrayT, ArrayT],
    b: ArrayT,
    trans: Transposition = 0,
    overwrite_b: bool = False,
    check_finite: bool = False,
) -> ArrayT:
    """Solve a @ x = b with the result of lu_factor(a), as scipy.linalg.lu_solve does.

    `b` has the shape (n,) or (..., n, k). If `trans` is 1 or "T", the matrix is the
    transpose of a. If it is 2 or "C", the matrix is the conjugate transpose.
    """
    operation = parse_choice("linalg.lu_solve", "trans", trans, TRANSPOSITIONS)
    if not isinstance(lu_and_piv, (tuple, list)) or len(lu_and_piv) != 2:
        raise TypeError("gpublas.linalg.lu_solve: lu_and_piv must be a pair (lu, piv)")
    with Call("lu_solve", lu=lu_and_piv[0], piv=lu_and_piv[1], b=b) as call:
        batch_shape = _check_system(call, "lu")
        _check_pivots(call)
        type_code = call.promote_types("lu", "b")
        right_sides = call.load("b", type_code, check_finite)
        x, columns = _copy_right_sides(call, right_sides, batch_shape)
        lu, pivots = call.load("lu", type_code), call.load("piv", INDEX)
        _core.getrs(call.session, lu, pivots, columns, operation)
        # getrs ignores a pivot that is no row. This finds PyTorch's, which count from 1.
        rows, order = call.read(pivots), lu.shape[-1]
        if ((rows < 0) | (rows >= order)).any():
            call.reject(f"piv must hold row indices from 0 to {order - 1}")
        result: ArrayT = call.export(x)
        return result


def solve_triangular(
    a: ArrayT,
    b: ArrayT,
    trans: Transposition = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = False,
) -> ArrayT:
    """Solve a @ x = b for a triangular `a`, as scipy.linalg.solve_triangular does.

    Only the upper or `lower` triangle of `a` is read, and not a unit diagonal. `b`
    and `trans` are as in lu_solve(). Raises LinAlgError if the diagonal has a zero.
    """
    operation = parse_choice("linalg.solve_triangular", "trans", trans, TRANSPOSITIONS)
    with Call("solve_triangular", a=a, b=b) as call:
        batch_shape = _check_system(call, "a")
        type_code = call.promote_types("a", "b")
        matrix = call.load("a", type_code, check_finite)
        right_sides = call.load("b", type_code, check_finite)
        x, columns = _copy_right_sides(call, right_sides, batch_shape)
        view = triangular(matrix, lower, unit_diagonal)
        if operation != TRANSPOSITIONS["N"]:
            view = (
                transposed(view) if operation == TRANSPOSITIONS["T"] else adjoint(view)
            )
        _core.trsm(call.session, SIDES["left"], 1, view, columns)
        if not unit_diagonal:
            has_zero = (call.read(view_diagonal(matrix)) == 0).any(axis=-1)
            if failure := _find_failure(has_zero, matrix.shape[:-2]):
                call.reject(f"Singular matrix {failure[0]}", LinAlgError)
        result: ArrayT = call.export(x)
        return result


def cholesky(a: ArrayT, /, *, upper: bool = False) -> ArrayT:
    """Return L with a = L @ L.conj().mT, as numpy.linalg.cholesky does.

    Only the lower triangle of `a` is read. With `upper`, it reads the upper triangle
    and returns U = L.conj().mT. Raises LinAlgError unless `a` is positive definite.
    """
    with Call("cholesky", a=a) as call:
        shape = _check_matrix(call, "a")
        source = call.load("a", call.promote_types("a"))
        factor, infos = call.allocate(shape, source.type), _allocate_infos(call, source)
        _core.convert(call.session, triangular(source, not upper), factor)
        potrf = _core.potrf_batched if len(shape) > 2 else _core.potrf
        potrf(call.session, triangular(factor, not upper), infos)
        if failure := _find_failure(call.read(infos), shape[:-2]):
            call.reject(
                f"Matrix is not positive definite: the leading minor of order "
                f"{failure[1]} of {failure[0]}",
                LinAlgError,
            )
        result: ArrayT = call.export(factor)
        return result


def _view_leading_square(x: _core.Array) -> _core.Array:
    order = min(x.shape[-2:])
    return x.slice_axis(-2, 0, order).slice_axis(-1, 0, order)


def _extract_r(call: Call, factors: _core.Array, row_count: int) -> _core.Array:
    *batch_shape, m, n = factors.shape
    r = call.allocate((*batch_shape, row_count, n), factors.type)
    _core.pad(call.session, triangular(_view_leading_square(factors)), r)
    if m < n:
        call.session.copy_array(factors.slice_axis(-1, m, n), r.slice_axis(-1, m, n))
    return r


def _form_q(
    call: Call, factors: _core.Array, tau: _core.Array, column_count: int
) -> _core.Array:
    """Return Q's first columns. It may overwrite `factors`."""
    reflector_count = tau.shape[-1]
    if column_count <= factors.shape[-1]:
        q = factors.slice_axis(-1, 0, column_count)
    else:
        shape = (*factors.shape[:-1], column_count)
        q = call.allocate(shape, factors.type, is_column_major=True)
        _core.pad(call.session, factors.slice_axis(-1, 0, reflector_count), q)
    for index in np.ndindex(q.shape[:-2]):
        q_entry, tau_entry = q, tau
        for i in index:
            q_entry, tau_entry = (
                q_entry.select_index(0, i),
                tau_entry.select_index(0, i),
            )
        _core.orgqr(call.session, q_entry, tau_entry)
    return q


@overload
def qr(a: ArrayT, mode: Literal["reduced", "complete"] = ...) -> QRResult[ArrayT]: ...
@overload
def qr(a: ArrayT, mode: Literal["r"]) -> ArrayT: ...
@overload
def qr(a: ArrayT, mode: Literal["raw"]) -> tuple[ArrayT, ArrayT]: ...
def qr(a: Any, mode: str = "reduced") -> Any:
    """Factor `a`, of shape (..., m, n), as Q @ R, as numpy.linalg.qr does.

    With k = min(m, n), the result for each `mode` is:
        "reduced": (Q, R), of shapes (..., m, k) and (..., k, n)
        "complete": (Q, R), of shapes (..., m, m) and (..., m, n)
        "r": R, of shape (..., k, n)
        "raw": (h, tau), where h is the transpose of LAPACK's Householder form
    """
    modes = dict.fromkeys(("reduced", "complete", "r", "raw"), 0)
    parse_choice("linalg.qr", "mode", mode, modes)
    with Call("qr", a=a) as call:
        *batch_shape, m, n = _check_matrix(call, "a", is_square=False)
        factors = call.copy(
            call.load("a", call.promote_types("a")), is_column_major=True
        )
        tau = call.allocate((*batch_shape, min(m, n)), factors.type)
        _core.geqrf(call.session, factors, tau)
        if mode == "raw":
            return call.export(factors.swap_axes(-2, -1)), call.export(tau)
        inner_size = m if mode == "complete" else min(m, n)
        r = call.export(_extract_r(call, factors, inner_size))
        if mode == "r":
            return r
        return QRResult(call.export(_form_q(call, factors, tau, inner_size)), r)


def _bound_condition(call: Call, factors: _core.Array) -> float:
    """Return an upper bound on the condition number of a matrix that gels factored.

    It is the product of the Frobenius norms of the triangular factor and its inverse.
    """
    square = _view_leading_square(factors)
    factor = triangular(square, lower=factors.shape[0] < factors.shape[1])
    work = call.allocate(square.shape, square.type, is_column_major=True)
    _core.convert(call.session, factor, work)
    norm: float = _core.nrm2(call.session, view_as_vector(work), None)
    _core.fill(call.session, 0, view_as_vector(work))
    _core.fill(call.session, norm, view_diagonal(work))
    _core.trsm(call.session, SIDES["left"], 1, factor, work)
    bound: float = _core.nrm2(call.session, view_as_vector(work), None)
    return bound


def _sum_squares(call: Call, columns: _core.Array) -> _core.Array:
    """Return the squared norm of each column of a column-major matrix."""
    rows = view_as_real(columns.swap_axes(0, 1))
    sums = call.allocate(rows.shape[:1], rows.type)
    products = sums.insert_axis(-1).insert_axis(-1)
    _core.gemm(call.session, 1, rows.insert_axis(1), rows.insert_axis(2), 0, products)
    return sums


def _solve_full_rank(
    call: Call, a: _core.Array, b: _core.Array, rcond: float | None
) -> tuple[Any, Any] | None:
    """Return the solution and the residuals, if `a` certainly has full rank."""
    m, n = a.shape
    factors = call.copy(a, is_column_major=True)
    columns = b if len(b.shape) == 2 else b.insert_axis(-1)
    work = call.allocate((max(m, n), columns.shape[1]), a.type, is_column_major=True)
    _core.pad(call.session, columns, work)
    if _core.gels(call.session, factors, work, None) != 0:
        return None
    # Rounding errors can hide a singular value up to the first ratio. The second is
    # NumPy's default.
    epsilon = float(np.finfo(NUMPY_DTYPES[a.type]).eps)
    cutoff = max(
        4 * math.sqrt(max(m, n)) * epsilon, max(m, n) * math.ulp(1), rcond or 0
    )
    if not 0 < _bound_condition(call, factors) * cutoff < 1:
        return None
    x = work.slice_axis(0, 0, n)
    if m > n:
        residuals = _sum_squares(call, work.slice_axis(0, n, m))
    else:
        residuals = call.allocate((0,), get_real_type(a.type))
    return call.export(x if columns is b else x.select_index(1, 0)), call.export(
        residuals
    )


def lstsq(
    a: ArrayT, b: ArrayT, rcond: float | None = None
) -> tuple[ArrayT, ArrayT, int, None]:
    """Minimize the norm of b - a @ x, as numpy.linalg.lstsq does.

    `a` has the shape (m, n), and `b` has (m,) or (m, k). Of several solutions, it
    returns the one of least norm. The device solves the problem by QR factorization
    if it proves that no singular value is below `rcond` times the largest. Otherwise
    NumPy solves it on the host.

    Returns (x, residuals, rank, None). `residuals` has the squared norm of each
    column of b - a @ x if rank == n < m, and is otherwise empty. In place of the
    singular values it returns None, as SciPy's "gelsy" driver does.
    """
    with Call("lstsq", a=a, b=b) as call:
        shape, b_shape = call.get_shape("a"), call.get_shape("b")
        if len(shape) != 2 or len(b_shape) not in (1, 2) or b_shape[0] != shape[0]:
            call.reject(
                f"a has the shape {shape} and b has the shape {b_shape}, "
                "but they must have (m, n), and (m,) or (m, k)",
                LinAlgError,
            )
        if rcond is not None and not isinstance(rcond, numbers.Real):
            call.reject(
                f"rcond must be a real number or None, and is {rcond!r}", TypeError
            )
        type_code = call.promote_types("a", "b")
        matrix, right_sides = call.load("a", type_code), call.load("b", type_code)
        if 0 not in shape + b_shape and (
            solution := _solve_full_rank(call, matrix, right_sides, rcond)
        ):
            return *solution, min(shape), None
        x, residuals, rank, _ = np.linalg.lstsq(
            call.read(matrix), call.read(right_sides), rcond
        )
        return call.export_values(x), call.export_values(residuals), int(rank), None
