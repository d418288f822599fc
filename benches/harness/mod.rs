//! How a benchmark is defined: once, for both criterion and the comparison with the peers.

use anyhow::{Context, Result, ensure};
use ndarray::{ArrayRef, Dimension};
use ndarray_npy::WritableElement;
use serde_json::{Map, Value};
use std::{
    env,
    ffi::OsStr,
    hint::black_box,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};
use tempfile::TempDir;

type Prepare = dyn Fn(&mut Inputs) -> Result<Work> + Sync;

/// One line of the table.
pub(crate) struct Case {
    /// `row/variant`, where the peer is `benches/peers/row.py`.
    pub(crate) name: String,
    /// The work, in words.
    pub(crate) label: String,
    pub(crate) rival: Rival,
    /// How many times as fast as the rival ours has to be or, for growth, how many times as long
    /// it may take.
    pub(crate) target: Option<f64>,
    /// The largest absolute difference allowed between the two outputs.
    pub(crate) tolerance: f32,
    /// Whether to compare peak memory too.
    pub(crate) memory: bool,
    pub(crate) prepare: Box<Prepare>,
}

/// What a case is timed against.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rival {
    /// The Python peer with this name, both on one thread.
    Peer(&'static str),
    /// Ours on one thread, against ours on two.
    OneThread,
    /// Ours at the usual size, against ours at ten times that, both on one thread.
    UsualSize,
}

impl Case {
    /// A case whose `prepare`, which is not timed, makes the inputs and returns the work. Until it
    /// is set [`against`](Self::against) a peer, it measures the gain from a second thread.
    pub(crate) fn new(
        name: impl Into<String>,
        label: impl Into<String>,
        prepare: impl Fn(&mut Inputs) -> Result<Work> + Sync + 'static,
    ) -> Self {
        let (name, label, prepare) = (name.into(), label.into(), Box::new(prepare));
        let rival = Rival::OneThread;
        Self { name, label, rival, target: None, tolerance: 0.0, memory: false, prepare }
    }

    pub(crate) fn against(self, peer: &'static str, tolerance: f32) -> Self {
        Self { rival: Rival::Peer(peer), tolerance, ..self }
    }

    /// Measures the growth of time and memory when [`Inputs::scale`] goes from 1 to 10.
    pub(crate) fn tenfold(self, tolerance: f32) -> Self {
        Self { rival: Rival::UsualSize, tolerance, memory: true, ..self }
    }

    pub(crate) fn target(self, ratio: f64) -> Self {
        Self { target: Some(ratio), ..self }
    }

    pub(crate) fn with_memory(self) -> Self {
        Self { memory: true, ..self }
    }
}

/// What the peer is handed: a temporary folder of files, and named values.
pub(crate) struct Inputs {
    pub(crate) folder: TempDir,
    pub(crate) values: Map<String, Value>,
    /// The factor on the usual size, for cases that measure growth.
    pub(crate) scale: usize,
}

impl Inputs {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, values: Map::new(), scale: 1 })
    }

    /// The place of a file that both sides can read.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn array<T: WritableElement, D: Dimension>(
        &self,
        name: &str,
        array: &ArrayRef<T, D>,
    ) -> Result<()> {
        Ok(ndarray_npy::write_npy(self.path(&format!("{name}.npy")), &array.view())?)
    }

    pub(crate) fn value(&mut self, name: &str, value: impl Into<Value>) {
        self.values.insert(name.to_owned(), value.into());
    }
}

/// The numbers to check of one run, not yet computed so that this is not timed.
pub(crate) type Output<'a> = Box<dyn FnOnce() -> Result<Vec<f32>> + 'a>;

/// The timed part of a case.
pub(crate) struct Work(Box<dyn Run>);

impl Work {
    /// `run` is timed, many times over. `output` turns one result into the numbers that have to
    /// agree with the peer's.
    pub(crate) fn new<T: 'static>(
        run: impl FnMut() -> Result<T> + Send + 'static,
        output: impl Fn(T) -> Result<Vec<f32>> + Send + 'static,
    ) -> Self {
        Self(Box::new((run, output)))
    }

    pub(crate) fn run(&mut self) -> Result<Output<'_>> {
        self.0.run()
    }
}

trait Run: Send {
    fn run(&mut self) -> Result<Output<'_>>;
}

impl<T: 'static, R, O> Run for (R, O)
where
    R: FnMut() -> Result<T> + Send,
    O: Fn(T) -> Result<Vec<f32>> + Send,
{
    fn run(&mut self) -> Result<Output<'_>> {
        let result = black_box((self.0)()?);
        Ok(Box::new(|| (self.1)(result)))
    }
}

/// The `binloc` command, for cases that time it from start to exit.
#[derive(Clone, Copy)]
pub(crate) struct Binloc(&'static Path);

impl Binloc {
    /// The program that `BINLOC_COMMAND` names, or else this workspace's, which is built first.
    pub(crate) fn find() -> Result<Self> {
        static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
        if let Some(program) = PROGRAM.get() {
            return Ok(Self(program));
        }
        let program = env::var_os("BINLOC_COMMAND").map_or_else(build, |path| Ok(path.into()))?;
        Ok(Self(PROGRAM.get_or_init(|| program)))
    }

    /// Runs it on as many threads as the case has, and returns its standard output.
    pub(crate) fn run(self, arguments: &[&dyn AsRef<OsStr>]) -> Result<String> {
        let mut command = Command::new(self.0);
        command.args(arguments).args(["--threads", &rayon::current_num_threads().to_string()]);
        let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
        ensure!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn build() -> Result<PathBuf> {
    let arguments = ["build", "--release", "--package", "binloc-cli"];
    ensure!(Command::new(env!("CARGO")).args(arguments).status()?.success(), "cannot build binloc");
    // A benchmark is in `release/deps`.
    let release = env::current_exe()?.ancestors().nth(2).context("no target folder")?.to_owned();
    Ok(release.join("binloc").with_extension(env::consts::EXE_EXTENSION))
}
