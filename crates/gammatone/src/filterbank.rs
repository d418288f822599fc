//! A bank of gammatone filters.

use crate::{
    Complex, Error,
    cascade::{Cascade, FLUSH_INTERVAL, LANES, Lanes},
    design::Design,
    erb,
    error::{check_length, check_range},
};
use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;
use ndarray::Array2;
use std::{iter, ops::RangeInclusive, sync::Arc};

pub(crate) const CHANNELS: RangeInclusive<usize> = 1..=4096;
const SAMPLE_RATES: RangeInclusive<f64> = 1e3..=1e6;

/// Slaney's fourth-order gammatone filters, each one ERB wide with a gain of 1 at its centre.
///
/// The bank keeps its state between calls of [`process`](Self::process), and its output does not
/// depend on how the input is cut into blocks. A sample that is not finite spoils the output until
/// [`reset`](Self::reset).
#[derive(Clone, Debug)]
pub struct Filterbank {
    sample_rate: f64,
    centres: Arc<[f64]>,
    designs: Arc<[Design]>,
    cascades: Vec<Cascade>,
    since_flush: usize,
}

impl Filterbank {
    /// A bank of `channels` filters from the start of `range` to its end, in hertz, evenly spaced
    /// on the ERB scale.
    ///
    /// # Errors
    /// If the range descends, and as [`with_centres`](Self::with_centres).
    pub fn new(
        sample_rate: f64,
        range: RangeInclusive<f64>,
        channels: usize,
    ) -> Result<Self, Error> {
        let (low, high) = range.into_inner();
        check_range("sample rate", sample_rate, SAMPLE_RATES)?;
        check_range("channels", channels, CHANNELS)?;
        check_range("highest centre frequency", high, 0.0..=sample_rate / 2.0)?;
        check_range("lowest centre frequency", low, 0.0..=high)?;
        Self::with_centres(sample_rate, &erb::space(low, high, channels).collect::<Vec<_>>())
    }

    /// A bank with a filter at each of `centres`, in hertz, in that order.
    ///
    /// # Errors
    /// Unless the sample rate is from 1 kHz to 1 MHz, and there are 1 to 4,096 centres from 0 Hz to
    /// half the sample rate.
    pub fn with_centres(sample_rate: f64, centres: &[f64]) -> Result<Self, Error> {
        check_range("sample rate", sample_rate, SAMPLE_RATES)?;
        check_range("channels", centres.len(), CHANNELS)?;
        for &centre in centres {
            check_range("centre frequency", centre, 0.0..=sample_rate / 2.0)?;
        }
        let designs: Arc<[_]> = centres.iter().map(|&hz| Design::new(hz, sample_rate)).collect();
        let cascades = designs.chunks(LANES).map(Cascade::new).collect();
        Ok(Self { sample_rate, centres: centres.into(), designs, cascades, since_flush: 0 })
    }

    /// In hertz.
    pub fn sample_rate(&self) -> f64 {
        self.sample_rate
    }

    /// The centre frequency of each channel, in hertz.
    pub fn centres(&self) -> &[f64] {
        &self.centres
    }

    /// The number of filters.
    pub fn channels(&self) -> usize {
        self.centres.len()
    }

    /// The gain and phase of each channel at `hz`.
    pub fn response(&self, hz: f64) -> impl Iterator<Item = Complex<f64>> {
        self.designs.iter().map(move |design| design.response(hz / self.sample_rate))
    }

    /// Filters a whole signal, starting from rest: one row per sample, one column per channel.
    pub fn filter(&self, signal: &[f32]) -> Array2<f32> {
        let mut output = Array2::zeros((signal.len(), self.channels()));
        let values = output.as_slice_mut().expect("a new array is contiguous");
        let mut bank = self.at_rest();
        dispatch!(Level::new(), simd => write_subbands(simd, &mut bank, signal, values));
        output
    }

    /// Filters the next block of a stream, without allocating. Channel `c` of sample `n` goes to
    /// `output[n * channels + c]`.
    ///
    /// # Errors
    /// If `output` is not `channels` times as long as `block`.
    pub fn process(&mut self, block: &[f32], output: &mut [f32]) -> Result<(), Error> {
        check_length("output", output.len(), block.len() * self.channels())?;
        dispatch!(Level::new(), simd => write_subbands(simd, self, block, output));
        Ok(())
    }

    /// Brings the filters to rest.
    pub fn reset(&mut self) {
        self.cascades.iter_mut().for_each(Cascade::reset);
        self.since_flush = 0;
    }

    pub(crate) fn at_rest(&self) -> Self {
        let mut bank = self.clone();
        bank.reset();
        bank
    }

    pub(crate) fn designs(&self) -> &[Design] {
        &self.designs
    }

    /// Adds each channel's squared or absolute output for the next block to `sums`.
    pub(crate) fn add_levels(&mut self, block: &[f32], squared: bool, sums: &mut [Lanes]) {
        if squared {
            dispatch!(Level::new(), simd => add_levels::<_, true>(simd, self, block, sums));
        } else {
            dispatch!(Level::new(), simd => add_levels::<_, false>(simd, self, block, sums));
        }
    }

    /// Whether to run 16 channels at once and not 8: with AVX-512, unless half would be idle.
    #[inline(always)]
    fn fills_wide_vectors<S: Simd>(&self) -> bool {
        S::f32s::LEN == LANES && self.channels() > LANES / 2
    }

    /// Splits off the samples up to the next flush. Flushes fall on the same samples of a stream
    /// whatever its blocks, and the spans between them keep the output in the cache.
    #[inline(always)]
    fn next_span<'a>(&self, block: &mut &'a [f32]) -> Option<&'a [f32]> {
        let length = block.len().min(FLUSH_INTERVAL - self.since_flush);
        block.split_off(..length).filter(|span| !span.is_empty())
    }

    #[inline(always)]
    fn end_span<S: Simd>(&mut self, simd: S, span: &[f32]) {
        self.since_flush = (self.since_flush + span.len()) % FLUSH_INTERVAL;
        if self.since_flush == 0 {
            for cascade in &mut self.cascades {
                cascade.flush(simd);
            }
        }
    }
}

#[simd]
fn write_subbands<S: Simd>(simd: S, bank: &mut Filterbank, block: &[f32], output: &mut [f32]) {
    if bank.fills_wide_vectors::<S>() {
        write_subbands_in::<S, f32x16<S>>(simd, bank, block, output);
    } else {
        write_subbands_in::<S, f32x8<S>>(simd, bank, block, output);
    }
}

#[inline(always)]
fn write_subbands_in<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    bank: &mut Filterbank,
    mut block: &[f32],
    mut output: &mut [f32],
) {
    let channels = bank.channels();
    while let Some(span) = bank.next_span(&mut block) {
        for first in (0..channels).step_by(V::LEN) {
            let cascade = &mut bank.cascades[first / LANES];
            let samples = span.iter().copied().zip(output.chunks_exact_mut(channels));
            if first + V::LEN <= channels {
                cascade.run(simd, first % LANES, samples, |out: V, row| {
                    let lanes = &mut row[first..][..V::LEN];
                    prefetch(simd, lanes.as_ptr().wrapping_add(FLUSH_INTERVAL * channels));
                    out.store_slice(lanes);
                });
            } else {
                let used = channels - first;
                cascade.run(simd, first % LANES, samples, |out: V, row| {
                    row[first..].copy_from_slice(&out.as_slice()[..used]);
                });
            }
        }
        bank.end_span(simd, span);
        output = &mut output[span.len() * channels..];
    }
}

#[simd]
fn add_levels<S: Simd, const SQUARED: bool>(
    simd: S,
    bank: &mut Filterbank,
    block: &[f32],
    sums: &mut [Lanes],
) {
    if bank.fills_wide_vectors::<S>() {
        add_levels_in::<S, f32x16<S>, SQUARED>(simd, bank, block, sums.as_flattened_mut());
    } else {
        add_levels_in::<S, f32x8<S>, SQUARED>(simd, bank, block, sums.as_flattened_mut());
    }
}

#[inline(always)]
fn add_levels_in<S: Simd, V: SimdFloat<S, Element = f32>, const SQUARED: bool>(
    simd: S,
    bank: &mut Filterbank,
    mut block: &[f32],
    sums: &mut [f32],
) {
    while let Some(span) = bank.next_span(&mut block) {
        for first in (0..bank.channels()).step_by(V::LEN) {
            let samples = span.iter().copied().zip(iter::repeat(()));
            let mut sum = V::splat(simd, 0.0);
            bank.cascades[first / LANES].run(simd, first % LANES, samples, |out: V, ()| {
                sum = if SQUARED { out.mul_add(out, sum) } else { sum + out.abs() };
            });
            let total = &mut sums[first..][..V::LEN];
            (sum + V::from_slice(simd, total)).store_slice(total);
        }
        bank.end_span(simd, span);
    }
}

/// Asks for the cache line at `address`, which need not be valid. Processors do not foresee stores
/// that go down a column, and a long output would wait for memory a fifth of the time.
#[inline(always)]
fn prefetch<S: Simd>(simd: S, address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn request(sse2: Sse2, address: *const f32) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        request(sse2, address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, address);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_of_either_width_give_the_same_output() {
        let signal: Vec<f32> = (0..200).map(|n| (n as f32).powi(2).sin()).collect();
        let bank = Filterbank::new(16e3, 50.0..=8e3, 43).unwrap();
        let [mut narrow, mut wide] = [(); 2].map(|()| (vec![0.0; 200 * 43], [0.0; 48]));
        dispatch!(Level::new(), s => {
            write_subbands_in::<_, f32x8<_>>(s, &mut bank.clone(), &signal, &mut narrow.0);
            write_subbands_in::<_, f32x16<_>>(s, &mut bank.clone(), &signal, &mut wide.0);
            add_levels_in::<_, f32x8<_>, true>(s, &mut bank.clone(), &signal, &mut narrow.1);
            add_levels_in::<_, f32x16<_>, true>(s, &mut bank.clone(), &signal, &mut wide.1);
        });
        assert_eq!(narrow, wide);
    }
}
