"""Writes and lists Metal libraries, independently of the compiler's reader."""

import hashlib
import mmap
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HEADER_BYTES = 88
TYPES = {"vertex": 0, "fragment": 1, "kernel": 2, "visible": 4, "intersection": 6, "mesh": 7, "object": 8}


@dataclass(frozen=True)
class Function:
    name: str
    kind: str
    module: bytes


def tag(name: bytes, payload: bytes) -> bytes:
    return name + struct.pack("<H", len(payload)) + payload


def library(functions: Sequence[Function], sizes: bool = True) -> bytes:
    """Functions with the same module share it. Old libraries give no `sizes`."""
    offsets: dict[bytes, int] = {}
    records = bitcode = b""
    for function in functions:
        if function.module not in offsets:
            offsets[function.module] = len(bitcode)
            bitcode += function.module
        tags = tag(b"NAME", function.name.encode() + b"\0") + tag(b"TYPE", bytes([TYPES[function.kind]]))
        tags += tag(b"HASH", hashlib.sha256(function.module).digest())
        tags += tag(b"MDSZ", struct.pack("<Q", len(function.module))) if sizes else b""
        tags += tag(b"OFFT", struct.pack("<3Q", 0, 0, offsets[function.module]))
        tags += tag(b"VERS", struct.pack("<4H", 2, 6, 3, 1)) + b"ENDT"
        records += struct.pack("<I", 4 + len(tags)) + tags
    start = HEADER_BYTES + 4 + len(records)
    sections = [HEADER_BYTES, len(records), start, 0, start, 0, start, len(bitcode)]
    header = b"MTLB" + struct.pack("<3H2B2H9Q", 0x8001, 2, 7, 0, 0x81, 14, 0, start + len(bitcode), *sections)
    return header + struct.pack("<I", len(functions)) + records + bitcode


def fat(slices: Sequence[bytes], wide: bool = False) -> bytes:
    row = struct.Struct(">2I2Q2I" if wide else ">5I")
    header = struct.pack(">2I", 0xCAFEBABF if wide else 0xCBFEBABE, len(slices))
    offset = len(header) + row.size * len(slices)
    for content in slices:
        processor = 0x01000017 if content.startswith(b"MTLB") else 0x01000013
        header += row.pack(processor, 0, offset, len(content), *([0, 0] if wide else [0]))
        offset += len(content)
    return header + b"".join(slices)


def records(data: mmap.mmap) -> Iterator[dict[bytes, bytes]]:
    """The tags of each function of a library that is not fat."""
    (position,) = struct.unpack_from("<Q", data, 24)
    (count,) = struct.unpack_from("<I", data, position)
    position += 4
    for _ in range(count):
        tags, at = {}, position + 4
        while (name := data[at : at + 4]) != b"ENDT":
            (length,) = struct.unpack_from("<H", data, at + 4)
            tags[name] = data[at + 6 : at + 6 + length]
            at += 6 + length
        yield tags
        position += struct.unpack_from("<I", data, position)[0]


def function_names(path: Path) -> list[str]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return [tags[b"NAME"][:-1].decode() for tags in records(data)]


def kernels(path: Path, names: Sequence[str]) -> list[Function]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        (section,) = struct.unpack_from("<Q", data, 72)
        tags_of = {tags[b"NAME"][:-1].decode(): tags for tags in records(data)}
        found = []
        for name in names:
            offset, size = struct.unpack("<16x2Q", tags_of[name][b"OFFT"] + tags_of[name][b"MDSZ"])
            found.append(Function(name, "kernel", data[section + offset : section + offset + size]))
        return found
