use crate::{files::*, toy::*};
use binaural_audio::write_wav;
use binaural_core::{Direction, Head};
use hrtf_io::{Error, Pattern, Reader};
use std::{fs, path::Path};
use tempfile::TempDir;

fn place(root: &TempDir, name: &str, write: impl FnOnce(&Path)) {
    let path = root.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    write(&path);
}

/// Reads a folder of WAV files, whose channels are one tap of the given value.
fn read_wavs(pattern: Option<&str>, files: &[(&str, &[f32])]) -> Result<Head, Error> {
    let root = TempDir::new().unwrap();
    for (name, taps) in files {
        let channels: Vec<_> = taps.chunks(1).collect();
        place(&root, &format!("input/{name}"), |path| write_wav(path, &channels, RATE).unwrap());
    }
    let reader = Reader::new().pattern(pattern.map(|pattern| pattern.parse().unwrap()));
    Ok(reader.read(&[root.path().join("input")])?.remove(0))
}

#[test]
fn cipics_lateral_angles_are_positive_to_the_right() {
    for compressed in [false, true] {
        let head = read_bytes(&cipic(compressed)).unwrap();
        assert_eq!(head.directions()[50 + 8], Direction::from_lateral_polar(65.0, 0.0));
        assert_eq!(head.response(50 + 8), [[201.0, 196.0]; 2]);
    }
}

#[test]
fn a_tree_loads_in_order_with_unique_names_and_without_its_strays() {
    let root = TempDir::new().unwrap();
    let files = [
        ("b/x.SOFA", Sofa::new().bytes()),
        ("a/x.sofa", Sofa::new().bytes()),
        ("a/subject_003/hrir_final.mat", cipic(true)),
        ("a/._x.sofa", vec![0]),
        ("anthro.mat", matlab(&["X"], [1, 1, 1], 1, false)),
        ("a/x_HpIRs.sofa", Sofa::new().attribute("SOFAConventions", "SimpleHeadphoneIR").bytes()),
        ("demo.wav", vec![0]),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| place(&root, name, |path| fs::write(path, bytes).unwrap()));
    let heads = hrtf_io::read_dir(&root).unwrap();
    assert_eq!(heads.iter().map(Head::name).collect::<Vec<_>>(), ["subject_003", "a_x", "b_x"]);
    assert!(hrtf_io::read(&root).unwrap_err().to_string().contains("one head, found 3"));

    place(&root, "a/input.sofa", |path| fs::write(path, "<html>").unwrap());
    assert_refused(hrtf_io::read_dir(&root), "another kind of file");
    let outcomes = Reader::new().read_each(&[&root]);
    assert_eq!(outcomes.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true, true, true]);
}

#[test]
fn known_wav_names_have_their_own_signs() {
    let listen = read_wavs(None, &[("IRC_1002_C_R0195_T030_P315.wav", &[1.0, 2.0])]).unwrap();
    assert_same_directions(listen.directions(), &[at(30.0, -45.0)]);
    assert_eq!((listen.name(), listen.response(0)), ("input", [&[1.0][..], &[2.0]]));
    let surrey = read_wavs(None, &[("CortexBRIR_0_32s_-15deg_16k.wav", &[1.0, 2.0])]).unwrap();
    assert_same_directions(surrey.directions(), &[at(15.0, 0.0)]);
}

#[test]
fn a_pattern_states_the_convention_and_pairs_the_ears() {
    let files = [("elev-10/R-10e005a.wav", &[2.0][..]), ("elev-10/L-10e005a.wav", &[1.0])];
    let kemar = Some("elev*/{ear}{elevation}e{azimuth_cw}a.wav");
    let head = read_wavs(kemar, &files).unwrap();
    assert_same_directions(head.directions(), &[at(-5.0, -10.0)]);
    assert_eq!((head.name(), head.response(0)), ("input", [&[1.0][..], &[2.0]]));
    let head =
        read_wavs(Some("*{lateral_ccw}_{polar}.wav"), &[("é neg12.5_+180.WAV", &[1.0, 2.0])]);
    assert_same_directions(head.unwrap().directions(), &[at(-167.5, 0.0)]);

    assert_refused(read_wavs(kemar, &files[..1]), "one file for each ear");
    assert_refused(read_wavs(Some("{azimuth_cw}.wav"), &[("5.wav", &[1.0])]), "channels");
    assert_refused(read_wavs(None, &files), "no heads");
}

#[test]
fn a_pattern_that_leaves_the_convention_open_is_refused() {
    for text in ["{azimuth}.wav", "{elevation}.wav", "{azimuth_cw}_{polar}.wav", "{azimuth_cw"] {
        assert!(text.parse::<Pattern>().unwrap_err().to_string().contains(text));
    }
}
