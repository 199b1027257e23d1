"""Five of hashcat's kernels, unchanged. Each must find the one candidate whose digest Python's hashlib gave it."""

import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import tools
from harness.process import Failure
from harness.suite import Check, Experiment, Setting, Test, compile_only

FOLDER = tools.CACHE / "hashcat"
WORKGROUP_SIZE = 32
# An invocation takes one ending, and tries each beginning in its first four bytes.
ENDINGS = [f"number {number} of the test's words".encode() for number in range(60)]
BEGINNINGS = [b"The ", b"Try ", b"See "]
ENDING, BEGINNING = 41, 2

# Positions among the 25 parameters that all of hashcat's kernels have.
PARAMETERS, WORDS, INNER_WORDS, MATCHES, DIGESTS, MATCH_COUNT, SETTINGS = 25, 0, 3, 14, 15, 19, 24


@dataclass(frozen=True)
class Hash:
    mode: int
    word: str  # how the digest is read, for `struct`
    compared: tuple[int, int, int, int]  # 32-bit words of the digest
    swaps_input: bool = False  # the host gives the candidates as big-endian words


HASHES = {
    "md5": Hash(0, "<I", (0, 3, 2, 1)),
    "sha1": Hash(100, ">I", (3, 4, 2, 1), True),
    "blake2b": Hash(600, "<Q", (1, 0, 3, 2)),
    "sha256": Hash(1400, ">I", (3, 7, 2, 6), True),
    "sha512": Hash(1700, ">Q", (14, 15, 6, 7), True),
}


def little_endian(data: bytes, word: str) -> bytes:
    return b"".join(struct.pack(f"<{word[1]}", number) for (number,) in struct.iter_unpack(word, data))


def arguments_for(kind: Hash, digest: bytes) -> list[bytes]:
    order = ">I" if kind.swaps_input else "<I"
    arguments = [bytes(1024)] * PARAMETERS
    arguments[WORDS] = b"".join(
        little_endian(bytes(4) + ending.ljust(252, b"\0"), order) + struct.pack("<I", 4 + len(ending))
        for ending in ENDINGS
    )
    arguments[INNER_WORDS] = little_endian(b"".join(BEGINNINGS), order)
    arguments[DIGESTS] = little_endian(digest, kind.word)
    # `kernel_param_t`, with `il_cnt`, `digests_cnt` and `gid_max`.
    arguments[SETTINGS] = struct.pack("<24xII24xQ", len(BEGINNINGS), 1, len(ENDINGS))
    return arguments


def judge(results: list[bytes]) -> None:
    found = struct.unpack_from("<I", results[MATCH_COUNT]) + struct.unpack_from("<QI", results[MATCHES])
    if found != (1, ENDING, BEGINNING):
        raise Failure(f"WRONG: the matches, ending and beginning are {found}, not {(1, ENDING, BEGINNING)}")


def prepare(name: str, kind: Hash, _folder: Path) -> Experiment:
    digest = hashlib.new(name, BEGINNINGS[BEGINNING] + ENDINGS[ENDING]).digest()
    macros = {
        "KERNEL_STATIC": 1,
        "INCLUDE_PATH": ".",
        "XM2S(x)": "#x",
        "M2S(x)": "XM2S(x)",
        "DEVICE_TYPE": 4,  # a GPU
        "VECT_SIZE": 1,
        "ATTACK_MODE": 3,
        "DGST_ELEM": len(digest) // 4,
    } | {f"DGST_R{index}": word for index, word in enumerate(kind.compared)}
    flags = ["-w", *(f"-D{macro}={value}" for macro, value in macros.items())]
    kernel = f"m{kind.mode:05}"
    groups = (-(-len(ENDINGS) // WORKGROUP_SIZE), 1, 1)
    source = FOLDER / f"{kernel}_a3-pure.cl"
    size, arguments = (WORKGROUP_SIZE, 1, 1), arguments_for(kind, digest)
    # WebGPU's adapters need not allow 25 buffers, and SwiftShader crashes after minutes of compiling.
    return Experiment(
        source, f"{kernel}_sxx", size, groups, arguments, judge, flags, frozenset(["wgsl", "swiftshader"])
    )


def validate(name: str, setting: Setting, folder: Path) -> None:
    trial = prepare(name, HASHES[name], folder)
    compile_only(trial.source, trial.name, trial.workgroup_size, trial.flags, setting, folder)


def tests(names: Sequence[str]) -> list[Test | Check]:
    """`md5` runs the kernel, and `md5/validate` only compiles and validates it."""
    if not FOLDER.exists():
        raise SystemExit("hashcat's kernels are not installed; run `scripts/setup.sh test`")
    found: list[Test | Check] = [Test(name, partial(prepare, name, kind)) for name, kind in HASHES.items()]
    found += [Check(f"{name}/validate", partial(validate, name)) for name in HASHES]
    return [test for test in found if not names or test.name in names]
