//! Frames and bands at one sample rate.

use super::{BANDS, frequency_at};
use std::ops::Range;

/// Frames last about this long at every sample rate, so nothing needs resampling.
pub(super) const FRAME_SECONDS: f64 = 1024.0 / 48_000.0;

/// Which FFT bins make up each band, at one sample rate.
#[derive(Debug)]
pub(super) struct Layout {
    pub(super) frame_length: usize,
    bin_spacing: f32,
    /// The first bin of each band, and the end of the last.
    edges: [usize; BANDS + 1],
}

impl Layout {
    pub(super) fn new(sample_rate: u32) -> Self {
        let wanted = (f64::from(sample_rate) * FRAME_SECONDS) as usize;
        let candidates = (wanted / 2..2 * wanted).filter(|&n| n % 8 == 0 && has_small_factors(n));
        let frame_length = candidates.min_by_key(|n| n.abs_diff(wanted)).unwrap_or(wanted);
        let bin_spacing = sample_rate as f32 / frame_length as f32;
        let edge = |band| (frequency_at(band as f32) / bin_spacing).ceil() as usize;
        let edges = std::array::from_fn(|band| edge(band).min(frame_length / 2));
        Self { frame_length, bin_spacing, edges }
    }

    /// The number of bins up to the end of the last band.
    pub(super) fn bins(&self) -> usize {
        self.edges[BANDS]
    }

    pub(super) fn bins_of(&self, bands: Range<usize>) -> Range<usize> {
        self.edges[bands.start]..self.edges[bands.end]
    }

    pub(super) fn frequency(&self, bin: usize) -> f32 {
        bin as f32 * self.bin_spacing
    }

    /// Each band below half the sample rate, with its bins.
    #[inline(always)]
    pub(super) fn bands(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let bins = self.edges.windows(2).map(|edges| edges[0]..edges[1]);
        bins.enumerate().filter(|(_, bins)| !bins.is_empty())
    }
}

/// Whether an FFT of this length is quick.
fn has_small_factors(length: usize) -> bool {
    let without = |mut n: usize, factor: usize| {
        while n.is_multiple_of(factor) {
            n /= factor;
        }
        n
    };
    [2, 3, 5].into_iter().fold(length, without) == 1
}
