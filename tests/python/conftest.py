import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import unpoint

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cuda():
    return lambda source, **more: unpoint.load(source=source, language="cuda", **more)


@pytest.fixture(scope="session")
def cpp():
    return lambda source, **more: unpoint.load(source="#include <unpoint/gpu.h>\n" + source, language="c++", **more)


@pytest.fixture(scope="session")
def saxpy():
    return unpoint.load(ROOT / "examples/python/saxpy.cu").saxpy


@pytest.fixture(scope="session")
def on_lavapipe():
    if "llvmpipe" not in unpoint.default_device().name:
        pytest.skip("needs lavapipe")


@pytest.fixture
def run_python():
    """In a process of its own, from the checkout."""

    def run(*words, env=None):
        command = [sys.executable, *([*words] if words[0].endswith(".py") else ["-c", textwrap.dedent(words[0])])]
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=240)

    return run
