"""Sound files of each kind, to be damaged."""

import random
import struct
import zlib
from functools import cache

from harness import metallib, tools
from harness.process import call

# In tests/cases, with Clang's flags.
PROGRAMS = {
    "basic/workgroup_scan.c": ["-O1"],
    "calls/mutual_recursion.c": ["-O0"],
    "control/function_table.c": ["-O1", "-g"],
    "cpp/virtual_calls.cpp": ["-O1", "-gline-tables-only", "-fno-rtti"],
    "pointers/records_and_vectors.c": ["-O2"],
}
# In tests/lit/front/air, with an entry point.
METAL_TEXTS = [
    ("arguments.ll", "kinds"),
    ("argument_buffers.ll", "k"),
    ("constants.ll", "k"),
    ("stages.ll", "place"),
    ("stages.ll", "paint"),
]
# Apple's own bitcode is of an older form, which takes other paths through LLVM's reader.
MLX_KERNELS = ["arangefloat16", "rmsfloat32", "vv_Addfloat32"]

Chunk = tuple[bytes, bytes]


def assemble(text: bytes) -> bytes:
    return call("assemble", tools.find("llvm-as"), "-o", "-", stdin=text)


@cache
def program(name: str, as_text: bool) -> bytes:
    flags = [*PROGRAMS[name], "-S" if as_text else "-c", "-emit-llvm", "-fdebug-compilation-dir=.", "-I."]
    return call("build", tools.find("clang"), *flags, name, "-o", "-", cwd=tools.ROOT / "tests/cases")


def metal_text(name: str) -> bytes:
    lines = (tools.ROOT / "tests/lit/front/air" / name).read_bytes().splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith(b";"))


@cache
def metal_modules() -> list[metallib.Function]:
    kinds = {"place": "vertex", "paint": "fragment"}
    own = [
        metallib.Function(entry, kinds.get(entry, "kernel"), assemble(metal_text(name))) for name, entry in METAL_TEXTS
    ]
    return own + metallib.kernels(tools.MLX_LIBRARY, MLX_KERNELS)


def npy(description: str, shape: tuple[int, ...], item_bytes: int, fortran: bool = False, version: int = 1) -> bytes:
    header = f"{{'descr': {description}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    for extent in shape:
        item_bytes *= extent
    return b"\x93NUMPY" + bytes([version, 0]) + length + header + bytes(range(item_bytes))


def arrays() -> list[bytes]:
    return [
        npy("'<f4'", (2, 3), 4),
        npy("'>f4'", (2, 2, 3), 4, fortran=True, version=2),
        npy("'|u1'", (3, 2, 4), 1),
        npy("[('at', '<f4', (2,)), ('tag', [('a', '|u1'), ('', '|V3')])]", (2,), 12, version=3),
    ]


def png(chunks: list[Chunk]) -> bytes:
    """Compresses the rows, and gives every chunk its checksum."""
    file = b"\x89PNG\r\n\x1a\n"
    for name, plain in chunks:
        content = name + (zlib.compress(plain) if name == b"IDAT" else plain)
        file += struct.pack(">I", len(content) - len(name)) + content + struct.pack(">I", zlib.crc32(content))
    return file


def pictures() -> list[list[Chunk]]:
    def picture(bits: int, colour_type: int, channels: int, *extras: Chunk) -> list[Chunk]:
        width, height = 8, 5
        rows = b"".join(bytes([y]) + random.Random(y).randbytes(width * channels * bits // 8) for y in range(height))
        header = struct.pack(">2I5B", width, height, bits, colour_type, 0, 0, 0)
        return [(b"IHDR", header), *extras, (b"IDAT", rows), (b"IEND", b"")]

    palette = [(b"PLTE", bytes(range(12))), (b"tRNS", b"\0\x80")]
    return [picture(8, 6, 4), picture(16, 0, 1, (b"tEXt", b"Title\0grey")), picture(2, 3, 1, *palette)]
