"""write_metallib.py OUT [--fat|--wide|--old]... NAME:KIND:FILE.ll...: assembles the files into a Metal library."""

import struct
import subprocess
import sys
from pathlib import Path

from harness import metallib


def module(path: str) -> bytes:
    bitcode = subprocess.run(["llvm-as", path, "-o", "-"], check=True, capture_output=True).stdout
    wrapper = struct.pack("<5I", 0x0B17C0DE, 0, 20, len(bitcode), 0xFFFFFFFF)
    return wrapper + bitcode if bitcode.startswith(b"BC") else bitcode


out, *words = sys.argv[1:]
rows = [word.split(":", 2) for word in words if not word.startswith("--")]
content = metallib.library(
    [metallib.Function(name, kind, module(path)) for name, kind, path in rows], "--old" not in words
)
if "--fat" in words:
    content = metallib.fat([b"machine code", content], "--wide" in words)
Path(out).write_bytes(content)
