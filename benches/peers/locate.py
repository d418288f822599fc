"""`scipy.signal.stft` of both ears in float32: only the first step of any localizer in Python."""

import numpy as np
import soundfile
from harness import Array, Inputs, Work
from scipy import fft, signal

# 23 ms at 44.1 kHz, overlapping by half.
FRAME = 1024
# The time that sound takes for the radius of a head, in seconds.
RADIUS = 0.0875 / 343


def prepare(inputs: Inputs) -> Work:
    path = inputs.folder / "ears.wav"
    rate = soundfile.info(path).samplerate

    def read() -> Array:
        return np.ascontiguousarray(soundfile.read(path, dtype="float32")[0].T)

    def transform(ears: Array) -> Array:
        return np.asarray(signal.stft(ears, nperseg=FRAME, boundary=None, padded=False)[2])

    def lateral_angle(spectra: Array) -> list[float]:
        """By GCC-PHAT and Woodworth's formula."""
        cross = (spectra[1] * spectra[0].conj()).sum(axis=-1)
        lag = fft.fftshift(fft.irfft(cross / np.abs(cross))).argmax() - FRAME // 2
        angles = np.radians(np.arange(-90, 91))
        return [np.degrees(np.interp(lag / rate, RADIUS * (angles + np.sin(angles)), angles))]

    if inputs.values.get("through_files"):
        return Work(lambda: transform(read()), lateral_angle)
    ears = read()
    return Work(lambda: transform(ears), lateral_angle)
