"""The operands and temporary arrays of one call of gpublas.linalg."""

import math
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._dtypes import (
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    NUMPY_DTYPES,
    promote_for_linalg,
)
from ._libraries import Library
from ._typing import Shape


def get_real_type(type_code: int) -> int:
    return {COMPLEX64: FLOAT32, COMPLEX128: FLOAT64}.get(type_code, type_code)


def view_as_real(x: _core.Array) -> _core.Array:
    """View the last axis of `x`, which is contiguous, as real numbers."""
    real_type = get_real_type(x.type)
    extent = x.shape[-1] * (1 if real_type == x.type else 2)
    strides = (*x.strides[:-1], NUMPY_DTYPES[real_type].itemsize)
    return x.reinterpret((*x.shape[:-1], extent), strides, real_type)


def view_as_vector(x: _core.Array) -> _core.Array:
    """View a whole new array as one vector."""
    stride = NUMPY_DTYPES[x.type].itemsize
    return x.reinterpret((math.prod(x.shape),), (stride,), x.type)


def view_diagonal(x: _core.Array) -> _core.Array:
    """View the diagonal of each matrix."""
    shape = (*x.shape[:-2], min(x.shape[-2:]))
    return x.reinterpret(shape, (*x.strides[:-2], sum(x.strides[-2:])), x.type)


class Call:
    """A context manager. Its arrays are valid until it exits."""

    def __init__(self, routine: str, **operands: Any) -> None:
        self.routine = f"linalg.{routine}"
        self.session = _core.Session(self.routine, operands)
        self.library: Library = self.session.adapter
        self.operands = {
            name: self.session.get_operand(index) for index, name in enumerate(operands)
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.session.close()

    def reject(
        self, message: str, error_type: type[Exception] = ValueError
    ) -> NoReturn:
        raise error_type(f"gpublas.{self.routine}: {message}")

    def get_shape(self, name: str) -> Shape:
        return tuple(self.operands[name].shape)

    def promote_types(self, *names: str) -> int:
        arrays = {name: self.operands[name] for name in names}
        return promote_for_linalg(self.routine, arrays)

    def load(
        self, name: str, type_code: int, check_finite: bool = False
    ) -> _core.Array:
        """Return an operand on the device, with this type. It must not be written."""
        array = self.session.load_operand(list(self.operands).index(name), type_code)
        if check_finite and 0 not in array.shape:
            values = view_as_real(view_as_vector(self.copy(array)))
            index = _core.iamax(self.session, values, None)
            if not np.isfinite(self.read(values.select_index(0, index))):
                self.reject(f"{name} must not contain infs or NaNs")
        return array

    def allocate(
        self, shape: Shape, type_code: int, is_column_major: bool = False
    ) -> _core.Array:
        return self.session.allocate_array(shape, type_code, is_column_major)

    def copy(self, x: _core.Array, is_column_major: bool = False) -> _core.Array:
        result = self.allocate(x.shape, x.type, is_column_major)
        self.session.copy_array(x, result)
        return result

    def export(self, x: _core.Array) -> Any:
        """Return `x` as a new row-major array of the operands' library."""
        return self.session.export_array(x)

    def export_values(self, values: NDArray[Any]) -> Any:
        contiguous = np.ascontiguousarray(values)
        return self.library.from_numpy(contiguous, self.session.prototype)

    def read(self, x: _core.Array) -> NDArray[Any]:
        """Wait for `x`, and return its values."""
        return self.library.to_numpy(self.export(x))
