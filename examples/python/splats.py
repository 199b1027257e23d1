"""Fits soft ellipses to a picture with PyTorch, through a CUDA kernel that has no backward pass of its own."""

import argparse
import math
from pathlib import Path

import numpy as np
import torch
from PIL import Image

import unpoint
import unpoint.torch

SPLATS, WIDTH = 128, 96
SNAPSHOTS = 4


def first_splats(target: torch.Tensor) -> torch.Tensor:
    """Large ones at the back and small ones in front, each in the colour that lies under it."""
    places = torch.rand(SPLATS, 2)
    rows, columns = (places[:, 1] * target.shape[0]).long(), (places[:, 0] * target.shape[1]).long()
    sizes = torch.linspace(math.log(0.2), math.log(0.04), SPLATS)[:, None].expand(-1, 2)
    return torch.cat([places, sizes, math.pi * torch.rand(SPLATS, 1), target[rows, columns], torch.ones(SPLATS, 1)], 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("output", type=Path, help="gets the steps side by side, and then the picture")
    parser.add_argument("--steps", type=int, default=150)
    options = parser.parse_args()
    original = Image.open(options.picture).convert("RGB")
    height = max(WIDTH * original.height // original.width, 1)
    target = torch.from_numpy(np.array(original.resize((WIDTH, height)), "f4") / 255)

    paint = unpoint.torch.function(unpoint.load(Path(__file__).with_suffix(".cu")).paint)

    torch.manual_seed(1)
    splats = first_splats(target)
    rates = torch.tensor([0.2, 0.2, 2, 2, 2, 0.7, 0.7, 0.7, 4])
    moves = torch.zeros_like(splats, requires_grad=True)
    optimizer = torch.optim.Adam([moves], lr=0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, options.steps)
    shown = {round(options.steps * (n / (SNAPSHOTS - 1)) ** 3) for n in range(SNAPSHOTS)}
    frames = []
    for step in range(options.steps + 1):
        picture = paint(
            torch.zeros_like(target), splats + rates * moves, WIDTH, height, threads=(WIDTH, height), block=(8, 8)
        )
        loss = (picture - target).square().mean()
        if step in shown:
            frames.append(picture.detach())
            strip = (torch.cat([*frames, target], 1).clamp(0, 1) * 255).byte().numpy()
            Image.fromarray(strip.repeat(3, 0).repeat(3, 1)).save(options.output)
        if step % 10 == 0 or step == options.steps:
            decibels = -10 * math.log10(max(loss.item(), 1e-10))
            print(f"step {step:4}  {decibels:5.2f} dB  {'#' * round(2 * decibels)}", flush=True)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()


if __name__ == "__main__":
    main()
