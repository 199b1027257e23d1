"""gsplat's projection of Gaussians, forwards and backwards, as its authors wrote it. Needs NumPy and the wheel."""

import re
from pathlib import Path
from typing import Any

import numpy as np

import unpoint

from . import tools

SOURCES = tools.CACHE / "gsplat"
CAMERA_MODELS = {"pinhole": 0, "orthographic": 1, "fisheye": 2}
INPUTS = ["means", "quats", "scales", "viewmats"]
OUTPUTS = {"means2d": 2, "depths": 1, "conics": 3}


def load_kernels(flags: list[str]) -> list[unpoint.Kernel]:
    """Less PyTorch's headers and the host's functions that take its tensors."""
    source = (SOURCES / "csrc/ProjectionEWA3DGSFused.cu").read_text()
    source = re.sub(r'^#include (<ATen/|<c10/|"Projection.h").*', "", source, flags=re.MULTILINE)
    source = re.sub(r"^void launch_.*?^}", "", source, flags=re.MULTILINE | re.DOTALL)
    folders: list[str | Path] = ["-I", SOURCES / "include", "-isystem", SOURCES / "csrc/third_party/glm"]
    names = [f"projection_ewa_3dgs_fused_{way}_kernel<float>" for way in ("fwd", "bwd")]
    module = unpoint.load(
        source=source,
        language="cuda",
        flags=[*folders, "-DgpuAtomicAdd=atomicAdd", "-Wno-switch", *flags],
        entries=names,
    )
    return [module[name] for name in names]


class Projection:
    """Random Gaussians before some cameras, and random weights for the outputs."""

    def __init__(self, kernels: list[unpoint.Kernel], model: str, count: int, cameras: int) -> None:
        self.forward_kernel, self.backward_kernel = kernels
        random = np.random.default_rng(4)
        views = np.tile(np.eye(4), (cameras, 1, 1)) + random.normal(0, 0.05, (cameras, 4, 4))
        views[:, 2, 3] += 4
        focus = 60 if model == "orthographic" else 300
        floats = {
            "means": random.normal(0, 1.2, (count, 3)),
            "quats": random.normal(0, 1, (count, 4)),
            "scales": random.uniform(0.02, 0.2, (count, 3)),
            "viewmats": views,
            "Ks": np.tile([[focus, 0, 160], [0, focus, 120], [0, 0, 1]], (cameras, 1, 1)),
        }
        self.arrays: dict[str, Any] = {name: unpoint.asarray(data, "f4") for name, data in floats.items()}
        self.arrays["radii"] = unpoint.zeros((cameras, count, 2), "i4")
        self.arrays |= {name: unpoint.zeros((cameras, count, width)) for name, width in OUTPUTS.items()}
        self.seeds = [unpoint.asarray(random.normal(0, 1, self.arrays[name].shape), "f4") for name in OUTPUTS]
        self.common: dict[str, Any] = {"B": 1, "C": cameras, "N": count, "covars": None, "compensations": None}
        self.common |= {"image_width": 320, "image_height": 240, "eps2d": 0.3, "camera_model": CAMERA_MODELS[model]}
        self.common |= {"grid": -(-cameras * count // 256), "block": 256}
        self.limits: dict[str, Any] = {"opacities": None, "near_plane": 0.5, "far_plane": 100, "radius_clip": 0}

    def forward(self) -> None:
        self.forward_kernel(**self.arrays, **self.common, **self.limits)

    def by_tape(self) -> list[unpoint.Array]:
        with unpoint.Tape() as tape:
            self.forward()
        return tape.gradient(
            [self.arrays[name] for name in OUTPUTS], [self.arrays[name] for name in INPUTS], self.seeds
        )

    def zero_gradients(self) -> list[unpoint.Array]:
        return [unpoint.zeros_like(self.arrays[name]) for name in INPUTS]

    def by_authors(self, gradients: list[unpoint.Array]) -> None:
        """Needs the forward kernel's results."""
        given: dict[str, Any] = {
            name: array for name, array in self.arrays.items() if name not in ("means2d", "depths")
        }
        given |= {f"v_{name}": array for name, array in zip([*OUTPUTS, *INPUTS], self.seeds + gradients, strict=True)}
        self.backward_kernel(**given, **self.common, v_compensations=None, v_covars=None)
