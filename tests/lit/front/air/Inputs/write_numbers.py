"""write_numbers.py FILE CODE COUNT: writes 0, 1, 2... as numbers of the type that `struct` knows by CODE."""

import struct
import sys
from pathlib import Path

path, code, count = sys.argv[1:]
Path(path).write_bytes(struct.pack(f"<{count}{code}", *range(int(count))))
