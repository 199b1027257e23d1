#!/usr/bin/env python3
"""Shrinks a failing program of `compare.py fuzz` by leaving out statements, and prints what remains.

Without a failure to keep, it prints the whole program.
"""

import argparse
import re
import shlex
import sys
import tempfile
from collections.abc import Set
from functools import partial
from pathlib import Path

from harness import fuzz, tools
from harness.fuzz.program import Program
from harness.process import Failure
from harness.suite import Setting, Test, run_test
from harness.targets import TARGETS


def failure_of(seed: int, omitted: Set[int], setting: Setting) -> str:
    with tempfile.TemporaryDirectory(prefix="unpoint-reduce-") as folder:
        try:
            run_test(Test("", partial(fuzz.prepare, seed, omitted=omitted)), [setting], Path(folder))
        except Failure as failure:
            return str(failure)
    return ""


def kind_of(failure: str) -> list[str]:
    """The step that failed, and the exit status if there is one."""
    return re.findall(r"^\[.*?\] \w+(?:: exit status -?\d+)?", failure)


def reduce(seed: int, setting: Setting) -> set[int]:
    omitted: set[int] = set()
    failure = failure_of(seed, omitted, setting)
    # A compound statement is numbered after its parts, so going backwards tries the large ones first.
    for statement in range(Program(seed).style.statement_count, 0, -1) if failure else []:
        fewer = omitted | {statement}
        if Program(seed, fewer).text == Program(seed, omitted).text:
            continue
        if kind_of(result := failure_of(seed, fewer, setting)) == kind_of(failure):
            omitted, failure = fewer, result
    print(failure or "The program passes.", file=sys.stderr)
    return omitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--target", choices=TARGETS, default="spirv")
    parser.add_argument("--driver", default=min(tools.drivers(), default="swiftshader"))
    parser.add_argument("--flags", default="", help="for the compiler, as in --flags=-O0")
    options = parser.parse_args()
    setting = Setting(options.target, tuple(shlex.split(options.flags)), (options.driver,))
    print(Program(options.seed, reduce(options.seed, setting)).text, end="")


if __name__ == "__main__":
    main()
