"""Prints SciPy's values for the tests of binaural-synth."""

import numpy as np
from scipy.signal import oaconvolve
from scipy.special import eval_legendre, spherical_jn, spherical_yn

source = np.sin(0.37 * np.arange(50_000.0) ** 2)
taps = np.arange(40_000.0)
left, right = (
    oaconvolve(source, np.sin(rate * taps**2) * np.exp(-1e-4 * taps)) for rate in (0.11, 0.23)
)
for n in (100, 16_383, 16_384, 40_000, 65_536, 89_000):
    print(f"({n:_}, {left[n]:.4f}, {right[n]:.4f}),")

# The pressure on a rigid ball, as the incident wave plus the scattered one.
for x, cosine in ((0.1, 1.0), (1.0, -0.5), (5.0, 0.3), (30.0, 1.0), (30.0, -1.0)):
    order = np.arange(int(x) + 30)
    j, slope_j = spherical_jn(order, x), spherical_jn(order, x, True)
    h, slope_h = j - 1j * spherical_yn(order, x), slope_j - 1j * spherical_yn(order, x, True)
    terms = 1j**order * (2 * order + 1) * (j - slope_j / slope_h * h)
    pressure = terms @ eval_legendre(order, cosine)
    print(f"({x}, {cosine}, {pressure.real:.4f}, {pressure.imag:.4f}),")
