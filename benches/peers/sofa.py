"""h5py reading the four variables that make a head, without checking them."""

from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
from harness import Array, Inputs, Work


class Head(NamedTuple):
    responses: Array
    positions: Array
    delays: Array
    rate: float


def read_head(path: Path) -> Head:
    with h5py.File(path, locking=False) as file:
        responses = file["Data.IR"][()].astype(np.float32)
        positions, delays = file["SourcePosition"][()], file["Data.Delay"][()]
        return Head(responses, positions, delays, file["Data.SamplingRate"][0])


def read_folder(folder: Path) -> list[Head]:
    return [read_head(path) for path in sorted(folder.glob("*.sofa"))]


def prepare(inputs: Inputs) -> Work:
    def numbers(head: Head) -> Array:
        if "stride" not in inputs.values:
            return np.array([len(head.responses), head.responses.shape[2], head.rate])
        taps = head.responses.ravel()[:: inputs.values["stride"]]
        return np.concatenate([head.positions[:, 1], taps])

    return Work(
        lambda: read_folder(inputs.folder / "heads"),
        lambda heads: np.concatenate([numbers(head) for head in heads]),
    )
