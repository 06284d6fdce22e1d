"""Moves NumPy arrays of any strides to each array library, and back."""

from functools import cache

import numpy as np
import pytest

LIBRARY_NAMES = ["numpy", "pyopencl", "torch-cpu", "torch-cuda", "cupy"]


def split_view(view):
    """Return the flat array under `view`, and the offset of `view` in bytes."""
    base = view
    while isinstance(base.base, np.ndarray):
        base = base.base
    return base.ravel(order="K"), view.ctypes.data - base.ctypes.data


class Library:
    has_negative_strides = True
    is_on_host = False

    def wrap(self, values):
        """Return a row-major copy of `values`."""
        return self.wrap_view(np.array(values, order="C"))[0]

    def wrap_view(self, view):
        """Return a copy of `view` with its strides, and the flat array under that."""
        base, offset = split_view(view)
        if view.size == 0:
            base, offset = np.zeros(1, view.dtype), 0
        flat = self.upload(base)
        return self.make_view(flat, view.shape, view.strides, offset), flat


class NumPy(Library):
    array_type = (np.ndarray, np.generic)
    is_on_host = True

    def upload(self, values):
        return values.copy()

    def make_view(self, flat, shape, strides, offset):
        return np.ndarray(shape, flat.dtype, flat, offset, strides)

    def read(self, array):
        return np.array(array)


class PyOpenCL(Library):
    def __init__(self):
        self.cl = pytest.importorskip("pyopencl")
        self.arrays = pytest.importorskip("pyopencl.array")
        self.array_type = self.arrays.Array
        self.context = self.cl.Context(self.cl.get_platforms()[0].get_devices()[:1])
        self.queue = self.cl.CommandQueue(self.context)

    def upload(self, values):
        return self.arrays.to_device(self.queue, values)

    def make_view(self, flat, shape, strides, offset):
        return self.array_type(
            self.queue,
            shape,
            flat.dtype,
            data=flat.base_data,
            offset=offset,
            strides=strides,
            events=flat.events,
        )

    def read(self, array):
        if array.size == 0:
            return np.empty(array.shape, array.dtype)
        memory = np.empty(array.base_data.size, np.uint8)
        self.cl.enqueue_copy(self.queue, memory, array.base_data, wait_for=array.events)
        return np.ndarray(array.shape, array.dtype, memory, array.offset, array.strides)


class PyTorch(Library):
    has_negative_strides = False

    def __init__(self, device):
        self.torch = pytest.importorskip("torch")
        if device == "cuda" and not self.torch.cuda.is_available():
            pytest.skip("PyTorch has no CUDA device")
        self.array_type = self.torch.Tensor
        self.device = device
        self.is_on_host = device == "cpu"

    def upload(self, values):
        return self.torch.tensor(values, device=self.device)

    def make_view(self, flat, shape, strides, offset):
        size = flat.element_size()
        return flat.as_strided(shape, [x // size for x in strides], offset // size)

    def read(self, array):
        return array.numpy(force=True).copy()


class CuPy(Library):
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.array_type = self.cupy.ndarray

    def upload(self, values):
        return self.cupy.asarray(values)

    def make_view(self, flat, shape, strides, offset):
        return self.cupy.ndarray(shape, flat.dtype, flat.data + offset, strides)

    def read(self, array):
        return array.get()


@cache
def open_library(name):
    if name.startswith("torch-"):
        return PyTorch(name.removeprefix("torch-"))
    return {"numpy": NumPy, "pyopencl": PyOpenCL, "cupy": CuPy}[name]()
