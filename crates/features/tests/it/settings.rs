//! Settings as recipes state them.

use crate::{ears, every_kind, extract};
use binaural_features::{FeatureExtractor, Features, IldIpd};

fn problem(toml: &str) -> String {
    match toml::from_str::<Features>(toml) {
        Ok(features) => features.extractor(16_000).unwrap_err().to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn settings_survive_toml_and_missing_keys_take_their_defaults() {
    for features in every_kind() {
        assert_eq!(toml::from_str(&toml::to_string(&features).unwrap()), Ok(features));
    }
    assert_eq!(toml::from_str("kind = 'broadband'\nframe_ms = 20"), Ok(Features::wang2020()));
}

#[test]
fn a_bad_key_or_value_is_named() {
    for (kind, setting, named) in [
        ("broadband", "frame = 20", "unknown field `frame`"),
        ("broadband", "gtcc = { band = 20 }", "unknown field `band`"),
        ("broadband", "frame_ms = nan", "frame_ms"),
        ("broadband", "frame_ms = 1e12", "frame_ms"),
        ("broadband", "hop_ms = 0", "hop_ms"),
        ("broadband", "hop_ms = 21", "hop_ms"),
        ("broadband", "max_lag_ms = 20", "max_lag_ms"),
        ("broadband", "ild_hz = [1001, 1002]", "ild_hz"),
        (
            "broadband",
            "gtcc = {}",
            "high_hz at a sample rate of 16000 Hz: expected 0 to 8000, found 20000",
        ),
        ("broadband", "gtcc = { high_hz = 8000, bands = 16 }", "coefficients"),
        ("subband", "bands = 1000000000", "bands"),
        ("subband", "low_hz = 9000", "low_hz"),
        ("ild-ipd", "fft_size = 128", "fft_size"),
        ("ild-ipd", "fft_size = 301", "even"),
        ("gcc-phat", "high_hz = 0", "high_hz"),
        ("mfcc", "", "unknown variant `mfcc`"),
    ] {
        let problem = problem(&format!("kind = '{kind}'\n{setting}"));
        assert!(problem.contains(named), "{setting}: {problem}");
    }
}

#[test]
fn another_sample_rate_is_refused_and_a_short_signal_has_no_rows() {
    for features in every_kind() {
        let extractor = features.extractor(48_000).unwrap();
        assert!(extractor.extract(&ears(6000, 44_100)).is_err());
        let short = ears(extractor.frame_len() - 1, 48_000);
        assert_eq!(extract(&features, &short).dim(), (0, extractor.dimension()));
        assert!(features.extractor(0).is_err());
    }
}

#[test]
fn wus_bins_end_at_the_nyquist_frequency() {
    let frequencies = IldIpd::default().frequencies(16_000).unwrap();
    assert_eq!((frequencies.len(), frequencies[0], frequencies[255]), (256, 31.25, 8000.0));
}
