"""Kernels on <unpoint/texture.h>."""

import random
import struct
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.process import Failure
from harness.suite import Experiment
from harness.texture_arguments import ADDRESSES, BORDERS, COMPARISONS, MIPMAPS, Sampler, State, Texture, split_format

from .probes import LEVELS, QUERY, Probe, Query, access_of, kind_of, probing, random_image, require_close
from .reference import AXES, Image, Lookup, Texel, decode, random_texels

PRELUDE = f"""#include <unpoint/gpu.h>
#include <unpoint/texture.h>
typedef unpoint_float4 float4;
typedef unpoint_int4 int4;
{QUERY}"""


def random_state(rng: random.Random, image: Image, compares: bool, is_bound: bool) -> State:
    """A bound one has only what every API has."""
    is_cube = image.shape.startswith("cube")
    x, y, z = (rng.choice(list(ADDRESSES)[: 3 if is_bound else 4]) for _ in range(3))
    filters = ["nearest"] if is_cube and not compares and "32" in image.texture.format else ["nearest", "linear"]
    magnify = rng.choice(filters)
    low, high = rng.choice([(0, 32), (0, 32), (0.75, 1.25)])
    return State(
        address=(x, y, z),
        magnify=magnify,
        minify=rng.choice([magnify, magnify, rng.choice(filters)]),
        mipmap=rng.choice(MIPMAPS[: len(filters) + 1]),
        pixels=not is_bound and not is_cube and rng.random() < 0.25,
        compare=rng.choice(COMPARISONS[1:]) if compares else None,
        border=rng.choice(BORDERS),
        min_level=0 if compares else low,
        max_level=high,
    )


def sampling_probe(rng: random.Random, image: Image, operation: str, sampler: str, state: State) -> Probe:
    suffix, layout = access_of(image.texture.format)
    channel = rng.randrange(1 if kind_of(image.texture.format) == "depth" else 4)
    fixed = [rng.randint(-8, 7) for _ in range(3)]
    offsets = ["none"] if image.shape.startswith("cube") else ["none", "none", "fixed", "fixed", "computed"]
    offset = rng.choice(offsets)
    if offset == "fixed" and state.mipmap == "linear" and not sampler.startswith("&"):
        offset = "computed"  # SwiftShader's own offsets are wrong when a bound sampler mixes two levels
    scale = 8 if state.pixels else 1

    def expected(q: Query) -> Texel:
        moved = {"none": [0, 0, 0], "fixed": fixed, "computed": q.offset}[offset]
        at = [value * scale for value in q.at]
        lookup = Lookup(image, state, at, q.layer, moved, q.depth if state.compare else None)
        if operation.startswith("gather"):
            return lookup.gather(channel)
        return lookup.sample(0 if operation == "sample_compare" else q.mip if "gradient" in operation else q.level)

    moved = {"none": "(unpoint_int4){0}", "fixed": f"(unpoint_int4){{{str(fixed)[1:-1]}}}", "computed": "q.offset"}
    last = {
        "sample": "q.level",
        "sample_gradient": "q.step, q.step * 0.5f",
        "sample_compare_level": "q.depth, q.level",
        "sample_compare_gradient": "q.depth, q.step, q.step * 0.5f",
        "gather": channel,
    }.get(operation, "q.depth")
    name = operation if state.compare else f"{operation}_{suffix}"
    code = f"unpoint_{name}(t, {sampler}, q.at * {scale}.0f, q.layer, {moved[offset]}, {last})"
    return Probe(f"(unpoint_float4){{{code}}}" if "sample_compare" in operation else code, expected, layout)


def size_probes(image: Image) -> list[Probe]:
    layers = image.texture.layers // (6 if image.shape.startswith("cube") else 1)
    sizes = ", ".join(f"unpoint_texture_size(t, {axis}, q.mip)" for axis in range(3))
    counts = "unpoint_texture_levels(t), unpoint_texture_size(t, q.layer, 0)"
    return [
        Probe(f"(unpoint_uint4){{{sizes}, unpoint_texture_layers(t)}}", lambda q: [*image.size(q.mip), layers], "4I"),
        Probe(f"(unpoint_uint4){{{counts}}}", lambda q: [image.texture.levels, image.size(0)[q.layer], 0, 0], "4I"),
    ]


def read_probe(image: Image) -> Probe:
    def expected(q: Query) -> Texel:
        if image.shape.startswith("cube"):
            return image.texels[q.mip, 6 * q.layer + q.pixel[2], *q.pixel[:2], 0]
        return image.texels[q.mip, q.layer, *q.pixel]

    suffix, layout = access_of(image.texture.format)
    return Probe(f"unpoint_read_{suffix}(t, q.pixel, q.layer, q.mip)", expected, layout)


def kernel(
    rng: random.Random, image: Image, use: str, probes: list[Probe], text: str, samplers: list[State], folder: Path
) -> Experiment:
    """`text` goes before the kernel, and `samplers` are its parameters s0, s1 and so on."""
    parameters = "".join(f", const unpoint_sampler *s{n}" for n in range(len(samplers)))
    source = folder / "probes.c"
    source.write_text(
        f"{PRELUDE}{text}void k(unpoint_uint4 *out, const Query *queries, "
        f"UNPOINT_TEXTURE({image.shape}, {kind_of(image.texture.format)}, {use}) t{parameters}) {{\n"
        f"  const Query q = queries[unpoint_global_id(0)];\n  out += unpoint_global_id(0) * {len(probes)};\n"
        + "".join(f"  *out++ = (unpoint_uint4){probe.code};\n" for probe in probes)
        + "}\n"
    )
    trial = probing(rng, image, probes, source, [Sampler.of(state) for state in samplers])
    # Without a format, the kernel asks the host what it needs to know, and takes it that floats can be filtered.
    if use != "sampled" or image.texture.format in ("r32float", "rgba32float"):
        trial.flags.append(f"--format=t={image.texture.format}")
    if image.shape == "cube_array":
        trial.flags.append("--features=cube_arrays")
    return trial


def sampling(rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    image = random_image(rng, shape, format, LEVELS)
    is_cube, is_depth = shape.startswith("cube"), kind_of(format) == "depth"
    operations = ["sample"] * 3 + ["sample_gradient"] * (not is_cube) + ["gather"] * (AXES[shape] == 2)
    if is_depth:
        operations = ["sample", "gather", "sample_compare", "sample_compare"] + ["gather_compare"] * (not is_cube)
    probes = size_probes(image) + ([] if is_cube else [read_probe(image)])
    bound = [random_state(rng, image, compares, True) for compares in (False, True)[: 1 + is_depth]]
    text = ""
    for number, operation in enumerate(operations * 2):
        compares = operation.endswith("compare")
        state = random_state(rng, image, compares, False)
        if operation == "sample_gradient":
            state = replace(state, minify=state.magnify)  # at level 0, rounding would choose between them
        text += f"static const unpoint_sampler c{number} = {{{state.modes()}, {state.min_level}, {state.max_level}}};\n"
        probes.append(sampling_probe(rng, image, operation, f"&c{number}", state))
    bound[0] = replace(bound[0], minify=bound[0].magnify)
    for operation in dict.fromkeys(operations):
        compares = operation.endswith("compare")
        probes.append(sampling_probe(rng, image, operation, f"s{int(compares)}", bound[compares]))
    return kernel(rng, image, "sampled", probes, text, bound, folder)


def comparing_cubes(rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    """On its own, because glslang turns HLSL's `GatherCmp` of a cube into invalid SPIR-V."""
    image = random_image(rng, shape, format, LEVELS)
    state = random_state(rng, image, True, True)
    trial = kernel(
        rng, image, "sampled", [sampling_probe(rng, image, "gather_compare", "s0", state)], "", [state], folder
    )
    return replace(trial, excluded=frozenset({"hlsl"}))


def choosing_levels(rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    """What the shader always does itself, here for a sampler with each way to choose a level."""
    image = random_image(rng, shape, format, LEVELS)
    states = [replace(random_state(rng, image, True, True), mipmap=mipmap) for mipmap in MIPMAPS]
    states = [replace(state, minify=state.magnify) for state in states]

    def levels(state: State, q: Query) -> Texel:
        read = min(q.mip, state.max_level)
        return [{"none": 0, "nearest": round(read), "linear": read}[state.mipmap], q.mip, 0, 0]

    probes = []
    for number, state in enumerate(states):
        operation = ["sample_compare_level", "sample_compare_gradient"][state.mipmap == "nearest"]
        code = f"unpoint_levels_for_gradient(t, s{number}, q.at, 0, q.offset, q.step, q.step * 0.5f)"
        probes += [
            sampling_probe(rng, image, operation, f"s{number}", state),
            Probe(code, partial(levels, state), "4f"),
        ]
    return kernel(rng, image, "sampled", probes, "", states, folder)


def reading(use: str, rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    image = random_image(rng, shape, format, LEVELS if use == "sampled" else 1)
    return kernel(rng, image, use, [*size_probes(image), read_probe(image)], "", [], folder)


def writing(rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    """Invocation n writes texel n. A texture that can also be read then has each texel copied to the next."""
    blank = random_image(rng, shape, format, 1).texture
    width, height, depth = blank.size
    count = width * height * depth * blank.layers
    texels = decode(random_texels(rng, format, count), format)
    suffix, layout = access_of(format)
    values = b"".join(struct.pack(f"<{layout}", *(texel if suffix == "float" else map(int, texel))) for texel in texels)
    rotates = split_format(format)[:2] == ("r", 32)
    planes = 6 if shape.startswith("cube") else depth
    place = f"(unpoint_int4){{n % {width}, n / {width} % {height}, n / {width * height} % {planes}}}"
    source = folder / "write.c"
    source.write_text(
        f"{PRELUDE}#define AT(n) {place}, n / {width * height * planes}\n"
        f"void k(UNPOINT_TEXTURE({shape}, {suffix}, {'read_write' if rotates else 'write'}) t,\n"
        f"       const __typeof__(unpoint_read_{suffix}(0, AT(0), 0)) *values) {{\n"
        f"  const int n = unpoint_global_id(0), next = (n + 1) % {count};\n"
        f"  unpoint_write_{suffix}(t, AT(n), values[n]);\n"
        + rotates * f"  unpoint_barrier();\n  const __auto_type own = unpoint_read_{suffix}(t, AT(n), 0);\n"
        + rotates * f"  unpoint_barrier();\n  unpoint_write_{suffix}(t, AT(next), own);\n"
        + "}\n"
    )

    def judge(results: list[bytes]) -> None:
        for number, got in enumerate(decode(results[0], format)):
            require_close(got, texels[number - rotates], f"texel {number}")

    group = count if rotates else 8
    arguments = [Texture.of(bytes(len(blank)), format, blank.size, blank.layers), values]
    trial = Experiment(source, "k", (group, 1, 1), (count // group, 1, 1), arguments, judge, [f"--format=t={format}"])
    if format == "r8unorm":
        trial.excluded = frozenset({"wgsl"})
    return trial


def in_words(rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    """Invocation n reads texel n, and stores another there. WGSL takes the texture as words."""
    old = random_image(rng, shape, format, 1).texture
    width, height, depth = old.size
    count = width * height * depth * old.layers
    suffix, layout = access_of(format)
    new = decode(random_texels(rng, format, count), format)
    values = b"".join(struct.pack(f"<{layout}", *(texel if suffix == "float" else map(int, texel))) for texel in new)
    if format == "rg16sint":  # what does not fit becomes the nearest number that does
        values, new[0] = struct.pack("<4i", 70000, -70000, 0, 1) + values[16:], [32767, -32768, 0, 1]
    source = folder / "words.c"
    source.write_text(
        f"{PRELUDE}void k(UNPOINT_TEXTURE({shape}, {suffix}, read_write) t,\n"
        f"       __typeof__(unpoint_read_{suffix}(0, (int4){{0}}, 0, 0)) *values) {{\n"
        f"  const int n = unpoint_global_id(0), width = unpoint_texture_size(t, 0, 0);\n"
        f"  const int4 at = {{n % width, n / width % {height}, n / width / {height} % {depth}}};\n"
        f"  const __auto_type old = unpoint_read_{suffix}(t, at, n / {width * height * depth}, 0);\n"
        f"  unpoint_write_{suffix}(t, at, n / {width * height * depth}, values[n]);\n"
        f"  values[n] = old;\n}}\n"
    )

    def judge(results: list[bytes]) -> None:
        if decode(results[0], format) != new:
            raise Failure("WRONG: the texels that were written")
        for got, want in zip(struct.iter_unpack(f"<{layout}", results[1]), decode(old, format), strict=True):
            require_close(got, want, "a read")

    words = Texture.of(old, "r32uint", (width * len(old) // count // 4, height, depth), old.layers)
    trial = Experiment(source, "k", (8, 1, 1), (count // 8, 1, 1), [words, values], judge, [f"--format=t={format}"])
    return replace(trial, excluded=frozenset({"spirv", "glsl", "hlsl", "msl"}))
