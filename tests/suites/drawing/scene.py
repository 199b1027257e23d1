"""examples/scene in each language, against the same scene in hand-written GLSL on the same driver."""

import runpy
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from harness import tools
from harness.kernel import Kernel
from harness.process import Failure, require
from harness.suite import Setting
from harness.targets import Entry, through_glslang
from harness.texture_arguments import State, Texture

from .host import Drawing, Geometry, VertexBuffer, compile_stage, draw
from .probe import floats

EXAMPLE = tools.ROOT / "examples/scene"
SOURCES = {"cpp": EXAMPLE / "scene.cpp", "rust": EXAMPLE / "scene.rs"}
SIZE = WIDTH, HEIGHT = 320, 180
TOLERANCE = 2  # of 255, in every channel of every pixel
ATTRIBUTES = [("position", "float", 3), ("normal", "float", 3), ("uv", "float", 2), ("material", "uint", 1)]


def tiles(model: dict[str, Any], size: int = 256) -> Texture:
    """Each level takes every other texel of the one before, so that a wrong level shows."""
    levels = size.bit_length()
    places = [range(0, size, 1 << level) for level in range(levels)]
    texels = b"".join(model["tile"](x, y) + b"\xff" for steps in places for y in steps for x in steps)
    return Texture.of(texels, "rgba8unorm", (size, size, 1), levels=levels)


@cache
def drawing() -> Drawing:
    model = runpy.run_path(str(EXAMPLE / "model.py"))
    vertices, packed = model["mesh"]()
    indices = memoryview(packed).cast("I").tolist()
    geometry = Geometry(len(indices), [VertexBuffer(vertices, [name for name, *_ in ATTRIBUTES])], indices, cull="back")
    arguments = {"camera": floats(2, 3.6, 6.5, WIDTH / HEIGHT), "tiles": tiles(model), "casters": model["casters"]()}
    return Drawing(SIZE, geometry, arguments, {0: "rgba8unorm"})


def twin(stage: str, folder: Path, **interface: Any) -> Kernel:
    (folder / stage).mkdir(exist_ok=True)
    source = Path(shutil.copy(Path(__file__).parent / f"scene.{stage[:4]}", folder / stage))
    entry: Entry = {"stage": stage, "symbol": "main", "features": [], "params": None, "internal": []}
    entry |= {"inputs": [], "outputs": []} | interface
    return Kernel("spirv", through_glslang(source, entry), entry)


REFERENCES: dict[str, bytes] = {}


def reference(driver: str, folder: Path) -> bytes:
    camera = {"name": "camera", "kind": "uniform"}
    inputs = [{"name": n, "location": at, "number": kind, "lanes": k} for at, (n, kind, k) in enumerate(ATTRIBUTES)]
    smooth = State(("repeat", "repeat", "repeat"), "linear", "linear", "linear")
    arguments = [
        {"name": "tiles", "kind": "texture", "shape": "2d", "dimension": "2d", "access": "sampled"},
        {"name": "casters", "kind": "buffer", "access": "read"},
        camera,
    ]
    if driver not in REFERENCES:
        vertex = twin("vertex", folder, inputs=inputs, args=[camera | {"set": 0, "binding": 0}])
        fragment = twin(
            "fragment",
            folder,
            outputs=[{"location": 0, "number": "float", "lanes": 4}],
            args=[argument | {"set": 1, "binding": binding} for binding, argument in enumerate(arguments)],
            samplers=[smooth.description() | {"set": 1, "binding": 0}],
        )
        REFERENCES[driver] = draw(vertex, fragment, drawing(), driver).targets[0]
    return REFERENCES[driver]


def judge(picture: bytes, expected: bytes) -> None:
    if len(set(memoryview(expected).cast("I"))) < 1000:
        raise Failure("GLSL: the picture has too few colours to be the scene")
    differences = [abs(a - b) for a, b in zip(picture, expected, strict=True)]
    if (worst := max(differences)) > TOLERANCE:
        y, x = divmod(differences.index(worst) // 4, WIDTH)
        count = sum(difference > TOLERANCE for difference in differences)
        raise Failure(f"WRONG: {count} channels differ from GLSL's, by up to {worst} at {x},{y}")


def check(source: Path, setting: Setting, folder: Path) -> None:
    if source.suffix == ".rs":
        require("rustc")
    vertex, fragment = (
        compile_stage(source, name, setting.target, setting.flags, folder) for name in ("project", "shade")
    )
    for driver in setting.drivers_for(fragment):
        picture = draw(vertex, fragment, drawing(), driver).targets[0]
        judge(picture, reference(min(tools.drivers()) if driver == "llvmpipe" else driver, folder))
