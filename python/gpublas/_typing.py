"""The types in the public signatures."""

from collections.abc import Sequence
from typing import Literal, Protocol, SupportsComplex, SupportsFloat, TypeVar


class Array(Protocol):
    """A NumPy, PyOpenCL, PyTorch or CuPy array."""

    @property
    def shape(self) -> Sequence[int]: ...


ArrayT = TypeVar("ArrayT", bound=Array)

# A number, or an array of one element that is read when the kernel runs.
Coefficient = SupportsFloat | SupportsComplex | complex | Array
Shape = tuple[int, ...]
Side = Literal["left", "right"]
Transposition = Literal[0, 1, 2, "N", "T", "C"]
