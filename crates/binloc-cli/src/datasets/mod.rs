//! The data sets that `binloc download` knows, and where they are kept.

mod fetch;
#[cfg(test)]
mod tests;

pub(crate) use fetch::fetch;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::{
    env, fmt,
    path::{Path, PathBuf},
};

/// The environment variable that names the cache folder.
const CACHE_VARIABLE: &str = "BINLOC_CACHE";

const CIPIC_LICENCE: &str = "\
The CIPIC HRTF Database. Copyright (c) 2001 The Regents of the University of California.
Licence: any use, educational, research or commercial, with no warranty. Every copy must include the
copyright notice. The owners ask to be acknowledged in publications, and to be told of commercial
use. The full terms are in the database's read_me.txt.";

const TSP_LICENCE: &str = "\
The TSP Speech Database, McGill University. Copyright (c) 2018 Peter Kabal.
Licence: 2-clause BSD, with no warranty. Every copy must include its copyright notice and terms, which
come with https://www.mmsp.ece.mcgill.ca/Documents/Data/TSP-Speech-Database/48k.zip";

/// A public data set.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Dataset {
    /// The 45 heads of the CIPIC database, for --hrtf
    Cipic,
    /// The 1,444 sentences of the TSP database, for --speech
    Tsp,
}

/// One file of a data set.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// In lower-case hexadecimal.
    sha256: &'a str,
    /// Relative to the data set's address, and to its folder.
    path: &'a str,
}

impl Dataset {
    /// The address, at a pinned commit, under which the files lie.
    pub(crate) fn address(self) -> &'static str {
        match self {
            Self::Cipic => {
                "https://raw.githubusercontent.com/amini-allight/cipic-hrtf-database/7664a1a4fa1ab6b3e14502d1c28fa43a653e5a7f/"
            }
            Self::Tsp => {
                "https://raw.githubusercontent.com/acoulombe/ECSE512/ed115eba8771f0eaa75313d485441e842b57fcb4/48k/"
            }
        }
    }

    pub(crate) fn licence(self) -> &'static str {
        match self {
            Self::Cipic => CIPIC_LICENCE,
            Self::Tsp => TSP_LICENCE,
        }
    }

    pub(crate) fn entries(self) -> Vec<Entry<'static>> {
        let list = match self {
            Self::Cipic => include_str!("cipic.sha256"),
            Self::Tsp => include_str!("tsp.sha256"),
        };
        let lines = list.lines().filter_map(|line| line.split_once("  "));
        lines.map(|(sha256, path)| Entry { sha256, path }).collect()
    }

    /// Its folder in the user's cache.
    pub(crate) fn folder(self) -> Result<PathBuf> {
        let chosen = env::var_os(CACHE_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let cache = chosen.or_else(|| Some(dirs::cache_dir()?.join("binloc")));
        let cache = cache.with_context(|| format!("no cache folder: set {CACHE_VARIABLE}"))?;
        Ok(cache.join(self.to_string()))
    }
}

impl fmt::Display for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

/// `path` itself, unless nothing is there and it is the name of a data set: then its cache folder.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    let dataset = path.to_str().and_then(|name| Dataset::from_str(name, false).ok());
    let Some(dataset) = dataset.filter(|_| !path.exists()) else { return Ok(path.to_owned()) };
    let (folder, entries) = (dataset.folder()?, dataset.entries());
    let present = entries.iter().filter(|entry| folder.join(entry.path).is_file()).count();
    ensure!(
        present == entries.len(),
        "{dataset}: {} holds {present} of its {} files; run `binloc download {dataset}`",
        folder.display(),
        entries.len()
    );
    Ok(folder)
}
