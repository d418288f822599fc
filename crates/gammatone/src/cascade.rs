//! The filters of sixteen channels, run side by side in vector lanes.
//!
//! A direct-form section stores `2 r cos θ`, which at a low centre frequency is so near 2 that an
//! `f32` loses the frequency. Each section here is a mass on a spring instead, whose coefficients
//! are the small differences themselves, for the same three multiplications:
//!
//! ```text
//! velocity[n] = |pole|² velocity[n-1] - |1 - pole|² position[n-1] + input[n]
//! position[n] = position[n-1] + velocity[n]
//! output[n]   = velocity[n] + (1 - zero) position[n-1]
//! ```

use crate::design::{Design, SECTIONS};
use fearless_simd::{f32x16, prelude::*};

/// The channels of one [`Cascade`].
pub(crate) const LANES: usize = 16;

/// One value per channel.
pub(crate) type Lanes = [f32; LANES];

/// The samples between two calls of [`Cascade::flush`]. The fastest filter decays by 10⁻¹⁰ in that
/// time, so a state above [`NEGLIGIBLE`] cannot become denormal before the next.
pub(crate) const FLUSH_INTERVAL: usize = 64;

/// States below this, 400 dB under full scale, are set to 0.
const NEGLIGIBLE: f32 = 1e-20;

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Cascade {
    damping: Lanes,
    spring: Lanes,
    taps: [Lanes; SECTIONS],
    gain: Lanes,
    position: [Lanes; SECTIONS],
    velocity: [Lanes; SECTIONS],
}

impl Cascade {
    /// The cascade of 1 to [`LANES`] filters, which are repeated to fill the lanes.
    pub(crate) fn new(designs: &[Design]) -> Self {
        let mut cascade = Self::default();
        for (lane, design) in designs.iter().cycle().take(LANES).enumerate() {
            cascade.damping[lane] = design.pole.norm_sqr() as f32;
            cascade.spring[lane] = -(1.0 - design.pole).norm_sqr() as f32;
            cascade.gain[lane] = design.gain as f32;
            for (taps, zero) in cascade.taps.iter_mut().zip(design.zeros) {
                taps[lane] = (1.0 - zero) as f32;
            }
        }
        cascade
    }

    pub(crate) fn reset(&mut self) {
        (self.position, self.velocity) = Default::default();
    }

    /// Filters each sample of `samples` in one vector's worth of channels, from `first` on, and hands
    /// the output, with the sample's tag, to `sink`.
    #[inline(always)]
    pub(crate) fn run<S: Simd, V: SimdFloat<S, Element = f32>, T>(
        &mut self,
        simd: S,
        first: usize,
        samples: impl Iterator<Item = (f32, T)>,
        mut sink: impl FnMut(V, T),
    ) {
        let load = |lanes: &Lanes| V::from_slice(simd, &lanes[first..][..V::LEN]);
        let load_all = |[a, b, c, d]: &[Lanes; SECTIONS]| [load(a), load(b), load(c), load(d)];
        let (damping, spring, gain) = (load(&self.damping), load(&self.spring), load(&self.gain));
        let taps = load_all(&self.taps);
        let (mut position, mut velocity) = (load_all(&self.position), load_all(&self.velocity));
        for (sample, tag) in samples {
            let mut signal = V::splat(simd, sample);
            for section in 0..SECTIONS {
                let driven = damping.mul_add(velocity[section], signal);
                velocity[section] = spring.mul_add(position[section], driven);
                signal = taps[section].mul_add(position[section], velocity[section]);
                position[section] += velocity[section];
            }
            sink(signal * gain, tag);
        }
        for section in 0..SECTIONS {
            position[section].store_slice(&mut self.position[section][first..][..V::LEN]);
            velocity[section].store_slice(&mut self.velocity[section][first..][..V::LEN]);
        }
    }

    /// Ends a decay before it reaches denormal numbers, which are slow on many processors.
    #[inline(always)]
    pub(crate) fn flush<S: Simd>(&mut self, simd: S) {
        for states in [&mut self.position, &mut self.velocity] {
            for lanes in states {
                let state = f32x16::load_array_ref(simd, lanes);
                let negligible = state.abs().simd_lt(NEGLIGIBLE);
                negligible.select(f32x16::splat(simd, 0.0), state).store_array(lanes);
            }
        }
    }
}
