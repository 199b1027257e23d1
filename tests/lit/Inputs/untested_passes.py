"""untested_passes.py PIPELINE.cpp FOLDER: fails unless each pass of the pipeline has a test of its own in the folder.

A test of a pass names it first to `unpoint pass`. A pass that needs the interface of an entry point, which LLVM IR
lacks, is named to `--print-after` instead.
"""

import re
import sys
from pathlib import Path

pipeline, folder = map(Path, sys.argv[1:])
passes = set(re.findall(r'^ +{(?:\.name = )?"([a-z-]+)",', pipeline.read_text(encoding="utf-8"), re.MULTILINE))
if not passes:
    sys.exit(f"{pipeline} lists no pass")
for test in folder.rglob("*"):
    if test.is_file() and "Inputs" not in test.parts[len(folder.parts) :]:
        passes -= set(
            re.findall(r"RUN: .*?(?:%unpoint pass|--print-after) ([a-z-]+)", test.read_text(encoding="utf-8"))
        )
if passes:
    sys.exit("\n".join(f"the pass '{name}' has no test of its own" for name in sorted(passes)))
