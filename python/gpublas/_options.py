"""Converts the named choices of the public functions to the C API's enumerators."""

from collections.abc import Mapping
from typing import Any

SIDES = {"left": 0, "right": 1}
TRANSPOSITIONS = {"N": 0, "T": 1, "C": 2, 0: 0, 1: 1, 2: 2}


def parse_choice(
    routine: str, name: str, value: object, choices: Mapping[Any, int]
) -> int:
    """Return choices[value], or raise a ValueError that names the argument."""
    try:
        return choices[value]
    except (KeyError, TypeError):
        expected = ", ".join(map(repr, choices))
        raise ValueError(
            f"gpublas.{routine}: {name} must be one of {expected}, and is {value!r}"
        ) from None
