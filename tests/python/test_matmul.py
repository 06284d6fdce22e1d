"""gpublas.matmul against numpy.matmul, on integers, for which both are exact."""

import gpublas
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from libraries import split_view
from operands import assert_equal, draw_layout, make_integers, make_values
from processes import run_python

SHAPES = mutually_broadcastable_shapes(
    signature=np.matmul.signature, max_dims=3, max_side=4
)


@given(data=st.data(), shapes=SHAPES)
def test_any_shapes_and_strides(library, data, shapes):
    a, b = (
        data.draw(draw_layout(make_integers(shape, seed=seed), library))
        for seed, shape in enumerate(shapes.input_shapes)
    )
    result = gpublas.matmul(library.wrap_view(a)[0], library.wrap_view(b)[0])
    assert isinstance(result, library.array_type)
    assert_equal(library.read(result), a @ b)


@given(data=st.data(), shapes=SHAPES)
def test_out_of_any_strides_keeps_its_gaps(library, data, shapes):
    a, b = (make_integers(shape, seed=i) for i, shape in enumerate(shapes.input_shapes))
    expected = data.draw(
        draw_layout(np.full(shapes.result_shape, np.nan, "f"), library)
    )
    out, memory = library.wrap_view(expected)
    assert gpublas.matmul(library.wrap(a), library.wrap(b), out=out) is out
    expected[...] = a @ b
    assert_equal(library.read(memory), split_view(expected)[0])


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((0, 3), (3, 2)),
        ((2, 0), (0, 3)),
        ((0, 2, 3), (3, 2)),
        ((0,), (0,)),
        ((2, 2, 0), (2, 0, 3)),
    ],
)
def test_empty_operands(library, a_shape, b_shape):
    a, b = make_integers(a_shape), make_integers(b_shape)
    assert_equal(library.read(gpublas.matmul(library.wrap(a), library.wrap(b))), a @ b)


@pytest.mark.parametrize("shape", [(2, 3, 3), (3, 3)])
@pytest.mark.parametrize("stored_shape", [(3,), (3, 1), (1,)])
def test_strides_of_zero(library, shape, stored_shape):
    a = np.broadcast_to(make_integers(stored_shape), shape)
    operand = library.wrap_view(a)[0]
    assert_equal(library.read(gpublas.matmul(operand, operand)), a @ a)


@pytest.mark.parametrize(
    ("a_type", "b_type"),
    ["ee", "dd", "FF", "DD", "ef", "fd", "dF", "eF", "bf", "be", "if", "qf"],
)
def test_type_promotion(library, a_type, b_type):
    a = make_integers((3, 8), a_type)[:, ::2]
    b = make_integers((4, 2), b_type)
    result = gpublas.matmul(library.wrap_view(a)[0], library.wrap(b))
    assert_equal(library.read(result), a @ b)


def test_out_may_overlap_the_operands(library):
    values = make_integers((4, 4))
    a = library.wrap(values)
    gpublas.matmul(a, a, out=a)
    assert_equal(library.read(a), values @ values)


def test_special_values_propagate(library):
    a = np.array([[np.inf, 1], [np.nan, 1], [1, 2]], "f")
    b = np.array([[1, 0, -1], [1, 1, 1]], "f")
    expected = np.array([[np.inf, np.nan, -np.inf], [np.nan] * 3, [3, 2, 1]], "f")
    assert_equal(
        library.read(gpublas.matmul(library.wrap(a), library.wrap(b))), expected
    )


def test_error_is_within_the_componentwise_bound(library):
    a, b = make_values((150, 300)), make_values((300, 130))
    result = library.read(gpublas.matmul(library.wrap(a), library.wrap(b)))
    error = np.abs(result - a.astype("d") @ b.astype("d"))
    assert (error <= 300 * 2.0**-24 * (np.abs(a) @ np.abs(b))).all()


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "message"),
    [
        ((2, 3), (4, 2), r"a has the shape \(2, 3\) and b has the shape \(4, 2\)"),
        ((2, 2, 3), (3, 3, 2), "leading axes must broadcast"),
        ((), (2,), "each must have an axis"),
    ],
)
def test_mismatched_shapes(library, a_shape, b_shape, message):
    with pytest.raises(ValueError, match=message):
        gpublas.matmul(
            library.wrap(make_values(a_shape)), library.wrap(make_values(b_shape))
        )


def test_invalid_out(library):
    a = library.wrap(make_values((2, 2)))
    with pytest.raises(ValueError, match=r"out has the shape \(2, 3\)"):
        gpublas.matmul(a, a, library.wrap(make_values((2, 3))))
    with pytest.raises(TypeError, match="out has the dtype .*float64.* float32"):
        gpublas.matmul(a, a, library.wrap(make_values((2, 2), "d")))
    repeated = library.wrap_view(np.broadcast_to(make_values((2,)), (2, 2)))[0]
    with pytest.raises(
        ValueError, match="out is written, so its elements must not overlap"
    ):
        gpublas.matmul(a, a, repeated)


def test_invalid_types(library):
    integers = library.wrap(np.ones((2, 2), "i"))
    with pytest.raises(TypeError, match="a has the dtype .*int32 and b has"):
        gpublas.matmul(integers, integers)
    for invalid in (None, "text", {}):
        with pytest.raises(
            TypeError, match="b must be a NumPy, PyOpenCL, PyTorch or CuPy"
        ):
            gpublas.matmul(integers, invalid)


def test_large_host_product_streams_in_tiles():
    log = run_python(
        """
generator = np.random.default_rng(0)
a, b = (generator.integers(-4, 5, shape).astype("f") for shape in [(300, 200), (200, 310)])
for x, y in [(a, b), (a, np.asfortranarray(b)), (a.reshape(2, 150, 200), b),
             (np.stack([a, -a]), np.stack([b, b + 1]))]:
    assert (gpublas.matmul(x, y) == x @ y).all()
square = b[:, :200].copy()
expected = square @ square
assert (gpublas.matmul(square, square, out=square) == expected).all()
""",
        GPUBLAS_LOG="1",
        GPUBLAS_OFFLOAD_MEMORY="1",
    )
    # The limit allows tiles of order 152, so these are five products of 3 x 2 x 2 tiles.
    assert log.count("gpublas: gemm float") == 5 * 12 + 1
