//! Blocks of any size give the whole signal's rows, bit for bit.

use crate::{ears, every_kind, extract, largest_difference};
use binaural_features::{Broadband, FeatureExtractor, Features};
use ndarray::Axis;

#[test]
fn blocks_of_any_size_give_the_same_rows() {
    let signal = ears(5000, 44_100);
    for features in every_kind() {
        let extractor = features.extractor(44_100).unwrap();
        let (whole, mut stream) = (extractor.extract(&signal).unwrap(), extractor.stream());
        assert_eq!(whole.nrows(), extractor.rows(signal.len()));
        for size in [1, 63, 441, 2206, 9999] {
            let mut rows = Vec::new();
            for (left, right) in signal.left().chunks(size).zip(signal.right().chunks(size)) {
                stream.push(left, right, |row| rows.extend_from_slice(row)).unwrap();
            }
            assert!(rows.ends_with(whole.as_slice().unwrap()), "{features:?} in blocks of {size}");
            assert!(features.averages() || rows.len() == whole.len());
            assert!(rows.ends_with(stream.row().unwrap()));
            stream.reset();
            assert_eq!(stream.row(), None);
        }
    }
}

#[test]
fn an_averaging_stream_gives_the_mean_so_far() {
    let signal = ears(2000, 16_000);
    let frames = extract(&Features::wang2020(), &signal);
    let averaged = Features::Broadband(Broadband { average: true, ..Broadband::default() });
    let mut seen = 0;
    let check = |row: &[f32]| {
        seen += 1;
        let mean = frames.slice(ndarray::s![..seen, ..]).mean_axis(Axis(0)).unwrap();
        assert!(largest_difference(row, &mean) < 1e-5);
    };
    averaged
        .extractor(16_000)
        .unwrap()
        .stream()
        .push(signal.left(), signal.right(), check)
        .unwrap();
    assert_eq!(seen, frames.nrows());
}

#[test]
fn a_refused_block_leaves_the_stream_as_it_was() {
    let signal = ears(320, 16_000);
    let mut stream = Features::wang2020().extractor(16_000).unwrap().stream();
    stream.feed(&signal.left()[..100], &signal.right()[..100]).unwrap();
    let error = stream.feed(&[0.0, 0.0], &[0.0, f32::NAN]).unwrap_err();
    assert_eq!(error.to_string(), "right ear: expected finite samples within ±1e10, found NaN");
    assert!(stream.feed(&[f32::NEG_INFINITY], &[0.0]).is_err());
    assert!(stream.feed(&[0.0], &[]).is_err());
    stream.feed(&signal.left()[100..], &signal.right()[100..]).unwrap();
    assert_eq!(stream.row(), extract(&Features::wang2020(), &signal).as_slice());
}
