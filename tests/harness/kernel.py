"""Compiles through the command line and binds by the reflection JSON alone, as any host program would.

A runner gets a JSON job: `shader` (a path), `groups`, `buffers`, and some keys of the entry's reflection.
Each buffer has a `path`, a `set`, a `binding` and a `kind`: read, read_write, uniform or push_constant. The runner
rewrites the read_write files. The job's `textures` and `samplers` are as texture_arguments.py describes them.
"""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import tools
from .process import Failure, call
from .targets import TARGETS, Entry
from .texture_arguments import implicit_bytes, sampler_slots, texture_slot

Size = tuple[int, int, int]


@dataclass(frozen=True)
class Kernel:
    target: str
    shader: Path
    entry: Entry


def compile_kernel(source: Path, name: str, size: Size, target: str, flags: Sequence[str], folder: Path) -> Kernel:
    return compile_entry(source, name, target, ["--workgroup-size", ",".join(map(str, size)), *flags], folder)


def compile_entry(source: Path, name: str, target: str, flags: Sequence[str], folder: Path) -> Kernel:
    shader, reflection = folder / f"kernel{TARGETS[target].extension}", folder / "kernel.json"
    options = ["--entry", name, "--verify-each", *TARGETS[target].flags, *flags]
    call("compile", tools.BUILD / "unpoint", "compile", source, "-o", shader, "--reflect", reflection, *options)
    (entry,) = json.loads(reflection.read_text())["entries"]
    if entry["features"] and not any(flag.startswith("--features") for flag in flags):
        raise Failure(f"reflect: no feature was allowed, but it uses {entry['features']}")
    return Kernel(target, TARGETS[target].prepare(shader, entry), entry)


def parameter_block(
    entry: Entry,
    arguments: Sequence[bytes],
    groups: Size,
    offset: Size,
    threads: Size | None,
    dimensions: int,
    bases: tuple[int, int] = (0, 0),
) -> bytes:
    grid = threads or [count * size for count, size in zip(groups, entry.get("workgroup_size", ()), strict=False)]
    vectors = {"num_groups": groups, "grid_size": grid, "global_offset": offset}
    block = bytearray(entry["params"]["size"])
    for argument, data in zip(entry["args"], arguments, strict=True):
        if argument["kind"] == "value":
            struct.pack_into(f"{argument['size']}s", block, argument["offset"], data)
    for item in entry["params"].get("implicit", []):
        if "arg" in item:
            struct.pack_into(
                f"{item['size']}s", block, item["offset"], implicit_bytes(item["role"], arguments[item["arg"]])
            )
        else:
            struct.pack_into("<3I", block, item["offset"], *vectors[item["role"]])
    if "dimensions_offset" in entry["params"]:
        struct.pack_into("<I", block, entry["params"]["dimensions_offset"], dimensions)
    if "index_bases_offset" in entry["params"]:
        struct.pack_into("<2I", block, entry["params"]["index_bases_offset"], *bases)
    return bytes(block)


def check_status(entry: Entry, status: bytes) -> None:
    site, *invocation = struct.unpack_from("<4I", status)
    if site:
        raise Failure(f"run: invocation {invocation} trapped: {entry['traps'][site - 1]}")


@dataclass(frozen=True)
class Job:
    path: Path
    files: dict[int, Path]  # of the buffer and texture arguments, by position
    internal: list[tuple[str, Path]]  # with their roles


def write_job(
    kernel: Kernel,
    arguments: Sequence[bytes],
    groups: Size,
    offset: Size = (0, 0, 0),
    threads: Size | None = None,
    dimensions: int = 0,
    bases: tuple[int, int] = (0, 0),
) -> Job:
    entry, folder = kernel.entry, kernel.shader.parent
    if len(arguments) != len(entry["args"]):
        raise Failure(f"reflect: {len(entry['args'])} arguments are listed, not {len(arguments)}")
    buffers: list[dict[str, Any]] = []

    def bind(slot: dict[str, Any], kind: str, data: bytes) -> Path:
        for other in buffers:
            if (other["set"], other["binding"]) == (slot.get("set"), slot.get("binding")):
                return Path(other["path"])  # an alias
        path = folder / f"buffer{len(buffers)}"
        path.write_bytes(data + bytes(-len(data) % 4))
        buffers.append({"path": str(path), "set": slot.get("set"), "binding": slot.get("binding"), "kind": kind})
        return path

    files = {
        index: bind(argument, "uniform" if argument["kind"] == "uniform" else argument["access"], arguments[index])
        for index, argument in enumerate(entry["args"])
        if argument.get("binding") is not None and argument["kind"] not in ("texture", "sampler")
    }
    textures = []
    for index, argument in enumerate(entry["args"]):
        if argument["kind"] == "texture":
            slot, texels = texture_slot(argument, arguments[index])
            files[index] = folder / f"texture{index}"
            files[index].write_bytes(texels)
            textures.append(slot | {"path": str(files[index])})
    if params := entry["params"]:
        kind = "read" if params["kind"] == "storage" else params["kind"]
        bind(params, kind, parameter_block(entry, arguments, groups, offset, threads, dimensions, bases))
    internal = [
        (slot["role"], bind(slot, slot["access"], bytes.fromhex(slot["init"]).ljust(slot["size"], b"\0")))
        for slot in entry["internal"]
    ]

    job = folder / "job.json"
    description = {"shader": str(kernel.shader), "groups": groups, "buffers": buffers}
    description |= {"textures": textures, "samplers": sampler_slots(entry, arguments)}
    if table := next((slot for slot in entry["internal"] if slot["role"] == "addresses"), None):
        listed = [argument for argument in entry["args"] if 0 < 8 * (argument.get("region") or 0) < table["size"]]
        listed += [large | {"region": large["first_piece"]} for large in entry["args"] if "first_piece" in large]
        description["addresses"] = table | {"buffers": listed}
    copied = ("symbol", "workgroup_size", "features", "required_limits", "required_subgroup_size", "binding_points")
    job.write_text(json.dumps(description | {key: entry.get(key) for key in copied}))
    return Job(job, files, internal)


def launch(
    kernel: Kernel,
    arguments: Sequence[bytes],
    groups: Size,
    driver: str,
    offset: Size = (0, 0, 0),
    threads: Size | None = None,
    dimensions: int = 0,
) -> list[bytes]:
    """Returns the arguments as they are afterwards. A trap is a failure."""
    job = write_job(kernel, arguments, groups, offset, threads, dimensions)
    TARGETS[kernel.target].run(job.path, driver)

    for role, path in job.internal:
        if role == "status":
            check_status(kernel.entry, path.read_bytes())
    return [job.files[n].read_bytes()[: len(data)] if n in job.files else data for n, data in enumerate(arguments)]
