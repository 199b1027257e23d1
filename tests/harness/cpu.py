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


@functools.cache
def rust_standard_library() -> Path:
    """The shared one, which takes no time to link. It has the panic handler that a `no_std` crate lacks."""
    folder = Path(call("reference", tools.find("rustc"), "--print=target-libdir").decode().strip())
    return next(folder.glob("libstd-*.so"))


def rust_libraries(source: Path, folder: Path) -> list[object]:
    """Arithmetic wraps, as it does in a kernel."""
    options = ["--edition=2021", "--crate-type=rlib", "--crate-name=kernel", "-Coverflow-checks=off", "-Cpanic=abort"]
    # rustc has no sanitizer of undefined behaviour, but its assertions check pointers and the library's preconditions.
    sanitizers = os.environ.get(SANITIZERS, "").split(",")
    options.append(f"-Cdebug-assertions={'on' if 'undefined' in sanitizers else 'off'}")
    unstable = [f"-Zsanitizer={name}" for name in sanitizers if name in ("address", "memory", "thread")]
    if unstable:
        options += [*unstable, "-Cunsafe-allow-abi-mismatch=sanitizer"]
    env = {"RUSTC_BOOTSTRAP": "kernel"} if unstable else {}
    call("reference", tools.find("rustc"), *options, "--out-dir", folder, source, env=env)
    standard = rust_standard_library()
    return [folder / "libkernel.rlib", standard, f"-Wl,-rpath,{standard.parent}"]


def build_reference(source: Path, flags: Sequence[str], folder: Path) -> Path:
    """Without optimization, which would only cost time and give the two sides a part in common."""
    units = rust_libraries(source, folder) if source.suffix == ".rs" else [source]
    language = ["-std=c++20", "-lstdc++"] if source.suffix == ".cpp" else []
    program = folder / "reference"
    clang(*units, Path(host_folder().name) / "host.o", *flags, *language, "-lm", "-latomic", "-o", program)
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
