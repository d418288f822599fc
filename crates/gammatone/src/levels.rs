//! The two ways to each channel's level in a frame: by filtering, and by weighting a spectrum.

use crate::{
    Complex, Error, Filterbank, SpectralWeights,
    cascade::{LANES, Lanes},
};
use realfft::{RealFftPlanner, RealToComplex};
use std::{f64::consts::PI, fmt, sync::Arc};

/// Levels from the filters' output. Each sample is filtered once, however much frames overlap.
///
/// A frame is some whole hops and the tail of the hop before them, so two sums are kept per hop.
#[derive(Clone, Debug)]
pub(crate) struct Filtered {
    bank: Filterbank,
    squared: bool,
    hop: usize,
    /// For each hop that reaches into the frame, oldest first: the sums of its head and its tail.
    hops: Vec<[Vec<Lanes>; 2]>,
    started: bool,
}

impl Filtered {
    pub(crate) fn new(bank: &Filterbank, frame_len: usize, hop: usize, squared: bool) -> Self {
        let sums = vec![Lanes::default(); bank.channels().div_ceil(LANES)];
        let hops = vec![[sums.clone(), sums]; frame_len / hop + 1];
        Self { bank: bank.at_rest(), squared, hop, hops, started: false }
    }

    pub(crate) fn reset(&mut self) {
        self.bank.reset();
        self.started = false;
        self.hops.iter_mut().flatten().for_each(|sums| sums.fill(Lanes::default()));
    }

    /// Measures the frame that follows the last one.
    pub(crate) fn measure(&mut self, frame: &[f32], levels: &mut [f32]) {
        let fresh = if self.started { &frame[frame.len() - self.hop..] } else { frame };
        self.started = true;
        for samples in fresh.rchunks(self.hop).rev() {
            let (head, tail) = samples.split_at(samples.len() - frame.len() % self.hop);
            for (part, sums) in [head, tail].into_iter().zip(&mut self.hops[0]) {
                sums.fill(Lanes::default());
                self.bank.add_levels(part, self.squared, sums);
            }
            self.hops.rotate_left(1);
        }
        levels.fill(0.0);
        for sums in self.hops.iter().flatten().skip(1) {
            levels.iter_mut().zip(sums.as_flattened()).for_each(|(level, sum)| *level += sum);
        }
        for level in levels {
            let mean = *level / frame.len() as f32;
            *level = if self.squared { mean.sqrt() } else { mean };
        }
    }
}

/// Root-mean-square levels from the spectrum of a frame under a Hann window.
#[derive(Clone)]
pub(crate) struct Weighted {
    weights: SpectralWeights,
    fft: Arc<dyn RealToComplex<f32>>,
    /// Scaled to an energy of 1, which turns a frame's energy into its mean square.
    window: Arc<[f32]>,
    samples: Vec<f32>,
    spectrum: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
    power: Vec<f32>,
}

impl Weighted {
    pub(crate) fn new(bank: &Filterbank, frame_len: usize) -> Result<Self, Error> {
        let size = frame_len.next_power_of_two();
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        let hann = |n: usize| (PI * (n as f64 + 0.5) / frame_len as f64).sin().powi(2);
        let norm = (0..frame_len).map(|n| hann(n).powi(2)).sum::<f64>().sqrt();
        Ok(Self {
            weights: SpectralWeights::new(bank, size)?,
            window: (0..frame_len).map(|n| (hann(n) / norm) as f32).collect(),
            samples: fft.make_input_vec(),
            spectrum: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            power: vec![0.0; size / 2 + 1],
            fft,
        })
    }

    pub(crate) fn measure(&mut self, frame: &[f32], levels: &mut [f32]) {
        let (windowed, padding) = self.samples.split_at_mut(frame.len());
        for ((out, sample), weight) in windowed.iter_mut().zip(frame).zip(&*self.window) {
            *out = sample * weight;
        }
        padding.fill(0.0);
        self.fft
            .process_with_scratch(&mut self.samples, &mut self.spectrum, &mut self.scratch)
            .expect("the plan made these buffers");
        self.power.iter_mut().zip(&self.spectrum).for_each(|(power, bin)| *power = bin.norm_sqr());
        self.weights.apply(&self.power, levels).expect("one value per bin, one per channel");
        levels.iter_mut().for_each(|level| *level = level.sqrt());
    }
}

impl fmt::Debug for Weighted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weighted").field("fft_size", &self.fft.len()).finish_non_exhaustive()
    }
}
