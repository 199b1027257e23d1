"""png.py PATH: prints the size and the rows of a PNG file with 8-bit channels."""

import struct
import sys
import zlib
from pathlib import Path

file = Path(sys.argv[1]).read_bytes()
width, height, _, color_type = struct.unpack_from(">IIBB", file, 16)
channels = {0: 1, 4: 2, 2: 3, 6: 4}[color_type]
data = zlib.decompressobj().decompress(file[file.index(b"IDAT") + 4 :])
print(f"{width}x{height}x{channels}")

size = width * channels
above = [0] * (channels + size)
for start in range(0, len(data), size + 1):
    row = [0] * channels
    for x, byte in enumerate(data[start + 1 : start + 1 + size]):
        left, up, corner = row[x], above[x + channels], above[x]
        paeth = min((abs(left + up - corner - near), rank, near) for rank, near in enumerate([left, up, corner]))[2]
        row.append((byte + [0, left, up, (left + up) // 2, paeth][data[start]]) % 256)
    print(*row[channels:])
    above = row
