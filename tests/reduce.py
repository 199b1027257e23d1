#!/usr/bin/env python3
"""Shrinks a failing program of the suite `fuzz` or `gradients` by leaving out statements, and prints what remains.

Without a failure to keep, it prints the whole program.
"""

import argparse
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import tools
from harness.process import Failure
from harness.suite import Check, Setting, Test, run_test
from harness.targets import TARGETS
from suites import fuzz
from suites.derivatives import case, generator


@dataclass(frozen=True)
class Subject:
    """One seed's program. Both functions take the statements to leave out."""

    statement_count: int
    text: Callable[[Set[int]], str]
    test: Callable[[Set[int]], Test | Check]


def fuzz_program(seed: int) -> Subject:
    return Subject(
        fuzz.generate(seed).style.statement_count,
        lambda omitted: fuzz.generate(seed, omitted).text,
        lambda omitted: Test("", partial(fuzz.prepare, seed, omitted=omitted)),
    )


def smooth_program(seed: int) -> Subject:
    return Subject(
        generator.Program(seed).statement_count,
        lambda omitted: generator.Program(seed, omitted).text,
        lambda omitted: Check("", partial(generator.run, seed, case.FIRST_ORDER, omitted=omitted)),
    )


SUITES = {"fuzz": fuzz_program, "gradients": smooth_program}


def failure_of(test: Test | Check, setting: Setting) -> str:
    with tempfile.TemporaryDirectory(prefix="unpoint-reduce-") as folder:
        try:
            run_test(test, [setting], Path(folder))
        except Failure as failure:
            return str(failure)
    return ""


def kind_of(failure: str) -> list[str]:
    """The step that failed, and the exit status if there is one."""
    return re.findall(r"^\[.*?\] \w+(?:: exit status -?\d+)?", failure)


def reduce(subject: Subject, setting: Setting) -> set[int]:
    omitted: set[int] = set()
    failure = failure_of(subject.test(omitted), setting)
    # A compound statement is numbered after its parts, so going backwards tries the large ones first.
    for statement in range(subject.statement_count, 0, -1) if failure else []:
        fewer = omitted | {statement}
        if subject.text(fewer) == subject.text(omitted):
            continue
        if kind_of(result := failure_of(subject.test(fewer), setting)) == kind_of(failure):
            omitted, failure = fewer, result
    print(failure or "The program passes.", file=sys.stderr)
    return omitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--suite", choices=SUITES, default="fuzz")
    parser.add_argument("--target", choices=TARGETS, default="spirv")
    parser.add_argument("--driver", default=min(tools.drivers(), default="swiftshader"))
    parser.add_argument("--flags", default="", help="for the compiler, as in --flags=-O0")
    options = parser.parse_args()
    setting = Setting(options.target, tuple(shlex.split(options.flags)), (options.driver,))
    subject = SUITES[options.suite](options.seed)
    print(subject.text(reduce(subject, setting)), end="")


if __name__ == "__main__":
    main()
