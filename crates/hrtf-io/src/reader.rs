//! Reading heads from files and folder trees.

use crate::{
    Error, Pattern, Problem, ensure_usable, fix_reversed,
    search::{Candidate, candidates},
    wav_folder::Naming,
};
use binaural_audio::folders::unique_names;
use binaural_core::Head;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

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
    /// skipped, headphone responses among them. A head is named after its file; CIPIC's subjects and
    /// WAV heads after their folder. Names that would be equal start with the folders that tell them
    /// apart.
    ///
    /// # Errors
    /// If a folder holds no head, or a head's file is damaged, holds something else, or is over the
    /// [`limits`](crate::limits).
    pub fn read(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<Head>, Error> {
        self.read_each(paths).into_iter().collect()
    }

    /// As [`read`](Self::read), but goes on past a file or folder that fails, and gives its error in
    /// its place.
    pub fn read_each(&self, paths: &[impl AsRef<Path>]) -> Vec<Result<Head, Error>> {
        self.read_paths(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn read_paths(&self, paths: &[&Path]) -> Vec<Result<Head, Error>> {
        let namings = Naming::all(self.pattern.as_ref());
        let found: Vec<_> =
            paths.par_iter().flat_map_iter(|path| read_tree(path, &namings)).collect();
        let name_paths: Vec<_> = found.iter().flatten().map(|(_, path)| path.clone()).collect();
        let mut names = unique_names(&name_paths).into_iter();
        let mut named = |(head, _): (Head, _)| head.with_name(names.next().unwrap_or_default());
        found.into_iter().map(|result| result.map(&mut named)).collect()
    }
}

/// The heads at `path`, each with a path that ends in its name; at least one, or an error.
fn read_tree(path: &Path, namings: &[Naming]) -> Vec<Result<(Head, PathBuf), Error>> {
    let read = |candidate: &Candidate| {
        Some(candidate.read().transpose()?.map(|head| (head, candidate.name_path())))
    };
    let found = match candidates(path, namings) {
        Ok(candidates) => candidates.par_iter().filter_map(read).collect(),
        Err(error) => vec![Err(error)],
    };
    if found.is_empty() { vec![Err(Problem::NoHeads.at(path))] } else { found }
}
