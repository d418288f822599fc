use crate::kept::{from_the_left, kinds, localizer};
use approx::assert_abs_diff_eq;
use binaural_audio::{Resample, StereoOptions, write_wav};
use binaural_core::Stereo;
use localizer_runtime::Localizer;

fn lateral(localizer: &Localizer, signal: &Stereo) -> f64 {
    localizer.locate(signal).unwrap()[0].direction.lateral()
}

#[test]
fn the_left_is_positive_at_any_rate_and_level() {
    let mut quiet = from_the_left();
    quiet.ears_mut().into_iter().flatten().for_each(|sample| *sample *= 1e-5);
    let fast = from_the_left().resampled(44_100).unwrap();
    for localizer in kinds().map(localizer) {
        for signal in [&from_the_left(), &quiet, &fast] {
            assert_eq!(lateral(&localizer, signal), 30.0, "{localizer:?}");
            assert_eq!(lateral(&localizer, &signal.clone().swapped()), -30.0, "{localizer:?}");
        }
    }
}

#[test]
fn blocks_and_files_give_the_answer_of_the_whole() {
    let signal = from_the_left().resampled(44_100).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("left.wav");
    write_wav(&file, &signal.ears(), signal.sample_rate()).unwrap();
    for localizer in kinds().map(localizer) {
        let whole = localizer.posterior(&signal).unwrap().unwrap();
        for block in [1, 441, 10_000] {
            let mut listening = localizer.listen(signal.sample_rate()).unwrap();
            for (left, right) in signal.left().chunks(block).zip(signal.right().chunks(block)) {
                listening.push(left, right).unwrap();
            }
            let in_blocks = listening.posterior().unwrap().unwrap();
            assert_abs_diff_eq!(in_blocks.probabilities(), whole.probabilities(), epsilon = 1e-5);
        }
        let from_file = localizer.locate_file(&file, StereoOptions::default()).unwrap();
        assert_eq!(from_file[0].direction, whole.most_probable());
    }
}

#[test]
fn silence_has_no_source_and_does_not_dilute_one() {
    let silence = Stereo::new(vec![0.0; 16_000], vec![0.0; 16_000], 16_000).unwrap();
    let [left, right] = from_the_left().ears().map(|ear| [silence.left(), ear].concat());
    let late = Stereo::new(left, right, 16_000).unwrap();
    for localizer in kinds().map(localizer) {
        assert_eq!(localizer.locate(&silence).unwrap(), []);
        assert_eq!(lateral(&localizer, &late), 30.0, "{localizer:?}");
    }
}

#[test]
fn front_and_prior_restrict_the_answer() {
    let azimuth = |l: Localizer| l.locate(&from_the_left()).unwrap()[0].direction.azimuth();
    assert_eq!(azimuth(localizer("network").front(true)), 30.0);
    assert_eq!(azimuth(localizer("network").prior(|d| f32::from(!d.is_frontal()))), 150.0);
    assert!(localizer("network").prior(|_| 0.0).locate(&from_the_left()).is_err());
}

#[test]
fn unusable_signals_and_settings_are_errors() {
    let localizer = localizer("network");
    let mut listening = localizer.listen(16_000).unwrap();
    assert!(listening.push(&[0.0, f32::NAN], &[0.0; 2]).unwrap_err().to_string().contains("NaN"));
    assert!(listening.push(&[0.0; 3], &[0.0; 2]).is_err());
    assert!(localizer.listen(100).is_err());
    assert!(localizer.sources(4).locate(&from_the_left()).is_err());
}
