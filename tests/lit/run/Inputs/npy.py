"""npy.py write PATH TYPE SHAPE NUMBER... | npy.py show PATH: .npy files without NumPy.

`write-2F` writes version 2 of the format, and calls the numbers' order Fortran's.
`npy.py records PATH NAME:TYPE:COUNT,... NUMBER...` writes an array of records.
"""

import ast
import struct
import sys
from pathlib import Path

CODES = {"u1": "B", "i2": "h", "u4": "I", "i4": "i", "f4": "f", "f8": "d"}

command, path, *rest = sys.argv[1:]
if command == "records":
    members = [(name, descr, (int(count),)) for name, descr, count in (it.split(":") for it in rest[0].split(","))]
    layout = "".join(CODES[descr[1:]] * count for _, descr, (count,) in members)
    count = len(rest[1:]) // len(layout)
    header = f"{{'descr': {members}, 'fortran_order': False, 'shape': ({count},)}}\n".encode()
    data = struct.pack("<" + layout * count, *map(ast.literal_eval, rest[1:]))
    Path(path).write_bytes(b"\x93NUMPY" + struct.pack("<BxH", 1, len(header)) + header + data)
elif command.startswith("write"):
    version, order = command.removeprefix("write-") if "-" in command else "1C"
    descr, shape, *numbers = rest
    header = f"{{'descr': '{descr}', 'fortran_order': {order == 'F'}, 'shape': ({shape},)}}\n".encode()
    data = struct.pack(f"{descr[0]}{len(numbers)}{CODES[descr[1:]]}", *map(ast.literal_eval, numbers))
    prefix = struct.pack("<BxH" if version == "1" else "<BxI", int(version), len(header))
    Path(path).write_bytes(b"\x93NUMPY" + prefix + header + data)
else:
    file = Path(path).read_bytes()
    start = 10 + struct.unpack_from("<H", file, 8)[0]
    header = ast.literal_eval(file[10:start].decode())
    numbers = [number for (number,) in struct.iter_unpack("<" + CODES[header["descr"][1:]], file[start:])]
    print(header["descr"], header["shape"], *numbers)
