//! A head and voices that the pretrained model has never heard, and the model.

use binaural_core::{Direction, Grid, Head, Mono, Seed, Stereo};
use binaural_synth::{render, simulated_heads, simulated_speech};
use localizer_runtime::Localizer;
use std::sync::LazyLock;

pub(crate) const RATE: u32 = 48_000;

/// The second of its seed, which is about average in size.
pub(crate) static HEAD: LazyLock<Head> = LazyLock::new(|| {
    let horizon = Grid::new((0..72).map(|step| azimuth(5.0 * f64::from(step)))).unwrap();
    simulated_heads(2, &horizon, RATE, Seed(1)).unwrap().remove(1)
});

pub(crate) static PRETRAINED: LazyLock<Localizer> =
    LazyLock::new(|| Localizer::pretrained().unwrap());

pub(crate) fn azimuth(degrees: f64) -> Direction {
    Direction::from_azimuth_elevation(degrees, 0.0)
}

/// So many seconds of one of two voices.
pub(crate) fn voice(index: usize, seconds: f64) -> Mono {
    let clips = simulated_speech(2, 4, RATE, Seed(1)).unwrap();
    let samples = clips[4 * index..][..4].iter().flat_map(|clip| clip.sound.samples.clone());
    Mono {
        samples: samples.take((seconds * f64::from(RATE)) as usize).collect(),
        sample_rate: RATE,
    }
}

/// A sine whose frequency is `hertz(seconds)`.
pub(crate) fn tone(hertz: impl Fn(f64) -> f64, seconds: f64) -> Mono {
    let (rate, mut turns) = (f64::from(RATE), 0.0);
    let sample = |n: u32| {
        turns += hertz(f64::from(n) / rate) / rate;
        (std::f64::consts::TAU * turns).sin() as f32
    };
    Mono { samples: (0..(seconds * rate) as u32).map(sample).collect(), sample_rate: RATE }
}

pub(crate) fn talker(index: usize, degrees: f64) -> Stereo {
    render(&voice(index, 2.0), &HEAD, azimuth(degrees)).unwrap()
}

pub(crate) fn changed(
    signal: &Stereo,
    sample_rate: u32,
    change: impl Fn(&[f32]) -> Vec<f32>,
) -> Stereo {
    Stereo::new(change(signal.left()), change(signal.right()), sample_rate).unwrap()
}
