//! The level of each channel over time.

use crate::{
    Error, Filterbank, Framer,
    levels::{Filtered, Weighted},
};
use ndarray::Array2;

/// How a channel's level in a frame is measured. All three are amplitudes, with full scale at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The mean absolute value of the filter's output.
    #[default]
    FullWave,
    /// The root mean square of the filter's output.
    Rms,
    /// An estimate of [`Rms`](Self::Rms) from the frame's spectrum, under a Hann window, and the
    /// filters' [`SpectralWeights`](crate::SpectralWeights). It is several times faster, lacks the
    /// filters' delay, and blurs channels that are narrower than `sample_rate / frame_len`.
    FftWeighted,
}

/// Measures the level of each channel of a [`Filterbank`], frame by frame.
#[derive(Clone, Debug)]
pub struct Cochleagram {
    framer: Framer<1>,
    meter: Meter,
    levels: Vec<f32>,
}

#[derive(Clone, Debug)]
enum Meter {
    Filtered(Filtered),
    Weighted(Weighted),
}

impl Cochleagram {
    /// A cochleagram with a frame of `frame_len` samples every `hop`.
    ///
    /// # Errors
    /// As [`Framer::new`].
    pub fn new(bank: &Filterbank, frame_len: usize, hop: usize, mode: Mode) -> Result<Self, Error> {
        let framer = Framer::new(frame_len, hop)?;
        let meter = match mode {
            Mode::FullWave => Meter::Filtered(Filtered::new(bank, frame_len, hop, false)),
            Mode::Rms => Meter::Filtered(Filtered::new(bank, frame_len, hop, true)),
            Mode::FftWeighted => Meter::Weighted(Weighted::new(bank, frame_len)?),
        };
        Ok(Self { framer, meter, levels: vec![0.0; bank.channels()] })
    }

    /// The number of levels per frame.
    pub fn channels(&self) -> usize {
        self.levels.len()
    }

    /// The levels of a whole signal, starting from rest: one row per frame, one column per channel.
    pub fn compute(&self, signal: &[f32]) -> Array2<f32> {
        let mut stream = self.clone();
        stream.reset();
        self.collect(signal, self.channels(), |on_row| stream.push(signal, on_row))
    }

    /// Takes the next block of a stream, and calls `on_frame` with the levels of each frame that it
    /// completes. It does not allocate, and the levels do not depend on the blocks' sizes.
    pub fn push(&mut self, block: &[f32], mut on_frame: impl FnMut(&[f32])) {
        self.push_frames(block, &mut |_, levels| on_frame(levels));
    }

    /// Starts a new stream.
    pub fn reset(&mut self) {
        self.framer.reset();
        if let Meter::Filtered(meter) = &mut self.meter {
            meter.reset();
        }
    }

    /// [`push`](Self::push), with each frame's samples before its levels.
    pub(crate) fn push_frames(&mut self, block: &[f32], on_frame: &mut dyn FnMut(&[f32], &[f32])) {
        self.framer.push_equal([block], block.len(), |[frame]| {
            match &mut self.meter {
                Meter::Filtered(meter) => meter.measure(frame, &mut self.levels),
                Meter::Weighted(meter) => meter.measure(frame, &mut self.levels),
            }
            on_frame(frame, &self.levels);
        });
    }

    /// Gathers the rows that `produce` gives, one for each frame of `signal`.
    pub(crate) fn collect(
        &self,
        signal: &[f32],
        columns: usize,
        produce: impl FnOnce(&mut dyn FnMut(&[f32])),
    ) -> Array2<f32> {
        let rows = self.framer.frames(signal.len());
        let mut values = Vec::with_capacity(rows * columns);
        produce(&mut |row| values.extend_from_slice(row));
        Array2::from_shape_vec((rows, columns), values).expect("one row per frame")
    }
}
