"""What a sampler gives, in double precision, by the equations of Vulkan's chapter "Image Operations"."""

import itertools
import math
import operator
import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.texture_arguments import State, Texture, split_format

Texel = list[float]
Place = tuple[int, ...]  # level, layer, x, y, z

AXES = {"1d": 1, "1d_array": 1, "2d": 2, "2d_array": 2, "3d": 3, "cube": 2, "cube_array": 2, "buffer": 1}
TESTS: dict[str, Callable[[float, float], bool]] = {
    "never": lambda _a, _b: False,
    "less": operator.lt,
    "equal": operator.eq,
    "less-equal": operator.le,
    "greater": operator.gt,
    "not-equal": operator.ne,
    "greater-equal": operator.ge,
    "always": lambda _a, _b: True,
}


def struct_code(format: str) -> str:
    _, bits, number = split_format(format)
    code = " ef"[bits // 16] if number == "float" else "bhi"[bits // 16]
    return code.upper() if number in ("unorm", "uint") else code


def count_channels(format: str) -> int:
    channels = split_format(format)[0]
    return 1 if channels == "depth" else len(channels)


def decode(data: bytes, format: str) -> list[Texel]:
    _, bits, number = split_format(format)
    scale = {"unorm": 2**bits - 1, "snorm": 2 ** (bits - 1) - 1}.get(number, 1)
    stored = struct.iter_unpack(f"<{count_channels(format)}{struct_code(format)}", data)
    return [[value / scale for value in texel] + [0, 0, 0, 1][len(texel) :] for texel in stored]


def random_texels(rng: random.Random, format: str, count: int) -> bytes:
    _, bits, number = split_format(format)
    count *= count_channels(format)
    high = 2 ** (bits - (number[0] == "s")) - 1
    # Floats are multiples of 1/16, so that a depth may equal a reference.
    values = [
        rng.randrange(17) / 16 if number == "float" else rng.randint(-high if number[0] == "s" else 0, high)
        for _ in range(count)
    ]
    return struct.pack(f"<{count}{struct_code(format)}", *values)


@dataclass
class Image:
    shape: str
    texture: Texture
    texels: dict[Place, Texel]

    @staticmethod
    def random(rng: random.Random, shape: str, format: str, size: Sequence[int], layers: int, levels: int) -> "Image":
        x, y, z, *_ = [*size[: AXES[shape]], 1, 1]
        places = [
            (level, layer, *reversed(place))
            for level in range(levels)
            for layer in range(layers)
            for place in itertools.product(*(range(max(extent >> level, 1)) for extent in (z, y, x)))
        ]
        data = random_texels(rng, format, len(places))
        texels = dict(zip(places, decode(data, format), strict=True))
        return Image(shape, Texture.of(data, format, (x, y, z), layers, levels), texels)

    def size(self, level: int) -> list[int]:
        return [max(extent >> level, 1) for extent in self.texture.size]

    def holds_integers(self) -> bool:
        return self.texture.format.endswith("int")


def wrap(index: int, size: int, mode: str) -> int | None:
    """None is the border."""
    if mode == "repeat":
        return index % size
    if mode == "mirror":
        folded = index % (2 * size) - size
        return size - 1 - (folded if folded >= 0 else -(1 + folded))
    if mode == "border":
        return index if 0 <= index < size else None
    return min(max(index, 0), size - 1)


def face_of(direction: Sequence[float]) -> tuple[int, list[float]]:
    axis = max(range(3), key=lambda n: abs(direction[n]))
    x, y, z = direction[:3]
    face = 2 * axis + (direction[axis] < 0)
    across, down = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face]
    return face, [(value / abs(direction[axis]) + 1) / 2 for value in (across, down)]


@dataclass
class Lookup:
    image: Image
    state: State
    at: Sequence[float]
    layer: int = 0
    offset: Sequence[int] = (0, 0, 0)
    reference: float | None = None

    def __post_init__(self) -> None:
        faces = 6 if self.image.shape.startswith("cube") else 1
        self.layer = min(self.layer, self.image.texture.layers // faces - 1) * faces
        if faces == 6:
            face, self.at = face_of(self.at)
            self.layer += face

    def texel(self, level: int, indices: Sequence[int]) -> Texel:
        size = self.image.size(level)
        wrapped = [wrap(index, size[axis], self.state.address[axis]) for axis, index in enumerate(indices)]
        inside = [index for index in wrapped if index is not None]
        if inside == wrapped:
            texel = self.image.texels[(level, self.layer, *inside, 0, 0)[:5]]
        else:
            colour = [float(self.state.border == "white")] * 3 + [float(self.state.border != "transparent")]
            channels = count_channels(self.image.texture.format)
            texel = colour[:channels] + [0.0, 0.0, 0.0, 1.0][channels:]
        if self.reference is None:
            return texel
        return [float(TESTS[self.state.compare or ""](self.reference, texel[0])), 0, 0, 0]

    def in_texels(self, level: int) -> list[float]:
        scales = [1, 1, 1] if self.state.pixels else self.image.size(level)
        return [self.at[axis] * scales[axis] + self.offset[axis] for axis in range(AXES[self.image.shape])]

    def filtered(self, level: int, mode: str) -> Texel:
        point = self.in_texels(level)
        if mode == "nearest" or self.image.holds_integers():
            return self.texel(level, [math.floor(value) for value in point])
        total: Texel = [0, 0, 0, 0]
        for steps in itertools.product((0, 1), repeat=len(point)):
            indices = [math.floor(value - 0.5) + step for value, step in zip(point, steps, strict=True)]
            weight = math.prod(1 - abs(value - 0.5 - index) for value, index in zip(point, indices, strict=True))
            total = [sum_ + weight * value for sum_, value in zip(total, self.texel(level, indices), strict=True)]
        return total

    def sample(self, level: float) -> Texel:
        state = self.state
        level = 0 if state.pixels else min(max(level, state.min_level), state.max_level)
        mode = state.minify if level > 0 else state.magnify
        level = 0 if state.mipmap == "none" else min(level, self.image.texture.levels - 1)
        if state.mipmap != "linear" or self.image.holds_integers():
            return self.filtered(math.ceil(level + 0.5) - 1, mode)
        finer, coarser, weight = (
            self.filtered(math.floor(level), mode),
            self.filtered(math.ceil(level), mode),
            level % 1,
        )
        return [a * (1 - weight) + b * weight for a, b in zip(finer, coarser, strict=True)]

    def gather(self, channel: int) -> Texel:
        x, y = (math.floor(value - 0.5) for value in self.in_texels(0))
        return [self.texel(0, (x + dx, y + dy))[channel] for dx, dy in ((0, 1), (1, 1), (1, 0), (0, 0))]
