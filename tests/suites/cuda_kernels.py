"""The kernels of NVIDIA's samples as shaders, against what the programs' own launches give.

harness/cuda_recorder.cpp saves one launch of each kernel. The kernel is then compiled from its unchanged file and run
on the saved memory. A program passes only if every kernel that it launches does.
"""

import functools
import json
import math
import os
import shlex
import socket
import statistics
import struct
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import tools
from harness.kernel import Kernel, Size, compile_kernel, launch
from harness.process import Failure, Skip, Timeout, call
from harness.suite import Check, Setting

from .cuda import NVCC, SECONDS, build_sample, checks, sample_arguments

Json = dict[str, Any]

# Those that soon reach every kernel. A replay cannot have texture objects, pointers in memory, results in `__device__`
# variables or results that depend on the order of atomics, and WGSL has no `__threadfence`.
SAMPLES = [
    "BlackScholes",
    "FDTD3d",
    "SobolQRNG",
    "asyncAPI",
    "convolutionSeparable",
    "cppIntegration",
    "cppOverload",
    "cudaOpenMP",
    "eigenvalues",
    "fastWalshTransform",
    "fp16ScalarProduct",
    "inlinePTX",
    "matrixMul",
    "mergeSort",
    "quasirandomGenerator",
    "scalarProd",
    "simpleCallback",
    "simpleMultiCopy",
    "simpleOccupancy",
    "simpleTemplates",
    "simpleVoteIntrinsics",
    "simpleZeroCopy",
    "streamOrderedAllocation",
    "template",
    "transpose",
    "vectorAdd",
]
ON_SWIFTSHADER = {"cppIntegration", "template", "vectorAdd"}
# Of a float, or of the median float in its buffer if that is larger. Everything else must be equal.
TOLERANCE = 1e-5
FLOAT_FORMATS = {4: "<f", 8: "<d"}

recorder_lock = threading.Lock()


@dataclass(frozen=True)
class Unit:
    """A .cu file, as its Makefile compiles it."""

    source: Path
    flags: list[str]
    object_file: Path


@dataclass(frozen=True)
class Memory:
    """An allocation, or a variable if it has a name."""

    name: str
    start: int
    size: int
    stem: Path

    def read(self, moment: str) -> bytes:
        return self.stem.with_suffix(f".{moment}").read_bytes()

    def has_changed(self) -> bool:
        return self.read("before") != self.read("after")


@dataclass
class Launch:
    symbol: str
    unit: Unit
    parameters: list[Json]  # as `inspect` lists them, with the `__constant__` variables last
    grid: Size = (0, 0, 0)
    block: Size = (0, 0, 0)
    shared: int = 0
    arguments: Sequence[bytes] = ()
    memory: Sequence[Memory] = ()


@functools.cache
def recorder_folder() -> tempfile.TemporaryDirectory[str]:
    """Holds the library until the program ends."""
    folder = tempfile.TemporaryDirectory(prefix="unpoint-recorder-")
    options = ["-std=c++20", "-shared", "-fPIC", "-isystem", tools.ROOT / "guest/cuda/include"]
    source = tools.ROOT / "tests/harness/cuda_recorder.cpp"
    call("build", tools.find("clang++"), *options, source, "-o", Path(folder.name) / "recorder.so")
    return folder


def units_of(program: Path) -> list[Unit]:
    own, units = program.parent, []
    recipe = call("build", "make", "--dry-run", "--always-make", f"NVCC={NVCC}", "SMS=80", cwd=own)
    for words in map(shlex.split, recipe.decode().splitlines()):
        if words and words[0] == str(NVCC) and words[-1].endswith(".cu"):
            flags = [f"-I{own / word[2:]}" for word in words if word.startswith("-I")]
            flags += [word for word in words if word.startswith("-D")]
            units.append(Unit(own / words[-1], ["-w", *flags], own / words[words.index("-o") + 1]))
    return units


def describe(symbol: str, units: Sequence[Unit]) -> Launch:
    owners = [unit for unit in units if f"\0{symbol}\0".encode() in unit.object_file.read_bytes()]
    if len(owners) != 1:
        raise Skip(f"{len(owners)} files define {symbol}")
    options = ["--json", "--entry", symbol, *owners[0].flags]
    (entry,) = json.loads(call("inspect", tools.BUILD / "unpoint", "inspect", owners[0].source, *options))["entries"]
    return Launch(symbol, owners[0], entry["args"])


def is_variable(parameter: Json) -> bool:
    """A `void *` in the source has no size."""
    return bool(parameter["type"] == "void *" and parameter["element_type"]["size"])


def listen(channel: socket.socket, units: Sequence[Unit], folder: Path) -> list[Launch]:
    launches: dict[str, Launch] = {}
    for line in channel.makefile():
        word, _, rest = line.strip().partition(" ")
        if word == "kernel":
            launches[rest] = describe(rest, units)
            sizes = [str(it.get("size", 0)) for it in launches[rest].parameters if not is_variable(it)]
            channel.sendall(" ".join(sizes).encode() + b"\n")
        elif line.endswith("\n"):  # else the program has died, as its status will say
            saved = json.loads(rest)
            one = launches[saved["kernel"]]
            one.grid, one.block, one.shared = tuple(saved["grid"]), tuple(saved["block"]), saved["shared"]
            one.arguments = [bytes.fromhex(argument) for argument in saved["arguments"]]
            one.memory = [
                Memory(it["name"], it["start"], it["size"], folder / str(it["file"])) for it in saved["memory"]
            ]
    return list(launches.values())


@functools.cache
def record(name: str, driver: str, folder: Path) -> list[Launch]:
    """Every kernel that the program launches."""
    folder = folder / driver
    program = build_sample(name, folder)
    units, log = units_of(program), folder / "output.txt"
    with recorder_lock:
        recorder = Path(recorder_folder().name) / "recorder.so"
    ours, theirs = socket.socketpair()
    ours.settimeout(SECONDS)
    environment = os.environ | tools.driver_environment(driver) | {"LD_PRELOAD": str(recorder)}
    environment |= {"UNPOINT_RECORDER_SOCKET": str(theirs.fileno()), "UNPOINT_RECORDER_FOLDER": str(folder)}
    with theirs, log.open("w") as output:
        process = subprocess.Popen(
            [program, *sample_arguments(name)],
            cwd=program.parent,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[theirs.fileno()],
        )
    try:
        launches = listen(ours, units, folder)
        status = process.wait(SECONDS)
    except (TimeoutError, subprocess.TimeoutExpired):
        raise Timeout(f"record: no new kernel and no end after {SECONDS} s") from None
    finally:
        process.kill()
        process.wait()
        ours.close()
    if status or not launches:
        ending = "\n    ".join(log.read_text(errors="replace").strip().splitlines()[-3:])
        raise Failure(f"record: exit status {status} after {len(launches)} kernels: {ending}")
    return launches


def places_of(one: Launch) -> dict[int, tuple[Memory, int]]:
    """The memory that each parameter points into, unless it is a value or null, and how far."""
    places = {}
    for index, parameter in enumerate(one.parameters):
        name = parameter["name"]
        if is_variable(parameter):
            found = [(it, 0) for it in one.memory if it.name == name or it.name.endswith(f"{len(name)}{name}")]
        elif parameter["kind"] == "buffer" and (address := int.from_bytes(one.arguments[index], "little")):
            offsets = [(it, address - it.start) for it in one.memory if not it.name]
            found = [(it, offset) for it, offset in offsets if 0 <= offset <= it.size]
        else:
            continue
        if len(found) != 1:
            raise Skip(f"the recorder does not know the memory of '{name}'")
        places[index] = found[0]
    return places


def with_offsets(kernel: Kernel, offsets: dict[int, int]) -> tuple[Kernel, list[bytes]]:
    """The harness knows no views, so their offsets become more values."""
    params = kernel.entry["params"]
    views = [item for item in params["implicit"] if item["role"] == "byte_offset"] if params else []
    if not views:
        return kernel, []
    entry = kernel.entry | {
        "args": [*kernel.entry["args"], *(view | {"kind": "value"} for view in views)],
        "params": params | {"implicit": [item for item in params["implicit"] if item not in views]},
    }
    return replace(kernel, entry=entry), [struct.pack("<I", offsets[view["arg"]]) for view in views]


def floats_in(kind: Json, start: int = 0) -> Iterator[tuple[int, int]]:
    """The offset and the size of each."""
    if kind["kind"] == "float" and kind["size"] in FLOAT_FORMATS:
        yield start, kind["size"]
    elif kind["kind"] == "array":
        for index in range(kind["count"]):
            yield from floats_in(kind["of"], start + index * kind["stride"])
    elif kind["kind"] == "struct":
        for field in kind["fields"]:
            yield from floats_in(field, start + field["offset"])


def compare(name: str, actual: bytes, expected: bytes, element: Json, first: int) -> None:
    """An element starts at the byte `first`."""
    if actual == expected:
        return
    rest, stride = bytearray(actual), element["size"]
    for offset, size in floats_in(element):
        starts = range((first + offset) % stride, len(expected) - size + 1, stride)
        read = struct.Struct(FLOAT_FORMATS[size]).unpack_from
        sizes = {abs(read(expected, at)[0]) for at in starts[:: len(starts) // 4096 | 1]}
        median = statistics.median_low([it for it in sizes if 0 < it < math.inf] or [0])
        for at in starts:
            if actual[at : at + size] == expected[at : at + size]:
                continue
            (got,), (want,) = read(actual, at), read(expected, at)
            are_nans = math.isnan(got) and math.isnan(want)
            if not (are_nans or math.isclose(got, want, rel_tol=TOLERANCE, abs_tol=TOLERANCE * median)):
                raise Failure(f"WRONG: the float at byte {at} of '{name}' is {got!r}, not {want!r}")
            rest[at : at + size] = expected[at : at + size]
    if rest != expected:
        at = next(at for at, (got, want) in enumerate(zip(rest, expected, strict=True)) if got != want)
        raise Failure(f"WRONG: byte {at} of '{name}' is {rest[at]:#x}, not {expected[at]:#x}")


def replay(one: Launch, setting: Setting, folder: Path) -> None:
    changed = [memory for memory in one.memory if memory.has_changed()]
    if variables := [memory.name for memory in changed if memory.name]:
        raise Skip(f"it changes {variables[0]}, which a shader keeps to itself")
    places = places_of(one)
    flags = [*one.unit.flags, f"--dynamic-shared={one.shared}"]
    owners: dict[Memory, int] = {}
    arguments = []
    for index, parameter in enumerate(one.parameters):
        if index not in places:
            flags += [f"--null={index}"] if parameter["kind"] == "buffer" else []
            arguments.append(one.arguments[index])
            continue
        memory, offset = places[index]
        if (owner := owners.setdefault(memory, index)) != index:
            flags.append(f"--alias={index}={owner}")
        flags += [f"--view={index}"] if offset else []
        arguments.append(memory.read("before"))

    kernel = compile_kernel(one.unit.source, one.symbol, one.block, setting.target, [*flags, *setting.flags], folder)
    if not changed:
        # An earlier kernel has left the same result there, so a shader that did nothing would pass.
        outputs = [index for index in places if kernel.entry["args"][index]["access"] == "read_write"]
        if not outputs:
            raise Skip("it has no result to compare")
        for index in outputs:
            arguments[index] = b"\xa5" * len(arguments[index])
    kernel, offsets = with_offsets(kernel, {index: offset for index, (_, offset) in places.items()})
    results = launch(kernel, [*arguments, *offsets], one.grid, setting.drivers_for(kernel)[0])
    for memory, index in owners.items():
        parameter = one.parameters[index]
        compare(parameter["name"], results[index], memory.read("after"), parameter["element_type"], places[index][1])


def check(name: str, setting: Setting, folder: Path) -> None:
    drivers = [it for it in setting.drivers if tools.base_of(it) != "swiftshader" or name in ON_SWIFTSHADER]
    if not drivers:
        raise Skip("it has been run only on lavapipe")
    for driver in drivers:
        launches, reasons = record(name, driver, folder), []
        for one in launches:
            try:
                replay(one, replace(setting, drivers=(driver,)), folder)
            except Skip as skip:
                reasons.append(f"{one.symbol}: {skip}")
            except Failure as failure:
                raise Failure(f"[{driver}] {one.symbol}: {failure}") from None
        if reasons:
            raise Skip("; ".join(reasons))
        print(f"{name}: [{setting}] [{driver}] kernels that agree: {len(launches)}", flush=True)


def tests(patterns: Sequence[str]) -> list[Check]:
    return checks(SAMPLES, patterns, check)
