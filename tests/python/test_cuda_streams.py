"""CUDA's streams, graphs and contexts, under PyTorch and CuPy."""

from concurrent.futures import ThreadPoolExecutor

import gpublas
import pytest
from libraries import open_library
from operands import assert_equal, make_integers

A = make_integers((64, 64))


def test_a_call_follows_the_work_of_pytorchs_current_stream():
    library = open_library("torch-cuda")
    torch, a = library.torch, library.wrap(A)
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        gpublas.matmul(a, a + 1)
        torch.cuda._sleep(200_000_000)
        c = gpublas.matmul(a, a + 2)
        assert not stream.query()
        assert_equal(library.read(c), A @ (A + 2))


def test_a_call_follows_the_work_of_cupys_current_stream():
    library = open_library("cupy")
    cupy = library.cupy
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin() { for (long t = clock64(); clock64() - t < 200000000;); }',
        "spin",
    )
    with cupy.cuda.Stream(non_blocking=True) as stream:
        a = library.wrap(A)
        gpublas.matmul(a, a + 1)
        spin((1,), (1,), ())
        c = gpublas.matmul(a, a + 2)
        assert not stream.done
        assert_equal(library.read(c), A @ (A + 2))


def test_a_graph_replays_a_product():
    library = open_library("torch-cuda")
    a, graph = library.wrap(A), library.torch.cuda.CUDAGraph()
    with library.torch.cuda.graph(graph):
        c = gpublas.matmul(a[:, ::2], a[:32])
    a += 1
    graph.replay()
    assert_equal(library.read(c), (A + 1)[:, ::2] @ (A + 1)[:32])


@pytest.mark.parametrize("name", ["torch-cuda", "cupy"])
def test_a_thread_without_a_current_context(name):
    library = open_library(name)
    a, c = library.wrap(A), library.wrap(A)
    gpublas.release_memory()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(gpublas.matmul, a, a, c).result()
    assert_equal(library.read(c), A @ A)


def test_tensors_on_different_devices_are_rejected():
    a = open_library("torch-cuda").wrap(A)
    with pytest.raises(ValueError, match="b is on the CPU and a is on CUDA device 0"):
        gpublas.matmul(a, a.cpu())


def test_a_call_runs_on_the_device_of_its_arrays():
    library = open_library("cupy")
    if library.cupy.cuda.runtime.getDeviceCount() < 2:
        pytest.skip("there is one CUDA device")
    with library.cupy.cuda.Device(1):
        a = library.wrap(A)
    c = gpublas.matmul(a, a)
    assert c.data.device_id == 1
    assert_equal(library.read(c), A @ A)
    with pytest.raises(
        ValueError, match="b is on CUDA device 0 and a is on CUDA device 1"
    ):
        gpublas.matmul(a, library.wrap(A))
