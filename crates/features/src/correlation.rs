//! Cross-correlation by direct multiplication, which beats an FFT for the few lags of a head.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;
use std::ops::{Deref, DerefMut};

/// The values in a vector.
pub(crate) const LANES: usize = 8;

pub(crate) type Lanes = [f32; LANES];

/// The shifts of one pass. Two sums for each, and their operands, fill AVX's 16 registers.
const SHIFTS_PER_PASS: usize = 6;

/// Zeroed values that start on a vector's boundary, so that no load of one straddles a cache line.
#[derive(Debug)]
pub(crate) struct Aligned(Vec<f32>);

impl Aligned {
    pub(crate) fn zeros(vectors: usize) -> Self {
        Self(vec![0.0; (vectors + 1) * LANES - 1])
    }

    fn start(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() % size_of::<Lanes>() / size_of::<f32>()
    }
}

impl Deref for Aligned {
    type Target = [Lanes];

    fn deref(&self) -> &[Lanes] {
        self.0[self.start()..].as_chunks().0
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [Lanes] {
        let start = self.start();
        self.0[start..].as_chunks_mut().0
    }
}

impl Clone for Aligned {
    fn clone(&self) -> Self {
        let mut clone = Self::zeros(self.len());
        clone.copy_from_slice(self);
        clone
    }
}

/// Correlates two frames at lags `-max_lag..=max_lag`: `Σ left[m] right[m - lag]`, with zeros
/// outside the frames.
#[derive(Clone, Debug)]
pub(crate) struct Correlator {
    frame_len: usize,
    max_lag: usize,
    /// The frame after `max_lag` zeros.
    left: Aligned,
    /// The frame after one vector of zeros.
    right: Aligned,
    sums: Vec<Lanes>,
}

impl Correlator {
    pub(crate) fn new(frame_len: usize, max_lag: usize) -> Self {
        let vectors = (frame_len + LANES - 1).div_ceil(LANES).next_multiple_of(2);
        let shifts = (2 * max_lag + 1).div_ceil(LANES);
        let (left, right) = (Aligned::zeros(vectors + shifts), Aligned::zeros(vectors + 1));
        Self { frame_len, max_lag, left, right, sums: vec![Lanes::default(); shifts] }
    }

    /// Where to write the frames, left first.
    pub(crate) fn frames(&mut self) -> [&mut [f32]; 2] {
        [(&mut self.left, self.max_lag), (&mut self.right, LANES)]
            .map(|(padded, start)| &mut padded.as_flattened_mut()[start..][..self.frame_len])
    }

    /// Writes the correlation, times `scale`.
    pub(crate) fn correlate(&mut self, scale: f32, correlation: &mut [f32]) {
        dispatch!(Level::new(), simd => correlate(simd, self, scale, correlation));
    }
}

/// Lags that are a whole vector apart share their loads, so each offset within one has its turn.
#[simd]
fn correlate<S: Simd>(simd: S, frames: &mut Correlator, scale: f32, correlation: &mut [f32]) {
    let (left, right) = (&*frames.left, frames.right.as_flattened());
    for offset in 0..LANES.min(correlation.len()) {
        let delayed = right[LANES - offset..][..right.len() - LANES].as_chunks().0;
        let sums = &mut frames.sums[..(correlation.len() - offset).div_ceil(LANES)];
        shifted_products(simd, delayed, left, sums);
        for (shift, sum) in sums.iter().enumerate() {
            let total = f32x8::load_array_ref(simd, sum).reduce_sum();
            correlation[offset + shift * LANES] = scale * total;
        }
    }
}

/// Sets `sums[shift] = Σ fixed[m] sliding[m + shift]`, lane by lane. `fixed` has an even length.
#[inline(always)]
pub(crate) fn shifted_products<S: Simd>(
    simd: S,
    fixed: &[Lanes],
    sliding: &[Lanes],
    sums: &mut [Lanes],
) {
    for (index, sums) in sums.chunks_mut(SHIFTS_PER_PASS).enumerate() {
        let sliding = &sliding[index * SHIFTS_PER_PASS..];
        match sums.len() {
            1 => pass::<S, 1>(simd, fixed, sliding, sums),
            2 => pass::<S, 2>(simd, fixed, sliding, sums),
            3 => pass::<S, 3>(simd, fixed, sliding, sums),
            4 => pass::<S, 4>(simd, fixed, sliding, sums),
            5 => pass::<S, 5>(simd, fixed, sliding, sums),
            _ => pass::<S, SHIFTS_PER_PASS>(simd, fixed, sliding, sums),
        }
    }
}

/// Takes `fixed` in pairs, so that each vector loaded from `sliding` is used twice.
#[inline(always)]
fn pass<S: Simd, const SHIFTS: usize>(
    simd: S,
    fixed: &[Lanes],
    sliding: &[Lanes],
    sums: &mut [Lanes],
) {
    let [mut even, mut odd] = [[f32x8::splat(simd, 0.0); SHIFTS]; 2];
    for (index, [first, second]) in fixed.as_chunks().0.iter().enumerate() {
        let first = f32x8::load_array_ref(simd, first);
        let second = f32x8::load_array_ref(simd, second);
        let window = &sliding[2 * index..2 * index + SHIFTS + 1];
        for shift in 0..SHIFTS {
            even[shift] = first.mul_add(f32x8::load_array_ref(simd, &window[shift]), even[shift]);
            odd[shift] =
                second.mul_add(f32x8::load_array_ref(simd, &window[shift + 1]), odd[shift]);
        }
    }
    for shift in 0..SHIFTS {
        sums[shift] = (even[shift] + odd[shift]).to_array();
    }
}
