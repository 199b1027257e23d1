"""Runs a kernel that Clang has compiled from a shader language, with a thread for each invocation."""

import functools
import json
import tempfile
from pathlib import Path
from typing import Any

from .. import tools
from ..process import call

DEFAULT_SIMD_WIDTH = 16
SLOTS = 64  # as in host.c
OBJECTS = tempfile.TemporaryDirectory(prefix="unpoint-objects-")


@functools.cache
def compile_once(source: Path) -> Path:
    """Threads that race to be the first each get a file of their own."""
    built = Path(tempfile.mkdtemp(dir=OBJECTS.name), "unit.o")
    call("validate", tools.find("clang"), "-std=c23", "-D_GNU_SOURCE", "-O1", "-Werror", "-c", source, "-o", built)
    return built


def link(program: Path, *arguments: object) -> None:
    host = compile_once(Path(__file__).with_name("host.c"))
    call("validate", tools.find("clang"), "-fuse-ld=lld", *arguments, host, "-lm", "-o", program)


def can_run(entry: dict[str, Any]) -> bool:
    """It has no textures, and cannot draw."""
    return entry["stage"] == "compute" and all(argument["kind"] != "texture" for argument in entry["args"])


def run(job_file: Path, _driver: str) -> None:
    job = json.loads(job_file.read_text())
    buffers = [item for buffer in job["buffers"] for item in (buffer["binding"], buffer["path"])]
    width = (job["required_subgroup_size"] or DEFAULT_SIMD_WIDTH) if "subgroups" in job["features"] else 0
    call("run", job["shader"], *job["groups"], *job["workgroup_size"], width, *buffers)
