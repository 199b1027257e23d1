"""A kernel's parameters, and which arguments suit them."""

import functools
import math
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from .array import Array, on_host
from .datatypes import DataType, DType, NDArray, dtype_of, from_bytes, is_padded, suits
from .values import encode, packer_of


class Parameter:
    """`described` is an argument in the JSON of `unpoint inspect`."""

    def __init__(self, described: dict[str, Any]) -> None:
        self.described = described
        self.name: str = described["name"]
        self.spelling: str = described["type"]
        kind = described.get("kind", "buffer")
        self.kind: str = "buffer" if kind == "uniform" else kind
        self.type: DataType = described.get("element_type") or described.get("value_type") or {}
        self.points_to_constant = "const" in described
        self.is_reference = "reference" in described
        self._packer = packer_of(self.type) if self.kind == "value" else None
        self._suitable: set[DType] = set()

    @functools.cached_property
    def dtype(self) -> DType:
        """Of a value, or of a buffer's element."""
        if not self.type:
            raise TypeError(f"'{self.name}' is a {self.kind}, which has no dtype")
        return dtype_of(self.type)

    @functools.cached_property
    def _is_padded(self) -> bool:
        return is_padded(self.type)

    def pack(self, value: Any) -> bytes:
        if self._packer and type(value) in (int, float):
            try:
                return self._packer.pack(value)
            except (struct.error, OverflowError):
                pass  # the general way says why
        if isinstance(value, Array):
            value = value.numpy()
        return encode(self.type, value, self.name)

    def check_elements(self, array: Array | NDArray) -> None:
        dtype, size = array.dtype, self.type["size"]
        if dtype not in self._suitable:
            if not suits(self.type, dtype):
                raise TypeError(f"'{self.name}' is {self.spelling}, which takes {self.dtype}, not an array of {dtype}")
            self._suitable.add(dtype)
        if dtype.itemsize == size or not size:
            return
        # Rows of three floats are no `float3`s, even if their bytes happen to add up.
        rows = (math.prod(array.shape[axis:]) * dtype.itemsize for axis in range(1, array.ndim))
        has_wrong_rows = self._is_padded and any(row % size and size % row for row in rows if row)
        if array.nbytes % size or has_wrong_rows:
            raise TypeError(
                f"'{self.name}' is {self.spelling}, whose elements have {size} bytes, "
                f"and an array of {dtype} with the shape {array.shape} does not consist of those"
            )

    def _encode_items(self, items: Sequence[Any]) -> list[bytes]:
        """Where an element is itself an array, the items may be those of one element."""
        try:
            return [encode(self.type, item, f"{self.name}[{index}]") for index, item in enumerate(items)]
        except TypeError:
            if self.type["kind"] != "array" or len(items) != self.type["count"]:
                raise
        return [encode(self.type, items, self.name)]

    def host_array(self, value: Any) -> NDArray:
        """For a buffer. It shares the value's memory, or else is read-only."""
        if isinstance(value, list | tuple):
            items = self._encode_items(value)
            return from_bytes(np.frombuffer(b"".join(items), np.uint8), (len(items),), self.dtype)
        is_raw = isinstance(value, bytes | bytearray)
        array = None if isinstance(value, str | int | float | complex | dict) else on_host(value)
        if array is None or (array.dtype == object and not isinstance(value, np.ndarray)):
            raise TypeError(f"'{self.name}' is {self.spelling}, which takes an array, not {type(value).__name__}")
        if not is_raw:
            self.check_elements(array)
        if array is not value and array.flags.owndata:
            array = array.view()
            array.flags.writeable = False  # it may be a copy, whose changes nobody would see
        return array
