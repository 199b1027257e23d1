"""Runs kernels of MLX's Metal library, as Apple's compiler built them, and compares their answers with NumPy's."""

import math
import pickle
import re
import struct
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from harness import tools
from harness.process import Failure, call
from harness.suite import Experiment, Test

REFERENCE = Path(__file__).with_name("reference.py")
SWIFTSHADER_INVOCATIONS = 256


def judge(case: dict[str, Any], buffers: list[bytes]) -> None:
    expected = case["expected"]
    results = struct.unpack(f"<{len(expected)}{case['format']}", buffers[case["output"]])
    allowed = case["tolerance"] * max(map(abs, expected))
    wrong = [index for index, want in enumerate(expected) if not abs(results[index] - want) <= allowed]
    if wrong:
        first = wrong[0]
        raise Failure(f"WRONG: element {first} is {results[first]}, not {expected[first]} ({len(wrong)} are off)")


def prepare(name: str, _folder: Path) -> Experiment:
    case = pickle.loads(call("reference", tools.NUMPY_PYTHON, REFERENCE, name))
    size, threads = case["workgroup_size"], case["threads"]
    x, y, z = (math.ceil(count / extent) for count, extent in zip(threads, size, strict=True))
    trial = Experiment(tools.MLX_LIBRARY, case["kernel"], size, (x, y, z), case["arguments"], partial(judge, case))
    trial.flags = [f"--constant={constant}={str(value).lower()}" for constant, value in case["constants"].items()]
    if any(count % extent for count, extent in zip(threads, size, strict=True)):
        trial.flags.append("--exact-grid")
        trial.threads = threads
    if math.prod(size) > SWIFTSHADER_INVOCATIONS:
        trial.excluded = frozenset({"swiftshader"})
    return trial


def tests(patterns: Sequence[str]) -> list[Test]:
    if not tools.MLX_LIBRARY.exists() or not tools.NUMPY_PYTHON.exists():
        raise SystemExit("MLX or NumPy is not installed; run `scripts/setup.sh test`")
    names = call("reference", tools.NUMPY_PYTHON, REFERENCE).decode().split()
    return [Test(name, partial(prepare, name)) for name in names if re.search("|".join(patterns), name)]
