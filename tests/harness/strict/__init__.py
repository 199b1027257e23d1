"""The strict device: a software driver runs SPIR-V that is rewritten to take the liberties that Vulkan allows."""

import json
from pathlib import Path

from .floats import FloatLiberties
from .junk import fill_fresh_variables, spoil_undefined_results
from .lanes import permute_invocations
from .spirv import Module


def rewrite(spirv: bytes) -> bytes:
    module = Module(spirv)
    spoil_undefined_results(module)
    FloatLiberties(module).take()
    permute_invocations(module)
    fill_fresh_variables(module)
    return module.assemble()


def rewrite_job(job: Path) -> Path:
    description = json.loads(job.read_text())
    shader, strict_job = job.with_name("strict.spv"), job.with_name("strict.json")
    shader.write_bytes(rewrite(Path(description["shader"]).read_bytes()))
    strict_job.write_text(json.dumps(description | {"shader": str(shader)}))
    return strict_job
