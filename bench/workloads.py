"""The benchmark's kernels, with the data that each is given. A new kernel is a source, a twin and a row here."""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path
from random import Random

from harness.kernel import Size

KERNELS = Path(__file__).with_name("kernels")
# GLSL may fuse, reorder and approximate. These flags allow a kernel the same.
FAST_C = ("-ffast-math",)
FAST_OPENCL = ("-cl-fast-relaxed-math",)
# Rust keeps its bounds checks. GLSL has nowhere to report a failed one.
RUST = ("--traps=ignore",)
GPU_INVOCATIONS = 1 << 18

# A buffer's bytes, or a 32-bit value.
Argument = bytes | int | float


@dataclass(frozen=True)
class Workload:
    file: str
    workgroup_size: Size
    groups: Size
    # Given a generator and the number of invocations, all the kernel's arguments.
    arguments: Callable[[Random, int], list[Argument]]
    flags: tuple[str, ...] = ()
    # How far a float may be from the twin's, relative to the larger of it and 1.
    tolerance: float = 0
    # The share of words that may differ by more, because rounding decides whether a ray grazes or misses.
    strays: float = 0

    @property
    def source(self) -> Path:
        return KERNELS / self.file

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def twin(self) -> Path:
        return self.source.with_suffix(".comp")

    def data(self) -> list[Argument]:
        return self.arguments(Random(1), math.prod(self.workgroup_size) * math.prod(self.groups))

    def for_gpu(self) -> "Workload":
        """The same with enough invocations to fill a large GPU. A square grid stays square."""
        groups = GPU_INVOCATIONS // math.prod(self.workgroup_size)
        return replace(
            self, groups=(groups, 1, 1) if self.groups[1] == 1 else (math.isqrt(groups), math.isqrt(groups), 1)
        )


def floats(random: Random, count: int, low: float = -1) -> bytes:
    """They repeat after a prime number, which is quicker than drawing millions."""
    period = 4099
    drawn = struct.pack(f"<{period}f", *(random.uniform(low, 1) for _ in range(period)))
    return (drawn * (count // period + 1))[: 4 * count]


def saxpy(random: Random, threads: int) -> list[Argument]:
    count = 32 * threads - 5
    return [floats(random, count), floats(random, count), 2.5, count]


def reduce(random: Random, threads: int) -> list[Argument]:
    count = 8 * threads - 5
    return [bytes(4 * threads // 256), floats(random, 4 * count), count, 256]


def scan(random: Random, threads: int) -> list[Argument]:
    tiles = 8
    return [bytes(16 * tiles * threads), random.randbytes(16 * tiles * threads), tiles, 128]


def matmul(random: Random, threads: int) -> list[Argument]:
    return [bytes(4 * threads), floats(random, threads), floats(random, threads), math.isqrt(threads)]


def nbody(random: Random, threads: int) -> list[Argument]:
    count = threads - 5
    return [bytes(16 * count), floats(random, 4 * count), floats(random, 4 * count, low=0), count, 0.01, 0.001]


def blur(random: Random, threads: int) -> list[Argument]:
    width, height = math.isqrt(threads) - 3, math.isqrt(threads) - 5
    return [bytes(4 * width * height), random.randbytes(4 * width * height), width, height, 2]


def histogram(random: Random, threads: int) -> list[Argument]:
    return [bytes(4 * 256), random.randbytes(4 * (32 * threads - 5))]


def sha256(random: Random, threads: int) -> list[Argument]:
    messages, blocks = threads - 5, 8
    return [bytes(32 * messages), random.randbytes(64 * blocks * messages), blocks, 64]


def radix(random: Random, threads: int) -> list[Argument]:
    return [random.randbytes(16 * threads), 32, 32]


def tree_of_boxes(spheres: list[list[float]]) -> bytes:
    """Halves the spheres along each axis in turn, and leaves them in the order of the leaves."""
    nodes, spans = b"", [(0, len(spheres), 0)]
    for start, end, axis in spans:
        part = spheres[start:end] = sorted(spheres[start:end], key=itemgetter(axis))
        low = [min(sphere[n] - sphere[3] for sphere in part) for n in range(3)]
        high = [max(sphere[n] + sphere[3] for sphere in part) for n in range(3)]
        if len(part) <= 4:
            nodes += struct.pack("<3fI3fI", *low, start, *high, len(part))
        else:
            nodes += struct.pack("<3fI3fI", *low, len(spans), *high, 0)
            middle = (start + end) // 2
            spans += [(start, middle, (axis + 1) % 3), (middle, end, (axis + 1) % 3)]
    return nodes


def bvh(random: Random, threads: int) -> list[Argument]:
    spheres = [[random.uniform(-1, 1) for _ in range(3)] + [random.uniform(0.02, 0.06)] for _ in range(900)]
    nodes = tree_of_boxes(spheres)
    side, rays = math.isqrt(threads), bytearray()
    for pixel in range(threads):
        towards = ((pixel % side + 0.5) / side - 0.5, (pixel // side + 0.5) / side - 0.5, 1)
        direction = (part / math.hypot(*towards) for part in towards)
        rays += struct.pack("<7fI", 0, 0, -2, 10, *direction, random.randrange(len(spheres)))
    return [bytes(8 * threads), bytes(rays), nodes, b"".join(struct.pack("<4f", *sphere) for sphere in spheres)]


def particles(random: Random, threads: int) -> list[Argument]:
    return [floats(random, 8 * (threads - 5)), 9.8, 0.01]


def pathtracer(random: Random, threads: int) -> list[Argument]:
    count, size, samples, bounces = 16, math.isqrt(threads) - 3, 4, 6
    spheres = struct.pack("<7fI", 0, -20, 0, 20, 0.5, 0.5, 0.5, 0)
    for index in range(1, count):
        shape = (random.uniform(-3, 3), random.uniform(0, 2), random.uniform(-3, 2), random.uniform(0.3, 0.7))
        spheres += struct.pack("<7fI", *shape, *(random.random() for _ in range(3)), index % 3)
    return [bytes(16 * size * size), spheres, count, size, samples, bounces]


WORKLOADS = [
    Workload("saxpy.c", (64, 1, 1), (512, 1, 1), saxpy, FAST_C, 1e-6),
    Workload("reduce.cl", (256, 1, 1), (256, 1, 1), reduce, FAST_OPENCL, 1e-4),
    Workload("scan.c", (128, 1, 1), (128, 1, 1), scan),
    Workload("matmul.cl", (16, 16, 1), (10, 10, 1), matmul, FAST_OPENCL, 1e-4),
    Workload("nbody.cl", (64, 1, 1), (32, 1, 1), nbody, FAST_OPENCL, 1e-4),
    Workload("blur.c", (8, 8, 1), (32, 32, 1), blur),
    Workload("histogram.rs", (256, 1, 1), (32, 1, 1), histogram, RUST),
    Workload("sha256.rs", (64, 1, 1), (128, 1, 1), sha256, RUST),
    Workload("radix.cpp", (32, 1, 1), (256, 1, 1), radix),
    Workload("bvh.cpp", (64, 1, 1), (64, 1, 1), bvh, FAST_C, 1e-3, 0.002),
    Workload("particles.rs", (64, 1, 1), (4096, 1, 1), particles, RUST),
    Workload("pathtracer.cpp", (8, 8, 1), (12, 12, 1), pathtracer, FAST_C, 1e-3, 0.02),
]
