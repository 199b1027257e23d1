#!/usr/bin/env python3
"""model.py FOLDER: writes the mesh, the texture and the shadow casters that scene.cpp and scene.rs draw."""

import itertools
import math
import struct
import sys
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

Vector = Sequence[float]
Surface = Callable[[float, float], Vector]
FLOOR, KNOT = 0, 1  # materials; the balls have those after
BALLS = [(2.1, 0.75, 0.5, 0.75), (0.95, 0.4, 1.9, 0.4), (-3.2, 0.55, 1.1, 0.55)]  # centre and radius
TUBE = 0.27


def along(start: Vector, direction: Vector, distance: float) -> Vector:
    return [a + b * distance for a, b in zip(start, direction, strict=False)]


def unit(v: Vector) -> Vector:
    return [lane / math.hypot(*v) for lane in v]


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def trefoil(u: float) -> Vector:
    angle = math.tau * u
    reach = 0.95 + 0.45 * math.cos(3 * angle)
    return [reach * math.sin(2 * angle) - 0.8, reach * math.cos(2 * angle) + 1.37, 0.5 * math.sin(3 * angle)]


# Each surface gives a position, a normal and a place in the texture, for u and v from 0 to 1.
def knot(u: float, v: float) -> Vector:
    forward = unit(along(trefoil(u + 1e-4), trefoil(u - 1e-4), -1))
    side = unit(cross(forward, [0, 0, 1]))
    normal = along([lane * math.cos(math.tau * v) for lane in side], cross(side, forward), math.sin(math.tau * v))
    return [*along(trefoil(u), normal, TUBE), *normal, 12 * u, 1.5 * v]


def ball(shape: Vector) -> Surface:
    def surface(u: float, v: float) -> Vector:
        ring = math.sin(math.pi * v)
        normal = [ring * math.sin(math.tau * u), -math.cos(math.pi * v), ring * math.cos(math.tau * u)]
        return [*along(shape, normal, shape[3]), *normal, 3 * u, 1.5 * v]

    return surface


def floor(u: float, v: float) -> Vector:
    return [300 * u - 150, 0, 150 - 300 * v, 0, 1, 0, 100 * u, 100 * v]


def mesh() -> tuple[bytes, bytes]:
    """The vertices, laid out as `Vertex`, and the indices of the triangles."""
    parts: list[tuple[Surface, int, int, int]] = [(knot, KNOT, 192, 20), (floor, FLOOR, 30, 30)]
    parts += [(ball(shape), KNOT + 1 + number, 48, 24) for number, shape in enumerate(BALLS)]
    vertices: list[bytes] = []
    indices: list[int] = []
    for surface, material, columns, rows in parts:
        for row, column in itertools.product(range(rows + 1), range(columns + 1)):
            here, above = len(vertices), len(vertices) + columns + 1
            vertices.append(struct.pack("<8fI", *surface(column / columns, row / rows), material))
            if row < rows and column < columns:
                indices += [here, here + 1, above, above, here + 1, above + 1]
    return b"".join(vertices), struct.pack(f"<{len(indices)}I", *indices)


def casters() -> bytes:
    """Spheres that lie just inside the objects."""
    spheres = [(*trefoil(step / 160), TUBE) for step in range(160)] + BALLS
    return b"".join(struct.pack("<4f", x, y, z, 0.93 * radius) for x, y, z, radius in spheres)


def tile(x: int, y: int) -> bytes:
    """Four tiles, each with a quarter of a ring in one corner."""
    u, v = x % 128, y % 128
    if min(u, v, 127 - u, 127 - v) < 2:
        return bytes([135, 128, 122])
    if 62 < math.hypot(u, v) < 84:
        return bytes([255, 252, 245])
    return bytes([226, 216, 200] if (x // 128 + y // 128) % 2 else [160, 182, 192])


def tiles(size: int = 256) -> bytes:
    rows = b"".join(b"\0" + b"".join(tile(x, y) for x in range(size)) for y in range(size))
    chunks = [b"IHDR" + struct.pack(">2I5B", size, size, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    vertices, indices = mesh()
    files = {"vertices.bin": vertices, "indices.bin": indices, "casters.bin": casters(), "tiles.png": tiles()}
    for name, content in files.items():
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
