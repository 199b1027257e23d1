"""Differentiates 100 steps of a simulation that overwrites its state, and compares with finite differences."""

from pathlib import Path

import numpy as np

import unpoint

BEADS, STEPS, DT = 32, 100, 0.02
kernels = unpoint.load(Path(__file__).with_suffix(".cu"))


def simulate(heights: unpoint.Array, stiffness: unpoint.Array, damping: unpoint.Array) -> unpoint.Array:
    speeds, loss = unpoint.zeros(BEADS), unpoint.zeros(())
    for _ in range(STEPS):
        kernels.accelerate(speeds, heights, BEADS, stiffness, damping, DT, threads=BEADS)
        kernels.move(heights, speeds, DT, threads=BEADS)
    kernels.measure(loss, heights, threads=BEADS)
    return loss


def main() -> None:
    pluck = np.exp(-np.square(np.linspace(-3, 5, BEADS)))
    start = [np.array(one, "f4") for one in (pluck, 20, 0.3)]
    inputs = [unpoint.asarray(one) for one in start]
    with unpoint.Tape() as tape:
        loss = simulate(*inputs)
    gradients = tape.gradient(loss, inputs)

    print(f"{'Loss by':12}{'Tape':>12}{'Differences':>14}")
    probes = {
        "heights[9]": (0, 9, 0.01),
        "heights[14]": (0, 14, 0.01),
        "stiffness": (1, ..., 0.1),
        "damping": (2, ..., 0.01),
    }
    for name, (index, place, step) in probes.items():
        losses = []
        for sign in (1, -1):
            moved = [one.copy() for one in start]
            moved[index][place] += sign * step  # type: ignore[call-overload]
            losses.append(float(simulate(*map(unpoint.asarray, moved))))
        print(f"{name:12}{float(gradients[index][place]):12.5f}{(losses[0] - losses[1]) / (2 * step):14.5f}")


if __name__ == "__main__":
    main()
