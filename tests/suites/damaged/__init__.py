"""Gives the program damaged files, under caps on time and memory. Each seed makes one file.

The program must refuse it with a message and status 1. If the damage left a meaningful file, it may instead go on, and
its shader and reflection must then be valid.
"""

import json
import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random

from harness import metallib, tools
from harness.process import Failure
from harness.suite import Check, Setting, seed_range
from harness.targets import TARGETS, validate_on_dawn

from . import samples
from .mutations import damage_bytes, damage_text

CAPS = ["prlimit", "--cpu=20", f"--data={1 << 30}", "--core=0"]
SECONDS_ON_THE_CLOCK = 300
DATA_KERNELS = """
kernel void buffer(global float *data) {}
kernel void texture(read_only image2d_t data) {}
"""


@dataclass(frozen=True)
class Input:
    extension: str
    content: bytes
    entry: str


def bitcode(random: Random) -> Input:
    return Input(".bc", damage_bytes(samples.program(random.choice(list(samples.PROGRAMS)), False), random), "k")


def text(random: Random) -> Input:
    return Input(".ll", damage_text(samples.program(random.choice(list(samples.PROGRAMS)), True), random), "k")


def air(random: Random) -> Input:
    function = random.choice(samples.metal_modules())
    return Input(".air", damage_bytes(function.module, random), function.name)


def air_text(random: Random) -> Input:
    name, entry = random.choice(samples.METAL_TEXTS)
    return Input(".ll", damage_text(samples.metal_text(name), random), entry)


def container(random: Random) -> Input:
    """The damage is mostly before the modules, where no hash guards."""
    functions = random.sample(samples.metal_modules(), 2)
    file = metallib.library(functions, sizes=random.random() < 0.8)
    if random.random() < 0.3:
        file = metallib.fat([b"machine code", file], wide=random.random() < 0.5)
    end = len(file) if random.random() < 0.2 else file.index(functions[0].module)
    return Input(".metallib", damage_bytes(file[:end], random) + file[end:], functions[0].name)


def rehashed(random: Random) -> Input:
    function = random.choice(samples.metal_modules())
    damaged = replace(function, module=damage_bytes(function.module, random))
    return Input(".metallib", metallib.library([damaged]), function.name)


def array(random: Random) -> Input:
    return Input(".npy", damage_bytes(random.choice(samples.arrays()), random), random.choice(["buffer", "texture"]))


def picture(random: Random) -> Input:
    """Half of them have the right checksums."""
    chunks = random.choice(samples.pictures())
    if random.random() < 0.5:
        return Input(".png", damage_bytes(samples.png(chunks), random), "texture")
    index = random.choice([0, random.randrange(len(chunks) - 1)])
    chunks[index] = (chunks[index][0], damage_bytes(chunks[index][1], random))
    return Input(".png", samples.png(chunks), "texture")


KINDS: list[Callable[[Random], Input]] = [bitcode, text, air, air_text, container, rehashed, array, picture]


def is_accepted(command: Sequence[object], env: dict[str, str] | None = None) -> bool:
    words = [*CAPS, str(tools.BUILD / "unpoint"), *map(str, command)]
    try:
        done = subprocess.run(words, capture_output=True, timeout=SECONDS_ON_THE_CLOCK, env=env, check=False)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]}: it hangs") from None
    messages = done.stderr.decode(errors="replace")
    is_refused = done.returncode == 1 and "error: " in messages and "error: out of memory" not in messages
    if done.returncode and not is_refused:
        raise Failure(f"{command[0]}: exit status {done.returncode}: {messages[:300]}")
    return not is_refused


def check_program(file: Path, entry: str, setting: Setting) -> None:
    target = TARGETS[setting.target]
    shader, reflection = file.with_name(f"shader{target.extension}"), file.with_name("shader.json")
    if not is_accepted(["compile", file, "--entry", entry, "-o", shader, "--reflect", reflection, *setting.flags]):
        return
    try:
        (described,) = json.loads(reflection.read_bytes())["entries"]
    except ValueError as error:
        raise Failure(f"reflect: {error}") from None
    if setting.target == "wgsl":
        validate_on_dawn(shader)
    else:
        target.prepare(shader, described)


def check_data(file: Path, entry: str, setting: Setting) -> None:
    source = file.with_name("kernels.cl")
    source.write_text(DATA_KERNELS)
    command = ["run", source, "--entry", entry, "--threads", 1, "--arg", f"data={file}"]
    is_accepted(command, os.environ | tools.driver_environment(setting.drivers[0]))


def check(seed: int, setting: Setting, folder: Path) -> None:
    made = KINDS[seed % len(KINDS)](Random(seed))
    file = folder / f"damaged{made.extension}"
    file.write_bytes(made.content)
    (check_data if made.extension in (".npy", ".png") else check_program)(file, made.entry, setting)


def tests(items: Sequence[str]) -> list[Check]:
    return [Check(f"{KINDS[seed % len(KINDS)].__name__}/{seed}", partial(check, seed)) for seed in seed_range(items)]
