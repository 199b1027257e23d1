"""Draws with a vertex and a fragment stage, bound by their reflection alone, as any host program would.

The job has the resources of both stages, as kernel.py describes them, each with the `stages` that see it. In place of
a shader it has a `drawing`: the `shader` and the reflection of the `vertex` and the `fragment` stage, the fields of
`Geometry`, and `surfaces`. Those are described as textures, and the runner rewrites their files. One with a `location`
is a render target. The other holds the depths, and the nearer fragment wins.
"""

import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.kernel import Job, Kernel, check_status, compile_entry, write_job
from harness.process import Failure
from harness.targets import TARGETS, Entry
from harness.texture_arguments import Slot


@dataclass(frozen=True)
class VertexBuffer:
    data: bytes
    attributes: Sequence[str | int]  # by name or location. They lie back to back in each element
    per_instance: bool = False


@dataclass(frozen=True)
class Geometry:
    vertices: int
    buffers: Sequence[VertexBuffer] = ()
    indices: Sequence[int] = ()
    instances: int = 1
    first_vertex: int = 0
    first_instance: int = 0
    topology: str = "triangle-list"
    cull: str = "none"


@dataclass(frozen=True)
class Drawing:
    size: tuple[int, int]
    geometry: Geometry
    arguments: Mapping[str, bytes] = field(default_factory=dict)  # by name, for either stage
    formats: Mapping[int, str] = field(default_factory=dict)  # by location; by default 32 bits for each lane


@dataclass(frozen=True)
class Frame:
    targets: dict[int, bytes]  # by location. They start as zeros
    depths: bytes  # which start as 1
    written: dict[str, bytes]  # the fragment stage's buffers and textures, by name


def compile_stage(source: Path, name: str, target: str, flags: Sequence[str], folder: Path) -> Kernel:
    (folder / name).mkdir(exist_ok=True)
    return compile_entry(source, name, target, flags, folder / name)


def located(variables: Sequence[Slot]) -> list[Slot]:
    return [variable for variable in variables if "location" in variable and not variable.get("blend_source")]


def check_link(vertex: Entry, fragment: Entry) -> None:
    outputs = {output["location"]: output for output in located(vertex["outputs"])}
    for varying in located(fragment["inputs"]):
        output = outputs.get(varying["location"], {})
        if any(output.get(key) != varying[key] for key in ("number", "lanes")):
            raise Failure(f"reflect: the varying {varying} meets {output}")


def vertex_buffer_slot(buffer: VertexBuffer, vertex: Entry, path: Path) -> Slot:
    inputs = {attribute[key]: attribute for key in ("name", "location") for attribute in located(vertex["inputs"])}
    attributes, stride = [], 0
    for name in buffer.attributes:
        if name not in inputs:
            raise Failure(f"reflect: the attributes are {list(inputs)}, without '{name}'")
        attributes.append(inputs[name] | {"offset": stride})
        stride += 4 * inputs[name]["lanes"]
    path.write_bytes(buffer.data)
    return {"path": str(path), "stride": stride, "per_instance": buffer.per_instance, "attributes": attributes}


def surface_slots(drawing: Drawing, fragment: Entry, folder: Path) -> list[Slot]:
    def surface(name: str, format: str, texel: bytes) -> Slot:
        (folder / name).write_bytes(texel * drawing.size[0] * drawing.size[1])
        shape = {"size": [*drawing.size, 1], "layers": 1, "levels": 1, "dimension": "2d", "access": "target"}
        return shape | {"path": str(folder / name), "format": format}

    slots = [surface("depths", "depth32float", struct.pack("<f", 1))]
    for output in located(fragment["outputs"]):
        location, channels = output["location"], {1: "r", 2: "rg"}.get(output["lanes"], "rgba")
        format = drawing.formats.get(location, f"{channels}32{output['number']}")
        texel = bytes(len(channels) * (1 if "8" in format else 4))
        slots.append(surface(f"target{location}", format, texel) | {"location": location})
    return slots


def merged_resources(jobs: Mapping[str, Job]) -> dict[str, Any]:
    """Where both stages have a binding, the fragment stage's data serves."""
    merged: dict[str, Any] = {}
    descriptions = {stage: json.loads(job.path.read_text()) for stage, job in jobs.items()}
    for kind in ("buffers", "textures", "samplers"):
        slots: dict[tuple[int, int], Slot] = {}
        for stage, description in descriptions.items():
            for slot in description[kind]:
                key = slot["set"], slot["binding"]
                slots[key] = slot | {"stages": [*slots.get(key, {}).get("stages", []), stage]}
        merged[kind] = list(slots.values())
    merged["features"] = [feature for description in descriptions.values() for feature in description["features"]]
    merged["binding_points"] = [point for each in descriptions.values() for point in each["binding_points"] or ()]
    return merged


def draw(vertex: Kernel, fragment: Kernel, drawing: Drawing, driver: str) -> Frame:
    """The two must be in folders of their own. A trap is a failure."""
    check_link(vertex.entry, fragment.entry)
    stages, folder = {"vertex": vertex, "fragment": fragment}, fragment.shader.parent
    # Vulkan's indices hold the bases already.
    bases = (
        (drawing.geometry.first_vertex, drawing.geometry.first_instance) if "binding_points" in vertex.entry else (0, 0)
    )
    jobs = {
        name: write_job(
            stage, [drawing.arguments[item["name"]] for item in stage.entry["args"]], (1, 1, 1), bases=bases
        )
        for name, stage in stages.items()
    }
    surfaces = surface_slots(drawing, fragment.entry, folder)
    buffers = [
        vertex_buffer_slot(buffer, vertex.entry, folder / f"vertices{index}")
        for index, buffer in enumerate(drawing.geometry.buffers)
    ]
    description = {key: value for key, value in vars(drawing.geometry).items() if key != "buffers"}
    description |= {name: s.entry | {"shader": str(s.shader)} for name, s in stages.items()}
    description |= {"vertex_buffers": buffers, "surfaces": surfaces, "flip_y": vertex.entry.get("flip_y", False)}
    job = folder / "drawing.json"
    job.write_text(json.dumps(merged_resources(jobs) | {"drawing": description}))
    TARGETS[fragment.target].run(job, driver)

    for role, path in jobs["fragment"].internal:
        if role == "status":
            check_status(fragment.entry, path.read_bytes())
    depths, *targets = (Path(slot["path"]).read_bytes() for slot in surfaces)
    return Frame(
        {slot["location"]: texels for slot, texels in zip(surfaces[1:], targets, strict=True)},
        depths,
        {fragment.entry["args"][index]["name"]: path.read_bytes() for index, path in jobs["fragment"].files.items()},
    )
