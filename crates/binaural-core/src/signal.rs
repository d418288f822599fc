//! Sampled sound.

use crate::Error;

/// One channel of sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Mono {
    /// The samples; full scale is 1.
    pub samples: Vec<f32>,
    /// In hertz.
    pub sample_rate: u32,
}

impl Mono {
    /// The duration.
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.sample_rate)
    }
}

/// A named source sound, such as one sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Its name, unique in its corpus.
    pub name: String,
    /// Who or what made it. A split keeps each speaker on one side.
    pub speaker: String,
    /// The sound.
    pub sound: Mono,
}

/// The signals, or the impulse responses, of two ears: equally long, at one sample rate.
#[derive(Clone, Debug, PartialEq)]
pub struct Stereo {
    left: Vec<f32>,
    right: Vec<f32>,
    sample_rate: u32,
}

impl Stereo {
    /// Joins two ears' samples.
    ///
    /// # Errors
    /// If their lengths differ or the sample rate is 0.
    pub fn new(left: Vec<f32>, right: Vec<f32>, sample_rate: u32) -> Result<Self, Error> {
        if left.len() != right.len() {
            let expected = format!("{} samples, like the left", left.len());
            return Err(Error::invalid("right ear", expected, right.len()));
        }
        if sample_rate == 0 {
            return Err(Error::invalid("sample rate", "a positive number", 0));
        }
        Ok(Self { left, right, sample_rate })
    }

    /// Splits samples that alternate between the ears, left first.
    ///
    /// # Errors
    /// If their number is odd or the sample rate is 0.
    pub fn from_interleaved(samples: &[f32], sample_rate: u32) -> Result<Self, Error> {
        let ear = |first| samples.iter().skip(first).step_by(2).copied().collect();
        Self::new(ear(0), ear(1), sample_rate)
    }

    /// The left ear's samples.
    pub fn left(&self) -> &[f32] {
        &self.left
    }

    /// The right ear's samples.
    pub fn right(&self) -> &[f32] {
        &self.right
    }

    /// Both ears' samples, left first.
    pub fn ears(&self) -> [&[f32]; 2] {
        [&self.left, &self.right]
    }

    /// Both ears' samples, left first, for changing in place.
    pub fn ears_mut(&mut self) -> [&mut [f32]; 2] {
        [&mut self.left, &mut self.right]
    }

    /// Gives up both ears' samples, left first.
    pub fn into_ears(self) -> [Vec<f32>; 2] {
        [self.left, self.right]
    }

    /// In hertz.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The number of samples in each ear.
    pub fn len(&self) -> usize {
        self.left.len()
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
    }

    /// The duration.
    pub fn seconds(&self) -> f64 {
        self.len() as f64 / f64::from(self.sample_rate)
    }

    /// The same sound with the ears exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self { left: self.right, right: self.left, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaved_samples_start_with_the_left_ear() {
        let signal = Stereo::from_interleaved(&[1.0, 2.0, 3.0, 4.0], 8000).unwrap();
        assert_eq!(signal.ears(), [[1.0, 3.0], [2.0, 4.0]]);
        assert!(Stereo::from_interleaved(&[1.0, 2.0, 3.0], 8000).is_err());
    }
}
