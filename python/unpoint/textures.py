"""Arrays as textures."""

import re
from typing import Any

import numpy as np

from . import _native
from .array import Array, on_host
from .datatypes import NDArray, bytes_of, from_bytes
from .device import Device
from .parameters import Parameter

_AXES = {"1d": 1, "1d-array": 2, "2d": 2, "2d-array": 3, "3d": 3, "cube": 3, "cube-array": 3, "buffer": 1}
_FORMAT = re.compile(r"(rgba|rg|r|depth)(\d+)(unorm|snorm|uint|sint|float)(-srgb)?")
_LETTERS = {"unorm": "u", "snorm": "i", "uint": "u", "sint": "i", "float": "f"}


def _format_for(parameter: Parameter, dtype: np.dtype[Any], channels: int) -> str:
    """Integers are fractions of their largest value, unless the source reads integers."""
    texel = parameter.described.get("texel", "float" if dtype.itemsize < 4 or dtype.kind == "f" else "integer")
    numbers = {"f": "float", "u": "unorm", "i": "snorm"} if texel == "float" else {"u": "uint", "i": "sint"}
    own = "depth32float" if texel == "depth" else f"{'rgba'[:channels]}{8 * dtype.itemsize}{numbers.get(dtype.kind)}"
    name: str = parameter.described.get("format", own)
    parts = _FORMAT.fullmatch(name)
    exists = (
        parts
        and dtype.itemsize <= (2 if parts[3].endswith("norm") else 4)
        and (texel, parts[3]) not in (("uint", "sint"), ("sint", "uint"))
    )
    if not parts or not exists or dtype != np.dtype(f"{_LETTERS[parts[3]]}{int(parts[2]) // 8}"):
        raise TypeError(
            f"'{parameter.name}' is {parameter.spelling}, whose texels cannot come from an array of {dtype}"
        )
    if channels != (1 if parts[1] == "depth" else len(parts[1])):
        raise TypeError(f"'{parameter.name}' has the format {name}, and the array another number of channels")
    return name


class Texture:
    """An array, or a list with one for each level, on its way to and from an image.

    The shape is any layers, then the extents from the last to the first, then the channels unless there is one.
    """

    def __init__(self, parameter: Parameter, value: Any, device: Device) -> None:
        self.device = device
        given = value if isinstance(value, list | tuple) else [value]
        self.levels: list[Array | NDArray] = [one if isinstance(one, Array) else on_host(one) for one in given]
        dimension = parameter.described["shape"]
        axes = _AXES[dimension]
        if not self.levels or self.levels[0].dtype == object or self.levels[0].ndim not in (axes, axes + 1):
            raise TypeError(
                f"'{parameter.name}' is a {dimension} texture, and takes an array of {axes} axes and its channels"
            )
        first = self.levels[0]
        self._axes, self._channels = axes, first.shape[axes] if first.ndim > axes else 1
        if not 1 <= self._channels <= 4 or not first.size:
            raise ValueError(
                f"'{parameter.name}' takes texels of 1 to 4 channels, and at least one, not the shape {first.shape}"
            )
        self.stored_channels = 4 if self._channels == 3 else self._channels
        layers = first.shape[:1] if dimension == "cube" or dimension.endswith("array") else ()
        extents = first.shape[len(layers) : axes]
        for index, level in enumerate(self.levels):
            shape = (*layers, *(max(extent >> index, 1) for extent in extents), *first.shape[axes:])
            if (level.shape, level.dtype) != (shape, first.dtype):
                raise ValueError(f"level {index} of '{parameter.name}' must be {first.dtype} {shape}")
        self._format = _format_for(parameter, first.dtype, self.stored_channels)
        size = (*reversed(extents), 1, 1)[:3]
        self.image: _native.Image = device._native.image(
            dimension, self._format, size, (*layers, 1)[0], len(self.levels)
        )
        device._queue.write_image(self.image, np.concatenate([bytes_of(self._stored(level)) for level in self.levels]))

    def _stored(self, level: Array | NDArray) -> NDArray:
        """No device has three channels, so those get an alpha of one."""
        texels = level.numpy() if isinstance(level, Array) else level
        if self._channels != 3:
            return texels
        one = np.iinfo(texels.dtype).max if self._format.endswith("norm") else 1
        return np.concatenate([texels, np.full_like(texels[..., :1], one)], axis=-1)

    @property
    def stored_numbers(self) -> int:
        return sum(level.size for level in self.levels) // self._channels * self.stored_channels

    def split(self, numbers: NDArray) -> list[NDArray]:
        """From the image's order to the levels' shapes."""
        parts = []
        for level in self.levels:
            count = level.size // self._channels * self.stored_channels
            parts.append(numbers[:count].reshape(-1, self.stored_channels)[:, : self._channels].reshape(level.shape))
            numbers = numbers[count:]
        return parts

    def copy_back(self) -> None:
        dtype = self.levels[0].dtype
        data = np.empty(self.stored_numbers * dtype.itemsize, np.uint8)
        self.device._queue.read_image(self.image, data)
        for level, texels in zip(self.levels, self.split(from_bytes(data, (self.stored_numbers,), dtype)), strict=True):
            level[...] = texels
