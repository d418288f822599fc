//! The features against NumPy and SciPy, their invariances, and streams against whole signals.

mod allocation;
mod cues;
mod reference;
mod settings;
mod spatial;
mod streaming;

use binaural_features::{FeatureExtractor, Features, IldIpd, Mode, Stereo};
use ndarray::Array2;

/// The signal of `scripts/feature_reference.py`: the left ear has an offset and leads by three samples.
fn ears(samples: usize, sample_rate: u32) -> Stereo {
    let noise = |mut state: u32| {
        std::iter::repeat_with(move || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 16) as f32 / 65536.0 - 0.5
        })
    };
    let source: Vec<f32> = noise(1).take(samples + 4).collect();
    let left = source[4..].iter().map(|sample| sample + 0.125);
    let right = source.windows(2).zip(noise(2)).map(|(s, own)| s[1] / 2.0 + s[0] / 4.0 + own / 8.0);
    Stereo::new(left.collect(), right.take(samples).collect(), sample_rate).unwrap()
}

fn extract(features: &Features, signal: &Stereo) -> Array2<f32> {
    features.extractor(signal.sample_rate()).unwrap().extract(signal).unwrap()
}

fn wu_per_frame() -> Features {
    Features::IldIpd(IldIpd { average: false, ..IldIpd::default() })
}

/// One of each route through the code.
fn every_kind() -> [Features; 8] {
    [
        Features::wang2020(),
        Features::odwyer2022(Mode::Time),
        Features::odwyer2022(Mode::Fft),
        Features::ma_broadband(),
        Features::ma2017(),
        Features::wu2019(),
        wu_per_frame(),
        Features::gcc_phat(),
    ]
}

/// NaN if a value is NaN.
fn largest_difference<'a>(
    a: impl IntoIterator<Item = &'a f32>,
    b: impl IntoIterator<Item = &'a f32>,
) -> f32 {
    a.into_iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}
