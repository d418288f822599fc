//! Arguments that several commands share.

use crate::{datasets, print};
use anyhow::{Result, ensure};
use binloc::{
    Clip, Head, Localizer, Model, Recipe, Seed,
    audio::{self, StereoOptions},
    hrtf::{self, Finding, Pattern, Reader, Reversed},
    train::{Identity, RunFolder},
    workflow,
};
use std::{
    num::NonZeroU16,
    path::{Path, PathBuf},
};

/// How to compute.
#[derive(clap::Args)]
pub(crate) struct Compute {
    /// Fixes every random choice, whatever the number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
}

impl Compute {
    /// Sets the number of threads, and gives the seed.
    pub(crate) fn start(&self) -> Result<Seed> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
        }
        Ok(Seed(self.seed))
    }
}

/// Which heads to use.
#[derive(clap::Args)]
pub(crate) struct Heads {
    /// A head, a folder of heads, or `cipic` once downloaded; may repeat
    #[arg(long, value_name = "PATH")]
    hrtf: Vec<PathBuf>,
    /// How a folder of WAV responses is named, such as `az{azimuth_ccw}_el{elevation}.wav`
    #[arg(long, value_name = "PATTERN")]
    hrtf_pattern: Option<Pattern>,
    /// Correct heads whose left and right are reversed, instead of refusing them
    #[arg(long)]
    fix_reversed: bool,
}

impl Heads {
    /// The heads; none if none were given.
    pub(crate) fn read(&self) -> Result<Vec<Head>> {
        self.read_from(&self.hrtf)
    }

    /// The heads at other `paths`, read in the same way.
    pub(crate) fn read_from(&self, paths: &[PathBuf]) -> Result<Vec<Head>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let reversed = if self.fix_reversed { Reversed::Correct } else { Reversed::Refuse };
        let reader = Reader::new().reversed(reversed).pattern(self.hrtf_pattern.clone());
        let heads = reader.load(&resolved(paths)?)?;
        for (head, findings) in heads.iter().zip(hrtf::check(&heads)) {
            // Every split allows for these two.
            let is_repeat = |f: &&Finding| matches!(f, Finding::CopyOf(_) | Finding::SameAs(_));
            for finding in findings.iter().filter(|finding| !is_repeat(finding)) {
                print::note(format_args!("warning: {}: {finding}", head.name()));
            }
        }
        Ok(heads)
    }

    /// At least one head.
    pub(crate) fn require(&self) -> Result<Vec<Head>> {
        ensure!(!self.hrtf.is_empty(), "--hrtf is needed");
        self.read()
    }
}

/// Which source sounds to use.
#[derive(clap::Args)]
pub(crate) struct Speech {
    /// An audio file, a tree with a folder per speaker, or `tsp` once downloaded; may repeat
    #[arg(long, value_name = "PATH")]
    speech: Vec<PathBuf>,
}

impl Speech {
    /// Whether none was given.
    pub(crate) fn is_absent(&self) -> bool {
        self.speech.is_empty()
    }

    /// At least one clip.
    pub(crate) fn require(&self) -> Result<Vec<Clip>> {
        ensure!(!self.is_absent(), "--speech is needed");
        Ok(audio::read_corpus(&resolved(&self.speech)?)?)
    }

    /// The clips, or else simulated speech, saying so.
    pub(crate) fn read_or_simulate(&self, recipe: &Recipe, seed: Seed) -> Result<Vec<Clip>> {
        if !self.is_absent() {
            return self.require();
        }
        print::note("No --speech: using simulated speech.");
        Ok(workflow::simulated_speech(recipe, seed)?)
    }
}

/// Which of the given heads and speakers to keep for a later test.
#[derive(clap::Args)]
pub(crate) struct LeftOut {
    /// Leave out these heads, separated by commas, and other measurements of the same persons
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = parse_name)]
    without_heads: Vec<String>,
    /// Leave out these speakers, separated by commas; a speaker is named after a clip's folder
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = parse_name)]
    without_speakers: Vec<String>,
}

impl LeftOut {
    /// What remains.
    pub(crate) fn apply(
        &self,
        heads: Vec<Head>,
        speech: Vec<Clip>,
    ) -> Result<(Vec<Head>, Vec<Clip>)> {
        let heads = workflow::without_heads(heads, &self.without_heads)?;
        Ok((heads, workflow::without_speakers(speech, &self.without_speakers)?))
    }
}

/// One name of a list.
pub(crate) fn parse_name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("a name is empty")
}

fn resolved(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    paths.iter().map(|path| datasets::resolve(path)).collect()
}

/// Which channels of a recording are the ears.
#[derive(clap::Args)]
pub(crate) struct Ears {
    /// The left and the right ear's channel, counted from 0; needed for more than two
    #[arg(long, value_name = "L,R", value_parser = parse_channels)]
    channels: Option<[usize; 2]>,
    /// Exchange the ears
    #[arg(long)]
    swap: bool,
    /// Accept two identical channels, which usually mean mono saved as stereo
    #[arg(long)]
    accept_identical: bool,
}

impl Ears {
    pub(crate) fn options(&self) -> StereoOptions {
        let Self { channels, swap, accept_identical } = *self;
        StereoOptions { channels, swap, accept_identical }
    }
}

fn parse_channels(text: &str) -> Result<[usize; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let channels = text.split_once(',').and_then(|(l, r)| Some([number(l)?, number(r)?]));
    channels.ok_or("expected two channel numbers, such as 0,1")
}

/// Which model to ask, and what it may assume.
#[derive(clap::Args)]
pub(crate) struct Listening {
    /// A model file [default: the pretrained model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Allow only directions in front of the ears
    #[arg(long)]
    front: bool,
    /// How many sources there are, from 1 to 3 [default: count them]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=Localizer::MAX_SOURCES as i64))]
    sources: Option<u8>,
}

impl Listening {
    pub(crate) fn localizer(&self) -> Result<Localizer> {
        let model = load_model(self.model.as_deref())?;
        Ok(Localizer::new(model).front(self.front).sources(self.sources.map(usize::from)))
    }
}

/// The model in `path`, or else the pretrained one.
pub(crate) fn load_model(path: Option<&Path>) -> Result<Model> {
    Ok(path.map_or_else(Model::pretrained, Model::load)?)
}

/// The built-in recipe with this name, or else the one in this file.
pub(crate) fn load_recipe(name: &Path) -> Result<Recipe> {
    let is_bare = name.extension().is_none() && name.components().count() == 1;
    Ok(match name.to_str() {
        Some(text) if is_bare && !name.is_file() => Recipe::builtin(text)?,
        _ => Recipe::read(name)?,
    })
}

/// Where a long run writes.
#[derive(clap::Args)]
pub(crate) struct Output {
    /// The folder for results and checkpoints; an interrupted run resumes from it
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// Discard what a run on other inputs or settings left in the folder
    #[arg(long)]
    pub(crate) overwrite: bool,
}

impl Output {
    pub(crate) fn open(&self, identity: &Identity) -> Result<RunFolder> {
        Ok(RunFolder::open(&self.out, identity, self.overwrite)?)
    }
}
