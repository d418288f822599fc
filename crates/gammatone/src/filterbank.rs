//! A bank of gammatone filters.

use crate::{
    Complex, Error,
    cascade::{Cascade, FLUSH_INTERVAL, LANES, Lanes},
    design::Design,
    erb,
    error::{check_length, check_range},
};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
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

    /// Splits off the samples up to the next flush. Flushes fall on the same samples of a stream
    /// whatever its blocks, and the spans between them keep the output in the cache.
    #[inline(always)]
    fn next_span<'a>(&self, block: &mut &'a [f32]) -> Option<&'a [f32]> {
        let length = block.len().min(FLUSH_INTERVAL - self.since_flush);
        block.split_off(..length).filter(|span| !span.is_empty())
    }

    #[inline(always)]
    fn end_span(&mut self, span: &[f32]) {
        self.since_flush = (self.since_flush + span.len()) % FLUSH_INTERVAL;
        if self.since_flush == 0 {
            for cascade in &mut self.cascades {
                cascade.flush();
            }
        }
    }
}

#[simd]
fn write_subbands<S: Simd>(simd: S, bank: &mut Filterbank, block: &[f32], output: &mut [f32]) {
    let (channels, mut block, mut output) = (bank.channels(), block, output);
    while let Some(span) = bank.next_span(&mut block) {
        for (cascade, first) in bank.cascades.iter_mut().zip((0..channels).step_by(LANES)) {
            let samples = span.iter().copied().zip(output.chunks_exact_mut(channels));
            if first + LANES <= channels {
                cascade.run(simd, samples, |out, row| out.store_slice(&mut row[first..][..LANES]));
            } else {
                let used = channels - first;
                cascade.run(simd, samples, |out, row| {
                    row[first..].copy_from_slice(&out.as_slice()[..used]);
                });
            }
        }
        bank.end_span(span);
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
    let mut block = block;
    while let Some(span) = bank.next_span(&mut block) {
        for (cascade, total) in bank.cascades.iter_mut().zip(&mut *sums) {
            let mut sum = f32x8::splat(simd, 0.0);
            cascade.run(simd, span.iter().copied().zip(iter::repeat(())), |out, ()| {
                sum = if SQUARED { out.mul_add(out, sum) } else { sum + out.abs() };
            });
            *total = (sum + f32x8::load_array(simd, *total)).to_array();
        }
        bank.end_span(span);
    }
}
