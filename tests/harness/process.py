"""Runs outside programs, and turns their failures into a test's."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path


class Failure(Exception):
    """A test did not pass. The message starts with the step at which it stopped."""


class Timeout(Failure):
    pass


class Skip(Exception):
    """A test has nothing to compare with, or cannot run here."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)


# Why parts of the current test were left out. Each reason is counted as a skipped test.
omissions: ContextVar[list[str]] = ContextVar("omissions")


def omit(reason: str) -> None:
    omissions.get([]).append(reason)


def require(program: str) -> None:
    if not shutil.which(program):
        raise Skip(f"{program} is not installed")


def call(
    step: str,
    *command: object,
    stdin: bytes = b"",
    timeout: float = 300,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> bytes:
    """Returns the program's standard output. `env` adds to the environment."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, input=stdin, capture_output=True, timeout=timeout, cwd=cwd, env={**os.environ, **(env or {})}
        )
    except subprocess.TimeoutExpired:
        raise Timeout(f"{step}: still running after {timeout:g} s") from None
    except OSError as error:
        raise Failure(f"{step}: {error}") from None
    if done.returncode:
        lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        first = next((n for n, line in enumerate(lines) if "error" in line.lower()), 0)
        excerpt = "\n    ".join(line[:200] for line in lines[first : first + 3])
        raise Failure(f"{step}: exit status {done.returncode}: {excerpt}")
    return done.stdout
