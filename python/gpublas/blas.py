"""Every routine of gpublas, in place, under its BLAS name without the precision letter.

A matrix is the last two axes of an array, and a vector is the last one. Leading axes
are a batch, over which inputs broadcast. The arrays of a call have one dtype. A
coefficient, such as alpha, is a number or an array of one element. `lower` selects the
stored triangle, and no other is read or written. Wrap an array in transposed(),
adjoint() or another view to change how a routine reads it.
"""

# An alias with the same name exports an import.
# ruff: noqa: PLC0414

import operator
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._options import SIDES, TRANSPOSITIONS, parse_choice
from ._typing import Array, Coefficient, Side, Transposition
from ._views import (
    BAND,
    HERMITIAN,
    PACKED,
    SYMMETRIC,
    TRIANGULAR,
    Operand,
    add_structure,
)
from ._views import View as View
from ._views import adjoint as adjoint
from ._views import banded as banded
from ._views import conjugated as conjugated
from ._views import hermitian as hermitian
from ._views import packed as packed
from ._views import symmetric as symmetric
from ._views import transposed as transposed
from ._views import triangular as triangular

Activation = Literal["relu", "gelu"]
Extent = int | tuple[int, int]


@dataclass(frozen=True)
class Window:
    """A kernel that slides over an image. Each size is (height, width), or one number.

    The default is cross-correlation. `is_convolution` flips the kernel.
    """

    image: Extent
    kernel: Extent
    padding: Extent = 0
    stride: Extent = 1
    dilation: Extent = 1
    is_convolution: bool = False

    def _flatten(self) -> tuple[int, ...]:
        sizes: list[int] = []
        for name in ("image", "kernel", "padding", "stride", "dilation"):
            value = getattr(self, name)
            try:
                height, width = value if isinstance(value, tuple) else (value, value)
                sizes += operator.index(height), operator.index(width)
            except (TypeError, ValueError):
                raise TypeError(
                    f"gpublas.blas.Window: {name} must be an integer or a pair of "
                    f"integers, and is {value!r}"
                ) from None
        return (*sizes, int(self.is_convolution))

    @property
    def output(self) -> tuple[int, int]:
        """The number of the window's positions along each axis."""
        return _core.get_output_extent(self._flatten())


def _parse_window(routine: str, window: Window) -> tuple[int, ...]:
    if not isinstance(window, Window):
        raise TypeError(
            f"gpublas.blas.{routine}: window must be a Window, and is {window!r}"
        )
    return window._flatten()


def _parse_side(routine: str, side: Side) -> int:
    return parse_choice(f"blas.{routine}", "side", side, SIDES)


def _parse_trans(routine: str, trans: Transposition) -> int:
    return parse_choice(f"blas.{routine}", "trans", trans, TRANSPOSITIONS)


def _parse_epilogue(
    routine: str, row_bias: Array | None, col_bias: Array | None, activation: str | None
) -> tuple[Array | None, int, int]:
    if row_bias is not None and col_bias is not None:
        raise ValueError(f"gpublas.blas.{routine}: pass row_bias or col_bias, not both")
    choices = {None: 0, "relu": 1, "gelu": 2}
    code = parse_choice(f"blas.{routine}", "activation", activation, choices)
    return (col_bias, 0, code) if row_bias is None else (row_bias, 1, code)


def _is_batch(routine: str, a: Operand, info: Array | None) -> bool:
    is_batch = len(getattr(a.array if isinstance(a, View) else a, "shape", ())) > 2
    if is_batch and info is None:
        raise TypeError(f"gpublas.blas.{routine}: a is a batch, so info is required")
    return is_batch


# Level 1.


def copy(x: Operand, y: Operand) -> None:
    """y = x."""
    _core.copy(None, x, y)


def swap(x: Operand, y: Operand) -> None:
    """Exchange x and y."""
    _core.swap(None, x, y)


def fill(value: Coefficient, x: Operand) -> None:
    """x[i] = value."""
    _core.fill(None, value, x)


def scal(alpha: Coefficient, x: Operand) -> None:
    """x = alpha x."""
    _core.scal(None, alpha, x)


def axpy(alpha: Coefficient, x: Operand, y: Operand) -> None:
    """y = alpha x + y."""
    _core.axpy(None, alpha, x, y)


def axpby(alpha: Coefficient, x: Operand, beta: Coefficient, y: Operand) -> None:
    """y = alpha x + beta y."""
    _core.axpby(None, alpha, x, beta, y)


def hadamard(
    alpha: Coefficient, x: Operand, y: Operand, beta: Coefficient, z: Operand
) -> None:
    """z[i] = alpha x[i] y[i] + beta z[i]."""
    _core.hadamard(None, alpha, x, y, beta, z)


def rot(x: Operand, y: Operand, c: Coefficient, s: Coefficient) -> None:
    """(x, y) = (c x + s y, c y - conj(s) x), where c is real."""
    _core.rot(None, x, y, c, s)


def rotm(x: Operand, y: Operand, param: Operand) -> None:
    """Apply the modified Givens rotation `param`, from rotmg(), to real x and y."""
    _core.rotm(None, x, y, param)


def rotg(a: Array, b: Array, c: Array, s: Array) -> None:
    """Compute the Givens rotation (c, s) that zeroes b, as Netlib does.

    Each array has one element, and c is real.
    """
    _core.rotg(None, a, b, c, s)


def rotmg(d1: Array, d2: Array, x1: Array, y1: Array, param: Array) -> None:
    """Compute a modified Givens rotation, as Netlib does.

    `param` has five elements, and the other arrays one. All are real.
    """
    _core.rotmg(None, d1, d2, x1, y1, param)


# Reductions. Each waits and returns a number, or else writes to the one element of `out`.


def dot(x: Operand, y: Operand, out: Array | None = None) -> Any:
    """The sum of x[i] y[i], for real vectors. Return it, or write it to `out`."""
    return _core.dot(None, x, y, out)


def dotu(x: Operand, y: Operand, out: Array | None = None) -> Any:
    """The sum of x[i] y[i]. Return it, or write it to `out`."""
    return _core.dotu(None, x, y, out)


def dotc(x: Operand, y: Operand, out: Array | None = None) -> Any:
    """The sum of conj(x[i]) y[i]. Return it, or write it to `out`."""
    return _core.dotc(None, x, y, out)


def dsdot(x: Operand, y: Operand, out: Array | None = None) -> Any:
    """dot() of float32 vectors, in float64. Return it, or write it to `out`."""
    return _core.dsdot(None, x, y, out)


def sdsdot(start: float, x: Operand, y: Operand, out: Array | None = None) -> Any:
    """start + dsdot(x, y), as a float32. Return it, or write it to `out`."""
    return _core.sdsdot(None, start, x, y, out)


def nrm2(x: Operand, out: Array | None = None) -> Any:
    """The Euclidean norm of x. Return it, or write it to `out`."""
    return _core.nrm2(None, x, out)


def asum(x: Operand, out: Array | None = None) -> Any:
    """The sum of |re x[i]| + |im x[i]|. Return it, or write it to `out`."""
    return _core.asum(None, x, out)


def sum(x: Operand, out: Array | None = None) -> Any:
    """The sum of x[i]. Return it, or write it to `out`."""
    return _core.sum(None, x, out)


def iamax(x: Operand, out: Array | None = None) -> Any:
    """The index of the first NaN, else of the first largest |re| + |im|.

    Return it, or write it to the int64 `out`.
    """
    return _core.iamax(None, x, out)


def iamin(x: Operand, out: Array | None = None) -> Any:
    """The index of the first NaN, else of the first smallest |re| + |im|.

    Return it, or write it to the int64 `out`.
    """
    return _core.iamin(None, x, out)


def imax(x: Operand, out: Array | None = None) -> Any:
    """The index of the first NaN, else of the first largest element of a real x.

    Return it, or write it to the int64 `out`.
    """
    return _core.imax(None, x, out)


def imin(x: Operand, out: Array | None = None) -> Any:
    """The index of the first NaN, else of the first smallest element of a real x.

    Return it, or write it to the int64 `out`.
    """
    return _core.imin(None, x, out)


# Level 2.


def gemv(
    alpha: Coefficient, a: Operand, x: Operand, beta: Coefficient, y: Operand
) -> None:
    """y = alpha A x + beta y, where `a` may be any view."""
    _core.gemv(None, alpha, a, x, beta, y)


def gbmv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    subdiagonal_count: int,
    row_count: int | None = None,
) -> None:
    """y = alpha A x + beta y, where A is banded(a, subdiagonal_count, row_count)."""
    _core.gbmv(None, alpha, banded(a, subdiagonal_count, row_count), x, beta, y)


def symv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    lower: bool = False,
) -> None:
    """y = alpha A x + beta y, for a symmetric A."""
    _core.symv(None, alpha, add_structure(a, SYMMETRIC, lower), x, beta, y)


def sbmv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    lower: bool = False,
) -> None:
    """y = alpha A x + beta y, for a symmetric A in band storage."""
    _core.sbmv(
        None, alpha, add_structure(a, SYMMETRIC, lower, storage=BAND), x, beta, y
    )


def spmv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    lower: bool = False,
) -> None:
    """y = alpha A x + beta y, for a symmetric A in packed storage."""
    _core.spmv(
        None, alpha, add_structure(a, SYMMETRIC, lower, storage=PACKED), x, beta, y
    )


def hemv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    lower: bool = False,
) -> None:
    """y = alpha A x + beta y, for a Hermitian A."""
    _core.hemv(None, alpha, add_structure(a, HERMITIAN, lower), x, beta, y)


def hbmv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    lower: bool = False,
) -> None:
    """y = alpha A x + beta y, for a Hermitian A in band storage."""
    _core.hbmv(
        None, alpha, add_structure(a, HERMITIAN, lower, storage=BAND), x, beta, y
    )


def hpmv(
    alpha: Coefficient,
    a: Operand,
    x: Operand,
    beta: Coefficient,
    y: Operand,
    *,
    lower: bool = False,
) -> None:
    """y = alpha A x + beta y, for a Hermitian A in packed storage."""
    _core.hpmv(
        None, alpha, add_structure(a, HERMITIAN, lower, storage=PACKED), x, beta, y
    )


def trmv(
    a: Operand, x: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> None:
    """x = A x, for a triangular A."""
    _core.trmv(None, add_structure(a, TRIANGULAR, lower, unit_diagonal), x)


def tbmv(
    a: Operand, x: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> None:
    """x = A x, for a triangular A in band storage."""
    _core.tbmv(
        None, add_structure(a, TRIANGULAR, lower, unit_diagonal, storage=BAND), x
    )


def tpmv(
    a: Operand, x: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> None:
    """x = A x, for a triangular A in packed storage."""
    _core.tpmv(
        None, add_structure(a, TRIANGULAR, lower, unit_diagonal, storage=PACKED), x
    )


def trsv(
    a: Operand, x: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> None:
    """x = inv(A) x, for a triangular A."""
    _core.trsv(None, add_structure(a, TRIANGULAR, lower, unit_diagonal), x)


def tbsv(
    a: Operand, x: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> None:
    """x = inv(A) x, for a triangular A in band storage."""
    _core.tbsv(
        None, add_structure(a, TRIANGULAR, lower, unit_diagonal, storage=BAND), x
    )


def tpsv(
    a: Operand, x: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> None:
    """x = inv(A) x, for a triangular A in packed storage."""
    _core.tpsv(
        None, add_structure(a, TRIANGULAR, lower, unit_diagonal, storage=PACKED), x
    )


def ger(alpha: Coefficient, x: Operand, y: Operand, a: Operand) -> None:
    """A += alpha x y^T, for real types."""
    _core.ger(None, alpha, x, y, a)


def geru(alpha: Coefficient, x: Operand, y: Operand, a: Operand) -> None:
    """A += alpha x y^T."""
    _core.geru(None, alpha, x, y, a)


def gerc(alpha: Coefficient, x: Operand, y: Operand, a: Operand) -> None:
    """A += alpha x y^H."""
    _core.gerc(None, alpha, x, y, a)


def syr(alpha: Coefficient, x: Operand, a: Operand, *, lower: bool = False) -> None:
    """A += alpha x x^T, for a symmetric A."""
    _core.syr(None, alpha, x, add_structure(a, SYMMETRIC, lower))


def spr(alpha: Coefficient, x: Operand, a: Operand, *, lower: bool = False) -> None:
    """A += alpha x x^T, for a symmetric A in packed storage."""
    _core.spr(None, alpha, x, add_structure(a, SYMMETRIC, lower, storage=PACKED))


def her(alpha: Coefficient, x: Operand, a: Operand, *, lower: bool = False) -> None:
    """A += alpha x x^H, for a real alpha and a Hermitian A."""
    _core.her(None, alpha, x, add_structure(a, HERMITIAN, lower))


def hpr(alpha: Coefficient, x: Operand, a: Operand, *, lower: bool = False) -> None:
    """A += alpha x x^H, for a real alpha and a Hermitian A in packed storage."""
    _core.hpr(None, alpha, x, add_structure(a, HERMITIAN, lower, storage=PACKED))


def syr2(
    alpha: Coefficient, x: Operand, y: Operand, a: Operand, *, lower: bool = False
) -> None:
    """A += alpha x y^T + alpha y x^T, for a symmetric A."""
    _core.syr2(None, alpha, x, y, add_structure(a, SYMMETRIC, lower))


def spr2(
    alpha: Coefficient, x: Operand, y: Operand, a: Operand, *, lower: bool = False
) -> None:
    """A += alpha x y^T + alpha y x^T, for a symmetric A in packed storage."""
    _core.spr2(None, alpha, x, y, add_structure(a, SYMMETRIC, lower, storage=PACKED))


def her2(
    alpha: Coefficient, x: Operand, y: Operand, a: Operand, *, lower: bool = False
) -> None:
    """A += alpha x y^H + conj(alpha) y x^H, for a Hermitian A."""
    _core.her2(None, alpha, x, y, add_structure(a, HERMITIAN, lower))


def hpr2(
    alpha: Coefficient, x: Operand, y: Operand, a: Operand, *, lower: bool = False
) -> None:
    """A += alpha x y^H + conj(alpha) y x^H, for a Hermitian A in packed storage."""
    _core.hpr2(None, alpha, x, y, add_structure(a, HERMITIAN, lower, storage=PACKED))


# Level 3.


def gemm(
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    row_bias: Array | None = None,
    col_bias: Array | None = None,
    activation: Activation | None = None,
) -> None:
    """C = activation(alpha A B + beta C + bias).

    With 16-bit inputs, `c` may be float32. For real types, row_bias[i] is added to
    row i or col_bias[j] to column j, and `activation` is "relu" or "gelu".
    """
    if row_bias is None and col_bias is None and activation is None:
        _core.gemm(None, alpha, a, b, beta, c)
    else:
        epilogue = _parse_epilogue("gemm", row_bias, col_bias, activation)
        _core.gemm_fused(None, alpha, a, b, beta, c, *epilogue)


def gemmt(
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A B + beta C, in one triangle of C."""
    _core.gemmt(None, alpha, a, b, beta, add_structure(c, SYMMETRIC, lower))


def symm(
    side: Side,
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A B + beta C, or alpha B A + beta C, for a symmetric A on `side`."""
    _core.symm(
        None,
        _parse_side("symm", side),
        alpha,
        add_structure(a, SYMMETRIC, lower),
        b,
        beta,
        c,
    )


def hemm(
    side: Side,
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A B + beta C, or alpha B A + beta C, for a Hermitian A on `side`."""
    _core.hemm(
        None,
        _parse_side("hemm", side),
        alpha,
        add_structure(a, HERMITIAN, lower),
        b,
        beta,
        c,
    )


def syrk(
    alpha: Coefficient,
    a: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A A^T + beta C, in one triangle of C."""
    _core.syrk(None, alpha, a, beta, add_structure(c, SYMMETRIC, lower))


def herk(
    alpha: Coefficient,
    a: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A A^H + beta C, in one triangle of C. alpha and beta are real."""
    _core.herk(None, alpha, a, beta, add_structure(c, HERMITIAN, lower))


def syr2k(
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A B^T + alpha B A^T + beta C, in one triangle of C."""
    _core.syr2k(None, alpha, a, b, beta, add_structure(c, SYMMETRIC, lower))


def her2k(
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    beta: Coefficient,
    c: Operand,
    *,
    lower: bool = False,
) -> None:
    """C = alpha A B^H + conj(alpha) B A^H + beta C, in one triangle. beta is real."""
    _core.her2k(None, alpha, a, b, beta, add_structure(c, HERMITIAN, lower))


def trmm(
    side: Side,
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    *,
    lower: bool = False,
    unit_diagonal: bool = False,
) -> None:
    """B = alpha A B, or alpha B A, for a triangular A on `side`."""
    _core.trmm(
        None,
        _parse_side("trmm", side),
        alpha,
        add_structure(a, TRIANGULAR, lower, unit_diagonal),
        b,
    )


def trsm(
    side: Side,
    alpha: Coefficient,
    a: Operand,
    b: Operand,
    *,
    lower: bool = False,
    unit_diagonal: bool = False,
) -> None:
    """B = alpha inv(A) B, or alpha B inv(A), for a triangular A on `side`."""
    _core.trsm(
        None,
        _parse_side("trsm", side),
        alpha,
        add_structure(a, TRIANGULAR, lower, unit_diagonal),
        b,
    )


# Copies and convolution.


def omatcopy(alpha: Coefficient, a: Operand, b: Operand) -> None:
    """B = alpha A, between any two views."""
    _core.omatcopy(None, alpha, a, b)


def geam(
    alpha: Coefficient, a: Operand, beta: Coefficient, b: Operand, c: Operand
) -> None:
    """C = alpha A + beta B, for any three views."""
    _core.geam(None, alpha, a, beta, b, c)


def convert(a: Operand, b: Operand) -> None:
    """B = A, between any two real or two complex dtypes, rounded to nearest."""
    _core.convert(None, a, b)


def pad(a: Operand, b: Operand) -> None:
    """convert() into the top left of a larger B, whose rest becomes zero."""
    _core.pad(None, a, b)


def im2col(window: Window, image: Operand, columns: Operand) -> None:
    """Write the columns of `image`, which is a matrix of channels by pixels.

    They have a row for each channel and tap, and a column for each window position.
    """
    _core.im2col(None, _parse_window("im2col", window), image, columns)


def col2im(window: Window, columns: Operand, beta: Coefficient, image: Operand) -> None:
    """image = beta image + the elements of `columns` that im2col() copies it to."""
    _core.col2im(None, _parse_window("col2im", window), columns, beta, image)


def convgemm(
    window: Window,
    alpha: Coefficient,
    filters: Operand,
    image: Operand,
    beta: Coefficient,
    output: Operand,
    *,
    row_bias: Array | None = None,
    col_bias: Array | None = None,
    activation: Activation | None = None,
) -> None:
    """output = gemm() of `filters` and im2col(image), without storing the columns."""
    if row_bias is None and col_bias is None and activation is None:
        _core.convgemm(
            None, _parse_window("convgemm", window), alpha, filters, image, beta, output
        )
    else:
        epilogue = _parse_epilogue("convgemm", row_bias, col_bias, activation)
        _core.convgemm_fused(
            None,
            _parse_window("convgemm", window),
            alpha,
            filters,
            image,
            beta,
            output,
            *epilogue,
        )


# Factorizations. `pivots` and `info` are int64. `info` is 0, or else LAPACK's index of the
# failure, counted from 1. Without that argument a routine waits and returns it.


def potrf(a: Operand, info: Array | None = None, *, lower: bool = False) -> Any:
    """Replace a triangle of A with U or L, where A = U^H U = L L^H.

    Return LAPACK's info, or write it to `info`. A batch needs a vector `info`.
    """
    routine = _core.potrf_batched if _is_batch("potrf", a, info) else _core.potrf
    return routine(None, add_structure(a, HERMITIAN, lower), info)


def potrs(a: Operand, b: Operand, *, lower: bool = False) -> None:
    """B = inv(A) B, where `a` holds the factor from potrf()."""
    _core.potrs(None, add_structure(a, HERMITIAN, lower), b)


def getrf(a: Operand, pivots: Array, info: Array | None = None) -> Any:
    """Replace A with L and U, where P A = L U. `pivots` count from 0.

    Return LAPACK's info, or write it to `info`. A batch needs a vector `info`.
    """
    routine = _core.getrf_batched if _is_batch("getrf", a, info) else _core.getrf
    return routine(None, a, pivots, info)


def getrs(a: Operand, pivots: Array, b: Operand, trans: Transposition = "N") -> None:
    """B = inv(A) B, inv(A^T) B or inv(A^H) B, with the results of getrf()."""
    _core.getrs(None, a, pivots, b, _parse_trans("getrs", trans))


def getri(a: Operand, pivots: Array, x: Operand) -> None:
    """X = inv(A), with the results of getrf()."""
    _core.getri(None, a, pivots, x)


def laswp(
    a: Operand, pivots: Array, *, reverse: bool = False, first_row: int = 0
) -> None:
    """For each i in turn, interchange the rows first_row + i and pivots[i] of A."""
    _core.laswp(None, a, pivots, 1 if reverse else 0, first_row)


def geqrf(a: Operand, tau: Array) -> None:
    """Replace A with R and the Householder reflectors of Q, as LAPACK does."""
    _core.geqrf(None, a, tau)


def orgqr(a: Operand, tau: Array) -> None:
    """Replace the result of geqrf() with the first columns of Q."""
    _core.orgqr(None, a, tau)


def ormqr(side: Side, trans: Transposition, a: Operand, tau: Array, c: Operand) -> None:
    """Multiply C from `side` by Q, Q^T or Q^H, with the results of geqrf()."""
    _core.ormqr(
        None, _parse_side("ormqr", side), _parse_trans("ormqr", trans), a, tau, c
    )


def gels(a: Operand, b: Operand, info: Array | None = None) -> Any:
    """Least squares for an m x n A of full rank, which is overwritten.

    B has max(m, n) rows. The right-hand sides are its first m, and the solution
    replaces its first n. Return LAPACK's info, or write it to `info`.
    """
    return _core.gels(None, a, b, info)
