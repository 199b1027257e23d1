"""Probes of what flows into and out of the stages of stages.cpp."""

import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from harness.targets import OPENGL, OPENGL_ES, WEBGL

from .host import Geometry, VertexBuffer
from .probe import COVER, HEIGHT, PIXELS, SIZE, WIDTH, Outputs, Probe, corners, floats, is_odd, value_of
from .rasterizer import Fragment, Triangle, Vector, fragments_at

# Each is as unlike its mirror images as can be. The first turns counter-clockwise, and the second, which pierces it,
# clockwise. Their corners lie on the grid to which a device rounds.
PAIR: list[Triangle] = [
    [(-1.75, -1.53125, 0.25, 2), (0.90625, -0.34375, 0.875, 1), (-1.25, 3.875, 1.25, 4)],
    [(-0.84375, 0.421875, 0.75, 1), (1.9375, 1.8125, 0.375, 2), (0.21875, -0.46875, 0.0625, 0.5)],
]
# Its depth runs from -0.5 to 1.5, and is cut off at both ends.
STEEP: list[Triangle] = [[(-1.5, -1.25, -0.5, 1), (1.5, -0.84375, 1.5, 1), (-0.71875, 2, 0.21875, 1)]]
SMALL: Triangle = [(-0.96875, -0.71875, 0.5, 1), (-0.53125, -0.90625, 0.5, 1), (-0.78125, 0.84375, 0.5, 1)]
STRIP: Sequence[Vector] = [
    (-0.90625, -0.78125, 0.5, 1),
    (0.65625, -0.9375, 0.5, 1),
    (-0.59375, 0.71875, 0.5, 1),
    (0.96875, 0.46875, 0.5, 1),
]
SHIFTS = [9, 9, 0, 0.5, 1.25]
WEIGHTS = [1.5, -2, 0.75, 3]

probe = partial(Probe, "stages.cpp")


def value(fragment: Fragment, triangles: Sequence[Triangle] = PAIR, *, linear: bool = False) -> float:
    return fragment.mix([value_of(corner) for corner in triangles[fragment.triangle]], linear=linear)


def position(fragment: Fragment) -> Outputs:
    return {0: [fragment.x + 0.5, fragment.y + 0.5, fragment.depth, fragment.inverse_w]}


def facing(fragment: Fragment) -> Outputs:
    return {0: [1 if fragment.is_front else 2]}


def interpolated(fragment: Fragment) -> Outputs:
    return {0: [value(fragment), value(fragment, linear=True), value_of(PAIR[fragment.triangle][0]), value(fragment)]}


def integers(fragment: Fragment) -> Outputs:
    number = 7 + 3 * fragment.triangle
    return {0: [2**32 - number // 2, 0xFFFFFF01 + number, 0x7F800001, (number + 250) % 256]}


def targets(fragment: Fragment) -> Outputs:
    return {3: [-fragment.y], 0: [fragment.depth, 0.2, 1, 0], 1: [value(fragment), fragment.x + 0.5]}


def unless_dropped(lanes: Callable[[Fragment], Vector]) -> Callable[[Fragment], Outputs]:
    return lambda fragment: None if is_odd(fragment) and fragment.depth < 0.5 else {0: lanes(fragment)}


def slopes(fragment: Fragment) -> Outputs:
    return {0: [3, -5, 8, -4 * 2 / HEIGHT], 1: [fragment.y + 0.5, fragment.x + 0.5, 3, -5]}


def linked(fragment: Fragment) -> Outputs:
    return {0: [value(fragment), 2 * value(fragment), 3, 0]}


def tangle(choice: int, given: float) -> float:
    sources = [WEIGHTS[choice % 4], [0.5, 0.25][choice % 2], given]
    total = sum((1 << index) * sources[(choice + index) % 3] for index in range(choice % 3 + 1))
    return total + given if choice % 2 else 2 * total


def tangled(fragment: Fragment) -> Outputs:
    first = 3 * fragment.triangle
    values = [tangle(first + index, value_of(corner)) for index, corner in enumerate(PAIR[fragment.triangle])]
    return {0: [tangle(fragment.x + 5 * fragment.y, fragment.mix(values))]}


def with_ids(order: Sequence[int], indices: Sequence[int]) -> Probe:
    """Three instances from the third on, of a triangle whose corners come in this order after four unused ones."""
    clips = bytes(4 * 16) + b"".join(floats(*SMALL[index]) for index in order)
    buffers = [VertexBuffer(clips, ["clip"]), VertexBuffer(floats(*SHIFTS), ["shift"], per_instance=True)]
    triangles = [[(x + shift, *rest) for x, *rest in SMALL] for shift in SHIFTS[2:]]
    geometry = Geometry(3, buffers, indices, instances=3, first_vertex=4, first_instance=2)
    return probe("ids_out", "ids_in", triangles, lambda f: {0: [4 + order.index(0), 2 + f.triangle, 0, 1]}, geometry)


def with_matrices() -> Probe:
    """The matrix swaps x and y back, and halves the depth."""
    given = [[(y, x, 2 * z, w) for x, y, z, w in triangle] for triangle in PAIR]
    model = floats(0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1)
    columns = VertexBuffer(model, [2, 3, 4, 5], per_instance=True)

    def shade(fragment: Fragment) -> Outputs:
        return {0: [value(fragment, given), 5] if is_odd(fragment) else [3, 5 * value(fragment, given)]}

    arguments = {"scale": floats(5), "flip": struct.pack("<i", 1)}
    return probe("matrix_out", "matrix_in", PAIR, shade, Geometry(6, [corners(given), columns]), arguments)


def with_points(pixels: Sequence[tuple[int, int]]) -> Probe:
    """Each is computed as a triangle that covers the same pixel."""
    centres = [((2 * x + 1) / WIDTH - 1, 1 - (2 * y + 1) / HEIGHT, 0.5, 1) for x, y in pixels]
    around = [[(x - 0.02, y - 0.02, *zw), (x + 0.04, y, *zw), (x, y + 0.04, *zw)] for x, y, *zw in centres]
    geometry = Geometry(len(pixels), [corners([centres])], topology="point-list")
    return probe("dots", "value", around, lambda f: {0: [value_of(centres[f.triangle])]}, geometry)


def with_point_coord() -> Probe:
    """The point lies an eighth of a pixel to the right of its pixel's centre, and a quarter below."""
    centre = (2 * 5.625 / WIDTH - 1, 1 - 2 * 2.75 / HEIGHT, 0.5, 1)
    geometry = Geometry(1, [corners([[centre]])], topology="point-list")
    placed = replace(with_points([(5, 2)]), fragment="in_dot", geometry=geometry, excluded=["wgsl", "hlsl"])
    return replace(placed, shade=lambda _: {0: [0.375, 0.25]})


def with_bits() -> Probe:
    generator = random.Random(1)
    words = [0, 2**32 - 1, *(1 << bit for bit in range(32))]
    words += [generator.getrandbits(32) for _ in range(len(PIXELS) + 1 - len(words))]

    def shade(fragment: Fragment) -> Outputs:
        a, b = words[fragment.y * WIDTH + fragment.x :][:2]
        signed_a, signed_b = (word - (word >> 31 << 32) for word in (a, b))
        divisor = signed_b >> 20 | 2
        lowest = (a & -a).bit_length() - 1 if a else 32
        quotient, remainder = int(signed_a / divisor), signed_b - int(signed_b / divisor) * divisor
        return {
            0: [a.bit_count() << 24, 32 - a.bit_length(), lowest, int(f"{a:032b}"[::-1], 2)],
            1: [a * b >> 32, quotient % 2**32, remainder % 2**32, 0],
        }

    return probe("through", "bits", COVER, shade, arguments={"words": struct.pack(f"<{len(words)}I", *words)})


def with_long_buffers(elements: int = 5000) -> Probe:
    """Longer than two rows of the textures that stand for them in OpenGL. Each float is its own index."""

    def shade(fragment: Fragment) -> Outputs:
        index = 37 * (fragment.y * WIDTH + fragment.x)
        dots = [sum((lanes * index + lane) * (lanes + lane) for lane in range(lanes)) for lanes in (2, 4)]
        return {0: [index + elements, *dots, 4 * (index + 1) + index % 4]}

    arguments = {name: floats(*range(lanes * elements)) for name, lanes in (("ones", 1), ("pairs", 2), ("quads", 4))}
    return probe("through", "long_buffers", COVER, shade, arguments=arguments)


LAYERS = [fragments_at(x, y, SIZE, PAIR) for x, y in PIXELS]
FRAGMENTS = sum(map(len, LAYERS))
HIDDEN = sum(len(layers) == 2 and layers[1].depth > layers[0].depth for layers in LAYERS)
NUMBERS = VertexBuffer(
    b"".join(floats(*corner) + struct.pack("<i", 7 + index) for index, corner in enumerate([*PAIR[0], *PAIR[1]])),
    ["clip", "number"],
)
EVENS = bytes((x + y + 1) % 2 for x, y in PIXELS)
FACING = probe("through", "facing", PAIR, facing)

PROBES = {
    "position": probe("through", "position", PAIR, position),
    "facing": FACING,
    "cull": replace(FACING, triangles=PAIR[:1], geometry=Geometry(6, [corners(PAIR)], cull="back")),
    "flip-y": replace(FACING, vertex_flags=["--flip-y"], excluded=["wgsl"]),
    "strip": replace(
        FACING,
        triangles=[STRIP[:3], [STRIP[1], STRIP[3], STRIP[2]]],
        geometry=Geometry(4, [corners([STRIP])], topology="triangle-strip"),
    ),
    "depth-range": probe("through", "value", STEEP, lambda f: {0: [value(f, STEEP)]}),
    "written-depth": probe("through", "inverted_depth", PAIR, lambda f: {0: [value(f)], "depth": [1 - f.depth]}),
    "interpolation": probe("each_way", "interpolated", PAIR, interpolated, excluded=OPENGL_ES),
    "perspective": probe("two_ways", "in_perspective", PAIR, lambda f: {0: [value_of(PAIR[f.triangle][0]), value(f)]}),
    "integers": probe("integers_out", "integers_in", PAIR, integers, Geometry(6, [NUMBERS])),
    "ids": with_ids([0, 1, 2], []),
    "indexed-ids": with_ids([1, 2, 0], [2, 0, 1]),
    "targets": probe("through", "targets", PAIR, targets, formats={0: "rgba8unorm"}, tolerance=3e-3),
    "three-lanes": probe("through", "three_lanes", PAIR, lambda f: {0: [value(f), 2, 3, 1]}),
    "discard": probe(
        "through", "discarding", PAIR, unless_dropped(lambda f: [value(f), f.x // 2 * 4 + 2]), excluded=OPENGL
    ),
    "terminate": probe("through", "terminating", PAIR, unless_dropped(lambda f: [value(f)])),
    "trap": probe("through", "trapping", PAIR, unless_dropped(lambda f: [value(f)])),
    "writes": probe(
        "through",
        "counting",
        COVER,
        lambda f: None if is_odd(f) else {0: [1]},
        arguments={"counts": bytes(8 + len(PIXELS))},
        written={"counts": struct.pack("<2I", len(PIXELS), sum(EVENS)) + EVENS},
        excluded=OPENGL_ES,
    ),
    "helpers": probe(
        "through",
        "summing",
        PAIR,
        lambda _: {0: [1]},
        arguments={"sum": bytes(4), "count": bytes(4)},
        written={"sum": floats(FRAGMENTS / 2), "count": bytes([0, FRAGMENTS, 0, 0])},
        excluded=OPENGL_ES,
    ),
    "discard-in-a-loop": probe(
        "through",
        "discarding_in_a_loop",
        COVER,
        lambda f: None if is_odd(f) else {0: [1 + 2 + 3]},
        arguments={"turns": bytes(4), "count": struct.pack("<i", 3)},
        written={"turns": struct.pack("<I", len(PIXELS) + 2 * sum(EVENS))},
        excluded=OPENGL,
    ),
    "early-depth": probe(
        "through",
        "early",
        PAIR,
        lambda f: {0: [value(f)]},
        arguments={"passed": bytes(4)},
        written={"passed": struct.pack("<I", FRAGMENTS - HIDDEN)},
        excluded=["wgsl", *WEBGL],
    ),
    "sample-mask": probe("through", "masking", PAIR, unless_dropped(lambda f: [value(f)]), excluded=OPENGL_ES),
    "clip-distance": probe(
        "clipping", "value", PAIR, lambda f: {0: [value(f)]} if value(f) > 0 else None, excluded=OPENGL_ES
    ),
    "points": with_points([(0, 0), (13, 2), (4, 7)]),
    "point-coord": with_point_coord(),
    "bits": with_bits(),
    "long-buffers": with_long_buffers(),
    "matrices": with_matrices(),
    "push-constants": replace(with_matrices(), vertex_flags=["--push-constants"], fragment_flags=["--push-constants"]),
    "derivatives": probe("through", "derivatives", COVER, slopes, excluded=OPENGL),
    "plain-derivatives": probe(
        "through", "plain_derivatives", COVER, lambda f: None if is_odd(f) else {0: [3, -4 * 2 / HEIGHT]}
    ),
    "link-by-name": probe("named_out", "named_in", PAIR, linked),
    "link-by-location": probe("numbered_out", "numbered_in", PAIR, linked),
    "pointers": probe(
        "pointers_out",
        "pointers_in",
        PAIR,
        tangled,
        Geometry(6),
        arguments={"packed": b"?" + corners(PAIR).data, "weights": floats(*WEIGHTS)},
        tolerance=1e-2,
    ),
}
