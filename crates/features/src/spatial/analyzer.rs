//! Audio of any sample rate to frames of spectra.

use super::{BANDS, Bands, Gate, Peak, Pool, Spectra, delay::PHASE_BANDS, frequency_at};
use crate::{Window, spectra::StereoFft};
use binaural_core::Error;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use gammatone::Framer;
use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

/// Frames last about this long at every sample rate, so nothing needs resampling.
const FRAME_SECONDS: f64 = 1024.0 / 48_000.0;
const SAMPLE_RATES: RangeInclusive<u32> = 8000..=192_000;

/// Cuts blocks of any size into half-overlapping Hann frames, without allocating.
#[derive(Clone)]
pub struct Analyzer {
    layout: Arc<Layout>,
    framer: Framer<2>,
    fft: StereoFft,
    gate: Gate,
    frame: Frame,
}

impl Analyzer {
    /// An analyzer for audio at this rate.
    ///
    /// # Errors
    /// If the rate is not between 8 and 192 kHz.
    pub fn new(sample_rate: u32) -> Result<Self, Error> {
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(Error::invalid("sample rate", "8000 to 192000 Hz", sample_rate));
        }
        let layout = Arc::new(Layout::new(sample_rate));
        let length = layout.frame_length;
        Ok(Self {
            framer: Framer::new(length, length / 2).map_err(Error::other)?,
            fft: StereoFft::new(Window::Hann.samples(length), length),
            gate: Gate::default(),
            frame: Frame {
                bins: vec![[0.0; 4]; layout.bins()],
                powers: [0.0; BANDS],
                weights: [[0.0; BANDS]; 2],
                vote: Vote::default(),
            },
            layout,
        })
    }

    /// The samples from one frame to the next. A frame is twice as long.
    pub fn hop(&self) -> usize {
        self.layout.frame_length / 2
    }

    /// An empty pool for this analyzer's frames.
    pub fn pool(&self) -> Pool {
        Pool::new(Arc::clone(&self.layout))
    }

    /// Takes equally long blocks of finite samples, and calls `on_frame` for each frame they complete.
    ///
    /// # Panics
    /// If the blocks' lengths differ.
    pub fn push(&mut self, left: &[f32], right: &[f32], on_frame: &mut dyn FnMut(&Frame)) {
        let Self { layout, framer, fft, gate, frame } = self;
        let level = Level::new();
        framer
            .push([left, right], |samples| {
                let spectra = fft.transform(samples);
                dispatch!(level, simd => describe(simd, spectra, layout, gate, frame));
                on_frame(frame);
            })
            .expect("the blocks are equally long");
    }
}

/// The spectra of about 21 ms of sound.
#[derive(Clone, Debug)]
pub struct Frame {
    /// For each FFT bin, `[|L|², |R|², Re L R*, Im L R*]`.
    pub(super) bins: Vec<[f32; 4]>,
    pub(super) powers: Bands,
    pub(super) weights: [Bands; 2],
    vote: Vote,
}

impl Frame {
    /// The power density of both ears together in each band.
    pub fn powers(&self) -> &Bands {
        &self.powers
    }

    /// Where this frame alone would put the sound.
    pub fn vote(&self) -> Vote {
        self.vote
    }
}

/// One frame's opinion on the interaural delay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vote {
    /// The best match of the phases, weighted by onset and regardless of level.
    pub peak: Peak,
    /// The frame's energy in all bands.
    pub energy: f32,
}

#[simd]
fn describe<S: Simd>(
    _: S,
    spectra: &crate::spectra::Spectra,
    layout: &Layout,
    gate: &mut Gate,
    frame: &mut Frame,
) {
    let ([left, right], [real, imaginary]) = (&spectra.power, &spectra.cross);
    let values = left.iter().zip(right).zip(real.iter().zip(imaginary));
    for (bin, ((&left, &right), (&real, &imaginary))) in frame.bins.iter_mut().zip(values) {
        *bin = [left, right, real, imaginary];
    }
    let (mut bands, mut energy) = (Spectra::SILENT, 0.0);
    for (band, bins) in layout.bands() {
        let mut sum = [0.0; 4];
        for bin in &frame.bins[bins.clone()] {
            sum.iter_mut().zip(bin).for_each(|(sum, value)| *sum += value);
        }
        energy += sum[0] + sum[1];
        bands.set(band, sum.map(|sum| sum / bins.len() as f32));
    }
    // What a constant leaves in the bands is rounding error, and alike in both ears.
    if energy < 1e-9 * (left[0] + right[0]) {
        frame.bins.fill([0.0; 4]);
        (bands, energy) = (Spectra::SILENT, 0.0);
    }
    frame.powers = bands.power();
    frame.weights = gate.weigh(&frame.powers);

    let [above_floor, onset] = &frame.weights;
    for band in 0..PHASE_BANDS.next_multiple_of(8) {
        let magnitude = bands.left[band].sqrt() * bands.right[band].sqrt() + 1e-36;
        let weight = onset[band] + 0.05 * above_floor[band];
        bands.real[band] = bands.real[band] / magnitude * weight;
        bands.imaginary[band] = bands.imaginary[band] / magnitude * weight;
    }
    frame.vote = Vote { peak: Peak::of(&bands.real, &bands.imaginary), energy };
}

/// Which FFT bins make up each band, at one sample rate.
#[derive(Debug)]
pub(super) struct Layout {
    frame_length: usize,
    bin_spacing: f32,
    /// The first bin of each band, and the end of the last.
    edges: [usize; BANDS + 1],
}

impl Layout {
    fn new(sample_rate: u32) -> Self {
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
