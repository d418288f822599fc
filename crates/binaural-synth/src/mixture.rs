//! Sums of ear signals, and their levels.

use binaural_core::{Error, Stereo};

/// The sum of `signals`, as long as the longest.
///
/// # Errors
/// If there is none, or their sample rates differ.
pub fn mix(signals: &[Stereo]) -> Result<Stereo, Error> {
    let first = signals.first().ok_or_else(|| Error::invalid("signals to mix", "some", "none"))?;
    let mut sum =
        silence(signals.iter().map(Stereo::len).fold(0, usize::max), first.sample_rate())?;
    for signal in signals {
        check_rate("signal to mix", first.sample_rate(), signal.sample_rate())?;
        add_scaled(&mut sum, 0, signal.ears(), 1.0);
    }
    Ok(sum)
}

/// Adds `other`, such as noise or a second talker, `ratio` decibels below `signal`.
///
/// `other` is cut to the length of `signal`, or followed by silence. The ratio is that of the two
/// energies, summed over both ears.
///
/// # Errors
/// If the sample rates differ, `other` is silent, or `ratio` is neither between -200 and 200 nor
/// infinity.
pub fn add_at_ratio(signal: &mut Stereo, other: &Stereo, ratio: f64) -> Result<(), Error> {
    check_rate("signal to add", signal.sample_rate(), other.sample_rate())?;
    let other = other.ears().map(|ear| &ear[..ear.len().min(signal.len())]);
    let other_energy = energy(other);
    if !other_energy.is_normal() {
        return Err(Error::invalid("energy of the signal to add", "above 0", other_energy));
    }
    let gain = (energy(signal.ears()) / other_energy).sqrt() * attenuation(ratio)?;
    add_scaled(signal, 0, other, gain as f32);
    Ok(())
}

/// The amplitude that lies `ratio` decibels below 1.
pub(crate) fn attenuation(ratio: f64) -> Result<f64, Error> {
    if ratio.abs() <= 200.0 || ratio == f64::INFINITY {
        Ok(10f64.powf(-ratio / 20.0))
    } else {
        Err(Error::invalid("signal-to-noise ratio", "-200 to 200 dB", ratio))
    }
}

/// The sum of both ears' squared samples.
pub(crate) fn energy(ears: [&[f32]; 2]) -> f64 {
    ears.into_iter().map(sum_of_squares).sum()
}

pub(crate) fn sum_of_squares(samples: &[f32]) -> f64 {
    // Independent sums let the compiler use vector instructions.
    let mut sums = [0.0; 16];
    let (chunks, rest) = samples.as_chunks::<16>();
    let square = |sample: &f32| f64::from(*sample).powi(2);
    for chunk in chunks {
        sums.iter_mut().zip(chunk).for_each(|(sum, sample)| *sum += square(sample));
    }
    sums.into_iter().chain(rest.iter().map(square)).sum()
}

/// Adds `gain` times `ears` to `signal` from sample `start` on, as far as both reach.
pub(crate) fn add_scaled(signal: &mut Stereo, start: usize, ears: [&[f32]; 2], gain: f32) {
    for (to, from) in signal.ears_mut().into_iter().zip(ears) {
        let start = start.min(to.len());
        to[start..].iter_mut().zip(from).for_each(|(to, from)| *to += gain * from);
    }
}

pub(crate) fn silence(samples: usize, sample_rate: u32) -> Result<Stereo, Error> {
    Stereo::new(vec![0.0; samples], vec![0.0; samples], sample_rate)
}

pub(crate) fn check_rate(what: &str, expected: u32, found: u32) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    let hertz = |rate| format!("{rate} Hz");
    Err(Error::invalid(format!("sample rate of the {what}"), hertz(expected), hertz(found)))
}
