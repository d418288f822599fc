"""Convolution by `scipy.signal.oaconvolve`, in float32."""

import numpy as np
from harness import Array, Inputs, Work
from scipy.signal import oaconvolve

# Responses in one call share the source's transform. Larger batches are no faster.
BATCH = 50


def prepare(inputs: Inputs) -> Work:
    source, stride = inputs.array("source")[None], inputs.values["stride"]
    responses = inputs.array("responses")
    ears = responses.reshape(-1, responses.shape[-1])

    def run() -> list[Array]:
        batches = (ears[first : first + BATCH] for first in range(0, len(ears), BATCH))
        return [oaconvolve(source, batch, axes=1)[:, ::stride].copy() for batch in batches]

    return Work(run, np.concatenate)
