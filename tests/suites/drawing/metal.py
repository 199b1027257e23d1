"""Probes of the vertex and fragment functions in tests/lit/front/air/stages.ll."""

from harness import tools
from harness.targets import OPENGL, OPENGL_ES
from harness.texture_arguments import Sampler, State

from .host import Geometry, VertexBuffer
from .probe import COVER, Outputs, Probe, floats
from .rasterizer import Fragment
from .sampling import ONE, as_bytes, comparing, sample, texel, texture_of

SOURCE = str(tools.ROOT / "tests/lit/front/air/stages.ll")
TRIANGLES = [[(x, y, 0.5, 1) for x, y, _, _ in COVER[0]]]
TINT = (1, 0.5, 0.25, 1)


def paint(pixel: Fragment) -> Outputs:
    """The texture covers the middle 8 by 4 pixels, which is the size of its last level."""
    channels = texel(ONE, 4, min(max(pixel.x - 4, 0), 7), min(max(pixel.y - 2, 0), 3))
    colour = [channel / 255 * tint for channel, tint in zip(channels, TINT, strict=True)]
    return {0: colour, 1: [1 / 8, 1 / 4, 1 / 8 + 1 / 4, -3], "depth": [0.25]} if pixel.x else None


def levels(pixel: Fragment) -> Outputs:
    return {0: sample(pixel, 4, 3), 1: sample(pixel, 4, 1), 2: comparing(pixel)[:1]}


def probes() -> dict[str, Probe]:
    vertices = b"".join(floats(2 * x, 2 * y, *TINT) for x, y, _, _ in TRIANGLES[0])
    geometry = Geometry(3, [VertexBuffer(vertices, ["corner", "tint"])])
    arguments = {
        "scale": floats(0.5, 0.5),
        "image": texture_of("rgba8unorm", as_bytes),
        "depths": texture_of("depth32float", lambda channels: floats((channels[0] / 48 + 1) / 8)),
        "smooth": Sampler.of(State(mipmap="nearest")),
    }
    return {
        # HLSL keeps a varying that is never read, since Direct3D matches them by order. OpenGL has no fine derivatives.
        "paint": Probe(SOURCE, "place", "paint", TRIANGLES, paint, geometry, arguments, excluded=["hlsl", *OPENGL]),
        "levels": Probe(
            SOURCE, "place", "levels", TRIANGLES, levels, geometry, arguments, {0: "rgba8unorm"}, excluded=OPENGL_ES
        ),
    }
