//! Gammatone cepstral coefficients.

use crate::{Cepstrum, Cochleagram, Error, Rectification};
use ndarray::Array2;

/// Gammatone cepstral coefficients (GTCC), frame by frame.
///
/// A row holds the natural logarithm of the frame's energy, then the orthonormal DCT-II of the
/// rectified levels of a [`Cochleagram`], from coefficient 0.
#[derive(Clone, Debug)]
pub struct Gtcc {
    cochleagram: Cochleagram,
    cepstrum: Cepstrum,
    rectified: Vec<f32>,
    row: Vec<f32>,
}

impl Gtcc {
    /// The first `coefficients` of each frame of `cochleagram`.
    ///
    /// # Errors
    /// If `coefficients` is 0 or exceeds the number of channels.
    pub fn new(
        cochleagram: Cochleagram,
        coefficients: usize,
        rectification: Rectification,
    ) -> Result<Self, Error> {
        let cepstrum = Cepstrum::new(cochleagram.channels(), coefficients, rectification)?;
        let rectified = vec![0.0; 1 + cepstrum.channels()];
        Ok(Self { cochleagram, row: vec![0.0; cepstrum.dimension()], cepstrum, rectified })
    }

    /// The length of a row: the log energy and the coefficients.
    pub fn dimension(&self) -> usize {
        self.row.len()
    }

    /// The rows of a whole signal, starting from rest.
    pub fn compute(&self, signal: &[f32]) -> Array2<f32> {
        let mut stream = self.clone();
        stream.reset();
        self.cochleagram.collect(signal, self.dimension(), |on_row| stream.push(signal, on_row))
    }

    /// Takes the next block of a stream, and calls `on_frame` with the row of each frame that it
    /// completes. It does not allocate, and the rows do not depend on the blocks' sizes.
    pub fn push(&mut self, block: &[f32], mut on_frame: impl FnMut(&[f32])) {
        self.cochleagram.push_frames(block, &mut |frame, levels| {
            let energy = frame.iter().map(|sample| sample * sample).sum();
            self.cepstrum
                .rectify(energy, levels, &mut self.rectified)
                .and_then(|()| self.cepstrum.transform(&self.rectified, &mut self.row))
                .expect("the buffers were made for this cepstrum");
            on_frame(&self.row);
        });
    }

    /// Starts a new stream.
    pub fn reset(&mut self) {
        self.cochleagram.reset();
    }
}
