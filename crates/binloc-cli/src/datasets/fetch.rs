//! Fetching a list of files over HTTP, with checksums and resumption.

use super::Entry;
use anyhow::{Context, Result, bail};
use binloc::Progress;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};
use ureq::{Agent, http::StatusCode, tls::TlsConfig};

const CONNECTIONS: usize = 4;
const ATTEMPTS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(30);

/// No more is taken from a server. The largest listed file has 4 MB.
const MAX_FILE_BYTES: u64 = 32 << 20;

/// Makes `folder` hold every entry, fetching those that are missing or damaged from under `address`.
/// A file gets its name only once its checksum is right. Returns how many were fetched.
pub(crate) fn fetch(
    entries: &[Entry],
    address: &str,
    folder: &Path,
    progress: &Progress,
) -> Result<usize> {
    let _lock = lock(folder).with_context(|| format!("cannot use {}", folder.display()))?;
    let (agent, done) = (agent(), AtomicUsize::new(0));
    let fetch_missing = |entry: &Entry| {
        let (path, url) =
            (folder.join(entry.path), format!("{}/{}", address.trim_end_matches('/'), entry.path));
        let is_missing = !checksum(&path).is_ok_and(|found| found == entry.sha256);
        if is_missing {
            fetch_file(&agent, &url, entry.sha256, &path)
                .with_context(|| format!("cannot fetch {url} to {}", path.display()))?;
        }
        progress.report("Downloading", done.fetch_add(1, Ordering::Relaxed) + 1, entries.len())?;
        Ok(usize::from(is_missing))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS).build()?;
    pool.install(|| entries.par_iter().map(fetch_missing).sum())
}

/// Waits for any other download into `folder`, and keeps others out until the result is dropped.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(".lock"))?;
    file.lock().map(|()| file)
}

fn agent() -> Agent {
    #[allow(
        deprecated,
        reason = "the files are public and pinned: post-quantum secrecy adds nothing"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .http_status_as_error(false)
        .max_idle_connections_per_host(CONNECTIONS)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .build()
        .into()
}

fn fetch_file(agent: &Agent, url: &str, sha256: &str, path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let partial = path.with_added_extension("part");
    let attempt = || {
        continue_file(agent, url, &partial)?;
        let found = checksum(&partial)?;
        if found != sha256 {
            fs::remove_file(&partial)?;
            bail!("wrong checksum: expected SHA-256 {sha256}, found {found}");
        }
        Ok(fs::rename(&partial, path)?)
    };
    (1..ATTEMPTS).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
}

/// Adds to `partial` the bytes that it lacks.
fn continue_file(agent: &Agent, url: &str, partial: &Path) -> Result<()> {
    let mut request = agent.get(url);
    let held = partial.metadata().map_or(0, |metadata| metadata.len());
    if held > 0 {
        request = request.header("Range", format!("bytes={held}-"));
    }
    let response = request.call()?;
    let mut file = match response.status() {
        StatusCode::OK => File::create(partial)?,
        StatusCode::PARTIAL_CONTENT => File::options().create(true).append(true).open(partial)?,
        StatusCode::RANGE_NOT_SATISFIABLE if held > 0 => return Ok(()),
        status => bail!("the server answered {status}"),
    };
    io::copy(&mut response.into_body().into_reader().take(MAX_FILE_BYTES), &mut file)?;
    Ok(file.sync_all()?)
}

fn checksum(path: &Path) -> io::Result<String> {
    Ok(Sha256::digest(fs::read(path)?).iter().map(|byte| format!("{byte:02x}")).collect())
}
