"""support.py SOURCE...: runs each on every target. Its kernel `k` must turn each word x of its buffer into 3x + 1."""

import struct
import sys
from pathlib import Path

from harness.kernel import compile_kernel, launch
from harness.targets import LANGUAGES

THREADS = 4
before = [5, 0, 77, 1 << 30]
for source in map(Path, sys.argv[1:]):
    for target in LANGUAGES:
        folder = Path(f"{source}.{target}").resolve()
        folder.mkdir()
        kernel = compile_kernel(source, "k", (THREADS, 1, 1), target, [], folder)
        (data,) = launch(kernel, [struct.pack(f"<{THREADS}I", *before)], (1, 1, 1), "swiftshader")
        if (after := list(struct.unpack(f"<{THREADS}I", data))) != [3 * x + 1 for x in before]:
            sys.exit(f"{source} as {target} gives {after}")
