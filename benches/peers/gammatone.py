"""Slaney's gammatone filters through `scipy.signal.sosfilt`."""

import numpy as np
from harness import Array, Inputs, Work
from scipy import signal


def design(centres: Array, rate: float) -> Array:
    """Second-order sections, by channel, with a gain of 1 at each centre."""
    radius = np.exp(-2 * np.pi * 1.019 * (24.7 + centres / 9.26449) / rate)[:, None]
    angle = 2 * np.pi * centres[:, None] / rate
    slopes = np.array([1 + 2**0.5, -1 - 2**0.5, 2**0.5 - 1, 1 - 2**0.5])
    sections = np.zeros((len(centres), 4, 6))
    sections[..., [0, 3]] = 1
    sections[..., 1] = -radius * (np.cos(angle) + slopes * np.sin(angle))
    sections[..., 4] = -2 * radius * np.cos(angle)
    sections[..., 5] = radius**2
    for channel, centre in zip(sections, centres):
        channel[0, :3] /= abs(signal.freqz_sos(channel, [centre], fs=rate)[1][0])
    return sections


def prepare(inputs: Inputs) -> Work:
    # In float32 the lowest channels miss the tolerance, and sosfilt is no faster.
    samples = inputs.array("signal").astype(np.float64)
    bank = design(inputs.array("centres"), inputs.values["rate"])
    blocks = samples.reshape(-1, inputs.values["block"])
    output = np.zeros((len(bank), blocks.shape[1]), np.float32)

    def run() -> Array:
        states = np.zeros((len(bank), 4, 2))
        for block in blocks:
            for index, sections in enumerate(bank):
                output[index], states[index] = signal.sosfilt(sections, block, zi=states[index])
        return output[:, -inputs.values["checked"] :].T

    return Work(run)
