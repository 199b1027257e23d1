"""The kernel in handles.cpp, which stores its textures and samplers, passes them about and chooses among them."""

import random
from dataclasses import replace
from pathlib import Path

from harness.suite import Experiment
from harness.texture_arguments import Sampler, State

from .probes import Probe, Query, probing, random_image
from .reference import Lookup, Texel


def choosing(rng: random.Random, shape: str, format: str, _folder: Path) -> Experiment:
    images = [random_image(rng, shape, format, 3) for _ in range(3)]
    given = State(("mirror", "repeat", "edge"), "linear", "linear")
    smooth, tiled = State(magnify="linear", minify="linear"), State(("repeat", "repeat", "repeat"))

    def sample(texture: int, state: State, q: Query) -> Texel:
        return Lookup(images[texture], state, q.at).sample(0)

    def walked(q: Query) -> Texel:
        return [sum(values) for values in zip(*(sample(n, tiled, q) for n in range(q.mip + 1)), strict=True)]

    probes = [
        Probe("a table", lambda q: sample(q.mip, [given, smooth, tiled][q.offset[0] % 3], q), "4f"),
        Probe("a virtual call", lambda q: sample(*[(1, given), (2, smooth)][q.offset[1] % 2], q), "4f"),
        Probe("recursion", walked, "4f"),
        Probe("a changed copy", lambda q: sample(0, replace(given, magnify="nearest", minify="nearest"), q), "4f"),
        Probe("a local", lambda q: sample(1, State(("mirror", "mirror", "mirror")), q), "4f"),
        Probe("comparisons", lambda q: [q.mip == 0, q.mip == 1, 0, 0], "4f"),
    ]
    more = [images[1].texture, images[2].texture, Sampler.of(given)]
    return probing(rng, images[0], probes, Path(__file__).with_suffix(".cpp"), more)
