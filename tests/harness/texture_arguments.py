"""Textures and samplers as a kernel's arguments, and how a job describes them to a runner."""

import re
import struct
from dataclasses import dataclass
from typing import Any

Slot = dict[str, Any]

TEXELS_PER_ROW = 4096  # of a texture whose shape is `buffer`
ADDRESSES = {"edge": "clamp-to-edge", "repeat": "repeat", "mirror": "mirror-repeat", "border": "clamp-to-border"}
MIPMAPS = ["none", "nearest", "linear"]
COMPARISONS = [None, "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"]
BORDERS = ["transparent", "black", "white"]
# OpenCL's codes. Those of 16 and 32 bits follow that of 8.
CHANNEL_ORDERS = {"r": 0x10B0, "rg": 0x10B2, "rgba": 0x10B5, "depth": 0x10BD}
CHANNEL_TYPES = {"snorm": 0x10D0, "unorm": 0x10D2, "sint": 0x10D7, "uint": 0x10DA, "float": 0x10DC}


def split_format(name: str) -> tuple[str, int, str]:
    """`rgba8unorm` gives ("rgba", 8, "unorm")."""
    match = re.fullmatch(r"([a-z]+)(\d+)([a-z]+)", name)
    assert match, name
    return match[1], int(match[2]), match[3]


class Texture(bytes):
    """The texels of every level, largest first."""

    format: str
    size: tuple[int, int, int]
    layers: int
    levels: int

    @staticmethod
    def of(texels: bytes, format: str, size: tuple[int, int, int], layers: int = 1, levels: int = 1) -> "Texture":
        texture = Texture(texels)
        texture.format, texture.size, texture.layers, texture.levels = format, size, layers, levels
        return texture


@dataclass(frozen=True)
class State:
    address: tuple[str, str, str] = ("edge", "edge", "edge")  # or `unchecked`
    magnify: str = "nearest"
    minify: str = "nearest"
    mipmap: str = "none"
    pixels: bool = False
    compare: str | None = None
    border: str = "transparent"
    min_level: float = 0
    max_level: float = 32

    def modes(self) -> int:
        addresses = sum([*ADDRESSES, "unchecked"].index(mode) << 3 * axis for axis, mode in enumerate(self.address))
        filters = (self.magnify == "linear") << 9 | (self.minify == "linear") << 10 | MIPMAPS.index(self.mipmap) << 11
        rest = self.pixels << 13 | COMPARISONS.index(self.compare) << 14 | BORDERS.index(self.border) << 18
        return addresses | filters | rest

    def description(self) -> Slot:
        """As the reflection describes a constant sampler."""
        highest = 0.25 if self.mipmap == "none" else 32
        return {
            "address": [ADDRESSES[mode] for mode in self.address],
            "border": self.border,
            "mag_filter": self.magnify,
            "min_filter": self.minify,
            "mipmap_filter": "linear" if self.mipmap == "linear" else "nearest",
            "min_level": min(self.min_level, highest),
            "max_level": min(self.max_level, highest),
            "anisotropy": 1,
        } | ({"compare": self.compare} if self.compare else {})


class Sampler(bytes):
    state: State

    @staticmethod
    def of(state: State) -> "Sampler":
        sampler = Sampler(struct.pack("<Iff", state.modes(), state.min_level, state.max_level))
        sampler.state = state
        return sampler


def implicit_bytes(role: str, argument: bytes) -> bytes:
    """What the host writes for a role that concerns one argument."""
    if role == "sampler_state":
        return argument
    if role in ("byte_length", "large_byte_length"):
        return struct.pack("<Q", len(argument))
    assert isinstance(argument, Texture)
    channels, bits, number = split_format(argument.format)
    codes = {"channel_order": CHANNEL_ORDERS[channels], "channel_type": CHANNEL_TYPES[number] + bits // 16}
    return struct.pack("<I", (codes | {"texel_count": argument.size[0], "level_count": argument.levels})[role])


def texture_slot(reflected: Slot, texture: bytes) -> tuple[Slot, bytes]:
    assert isinstance(texture, Texture)
    assert reflected.get("format", texture.format) == texture.format
    size, texels = texture.size, bytes(texture)
    if reflected["shape"] == "buffer":
        size = (min(size[0], TEXELS_PER_ROW), -(-size[0] // TEXELS_PER_ROW), 1)
        texels = texels.ljust(len(texels) // texture.size[0] * size[0] * size[1], b"\0")
    return reflected | {
        "format": texture.format,
        "size": size,
        "layers": texture.layers,
        "levels": texture.levels,
    }, texels


def sampler_slots(entry: Slot, arguments: Any) -> list[Slot]:
    """Each also has its `modes`, as `--sampler` takes them."""
    slots = entry.get("samplers", []) + [
        reflected | sampler.state.description()
        for reflected, sampler in zip(entry["args"], arguments, strict=True)
        if reflected["kind"] == "sampler" and "binding" in reflected
    ]
    names = {long: short for short, long in ADDRESSES.items()}

    def modes(slot: Slot) -> list[str]:
        return [
            *(f"{names[mode]}_{axis}" for mode, axis in zip(slot["address"], "xyz", strict=True)),
            *(f"{word}_linear" for word in ("magnify", "minify") if slot[f"{word[:3]}_filter"] == "linear"),
            f"mipmap_{slot['mipmap_filter']}",
            *(slot[key].replace("-", "_") for key in ("border", "compare") if key in slot),
            *(f"{key}={slot[key]}" for key in ("min_level", "max_level", "anisotropy")),
        ]

    return [slot | {"modes": ",".join(modes(slot))} for slot in slots]
