"""dxc.py LIBRARY SOURCE OUTPUT ARGUMENT...: compiles HLSL with DXC's library, and writes its DXIL as text.

DXC is in no package from its makers, so there is no program to call. Its interfaces are those of `dxcapi.h`.
"""

import ctypes
import sys
import uuid
from ctypes import POINTER, byref, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

COMPILER_CLASS = uuid.UUID("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0").bytes_le
COMPILER_3 = uuid.UUID("228b4687-5a6a-4730-900c-9702b2203f54").bytes_le
RESULT = uuid.UUID("58346cda-dde7-4497-9461-6f87af5e0659").bytes_le
# Methods, by their place after the three of IUnknown.
COMPILE, DISASSEMBLE = 0, 1
GET_STATUS, GET_RESULT, GET_ERRORS = 0, 1, 2
GET_POINTER, GET_SIZE = 0, 1
UTF_8 = 65001


class Buffer(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("size", c_size_t), ("encoding", c_uint32))


def invoke(this: c_void_p, method: int, *arguments: object, gives: Any = c_int32) -> Any:
    table = ctypes.cast(this, POINTER(POINTER(c_void_p))).contents
    return ctypes.CFUNCTYPE(gives, *[c_void_p] * (len(arguments) + 1))(table[3 + method])(this, *arguments)


def blob(result: c_void_p, method: int) -> bytes:
    invoke(result, method, byref(found := c_void_p()))
    return ctypes.string_at(invoke(found, GET_POINTER, gives=c_void_p), invoke(found, GET_SIZE, gives=c_size_t))


def transform(compiler: c_void_p, method: int, data: bytes, encoding: int, *arguments: object) -> bytes:
    invoke(compiler, method, byref(Buffer(data, len(data), encoding)), *arguments, RESULT, byref(result := c_void_p()))
    invoke(result, GET_STATUS, byref(status := c_int32()))
    if status.value:
        sys.exit(blob(result, GET_ERRORS).decode(errors="replace"))
    return blob(result, GET_RESULT)


def main(library: str, source: str, output: str, *arguments: str) -> None:
    ctypes.CDLL(library).DxcCreateInstance(COMPILER_CLASS, COMPILER_3, byref(compiler := c_void_p()))
    words = (ctypes.c_wchar_p * len(arguments))(*arguments)
    container = transform(compiler, COMPILE, Path(source).read_bytes(), UTF_8, words, len(arguments), None)
    Path(output).write_bytes(transform(compiler, DISASSEMBLE, container, 0).rstrip(b"\0"))


if __name__ == "__main__":
    main(*sys.argv[1:])
