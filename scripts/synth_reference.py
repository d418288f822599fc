"""Prints SciPy's values for the convolution test of binaural-synth."""

import numpy as np
from scipy.signal import oaconvolve

source = np.sin(0.37 * np.arange(50_000.0) ** 2)
taps = np.arange(40_000.0)
left, right = (
    oaconvolve(source, np.sin(rate * taps**2) * np.exp(-1e-4 * taps)) for rate in (0.11, 0.23)
)
for n in (100, 16_383, 16_384, 40_000, 65_536, 89_000):
    print(f"({n:_}, {left[n]:.4f}, {right[n]:.4f}),")
