"""Each invocation of a generated kernel gets one `Query`, and each `Probe` computes four words from it."""

import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.process import Failure
from harness.suite import Experiment
from harness.texture_arguments import split_format

from .reference import Image, Texel

QUERIES = 32
SIZE, CUBE_SIZE, LEVELS = (8, 4, 4), (8, 8), 3
# A device filters with 8 bits of each fraction.
TOLERANCE = 0.02

QUERY = "typedef struct { float4 at, step; int4 pixel, offset; unsigned layer, mip; float level, depth; } Query;\n"


@dataclass
class Query:
    at: list[float]
    step: list[float]  # a gradient along the first axis, which gives level `mip`
    pixel: list[int]
    offset: list[int]
    layer: int
    mip: int
    level: float
    depth: float

    @staticmethod
    def random(rng: random.Random, image: Image) -> "Query":
        mip = rng.randrange(image.texture.levels)
        pixel = [rng.randrange(extent) for extent in image.size(mip)]
        # Odd multiples of 1/64 are never on the edge or the centre of a texel, where a device may round either way.
        at = [(2 * rng.randrange(-48, 80) + 1) / 64 for _ in range(3)]
        layers = image.texture.layers
        if image.shape.startswith("cube"):
            # So near the middle of a face that no filter reaches the next.
            at = [(2 * rng.randrange(-8, 8) + 1) / 32 for _ in range(3)]
            at[rng.randrange(3)] = rng.choice([-1, 1])
            pixel[2], layers = rng.randrange(6), layers // 6
        offset = [rng.randint(-12, 12) for _ in range(3)]
        level, depth = rng.choice([-1, 0, 0.25, 0.75, 1, 1.25, 1.75, 2, 5]), rng.randrange(17) / 16
        step = [2**mip / image.size(0)[0], 0, 0]
        return Query(at, step, pixel, offset, rng.randrange(layers), mip, level, depth)

    def encoded(self) -> bytes:
        vectors = [*self.at, 0, *self.step, 0, *self.pixel, 0, *self.offset, 0]
        return struct.pack("<8f8i2I2f", *vectors, self.layer, self.mip, self.level, self.depth)


@dataclass
class Probe:
    code: str  # an expression of `t` and `q`
    expected: Callable[[Query], Texel]
    layout: str  # of its result, for `struct`


def kind_of(format: str) -> str:
    channels, _, number = split_format(format)
    return "depth" if channels == "depth" else number if number.endswith("int") else "float"


def access_of(format: str) -> tuple[str, str]:
    """The suffix of the functions, and the layout of what they give."""
    return {"sint": ("sint", "4i"), "uint": ("uint", "4I")}.get(kind_of(format), ("float", "4f"))


def random_image(rng: random.Random, shape: str, format: str, levels: int) -> Image:
    layers = (6 if shape.startswith("cube") else 1) * (3 if shape.endswith("array") else 1)
    return Image.random(rng, shape, format, CUBE_SIZE if shape.startswith("cube") else SIZE, layers, levels)


def require_close(got: Sequence[float], want: Sequence[float], what: str) -> None:
    if not all(abs(a - b) <= TOLERANCE for a, b in zip(got, want, strict=True)):
        raise Failure(f"WRONG: {list(got)}, not {list(want)}, from {what}")


def judge_probes(probes: list[Probe], queries: list[Query], results: list[bytes]) -> None:
    for row, query in enumerate(queries):
        for column, probe in enumerate(probes):
            got = struct.unpack_from(f"<{probe.layout}", results[0], 16 * (row * len(probes) + column))
            require_close(got, probe.expected(query), f"{probe.code} for {query}")


def probing(rng: random.Random, image: Image, probes: list[Probe], source: Path, more: Sequence[bytes]) -> Experiment:
    """The kernel `k` takes the results, the queries, the texture, then `more`."""
    queries = [Query.random(rng, image) for _ in range(QUERIES)]
    buffers = [bytes(16 * QUERIES * len(probes)), b"".join(query.encoded() for query in queries)]
    arguments = [*buffers, image.texture, *more]
    return Experiment(source, "k", (QUERIES, 1, 1), (1, 1, 1), arguments, partial(judge_probes, probes, queries))
