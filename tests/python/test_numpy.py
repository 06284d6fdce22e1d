"""What only NumPy arrays can be."""

import gpublas
import numpy as np
import pytest
from operands import assert_equal, make_integers

A = make_integers((3, 3))


def test_lists_become_arrays():
    assert_equal(gpublas.matmul([[1.0, 2.0]], (3, 4)), np.array([11.0]))
    with pytest.raises(TypeError, match="cannot use x: it is written"):
        gpublas.blas.scal(2, [1.0])
    with pytest.raises(ValueError, match="cannot use a: .*inhomogeneous"):
        gpublas.matmul([[1.0], []], A)


def test_two_vectors_give_a_scalar():
    result = gpublas.matmul(A[0], A[1])
    assert type(result) is np.float32
    assert result == A[0] @ A[1]


def test_a_read_only_array_is_an_input_only():
    a = A.copy()
    a.flags.writeable = False
    assert_equal(gpublas.matmul(a, a), A @ A)
    with pytest.raises(ValueError, match="cannot use out: it is read-only"):
        gpublas.matmul(A, A, out=a)


def test_swapped_bytes_and_booleans_are_converted():
    assert_equal(gpublas.matmul(A.astype(A.dtype.newbyteorder()), A > 0), A @ (A > 0))


def test_an_unaligned_field_of_a_record():
    records = np.zeros((3, 3), [("flag", "u1"), ("value", "f4")])
    records["flag"], records["value"] = 9, A
    gpublas.matmul(records["value"], A, out=records["value"])
    assert_equal(records["value"], A @ A)
    assert (records["flag"] == 9).all()


def test_sliding_windows_overlap_each_other():
    windows = np.lib.stride_tricks.sliding_window_view(make_integers((8,)), 3)
    assert_equal(gpublas.matmul(windows, A), windows @ A)


def test_a_masked_array_is_rejected():
    with pytest.raises(TypeError, match="cannot use b: its mask would be ignored"):
        gpublas.matmul(A, np.ma.masked_less(A, 0))


@pytest.mark.parametrize("dtype", [np.longdouble, object, "U3", "m8[s]"])
def test_other_dtypes_are_rejected(dtype):
    for function in (gpublas.matmul, gpublas.linalg.solve):
        with pytest.raises(TypeError, match="b has the dtype"):
            function(A, np.zeros((3, 3), dtype))
