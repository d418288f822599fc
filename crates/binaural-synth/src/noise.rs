//! White Gaussian noise.

use crate::{
    gaussian::add_gaussian,
    mixture::{attenuation, energy, silence},
};
use binaural_core::{Error, Mono, Seed, Stereo};

/// The root mean square of generated sounds: 20 dB below full scale, which leaves room for peaks.
pub(crate) const LEVEL: f32 = 0.1;

/// Adds independent white Gaussian noise to each ear, `snr` decibels below the ears' mean power.
///
/// Both ears get the same level of noise, as from two like microphones. An infinite `snr` adds none.
///
/// # Errors
/// If `snr` is neither between -200 and 200 nor infinity.
pub fn add_noise(signal: &mut Stereo, snr: f64, seed: Seed) -> Result<(), Error> {
    let attenuation = attenuation(snr)?;
    if attenuation > 0.0 {
        let power = energy(signal.ears()) / (2 * signal.len()) as f64;
        add_to_each_ear(signal, (power.sqrt() * attenuation) as f32, seed);
    }
    Ok(())
}

/// White Gaussian noise with a root mean square of 0.1.
pub fn white_noise(samples: usize, sample_rate: u32, seed: Seed) -> Mono {
    let mut samples = vec![0.0; samples];
    add_gaussian(&mut samples, LEVEL, seed);
    Mono { samples, sample_rate }
}

/// Independent white Gaussian noise in each ear, with a root mean square of 0.1.
///
/// # Errors
/// If the sample rate is 0.
pub fn uncorrelated_noise(samples: usize, sample_rate: u32, seed: Seed) -> Result<Stereo, Error> {
    let mut noise = silence(samples, sample_rate)?;
    add_to_each_ear(&mut noise, LEVEL, seed);
    Ok(noise)
}

fn add_to_each_ear(signal: &mut Stereo, deviation: f32, seed: Seed) {
    for (index, ear) in signal.ears_mut().into_iter().enumerate() {
        add_gaussian(ear, deviation, seed.nth(index));
    }
}
