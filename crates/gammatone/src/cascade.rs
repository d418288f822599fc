//! The filters of eight channels, run side by side in the lanes of one vector.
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
use fearless_simd::{f32x8, prelude::*};

/// The channels of one [`Cascade`].
pub(crate) const LANES: usize = 8;

/// One value per channel.
pub(crate) type Lanes = [f32; LANES];

/// The samples between two calls of [`Cascade::flush`]. The fastest filter decays by 10⁻¹⁰ in that
/// time, so a state above [`NEGLIGIBLE`] cannot become denormal before the next.
pub(crate) const FLUSH_INTERVAL: usize = 64;

/// States below this, 400 dB under full scale, are set to 0.
const NEGLIGIBLE: f32 = 1e-20;

#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Cascade {
    damping: Lanes,
    spring: Lanes,
    taps: [Lanes; SECTIONS],
    gain: Lanes,
    position: [Lanes; SECTIONS],
    velocity: [Lanes; SECTIONS],
}

impl Cascade {
    /// The cascade of up to [`LANES`] filters. Lanes left over put out 0.
    pub(crate) fn new(designs: &[Design]) -> Self {
        let mut cascade = Self::default();
        for (lane, design) in designs.iter().enumerate() {
            cascade.damping[lane] = design.pole.norm_sqr() as f32;
            cascade.spring[lane] = -(1.0 - design.pole).norm_sqr() as f32;
            cascade.gain[lane] = design.gain as f32;
            for (taps, zero) in cascade.taps.iter_mut().zip(design.zeros) {
                taps[lane] = (1.0 - zero) as f32;
            }
        }
        // Repeating a real filter keeps the spare lanes' states bounded.
        let spare = designs.len()..LANES;
        for coefficients in [&mut cascade.damping, &mut cascade.spring] {
            let first = coefficients[0];
            coefficients[spare.clone()].fill(first);
        }
        cascade
    }

    pub(crate) fn reset(&mut self) {
        (self.position, self.velocity) = Default::default();
    }

    /// Filters each sample of `samples` and hands the output, with the sample's tag, to `sink`.
    #[inline(always)]
    pub(crate) fn run<S: Simd, T>(
        &mut self,
        simd: S,
        samples: impl Iterator<Item = (f32, T)>,
        mut sink: impl FnMut(f32x8<S>, T),
    ) {
        let load = |lanes: Lanes| f32x8::load_array(simd, lanes);
        let load_all = |[a, b, c, d]: [Lanes; SECTIONS]| [load(a), load(b), load(c), load(d)];
        let (damping, spring, gain) = (load(self.damping), load(self.spring), load(self.gain));
        let taps = load_all(self.taps);
        let (mut position, mut velocity) = (load_all(self.position), load_all(self.velocity));
        for (sample, tag) in samples {
            let mut signal = f32x8::splat(simd, sample);
            for section in 0..SECTIONS {
                let driven = damping.mul_add(velocity[section], signal);
                velocity[section] = spring.mul_add(position[section], driven);
                signal = taps[section].mul_add(position[section], velocity[section]);
                position[section] += velocity[section];
            }
            sink(signal * gain, tag);
        }
        for section in 0..SECTIONS {
            self.position[section] = position[section].to_array();
            self.velocity[section] = velocity[section].to_array();
        }
    }

    /// Ends a decay before it reaches denormal numbers, which are slow on many processors.
    #[inline(always)]
    pub(crate) fn flush(&mut self) {
        for states in [&mut self.position, &mut self.velocity] {
            for state in states.as_flattened_mut() {
                *state = if state.abs() < NEGLIGIBLE { 0.0 } else { *state };
            }
        }
    }
}
