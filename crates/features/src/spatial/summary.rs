//! A stretch of sound, reduced to its band spectra and its interaural delay.

use super::{BANDS, Bands, Peak, Spectra, bands::CENTRES, interaural_phase, math};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

/// Bands this far (80 dB) below the strongest hold rounding errors and leakage, not sound.
const FLOOR: f32 = 1e-8;

/// Spectra averaged over frames under one weighting.
#[derive(Clone, Debug, PartialEq)]
pub struct Pooled {
    /// The weighted means.
    pub spectra: Spectra,
    /// The number of equally strong frames that would fluctuate as little.
    pub frames: Bands,
}

/// Both weightings of a stretch of sound, at a fixed level and with the interaural delay taken out
/// of the cross-spectra, which leaves the small phases that tell of the pinna and of the head's size.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub(super) pools: [Pooled; 2],
    pub(super) peak: Peak,
}

impl Summary {
    /// From spectra whose phases hold at the bands' centres, in the order of the
    /// [`Gate`](super::Gate)'s weightings. The level of each is immaterial.
    pub fn new(pools: [Pooled; 2]) -> Self {
        let mut summary = Self::unaligned(pools);
        dispatch!(Level::new(), simd => align(simd, &mut summary));
        summary
    }

    /// Finds the delay, and leaves it in the cross-spectra.
    pub(super) fn unaligned(mut pools: [Pooled; 2]) -> Self {
        let peak = dispatch!(Level::new(), simd => match_delay(simd, &mut pools));
        Self { pools, peak }
    }

    /// The interaural delay, and how well the phases agree on it.
    pub fn peak(&self) -> Peak {
        self.peak
    }

    /// The spectra under each weighting.
    pub fn pools(&self) -> &[Pooled; 2] {
        &self.pools
    }
}

/// Scales the strongest band to 1 and adds the floor.
#[inline(always)]
pub(super) fn normalise(spectra: &mut Spectra) {
    let scale = 1.0 / spectra.power().into_iter().fold(1e-36, f32::max);
    for band in 0..BANDS {
        spectra.left[band] = spectra.left[band] * scale + FLOOR;
        spectra.right[band] = spectra.right[band] * scale + FLOOR;
        spectra.real[band] *= scale;
        spectra.imaginary[band] *= scale;
    }
}

/// Weights each band's phase by its coherence, as the maximum-likelihood delay estimator does, and
/// the onsets twice as much as the rest.
#[simd]
fn match_delay<S: Simd>(_: S, pools: &mut [Pooled; 2]) -> Peak {
    let (mut real, mut imaginary) = ([0.0; BANDS], [0.0; BANDS]);
    for (Pooled { spectra, .. }, share) in pools.iter_mut().zip([1.0 / 3.0, 2.0 / 3.0]) {
        normalise(spectra);
        for band in 0..BANDS {
            let scale = 1.0 / (spectra.left[band] * spectra.right[band]).sqrt();
            let (x, y) = (spectra.real[band] * scale, spectra.imaginary[band] * scale);
            let coherence = (x * x + y * y).min(1.0);
            let weight = share * 0.25 * coherence.sqrt() / (1.25 - coherence);
            real[band] += weight * x;
            imaginary[band] += weight * y;
        }
    }
    Peak::of(&real, &imaginary)
}

#[simd]
fn align<S: Simd>(_: S, summary: &mut Summary) {
    let (delay, centres) = (summary.peak.delay, &*CENTRES);
    for Pooled { spectra, .. } in &mut summary.pools {
        for (band, &centre) in centres.iter().enumerate() {
            [spectra.real[band], spectra.imaginary[band]] =
                undelayed([spectra.real[band], spectra.imaginary[band]], centre, delay);
        }
    }
}

/// A cross-spectrum value with the phase of `delay` taken out.
#[inline(always)]
pub(super) fn undelayed([real, imaginary]: [f32; 2], frequency: f32, delay: f32) -> [f32; 2] {
    let (cos, sin) = math::phasor(interaural_phase(frequency, delay));
    [real * cos + imaginary * sin, imaginary * cos - real * sin]
}
