//! Convolution of many sources with many responses, by partitioned overlap-save.

use crate::{
    fft::{RealTransform, Transform},
    mixture::check_rate,
};
use binaural_core::{Error, Head, Mono, Stereo};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rustfft::num_complex::Complex32;
use std::{fmt, mem};

/// Below this size, a transform's fixed costs outweigh its speed per sample.
const SMALLEST_TRANSFORM: usize = 1024;
/// Above this size, a transform leaves the cache; longer responses are cut into partitions.
const LARGEST_TRANSFORM: usize = 32_768;

/// How signals are cut into blocks for responses of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Layout {
    /// The samples in a transform.
    size: usize,
    /// The new samples in a block, and the taps in a partition of a response.
    hop: usize,
    partitions: usize,
}

impl Layout {
    fn new(taps: usize) -> Self {
        // With four times the taps, at least three quarters of each transform are output.
        let size = (4 * taps).next_power_of_two().clamp(SMALLEST_TRANSFORM, LARGEST_TRANSFORM);
        let hop = size - taps.min(size / 2);
        Self { size, hop, partitions: taps.div_ceil(hop).max(1) }
    }

    /// The samples that a block repeats from the one before.
    fn overlap(self) -> usize {
        self.size - self.hop
    }
}

/// The spectra of a set of two-ear responses, ready to render any number of sources.
///
/// It holds 8 KB for each response of up to 256 taps, and can be shared between threads.
#[derive(Clone)]
pub struct Renderer {
    layout: Layout,
    taps: usize,
    sample_rate: u32,
    /// Indexed by response, partition and bin, and scaled for the inverse transform.
    spectra: Vec<Complex32>,
}

/// The spectra of a source's blocks, from [`Renderer::transform`].
#[derive(Clone)]
pub struct TransformedSource {
    layout: Layout,
    samples: usize,
    sample_rate: u32,
    /// Indexed by block and bin.
    spectra: Vec<Complex32>,
}

impl Renderer {
    /// Transforms every response of `head`, in the order of its directions.
    pub fn new(head: &Head) -> Self {
        let responses: Vec<_> = (0..head.directions().len()).map(|i| head.response(i)).collect();
        Self::from_ears(&responses, head.sample_rate())
    }

    /// Transforms responses of any lengths, such as those of a room.
    ///
    /// # Errors
    /// If there is none, one is empty, or their sample rates differ.
    pub fn from_responses(responses: &[Stereo]) -> Result<Self, Error> {
        let first = responses.first().ok_or_else(|| Error::invalid("responses", "some", "none"))?;
        for response in responses {
            check_rate("response", first.sample_rate(), response.sample_rate())?;
            if response.is_empty() {
                return Err(Error::invalid("response", "at least one tap", "none"));
            }
        }
        let ears: Vec<_> = responses.iter().map(Stereo::ears).collect();
        Ok(Self::from_ears(&ears, first.sample_rate()))
    }

    pub(crate) fn from_ears(responses: &[[&[f32]; 2]], sample_rate: u32) -> Self {
        let taps = responses.iter().map(|[left, _]| left.len()).max().unwrap_or(0);
        let layout @ Layout { size, hop, partitions } = Layout::new(taps);
        let mut transform = Transform::forward(size);
        let scale = 1.0 / size as f32;
        let mut spectra = vec![Complex32::ZERO; responses.len() * partitions * size];
        for ([left, right], spectra) in responses.iter().zip(spectra.chunks_mut(partitions * size))
        {
            let parts = left.chunks(hop).zip(right.chunks(hop));
            for ((left, right), spectrum) in parts.zip(spectra.chunks_mut(size)) {
                for ((both, left), right) in spectrum.iter_mut().zip(left).zip(right) {
                    *both = Complex32::new(left * scale, right * scale);
                }
                transform.run(spectrum);
            }
        }
        Self { layout, taps, sample_rate, spectra }
    }

    /// Transforms `source`, once for all responses. The result also serves any other renderer of the
    /// same sample rate and number of taps.
    ///
    /// # Errors
    /// If the source's sample rate is not that of the responses.
    pub fn transform(&self, source: &Mono) -> Result<TransformedSource, Error> {
        check_rate("source", self.sample_rate, source.sample_rate)?;
        Ok(self.transform_samples(&source.samples))
    }

    pub(crate) fn transform_samples(&self, samples: &[f32]) -> TransformedSource {
        let layout @ Layout { size, hop, .. } = self.layout;
        let blocks = (samples.len() + layout.overlap()).div_ceil(hop);
        let mut transform = RealTransform::new(size);
        let mut bins = vec![Complex32::ZERO; size / 2 + 1];
        let mut spectra = Vec::with_capacity(blocks * size);
        for start in (0..blocks).map(|block| block * hop) {
            let span = start.saturating_sub(layout.overlap())..samples.len().min(start + hop);
            transform.run(&samples[span], layout.overlap().saturating_sub(start), &mut bins);
            spectra.extend_from_slice(&bins);
            spectra.extend(bins[1..size / 2].iter().rev().map(Complex32::conj));
        }
        TransformedSource { layout, samples: samples.len(), sample_rate: self.sample_rate, spectra }
    }

    /// The ear signals of `source` through the response with this index: the whole convolution,
    /// `taps - 1` samples longer than the source.
    ///
    /// # Errors
    /// If there is no such response, or `source` was transformed for another rate or length.
    pub fn render(&self, source: &TransformedSource, response: usize) -> Result<Stereo, Error> {
        let mut output = Stereo::new(Vec::new(), Vec::new(), self.sample_rate)?;
        self.render_into(source, response, &mut output)?;
        Ok(output)
    }

    /// As [`render`](Self::render), but replaces `output` and reuses its memory.
    ///
    /// # Errors
    /// As for [`render`](Self::render); `output` is then untouched.
    pub fn render_into(
        &self,
        source: &TransformedSource,
        response: usize,
        output: &mut Stereo,
    ) -> Result<(), Error> {
        check_rate("source", self.sample_rate, source.sample_rate)?;
        if source.layout != self.layout {
            let expected = format!("one transformed for responses of {} taps", self.taps);
            return Err(Error::invalid("source", expected, "one for another length"));
        }
        let mut responses = self.spectra.chunks(self.layout.partitions * self.layout.size);
        let count = responses.len();
        let spectra = responses.nth(response).ok_or_else(|| {
            Error::invalid("response", format!("an index below {count}"), response)
        })?;

        let empty = Stereo::new(Vec::new(), Vec::new(), self.sample_rate)?;
        let [mut left, mut right] = mem::replace(output, empty).into_ears();
        let samples = if source.samples == 0 { 0 } else { source.samples + self.taps - 1 };
        left.resize(samples, 0.0);
        right.resize(samples, 0.0);
        dispatch!(Level::new(), simd => overlap_save(simd, source, spectra, &mut left, &mut right));
        *output = Stereo::new(left, right, self.sample_rate)?;
        Ok(())
    }
}

/// Block j of the output is the end of the inverse transform of Σₚ source[j - p] · response[p].
#[simd]
fn overlap_save<S: Simd>(
    _: S,
    source: &TransformedSource,
    response: &[Complex32],
    left: &mut [f32],
    right: &mut [f32],
) {
    let layout @ Layout { size, hop, .. } = source.layout;
    let blocks = source.spectra.len() / size;
    let mut inverse = Transform::inverse(size);
    let mut sum = vec![Complex32::ZERO; size];
    for (j, (left, right)) in left.chunks_mut(hop).zip(right.chunks_mut(hop)).enumerate() {
        let first = (j + 1).saturating_sub(blocks);
        for p in first..layout.partitions.min(j + 1) {
            let factors = source.spectra[(j - p) * size..].iter().zip(&response[p * size..]);
            let products = sum.iter_mut().zip(factors);
            if p == first {
                products.for_each(|(sum, (x, h))| *sum = x * h);
            } else {
                products.for_each(|(sum, (x, h))| *sum += x * h);
            }
        }
        inverse.run(&mut sum);
        for ((left, right), both) in left.iter_mut().zip(right).zip(&sum[layout.overlap()..]) {
            (*left, *right) = (both.re, both.im);
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Renderer");
        fields.field("taps", &self.taps).field("sample_rate", &self.sample_rate);
        fields.finish_non_exhaustive()
    }
}

impl fmt::Debug for TransformedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("TransformedSource");
        fields.field("samples", &self.samples).field("sample_rate", &self.sample_rate);
        fields.finish_non_exhaustive()
    }
}
