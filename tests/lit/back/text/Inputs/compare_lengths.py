"""compare_lengths.py OURS PLAIN: fails if the first file has over 1.5 times the lines or characters of the second."""

import sys
from pathlib import Path

ours, plain = (Path(path).read_text() for path in sys.argv[1:])
ratios = len(ours.splitlines()) / len(plain.splitlines()), len(ours) / len(plain)
print("lines {:.2f}, characters {:.2f}".format(*ratios))
sys.exit(max(ratios) > 1.5)
