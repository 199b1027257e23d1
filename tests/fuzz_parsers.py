#!/usr/bin/env python3
"""Runs the libFuzzer targets of tests/fuzzers side by side, from sound samples. `make fuzzers` builds them first.

What each has learnt stays in build/fuzzers/NAME.corpus, its output in NAME.log, and an input that fails in NAME-*.
"""

import argparse
import re
import struct
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness import metallib, tools
from suites.damaged import samples

FOLDER = tools.BUILD / "fuzzers"


def libraries() -> list[bytes]:
    functions = [metallib.Function("one", "kernel", b"first"), metallib.Function("two", "vertex", b"second")]
    plain, old = metallib.library(functions), metallib.library(functions, sizes=False)
    module = samples.assemble(b'target triple = "air64-apple-macosx14.0.0"')
    return [plain, old, metallib.fat([b"code", plain]), metallib.fat([old], wide=True), module]


def strings() -> list[bytes]:
    """For each parser of strings.cpp, in its order."""
    record = struct.pack("<2IdI4s4B", 1, 42, 0.5, 2, b"hi", 1, 2, 3, 0)
    texts = [
        [b"linear,mipmap_linear,repeat_x,anisotropy=4,min_level=1,max_level=2.5", b"pixels,border,white,less_equal"],
        [b"rgba8unorm-srgb", b"rg16float", b"depth32float"],
        [b"true", b"-128", b"0xff", b"1.5e-3", b"0x1p-1", b"-inf"],
        [b"packed_half3", b"float4x3", b"array<depth2d_ms_array<float, read_write>, 2>"],
        [b"%-5d %.3f %s %v3hhx%%\0" + record, b"\0" + struct.pack("<2I12s2fq", 2, 12, b"%v2hlg %#llo", 1, 2, 3)],
    ]
    return [bytes([parser]) + text for parser, group in enumerate(texts) for text in group]


SAMPLES: dict[str, Callable[[], list[bytes]]] = {
    "metallib": libraries,
    "npy": samples.arrays,
    "shader_ir": lambda: [path.read_bytes() for path in sorted((tools.ROOT / "tests/lit").rglob("*.sir"))],
    "strings": strings,
}


def fuzz(name: str, seconds: int) -> bool:
    corpus, log = FOLDER / f"{name}.corpus", FOLDER / f"{name}.log"
    corpus.mkdir(exist_ok=True)
    for number, sample in enumerate(SAMPLES[name]()):
        (corpus / f"sample{number}").write_bytes(sample)
    limits = [f"-max_total_time={seconds}", "-max_len=4096", "-timeout=60", "-malloc_limit_mb=256"]
    with log.open("w") as output:
        command = [str(FOLDER / name), str(corpus), *limits, f"-artifact_prefix={FOLDER / name}-"]
        subprocess.run(command, stderr=output, check=False)
    done = re.search(r"^Done (\d+) runs in (\d+) second", log.read_text(errors="replace"), re.MULTILINE)
    print(
        f"{name}: {int(done[1]):,} inputs in {done[2]} s, clean" if done else f"{name}: failed; see {log}", flush=True
    )
    return bool(done)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=SAMPLES, action="append", help="may repeat")
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    with ThreadPoolExecutor(len(SAMPLES)) as pool:
        verdicts = list(pool.map(lambda name: fuzz(name, options.seconds), options.only or SAMPLES))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
