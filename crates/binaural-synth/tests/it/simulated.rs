use crate::measure::*;
use approx::assert_abs_diff_eq;
use binaural_core::{Direction, Grid, Head, Seed};
use binaural_synth::{simulated_heads, simulated_robots, simulated_speech};
use std::f64::consts::TAU;

fn heads<const N: usize>(directions: [Direction; N], sample_rate: u32) -> Vec<Head> {
    simulated_heads(20, &Grid::new(directions).unwrap(), sample_rate, Seed(1)).unwrap()
}

fn level(head: &Head, measurement: usize, ear: usize, hertz: f64) -> f64 {
    let frequency = hertz / f64::from(head.sample_rate());
    decibels(spectrum(head.response(measurement)[ear], frequency).norm_sqr())
}

/// By how many microseconds the left ear leads at 400 Hz.
fn lead(head: &Head) -> f64 {
    let [left, right] =
        head.response(0).map(|ear| spectrum(ear, 400.0 / f64::from(head.sample_rate())));
    1e6 * (left / right).arg() / (TAU * 400.0)
}

#[test]
fn a_source_on_the_left_is_earlier_and_louder_there_by_an_amount_that_varies() {
    let heads = heads([at(80.0, 0.0)], 44_100);
    let leads: Vec<f64> = heads.iter().map(lead).collect();
    assert!(leads.iter().all(|lead| (600.0..1000.0).contains(lead)), "{leads:?}");
    assert!(leads.iter().any(|lead| (lead - leads[0]).abs() > 50.0));
    assert!(heads.iter().all(|head| level(head, 0, 0, 4000.0) > level(head, 0, 1, 4000.0) + 5.0));
}

#[test]
fn a_robot_hears_the_left_earlier_and_only_a_ball_casts_a_shadow() {
    let robots =
        simulated_robots(6, &Grid::new([at(60.0, 0.0)]).unwrap(), 44_100, Seed(1)).unwrap();
    assert!(robots.iter().all(|robot| (300.0..1000.0).contains(&lead(robot))));
    let shadow = |robot: &Head| {
        let at = |step: u32| [0, 1].map(|ear| level(robot, 0, ear, 200.0 * f64::from(step)));
        (20..60).map(at).map(|[left, right]| left - right).sum::<f64>() / 40.0
    };
    let shadows: Vec<f64> = robots.iter().map(shadow).collect();
    assert!(shadows[..5].iter().all(|&db| db > 8.0) && shadows[5].abs() < 2.0, "{shadows:?}");
}

#[test]
fn the_pinna_notch_climbs_with_elevation_and_the_back_is_duller() {
    for head in heads([at(0.0, -40.0), at(0.0, 0.0), at(180.0, 0.0)], 44_100) {
        let notch = |measurement| {
            let level = |step: u32| level(&head, measurement, 0, 100.0 * f64::from(step));
            (45..90).min_by(|&a, &b| level(a).total_cmp(&level(b)))
        };
        assert!(notch(0) < notch(1), "{}", head.name());
        let treble = |measurement| {
            (8..30).map(|step| level(&head, measurement, 0, 500.0 * f64::from(step))).sum::<f64>()
                / 22.0
        };
        assert!(treble(1) > treble(2) + 2.0, "{}", head.name());
    }
}

#[test]
fn a_head_is_the_same_at_every_sample_rate() {
    let [low, high] = [16_000, 96_000].map(|rate| heads([at(40.0, 20.0)], rate));
    for (low, high) in low.iter().zip(&high) {
        assert_abs_diff_eq!(lead(low), lead(high), epsilon = 2.0);
        assert_abs_diff_eq!(level(low, 0, 1, 3000.0), level(high, 0, 1, 3000.0), epsilon = 0.1);
    }
    assert!(simulated_heads(1, &Grid::sphere(1), 0, Seed(1)).is_err());
}

#[test]
fn speech_has_a_level_a_falling_spectrum_and_syllables() {
    for rate in [8000, 44_100] {
        for clip in simulated_speech(2, 2, rate, Seed(1)).unwrap() {
            let samples = &clip.sound.samples;
            assert!((1.7..2.7).contains(&clip.sound.seconds()));
            assert_abs_diff_eq!(
                (energy(samples) / samples.len() as f64).sqrt(),
                0.1,
                epsilon = 1e-3
            );
            assert!(samples.iter().all(|sample| sample.abs() < 1.0));
            let band = |from: f64| -> f64 {
                let bins = (0..40).map(|step| (from + 13.0 * f64::from(step)) / f64::from(rate));
                bins.map(|frequency| spectrum(samples, frequency).norm_sqr()).sum()
            };
            let fall = decibels(band(250.0) / band(0.35 * f64::from(rate)));
            assert!((3.0..45.0).contains(&fall), "{fall} dB");
            let frames: Vec<f64> = samples.chunks_exact(rate as usize / 50).map(energy).collect();
            assert!(frames.iter().any(|a| frames.iter().any(|b| decibels(a / b) > 15.0)));
        }
    }
}

#[test]
fn a_clip_does_not_depend_on_the_size_of_its_corpus() {
    let [small, large] =
        [(2, 1), (3, 2)].map(|(n, each)| simulated_speech(n, each, RATE, Seed(1)).unwrap());
    assert_eq!(small[1], large[2]);
    assert_eq!((&*large[3].speaker, &*large[3].name), ("voice_02", "voice_02_02"));
    assert_ne!(large[2].sound, large[3].sound);
}
