//! Running the command, in a scratch folder with small simulated inputs.

use binloc::{Direction, Grid, Head, Seed, Stereo, audio, hrtf, synth};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use tempfile::TempDir;

/// The sample rate of the simulated inputs.
pub(crate) const RATE: u32 = 16_000;

/// The options for the inputs of [`Scratch::with_small_inputs`].
pub(crate) const SMALL: &str = "--hrtf heads --speech speech --recipe small.toml";

/// A file or folder of the real data. A relative `BINLOC_DATA` starts at the workspace's root.
pub(crate) fn data(path: &str) -> PathBuf {
    let folder = env::var_os("BINLOC_DATA").expect("BINLOC_DATA names the data folder");
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(path)
}

/// Simulated heads that are measured on the frontal horizon.
pub(crate) fn heads(count: usize) -> Vec<Head> {
    synth::simulated_heads(count, &Grid::cipic_horizon(), RATE, Seed(1)).unwrap()
}

/// A sentence that the first of [`heads`] hears from `azimuth`.
pub(crate) fn recording(azimuth: f64) -> Stereo {
    let sentence = &synth::simulated_speech(1, 1, RATE, Seed(9)).unwrap()[0].sound;
    synth::render(sentence, &heads(1)[0], Direction::from_azimuth_elevation(azimuth, 0.0)).unwrap()
}

/// A folder that commands run in, so that its files go by relative names.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The whole path of `name`, whose folder is made.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The files directly in `folder`, by name.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let paths = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
        paths.filter(|p| p.is_file()).map(|p| (name(&p), fs::read(p).unwrap())).collect()
    }

    /// Writes each head as `folder/NAME.sofa`.
    pub(crate) fn write_heads(&self, folder: &str, heads: &[Head]) {
        for head in heads {
            hrtf::write_sofa(self.path(&format!("{folder}/{}.sofa", head.name())), head).unwrap();
        }
    }

    /// Writes two sentences by each of four speakers into `speech/a` to `speech/d`.
    pub(crate) fn write_speech(&self) {
        for (index, clip) in
            synth::simulated_speech(4, 2, RATE, Seed(2)).unwrap().iter().enumerate()
        {
            let name = format!("speech/{}/{index}.wav", ["a", "b", "c", "d"][index / 2]);
            audio::write_wav(self.path(&name), &[&clip.sound.samples], RATE).unwrap();
        }
    }

    /// A folder with `heads/`, `speech/` and `small.toml`: the inputs that [`SMALL`] names.
    pub(crate) fn with_small_inputs(head_count: usize) -> Self {
        let scratch = Self::new();
        scratch.write_heads("heads", &heads(head_count));
        scratch.write_speech();
        scratch.write("small.toml", include_str!("small.toml"));
        scratch
    }

    /// The same with one head, and with a model of that head in `model`.
    pub(crate) fn with_small_model() -> Self {
        let scratch = Self::with_small_inputs(1);
        scratch.run(&format!("train {SMALL} --out model")).ok();
        scratch
    }

    pub(crate) fn write_audio(&self, name: &str, signal: &Stereo) {
        audio::write_wav(self.path(name), &signal.ears(), signal.sample_rate()).unwrap();
    }

    /// `binloc` with the words of `line`. A word `data:PATH` stands for [`data`] of that path.
    pub(crate) fn command(&self, line: &str) -> Command {
        let word = |word: &str| word.strip_prefix("data:").map_or_else(|| word.into(), data);
        let mut command = Command::new(env!("CARGO_BIN_EXE_binloc"));
        command.current_dir(&self.0).args(line.split_whitespace().map(word));
        command
    }

    /// Runs [`command`](Self::command) to its end.
    pub(crate) fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }
}

/// What a command did.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), stdout, stderr }
    }
}

impl Ran {
    /// Asserts success.
    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts status 1, and a message with each of `parts`.
    #[track_caller]
    pub(crate) fn fails(self, parts: &[&str]) -> Self {
        assert_eq!(self.status, Some(1), "{self:?}");
        assert!(parts.iter().all(|part| self.stderr.contains(part)), "{parts:?}: {}", self.stderr);
        self
    }

    /// Each line of standard output.
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts success, and gives standard output.
    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok().stdout).unwrap()
    }
}
