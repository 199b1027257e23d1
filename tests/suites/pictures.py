"""Some of darktable's kernels, unchanged, on a photograph from scikit-image, against PoCL."""

import array
import math
import re
import struct
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from harness import pocl, tools
from harness.process import Failure, call
from harness.suite import Experiment, Test
from harness.texture_arguments import Texture

from . import darktable

PICTURE = tools.CACHE / "pictures/coffee.png"
WIDTH, HEIGHT = 600, 400
SIZE = [struct.pack("<i", WIDTH), struct.pack("<i", HEIGHT)]
TOLERANCE = 1e-4  # of channels from 0 to 1


def floats(*values: float) -> bytes:
    return struct.pack(f"<{len(values)}f", *values)


def wavelet(picture: Texture, blank: Texture) -> list[bytes]:
    """Twenty-five reads, many of them past an edge, and two images written."""
    taps = [weight / 16 for weight in (1, 4, 6, 4, 1)]
    weights = pocl.Buffer(floats(*(a * b for a in taps for b in taps)))
    return [picture, blank, blank, *SIZE, struct.pack("<i", 2), floats(20), weights]


def rotation(picture: Texture, blank: Texture) -> list[bytes]:
    """A linear filter, in pixels."""
    cosine, sine = math.cos(0.3), math.sin(0.3)
    regions = [struct.pack("<2i", 0, 0), floats(0, 0), floats(1), floats(1.7), struct.pack("<i", 0)]
    turn = [floats(WIDTH / 3.4, HEIGHT / 3.4), floats(0, 0), floats(cosine, -sine, sine, cosine)]
    return [picture, blank, *SIZE, *SIZE, *regions, *turn, *(bytes(size) for size in (16, 8, 16, 8))]


def vibrance(picture: Texture, blank: Texture) -> list[bytes]:
    return [picture, blank, *SIZE, floats(100)]


KERNELS = {
    "atrous.cl/eaw_decompose": wavelet,
    "basic.cl/clip_rotate_bilinear": rotation,
    "extended.cl/vibrance": vibrance,
}


def read_picture(folder: Path) -> Texture:
    if not PICTURE.exists():
        raise SystemExit("the photograph is not installed; run `scripts/setup.sh pictures`")
    source, texels = folder / "idle.cl", folder / "texels"
    source.write_text("kernel void idle(image2d_t picture) {}\n")
    options = ["--threads=1", "--format=picture=rgba32float", f"--arg=picture={PICTURE}", f"--save=picture={texels}"]
    call("read", tools.BUILD / "unpoint", "run", source, *options, env=tools.driver_environment("swiftshader"))
    return Texture.of(texels.read_bytes(), "rgba32float", (WIDTH, HEIGHT, 1))


def judge(expected: list[bytes], results: list[bytes]) -> None:
    if not any(expected[1]):
        raise Failure("PoCL: it wrote nothing")
    for index in (1, 2) if len(expected[2]) == len(expected[1]) else (1,):
        pairs = zip(array.array("f", results[index]), array.array("f", expected[index]), strict=True)
        for at, (got, want) in enumerate(pairs):
            if not abs(got - want) <= TOLERANCE:
                raise Failure(f"WRONG: image {index} has {got} at {at // 4 % WIDTH},{at // 4 // WIDTH}, not {want}")


def prepare(path: str, arguments_for: Callable[[Texture, Texture], list[bytes]], folder: Path) -> Experiment:
    file, name = path.split("/")
    source, picture = darktable.FOLDER / file, read_picture(folder)
    arguments = arguments_for(picture, Texture.of(bytes(len(picture)), picture.format, picture.size))
    verdict = partial(judge, pocl.run(source, name, arguments, (WIDTH, HEIGHT)))
    flags = ["-w", f"-I{darktable.FOLDER}"]
    return Experiment(source, name, (8, 8, 1), (WIDTH // 8, HEIGHT // 8, 1), arguments, verdict, flags)


def tests(patterns: Sequence[str]) -> list[Test]:
    return [
        Test(path, partial(prepare, path, how)) for path, how in KERNELS.items() if re.search("|".join(patterns), path)
    ]
