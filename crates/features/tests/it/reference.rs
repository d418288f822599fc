//! Against `scripts/feature_reference.py`, and against the definition of the CCF.

use crate::{ears, extract, largest_difference, wu_per_frame};
use binaural_features::{Broadband, Features, Mode, Subband, Window};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;

#[test]
fn every_kind_agrees_with_numpy_and_scipy() {
    let reference: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let (narrow, wide) = (ears(1200, 16_000), ears(6000, 44_100));
    for (name, features, signal, tolerance) in [
        ("wang-16k", Features::wang2020(), &narrow, 1e-5),
        ("wang-44k", Features::wang2020(), &wide, 1e-5),
        ("odwyer-time", Features::odwyer2022(Mode::Time), &wide, 5e-5),
        ("odwyer-fft", Features::odwyer2022(Mode::Fft), &wide, 5e-5),
        ("ma", Features::ma2017(), &narrow, 2e-4),
        ("wu-frames", wu_per_frame(), &narrow, 1e-4),
        ("wu", Features::wu2019(), &narrow, 1e-4),
        ("gcc-phat", Features::gcc_phat(), &narrow, 1e-5),
    ] {
        let (length, stride, expected): (usize, usize, Vec<f32>) =
            serde_json::from_value(reference[name].clone()).unwrap();
        let rows = extract(&features, signal);
        // The reference has no time difference after GCC-PHAT's lags.
        assert_eq!(rows.len(), length + usize::from(name == "gcc-phat"), "{name}");
        let difference = largest_difference(rows.iter().step_by(stride), &expected);
        assert!(difference < tolerance, "{name} is off by {difference}");
    }
}

#[test]
fn mas_broadband_vector_leads_the_158_values() {
    let signal = ears(6000, 44_100);
    let ma = extract(&Features::ma_broadband(), &signal);
    assert_eq!(ma.dim(), (1, 92));
    for mode in [Mode::Time, Mode::Fft] {
        assert!(extract(&Features::odwyer2022(mode), &signal).iter().take(92).eq(&ma));
    }
}

#[test]
fn a_band_does_not_depend_on_the_others() {
    // An odd frame length, and a last vector of bands that is not full.
    let settings = |bands, low_hz| Subband { frame_ms: 20.07, bands, low_hz, ..Subband::default() };
    let signal = ears(1200, 16_000);
    let all = extract(&Features::Subband(settings(11, 80.0)), &signal);
    let highest = extract(&Features::Subband(settings(1, 8000.0)), &signal);
    assert_eq!(all.slice(ndarray::s![.., 10 * 34..]), highest);
}

fn naive_ccf(frames: [&[f32]; 2], max_lag: usize) -> Vec<f32> {
    let [left, right] = frames.map(|frame| {
        let centred = &ndarray::aview1(frame) - ndarray::aview1(frame).mean().unwrap();
        &centred / centred.dot(&centred).sqrt()
    });
    let product = |m: usize, shift| Some(left[m] * right.get((m + max_lag).checked_sub(shift)?)?);
    (0..=2 * max_lag).map(|shift| (0..left.len()).filter_map(|m| product(m, shift)).sum()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, ..Default::default() })]

    #[test]
    fn both_routes_give_the_ccf_of_any_frame(length in 16..200usize, share in 0.0..1.0) {
        let max_lag = (share * length as f64) as usize;
        let signal = ears(length, 16_000);
        let expected = naive_ccf(signal.ears(), max_lag);
        let (frame_ms, max_lag_ms) = (length as f64 / 16.0, max_lag as f64 / 16.0);
        for ild_hz in [None, Some([0.0, 8000.0])] {
            let (window, hop_ms) = (Window::Rectangular, frame_ms);
            let settings = Broadband { frame_ms, hop_ms, window, max_lag_ms, ild_hz, ..Broadband::default() };
            let row = extract(&Features::Broadband(settings), &signal);
            prop_assert_eq!(row.dim(), (1, expected.len() + 1));
            prop_assert!(largest_difference(&row, &expected) < 1e-5);
        }
    }
}
