"""PyOpenCL's queues, events and allocators."""

import gc
import weakref

import gpublas
import numpy as np
import pytest
from libraries import open_library
from operands import assert_close, assert_equal, make_integers, make_well_conditioned

cl = pytest.importorskip("pyopencl")
cl_array = pytest.importorskip("pyopencl.array")
cl_tools = pytest.importorskip("pyopencl.tools")

A = make_integers((4, 4))
COMPLETE = cl.command_execution_status.COMPLETE
OUT_OF_ORDER = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE


@pytest.fixture
def queue():
    """Return a queue on which the kernels of a product of A are compiled."""
    library = open_library("pyopencl")
    gpublas.matmul(library.wrap(A), library.wrap(A)).finish()
    return library.queue


@pytest.mark.parametrize("properties", [0, OUT_OF_ORDER])
@pytest.mark.parametrize("has_event", [True, False])
def test_a_call_follows_the_work_of_another_queue(queue, properties, has_event):
    own_queue, other_queue = (
        cl.CommandQueue(queue.context, properties=x) for x in (properties, 0)
    )
    a, source = cl_array.to_device(own_queue, A), cl_array.to_device(queue, A + 1)
    b = cl_array.to_device(other_queue, A)
    start = cl.UserEvent(queue.context)
    try:
        write = cl.enqueue_copy(other_queue, b.data, source.data, wait_for=[start])
        if has_event:
            b.add_event(write)
            b = b.with_queue(None)
        c = gpublas.matmul(a, b)
        assert c.queue == own_queue
        assert c.events[-1].command_execution_status != COMPLETE
        reference = weakref.ref(b)
        del b
        gc.collect()
        assert reference() is not None
    finally:
        start.set_status(COMPLETE)
    assert_equal(c.get(), A @ (A + 1))
    gpublas.matmul(a, source).finish()
    assert reference() is None


def test_the_steps_of_a_call_are_ordered_on_an_out_of_order_queue(queue):
    values = make_well_conditioned((70, 70))
    a = cl_array.to_device(
        cl.CommandQueue(queue.context, properties=OUT_OF_ORDER), values
    )
    assert_close(gpublas.linalg.inv(a).get(), np.linalg.inv(values))


def test_an_output_and_its_views_get_the_event(queue):
    a = cl_array.to_device(queue, A)
    a.finish()
    gpublas.blas.scal(2, a[1])
    assert len(a.events) == 1


def test_a_result_uses_the_allocator(queue):
    pool = cl_tools.MemoryPool(cl_tools.ImmediateAllocator(queue))
    a = cl_array.to_device(queue, A, allocator=pool)
    c = gpublas.matmul(a, a)
    assert pool.active_blocks == 2
    assert_equal((c + c).get(), 2 * A @ A)


def test_many_queues_are_not_all_kept(queue):
    first = cl.CommandQueue(queue.context)
    initial_count = first.reference_count
    for other in [first] + [cl.CommandQueue(queue.context) for _ in range(8)]:
        a = cl_array.to_device(other, A)
        assert_equal(gpublas.matmul(a, a).get(), A @ A)
    assert first.reference_count == initial_count


def test_invalid_operands(queue):
    a = cl_array.to_device(queue, A)
    with pytest.raises(ValueError, match="neither a nor another operand has a queue"):
        gpublas.matmul(a.with_queue(None), a.with_queue(None))
    with pytest.raises(
        TypeError, match="b has the type .*ndarray and a has .*one library"
    ):
        gpublas.matmul(a, A)
    foreign = cl_array.to_device(cl.CommandQueue(cl.Context([queue.device])), A)
    with pytest.raises(ValueError, match="b belongs to another context"):
        gpublas.matmul(a, foreign)
    with pytest.raises(
        ValueError, match="cannot use b: its offset and strides must be"
    ):
        gpublas.matmul(a, cl_array.Array(queue, (4,), "f", data=a.data, offset=2))
    with pytest.raises(ValueError, match="needs 20 elements, and its buffer holds 16"):
        gpublas.matmul(a, cl_array.Array(queue, (4, 5), "f", data=a.data))
    read_only = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, 16)
    with pytest.raises(
        ValueError, match="x is written, but its buffer is CL_MEM_READ_ONLY"
    ):
        gpublas.blas.scal(2, cl_array.Array(queue, (4,), "f", data=read_only))
