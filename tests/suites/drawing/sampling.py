"""Probes of the levels at which the stages of sampling.cpp sample. A texel tells its level, texture and place."""

import math
from collections.abc import Callable
from dataclasses import replace

from harness.targets import WEBGL
from harness.texture_arguments import Sampler, State, Texture

from .probe import COVER, PIXELS, SIZE, Probe, floats, is_odd
from .rasterizer import Fragment, Vector

EXTENTS, LEVELS = (128, 64), 5
ONE, OTHER = 50, 200


def texel(texture: int, level: float, x: float, y: float) -> list[float]:
    return [48 * level, texture, 2 * x, 4 * y]


def texture_of(format: str, encode: Callable[[Vector], bytes], texture: int = ONE) -> Texture:
    texels = b"".join(
        encode(texel(texture, level, x, y))
        for level in range(LEVELS)
        for y in range(EXTENTS[1] >> level)
        for x in range(EXTENTS[0] >> level)
    )
    return Texture.of(texels, format, (*EXTENTS, 1), levels=LEVELS)


def levels_alone(axes: int, layers: int = 1) -> Texture:
    """Sixteen texels along each axis, which tell only their level."""
    texels = b"".join(as_bytes(texel(ONE, level, 0, 0)) * (16 >> level) ** axes * layers for level in range(LEVELS))
    return Texture.of(texels, "rgba8unorm", (16, 16 if axes > 1 else 1, 16 if axes > 2 else 1), layers, LEVELS)


def as_bytes(channels: Vector) -> bytes:
    return bytes(int(channel) for channel in channels)


def sample(
    pixel: Fragment, step: int, level: int, texture: int = ONE, *, linear: bool = False, offset: Vector = (0, 0)
) -> list[float]:
    """Each channel is linear in the place, so a linear filter gives the texel that would lie there."""
    place = [(at + 0.625) * step / 2**level + by for at, by in zip((pixel.x, pixel.y), offset, strict=True)]
    x, y = (
        min(max(at - 0.5 if linear else math.floor(at), 0), (extent >> level) - 1)
        for at, extent in zip(place, EXTENTS, strict=True)
    )
    return [channel / 255 for channel in texel(texture, level, x, y)]


def total(*texels: Vector) -> list[float]:
    return [sum(channels) for channels in zip(*texels, strict=True)]


def between(pixel: Fragment, step: int, level: int) -> list[float]:
    return [both / 2 for both in total(*(sample(pixel, step, near, linear=True) for near in (level, level + 1)))]


def branching(pixel: Fragment) -> Vector:
    turns = (pixel.x // 2 + pixel.y // 2) % 3
    return total(*(sample(pixel, 2**level, level) for level in range(1, turns + 1))) if turns else [1, 1, 1, 1]


def used_by_some(pixel: Fragment) -> Vector:
    return [a * b * is_odd(pixel) for a, b in zip(sample(pixel, 4, 2), sample(pixel, 1, 3), strict=True)]


def comparing(pixel: Fragment) -> Vector:
    return [(pixel.x + 0.5) / 16 < (level + 1) / 8 for level in (2, 0)]


def each_way(pixel: Fragment) -> Vector:
    """The first of the gathered texels is that below the place, on its left."""
    gathered, read = texel(ONE, 0, 4 * pixel.x + 2, 4 * pixel.y + 3), texel(ONE, 1, pixel.x, pixel.y)
    stored = texel(OTHER, 0, pixel.x, pixel.y)
    return [gathered[3] / 255, (read[0] + read[2] + stored[3]) / 255, LEVELS, (pixel.x + 0.5) / 16 < 3 / 8]


def tinted(pixel: Fragment) -> Vector:
    return total([channel / 255 for channel in texel(OTHER, 0, 38, 38)], sample(pixel, 2, 1))


def probes() -> dict[str, Probe]:
    depths = texture_of("depth32float", lambda channels: floats((channels[0] / 48 + 1) / 8))
    arguments = {
        "one": texture_of("rgba8unorm", as_bytes),
        "other": texture_of("rgba8unorm", as_bytes, OTHER),
        "whole": texture_of("rgba8uint", as_bytes),
        "wide": texture_of("rgba32float", lambda channels: floats(*(channel / 255 for channel in channels))),
        "depths": depths,
        "given": Sampler.of(State(magnify="linear", minify="linear", mipmap="linear")),
        "line": levels_alone(1),
        "layers": levels_alone(2, 2),
        "volume": levels_alone(3),
        "cube": levels_alone(2, 6),
        "stored": Texture.of(bytes(4 * len(PIXELS)), "rgba8unorm", (*SIZE, 1)),
        "loaded": Texture.of(
            texture_of("rgba8unorm", as_bytes, OTHER)[: 4 * math.prod(EXTENTS)], "rgba8unorm", (*EXTENTS, 1)
        ),
        "shadows": depths,
        "bias": floats(-1.5),
    }

    def probe(name: str, lanes: Callable[[Fragment], Vector | None], *flags: str, vertex: str = "through") -> Probe:
        def shade(pixel: Fragment) -> dict[int | str, Vector] | None:
            return None if (color := lanes(pixel)) is None else {0: color}

        # Less than the step from one texel to the next, and more than a filter's rounding.
        return Probe("sampling.cpp", vertex, name, COVER, shade, None, arguments, fragment_flags=flags, tolerance=0.006)

    return {
        "implicit": probe("implicit", lambda p: sample(p, 4, 2)),
        "bias": probe("biased", lambda p: between(p, 4, 0)),
        "offset": probe(
            "offset", lambda p: total(sample(p, 2, 1, offset=(3, 1)), sample(p, 2, 2, offset=(is_odd(p), 0)))
        ),
        "branching": probe("branching", branching),
        "used-by-some": probe("used_by_some", used_by_some),
        "after-discard": probe("after_discard", lambda p: None if is_odd(p) else sample(p, 4, 2)),
        "chosen": probe("chosen", lambda p: sample(p, 4, 2, OTHER if is_odd(p) else ONE, linear=p.y % 2 == 1)),
        "wide-floats": probe("wide_floats", lambda p: between(p, 2, 1), "--format=wide=rgba32float"),
        "integers": probe("integers", lambda p: sample(p, 4, 2)),
        "border": probe("bordered", lambda p: sample(p, 16, 4) if p.x < 8 and p.y < 4 else [1, 1, 1, 1]),
        "computed-modes": probe("computed_modes", lambda p: sample(p, 8, 3, linear=is_odd(p))),
        "compare": probe("comparing", comparing),
        "each-way": probe("each_way", each_way, "--format=loaded=rgba8unorm", "--quirks=loop_exits"),
        "shapes": probe("shapes", lambda _: [48 * level / 255 for level in (1, 2, 3, 0)]),
        "store": replace(
            probe("storing", lambda p: None if is_odd(p) else [1], "--format=stored=rgba8unorm"),
            written={"stored": b"".join(bytes(4) if (x + y) % 2 else b"\xff\0\0\xff" for x, y in PIXELS)},
            excluded=WEBGL,
        ),
        "in-a-vertex-stage": probe("tinted", tinted, vertex="sampling_vertex"),
    }
