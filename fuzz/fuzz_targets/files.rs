//! MATLAB files, CSV tables, and patterns with the file names that they are matched against.

#![no_main]

use binaural_eval::{Similarity, read_labels};
use hrtf_io::{Pattern, Reader};
use std::{fs, sync::LazyLock};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"MATLAB") {
        read_matlab(bytes);
    } else if let Some((pattern, name)) = String::from_utf8_lossy(bytes).split_once('\n')
        && let Ok(pattern) = pattern.parse()
    {
        match_name(pattern, name);
    } else {
        read_table(bytes);
    }
});

fn read_matlab(bytes: &[u8]) {
    let path = FOLDER.path().join("head.mat");
    fs::write(&path, bytes).unwrap();
    if let Ok(head) = hrtf_io::read(&path) {
        assert_eq!(head.directions().len(), 1250);
    }
    fs::remove_file(path).unwrap();
}

fn read_table(bytes: &[u8]) {
    // The seeds' labels name this file as their recording.
    let path = FOLDER.path().join("t");
    fs::write(&path, bytes).unwrap();
    if let Ok(matrix) = Similarity::read(&path) {
        assert_eq!(
            Similarity::new(matrix.names().into(), matrix.values().to_owned()).unwrap(),
            matrix
        );
    }
    for label in read_labels(&path).unwrap_or_default() {
        assert!(label.direction.vector().iter().all(|coordinate| coordinate.is_finite()));
    }
    fs::remove_file(path).unwrap();
}

fn match_name(pattern: Pattern, name: &str) {
    let path = FOLDER.path().join(format!("{}.wav", name.replace('/', "_")));
    if fs::write(&path, []).is_ok() {
        assert!(Reader::new().pattern(pattern).read(&[FOLDER.path()]).is_err());
        fs::remove_file(path).unwrap();
    }
}
