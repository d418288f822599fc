use crate::files::*;
use binaural_audio::read_corpus;
use std::fs;

#[test]
fn a_tree_gives_sorted_clips_with_unique_names_and_no_strays() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("input");
    fs::create_dir_all(root.join("none")).unwrap();
    for name in ["b/one.WAV", "a/two.wav", "a/one.wav"] {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), float_wav(1, &tones(4))).unwrap();
    }
    ["a/._one.wav", "notes.txt"].iter().for_each(|name| fs::write(root.join(name), "x").unwrap());

    let clips = read_corpus(&[root.clone(), root.join("a/two.wav")]).unwrap();
    let labels: Vec<_> = clips.iter().map(|clip| [&clip.speaker, &clip.name]).collect();
    assert_eq!(labels, [["a", "a_one"], ["a", "two"], ["b", "b_one"]]);
    assert_refused(read_corpus(&[root.join("none")]), "no audio files");
    fs::write(root.join("b/bad.wav"), float_wav(1, &[f32::NAN])).unwrap();
    assert_refused(read_corpus(&[root]), "bad.wav: non-finite");
}
