"""Which triangle each pixel shows, by the convention of docs/drawing.md: y is up, and depth runs from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

Vector = Sequence[float]
Triangle = Sequence[Vector]  # three positions in clip space, each with a positive w

NEAR_AN_EDGE = 1e-4


@dataclass(frozen=True)
class Fragment:
    x: int
    y: int
    triangle: int
    is_front: bool
    depth: float
    inverse_w: float
    linear: Vector  # the weights of the three vertices, in the plane of the picture
    perspective: Vector  # and in clip space

    def mix(self, values: Sequence[float], *, linear: bool = False) -> float:
        return dot(self.linear if linear else self.perspective, values)


def dot(one: Vector, other: Vector) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))


def area(a: Vector, b: Vector, c: Vector) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def fragments_at(x: int, y: int, size: tuple[int, int], triangles: Sequence[Triangle]) -> list[Fragment]:
    """In the order of drawing. No centre of a pixel may be so near an edge that a device's rounding could decide."""
    centre = (2 * (x + 0.5) / size[0] - 1, 1 - 2 * (y + 0.5) / size[1])
    found = []
    for index, triangle in enumerate(triangles):
        a, b, c = ([lane / vertex[3] for lane in vertex] for vertex in triangle)
        whole = area(a, b, c)
        linear = [area(centre, b, c) / whole, area(a, centre, c) / whole, area(a, b, centre) / whole]
        depth = dot(linear, [a[2], b[2], c[2]])
        inside = min(*linear, depth, 1 - depth)
        assert abs(inside) > NEAR_AN_EDGE, f"pixel {x},{y} is on an edge of triangle {index}"
        if inside > 0:
            scaled = [weight / vertex[3] for weight, vertex in zip(linear, triangle, strict=True)]
            perspective = [weight / sum(scaled) for weight in scaled]
            found.append(Fragment(x, y, index, whole > 0, depth, sum(scaled), linear, perspective))
    return found
