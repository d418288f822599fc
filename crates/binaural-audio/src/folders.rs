//! Finding and naming the files of a folder tree. Shared with `hrtf-io`; not a stable interface.

use crate::{Error, Problem};
use std::{
    collections::{HashMap, HashSet},
    path::{Component, Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};

/// The files under `folder` with one of the lower-case `extensions`, sorted bytewise. Hidden files
/// and folders are skipped, such as the `._` copies that macOS leaves.
pub fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && has_extension(entry.path(), extensions) => {
                files.push(entry.into_path());
            }
            Ok(_) => {}
            Err(failure) => {
                let path = failure.path().unwrap_or(folder).to_owned();
                let is_stray_link =
                    failure.depth() > 0 && !path.exists() && !has_extension(&path, extensions);
                // An error that is not the system's is a link back to a folder already visited.
                if let Some(cause) = failure.into_io_error().filter(|_| !is_stray_link) {
                    return Err(Problem::Io(cause).at(&path));
                }
            }
        }
    }
    Ok(files)
}

/// Whether `path` ends in one of the lower-case `extensions`, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

/// The last component of each path. Equal ones are prefixed with as many of their folders as tell
/// them apart, and failing that numbered.
pub fn unique_names(paths: &[PathBuf]) -> Vec<String> {
    let parts: Vec<Vec<String>> = paths.iter().map(|path| components(path)).collect();
    let tail =
        |parts: &[String], depth: usize| parts[parts.len().saturating_sub(depth)..].join("_");
    let mut names: Vec<String> = parts.iter().map(|parts| tail(parts, 1)).collect();
    for depth in 2..=parts.iter().map(Vec::len).max().unwrap_or(0) {
        let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            owners.entry(name.clone()).or_default().push(index);
        }
        for rivals in owners.values() {
            if rivals.iter().any(|&rival| parts[rival] != parts[rivals[0]]) {
                rivals.iter().for_each(|&rival| names[rival] = tail(&parts[rival], depth));
            }
        }
    }
    number_repeats(names)
}

/// The names of the folders that lead to `path`, and its own.
pub(crate) fn components(path: &Path) -> Vec<String> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut names = Vec::new();
    for component in absolute.components() {
        match component {
            Component::Normal(name) => names.push(name.to_string_lossy().into_owned()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names
}

fn number_repeats(names: Vec<String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let numbered = |name: String| {
        let (mut candidate, mut number) = (name.clone(), 1);
        while !taken.insert(candidate.clone()) {
            number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    };
    names.into_iter().map(numbered).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_grow_only_as_far_as_they_must() {
        let paths = ["/d/a/x", "/d/b/x", "/e/b/x", "/d/a/y", "/d/z", "/d/z", "/d/q/r/.."];
        let names = unique_names(&paths.map(PathBuf::from));
        assert_eq!(names, ["a_x", "d_b_x", "e_b_x", "y", "z", "z_2", "q"]);
    }
}
