"""Prints shader IR that uses each arithmetic operation and atomic update in src/core/operations.def.

Subgroup operations are left out, because naga and glslang would then not be asked. So are derivatives, which no
kernel has, and what only some of the languages have.

Each is applied to loaded values, to awkward constants, and to one of each.
"""

import itertools
import re

from harness import tools

WORDS = ["%word", "0", "33", "0x80000000", "0xffffffff"]
FLOATS = ["%float", "0.0", "-2.0", "3.4028235e38", "0x7fc00000:f32"]
BOOLS = ["%bool", "true"]
OPERANDS = {"Int": WORDS, "Word": WORDS, "Float": FLOATS, "Bool": BOOLS}
ARITY = {"Unary": 1, "Binary": 2, "Compare": 2, "Ternary": 3}
CONVERSIONS = [
    ("utof", "f32"),
    ("stof", "f32"),
    ("bitcast", "f32"),
    ("ftou", "u32"),
    ("ftos", "u32"),
    ("bitcast", "u32"),
]
labels = itertools.count()


def keep(kind: str, operation: str) -> None:
    label = f"%{next(labels)}"
    print(f"  {label}: {kind} = {operation}")
    if kind == "bool":
        keep("u32", f"select {label}, 5, 0")
    else:
        print(f"  store @{'floats' if kind == 'f32' else 'words'}[{next(labels)}], {label}")


print("storage @words: u32[] binding(0, 0)")
print("storage @floats: f32[] binding(0, 1)")
print("storage @counters: u32[] binding(0, 2)")
print("workgroup @counter: u32")
print("compute @everything size(1, 1, 1) {")
print("  %word = load @words[0]\n  %float = load @floats[0]\n  %bool = eq %word, 7")
table = (tools.ROOT / "src/core/operations.def").read_text()
for name, shape in re.findall(r'^OPERATION\(\w+, "(\w+)", (\w+), (?!Converges|Derives)', table, re.MULTILINE):
    if name in ("atomic_fadd", "udot4", "sdot4"):
        continue
    if shape == "AtomicUpdate":
        keep("u32", f"{name} @counters[%word], 1")
        keep("u32", f"{name} @counter, %word")
    elif parts := re.fullmatch(f"({'|'.join(OPERANDS)})({'|'.join(ARITY)})", shape):
        kind = "bool" if parts[2] == "Compare" else {"Float": "f32", "Bool": "bool"}.get(parts[1], "u32")
        for operands in itertools.product(OPERANDS[parts[1]], repeat=ARITY[parts[2]]):
            keep(kind, f"{name} {', '.join(operands)}")
for name, kind in CONVERSIONS:
    for operand in WORDS if kind == "f32" else FLOATS:
        keep(kind, f"{name} {operand}")
print("}")
