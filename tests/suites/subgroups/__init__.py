"""Seeded programs that use subgroup operations under divergent control flow, against a model of lanes in step."""

import math
import random
import struct
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from harness.cpu import compare_words
from harness.process import Failure
from harness.suite import Experiment, Setting, Test, seed_range
from harness.targets import language_of
from harness.tools import subgroup_size

from .statements import Lanes, Subgroup, Writer

GROUPS = 2
WORKGROUP_SIZES = [(64, 1, 1), (128, 1, 1), (75, 1, 1), (6, 5, 2), (8, 8, 1)]
DEMANDED_SIZES = [0, 0, 32, 32, 32, 16, 4]

# The software drivers keep lanes together without being asked to, so they lack the quirk `divergence`.
NATIVE = (
    "--features=subgroups",
    "--quirks=loop_exits,unsigned_to_float,level_offsets,deep_nesting,subgroup_barriers,wrapping_counters,whole_doubles",
)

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
        sizes = (
            {drivers[0]: [32, 64]}
            if language_of(target) == "msl"
            else {driver: [subgroup_size(driver)] for driver in drivers}
        )
        found.append(Setting(target, tuple(flags), tuple(sizes)))
        if any_width:
            found.append(Setting(target, (*flags, *NATIVE), tuple(sizes)))
        found += [
            Setting(target, (*flags, *NATIVE, f"--subgroup-size={size}"), (driver,))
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
    rows = list(struct.iter_unpack("<3I", buffers[0]))
    found, expected = [], []
    for group, inputs in enumerate(words):
        invocations = list(zip(rows[group * len(inputs) :], inputs, strict=False))
        if not demanded:  # then the device chooses who is in which lane
            invocations.sort(key=lambda invocation: invocation[0][1])
        found += [word for row, _ in invocations for word in row]
        expected += model(functions, [word for _, word in invocations], size, group)
    compare_words(*([struct.pack(f"<{len(it)}I", *it)] for it in (found, expected)))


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
