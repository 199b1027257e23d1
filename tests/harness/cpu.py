"""Experiments whose right answer is what the same source computes on the CPU."""

import functools
import os
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import tools
from .process import Failure, call
from .suite import Experiment

HOST = Path(__file__).with_name("cpu_host.c")
SANITIZERS = "UNPOINT_SANITIZE"  # a variable that holds a list for -fsanitize=


def clang(*arguments: object) -> None:
    sanitizers = os.environ.get(SANITIZERS)
    checks = [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-g"] if sanitizers else []
    call("reference", tools.find("clang"), "-w", "-DON_CPU", "-ffp-contract=off", "-fuse-ld=lld", *checks, *arguments)


@functools.cache
def host_folder() -> tempfile.TemporaryDirectory[str]:
    """Holds the host's object file until the program ends."""
    folder = tempfile.TemporaryDirectory(prefix="unpoint-host-")
    clang("-c", HOST, "-o", Path(folder.name) / "host.o")
    return folder


def rust_library(source: Path, folder: Path) -> Path:
    """A `no_std` crate has no panic handler of its own, so a crate with `std` wraps it."""
    rustc = [tools.find("rustc"), "--edition=2021", "-O", "-L", folder, "--out-dir", folder]
    call("reference", *rustc, "--crate-type=rlib", "--crate-name=kernel", source)
    call("reference", *rustc, "--crate-type=staticlib", "--crate-name=whole", "-", stdin=b"extern crate kernel;")
    return folder / "libwhole.a"


def build_reference(source: Path, flags: Sequence[str], folder: Path) -> Path:
    """Without optimization, which would only cost time and give the two sides a part in common."""
    unit = rust_library(source, folder) if source.suffix == ".rs" else source
    language = ["-std=c++20", "-lstdc++"] if source.suffix == ".cpp" else []
    program = folder / "reference"
    clang(unit, Path(host_folder().name) / "host.o", *flags, *language, "-lm", "-latomic", "-o", program)
    return program


def compare_words(actual: Sequence[bytes], expected: Sequence[bytes]) -> None:
    for buffer, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
        if ours == theirs:
            continue
        pairs = zip(struct.iter_unpack("<I", ours), struct.iter_unpack("<I", theirs), strict=True)
        wrong = [(index, got, want) for index, ((got,), (want,)) in enumerate(pairs) if got != want]
        index, got, want = wrong[0]
        raise Failure(f"WRONG: word {index} of buffer {buffer} is {got:#x}, not {want:#x} ({len(wrong)} words differ)")


def against_cpu(
    source: Path,
    buffers: list[bytes],
    groups: int,
    workgroup_size: int,
    folder: Path,
    flags: Sequence[str] = (),
    timeout: float = 60,
) -> Experiment:
    """The kernel is called `k`, and its buffers are all of one size. Both compilers get `flags`."""
    size = len(buffers[0])
    program = build_reference(source, flags, folder)
    output = call(
        "reference", program, groups, workgroup_size, len(buffers), size, stdin=b"".join(buffers), timeout=timeout
    )
    expected = [output[start : start + size] for start in range(0, len(output), size)]
    judge = functools.partial(compare_words, expected=expected)
    return Experiment(source, "k", (workgroup_size, 1, 1), (groups, 1, 1), buffers, judge, list(flags))
