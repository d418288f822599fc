//! The random draws behind a synthetic example, made cheap.

use binaural_core::{Rng, Seed};
use binaural_features::spatial::{BANDS, Bands, frequency_at};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::{array, f32::consts::PI, ops::Range, sync::LazyLock};

/// One decibel, as a natural logarithm of power.
pub(super) const DECIBEL: f32 = std::f32::consts::LN_10 / 10.0;

/// The centre of each band, in hertz.
pub(super) static CENTRES: LazyLock<Bands> =
    LazyLock::new(|| array::from_fn(|band| frequency_at(band as f32 + 0.5)));

/// The width of each band, in hertz.
pub(super) static WIDTHS: LazyLock<Bands> = LazyLock::new(|| {
    array::from_fn(|band| frequency_at(band as f32 + 1.0) - frequency_at(band as f32))
});

/// An example needs a thousand normal deviates. Slices of this table stand in for fresh ones.
static NORMALS: LazyLock<Vec<f32>> =
    LazyLock::new(|| Seed(0).rng().sample_iter(StandardNormal).take(1 << 14).collect());

static COSINES: LazyLock<[Bands; 48]> = LazyLock::new(|| {
    let cosine = |k: usize, band: usize| (PI * (k + 1) as f32 * (band as f32 + 0.5) / 64.0).cos();
    array::from_fn(|k| array::from_fn(|band| cosine(k, band)))
});

pub(super) struct Dice(Rng);

impl Dice {
    pub(super) fn new(seed: Seed) -> Self {
        Self(seed.rng())
    }

    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.0.random::<f32>() < probability
    }

    pub(super) fn index(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    pub(super) fn uniform(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.0.random::<f32>()
    }

    pub(super) fn log_uniform(&mut self, range: Range<f32>) -> f32 {
        self.uniform(range.start.ln()..range.end.ln()).exp()
    }

    /// A ratio of powers, uniform in decibels.
    pub(super) fn decibels(&mut self, range: Range<f32>) -> f32 {
        (self.uniform(range) * DECIBEL).exp()
    }

    pub(super) fn normal(&mut self, deviation: f32) -> f32 {
        deviation * self.0.sample::<f32, _>(StandardNormal)
    }

    /// A standard normal deviate for each band.
    pub(super) fn normals(&mut self) -> &'static Bands {
        let start = self.index(NORMALS.len() - BANDS);
        NORMALS[start..].first_chunk().expect("the slice starts a full row before the end")
    }

    /// Adds a random curve of `terms` (at most 48) cosines to a log spectrum. The kth has a
    /// deviation of `decibels` / √k.
    #[inline(always)]
    pub(super) fn ripple(&mut self, curve: &mut Bands, decibels: f32, terms: usize) {
        for (k, (cosine, normal)) in COSINES[..terms].iter().zip(self.normals()).enumerate() {
            let amplitude = decibels * DECIBEL * normal / ((k + 1) as f32).sqrt();
            curve.iter_mut().zip(cosine).for_each(|(value, cosine)| *value += amplitude * cosine);
        }
    }
}

/// A value for each band. Unlike `array::from_fn`, it is sure to be inlined and so vectorised.
macro_rules! per_band {
    (|$band:ident| $value:expr) => {{
        let mut values = [0.0f32; binaural_features::spatial::BANDS];
        for ($band, value) in values.iter_mut().enumerate() {
            *value = $value;
        }
        values
    }};
}
pub(super) use per_band;
