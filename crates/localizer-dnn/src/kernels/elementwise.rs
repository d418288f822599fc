//! The parts of a step that treat each value alone.

use super::load;
use crate::matrix::{LANES, Lanes, Matrix};
use binaural_core::Seed;
use fearless_simd::{f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

/// Smaller gradients, moments and weights are set to zero. They cannot move a weight, and their
/// products would decay into denormal numbers, which are slow.
const NEGLIGIBLE: f32 = 1e-15;

#[inline(always)]
fn flush<S: Simd>(values: f32x16<S>, below: f32) -> f32x16<S> {
    values.abs().simd_lt(below).select(f32x16::splat(values.simd, 0.0), values)
}

/// Writes `(input - mean) * scale` to the rows of `to`, and tells whether all of it is finite.
#[simd]
pub(crate) fn standardise<S: Simd>(
    _: S,
    inputs: &[f32],
    mean: &[f32],
    scale: &[f32],
    to: &mut Matrix,
) -> bool {
    let mut finite = true;
    for (to, row) in to.overwrite_rows().zip(inputs.chunks_exact(mean.len())) {
        for ((to, input), (mean, scale)) in to.iter_mut().zip(row).zip(mean.iter().zip(scale)) {
            *to = (input - mean) * scale;
            finite &= to.is_finite();
        }
    }
    finite
}

/// Writes `gradients * scale` to the rows of `to`.
#[simd]
pub(crate) fn scale_gradients<S: Simd>(_: S, gradients: &[f32], scale: f32, to: &mut Matrix) {
    let rows = gradients.chunks_exact(to.columns());
    for (to, row) in to.overwrite_rows().zip(rows) {
        for (to, gradient) in to.iter_mut().zip(row) {
            let scaled = gradient * scale;
            *to = if scaled.abs() < NEGLIGIBLE { 0.0 } else { scaled };
        }
    }
}

/// Which units one step drops.
#[derive(Clone, Copy)]
pub(crate) struct Dropout {
    /// The share of units that are dropped.
    pub(crate) rate: f32,
    pub(crate) seed: Seed,
}

impl Dropout {
    pub(crate) const NONE: Self = Self { rate: 0.0, seed: Seed(0) };

    /// The factor on kept units that leaves the expected activation unchanged.
    pub(crate) fn gain(self) -> f32 {
        1.0 / (1.0 - self.rate)
    }
}

/// ReLU, then dropout by a hash of each value's position, so that no mask is stored.
#[simd]
pub(crate) fn activate<S: Simd>(simd: S, values: &mut [Lanes], dropout: Dropout, layer: usize) {
    let zero = f32x16::splat(simd, 0.0);
    if dropout.rate == 0.0 {
        for lanes in values {
            load(simd, lanes).max(zero).store_array(lanes);
        }
        return;
    }
    let key = dropout.seed.nth(layer).0;
    let threshold = (f64::from(dropout.rate) * f64::from(u32::MAX)) as u32;
    let gain = dropout.gain();
    let mut position = u32x16::from_fn(simd, |lane| lane as u32) + key as u32;
    for lanes in values {
        // MurmurHash3's finaliser, keyed half way so that no two steps share a run of draws.
        let hash = (position ^ (position >> 16)) * 0x85eb_ca6b;
        let hash = (hash ^ (hash >> 13) ^ (key >> 32) as u32) * 0xc2b2_ae35;
        let kept = load(simd, lanes).max(zero) * gain;
        hash.simd_lt(threshold).select(zero, kept).store_array(lanes);
        position += LANES as u32;
    }
}

/// Takes gradients back through [`activate`], given what it made.
#[simd]
pub(crate) fn gate<S: Simd>(simd: S, gradients: &mut [Lanes], activations: &[Lanes], gain: f32) {
    let zero = f32x16::splat(simd, 0.0);
    for (gradient, activation) in gradients.iter_mut().zip(activations) {
        let active = load(simd, activation).simd_gt(zero);
        active.select(load(simd, gradient) * gain, zero).store_array(gradient);
    }
}

/// Adds to `sum` each row of `rows`, which are as long as it.
#[simd]
pub(crate) fn add_rows<S: Simd>(simd: S, rows: &[Lanes], sum: &mut [Lanes]) {
    for row in rows.chunks_exact(sum.len()) {
        for (sum, lanes) in sum.iter_mut().zip(row) {
            (load(simd, sum) + load(simd, lanes)).store_array(sum);
        }
    }
}

#[simd]
pub(crate) fn sum_of_squares<S: Simd>(simd: S, values: &[Lanes]) -> f32 {
    let mut total = f32x16::splat(simd, 0.0);
    for lanes in values {
        let value = flush(load(simd, lanes), NEGLIGIBLE);
        total += value * value;
    }
    total.reduce_sum()
}

/// The constants of one step of AdamW (Loshchilov and Hutter), with PyTorch's defaults.
#[derive(Clone, Copy)]
pub(crate) struct AdamStep {
    gradient_scale: f32,
    /// The learning rate over the first moment's bias correction.
    rate: f32,
    /// One over the second moment's bias correction.
    correction: f32,
    /// What weight decay leaves of a weight.
    kept: f32,
}

impl AdamStep {
    const BETA1: f32 = 0.9;
    const BETA2: f32 = 0.999;
    const EPSILON: f32 = 1e-8;

    /// The constants of step number `step`, from 0.
    pub(crate) fn new(step: usize, rate: f32, weight_decay: f32, gradient_scale: f32) -> Self {
        let correction = |beta: f32| (1.0 - f64::from(beta).powf(step as f64 + 1.0)).recip() as f32;
        Self {
            gradient_scale,
            rate: rate * correction(Self::BETA1),
            correction: correction(Self::BETA2),
            kept: 1.0 - rate * weight_decay,
        }
    }
}

/// Updates one layer and its two moments. The last row, the bias, does not decay.
#[simd]
pub(crate) fn adam<S: Simd>(
    simd: S,
    step: AdamStep,
    gradient: &Matrix,
    [first, second]: &mut [Matrix; 2],
    layer: &mut Matrix,
) {
    let (bias, end) = (layer.vectors().len() - layer.width(), layer.vectors().len());
    for (part, kept) in [(0..bias, step.kept), (bias..end, 1.0)] {
        let moments = first.vectors_mut()[part.clone()]
            .iter_mut()
            .zip(&mut second.vectors_mut()[part.clone()]);
        let values = layer.vectors_mut()[part.clone()].iter_mut().zip(&gradient.vectors()[part]);
        for ((value, gradient), (first, second)) in values.zip(moments) {
            let g = flush(load(simd, gradient) * step.gradient_scale, NEGLIGIBLE);
            let m = load(simd, first).mul_add(AdamStep::BETA1, g * (1.0 - AdamStep::BETA1));
            let v = load(simd, second).mul_add(AdamStep::BETA2, g * g * (1.0 - AdamStep::BETA2));
            flush(m, NEGLIGIBLE).store_array(first);
            flush(v, NEGLIGIBLE * NEGLIGIBLE).store_array(second);
            let change = m * step.rate / ((v * step.correction).sqrt() + AdamStep::EPSILON);
            flush(load(simd, value).mul_sub(kept, change), NEGLIGIBLE).store_array(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use ndarray::arr2;

    fn kept(seed: u64) -> Vec<f32> {
        let mut values = vec![[1.0; LANES]; 5000];
        let dropout = Dropout { rate: 0.2, seed: Seed(seed) };
        dispatch!(Level::new(), simd => activate(simd, &mut values, dropout, 0));
        values.into_flattened()
    }

    #[test]
    fn dropout_keeps_the_mean_and_draws_independently() {
        let mean_product = |a: &[f32], b: &[f32]| {
            a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>() / a.len() as f64
        };
        let mask = kept(1);
        assert!(mask.iter().all(|&value| value == 0.0 || value == 1.25));
        for other in [&vec![1.0; mask.len()], &kept(2), &mask[1..], &mask[200..]] {
            assert!((mean_product(other, &mask) - 1.0).abs() < 0.01);
        }
    }

    #[test]
    fn the_moments_of_a_dead_unit_never_turn_denormal() {
        let mut layer = Matrix::from_array(arr2(&[[1.0], [1.0]]).view());
        let (gradient, mut moments) = (Matrix::zeros(2, 1), [layer.clone(), layer.clone()]);
        for step in 0..100_000 {
            let step = AdamStep::new(step, 0.01, 0.1, 1.0);
            dispatch!(Level::new(), simd => adam(simd, step, &gradient, &mut moments, &mut layer));
            let all = moments.iter().chain([&layer]).flat_map(Matrix::vectors).flatten();
            assert!(all.into_iter().all(|value| !value.is_subnormal()));
        }
        assert_eq!(moments, [gradient.clone(), gradient]);
    }
}
