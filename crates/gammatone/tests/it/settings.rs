//! Unusable settings and buffers, and signals with nothing in them.

use crate::bank;
use gammatone::{Cochleagram, Filterbank, Framer, Gtcc, Mode, Rectification};

#[test]
fn errors_name_the_setting_and_its_range() {
    let error = Filterbank::new(16e3, 50.0..=9e3, 8).unwrap_err();
    assert_eq!(error.to_string(), "highest centre frequency: expected 0 to 8000, found 9000");
    let error = bank().process(&[0.0; 2], &mut [0.0; 19]).unwrap_err();
    assert_eq!(error.to_string(), "output: expected 38 values, found 19");
}

#[test]
fn unusable_settings_are_refused() {
    assert!(Filterbank::new(f64::NAN, 50.0..=8e3, 8).is_err());
    assert!(Filterbank::new(16e3, 50.0..=8e3, usize::MAX).is_err());
    assert!(Filterbank::with_centres(16e3, &[]).is_err());
    assert!(Filterbank::with_centres(16e3, &[f64::NAN]).is_err());
    for (frame_len, hop) in [(0, 0), (10, 0), (10, 11), (usize::MAX, usize::MAX), (4096, 1)] {
        assert!(Cochleagram::new(&bank(), frame_len, hop, Mode::Rms).is_err());
    }
    let cochleagram = Cochleagram::new(&bank(), 10, 5, Mode::Rms).unwrap();
    assert!(Gtcc::new(cochleagram, 20, Rectification::Log).is_err());
    assert!(Framer::new(4, 2).unwrap().push([&[0.0; 2], &[0.0; 3]], |_| {}).is_err());
}

#[test]
fn silence_is_finite_and_a_short_signal_has_no_rows() {
    for rectification in [Rectification::CubeRoot, Rectification::Log] {
        let cochleagram = Cochleagram::new(&bank(), 100, 50, Mode::FullWave).unwrap();
        let gtcc = Gtcc::new(cochleagram, 5, rectification).unwrap();
        assert!(gtcc.compute(&[0.0; 300]).iter().all(|value| value.is_finite()));
        assert_eq!(gtcc.compute(&[0.5; 99]).dim(), (0, 6));
    }
}
