//! Cross-correlation by direct multiplication, which beats an FFT for the few lags of a head.

use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::ops::{Deref, DerefMut, Range};

/// The values in a vector.
pub(crate) const LANES: usize = 8;

/// The same with AVX-512, and the values in a cache line.
const WIDE: usize = 16;

pub(crate) type Lanes = [f32; LANES];

/// The shifts of one pass. Two sums for each, and their operands, fill AVX's 16 registers.
const SHIFTS_PER_PASS: usize = 6;

/// Zeroed values that start on a cache line, so that no vector straddles two.
#[derive(Debug)]
pub(crate) struct Aligned(Vec<f32>);

impl Aligned {
    pub(crate) fn zeros(vectors: usize) -> Self {
        Self(vec![0.0; vectors * LANES + WIDE])
    }

    fn range(&self) -> Range<usize> {
        let start = self.0.as_ptr().addr().wrapping_neg() / size_of::<f32>() % WIDE;
        start..start + self.0.len() - WIDE
    }
}

impl Deref for Aligned {
    type Target = [Lanes];

    fn deref(&self) -> &[Lanes] {
        self.0[self.range()].as_chunks().0
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [Lanes] {
        let range = self.range();
        self.0[range].as_chunks_mut().0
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
    /// The frame after [`WIDE`] zeros.
    right: Aligned,
}

impl Correlator {
    pub(crate) fn new(frame_len: usize, max_lag: usize) -> Self {
        let padded = (frame_len + WIDE - 1).next_multiple_of(2 * WIDE);
        let left = Aligned::zeros((padded + (2 * max_lag + 1).next_multiple_of(WIDE)) / LANES);
        Self { frame_len, max_lag, left, right: Aligned::zeros((WIDE + padded) / LANES) }
    }

    /// Where to write the frames, left first.
    pub(crate) fn frames(&mut self) -> [&mut [f32]; 2] {
        [(&mut self.left, self.max_lag), (&mut self.right, WIDE)]
            .map(|(padded, start)| &mut padded.as_flattened_mut()[start..][..self.frame_len])
    }

    /// Writes the correlation, times `scale`.
    pub(crate) fn correlate(&self, scale: f32, correlation: &mut [f32]) {
        dispatch!(Level::new(), simd => correlate(simd, self, scale, correlation));
    }
}

#[simd]
fn correlate<S: Simd>(simd: S, frames: &Correlator, scale: f32, correlation: &mut [f32]) {
    // With few lags, wide vectors would have too few products for each load.
    if S::f32s::LEN == WIDE && correlation.len() > 3 * WIDE {
        correlate_in::<S, f32x16<S>, WIDE>(simd, frames, scale, correlation);
    } else {
        correlate_in::<S, f32x8<S>, LANES>(simd, frames, scale, correlation);
    }
}

/// Lags that are a whole vector apart share their loads, so each offset within one has its turn.
#[inline(always)]
fn correlate_in<S: Simd, V: Vector<S, N>, const N: usize>(
    simd: S,
    frames: &Correlator,
    scale: f32,
    correlation: &mut [f32],
) {
    let (left, right) = (frames.left.as_flattened().as_chunks().0, frames.right.as_flattened());
    let length = (frames.frame_len + N - 1).next_multiple_of(2 * N);
    for offset in 0..N.min(correlation.len()) {
        let delayed = right[WIDE - offset..][..length].as_chunks().0;
        let shifts = (correlation.len() - offset).div_ceil(N);
        shifted_products(
            simd,
            delayed,
            left,
            shifts,
            #[inline(always)]
            |shift, sum: V| {
                correlation[offset + shift * N] = scale * sum.reduce_sum();
            },
        );
    }
}

/// A vector of `N` floats.
pub(crate) trait Vector<S: Simd, const N: usize>:
    SimdFloat<S, Element = f32, Array = [f32; N]>
{
}

impl<S: Simd> Vector<S, LANES> for f32x8<S> {}
impl<S: Simd> Vector<S, WIDE> for f32x16<S> {}

/// Hands `sink` each shift with its `Σ fixed[m] sliding[m + shift]`, lane by lane. `fixed` has an
/// even length.
#[inline(always)]
pub(crate) fn shifted_products<S: Simd, V: Vector<S, N>, const N: usize>(
    simd: S,
    fixed: &[[f32; N]],
    sliding: &[[f32; N]],
    shifts: usize,
    mut sink: impl FnMut(usize, V),
) {
    for first in (0..shifts).step_by(SHIFTS_PER_PASS) {
        match shifts - first {
            1 => pass::<S, V, N, 1>(simd, fixed, sliding, first, &mut sink),
            2 => pass::<S, V, N, 2>(simd, fixed, sliding, first, &mut sink),
            3 => pass::<S, V, N, 3>(simd, fixed, sliding, first, &mut sink),
            4 => pass::<S, V, N, 4>(simd, fixed, sliding, first, &mut sink),
            5 => pass::<S, V, N, 5>(simd, fixed, sliding, first, &mut sink),
            _ => pass::<S, V, N, SHIFTS_PER_PASS>(simd, fixed, sliding, first, &mut sink),
        }
    }
}

/// Takes `fixed` in pairs, so that each vector loaded from `sliding` is used twice.
#[inline(always)]
fn pass<S: Simd, V: Vector<S, N>, const N: usize, const SHIFTS: usize>(
    simd: S,
    fixed: &[[f32; N]],
    sliding: &[[f32; N]],
    first_shift: usize,
    sink: &mut impl FnMut(usize, V),
) {
    let sliding = &sliding[first_shift..];
    let [mut even, mut odd] = [[V::splat(simd, 0.0); SHIFTS]; 2];
    for (index, [first, second]) in fixed.as_chunks().0.iter().enumerate() {
        let (first, second) = (V::load_array_ref(simd, first), V::load_array_ref(simd, second));
        let window = &sliding[2 * index..2 * index + SHIFTS + 1];
        for shift in 0..SHIFTS {
            even[shift] = first.mul_add(V::load_array_ref(simd, &window[shift]), even[shift]);
            odd[shift] = second.mul_add(V::load_array_ref(simd, &window[shift + 1]), odd[shift]);
        }
    }
    for shift in 0..SHIFTS {
        sink(first_shift + shift, even[shift] + odd[shift]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_of_either_width_give_the_sums_of_the_definition() {
        for (length, max_lag) in [(1, 0), (17, 3), (33, 32), (320, 16), (883, 61)] {
            // Small whole numbers, whose sums are exact in any order.
            let ear = |step: usize| (0..length).map(move |m| (m * m / step % 7) as f32 - 3.0);
            let (left, right): (Vec<f32>, Vec<f32>) = ear(2).zip(ear(3)).unzip();
            let sum = |index: usize| -> f32 {
                let delayed = |m: usize| right.get((m + max_lag).checked_sub(index)?);
                (0..length).filter_map(|m| Some(left[m] * delayed(m)?)).sum()
            };
            let expected: Vec<f32> = (0..=2 * max_lag).map(sum).collect();

            let mut correlator = Correlator::new(length, max_lag);
            let [to_left, to_right] = correlator.frames();
            to_left.copy_from_slice(&left);
            to_right.copy_from_slice(&right);
            let [mut narrow, mut wide] = [(); 2].map(|()| vec![f32::NAN; expected.len()]);
            dispatch!(Level::new(), simd => {
                correlate_in::<_, f32x8<_>, LANES>(simd, &correlator, 1.0, &mut narrow);
                correlate_in::<_, f32x16<_>, WIDE>(simd, &correlator, 1.0, &mut wide);
            });
            assert_eq!([&narrow, &wide], [&expected; 2]);
        }
    }
}
