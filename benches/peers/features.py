"""The features of both papers from batched FFTs in float32, and `sosfilt` for the filters."""

from collections.abc import Callable
from functools import partial

import numpy as np
import soundfile
from gammatone import design
from harness import Array, Inputs, Work
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

# Frames per batch: enough to hide the interpreter, and few enough to stay in the cache.
BATCH = 128


def frames_of(samples: Array, rate: int, frame_ms: int) -> Array:
    """A view of the last axis as frames that overlap by half."""
    length, hop = (int(ms * rate / 1000 + 0.5) for ms in (frame_ms, frame_ms / 2))
    return sliding_window_view(samples, length, axis=-1)[..., ::hop, :]


def energy(frames: Array) -> Array:
    return np.asarray(np.vecdot(frames, frames))


def lags(cross: Array, size: int, reach: int) -> Array:
    correlation = fft.irfft(cross, size)
    return np.concatenate([correlation[..., -reach:], correlation[..., : reach + 1]], axis=-1)


def ccf_ild(ears: Array, rate: int) -> Array:
    """Wang et al. 2020, equations 1 to 3, for ears by samples or ears by signals by samples."""
    frames, reach = frames_of(ears, rate, 20), -(-rate // 1000)
    size = fft.next_fast_len(frames.shape[-1] + reach, real=True)
    rows = np.empty((*frames.shape[1:-1], 2 * reach + 2), np.float32)
    step = max(1, BATCH * rows.shape[-1] // rows[0].size)
    for start in range(0, len(rows), step):
        batch, out = frames[:, start : start + step], rows[start : start + step]
        centred = batch - batch.mean(axis=-1, keepdims=True)
        left, right = fft.rfft(centred, size)
        norm = np.sqrt(energy(centred).prod(axis=0))[..., None]
        out[..., :-1] = lags(left * right.conj(), size, reach) / np.maximum(norm, 1e-30)
        out[..., -1] = 10 * np.log10(np.divide(*(energy(batch) + 1e-30)))
    return rows


class Odwyer:
    """The 158 values of O'Dwyer and Boland 2022."""

    RATE, SIZE, REACH = 44_100, 2304, 45

    def __init__(self, filtered: bool) -> None:
        corner = 9.26449 * 24.7
        self.bank = design(np.geomspace(corner, 20_000 + corner, 64) - corner, self.RATE)
        self.window = signal.get_window("hamming", 2205).astype(np.float32)
        hertz = fft.rfftfreq(self.SIZE, 1 / self.RATE)
        self.ild_bins = slice(*np.searchsorted(hertz, [1500, 20_000]))
        gains = np.abs([signal.freqz_sos(sos, hertz, fs=self.RATE)[1] for sos in self.bank]) ** 2
        gains[gains < 1e-6 * gains.max(axis=1, keepdims=True)] = 0
        gains[:, 1:-1] *= 2
        self.weights = (gains.T / self.SIZE / energy(self.window)).astype(np.float32)
        self.filtered = filtered

    def filtered_levels(self, ears: Array) -> Array:
        decay = np.exp(-2 * np.pi * 5 / self.RATE)
        ears = signal.lfilter([1, -1], [1, -decay], ears - ears[:, :1])
        bands = (np.abs(signal.sosfilt(sections, ears)) for sections in self.bank)
        return np.stack([frames_of(band, self.RATE, 50).mean(axis=-1) for band in bands], axis=-1)

    def __call__(self, ears: Array) -> Array:
        frames = frames_of(ears, self.RATE, 50)
        frames = (frames - frames.mean(axis=-1, keepdims=True)) * self.window
        energies, spectra = energy(frames), fft.rfft(frames, self.SIZE)
        power = spectra.real**2 + spectra.imag**2
        shares = 1 / np.sqrt(energies.prod(axis=0)) / frames.shape[1]
        ccf = lags(shares @ (spectra[0] * spectra[1].conj()), self.SIZE, self.REACH)
        ild = 10 * np.log10(np.divide(*power[..., self.ild_bins])).mean()
        levels = self.filtered_levels(ears) if self.filtered else np.sqrt(power @ self.weights)
        gtcc = fft.dct(np.cbrt(levels).mean(axis=1), norm="ortho")[:, :32]
        monaural = np.column_stack([np.log(energies).mean(axis=1), gtcc])
        return np.concatenate([ccf, [ild], monaural.ravel()])


def prepare(inputs: Inputs) -> Work:
    def read() -> Array:
        samples, _ = soundfile.read(inputs.folder / "ears.wav", dtype="float32")
        return np.ascontiguousarray(samples.T)

    kind, rate = inputs.values["kind"], soundfile.info(inputs.folder / "ears.wav").samplerate
    extract: Callable[[Array], Array] = (
        partial(ccf_ild, rate=rate) if kind == "ccf" else Odwyer(kind == "gtcc-time")
    )
    if inputs.values.get("through_files"):
        path = inputs.folder / "peer.npy"
        return Work(lambda: np.save(path, extract(read())), lambda _: np.load(path))
    return Work(partial(extract, read()))
