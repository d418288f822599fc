//! From a model's frequency responses to a head.

use super::check_sample_rate;
use crate::fft::pair_from_spectra;
use binaural_core::{Direction, Error, Grid, Head};
use ndarray::{Array3, aview1};
use rustfft::num_complex::Complex32;
use std::f32::consts::FRAC_PI_2;

/// When the sound passes the middle of the head, in seconds from the start of a response.
pub(super) const ONSET: f32 = 0.0012;
/// The length of a response, in seconds.
const DURATION: f64 = 0.0045;
/// The top share of the band that fades out, which keeps fractional delays from ringing.
const ROLL_OFF: f32 = 0.15;

/// The frequencies, in hertz, at which [`population`] reads a model.
pub(super) fn frequencies(sample_rate: u32) -> impl Iterator<Item = f32> {
    let half = taps(sample_rate).next_power_of_two() / 2;
    (0..=half).map(move |bin| bin as f32 / half as f32 * sample_rate as f32 / 2.0)
}

/// `count` heads, named `kind_01` and so on. `draw` makes the model of each from its index: its ears'
/// gains for a direction, one pair for each of the [`frequencies`].
pub(super) fn population<Model: Fn(Direction) -> Vec<[Complex32; 2]>>(
    kind: &str,
    count: usize,
    grid: &Grid,
    sample_rate: u32,
    draw: impl Fn(usize) -> Model,
) -> Result<Vec<Head>, Error> {
    check_sample_rate(sample_rate)?;
    let member = |index| head(format!("{kind}_{:02}", index + 1), grid, sample_rate, draw(index));
    (0..count).map(member).collect()
}

fn head(
    name: String,
    grid: &Grid,
    sample_rate: u32,
    gains: impl Fn(Direction) -> Vec<[Complex32; 2]>,
) -> Result<Head, Error> {
    let taps = taps(sample_rate);
    let size = taps.next_power_of_two();
    let mut responses = Array3::zeros((grid.len(), 2, taps));
    for (mut pair, &direction) in responses.outer_iter_mut().zip(grid.iter()) {
        let gains = gains(direction);
        let ears = pair_from_spectra(size, |bin| {
            let share = bin as f32 / (size / 2) as f32;
            let fade = (FRAC_PI_2 * ((1.0 - share) / ROLL_OFF).min(1.0)).sin().powi(2);
            gains[bin].map(|gain| gain * fade)
        });
        for (mut row, ear) in pair.outer_iter_mut().zip(&ears) {
            row.assign(&aview1(&ear[..taps]));
        }
    }
    Head::new(name, sample_rate, grid.clone(), responses)
}

fn taps(sample_rate: u32) -> usize {
    (DURATION * f64::from(sample_rate)).ceil() as usize
}

/// A copy of the sound, `delay` seconds late.
pub(super) struct Echo {
    pub(super) gain: f32,
    pub(super) delay: f32,
}

impl Echo {
    pub(super) fn gain(&self, frequency: f32) -> Complex32 {
        Complex32::from_polar(self.gain, -std::f32::consts::TAU * frequency * self.delay)
    }
}
