"""A small drawing whose every pixel is computed here."""

import array
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.process import Failure, Skip
from harness.suite import Setting

from .host import Drawing, Frame, Geometry, VertexBuffer, compile_stage, draw, located
from .rasterizer import Fragment, Triangle, Vector, fragments_at

SIZE = WIDTH, HEIGHT = 16, 8
PIXELS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
COVER: list[Triangle] = [[(-1.5, -1.5, 0.25, 1), (4, -1.5, 0.25, 1), (-1.5, 4, 0.25, 1)]]

# What a fragment stage gives: for each location its lanes, and perhaps a "depth". None is a discarded fragment.
Outputs = Mapping[int | str, Vector] | None


def floats(*values: float) -> bytes:
    return struct.pack(f"<{len(values)}f", *values)


def is_odd(pixel: Fragment) -> bool:
    return (pixel.x + pixel.y) % 2 == 1


def value_of(corner: Vector) -> float:
    return 2 * corner[0] + 4 * corner[1]


def corners(triangles: Sequence[Triangle]) -> VertexBuffer:
    data = b"".join(floats(*corner, value_of(corner)) for triangle in triangles for corner in triangle)
    return VertexBuffer(data, ["clip", "value"])


@dataclass(frozen=True)
class Probe:
    source: str
    vertex: str
    fragment: str
    triangles: Sequence[Triangle]  # that the vertex stage gives
    shade: Callable[[Fragment], Outputs]
    geometry: Geometry | None = None  # by default, the triangles' corners
    arguments: Mapping[str, bytes] = field(default_factory=dict)
    formats: Mapping[int, str] = field(default_factory=dict)  # only rgba8unorm
    written: Mapping[str, bytes] = field(default_factory=dict)
    vertex_flags: Sequence[str] = ()
    fragment_flags: Sequence[str] = ()
    excluded: Sequence[str] = ()  # targets on which it has no meaning
    tolerance: float = 1e-3


def expected_at(probe: Probe, x: int, y: int) -> Mapping[int | str, Vector]:
    shown: Mapping[int | str, Vector] = {"depth": [1]}
    for fragment in fragments_at(x, y, SIZE, probe.triangles):
        if (outputs := probe.shade(fragment)) is not None:
            outputs = {"depth": [fragment.depth], **outputs}
            shown = outputs if outputs["depth"][0] < shown["depth"][0] else shown
    return shown


def judge(probe: Probe, frame: Frame, outputs: Sequence[Mapping[str, str | int]]) -> None:
    surfaces: dict[int | str, Sequence[float]] = {"depth": array.array("f", frame.depths)}
    for output in outputs:
        location = int(output["location"])
        if location in probe.formats:
            surfaces[location] = [byte / 255 for byte in frame.targets[location]]
        else:
            code = {"float": "f", "sint": "i", "uint": "I"}[str(output["number"])]
            surfaces[location] = array.array(code, frame.targets[location])
    pictures = [expected_at(probe, x, y) for x, y in PIXELS]
    if (drawn := {key for picture in pictures for key in picture}) != set(surfaces):
        raise Failure(f"reflect: the surfaces are {list(surfaces)}, not {drawn}")
    for name, numbers in surfaces.items():
        channels = len(numbers) // len(PIXELS)
        for index, (pixel, picture) in enumerate(zip(PIXELS, pictures, strict=True)):
            got, want = numbers[index * channels :][:channels], [*picture.get(name, ()), 0, 0, 0, 0][:channels]
            if not all(abs(a - b) <= probe.tolerance for a, b in zip(got, want, strict=True)):
                raise Failure(f"WRONG: surface {name} has {got} at {pixel}, not {want}")
    for name, data in probe.written.items():
        if frame.written[name] != data:
            raise Failure(f"WRONG: '{name}' holds {frame.written[name].hex()}, not {data.hex()}")


def check(probe: Probe, setting: Setting, folder: Path) -> None:
    if setting.target in probe.excluded:
        raise Skip(f"the test excludes {setting.target}")
    source = Path(__file__).parent / probe.source
    vertex = compile_stage(source, probe.vertex, setting.target, [*probe.vertex_flags, *setting.flags], folder)
    fragment = compile_stage(source, probe.fragment, setting.target, [*probe.fragment_flags, *setting.flags], folder)
    geometry = probe.geometry or Geometry(3 * len(probe.triangles), [corners(probe.triangles)])
    for driver in setting.drivers_for(fragment):
        frame = draw(vertex, fragment, Drawing(SIZE, geometry, probe.arguments, probe.formats), driver)
        judge(probe, frame, located(fragment.entry["outputs"]))
