"""wide.py FOLDER: a switch and a value with more parts than WGSL promises are split, and still compute the same."""

import re
import struct
import sys
from pathlib import Path

from harness.kernel import compile_kernel, launch

ARMS, SHARED, WORDS, THREADS = 1100, 1500, 1200, 4096
folder = Path(sys.argv[1]).resolve()
folder.mkdir()
own = "".join(f"case {2 * n}: y[i] = {n} + large.words[{n}]; break;\n" for n in range(ARMS))
shared = "".join(f"case {2 * n + 1}: " for n in range(SHARED))
source = folder / "wide.c"
source.write_text(f"""#include <unpoint/gpu.h>
struct Large {{ uint32_t words[{WORDS}]; }};
void k(uint32_t *y, struct Large large) {{
  const uint32_t i = unpoint_global_id(0);
  switch (i) {{ {own} {shared} y[i] = 7; }}
}}""")
kernel = compile_kernel(source, "k", (64, 1, 1), "wgsl", ["-O0"], folder)
text = kernel.shader.read_text()
assert "var<uniform> params: array<vec4u" in text
for indent, body in re.findall(r"^( +)switch .*{\n((?:\1 .*\n)+)", text, re.MULTILINE):
    assert sum(line.count(",") + 1 for line in re.findall(rf"^{indent}  case .*", body, re.MULTILINE)) < 1023
words = struct.pack(f"<{WORDS}I", *range(0, 3 * WORDS, 3))
result, _ = launch(kernel, [bytes(4 * THREADS), words], (THREADS // 64, 1, 1), "swiftshader")
wanted = [7 * (i < 2 * SHARED) if i % 2 else 2 * i * (i < 2 * ARMS) for i in range(THREADS)]
assert list(struct.unpack(f"<{THREADS}I", result)) == wanted
