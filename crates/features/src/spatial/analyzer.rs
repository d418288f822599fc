//! Audio of any sample rate to frames of spectra.

use super::{
    BANDS, Bands, Gate, Peak, Pool, Spectra, delay::PHASE_BANDS, layout::Layout, leakage::leaked,
};
use crate::{Window, spectra::StereoFft};
use binaural_core::Error;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use gammatone::Framer;
use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

const SAMPLE_RATES: RangeInclusive<u32> = 8000..=384_000;
/// The bands that vote, in whole vectors.
const VOTERS: usize = PHASE_BANDS.next_multiple_of(8);
/// A band votes only if it is this many times as strong as what the others leak into it.
const ABOVE_LEAKAGE: f32 = 8.0;

/// Cuts blocks of any size into half-overlapping Hann frames, without allocating.
#[derive(Clone)]
pub struct Analyzer {
    framer: Framer<2>,
    fft: StereoFft,
    gate: Gate,
    frame: Frame,
}

impl Analyzer {
    /// An analyzer for audio at this rate.
    ///
    /// # Errors
    /// If the rate is not between 8 and 384 kHz.
    pub fn new(sample_rate: u32) -> Result<Self, Error> {
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(Error::invalid("sample rate", "8000 to 384000 Hz", sample_rate));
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
                layout,
            },
        })
    }

    /// The samples from one frame to the next. A frame is twice as long.
    pub fn hop(&self) -> usize {
        self.frame.layout.frame_length / 2
    }

    /// An empty pool for this analyzer's frames.
    pub fn pool(&self) -> Pool {
        Pool::new(Arc::clone(&self.frame.layout))
    }

    /// Takes equally long blocks of finite samples, and calls `on_frame` for each frame they complete.
    ///
    /// # Panics
    /// If the blocks' lengths differ.
    pub fn push(&mut self, left: &[f32], right: &[f32], on_frame: &mut dyn FnMut(&Frame)) {
        let Self { framer, fft, gate, frame } = self;
        let level = Level::new();
        framer
            .push([left, right], |samples| {
                let spectra = fft.transform(samples);
                dispatch!(level, simd => describe(simd, spectra, gate, frame));
                on_frame(frame);
            })
            .expect("the blocks are equally long");
    }
}

/// The spectra of about 21 ms of sound.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(super) layout: Arc<Layout>,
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

    #[inline(always)]
    pub(super) fn sum(&self, bins: Range<usize>) -> [f32; 4] {
        let mut sum = [0.0; 4];
        for bin in &self.bins[bins] {
            sum.iter_mut().zip(bin).for_each(|(sum, value)| *sum += value);
        }
        sum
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
fn describe<S: Simd>(_: S, spectra: &crate::spectra::Spectra, gate: &mut Gate, frame: &mut Frame) {
    let ([left, right], [real, imaginary]) = (&spectra.power, &spectra.cross);
    let values = left.iter().zip(right).zip(real.iter().zip(imaginary));
    for (bin, ((&left, &right), (&real, &imaginary))) in frame.bins.iter_mut().zip(values) {
        *bin = [left, right, real, imaginary];
    }
    let (mut bands, mut energy) = (Spectra::SILENT, 0.0);
    for (band, bins) in frame.layout.bands() {
        let sum = frame.sum(bins.clone());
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
    let leakage: [f32; VOTERS] = leaked(&frame.powers[..VOTERS]);
    for band in 0..VOTERS {
        let magnitude = bands.left[band].sqrt() * bands.right[band].sqrt() + 1e-36;
        let is_own = frame.powers[band] > ABOVE_LEAKAGE * leakage[band];
        let weight = f32::from(is_own) * (onset[band] + 0.05 * above_floor[band]);
        bands.real[band] = bands.real[band] / magnitude * weight;
        bands.imaginary[band] = bands.imaginary[band] / magnitude * weight;
    }
    frame.vote = Vote { peak: Peak::of(&bands.real, &bands.imaginary), energy };
}
