//! What the running `f32` filters do to each frequency.

use approx::assert_relative_eq;
use gammatone::{Complex, Filterbank, erb};
use std::f64::consts::TAU;

/// The largest difference, in decibels, between the transform of a filter's impulse response and
/// the `expected` gain, at frequencies where that is above -60 dB.
pub(crate) fn worst_deviation(rate: f64, centre: f64, expected: impl Fn(f64) -> f64) -> f64 {
    let bandwidth = erb::bandwidth(centre);
    // Six periods of the bandwidth: the response has fallen by 250 dB.
    let mut impulse = vec![0.0; (6.0 * rate / bandwidth) as usize];
    impulse[0] = 1.0;
    let response = Filterbank::with_centres(rate, &[centre]).unwrap().filter(&impulse);
    let gain = |hz: f64| {
        let delay = Complex::cis(-TAU * hz / rate);
        response
            .column(0)
            .iter()
            .rfold(Complex::<f64>::ZERO, |sum, &tap| sum * delay + f64::from(tap))
            .norm()
    };
    (-48..=48)
        .map(|step| centre + f64::from(step) * bandwidth / 6.0)
        .filter(|&hz| (0.0..=rate / 2.0).contains(&hz) && expected(hz) >= 1e-3)
        .map(|hz| (20.0 * (gain(hz) / expected(hz)).log10()).abs())
        .max_by(f64::total_cmp)
        .unwrap()
}

fn designed_gain(rate: f64, centre: f64) -> impl Fn(f64) -> f64 {
    let bank = Filterbank::with_centres(rate, &[centre]).unwrap();
    move |hz| bank.response(hz).next().unwrap().norm()
}

#[test]
fn single_precision_holds_from_the_lowest_centres_to_the_highest() {
    for (rate, centre) in [(96e3, 50.0), (192e3, 20.0), (44.1e3, 0.0), (48e3, 1e3), (16e3, 8e3)] {
        let deviation = worst_deviation(rate, centre, designed_gain(rate, centre));
        println!("{centre} Hz at {rate} Hz: {deviation:.5} dB");
        assert!(deviation < 0.01, "{deviation} dB for {centre} Hz at {rate} Hz");
    }
}

#[test]
fn a_filter_has_unit_gain_and_is_one_erb_wide() {
    let gain = designed_gain(48e3, 1000.0);
    assert_relative_eq!(gain(1000.0), 1.0, epsilon = 1e-12);
    let width: f64 = (0..4000).map(|hz| gain(hz.into()).powi(2)).sum();
    assert_relative_eq!(width, 132.64, max_relative = 2e-3);
}

#[test]
fn the_scale_is_glasberg_and_moores() {
    assert_relative_eq!(erb::number(1000.0), 21.33228 * 5.37f64.log10(), max_relative = 1e-5);
    assert_relative_eq!(erb::frequency(erb::number(440.0)), 440.0, max_relative = 1e-12);
    // The highest centre of Slaney's `ERBSpace(100, 11025, 10)`.
    let highest = erb::space(100.0, 11_025.0, 11).rev().nth(1).unwrap();
    assert_relative_eq!(highest, 7_675.549_503_91, max_relative = 1e-10);
}

#[test]
fn a_decay_ends_in_zeros() {
    let mut impulse = vec![0.0; 16_000];
    impulse[0] = 1.0;
    let output = crate::bank().filter(&impulse);
    assert!(output.row(15_999).iter().all(|&sample| sample == 0.0));
}
