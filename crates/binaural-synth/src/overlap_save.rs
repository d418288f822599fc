//! The two halves of convolution by partitioned overlap-save, one block at a time.

use crate::fft::{RealTransform, Transform};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rustfft::num_complex::Complex32;

/// Below this size, a transform's fixed costs outweigh its speed per sample.
const SMALLEST_TRANSFORM: usize = 1024;
/// Above this size, a transform leaves the cache; longer responses are cut into partitions.
const LARGEST_TRANSFORM: usize = 32_768;

/// How signals are cut into blocks for responses of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The samples in a transform.
    pub size: usize,
    /// The new samples in a block, and the taps in a partition of a response.
    pub hop: usize,
    pub partitions: usize,
}

impl Layout {
    pub(crate) fn new(taps: usize) -> Self {
        // With four times the taps, at least three quarters of each transform are output.
        let size = (4 * taps).next_power_of_two().clamp(SMALLEST_TRANSFORM, LARGEST_TRANSFORM);
        let hop = size - taps.min(size / 2);
        Self { size, hop, partitions: taps.div_ceil(hop).max(1) }
    }

    /// The samples that a block repeats from the one before.
    fn overlap(self) -> usize {
        self.size - self.hop
    }

    /// The blocks in which a source of this length sounds.
    pub(crate) fn blocks(self, samples: usize) -> usize {
        (samples + self.overlap()).div_ceil(self.hop)
    }
}

/// Takes a source's blocks to their spectra.
pub(crate) struct Analysis<'a> {
    layout: Layout,
    samples: &'a [f32],
    transform: RealTransform,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(layout: Layout, samples: &'a [f32]) -> Self {
        Self { layout, samples, transform: RealTransform::new(layout.size) }
    }

    /// Writes all bins of block `j`, since the responses' spectra have no symmetry.
    pub(crate) fn block(&mut self, j: usize, spectrum: &mut [Complex32]) {
        let (start, overlap) = (j * self.layout.hop, self.layout.overlap());
        let span = start.saturating_sub(overlap)..self.samples.len().min(start + self.layout.hop);
        let (lower, upper) = spectrum.split_at_mut(self.layout.size / 2 + 1);
        self.transform.run(&self.samples[span], overlap.saturating_sub(start), lower);
        dispatch!(Level::new(), simd => mirror(simd, lower, upper));
    }
}

#[simd]
fn mirror<S: Simd>(_: S, lower: &[Complex32], upper: &mut [Complex32]) {
    for (upper, lower) in upper.iter_mut().zip(lower[..lower.len() - 1].iter().rev()) {
        *upper = lower.conj();
    }
}

/// Takes the spectra of a source's blocks through one response, to the ears.
pub(crate) struct Synthesis<'a> {
    layout: Layout,
    source_blocks: usize,
    /// Indexed by partition and bin.
    response: &'a [Complex32],
    inverse: Transform,
    sum: Vec<Complex32>,
}

impl<'a> Synthesis<'a> {
    pub(crate) fn new(layout: Layout, source_samples: usize, response: &'a [Complex32]) -> Self {
        let (inverse, sum) = (Transform::inverse(layout.size), vec![Complex32::ZERO; layout.size]);
        Self { layout, source_blocks: layout.blocks(source_samples), response, inverse, sum }
    }

    /// Writes block `j` of each ear. `source` holds the spectra of all blocks, or is a ring of the
    /// latest, one for each partition.
    pub(crate) fn block(&mut self, j: usize, source: &[Complex32], ears: (&mut [f32], &mut [f32])) {
        dispatch!(Level::new(), simd => synthesise(simd, self, j, source, ears));
    }
}

/// Block j of the output is the end of the inverse transform of Σₚ source[j - p] · response[p].
#[simd]
fn synthesise<S: Simd>(
    _: S,
    synthesis: &mut Synthesis<'_>,
    j: usize,
    source: &[Complex32],
    ears: (&mut [f32], &mut [f32]),
) {
    let Synthesis { layout, source_blocks, response, inverse, sum } = synthesis;
    let first = (j + 1).saturating_sub(*source_blocks);
    for p in first..layout.partitions.min(j + 1) {
        let block = &source[(j - p) * layout.size % source.len()..];
        let products = sum.iter_mut().zip(block.iter().zip(&response[p * layout.size..]));
        if p == first {
            products.for_each(|(sum, (x, h))| *sum = x * h);
        } else {
            products.for_each(|(sum, (x, h))| *sum += x * h);
        }
    }
    inverse.run(sum);
    for ((left, right), both) in ears.0.iter_mut().zip(ears.1).zip(&sum[layout.overlap()..]) {
        (*left, *right) = (both.re, both.im);
    }
}
