"""Piglit's OpenCL program tests. Each file carries its own arguments and expected values, in an INI-like header."""

import json
import math
import re
import shlex
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness import tools
from harness.kernel import Size
from harness.process import Failure, Skip, call
from harness.suite import Experiment, Test
from harness.texture_arguments import Sampler, State, Texture

FOLDER = tools.CACHE / "piglit"
EXCLUSIONS = Path(__file__).with_name("piglit_exclusions.txt")
# Tests with these keys need one vendor's device.
UNSUPPORTED_KEYS = {"device_regex", "expect_test_fail"}
STRUCT_CODES = {"char": "b", "short": "h", "int": "i", "long": "q", "half": "e", "float": "f", "double": "d"}
IMAGE_FORMATS = {"RGBA FLOAT": "rgba32float", "RGBA SIGNED_INT8": "rgba8sint", "RGBA UNSIGNED_INT8": "rgba8uint"}
ADDRESSES = {"NONE": "unchecked", "CLAMP_TO_EDGE": "edge", "CLAMP": "border", "REPEAT": "repeat"}

Section = dict[str, list[str]]


def sections(path: Path) -> Iterator[Section]:
    """Each [test], with the keys of [config] filled in."""
    text = path.read_text(errors="replace")
    if path.suffix == ".cl":
        text = text.partition("/*!")[2].partition("!*/")[0]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text))
    parts: list[Section] = []
    for part in text.split("[test]"):
        parts.append({})
        for key, value in re.findall(r"^\s*(\w+)\s*:(.*)", part, re.MULTILINE):
            parts[-1].setdefault(key, []).append(value.strip())
    return (parts[0] | test for test in parts[1:])


@dataclass
class Values:
    """One `arg_in` or `arg_out`: INDEX [buffer] TYPE[LENGTH] [repeat] VALUE... [tolerance AMOUNT [ulp]]"""

    index: int
    code: str
    size: int
    items: dict[int, bytes] | None  # by byte offset; None for a null buffer
    tolerance: list[str]
    as_argument: Callable[[bytes], bytes] = bytes

    def encoded(self) -> bytes:
        data = bytearray(self.size)
        for offset, item in (self.items or {}).items():
            data[offset : offset + len(item)] = item
        return self.as_argument(bytes(data))


def encode_number(word: str, code: str) -> bytes:
    hexadecimal = "x" in word.lower()
    if code not in "efd":
        width = struct.calcsize(code)
        return (int(word, 16 if hexadecimal else 10) % (1 << 8 * width)).to_bytes(width, "little")
    number = float.fromhex(word) if hexadecimal else float(word)
    try:
        return struct.pack(f"<{code}", number)
    except OverflowError:
        return struct.pack(f"<{code}", number * math.inf)


def parse_values(line: str) -> Values:
    line, _, tolerance = line.partition("tolerance")
    index, spelling, *words = (word for word in line.split() if word.lower() not in ("buffer", "repeat", "\\"))
    match = re.fullmatch(r"(u?)([a-z]+)(\d*)(?:\[(\d+)\])?", spelling)
    if not match or match[2] not in STRUCT_CODES:
        raise Failure(f"read: unknown type {spelling}")
    code = STRUCT_CODES[match[2]].upper() if match[1] else STRUCT_CODES[match[2]]
    lanes, length, width = int(match[3] or 1), int(match[4] or 1), struct.calcsize(code)
    stride = width * (4 if lanes == 3 else lanes)
    offsets = [element * stride + lane * width for element in range(length) for lane in range(lanes)]
    items = None
    if words != ["NULL"]:
        items = {offset: encode_number(words[n % len(words)], code) for n, offset in enumerate(offsets)}
    return Values(int(index), code, length * stride, items, tolerance.split())


def parse_argument(line: str) -> Values:
    """Also INDEX image TYPE VALUE... (image_KEY WORD)..., and INDEX sampler (KEY WORD)..."""
    index, kind, *words = line.replace("\\", " ").split()
    if kind not in ("image", "sampler"):
        return parse_values(line)
    start = words.index("image_type") if kind == "image" else 0
    keys = dict(zip(words[start::2], words[start + 1 :: 2], strict=True))
    if kind == "sampler":
        address, mode = ADDRESSES[keys["addressing_mode"]], keys["filter_mode"].lower()
        state = State((address, address, address), mode, mode, pixels=keys["normalized_coords"] == "0")
        return Values(int(index), "I", 0, {}, [], lambda _: Sampler.of(state))
    size = (int(keys["image_width"]), int(keys["image_height"]), 1)
    format = IMAGE_FORMATS[f"{keys['image_channel_order']} {keys['image_channel_data_type']}"]
    texels = parse_values(f"{index} {words[0]}[{size[0] * size[1]}] {' '.join(words[1:start])}")
    return replace(texels, as_argument=lambda data: Texture.of(data, format, size))


def flags_for_absent(absent: list[Values], source: Path, kernel: str, flags: list[str]) -> list[str]:
    """An argument without data is workgroup memory of that size if the kernel says `local`, and otherwise null."""
    described = call("inspect", tools.BUILD / "unpoint", "inspect", source, "--json", "--entry", kernel, *flags)
    kinds = [argument["kind"] for argument in json.loads(described)["entries"][0]["args"]]
    return [f"--local={a.index}={a.size}" if kinds[a.index] == "workgroup" else f"--null={a.index}" for a in absent]


def close_enough(got: bytes, want: bytes, values: Values) -> bool:
    (x,), (y,) = struct.unpack(f"<{values.code}", got), struct.unpack(f"<{values.code}", want)
    if x == y or (math.isnan(x) and math.isnan(y)):
        return True
    if "ulp" in values.tolerance:
        x, y = int.from_bytes(got, "little"), int.from_bytes(want, "little")
    return bool(values.tolerance and abs(x - y) <= float(values.tolerance[0]))


def judge(outputs: Sequence[Values], results: list[bytes]) -> None:
    for values in outputs:
        for offset, want in (values.items or {}).items():
            got = results[values.index][offset : offset + len(want)]
            if not close_enough(got, want, values):
                (x,), (y,) = struct.unpack(f"<{values.code}", got), struct.unpack(f"<{values.code}", want)
                raise Failure(f"WRONG: argument {values.index} has {x} at byte {offset}, not {y}")


def extent(section: Section, key: str, least: int = 1) -> Size:
    dimensions = int(section.get("dimensions", ["1"])[0])
    x, y, z, *_ = [max(int(word), least) for word in section.get(key, [""])[0].split()[:dimensions]] + [least] * 3
    return x, y, z


def prepare(path: Path, section: Section, folder: Path) -> Experiment:
    if UNSUPPORTED_KEYS & section.keys():
        raise Skip("the test has a key that this runner does not read")
    source = path
    if "program_source_file" in section:
        source = folder / "program.cl"
        source.write_bytes((path.parent / section["program_source_file"][0]).read_bytes())
    inputs = [parse_argument(line) for line in section.get("arg_in", [])]
    outputs = [parse_argument(line) for line in section["arg_out"]]
    arguments = {out.index: out.as_argument(bytes(out.size)) for out in outputs} | {
        arg.index: arg.encoded() for arg in inputs
    }

    flags = shlex.split(section.get("build_options", [""])[0])
    images = {index: image for index, image in arguments.items() if isinstance(image, Texture)}
    flags += [f"--format={index}={image.format}" for index, image in images.items()]
    if int(section.get("clc_version_min", ["10"])[0]) >= 20:
        flags.append("-cl-std=CL2.0")
    if absent := [values for values in inputs if values.items is None]:
        flags += flags_for_absent(absent, source, section["kernel_name"][0], flags)
    local = extent(section, "local_size")
    offset = extent(section, "global_offset", 0)
    x, y, z = (threads // size for threads, size in zip(extent(section, "global_size"), local, strict=True))
    if any(offset):
        flags.append("--global-offset")
    ordered = [arguments[index] for index in sorted(arguments)]
    verdict = partial(judge, outputs)
    trial = Experiment(source, section["kernel_name"][0], local, (x, y, z), ordered, verdict, flags, offset=offset)
    trial.dimensions = int(section.get("dimensions", ["1"])[0])
    return trial


def tests(patterns: Sequence[str]) -> list[Test]:
    """Those whose name, such as `calls.cl#3`, matches one of the regular expressions."""
    if not FOLDER.exists():
        raise SystemExit("Piglit is not installed; run `scripts/setup.sh test`")
    excluded = [line for line in EXCLUSIONS.read_text().splitlines() if line and not line.startswith("# ")]
    files = [*(FOLDER / "tests/cl/program/execute").rglob("*"), *(FOLDER / "generated_tests/cl").rglob("*")]
    found = [
        Test(f"{path.name}#{number}", partial(prepare, path, section))
        for path in sorted(files)
        if path.suffix in (".cl", ".program_test")
        for number, section in enumerate(sections(path))
        if "kernel_name" in section and "arg_out" in section
    ]
    wanted, unwanted = re.compile("|".join(patterns)), re.compile("|".join(excluded))
    return [test for test in found if wanted.search(test.name) and not unwanted.search(test.name)]
