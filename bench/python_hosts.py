"""The Python package against SlangPy and wgpu-py, and its derivative of gsplat's kernel against the authors'.

`measure` runs this file in a Python that has those and the wheel. All sides take turns in one process, on one driver.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import tools
from harness.process import call
from tables import print_table

KERNELS = Path(__file__).resolve().parent / "kernels"
LAUNCHES = 500
MIX_IN_WGSL = """
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<uniform> more: u32;
@compute @workgroup_size(64) fn mix(@builtin(global_invocation_id) id: vec3u) { words[id.x] = 3 * words[id.x] + more; }
"""

Sides = dict[str, Callable[[], Any]]


def measure(rounds: int, folder: Path) -> None:
    if "lavapipe" not in tools.drivers():
        print("A current lavapipe is not installed, so Python is not measured.\n")
        return
    call("build the wheel", tools.ROOT / "scripts/wheel.sh", folder / "site")
    paths = {"PYTHONPATH": os.pathsep.join([str(folder / "site"), str(tools.ROOT / "tests")])}
    sys.stdout.flush()
    command = [str(tools.CACHE / "peers/bin/python"), __file__, str(rounds)]
    subprocess.run(command, env=os.environ | tools.driver_environment("lavapipe") | paths, check=True)


def compare(title: str, unit: str, scale: float, sides: Sides, rounds: int) -> None:
    """The first side is ours. Each ratio is the median of those within one round."""
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in sides}
    for _ in range(rounds + 1):
        for name, work in sides.items():
            start, busy = time.perf_counter(), time.thread_time()
            work()
            times[name].append((time.perf_counter() - start, time.thread_time() - busy))
    ours = next(iter(times.values()))[1:]
    rows = []
    for name, (_, *taken) in times.items():
        ratio = statistics.median(one[0] / other[0] for one, other in zip(ours, taken, strict=True))
        medians = (f"{scale * statistics.median(column):.3g}" for column in zip(*taken, strict=True))
        rows.append([name, f"{ratio:.2f}", *medians])
    print_table(title, ["Side", "Unpoint's ratio to it", unit, f"The caller's CPU, {unit}"], rows)


def repeated(launch: Callable[[int], object], finish: Callable[[], object]) -> Callable[[], object]:
    def work() -> object:
        for number in range(LAUNCHES):
            launch(number)
        return finish()

    return work


def launches_in_wgpu() -> Callable[[], object]:
    import wgpu

    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    usage = wgpu.BufferUsage
    words = device.create_buffer(size=256, usage=usage.STORAGE | usage.COPY_SRC)
    more = device.create_buffer(size=16, usage=usage.UNIFORM | usage.COPY_DST)
    pipeline = device.create_compute_pipeline(
        layout="auto", compute={"module": device.create_shader_module(code=MIX_IN_WGSL)}
    )
    entries = [{"binding": number, "resource": {"buffer": buffer}} for number, buffer in enumerate((words, more))]
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)

    def launch(number: int) -> None:
        device.queue.write_buffer(more, 0, number.to_bytes(4, "little"))
        encoder = device.create_command_encoder()
        work = encoder.begin_compute_pass()
        work.set_pipeline(pipeline)
        work.set_bind_group(0, group)
        work.dispatch_workgroups(1)
        work.end()
        device.queue.submit([encoder.finish()])

    return repeated(launch, lambda: device.queue.read_buffer(words))


def compare_launches(slang: Any, module: Any, rounds: int) -> None:
    import numpy as np
    import slangpy

    import unpoint

    mix, ours = unpoint.load(KERNELS / "mix.c").mix, unpoint.zeros(64, "u4")
    first, second = (
        slang.create_buffer(data=np.zeros(64, "u4"), usage=slangpy.BufferUsage.unordered_access) for _ in range(2)
    )
    kernel = slang.create_compute_kernel(slang.load_program("peers.slang", ["mix_kernel"]))
    function, ids = module.mix, slangpy.grid((64,))
    sides = {
        "Unpoint": repeated(lambda n: mix(ours, n, threads=64), ours.numpy),
        "SlangPy, a function": repeated(lambda n: function(ids, first, n), first.to_numpy),
        "SlangPy, a kernel": repeated(lambda n: kernel.dispatch([64, 1, 1], words=second, more=n), second.to_numpy),
        "wgpu-py": launches_in_wgpu(),
    }
    if len({np.frombuffer(work(), "u1").tobytes() for work in sides.values()}) != 1:  # type: ignore[call-overload]
        sys.exit("error: the launches give different results")
    compare("A small launch from Python", "µs", 1e6 / LAUNCHES, sides, rounds)


def compare_steps(slang: Any, module: Any, pixels: int, rounds: int) -> None:
    import numpy as np
    import slangpy

    import unpoint

    random = np.random.default_rng(1)
    materials, lights, weights = (
        random.uniform(0.3, 1, shape).astype("f4") for shape in ((pixels, 8), (8, 6), (pixels, 3))
    )
    shade = unpoint.load(KERNELS / "derivatives/shade.cpp", flags=["-ffast-math"]).shade
    picture, (ours, our_lights, seeds) = unpoint.zeros((pixels, 3)), map(unpoint.asarray, (materials, lights, weights))

    def our_step() -> Any:
        with unpoint.Tape() as tape:
            shade(picture, ours, our_lights, 8, threads=pixels)
        return tape.gradient(picture, ours, seeds).numpy()

    theirs = slangpy.Tensor.from_numpy(slang, materials).with_grads()
    their_lights = slang.create_buffer(data=lights, usage=slangpy.BufferUsage.shader_resource)
    result = slangpy.Tensor.empty(slang, (pixels,), module.float3).with_grads()
    result.grad.copy_from_numpy(weights)

    def their_step() -> Any:
        theirs.grad.clear()
        module.shade(theirs, their_lights, 8, _result=result)
        module.shade.bwds(theirs, their_lights, 8, _result=result)
        return theirs.grad.to_numpy()

    mine, other = our_step(), their_step()
    if np.linalg.norm(mine - other) > 1e-3 * np.linalg.norm(other):
        sys.exit("error: the gradients differ from SlangPy's")
    compare(
        f"Shading {pixels:,} pixels, forwards and backwards",
        "ms",
        1e3,
        {"Unpoint": our_step, "SlangPy": their_step},
        rounds,
    )


def compare_with_gsplat(rounds: int) -> None:
    import unpoint
    from harness import gsplat

    # gsplat is built with nvcc's --use_fast_math.
    kernels = gsplat.load_kernels(["-ffast-math"])
    projection = gsplat.Projection(kernels, "pinhole", count=20000, cameras=1)
    options = ["--differentiate=reverse", f"--of={','.join(gsplat.OUTPUTS)}", f"--wrt={','.join(gsplat.INPUTS)}"]
    derivative, gradients = kernels[0]._variant(*options), projection.zero_gradients()
    names = [f"d_{name}" for name in (*gsplat.OUTPUTS, *gsplat.INPUTS)]
    given: dict[str, Any] = projection.arrays | dict(zip(names, projection.seeds + gradients, strict=True))

    def finished(*works: Callable[[], object]) -> Callable[[], object]:
        return lambda: [work() for work in (*works, unpoint.synchronize)]

    sides = {
        "Unpoint's derivative": finished(lambda: derivative(**given, **projection.common, **projection.limits)),
        "The authors' backward kernel": finished(lambda: projection.by_authors(gradients)),
        "Their forward and backward kernels": finished(projection.forward, lambda: projection.by_authors(gradients)),
        "Their forward kernel": finished(projection.forward),
    }
    compare("gsplat's projection of 20,000 Gaussians", "ms", 1e3, sides, rounds)


def main(rounds: int) -> None:
    import slangpy

    slang = slangpy.create_device(slangpy.DeviceType.vulkan, include_paths=[KERNELS])
    module = slangpy.Module.load_from_file(slang, "peers.slang")
    compare_launches(slang, module, rounds)
    for pixels in (1 << 10, 1 << 16):
        compare_steps(slang, module, pixels, rounds)
    compare_with_gsplat(rounds)


if __name__ == "__main__":
    main(int(sys.argv[1]))
