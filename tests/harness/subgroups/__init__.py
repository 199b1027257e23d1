"""Seeded programs that use subgroup operations under divergent control flow, against a model of lanes in step."""

import math
import random
import struct
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..cpu import compare_words
from ..process import Failure
from ..suite import Experiment, Setting, Test, seed_range
from ..tools import subgroup_size
from .statements import Lanes, Subgroup, Writer

GROUPS = 2
WORKGROUP_SIZES = [(64, 1, 1), (128, 1, 1), (75, 1, 1), (6, 5, 2)]
DEMANDED_SIZES = [0, 0, 32, 32, 32, 16, 4]

KERNEL = """{demand} void k(uint32_t *out, const uint32_t *in) {{
  const uint32_t i = unpoint_group_id(0) * {invocations} + unpoint_local_index();
  out[3 * i] = unpoint_subgroup_size();
  out[3 * i + 1] = unpoint_subgroup_count() << 16 | unpoint_subgroup_id() << 8 | unpoint_subgroup_lane();
  if (in[i] % 13 == 0) return;
  uint32_t a = first_half(in[i]);
  unpoint_barrier();
  out[3 * i + 2] = second_half(a);
}}
"""
Function = Callable[[Subgroup, Lanes], Lanes]


def settings(targets: Sequence[str], drivers: Sequence[str], any_width: bool, flags: Sequence[str]) -> list[Setting]:
    """Through memory, with subgroups of any width, and with those of a stated one. MSL's stand-in has any width."""
    found = []
    for target in targets:
        sizes = {drivers[0]: [32, 64]} if target == "msl" else {driver: [subgroup_size(driver)] for driver in drivers}
        found.append(Setting(target, tuple(flags), tuple(sizes)))
        if any_width:
            found.append(Setting(target, (*flags, "--features=subgroups"), tuple(sizes)))
        found += [
            Setting(target, (*flags, "--features=subgroups", f"--subgroup-size={size}"), (driver,))
            for driver in sizes
            for size in sizes[driver]
        ]
    return found


def model(functions: list[Function], words: Sequence[int], size: int, group: int) -> list[int]:
    """What one workgroup writes."""
    out = []
    for number, start in enumerate(range(0, len(words), size)):
        subgroup = Subgroup(dict(enumerate(words[start : start + size])), size, number, group)
        lanes = {lane for lane, word in subgroup.words.items() if word % 13}
        for function in functions:
            function(subgroup, lanes)
        for lane, word in subgroup.words.items():
            out += [size, math.ceil(len(words) / size) << 16 | number << 8 | lane, word if lane in lanes else 0]
    return out


def judge(functions: list[Function], words: list[list[int]], demanded: int, buffers: list[bytes]) -> None:
    (size,) = struct.unpack_from("<I", buffers[0])
    if size not in ([demanded] if demanded else [4, 8, 16, 32, 64]):
        raise Failure(f"WRONG: subgroups have {size} lanes")
    expected = [word for group, inputs in enumerate(words) for word in model(functions, inputs, size, group)]
    compare_words(buffers[:1], [struct.pack(f"<{len(expected)}I", *expected)])


def prepare(seed: int, folder: Path) -> Experiment:
    generator = random.Random(seed)
    size, demanded = generator.choice(WORKGROUP_SIZES), generator.choice(DEMANDED_SIZES)
    writer = Writer(generator)
    functions = [writer.function(name, writer.block(2, False, 3)) for name in ("first_half", "second_half")]
    invocations = math.prod(size)
    kernel = KERNEL.format(demand=f"UNPOINT_SUBGROUP_SIZE({demanded})" if demanded else "", invocations=invocations)
    source = folder / ("subgroups.cpp" if seed % 3 == 0 else "subgroups.c")
    source.write_text("\n".join([*writer.definitions, kernel]))

    words = [[generator.getrandbits(32) for _ in range(invocations)] for _ in range(GROUPS)]
    data = b"".join(struct.pack(f"<{invocations}I", *inputs) for inputs in words)
    buffers = [bytes(3 * len(data)), data]
    return Experiment(source, "k", size, (GROUPS, 1, 1), buffers, partial(judge, functions, words, demanded))


def tests(items: Sequence[str]) -> list[Test]:
    return [Test(f"subgroups {seed}", partial(prepare, seed)) for seed in seed_range(items)]
