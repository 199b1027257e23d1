"""damage.py UNPOINT FILE STEP: cuts the file short and changes its bytes, at every STEPth place.

Each time the compiler must give a message and exit with 1, or else write what it did for the whole file.
"""

import subprocess
import sys
from pathlib import Path

unpoint, path, step = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
whole, damaged = path.read_bytes(), path.with_stem("damaged")


def compile_(content: bytes) -> subprocess.CompletedProcess[bytes]:
    damaged.write_bytes(content)
    command = [unpoint, "compile", damaged, "--entry", "first", "-o", "-"]
    return subprocess.run(command, capture_output=True, timeout=60, check=False)


expected = compile_(whole).stdout
assert expected
for place in range(0, len(whole), step):
    changed = whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]
    for how, content in [("cut", whole[:place]), ("changed", changed)]:
        done = compile_(content)
        is_harmless = done.returncode == 0 and done.stdout == expected
        if not is_harmless and (done.returncode != 1 or b"error: " not in done.stderr):
            sys.exit(f"{how} at {place}: exit status {done.returncode}: {done.stderr.decode(errors='replace')}")
