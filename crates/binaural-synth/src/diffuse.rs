//! Sound that comes from all around.

use crate::{
    Renderer,
    fft::{RealTransform, pair_from_spectra},
    mixture::{add_scaled, energy, silence},
    noise::{LEVEL, white_noise},
};
use binaural_core::{Error, Grid, Head, Seed, Stereo};
use rustfft::num_complex::Complex32;

/// The directions averaged over, about 13° apart.
const DIRECTIONS: usize = 240;
/// In hertz; interaural coherence falls from 1 to 0 over about 500 Hz.
const RESOLUTION: u32 = 50;

/// How a head hears sound that arrives equally from all directions: the spectrum at each ear, and
/// their coherence. Where the head was not measured, its nearest response stands in.
#[derive(Clone, Debug)]
pub struct DiffuseField<'a> {
    pub(crate) head: &'a Head,
    /// The mean energy of a response.
    gain: f64,
    /// Two responses which, given independent white noises, sum to the field.
    filters: Renderer,
    taps: usize,
}

impl<'a> DiffuseField<'a> {
    /// Averages the responses of `head` over the sphere.
    pub fn new(head: &'a Head) -> Self {
        let resolving = head.sample_rate().div_ceil(RESOLUTION) as usize;
        let taps = resolving.max(2 * head.taps()).next_power_of_two();
        let spectra = mean_spectra(head, taps);
        let filters = [0, 1].map(|noise| {
            // Alternating signs delay the filters by half their length, which makes them causal.
            let sign = |bin: usize| if bin.is_multiple_of(2) { 1.0 } else { -1.0 };
            pair_from_spectra(taps, |bin| spectra[bin].factors()[noise].map(|h| h * sign(bin)))
        });
        let filters = filters.each_ref().map(|[left, right]| [&left[..], &right[..]]);
        let gain = filters.into_iter().map(energy).sum::<f64>() / 2.0;
        Self { head, gain, filters: Renderer::from_ears(&filters, head.sample_rate()), taps }
    }

    /// White noise from all around, at the head's sample rate, with a root mean square of about 0.1.
    ///
    /// # Errors
    /// If the head's responses are silent or not finite.
    pub fn noise(&self, samples: usize, seed: Seed) -> Result<Stereo, Error> {
        if !self.gain.is_normal() {
            let what = format!("energy of the responses of {}", self.head.name());
            return Err(Error::invalid(what, "a finite number above 0", self.gain));
        }
        let rate = self.head.sample_rate();
        let mut field = silence(samples, rate)?;
        for index in 0..2 {
            let noise = white_noise(samples + self.taps, rate, seed.nth(index));
            let heard = self.filters.render(&self.filters.transform(&noise)?, index)?;
            let settled = heard.ears().map(|ear| &ear[self.taps..]);
            add_scaled(&mut field, 0, settled, self.gain.sqrt().recip() as f32);
        }
        Ok(field)
    }

    /// What turns [`noise`](Self::noise) into the sound of a white field of unit power.
    pub(crate) fn unit_scale(&self) -> f64 {
        self.gain.sqrt() / f64::from(LEVEL)
    }
}

/// The means of |L|², |R|² and R L* at one frequency.
#[derive(Clone, Copy, Default)]
struct Spectra {
    left: f32,
    right: f32,
    cross: Complex32,
}

impl Spectra {
    /// The Cholesky factor of the ears' covariance, indexed by noise and ear.
    fn factors(self) -> [[Complex32; 2]; 2] {
        let left = self.left.sqrt();
        let shared = if left > 0.0 { self.cross / left } else { Complex32::ZERO };
        let own = (self.right - shared.norm_sqr()).max(0.0).sqrt();
        [[left.into(), shared], [Complex32::ZERO, own.into()]]
    }
}

fn mean_spectra(head: &Head, size: usize) -> Vec<Spectra> {
    let mut transform = RealTransform::new(size);
    let mut means = vec![Spectra::default(); size / 2 + 1];
    let [mut left, mut right] = [(); 2].map(|()| vec![Complex32::ZERO; means.len()]);
    let weight = 1.0 / DIRECTIONS as f32;
    for &direction in Grid::sphere(DIRECTIONS).iter() {
        let response = head.response(head.directions().nearest(direction));
        transform.run(response[0], 0, &mut left);
        transform.run(response[1], 0, &mut right);
        for ((mean, left), right) in means.iter_mut().zip(&left).zip(&right) {
            mean.left += weight * left.norm_sqr();
            mean.right += weight * right.norm_sqr();
            mean.cross += weight * right * left.conj();
        }
    }
    means
}
