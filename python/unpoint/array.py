"""Arrays that stay on a device."""

import math
import operator
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
import numpy.typing as npt

from . import _native
from .datatypes import DType, NDArray, bytes_of, check_plain_data, from_bytes, holds_floats
from .device import Device, default_device
from .errors import CompileError
from .recording import current_tape
from .witnesses import Witness, follow_assignment, is_witnessed

_DLPACK_CPU = 1


@dataclass(eq=False, slots=True)
class Allocation:
    """What an array and its views share."""

    device: Device
    buffer: _native.Buffer
    size: int
    witness: Witness | None = None
    _mapping: weakref.ref[NDArray] | None = None

    def as_bytes(self) -> "Array":
        return Array(self, 0, (self.size,), np.dtype(np.uint8))

    def mapping(self) -> NDArray | None:
        """Its bytes, if the host shares the device's memory."""
        data = self.live_mapping()
        if data is None and (data := self.buffer.mapping()) is not None:
            self._mapping = weakref.ref(data)
        return data

    @property
    def was_mapped(self) -> bool:
        return self._mapping is not None

    def live_mapping(self) -> NDArray | None:
        """The same, but only while the host has a view of them."""
        return self._mapping() if self._mapping else None


class Array:
    """Elements in C order on a device. `asarray` and `zeros` make one.

    `numpy.asarray` and `from_dlpack` wait for the device. If the host shares the device's memory they then give a view,
    which later launches change, and otherwise a copy. `numpy()` always copies.
    """

    __slots__ = ("_allocation", "_buffer", "_dtype", "_nbytes", "_offset", "_shape")

    def __init__(self, allocation: Allocation, offset: int, shape: tuple[int, ...], dtype: DType) -> None:
        self._allocation = allocation
        self._offset = offset
        self._shape = shape
        self._dtype = dtype
        self._nbytes = math.prod(shape) * dtype.itemsize
        is_whole = self._nbytes == allocation.size
        self._buffer = allocation.buffer if is_whole else allocation.buffer.view(offset, self._nbytes)

    @property
    def device(self) -> Device:
        return self._allocation.device

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return self._nbytes

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def _outline(self) -> NDArray:
        """Has its shape and no memory, so that NumPy's rules and messages serve."""
        return np.empty(self.shape, "V0")

    def reshape(self, *shape: int | Sequence[int]) -> "Array":
        """The same memory in another shape."""
        return Array(self._allocation, self._offset, self._outline().reshape(*shape).shape, self.dtype)  # type: ignore[arg-type]

    def view(self, dtype: npt.DTypeLike) -> "Array":
        """The same memory as another type. The last axis takes up the difference in size."""
        other = np.dtype(dtype)
        check_plain_data(other)
        shape = self.shape
        if other.itemsize != self.dtype.itemsize:
            row = (shape[-1] if shape else 1) * self.dtype.itemsize
            if not other.itemsize or row % other.itemsize:
                raise ValueError(f"the last axis has {row} bytes, which is no whole number of {other}")
            shape = (*shape[:-1], row // other.itemsize)
        return Array(self._allocation, self._offset, shape + other.shape, other.base)

    def __len__(self) -> int:
        return len(self._outline())

    def __iter__(self) -> Iterator["Array"]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, key: Any) -> "Array":
        """A view. It must be contiguous: whole numbers, and then perhaps one slice with a step of 1."""
        keys = key if isinstance(key, tuple) else (key,)
        shape, offset = self.shape, self._offset
        for position, one in enumerate(keys):
            is_last = position + 1 == len(keys)
            if one is Ellipsis and is_last:
                break
            if not shape:
                raise IndexError(f"too many indices for an array of shape {self.shape}")
            is_number = isinstance(one, int | np.integer) and not isinstance(one, bool)
            if not is_number and not (isinstance(one, slice) and is_last and one.step in (None, 1)):
                raise IndexError("a view on the device takes whole numbers, and then one slice with a step of 1")
            if is_number and not -shape[0] <= one < shape[0]:
                raise IndexError(f"index {one} is out of bounds for an axis of {shape[0]}")
            chosen = range(shape[0])[one]
            offset += (chosen if is_number else chosen.start) * math.prod(shape[1:]) * self.dtype.itemsize
            shape = shape[1:] if is_number else (len(chosen), *shape[1:])
        return Array(self._allocation, offset, shape, self.dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        """Takes effect after the launches so far. What is on the host is converted and broadcast, as by NumPy."""
        target = self[key]
        source = value if isinstance(value, Array) else None
        tape = current_tape.get()
        if tape:
            tape._before_use([target] if source is None else [target, source])
        # On a tape, PyTorch's function sees to that.
        needs_gradient = source is not None and not tape and is_witnessed(source)
        if source is not None:
            if (source.shape, source.dtype) != (target.shape, target.dtype):
                raise ValueError(f"cannot copy {source.dtype} {source.shape} to {target.dtype} {target.shape}")
            self.device._queue.copy(target._buffer, source._buffer)
        else:
            data = np.zeros(target.shape, target.dtype)
            data[...] = value
            self.device._queue.write(target._buffer, bytes_of(data))
        if tape:
            tape._record_assignment(target, source)
        else:
            self.device._unrecorded_calls += 1
        follow_assignment(target, needs_gradient)

    def copy(self) -> "Array":
        """A new array on the same device."""
        other = zeros_like(self)
        other[...] = self
        return other

    def numpy(self) -> NDArray:
        """A copy on the host, after the launches so far."""
        data = np.empty(self.nbytes, np.uint8)
        self.device._queue.read(self._buffer, data)
        return from_bytes(data, self.shape, self.dtype)

    def _shared(self, copy: bool | None) -> NDArray | None:
        if current_tape.get() and holds_floats(self.dtype):
            raise TypeError("a tape cannot follow a device array to the host; for a constant, call its numpy()")
        if copy:
            return None
        self.device.synchronize()
        data = self._allocation.mapping()
        return None if data is None else from_bytes(data[self._offset :][: self.nbytes], self.shape, self.dtype)

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> NDArray:
        shared = self._shared(copy)
        if shared is None and copy is False:
            raise ValueError(f"the host does not share the memory of {self.device.name}, so this needs a copy")
        return np.asarray(self.numpy() if shared is None else shared, dtype, copy=False if copy is False else None)

    def __dlpack__(self, *, stream: Any = None, copy: bool | None = None, **more: Any) -> Any:
        shared = self._shared(copy)
        if shared is None and copy is False:
            raise BufferError(f"the host does not share the memory of {self.device.name}, so this needs a copy")
        return (self.numpy() if shared is None else shared).__dlpack__(stream=stream, **more)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_DLPACK_CPU, 0)

    def item(self) -> Any:
        """Its one element, as a Python number."""
        return self.numpy().item()

    def __float__(self) -> float:
        return float(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __eq__(self, other: object) -> Any:
        return self.numpy() == (other.numpy() if isinstance(other, Array) else other)

    def __ne__(self, other: object) -> Any:
        return ~(self == other)

    def __deepcopy__(self, _: object) -> "Array":
        return self.copy()

    def __copy__(self) -> "Array":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return asarray, (self.numpy(),)

    def __repr__(self) -> str:
        return f"<unpoint.Array {self.dtype} {self.shape} on {self.device.name!r}>"


def allocate(device: Device, size: int) -> Allocation:
    try:
        return Allocation(device, device._native.buffer(size), size)
    except CompileError as error:
        raise MemoryError(str(error)) from None


def zeros(
    shape: SupportsIndex | Sequence[int], dtype: npt.DTypeLike = np.float32, *, device: Device | None = None
) -> Array:
    """An array of zeros, of 32-bit floats unless `dtype` says otherwise."""
    whole = np.dtype(dtype)
    check_plain_data(whole)
    extents = tuple(map(operator.index, shape)) if isinstance(shape, Sequence) else (operator.index(shape),)
    if any(extent < 0 for extent in extents):
        raise ValueError(f"the shape {extents} has a negative extent")
    size = math.prod(extents) * whole.itemsize
    if size >= 1 << 63:
        raise ValueError(f"an array of {size} bytes is too large")
    return Array(allocate(device or default_device(), size), 0, extents + whole.shape, whole.base)


def zeros_like(model: Array) -> Array:
    """An array of zeros with the shape, the type and the device of another."""
    return zeros(model.shape, model.dtype, device=model.device)


def on_host(data: Any, dtype: npt.DTypeLike | None = None) -> NDArray:
    """Shares its memory, if it has any."""
    has_only_dlpack = hasattr(data, "__dlpack__") and not hasattr(data, "__array__")
    return np.asarray(
        np.from_dlpack(data) if has_only_dlpack else memoryview(data) if isinstance(data, bytes) else data, dtype
    )


def asarray(data: Any, dtype: npt.DTypeLike | None = None, *, device: Device | None = None) -> Array:
    """Copies to the device whatever NumPy or DLPack can read. An `Array` that already suits is returned as it is."""
    if isinstance(data, Array):
        if device in (None, data.device) and (dtype is None or np.dtype(dtype) == data.dtype):
            return data
        if current_tape.get():
            raise TypeError("a tape cannot follow an array to another type or device")
        device = device or data.device
    host = on_host(data, dtype)
    array = zeros(host.shape, host.dtype, device=device)
    array.device._queue.write(array._buffer, bytes_of(host))
    return array
