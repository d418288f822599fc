//! What the cues must and must not respond to.

use crate::{ears, every_kind, extract, largest_difference, wu_per_frame};
use binaural_features::{Features, Mode, Stereo};
use ndarray::s;
use std::f64::consts::PI;

const RATE: u32 = 44_100;

fn changed(signal: &Stereo, change: impl Fn(usize, f32) -> f32) -> Stereo {
    let [left, right] = [0, 1].map(|e| signal.ears()[e].iter().map(|&x| change(e, x)).collect());
    Stereo::new(left, right, signal.sample_rate()).unwrap()
}

fn has_gtcc(features: &Features) -> bool {
    matches!(features, Features::Broadband(settings) if settings.gtcc.is_some())
}

#[test]
fn an_offset_changes_only_wangs_ild() {
    let signal = ears(6000, RATE);
    let offset = changed(&signal, |ear, sample| sample + [0.5, -0.25][ear]);
    for features in every_kind() {
        let columns = if features == Features::wang2020() { s![.., ..-1] } else { s![.., ..] };
        let [plain, moved] = [&signal, &offset].map(|signal| extract(&features, signal));
        let difference = largest_difference(plain.slice(columns), moved.slice(columns));
        assert!(difference < 2e-3, "{features:?} moved by {difference}");
    }
}

#[test]
fn interaural_cues_do_not_depend_on_the_level() {
    let signal = ears(6000, RATE);
    for features in every_kind().iter().filter(|features| !has_gtcc(features)) {
        for gain in [2f32.powi(-24), 2f32.powi(31)] {
            let scaled = extract(features, &changed(&signal, |_, sample| gain * sample));
            let difference = largest_difference(&extract(features, &signal), &scaled);
            assert!(difference < 1e-4, "{features:?} moved by {difference} at a gain of {gain}");
        }
    }
}

#[test]
fn silence_gives_zeros_and_a_dead_ear_stays_finite() {
    let signal = ears(6000, RATE);
    for features in every_kind() {
        let rows = extract(&features, &changed(&signal, |_, _| 0.0));
        let cues = if has_gtcc(&features) { 92 } else { rows.len() };
        assert!(rows.iter().take(cues).all(|&value| value == 0.0), "{features:?}");
        for gains in [[0.0, 0.0], [1.0, 0.0], [1e-20, 1e-40], [1e10, 1e-12]] {
            let rows = extract(&features, &changed(&signal, |ear, sample| gains[ear] * sample));
            assert!(rows.iter().all(|value| value.is_finite()), "{features:?} at {gains:?}");
        }
    }
}

#[test]
fn more_silence_does_not_change_a_mean() {
    let padded = |length| {
        let [left, right] = ears(6000, RATE).into_ears().map(|mut ear| {
            ear.resize(length, 0.0);
            ear
        });
        Stereo::new(left, right, RATE).unwrap()
    };
    for features in [Features::odwyer2022(Mode::Time), Features::wu2019(), Features::gcc_phat()] {
        assert_eq!(extract(&features, &padded(9000)), extract(&features, &padded(20_000)));
    }
}

#[test]
fn a_source_on_the_left_has_positive_differences_and_a_negative_lag() {
    let signal = ears(4000, 16_000);
    let wang = extract(&Features::wang2020(), &signal);
    assert!(wang[[0, 16 - 3]] > 0.8 && wang[[0, 33]] > 3.0);
    let bin = 20;
    let wu = extract(&wu_per_frame(), &signal);
    assert!(wu[[0, bin]] > 0.0 && wu[[0, 256 + bin]] > 0.0);
}

#[test]
fn gcc_phat_finds_a_delay_between_samples() {
    let tones = |delay: f64| {
        let tone = |n: f64, k: f64| (PI * k / 400.0 * (n - delay) + k * k * 0.7).sin();
        (0..3000).map(|n| (1..400).map(|k| tone(n.into(), k.into())).sum::<f64>() as f32).collect()
    };
    for delay in [-15.5, -2.3, 0.0, 0.125, 7.8] {
        let signal = Stereo::new(tones(0.0), tones(delay), 16_000).unwrap();
        let found = 16.0 * f64::from(extract(&Features::gcc_phat(), &signal)[[0, 33]]);
        assert!((found - delay).abs() < 0.02, "{found} samples for {delay}");
    }
}
