use crate::measure::*;
use approx::assert_abs_diff_eq;
use binaural_core::{Seed, Stereo};
use binaural_synth::{DiffuseField, add_at_ratio, add_noise, mix, uncorrelated_noise, white_noise};
use std::f64::consts::TAU;

fn correlation(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>() / (energy(a) * energy(b)).sqrt()
}

#[test]
fn noise_is_white_gaussian_and_fixed_by_its_seed() {
    let noise = white_noise(200_003, RATE, Seed(1)).samples;
    let moment = |k| noise.iter().map(|&x| f64::from(x * 10.0).powi(k)).sum::<f64>() / 200_003.0;
    for (k, expected, epsilon) in [(1, 0.0, 0.01), (2, 1.0, 0.01), (3, 0.0, 0.03), (4, 3.0, 0.08)] {
        assert_abs_diff_eq!(moment(k), expected, epsilon = epsilon);
    }
    assert!((1..40).all(|lag| correlation(&noise, &noise[lag..]).abs() < 0.01));
    assert_eq!(white_noise(21, RATE, Seed(1)).samples, noise[..21]);
    assert!(correlation(&noise, &white_noise(200_003, RATE, Seed(2)).samples).abs() < 0.01);
}

#[test]
fn added_noise_has_the_ratio_and_is_independent_between_the_ears() {
    let clean = Stereo::new(vec![1.0; 100_000], vec![0.0; 100_000], RATE).unwrap();
    let mut noisy = clean.clone();
    add_noise(&mut noisy, f64::INFINITY, Seed(1)).unwrap();
    assert_eq!(noisy, clean);
    add_noise(&mut noisy, 10.0, Seed(1)).unwrap();
    let left: Vec<f32> = noisy.left().iter().map(|sample| sample - 1.0).collect();
    for noise in [&left, noisy.right()] {
        assert_abs_diff_eq!(decibels(50_000.0 / energy(noise)), 10.0, epsilon = 0.06);
    }
    assert!(correlation(&left, noisy.right()).abs() < 0.01);
    assert!(add_noise(&mut noisy, f64::NAN, Seed(1)).is_err());
}

#[test]
fn mixtures_sum_and_keep_a_ratio() {
    let constant = |value, n| Stereo::new(vec![value; n], vec![-value; n], RATE).unwrap();
    assert_eq!(mix(&[constant(1.0, 1), constant(2.0, 2)]).unwrap().right(), [-3.0, -2.0]);
    assert!(mix(&[constant(1.0, 1), uncorrelated_noise(1, 8000, Seed(0)).unwrap()]).is_err());
    let mut signal = constant(1.0, 4);
    add_at_ratio(&mut signal, &constant(7.0, 9), 20.0).unwrap();
    assert!(largest_difference(&signal, &constant(1.1, 4)) < 1e-6);
    assert!(add_at_ratio(&mut signal, &constant(0.0, 9), 20.0).is_err());
}

/// Two points a distance d apart in a diffuse field have the coherence sin(k d) / (k d).
#[test]
fn diffuse_noise_has_the_coherence_of_theory() {
    let head = microphones(10);
    let noise = DiffuseField::new(&head).noise(256_000, Seed(1)).unwrap();
    assert_abs_diff_eq!((energy(noise.left()) / 256_000.0).sqrt(), 0.1, epsilon = 0.002);
    for frequency in [0.0125, 0.025, 0.05, 0.075, 0.25] {
        let frames = noise.left().chunks(320).zip(noise.right().chunks(320));
        let cross =
            frames.map(|(l, r)| (spectrum(l, frequency) * spectrum(r, frequency).conj()).re);
        let kd = TAU * frequency * 10.0;
        assert_abs_diff_eq!(cross.sum::<f64>() / 2560.0, kd.sin() / kd, epsilon = 0.1);
    }
}
