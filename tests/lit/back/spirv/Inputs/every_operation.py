"""Prints a shader that uses each regular operation of the table on each type that it takes."""

import re
import sys
from pathlib import Path

samples = {
    "Int": {"u8": "7:u8", "u16": "7:u16", "u32": "7", "u64": "4294967297:u64"},
    "Word": {"u32": "7"},
    "Bool": {"bool": "true"},
    "Float": {"f16": "0x3c00:f16", "f32": "1.5", "f64": "1.5:f64"},
}
counts = {"Unary": 1, "Binary": 2, "Compare": 2, "Ternary": 3}

rows = re.findall(r'^OPERATION\(\w+, "(\w+)", (\w+), (?!Derives)', Path(sys.argv[1]).read_text(), re.MULTILINE)
names = [name for name, _ in rows]
approximations = names[names.index("inverse_sqrt") : names.index("pow") + 1]


def takes(name: str, scalar: str) -> bool:
    return not name.startswith("subgroup_") or scalar not in ("f16", "f64")


print("storage @buffer: u32[] binding(0, 0)\nworkgroup @shared: u32")
for scalar in samples["Int"] | samples["Bool"] | samples["Float"]:
    print(f"private @{scalar}: {scalar}")
print("compute @main size(1, 1, 1) {")
for name, shape in rows:
    if shape == "BuiltIn":
        print(f"%{name} = {name} {0 if name.startswith('subgroup_') else 2}\nstore @u32, %{name}")
    elif name == "atomic_fadd":
        print(f"{name} @buffer[0], 1.5")
    elif shape == "AtomicUpdate":
        print(f"{name} @buffer[0], 1\n{name} @buffer[2], 1:u64\n{name} @shared, 1")
    elif match := re.fullmatch("(Int|Word|Bool|Float)(.+)", shape):
        for scalar, value in samples[match[1]].items():
            if (scalar != "f64" or name not in approximations) and takes(name, scalar):
                print(f"%{name}.{scalar} = precise {name}", ", ".join([value] * counts[match[2]]))
                print(f"store @{'bool' if match[2] == 'Compare' else scalar}, %{name}.{scalar}")
print("store_part @buffer[5], 7:u8\nstore_part @buffer[5], 7:u16\n}")
