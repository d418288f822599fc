//! Pooled band spectra against a naive transform, and against delays that are known.

use crate::ears;
use approx::{assert_abs_diff_eq, assert_relative_eq};
use binaural_features::{
    Stereo,
    spatial::{Analyzer, Pool, Selection, Spectra, frequency_at, interaural_phase},
};
use std::f64::consts::TAU;

const RATE: u32 = 48_000;
const FRAME: usize = 1024;

fn pooled(signal: &Stereo) -> Pool {
    let mut analyzer = Analyzer::new(signal.sample_rate()).unwrap();
    let mut pool = analyzer.pool();
    analyzer.push(signal.left(), signal.right(), &mut |frame| pool.add(frame, Selection::ALL));
    pool
}

/// The mean power of one Hann frame between two frequencies, by the definition of the transform.
fn naive_power(samples: &[f32], [low, high]: [f32; 2]) -> f64 {
    let bin_at = |frequency: f32| (frequency * FRAME as f32 / RATE as f32).ceil() as usize;
    let power = |bin: usize| {
        let (mut real, mut imaginary) = (0.0, 0.0);
        for (n, &sample) in samples.iter().enumerate() {
            let turn = TAU * n as f64 / FRAME as f64;
            let windowed = f64::from(sample) * (0.5 - 0.5 * turn.cos());
            real += windowed * (turn * bin as f64).cos();
            imaginary += windowed * (turn * bin as f64).sin();
        }
        real * real + imaginary * imaginary
    };
    (bin_at(low)..bin_at(high)).map(power).sum::<f64>() / (bin_at(high) - bin_at(low)) as f64
}

#[test]
fn band_powers_are_those_of_a_naive_transform() {
    let signal = ears(FRAME, RATE);
    let summary = pooled(&signal).summary().unwrap();
    let spectra = &summary.pools()[0].spectra;
    let naive =
        |ear, band: usize| naive_power(ear, [band, band + 1].map(|b| frequency_at(b as f32)));
    let scale = f64::from(spectra.left[30]) / naive(signal.left(), 30);
    for band in [2, 17, 45, 63] {
        for (ear, powers) in signal.ears().into_iter().zip([&spectra.left, &spectra.right]) {
            assert_relative_eq!(
                f64::from(powers[band]),
                scale * naive(ear, band),
                max_relative = 0.02
            );
        }
    }
}

#[test]
fn the_delay_is_found_and_can_be_changed() {
    // Tones whose phases are those of a spherical head, where the bass lags more than the treble.
    let ear = |delay: f32| -> Vec<f32> {
        let tone = |n: usize, frequency: f32| {
            let turns = f64::from(frequency) * n as f64 / f64::from(RATE);
            (TAU * (turns + f64::from(frequency.sqrt() - interaural_phase(frequency, delay)))).sin()
        };
        let sample = |n| (0..40).map(|band| tone(n, frequency_at(band as f32 + 0.5))).sum::<f64>();
        (0..12_000).map(|n| sample(n) as f32).collect()
    };
    let mut pool = pooled(&Stereo::new(ear(0.0), ear(210e-6), RATE).unwrap());
    let delay = pool.summary().unwrap().peak().delay;
    assert_abs_diff_eq!(delay, 210e-6, epsilon = 3e-6);
    pool.retime(delay, -300e-6);
    assert_abs_diff_eq!(pool.summary().unwrap().peak().delay, -300e-6, epsilon = 3e-6);
}

#[test]
fn a_frame_goes_to_the_delay_that_it_fits() {
    let signal = ears(RATE as usize, RATE);
    let mut analyzer = Analyzer::new(RATE).unwrap();
    let mut pools = [analyzer.pool(), analyzer.pool(), analyzer.pool()];
    analyzer.push(signal.left(), signal.right(), &mut |frame| {
        let selections = frame.split([Some(-250e-6), None, Some(70e-6)]);
        pools.iter_mut().zip(selections).for_each(|(pool, bands)| pool.add(frame, bands));
    });
    let frames = pools.map(|pool| pool.summary().map_or(0.0, |s| s.pools()[0].frames.iter().sum()));
    assert!(frames[0] < 0.2 * frames[2] && frames[1] == 0.0, "{frames:?}");
}

/// A tone at a position on the band scale, which reaches the right ear 9 samples early.
fn tone(position: f32) -> Stereo {
    let frequency = f64::from(frequency_at(position));
    let sample = |n: u32| (TAU * frequency * f64::from(n) / f64::from(RATE)).sin() as f32;
    Stereo::new((0..9000).map(sample).collect(), (9..9009).map(sample).collect(), RATE).unwrap()
}

#[test]
fn the_leakage_of_tones_all_over_a_band_is_foreseen() {
    let mut heard = [0.0; 64];
    for step in 0..10 {
        let summary = pooled(&tone(20.05 + 0.1 * step as f32)).summary().unwrap();
        heard
            .iter_mut()
            .zip(summary.pools()[0].spectra.left)
            .for_each(|(sum, power)| *sum += power);
    }
    let mut foreseen = Spectra::SILENT;
    foreseen.left[20] = heard[19..22].iter().sum();
    foreseen.add_leakage();
    for band in [15, 17, 18, 22, 23, 24] {
        let decibels = 10.0 * (heard[band] / foreseen.left[band]).log10();
        assert!(decibels.abs() < 7.0, "{decibels} dB in band {band}");
    }
}

#[test]
fn the_leakage_of_a_tone_casts_no_vote() {
    let (signal, mut analyzer) = (tone(8.5), Analyzer::new(RATE).unwrap());
    analyzer
        .push(signal.left(), signal.right(), &mut |frame| assert!(frame.vote().peak.bands < 6.0));
}

#[test]
fn silence_and_a_constant_have_no_summary() {
    for level in [0.0, 0.3] {
        let signal = Stereo::new(vec![level; 9000], vec![level; 9000], RATE).unwrap();
        assert!(pooled(&signal).summary().is_none(), "{level}");
    }
}
