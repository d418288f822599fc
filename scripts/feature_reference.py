"""Writes the NumPy and SciPy values that the gammatone and feature tests compare with.

Everything follows its textbook definition, frame by frame and in float64. Run it from anywhere.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, signal

Array = NDArray[Any]
CRATES = Path(__file__).parent.parent / "crates"
KEPT = 160


def noise(samples: int, seed: int) -> Array:
    """Uniform noise from a linear congruential generator, exact in float32."""
    values = np.empty(samples)
    for index in range(samples):
        seed = (seed * 1664525 + 1013904223) % 2**32
        values[index] = (seed >> 16) / 65536 - 0.5
    return values


def ears(samples: int) -> Array:
    """Noise that reaches the right ear three samples late and dulled, with noise of its own."""
    source = noise(samples + 4, 1)
    right = source[1:-3] / 2 + source[:-4] / 4 + noise(samples, 2) / 8
    return np.stack([source[4:] + 0.125, right])


def centres(low: float, high: float, count: int) -> Array:
    first, last = 21.33228 * np.log10(1 + 0.00437 * np.array([low, high]))
    numbers = np.linspace(first, last, count)
    return np.asarray((10 ** (numbers / 21.33228) - 1) / 0.00437)


def slaney(centre: float, rate: int) -> Array:
    """The sections of `MakeERBFilters`."""
    decay = np.exp(-1.019 * 2 * np.pi * (centre / 9.26449 + 24.7) / rate)
    cos, sin = np.cos(2 * np.pi * centre / rate), np.sin(2 * np.pi * centre / rate)
    roots = [sign * np.sqrt(3 + term) for term in (2**1.5, -(2**1.5)) for sign in (1, -1)]
    poles = [1, -2 * cos * decay, decay**2]
    sections = np.array([[1, -(cos + root * sin) * decay, 0, *poles] for root in roots])
    sections[0, :3] /= abs(signal.freqz_sos(sections, [centre], fs=rate)[1][0])
    return sections


def subbands(samples: Array, hertz: Array, rate: int) -> Array:
    return np.array([signal.sosfilt(slaney(centre, rate), samples) for centre in hertz])


def weighted_levels(frame: Array, window: Array, size: int, hertz: Array, rate: int) -> Array:
    power = np.abs(fft.fft(frame * window, size)) ** 2 / size / np.sum(window**2)
    gains = np.abs([signal.freqz_sos(slaney(hz, rate), size, whole=True)[1] for hz in hertz]) ** 2
    gains[gains < 1e-6 * gains.max(axis=1, keepdims=True)] = 0
    return np.asarray(np.sqrt(gains @ power))


def frames(samples: Array, length: int, hop: int) -> list[Array]:
    return [samples[..., i : i + length] for i in range(0, samples.shape[-1] - length + 1, hop)]


def centred(frame: Array) -> Array:
    return np.asarray(frame - frame.mean(axis=-1, keepdims=True))


def without_dc(samples: Array, rate: int) -> Array:
    decay = np.exp(-2 * np.pi * 5 / rate)
    return np.asarray(signal.lfilter([1, -1], [1, -decay], samples - samples[:, :1]))


def ccf(frame: Array, reach: int) -> Array:
    middle = frame.shape[1] - 1
    products = np.correlate(frame[0], frame[1], "full")[middle - reach : middle + reach + 1]
    return np.asarray(products / np.sqrt(np.prod(np.sum(frame**2, axis=1))))


def ccf_ild(frame: Array, reach: int) -> Array:
    ild = 10 * np.log10(np.sum(frame[0] ** 2) / np.sum(frame[1] ** 2))
    return np.append(ccf(centred(frame), reach), ild)


def odwyer(filtered: bool) -> Array:
    rate, size, window = 44_100, 2304, signal.get_window("hamming", 2205)
    samples, hertz, bins = (
        ears(6000),
        centres(0, 20_000, 64),
        fft.rfftfreq(size, 1 / rate),
    )
    rows, bands = [], subbands(without_dc(samples, rate), hertz, rate)
    for frame, band_frame in zip(frames(samples, 2205, 1103), frames(bands, 2205, 1103)):
        windowed = centred(frame) * window
        left, right = fft.rfft(windowed, size)[:, (bins >= 1500) & (bins <= 20_000)]
        row = [*ccf(windowed, 45), np.mean(20 * np.log10(np.abs(left / right)))]
        for ear in range(2):
            levels = np.abs(band_frame[:, ear]).mean(axis=-1)
            if not filtered:
                levels = weighted_levels(centred(frame[ear]), window, size, hertz, rate)
            row += [
                np.log(np.sum(windowed[ear] ** 2)),
                *fft.dct(np.cbrt(levels), norm="ortho")[:32],
            ]
        rows.append(row)
    return np.asarray(np.mean(rows, axis=0))


def ratios(length: int, window: str, size: int) -> Array:
    """Each frame's L / R above 0 Hz."""
    windowed = centred(np.array(frames(ears(1200), length, length // 2)))
    spectra = fft.rfft(windowed * signal.get_window(window, length), size)[..., 1:]
    return np.asarray(spectra[:, 0] / spectra[:, 1])


def features() -> dict[str, Any]:
    bands = subbands(without_dc(ears(1200), 16_000), centres(80, 8000, 32), 16_000).clip(min=0)
    wu, phat = ratios(256, "hamming", 512), ratios(512, "hann", 576)
    wu_ild, phasors = 20 * np.log10(np.abs(wu)), np.mean(phat / np.abs(phat), axis=0)
    turns = np.outer(np.arange(-16, 17), np.arange(1, 289)) / 576
    return {
        "wang-16k": [ccf_ild(frame, 16) for frame in frames(ears(1200), 320, 160)],
        "wang-44k": [ccf_ild(frame, 45) for frame in frames(ears(6000), 882, 441)],
        "odwyer-time": odwyer(filtered=True),
        "odwyer-fft": odwyer(filtered=False),
        "ma": [[ccf_ild(band, 16) for band in frame] for frame in frames(bands, 320, 160)],
        "wu-frames": np.hstack([wu_ild, np.angle(wu)]),
        "wu": np.append(wu_ild.mean(axis=0), np.angle(np.mean(wu / np.abs(wu), axis=0))),
        "gcc-phat": np.mean(phasors * np.exp(2j * np.pi * turns), axis=1).real,
    }


def gammatone() -> dict[str, Any]:
    samples, hertz = noise(2000, 1), centres(50, 8000, 19)
    bands = subbands(samples, hertz, 16_000)
    band_frames, plain = np.array(frames(bands, 400, 160)), frames(samples, 400, 160)
    full_wave, window = (
        np.abs(band_frames).mean(axis=-1),
        signal.windows.cosine(400) ** 2,
    )
    log_energy = np.log(np.sum(np.square(plain), axis=1))[:, None]
    return {
        "subbands": bands.T,
        "full-wave": full_wave,
        "rms": np.sqrt(np.mean(band_frames**2, axis=-1)),
        "fft-weighted": [weighted_levels(frame, window, 512, hertz, 16_000) for frame in plain],
        "gtcc-cube-root": np.hstack(
            [log_energy, fft.dct(np.cbrt(full_wave), norm="ortho")[:, :13]]
        ),
        "gtcc-log": np.hstack([log_energy, fft.dct(np.log(full_wave), norm="ortho")[:, :13]]),
    }


def write(crate: str, results: dict[str, Any]) -> None:
    """One line per result: its length, an odd stride, and the values at that stride."""
    lines = []
    for name, result in results.items():
        values = np.ravel(result)
        stride = (len(values) // KEPT) | 1
        kept = [float(f"{value:.6g}") for value in values[::stride]]
        lines.append(f"{json.dumps(name)}: {json.dumps([len(values), stride, kept])}")
    (CRATES / crate / "tests/it/reference.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write("gammatone", gammatone())
    write("features", features())
