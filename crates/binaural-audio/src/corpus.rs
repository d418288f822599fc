//! Folders of source sounds.

use crate::{
    Error, Problem,
    folders::{components, files_under, unique_names},
    read_mono,
};
use binaural_core::Clip;
use rayon::prelude::*;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

const EXTENSIONS: &[&str] = &[
    "wav", "rf64", "flac", "aif", "aiff", "aifc", "sph", "nist", "ogg", "oga", "mp3", "m4a", "aac",
];

/// Reads audio files, and the audio files in folder trees, in parallel.
///
/// Clips come in the order of `paths`, sorted within each tree, and each file once. A clip is named
/// after its file, and its speaker after the folder that holds it. Other files are skipped.
///
/// # Errors
/// If a folder holds no audio, or [`read_mono`] fails on a file.
pub fn read_corpus(paths: &[impl AsRef<Path>]) -> Result<Vec<Clip>, Error> {
    read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn read(paths: &[&Path]) -> Result<Vec<Clip>, Error> {
    let files = find(paths)?;
    let names = unique_names(&files.iter().map(|file| file.with_extension("")).collect::<Vec<_>>());
    let clip = |(file, name): (&PathBuf, String)| {
        let speaker = components(file).into_iter().nth_back(1).unwrap_or_default();
        Ok(Clip { name, speaker, sound: read_mono(file)? })
    };
    // Collected in two steps, so that the error is the first file's on any number of threads.
    let clips: Vec<_> = files.par_iter().zip(names).map(clip).collect();
    clips.into_iter().collect()
}

fn find(paths: &[&Path]) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for &path in paths {
        let found =
            if path.is_dir() { files_under(path, EXTENSIONS)? } else { vec![path.to_owned()] };
        if found.is_empty() {
            return Err(Problem::NoFiles.at(path));
        }
        files.extend(found);
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(components(file)));
    Ok(files)
}
