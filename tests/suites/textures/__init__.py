"""Generated kernels that sample, read and write every shape and kind of texture, against reference.py."""

import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from harness.suite import Experiment, Test

from . import handles, in_c, in_opencl

FLAT = ["1d", "1d_array", "2d", "2d_array", "3d"]
CUBES = ["cube", "cube_array"]
FAMILIES: list[tuple[str, Callable[[random.Random, str, str, Path], Experiment], list[str], list[str]]] = [
    ("sample", in_c.sampling, FLAT + CUBES, ["rgba8unorm", "rgba32float"]),
    ("sample", in_c.sampling, ["2d"], ["r8unorm", "rg16float", "r32float", "rgba8snorm", "rgba8uint", "r32uint"]),
    ("sample", in_c.sampling, ["1d_array", "3d"], ["rg16sint"]),
    ("sample", in_c.sampling, ["2d", "2d_array", *CUBES], ["depth32float"]),
    ("compare", in_c.comparing_cubes, CUBES, ["depth32float"]),
    ("levels", in_c.choosing_levels, ["2d_array"], ["depth32float"]),
    ("read", partial(in_c.reading, "sampled"), CUBES, ["rgba8sint"]),
    ("load", partial(in_c.reading, "read"), ["1d", "2d_array", "3d"], ["rgba16uint"]),
    ("write", in_c.writing, FLAT + CUBES, ["rgba8unorm"]),
    ("write", in_c.writing, ["2d"], ["rgba32float", "rgba16float", "rgba8snorm", "rgba8sint", "rg32uint", "r8unorm"]),
    ("rotate", in_c.writing, ["1d_array", "2d"], ["r32sint"]),
    ("words", in_c.in_words, ["2d"], ["rgba32float", "rgba16float", "rgba8unorm", "rgba8snorm", "rg16sint"]),
    ("words", in_c.in_words, ["1d_array", "3d"], ["rg32uint"]),
    ("opencl", in_opencl.sampling, FLAT, ["rgba32float"]),
    ("opencl", in_opencl.sampling, ["2d"], ["r8unorm", "rgba8sint", "rg16uint", "depth32float"]),
    ("opencl", in_opencl.reversing, ["buffer"], ["r32uint"]),
    ("handles", handles.choosing, ["2d"], ["rgba8unorm"]),
]
LACKING_IN_ES = re.compile("(sample|compare)/cube_array/|write/2d/(rg32uint|r8unorm)")


def prepare(name: str, make: Callable[[Path], Experiment], folder: Path) -> Experiment:
    trial = make(folder)
    if LACKING_IN_ES.match(name):
        trial.excluded |= {"glsl-310es"}
    return trial


def tests(items: Sequence[str]) -> list[Test]:
    """Those whose name, such as `sample/2d/rgba8unorm`, matches a regular expression. A number is another seed."""
    seed = "".join(item for item in items if item.isdigit())
    wanted = re.compile("|".join(item for item in items if not item.isdigit()))
    return [
        Test(name, partial(prepare, name, partial(make, random.Random(name + seed), shape, format)))
        for family, make, shapes, formats in FAMILIES
        for shape in shapes
        for format in formats
        if wanted.search(name := f"{family}/{shape}/{format}")
    ]
