"""Element types, as the values of the C API's gpublas_type, and their promotion."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

FOREIGN, FLOAT16, BFLOAT16, FLOAT32, FLOAT64, COMPLEX64, COMPLEX128, INDEX = range(8)
NAMES = (
    "",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "complex128",
    "int64",
)
# NumPy has no bfloat16.
NUMPY_DTYPES = {
    code: np.dtype(name)
    for code, name in enumerate(NAMES)
    if code not in (FOREIGN, BFLOAT16)
}
TYPE_CODES = {dtype: code for code, dtype in NUMPY_DTYPES.items()}


@cache
def find_numpy_dtype(dtype: Any) -> np.dtype[Any] | None:
    """Return the NumPy dtype that promotes as a NumPy or PyTorch dtype, if it has one."""
    name = dtype.name if isinstance(dtype, np.dtype) else str(dtype)
    try:
        result = np.dtype(name.removeprefix("torch.").replace("bfloat16", "float32"))
    except TypeError:
        return None
    return result if result.kind in "biu" or result in TYPE_CODES else None


def _get_numpy_dtypes(routine: str, arrays: Mapping[str, Any]) -> list[np.dtype[Any]]:
    dtypes = []
    for name, array in arrays.items():
        dtype = find_numpy_dtype(array.dtype)
        if dtype is None:
            raise TypeError(
                f"gpublas.{routine}: {name} has the dtype {array.dtype}, and must hold "
                "real or complex numbers of at most double precision"
            )
        dtypes.append(dtype)
    return dtypes


def promote_for_matmul(a: Any, b: Any) -> int:
    """Return the type of a product, by NumPy's rules."""
    dtype = np.result_type(*_get_numpy_dtypes("matmul", {"a": a, "b": b}))
    if dtype.kind not in "fc":
        raise TypeError(
            f"gpublas.matmul: a has the dtype {a.dtype} and b has the dtype {b.dtype}; "
            "convert one of them to a floating-point dtype"
        )
    return TYPE_CODES[dtype]


def promote_for_linalg(routine: str, arrays: Mapping[str, Any]) -> int:
    """Return a factorization's type: float32 or wider, and float64 for integers."""
    dtype = NUMPY_DTYPES[FLOAT32]
    for other in _get_numpy_dtypes(routine, arrays):
        dtype = np.promote_types(dtype, other if other.kind in "fc" else np.float64)
    return TYPE_CODES[dtype]
