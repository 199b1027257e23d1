"""Kernels on OpenCL's images."""

import itertools
import random
import struct
from pathlib import Path

from harness.suite import Experiment
from harness.texture_arguments import Sampler, State, Texture, implicit_bytes

from .probes import QUERY, Probe, Query, access_of, kind_of, probing, random_image, require_close
from .reference import AXES, Image, Lookup, Texel

ADDRESSES = {"edge": "CLAMP_TO_EDGE", "border": "CLAMP", "repeat": "REPEAT", "mirror": "MIRRORED_REPEAT"}
# With `{v}` for a vector of four coordinates, `{layer}` for the layer, and `{T}` for their type.
PLACES = {
    "1d": "{v}.x",
    "1d_array": "({T}2)({v}.x, {layer})",
    "2d": "{v}.xy",
    "2d_array": "({T}4)({v}.xy, {layer}, 0)",
    "3d": "{v}",
}


def valid_states(image: Image) -> list[State]:
    filters = ["nearest"] if image.holds_integers() else ["nearest", "linear"]
    return [
        State((address, address, address), mode, mode, pixels=pixels)
        for address, mode, pixels in itertools.product(ADDRESSES, filters, (False, True))
        if not pixels or address in ("edge", "border")
    ]


def spelled(state: State) -> str:
    coordinates = "FALSE" if state.pixels else "TRUE"
    address, mode = ADDRESSES[state.address[0]], state.magnify.upper()
    return f"CLK_NORMALIZED_COORDS_{coordinates} | CLK_ADDRESS_{address} | CLK_FILTER_{mode}"


def read(image: Image, *arguments: str) -> str:
    kind = kind_of(image.texture.format)
    call = f"read_image{ {'sint': 'i', 'uint': 'ui'}.get(kind, 'f') }(t, {', '.join(arguments)})"
    return f"(float4)({call}, 0, 0, 1)" if kind == "depth" else call


def sampler_probes(image: Image, sampler: str, state: State) -> list[Probe]:
    """The layers go one past the last."""
    place, layout, scale = PLACES[image.shape], access_of(image.texture.format)[1], 8 if state.pixels else 1

    def at_point(q: Query) -> Texel:
        return Lookup(image, state, [value * scale for value in q.at], q.layer + 1).sample(0)

    def at_pixel(q: Query) -> Texel:
        return Lookup(image, state, [value + 0.5 for value in q.offset], q.layer + 1).sample(0)

    point = place.format(v=f"(q.at * {scale})", layer="q.layer + 0.7f", T="float")
    pixel = place.format(v="q.offset", layer="q.layer + 1", T="int")
    probes = [
        Probe(read(image, sampler, point), at_point, layout),
        Probe(read(image, sampler, pixel), at_pixel, layout),
    ]
    return probes if state.pixels and state.magnify == "nearest" else probes[:1]


def query_probes(image: Image) -> list[Probe]:
    axes, texture = AXES[image.shape], image.texture
    sizes = [f"get_image_{name}(t)" if axis < axes else "1" for axis, name in enumerate(("width", "height", "depth"))]
    layers = "get_image_array_size(t)" if image.shape.endswith("array") else "1"
    both = "get_image_dim(t).xy" if axes > 1 else f"{sizes[0]}, 1"
    codes = struct.unpack("<2I", implicit_bytes("channel_order", texture) + implicit_bytes("channel_type", texture))
    format = f"(int4)(get_image_channel_order(t), get_image_channel_data_type(t), {both})"
    return [
        Probe(f"(int4)({', '.join(sizes)}, {layers})", lambda _: [*texture.size, texture.layers], "4i"),
        Probe(format, lambda _: [*codes, *texture.size[:2]], "4i"),
    ]


def sampling(rng: random.Random, shape: str, format: str, folder: Path) -> Experiment:
    image = random_image(rng, shape, format, 1)
    states = valid_states(image)
    given = [rng.choice(states), rng.choice([state for state in states if state.pixels and state.magnify == "nearest"])]
    unsampled = read(image, PLACES[shape].format(v="q.pixel", layer="q.layer", T="int"))
    probes = [
        *query_probes(image),
        Probe(unsampled, lambda q: image.texels[0, q.layer, *q.pixel], access_of(format)[1]),
    ]
    for prefix, samplers in (("c", states), ("s", given)):
        probes += [probe for n, state in enumerate(samplers) for probe in sampler_probes(image, f"{prefix}{n}", state)]
    source = folder / "probes.cl"
    source.write_text(
        QUERY
        + "".join(f"constant sampler_t c{n} = {spelled(state)};\n" for n, state in enumerate(states))
        + f"kernel void k(global uint4 *out, global Query *queries, image{shape}{'_depth' * ('depth' in format)}_t t,\n"
        + "              sampler_t s0, sampler_t s1) {\n"
        + f"  const Query q = queries[get_global_id(0)];\n  out += get_global_id(0) * {len(probes)};\n"
        + "".join(f"  *out++ = as_uint4({probe.code});\n" for probe in probes)
        + "}\n"
    )
    return probing(rng, image, probes, source, [Sampler.of(state) for state in given])


def reversing(rng: random.Random, _shape: str, format: str, folder: Path) -> Experiment:
    """Between buffer images that take more than one row."""
    count = 32 * 157
    texels = rng.randbytes(4 * count)
    source = folder / "reverse.cl"
    source.write_text(
        "kernel void k(write_only image1d_buffer_t out, image1d_buffer_t in) {\n"
        "  const int n = get_global_id(0);\n"
        "  write_imageui(out, get_image_width(out) - 1 - n, read_imageui(in, n));\n"
        "}\n"
    )

    def judge(results: list[bytes]) -> None:
        require_close(struct.unpack(f"<{count}I", results[0])[::-1], struct.unpack(f"<{count}I", texels), "reversing")

    arguments: list[bytes] = [Texture.of(data, format, (count, 1, 1)) for data in (bytes(len(texels)), texels)]
    return Experiment(source, "k", (32, 1, 1), (count // 32, 1, 1), arguments, judge, [f"--format=out={format}"])
