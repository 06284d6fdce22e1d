"""Views that give an array a structure, a storage format, or a transposition."""

import operator
from typing import Any, NamedTuple

from ._typing import Array

# The values of the C API's enumerators.
GENERAL, TRIANGULAR, SYMMETRIC, HERMITIAN = range(4)
BOTH_TRIANGLES, UPPER, LOWER = range(3)
DENSE, BAND, PACKED = range(3)


class View(NamedTuple):
    """An array and its interpretation. The functions of gpublas.blas create it.

    The triangle and the band describe the array as it is stored. A transposition or
    a conjugation applies last, in whichever order the views were nested.
    """

    array: Any
    structure: int = GENERAL
    triangle: int = BOTH_TRIANGLES
    has_unit_diagonal: bool = False
    storage: int = DENSE
    subdiagonal_count: int = 0
    row_count: int | None = None
    is_transposed: bool = False
    is_conjugated: bool = False


Operand = Array | View


def _to_view(a: Operand) -> View:
    return a if isinstance(a, View) else View(a)


def add_structure(
    a: Operand,
    structure: int,
    lower: bool,
    unit_diagonal: bool = False,
    storage: int = DENSE,
) -> View:
    """Return a view of `a`, which keeps a structure or storage that it has already."""
    triangle = LOWER if lower else UPPER
    if not isinstance(a, View):
        return View(a, structure, triangle, bool(unit_diagonal), storage)
    storage = a.storage or storage
    if a.structure != GENERAL:
        return a._replace(storage=storage)
    return View(
        a.array, structure, a.triangle or triangle, bool(unit_diagonal), storage, *a[5:]
    )


def symmetric(a: Operand, lower: bool = False) -> View:
    """View the upper or lower triangle of `a` as a symmetric matrix."""
    return add_structure(a, SYMMETRIC, lower)


def hermitian(a: Operand, lower: bool = False) -> View:
    """View the upper or lower triangle of `a` as a Hermitian matrix."""
    return add_structure(a, HERMITIAN, lower)


def triangular(a: Operand, lower: bool = False, unit_diagonal: bool = False) -> View:
    """View `a` as a triangular matrix. A unit diagonal is never read."""
    return add_structure(a, TRIANGULAR, lower, unit_diagonal)


def banded(
    a: Operand, subdiagonal_count: int = 0, row_count: int | None = None
) -> View:
    """View `a` as LAPACK's band storage: a[ku + i - j, j] holds element (i, j).

    `a` has kl + ku + 1 rows, where kl is `subdiagonal_count`. The matrix is square
    unless `row_count` is given. A view with a triangle needs neither argument.
    """
    return _to_view(a)._replace(
        storage=BAND,
        subdiagonal_count=operator.index(subdiagonal_count),
        row_count=None if row_count is None else operator.index(row_count),
    )


def packed(a: Operand, lower: bool = False) -> View:
    """View the vector `a` as the upper or lower triangle of a matrix, by columns."""
    view = _to_view(a)
    triangle = view.triangle or (LOWER if lower else UPPER)
    return view._replace(storage=PACKED, triangle=triangle)


def transposed(a: Operand) -> View:
    """View the transpose of the matrix `a`."""
    view = _to_view(a)
    return view._replace(is_transposed=not view.is_transposed)


def conjugated(a: Operand) -> View:
    """View the complex conjugate of the matrix or vector `a`."""
    view = _to_view(a)
    return view._replace(is_conjugated=not view.is_conjugated)


def adjoint(a: Operand) -> View:
    """View the conjugate transpose of the matrix `a`."""
    return conjugated(transposed(a))
