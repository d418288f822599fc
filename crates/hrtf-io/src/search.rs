//! Finding the heads among files and folders, and reading each by its kind.

use crate::{Error, Problem, cipic, matlab, pattern::Label, sofa, wav_folder::Naming};
use binaural_audio::folders::{files_under, has_extension};
use binaural_core::Head;
use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

/// A file or a folder that should hold one head.
pub(crate) struct Candidate<'a> {
    pub(crate) path: PathBuf,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// A file that was named itself.
    File,
    /// A file met in a tree, whose name says that it is a head.
    Member,
    /// A MATLAB file met in a tree, which may hold anything.
    PerhapsStray,
    WavFolder(&'a Naming, Vec<(PathBuf, Label)>),
}

/// `path` itself if it is a file, or else the candidates in its tree, sorted.
pub(crate) fn candidates<'a>(
    path: &Path,
    namings: &'a [Naming],
) -> Result<Vec<Candidate<'a>>, Error> {
    if !path.is_dir() {
        return Ok(vec![Candidate { path: path.to_owned(), kind: Kind::File }]);
    }
    let mut found = Vec::new();
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files_under(path, &["sofa", "mat", "wav", "flac"])? {
        if has_extension(&file, &["sofa"]) || is_cipic_subject(&file) {
            found.push(Candidate { path: file, kind: Kind::Member });
        } else if has_extension(&file, &["mat"]) {
            found.push(Candidate { path: file, kind: Kind::PerhapsStray });
        } else if let Some((naming, (folder, label))) =
            namings.iter().enumerate().find_map(|(i, naming)| Some((i, naming.label(&file)?)))
        {
            folders.entry((folder.to_owned(), naming)).or_default().push((file, label));
        }
    }
    for ((path, naming), files) in folders {
        found.push(Candidate { path, kind: Kind::WavFolder(&namings[naming], files) });
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

impl Candidate<'_> {
    /// `None` if it turns out to be a stray file.
    pub(crate) fn read(&self) -> Result<Option<Head>, Error> {
        let head = match &self.kind {
            Kind::WavFolder(naming, files) => naming.read(&self.path, files)?,
            kind => match (read_file(&self.path), kind) {
                (Err(Problem::NotAHead(_)), Kind::PerhapsStray)
                | (Err(Problem::Unrelated(_)), Kind::Member) => return Ok(None),
                (head, _) => head.map_err(|problem| problem.at(&self.path))?,
            },
        };
        Ok(Some(head.with_path(&self.path)))
    }

    /// A path that ends in the head's name.
    pub(crate) fn name_path(&self) -> PathBuf {
        match self.kind {
            Kind::WavFolder(..) => self.path.clone(),
            _ if is_cipic_subject(&self.path) => self.path.join(".."),
            _ => self.path.with_extension(""),
        }
    }
}

fn is_cipic_subject(path: &Path) -> bool {
    has_extension(path, &["mat"]) && path.file_stem().is_some_and(|stem| stem == cipic::FILE_STEM)
}

/// Tells the formats apart by their content.
fn read_file(path: &Path) -> Result<Head, Problem> {
    let mut file = BufReader::new(File::open(path)?);
    let found = match file.fill_buf()? {
        start if sofa::has_signature(start) => return sofa::read(path),
        start if matlab::has_signature(start) => return cipic::read(&mut file),
        [] => "an empty file",
        [b'R', b'I', b'F', b'F', ..] => "one WAV file; WAV responses are read by the folder",
        [b'C', b'D', b'F', ..] => "netCDF 3; `nccopy -k nc4` converts it",
        start if start.starts_with(b"version https://git-lfs") => "a Git LFS pointer",
        _ => "another kind of file",
    };
    Err(Problem::NotAHead(found.into()))
}
