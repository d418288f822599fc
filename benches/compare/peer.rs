//! The Python process that runs the peers: one line of JSON to it, one line back.

use crate::{
    harness::Inputs,
    measure::{Clock, Contender, Measurement},
};
use anyhow::{Context, Result, bail, ensure};
use ndarray::Array1;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/serve.py");

/// What NumPy, SciPy, scikit-learn and PyTorch read their thread counts from.
const THREAD_VARIABLES: [&str; 4] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"];

pub(crate) struct Python {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Python {
    pub(crate) fn start(program: &Path) -> Result<Self> {
        let mut process = Command::new(program)
            .args(["-B", SERVER])
            .envs(THREAD_VARIABLES.map(|name| (name, "1")))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;
        let answers = BufReader::new(process.stdout.take().context("no pipe from Python")?);
        Ok(Self { process, answers })
    }

    /// Lets `benches/peers/ROW.py` read the inputs and set up its work.
    pub(crate) fn prepare(&mut self, row: &str, inputs: &Inputs, clock: Clock) -> Result<Peer<'_>> {
        let (folder, values, cpu) = (inputs.folder.path(), &inputs.values, clock == Clock::Cpu);
        self.call("prepare", json!({"row": row, "folder": folder, "values": values, "cpu": cpu}))?;
        Ok(Peer { python: self, output: inputs.path("peer-output.npy") })
    }

    /// The versions of the packages that the peers have used.
    pub(crate) fn versions(&mut self) -> Result<String> {
        Ok(serde_json::from_value(self.call("versions", json!({}))?)?)
    }

    fn call(&mut self, method: &str, arguments: Value) -> Result<Value> {
        let requests = self.process.stdin.as_mut().context("no pipe to Python")?;
        writeln!(requests, "{}", json!([method, arguments]))?;
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "Python ended early");
        let mut answer: Value = serde_json::from_str(&line)?;
        if let Some(traceback) = answer["error"].as_str() {
            bail!("{traceback}");
        }
        Ok(answer["result"].take())
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. It has nothing left to report.
        let _ = self.process.wait();
    }
}

/// A peer that is ready to run.
pub(crate) struct Peer<'a> {
    python: &'a mut Python,
    output: PathBuf,
}

impl Contender for Peer<'_> {
    fn first_run(&mut self, memory: bool) -> Result<(Measurement, Vec<f32>)> {
        let answer =
            self.python.call("first_run", json!({"memory": memory, "path": self.output}))?;
        let (seconds, bytes) = serde_json::from_value(answer)?;
        let output: Array1<f32> = ndarray_npy::read_npy(&self.output)?;
        Ok((Measurement { seconds, bytes }, output.to_vec()))
    }

    fn repeat(&mut self, runs: usize) -> Result<f64> {
        Ok(serde_json::from_value(self.python.call("repeat", json!({"runs": runs}))?)?)
    }
}
