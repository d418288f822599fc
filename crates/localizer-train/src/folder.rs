//! The folder in which long work keeps its results and its checkpoints.

use crate::{Error, Identity};
use binaural_core::write_atomically;
use localizer_runtime::Model;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fs,
    io::{self, ErrorKind::NotFound, Write},
    path::{Path, PathBuf},
};

const IDENTITY: &str = "run.json";
const CHECKPOINTS: &str = "checkpoints";
/// The files that runs leave in a folder. Any others, such as logs, are left alone.
const RESULTS: [&str; 5] =
    ["results.json", "report.html", "model.safetensors", "similarity.csv", "clusters.json"];

/// An output folder that belongs to one [`Identity`]. Every checkpoint is written whole or not at
/// all, so work resumes after a kill, and several processes can share a folder.
#[derive(Clone, Debug)]
pub struct RunFolder {
    path: PathBuf,
    /// Named after the identity, so that not even a race can mix the checkpoints of two runs.
    checkpoints: PathBuf,
}

impl RunFolder {
    /// Makes the folder, or takes up the work in it. `overwrite` discards the results and
    /// checkpoints of any other work.
    ///
    /// # Errors
    /// [`Error::ForeignFolder`] if it holds other work and `overwrite` is false.
    pub fn open(
        path: impl AsRef<Path>,
        identity: &Identity,
        overwrite: bool,
    ) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let folder = Self { checkpoints: path.join(CHECKPOINTS).join(identity.digest()), path };
        fs::create_dir_all(&folder.path).map_err(at(&folder.path))?;
        match folder.conflict(identity)? {
            Some(_) if overwrite => folder.discard_other_work()?,
            Some(reason) => return Err(Error::ForeignFolder { path: folder.path, reason }),
            None => {}
        }
        write_json(&folder.path.join(IDENTITY), identity)?;
        Ok(folder)
    }

    /// The folder itself, where results go.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same folder, with checkpoint names of its own.
    #[must_use]
    pub fn section(&self, name: &str) -> Self {
        Self { path: self.path.clone(), checkpoints: self.checkpoints.join(name) }
    }

    /// The value kept under `name`, or else what `compute` gives, which is then kept as JSON.
    ///
    /// # Errors
    /// If `compute` fails, or the checkpoint cannot be read or written.
    pub fn cached<T: Serialize + DeserializeOwned, E: From<Error>>(
        &self,
        name: &str,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let path = self.checkpoint(&format!("{name}.json"))?;
        if let Some(bytes) = read_if_present(&path)? {
            return Ok(serde_json::from_slice(&bytes).map_err(|cause| damaged(&path, cause))?);
        }
        let value = compute()?;
        write_json(&path, &value)?;
        Ok(value)
    }

    /// As [`cached`](Self::cached), for a model.
    ///
    /// # Errors
    /// If `fit` fails, or the checkpoint cannot be read or written.
    pub fn cached_model<E: From<Error>>(
        &self,
        name: &str,
        fit: impl FnOnce() -> Result<Model, E>,
    ) -> Result<Model, E> {
        let path = self.checkpoint(&format!("{name}.safetensors"))?;
        if let Some(bytes) = read_if_present(&path)? {
            return Ok(Model::from_bytes(&bytes).map_err(|cause| damaged(&path, cause))?);
        }
        let model = fit()?;
        model.save(&path).map_err(Error::from)?;
        Ok(model)
    }

    /// Removes the checkpoints of finished work, and the folder too if nothing else is in it.
    ///
    /// # Errors
    /// If a file cannot be removed.
    pub fn remove(self) -> Result<(), Error> {
        unless_absent(fs::remove_dir_all(&self.checkpoints)).map_err(at(&self.checkpoints))?;
        unless_absent(fs::remove_file(self.path.join(IDENTITY))).map_err(at(&self.path))?;
        for folder in [self.path.join(CHECKPOINTS), self.path] {
            if entries(&folder)?.is_empty() {
                unless_absent(fs::remove_dir(&folder)).map_err(at(&folder))?;
            }
        }
        Ok(())
    }

    /// Every value that [`cached`](Self::cached) has kept in this section.
    pub(crate) fn all_cached<T: DeserializeOwned>(&self) -> Result<Vec<T>, Error> {
        let files = entries(&self.checkpoints)?.into_iter();
        let read = |path: PathBuf| {
            let bytes = fs::read(&path).map_err(at(&path))?;
            serde_json::from_slice(&bytes).map_err(|cause| damaged(&path, cause))
        };
        files.filter(|path| path.extension().is_some_and(|e| e == "json")).map(read).collect()
    }

    /// Where the checkpoint with this file name goes.
    pub(crate) fn checkpoint(&self, name: &str) -> Result<PathBuf, Error> {
        fs::create_dir_all(&self.checkpoints).map_err(at(&self.checkpoints))?;
        Ok(self.checkpoints.join(name))
    }

    /// Why the folder is not this work's, if so.
    fn conflict(&self, identity: &Identity) -> Result<Option<String>, Error> {
        // Results are looked for first: a process beside us writes its identity before them.
        let result = RESULTS.iter().find(|name| self.path.join(name).exists());
        let Some(bytes) = read_if_present(&self.path.join(IDENTITY))? else {
            return Ok(result.map(|name| format!("holds a {name} of unknown origin")));
        };
        Ok(match serde_json::from_slice::<Identity>(&bytes) {
            Ok(found) if found == *identity => None,
            Ok(found) => Some(format!(
                "holds a run that differs in: {}",
                identity.differences(&found).join(", ")
            )),
            Err(_) => Some(format!("holds a {IDENTITY} of unknown origin")),
        })
    }

    fn discard_other_work(&self) -> Result<(), Error> {
        for path in RESULTS.map(|name| self.path.join(name)) {
            unless_absent(fs::remove_file(&path)).map_err(at(&path))?;
        }
        let is_digest = |name: &str| name.len() == 16 && u64::from_str_radix(name, 16).is_ok();
        for path in entries(&self.path.join(CHECKPOINTS))? {
            let is_ours = path.file_name().and_then(|name| name.to_str()).is_some_and(is_digest);
            if is_ours && path != self.checkpoints {
                unless_absent(fs::remove_dir_all(&path)).map_err(at(&path))?;
            }
        }
        Ok(())
    }
}

/// Writes `value` as indented JSON, whole or not at all.
///
/// # Errors
/// If the file cannot be written.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    Ok(write_atomically(path, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        writeln!(file)
    })?)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listing = unless_absent(fs::read_dir(folder)).map_err(at(folder))?;
    let paths = listing.into_iter().flatten().map(|entry| Ok(entry?.path()));
    paths.collect::<io::Result<_>>().map_err(at(folder))
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    unless_absent(fs::read(path)).map_err(at(path))
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::Io { path: path.to_owned(), cause }
}

fn damaged(path: &Path, cause: impl ToString) -> Error {
    Error::Checkpoint { path: path.to_owned(), cause: cause.to_string() }
}
