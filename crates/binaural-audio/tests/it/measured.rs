//! Files from other writers.

use crate::{damage::assert_survives_flips, files::read_bytes};
use binaural_audio::{Resample, read_corpus, read_mono, read_stereo};
use binaural_core::Stereo;
use std::{
    env, fs,
    path::{Path, PathBuf},
};

const COMPRESSED: [&str; 4] = ["left30_96k.flac", "left30.ogg", "left30.mp3", "left30.m4a"];

fn data(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.join(env::var_os("BINLOC_DATA").expect("BINLOC_DATA is set")).join(path)
}

/// The lag at which the right ear is most like the left, in the band that every file holds.
fn lag(ears: &Stereo) -> usize {
    let ears = ears.resampled(7000).unwrap().resampled(44_100).unwrap();
    let product = |lag: &usize| -> f32 {
        ears.left().iter().zip(&ears.right()[*lag..]).map(|(l, r)| l * r).sum()
    };
    (0..40).max_by(|a, b| product(a).total_cmp(&product(b))).unwrap()
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn one_recording_saved_13_ways_has_one_interaural_delay() {
    let files = fs::read_dir(data("formats/audio")).unwrap().map(|entry| entry.unwrap().path());
    let (mono, stereo): (Vec<_>, Vec<_>) =
        files.partition(|path| path.to_string_lossy().contains("mono_"));
    let expected = lag(&read_stereo(data("formats/audio/left30.wav")).unwrap());
    assert_eq!((mono.len(), stereo.len()), (2, 13));
    for path in stereo {
        let ears = read_stereo(&path).unwrap();
        assert!((1.5..1.6).contains(&ears.seconds()), "{path:?}: {}", ears.seconds());
        assert_eq!(lag(&ears), expected, "{path:?}");
    }
    assert!(mono.iter().all(|path| read_mono(path).unwrap().seconds() >= 1.5));
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn damaged_compressed_files_fail_safely() {
    for name in COMPRESSED {
        let bytes = fs::read(data("formats/audio").join(name)).unwrap();
        for tenths in 0..10 {
            assert!(
                read_bytes(&bytes[..bytes.len() * tenths / 10]).is_err(),
                "{name}: {tenths}/10"
            );
        }
        // Headers and tables lie at the ends.
        let (bits, ends) = (8 * bytes.len(), (0..8000).step_by(53));
        assert_survives_flips(&bytes, ends.flat_map(|bit| [bit, bits - 1 - bit]));
    }
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn tsp_has_its_speakers() {
    let clips = read_corpus(&[data("speech/tsp")]).unwrap();
    assert_eq!((clips.len(), clips.chunk_by(|a, b| a.speaker == b.speaker).count()), (240, 24));
}
