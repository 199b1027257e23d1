"""SPIR-V may declare only the capabilities that a host can tell from the reflection."""

import struct
from typing import Any

from .process import Failure

FEATURE_CAPABILITIES = {
    "int8": [39],
    "int16": [22],
    "int64": [11],
    "f16": [9],
    "f64": [10],
    "storage8": [4448],  # StorageBuffer8BitAccess
    "storage16": [4433],  # StorageBuffer16BitAccess
    "subgroups": [61, 62, 63, 64, 65],  # GroupNonUniform, and its Vote, Arithmetic, Ballot and Shuffle
    "specials": [4466],  # SignedZeroInfNanPreserve
    "round_even": [4467],  # RoundingModeRTE
    "subnormals16": [4464],  # DenormPreserve
    "subnormals": [4464],
    "atomics64": [12],  # Int64Atomics
    "float_atomics": [6033],  # AtomicFloat32AddEXT
    "dot_products": [6018, 6019],  # DotProductInput4x8BitPacked and DotProduct
    "matrices": [5345, 5346, 6022],  # VulkanMemoryModel, its DeviceScope, and CooperativeMatrixKHR
    "addresses": [5347],  # PhysicalStorageBufferAddresses
    "clock": [5055],  # ShaderClockKHR
    "cube_arrays": [45],  # SampledCubeArray
}
STAGE_CAPABILITIES = {
    "clip_distance": [32],
    "cull_distance": [33],
    "sample": [35],  # SampleRateShading
    "sample_index": [35],
    "primitive_index": [2],  # Geometry
    "layer": [2, 5254],  # ShaderViewportIndexLayerEXT
    "viewport_index": [57, 5254],  # MultiViewport
    "base_vertex": [4427],  # DrawParameters
    "base_instance": [4427],
    "draw_index": [4427],
    "view_index": [4439],  # MultiView
}


def declared_capabilities(spirv: bytes) -> set[int]:
    op_capability, header_bytes = 2 << 16 | 17, 20
    found: set[int] = set()
    while (pair := struct.unpack_from("<2I", spirv, header_bytes + 8 * len(found)))[0] == op_capability:
        if pair[1] in found:
            raise Failure(f"validate: capability {pair[1]} is declared twice")
        found.add(pair[1])
    return found


def allowed_capabilities(entry: dict[str, Any]) -> set[int]:
    allowed = {0, 1}  # Matrix and Shader
    allowed.update(*(FEATURE_CAPABILITIES.get(feature, ()) for feature in entry["features"]))
    if any(argument["kind"] == "texture" for argument in entry["args"]):
        allowed |= {43, 44, 49, 50}  # Sampled1D, Image1D, StorageImageExtendedFormats and ImageQuery
    for variable in entry.get("inputs", []) + entry.get("outputs", []):
        allowed.update(*(STAGE_CAPABILITIES.get(variable.get(key), ()) for key in ("builtin", "sampling")))
    if entry.get("stage") == "fragment":
        allowed.add(51)  # DerivativeControl, which every device has
    return allowed


def check_capabilities(spirv: bytes, entry: dict[str, Any]) -> None:
    if unlisted := sorted(declared_capabilities(spirv) - allowed_capabilities(entry)):
        raise Failure(f"validate: capabilities {unlisted} are declared, but the features are {entry['features']}")
