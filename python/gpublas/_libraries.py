"""An adapter for each array library. The compiled module calls their methods.

Only NumPy is imported. Any other library is loaded already if its array exists.
"""

import math
import sys
import threading
from abc import ABC, abstractmethod
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._dtypes import FLOAT16, FLOAT32, FOREIGN, NAMES, NUMPY_DTYPES, TYPE_CODES
from ._typing import Shape


class Library(ABC):
    """A `prototype` is the operand whose device, queue and allocator a result gets."""

    # The capsule of DLPack's C exchange API. It replaces describe() and get_stream().
    exchange_api: object = None

    def prepare(self, array: Any, is_output: bool) -> Any:
        """Return `array`, or for an input a copy of it, or raise why it is unusable."""
        return array

    @abstractmethod
    def describe(self, array: Any) -> object:
        """Return a DLPack capsule, or (type, address, shape, strides in bytes).

        For OpenCL the address is a cl_mem, and the offset in bytes, the
        cl_command_queue and the list of events follow.
        """

    @abstractmethod
    def allocate(self, prototype: Any, shape: Shape, type_code: int) -> Any:
        """Return an uninitialized row-major array."""

    @abstractmethod
    def convert(self, array: Any, type_code: int, prototype: Any) -> Any:
        """Return a copy of `array` with another element type."""

    @abstractmethod
    def to_numpy(self, array: Any) -> NDArray[Any]:
        """Wait for the contiguous `array`, and return its values."""

    @abstractmethod
    def from_numpy(self, values: NDArray[Any], prototype: Any) -> Any:
        """Return an array with the contiguous `values`."""

    def is_conjugated(self, array: Any) -> bool:
        """Return whether the values are the conjugates of those in memory."""
        return False

    def get_stream(self, device_index: int) -> int:
        """Return the current CUDA stream of a device."""
        return 0

    def mark_written(self, array: Any, event: int) -> None:
        """Record that a call has written `array`. `event` is a cl_event, or 0."""
        return

    def to_scalar(self, array: Any) -> Any:
        """Return what the library's matmul returns for a result with no axes."""
        return array


class NumPy(Library):
    def prepare(self, array: Any, is_output: bool) -> Any:
        if not isinstance(array, np.ndarray):
            if is_output:
                raise TypeError("it is written, so it must be an array")
            return np.asarray(array)
        if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
            raise TypeError("its mask would be ignored")
        if is_output and not array.flags.writeable:
            raise ValueError("it is read-only")
        if not is_output and not array.dtype.isnative:
            return array.astype(array.dtype.newbyteorder("="))
        return array

    def describe(self, array: Any) -> object:
        type_code = TYPE_CODES.get(array.dtype, FOREIGN)
        return type_code, array.ctypes.data, array.shape, array.strides

    def allocate(self, prototype: Any, shape: Shape, type_code: int) -> Any:
        return np.empty(shape, NUMPY_DTYPES[type_code])

    def convert(self, array: Any, type_code: int, prototype: Any) -> Any:
        return array.astype(NUMPY_DTYPES[type_code])

    def to_numpy(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)

    def from_numpy(self, values: NDArray[Any], prototype: Any) -> Any:
        return values

    def to_scalar(self, array: Any) -> Any:
        return array[()]


class PyTorch(Library):
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._forward_ad = torch.autograd.forward_ad
        self._dtypes = [getattr(torch, name, None) for name in NAMES]
        self.exchange_api = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)

    def prepare(self, array: Any, is_output: bool) -> Any:
        if (array.requires_grad and self._torch.is_grad_enabled()) or (
            self._forward_ad._current_level >= 0
            and self._forward_ad.unpack_dual(array).tangent is not None
        ):
            raise ValueError(
                "autograd tracks it, and gpublas computes no derivatives; "
                "call detach(), or use torch.no_grad()"
            )
        if not array.is_neg():
            return array
        if is_output:
            raise ValueError("it is a negated view; call resolve_neg()")
        return array.resolve_neg()

    def describe(self, array: Any) -> object:
        stored = array.conj() if array.is_conj() else array
        return self._torch.utils.dlpack.to_dlpack(stored.detach())

    def allocate(self, prototype: Any, shape: Shape, type_code: int) -> Any:
        # PyTorch parses `size` faster as a keyword.
        return prototype.new_empty(size=shape, dtype=self._dtypes[type_code])

    def convert(self, array: Any, type_code: int, prototype: Any) -> Any:
        return array.to(self._dtypes[type_code])

    def to_numpy(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.numpy(force=True))

    def from_numpy(self, values: NDArray[Any], prototype: Any) -> Any:
        return self._torch.from_numpy(values).to(prototype.device)

    def is_conjugated(self, array: Any) -> bool:
        return bool(array.is_conj())

    def get_stream(self, device_index: int) -> int:
        return int(self._torch.cuda.current_stream(device_index).cuda_stream)

    def mark_written(self, array: Any, event: int) -> None:
        # A backward pass that needs the previous values then raises an error.
        self._torch.autograd.graph.increment_version(array)


class CuPy(Library):
    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy
        self._get_device_index = cupy.cuda.runtime.getDevice
        self._get_current_stream = cupy.cuda.get_current_stream

    def describe(self, array: Any) -> object:
        # The call runs on the current stream, so it needs no synchronization.
        return array.__dlpack__(stream=-1)

    def allocate(self, prototype: Any, shape: Shape, type_code: int) -> Any:
        if prototype.data.device_id == self._get_device_index():
            return self._cupy.ndarray(shape, NUMPY_DTYPES[type_code])
        with prototype.device:
            return self._cupy.ndarray(shape, NUMPY_DTYPES[type_code])

    def convert(self, array: Any, type_code: int, prototype: Any) -> Any:
        with array.device:
            return array.astype(NUMPY_DTYPES[type_code])

    def to_numpy(self, array: Any) -> NDArray[Any]:
        with array.device:
            return np.asarray(array.get())

    def from_numpy(self, values: NDArray[Any], prototype: Any) -> Any:
        with prototype.device:
            return self._cupy.asarray(values)

    def get_stream(self, device_index: int) -> int:
        return int(self._get_current_stream(device_index).ptr)


@lru_cache(maxsize=256)
def _plan_row_major_array(shape: Shape, type_code: int) -> tuple[Any, Shape, int]:
    """Return the dtype, the strides in bytes and the element count."""
    dtype = NUMPY_DTYPES[type_code]
    strides = (dtype.itemsize * math.prod(shape[i + 1 :]) for i in range(len(shape)))
    return dtype, tuple(strides), math.prod(shape)


class PyOpenCL(Library):
    def __init__(self, pyopencl: Any) -> None:
        self._cl = pyopencl
        self._array_type = pyopencl.array.Array
        self._retained: list[tuple[Any, list[Any]]] = []
        self._retained_lock = threading.Lock()

    def describe(self, array: Any) -> object:
        buffer, queue = array.base_data, array.queue
        if not isinstance(buffer, self._cl.MemoryObjectHolder) and buffer is not None:
            raise TypeError("it is in shared virtual memory, and must be in a buffer")
        return (
            TYPE_CODES.get(array.dtype, FOREIGN),
            0 if buffer is None else buffer.int_ptr,
            array.shape,
            array.strides,
            array.offset,
            0 if queue is None else queue.int_ptr,
            array.events,
        )

    def allocate(self, prototype: Any, shape: Shape, type_code: int) -> Any:
        dtype, strides, size = _plan_row_major_array(shape, type_code)
        # The constructor's validation would take longer than a small product.
        return self._array_type(
            None,
            shape,
            dtype,
            allocator=prototype.allocator,
            strides=strides,
            _fast=True,
            _size=size,
            _context=prototype.context,
            _queue=prototype.queue,
        )

    def convert(self, array: Any, type_code: int, prototype: Any) -> Any:
        if array.size == 0:
            return self.allocate(prototype, array.shape, type_code)
        # astype() ignores strides, so it converts the whole range that the array spans.
        strides = [stride // array.dtype.itemsize for stride in array.strides]
        reaches = [(n - 1) * step for n, step in zip(array.shape, strides, strict=True)]
        first_index = -sum(reach for reach in reaches if reach < 0)
        span = self._array_type(
            array.queue or prototype.queue,
            1 + sum(map(abs, reaches)),
            array.dtype,
            allocator=array.allocator,
            data=array.base_data,
            offset=array.offset - first_index * array.dtype.itemsize,
            events=array.events,
        )
        dtype = NUMPY_DTYPES[type_code]
        result = span
        if NUMPY_DTYPES[FLOAT16] in (span.dtype, dtype):
            result = self._convert_vector(result, FLOAT32)
        result = self._convert_vector(result, type_code)
        return self._array_type(
            result.queue,
            array.shape,
            dtype,
            data=result.base_data,
            offset=first_index * dtype.itemsize,
            strides=tuple(stride * dtype.itemsize for stride in strides),
            events=result.events,
        )

    def _convert_vector(self, vector: Any, type_code: int) -> Any:
        dtype = NUMPY_DTYPES[type_code]
        if vector.dtype == dtype:
            return vector
        # PyOpenCL's kernels would need cl_khr_fp16 for halves.
        if NUMPY_DTYPES[FLOAT16] not in (vector.dtype, dtype):
            return vector.astype(dtype)
        result = self.allocate(vector, vector.shape, type_code)
        _core.convert(None, vector.reshape(1, -1), result.reshape(1, -1))
        return result

    def to_numpy(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.get())

    def from_numpy(self, values: NDArray[Any], prototype: Any) -> Any:
        return self._cl.array.to_device(prototype.queue, values, prototype.allocator)

    def mark_written(self, array: Any, event: int) -> None:
        if event:
            array.add_event(self._cl.Event.from_int_ptr(event))

    def retain_arrays(self, arrays: list[Any], event: int) -> None:
        """Keep `arrays` alive until a later call of this method finds `event` complete."""
        complete = self._cl.command_execution_status.COMPLETE
        with self._retained_lock:
            self._retained = [
                entry
                for entry in self._retained
                if entry[0].command_execution_status > complete
            ]
            self._retained.append((self._cl.Event.from_int_ptr(event), arrays))


@cache
def _get_adapter(adapter_type: type[Library], *modules: Any) -> Library:
    return adapter_type(*modules)


def find_library(array_type: type) -> Library | None:
    """Return the adapter for instances of `array_type`, if there is one."""
    if issubclass(
        array_type, (np.ndarray, np.generic, list, tuple, int, float, complex)
    ):
        return _get_adapter(NumPy)
    for adapter_type, module_name, class_name in (
        (PyTorch, "torch", "Tensor"),
        (CuPy, "cupy", "ndarray"),
        (PyOpenCL, "pyopencl.array", "Array"),
    ):
        base = getattr(sys.modules.get(module_name), class_name, None)
        if base is not None and issubclass(array_type, base):
            return _get_adapter(adapter_type, sys.modules[module_name.split(".")[0]])
    return None
