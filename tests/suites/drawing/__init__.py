"""Vertex and fragment stages, drawn on every target but MSL, which is only compiled."""

import re
from collections.abc import Sequence
from functools import partial

from harness.suite import Check

from . import metal, probe, sampling, scene, stages


def tests(patterns: Sequence[str]) -> list[Check]:
    """Those whose name, such as `stages/discard` or `scene/rust`, matches a regular expression."""
    every = [Check(f"stages/{name}", partial(probe.check, each)) for name, each in stages.PROBES.items()]
    every += [Check(f"sampling/{name}", partial(probe.check, each)) for name, each in sampling.probes().items()]
    every += [Check(f"metal/{name}", partial(probe.check, each)) for name, each in metal.probes().items()]
    every += [Check(f"scene/{language}", partial(scene.check, source)) for language, source in scene.SOURCES.items()]
    return [check for check in every if re.search("|".join(patterns), check.name)]
