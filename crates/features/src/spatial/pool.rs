//! Sums of frames, in constant memory.

use super::{
    BANDS, Frame, Pooled, Selection, Spectra, Summary, interaural_phase,
    layout::Layout,
    math,
    summary::{normalise, undelayed},
};
use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;
use std::{array, sync::Arc};

/// The weighted sums of any number of frames from one [`Analyzer`](super::Analyzer).
///
/// They are kept per FFT bin, because the interaural delay, which is only known at the end, has to
/// be taken out before neighbouring bins can be added without cancelling.
#[derive(Clone, Debug)]
pub struct Pool {
    layout: Arc<Layout>,
    bins: Vec<Bin>,
    /// For each weighting and band, the sums of w, w P and (w P)², where P is the band's power.
    moments: [[[f64; BANDS]; 3]; 2],
}

/// For each weighting, `[|L|², |R|², Re L R*, Im L R*]`: one cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Bin([[f64; 4]; 2]);

impl Pool {
    pub(super) fn new(layout: Arc<Layout>) -> Self {
        Self { bins: vec![Bin::default(); layout.bins()], moments: [[[0.0; BANDS]; 3]; 2], layout }
    }

    /// Adds these bands of a frame.
    pub fn add(&mut self, frame: &Frame, bands: Selection) {
        dispatch!(Level::new(), simd => add(simd, self, frame, bands));
    }

    /// Makes the sound so far seem to have had the interaural delay `to` and not `from`, so that the
    /// frames of a source that has moved still add up in phase.
    pub fn retime(&mut self, from: f32, to: f32) {
        for (bin, Bin(weightings)) in self.bins.iter_mut().enumerate() {
            let frequency = self.layout.frequency(bin);
            let (cos, sin) =
                math::phasor(interaural_phase(frequency, to) - interaural_phase(frequency, from));
            let (cos, sin) = (f64::from(cos), f64::from(sin));
            for [.., real, imaginary] in weightings {
                (*real, *imaginary) =
                    (*real * cos - *imaginary * sin, *real * sin + *imaginary * cos);
            }
        }
    }

    /// Adds everything in `other`.
    pub fn merge(&mut self, other: &Self) {
        let add = |sums: &mut [f64], others: &[f64]| {
            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += other);
        };
        for (Bin(sums), Bin(others)) in self.bins.iter_mut().zip(&other.bins) {
            add(sums.as_flattened_mut(), others.as_flattened());
        }
        add(
            self.moments.as_flattened_mut().as_flattened_mut(),
            other.moments.as_flattened().as_flattened(),
        );
    }

    /// Multiplies the weight of every frame so far by `kept`; 0 empties the pool.
    pub fn fade(&mut self, kept: f64) {
        dispatch!(Level::new(), simd => fade(simd, self, kept));
    }

    /// What the pool holds, or `None` if that is only silence. It does not allocate.
    pub fn summary(&self) -> Option<Summary> {
        let loudest = self.moments[0][1].into_iter().fold(0.0, f64::max);
        (loudest > 0.0).then(|| dispatch!(Level::new(), simd => summarise(simd, self)))
    }

    /// The mean spectra under one weighting, with `delay` taken out.
    #[inline(always)]
    fn pooled(&self, weighting: usize, delay: Option<f32>) -> Pooled {
        let [weights, powers, squares] = &self.moments[weighting];
        let mean_power = |band: usize| powers[band] / (weights[band] + 1e-300);
        let loudest = (0..BANDS).map(mean_power).fold(1e-300, f64::max);
        let mut pooled = Pooled { spectra: Spectra::SILENT, frames: [0.0; BANDS] };
        for (band, bins) in self.layout.bands() {
            let scale = 1.0 / (weights[band] * loudest * bins.len() as f64).max(1e-300);
            let mut sum = [0.0; 4];
            for bin in bins {
                let mut values = self.bins[bin].0[weighting].map(|value| (value * scale) as f32);
                if let Some(delay) = delay {
                    [values[2], values[3]] =
                        undelayed([values[2], values[3]], self.layout.frequency(bin), delay);
                }
                sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            }
            pooled.spectra.set(band, sum);
            pooled.frames[band] = (powers[band] * powers[band] / (squares[band] + 1e-300)) as f32;
        }
        pooled
    }
}

#[simd]
fn add<S: Simd>(simd: S, pool: &mut Pool, frame: &Frame, bands: Selection) {
    for (band, bins) in pool.layout.bands().filter(|&(band, _)| bands.contains(band)) {
        let (above_floor, onset) = (frame.weights[0][band], frame.weights[1][band]);
        let weights = f64x8::simd_from(
            simd,
            array::from_fn(|i| f64::from(if i < 4 { above_floor } else { onset })),
        );
        for (Bin(sums), values) in pool.bins[bins.clone()].iter_mut().zip(&frame.bins[bins]) {
            let values = f64x8::simd_from(simd, array::from_fn(|i| f64::from(values[i % 4])));
            let sums = sums.as_flattened_mut();
            (f64x8::from_slice(simd, sums) + weights * values).store_slice(sums);
        }
    }
    for ([weights, powers, squares], new) in pool.moments.iter_mut().zip(&frame.weights) {
        for band in 0..BANDS {
            let weight = if bands.contains(band) { f64::from(new[band]) } else { 0.0 };
            let power = weight * f64::from(frame.powers[band]);
            weights[band] += weight;
            powers[band] += power;
            squares[band] += power * power;
        }
    }
}

#[simd]
fn fade<S: Simd>(_: S, pool: &mut Pool, kept: f64) {
    for Bin(sums) in &mut pool.bins {
        scale(sums.as_flattened_mut(), kept);
    }
    for [weight, power, square] in &mut pool.moments {
        scale(weight, kept);
        scale(power, kept);
        scale(square, kept * kept);
    }
}

/// Flushing keeps a pool that fades for hours clear of denormal numbers.
#[inline(always)]
fn scale(sums: &mut [f64], factor: f64) {
    for sum in sums {
        *sum = if sum.abs() > 1e-200 { *sum * factor } else { 0.0 };
    }
}

#[simd]
fn summarise<S: Simd>(_: S, pool: &Pool) -> Summary {
    let mut summary = Summary::unaligned([pool.pooled(0, None), pool.pooled(1, None)]);
    for weighting in 0..2 {
        summary.pools[weighting] = pool.pooled(weighting, Some(summary.peak.delay));
        normalise(&mut summary.pools[weighting].spectra);
    }
    summary
}
