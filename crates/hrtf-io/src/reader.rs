//! Reading heads from files and folder trees.

use crate::{
    Error, Pattern, Problem, ensure_usable, fix_reversed,
    search::{Candidate, candidates},
    wav_folder::Naming,
};
use binaural_audio::folders::unique_names;
use binaural_core::Head;
use rayon::prelude::*;
use std::path::Path;

/// Reads one head, as it is stored: a SOFA file, a CIPIC MATLAB file, or a folder with just one.
///
/// # Errors
/// As [`Reader::read`], or if there are several heads.
pub fn read(path: impl AsRef<Path>) -> Result<Head, Error> {
    match <[Head; 1]>::try_from(read_dir(&path)?) {
        Ok([head]) => Ok(head),
        Err(heads) => Err(Problem::ManyHeads(heads.len()).at(path.as_ref())),
    }
}

/// Reads every head in a folder tree, as it is stored.
///
/// # Errors
/// As [`Reader::read`].
pub fn read_dir(path: impl AsRef<Path>) -> Result<Vec<Head>, Error> {
    read_all(&[path])
}

/// Reads every head in some files and folder trees, as it is stored.
///
/// # Errors
/// As [`Reader::read`].
pub fn read_all(paths: &[impl AsRef<Path>]) -> Result<Vec<Head>, Error> {
    Reader::new().read(paths)
}

/// What [`Reader::load`] does with a head whose left and right are reversed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reversed {
    /// Fails, naming the head.
    #[default]
    Refuse,
    /// Applies [`fix_reversed`].
    Correct,
}

/// Reads heads, with options.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pattern: Option<Pattern>,
    reversed: Reversed,
}

impl Reader {
    /// A reader that knows LISTEN's, CIPIC's and Surrey's WAV names, and refuses reversed heads.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also reads folders of WAV files that are named in this way.
    #[must_use]
    pub fn pattern(mut self, pattern: impl Into<Option<Pattern>>) -> Self {
        self.pattern = pattern.into();
        self
    }

    /// Sets what [`load`](Self::load) does with reversed heads.
    #[must_use]
    pub fn reversed(mut self, reversed: Reversed) -> Self {
        self.reversed = reversed;
        self
    }

    /// [Reads](Self::read) heads that are fit for training, evaluating and rendering.
    ///
    /// # Errors
    /// As [`read`](Self::read) and [`ensure_usable`].
    pub fn load(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<Head>, Error> {
        self.prepare(self.read(paths)?)
    }

    fn prepare(&self, mut heads: Vec<Head>) -> Result<Vec<Head>, Error> {
        if self.reversed == Reversed::Correct {
            heads = heads.into_par_iter().map(fix_reversed).collect();
        }
        ensure_usable(&heads).map(|()| heads)
    }

    /// Reads the heads in files and folder trees, in parallel, and does not judge them.
    ///
    /// They come in the order of `paths`, sorted by path within each tree. Other files in a tree are
    /// skipped. A head is named after its file; CIPIC's subjects and WAV heads after their folder.
    /// Names that would be equal start with the folders that tell them apart.
    ///
    /// # Errors
    /// If a folder holds no head, or a head's file is damaged, holds something else, or is over the
    /// [`limits`](crate::limits).
    pub fn read(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<Head>, Error> {
        self.read_paths(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn read_paths(&self, paths: &[&Path]) -> Result<Vec<Head>, Error> {
        let namings = Naming::all(self.pattern.as_ref());
        let trees = paths.iter().map(|path| candidates(path, &namings));
        let trees: Vec<_> = trees.collect::<Result<_, _>>()?;
        // Collected in two steps, so that the error is the first file's on any number of threads.
        let results: Vec<Vec<_>> =
            trees.par_iter().map(|tree| tree.par_iter().map(Candidate::read).collect()).collect();
        let (mut heads, mut name_paths) = (Vec::new(), Vec::new());
        for ((path, tree), results) in paths.iter().zip(&trees).zip(results) {
            let before = heads.len();
            for (candidate, result) in tree.iter().zip(results) {
                if let Some(head) = result? {
                    heads.push(head);
                    name_paths.push(candidate.name_path());
                }
            }
            if heads.len() == before {
                return Err(Problem::NoHeads.at(path));
            }
        }
        let named = heads.into_iter().zip(unique_names(&name_paths));
        Ok(named.map(|(head, name)| head.with_name(name)).collect())
    }
}
