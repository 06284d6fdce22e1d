"""The part of CuPy that gpublas uses, on the mock CUDA driver, whose memory is the host's."""

import ctypes
import math
from types import SimpleNamespace

import numpy as np

_driver = ctypes.CDLL("libcuda.so.1")
_get_capsule_pointer = ctypes.PYFUNCTYPE(
    ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
)(("PyCapsule_GetPointer", ctypes.pythonapi))
_device_stack = [0]
assert _driver.cuInit(0) == 0


class Device:
    def __init__(self, index):
        self.index = index

    def __enter__(self):
        _device_stack.append(self.index)

    def __exit__(self, *exception):
        _device_stack.pop()


class MemoryPointer:
    def __init__(self, memory, device_id):
        self.memory, self.device_id = memory, device_id

    def __add__(self, offset):
        return SimpleNamespace(
            memory=self.memory, device_id=self.device_id, offset=offset
        )


def _allocate(byte_count):
    """It leaves no context current, as on a new thread. The memory is never freed."""
    context, address = ctypes.c_void_p(), ctypes.c_void_p()
    assert (
        _driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), _device_stack[-1]) == 0
    )
    assert _driver.cuCtxPushCurrent_v2(context) == 0
    assert (
        _driver.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(byte_count)) == 0
    )
    assert _driver.cuCtxPopCurrent_v2(ctypes.byref(context)) == 0
    return MemoryPointer(
        (ctypes.c_char * byte_count).from_address(address.value), _device_stack[-1]
    )


class ndarray:
    def __init__(self, shape, dtype, memptr=None, strides=None):
        self.data = memptr or _allocate(max(math.prod(shape), 1) * dtype.itemsize)
        self.device, self.shape, self.dtype = Device(self.data.device_id), shape, dtype
        self.values = np.ndarray(
            shape, dtype, self.data.memory, getattr(self.data, "offset", 0), strides
        )

    def __dlpack__(self, stream):
        capsule = self.values.__dlpack__()
        # A DLTensor has its device's type and index after its data pointer.
        device = (ctypes.c_int32 * 2).from_address(
            _get_capsule_pointer(capsule, b"dltensor") + 8
        )
        device[:] = 2, self.data.device_id
        return capsule

    def get(self):
        return self.values.copy()

    def astype(self, dtype):
        return asarray(self.values.astype(dtype))


def asarray(values):
    result = ndarray(values.shape, values.dtype)
    result.values[...] = values
    return result


cuda = SimpleNamespace(
    Device=Device,
    get_current_stream=lambda device_index: SimpleNamespace(ptr=0),
    runtime=SimpleNamespace(
        getDevice=lambda: _device_stack[-1], getDeviceCount=lambda: 2
    ),
)
