"""busy_array.py COUNT: prints a shader that indexes an array of 16 words so many times."""

import sys

print("private @array: u32[16]\ncompute @main size(1, 1, 1) {\n%index = global_id 0")
print("store @array[%index], 1\n" * int(sys.argv[1]), "}")
