"""The host's arrays on the device, for the length of one launch."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from .array import Allocation, Array, allocate
from .datatypes import NDArray, bytes_of, from_bytes
from .device import Device
from .parameters import Parameter

Item = TypeVar("Item")


def overlapping(spans: Iterable[tuple[int, int, Item]]) -> Iterator[tuple[int, int, list[Item]]]:
    """Joins those that share a byte, or that are empty and touch another, as the pointer to an array's end does."""
    start, end, items = 0, 0, list[Item]()
    for first, last, item in sorted(spans, key=lambda span: span[:2]):
        if items and (first > end or (first == end and first < last and start < end)):
            yield start, end, items
            items = []
        start, end = (start, max(end, last)) if items else (first, last)
        items.append(item)
    if items:
        yield start, end, items


def _address(array: NDArray) -> int:
    return int(array.__array_interface__["data"][0])


class Staging:
    """Contiguous arrays that overlap are views of one buffer, and so is any array that is given twice."""

    def __init__(self, device: Device, arrays: dict[int, NDArray]) -> None:
        """The keys are positions among the arguments."""
        self._arrays = arrays
        self.copies: dict[int, Array] = {}
        contiguous = [
            (_address(one), _address(one) + one.nbytes, key) for key, one in arrays.items() if one.flags.c_contiguous
        ]
        for start, end, keys in overlapping(contiguous):
            allocation = allocate(device, end - start)
            for key in keys:
                self._upload(key, allocation, _address(arrays[key]) - start)
        strided: dict[object, Array] = {}
        for key, array in arrays.items():
            if key in self.copies:
                continue
            identity = (_address(array), array.shape, array.strides, array.dtype)
            if identity not in strided:
                strided[identity] = self._upload(key, allocate(device, array.nbytes), 0)
            self.copies[key] = strided[identity]

    def _upload(self, key: int, allocation: Allocation, offset: int) -> Array:
        array = self._arrays[key]
        copy = self.copies[key] = Array(allocation, offset, array.shape, array.dtype)
        allocation.device._queue.write(copy._buffer, bytes_of(array))
        return copy

    def outputs(self, parameters: Sequence[Parameter], written: Sequence[int]) -> list[int]:
        """The keys of those to copy back. Raises `ValueError` if that would lose a result."""
        keys = [key for key in self._arrays if written[key] and self._arrays[key].size]
        outputs = [key for key in keys if self._arrays[key].flags.writeable]
        for key in keys:
            shares = [other for other in outputs if self.copies[other]._allocation is self.copies[key]._allocation]
            if key not in outputs and not (shares and parameters[key].points_to_constant):
                raise ValueError(f"the kernel writes '{parameters[key].name}', but that is read-only, or no array")
            for other in outputs:
                if other not in shares and np.shares_memory(self._arrays[key], self._arrays[other]):
                    names = f"'{parameters[key].name}' and '{parameters[other].name}'"
                    raise ValueError(f"the kernel writes {names}, which overlap with different strides")
        return outputs

    def copy_back(self, keys: Iterable[int]) -> None:
        """Changes none of the arrays unless the launch has ended well."""
        results = {key: self.copies[key].numpy() for key in keys}
        for key, result in results.items():
            # As bytes, since NumPy would leave out a record's padding, where bit-fields lie.
            raw = np.dtype(f"V{result.itemsize}")
            self._arrays[key].view(raw)[...] = from_bytes(bytes_of(result), result.shape, raw)
