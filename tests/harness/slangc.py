"""slangc.py ARGUMENT...: Slang's command-line compiler, from the library inside `slangpy`, which ships no program."""

import ctypes
import importlib.metadata
import sys
from pathlib import Path

files = importlib.metadata.files("slangpy") or []
slang = ctypes.CDLL(next(str(file.locate()) for file in files if file.name.startswith("libslang-compiler")))
slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = ctypes.c_void_p
slang.spGetEntryPointCode.restype = ctypes.c_void_p
slang.spGetDiagnosticOutput.restype = ctypes.c_char_p

arguments = [argument.encode() for argument in sys.argv[1:]]
request = ctypes.c_void_p(slang.spCreateCompileRequest(ctypes.c_void_p(slang.spCreateSession(None))))
argv = (ctypes.c_char_p * len(arguments))(*arguments)
if slang.spProcessCommandLineArguments(request, argv, len(arguments)) < 0 or slang.spCompile(request) < 0:
    sys.exit(slang.spGetDiagnosticOutput(request).decode())

# The library takes -o, but leaves the writing to its caller.
if "-o" in sys.argv:
    size = ctypes.c_size_t()
    code = slang.spGetEntryPointCode(request, 0, ctypes.byref(size))
    Path(sys.argv[sys.argv.index("-o") + 1]).write_bytes(ctypes.string_at(code, size.value))
