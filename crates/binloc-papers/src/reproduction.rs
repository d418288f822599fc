//! Choosing a paper and a scale, and running it.

use crate::{
    Results,
    findings::Findings,
    lab::{Lab, Speech},
    odwyer, wang,
};
use binloc::{
    Clip, CoreError, Error, Head, Progress, Seed,
    train::{Identity, RunFolder},
};
use serde::Serialize;
use std::time::Duration;

/// The papers know CIPIC's heads by their place in sorted order.
const CIPIC_HEADS: usize = 45;
/// With fewer, the papers' training heads would leave none to test on.
const SMOKE_HEADS: usize = 16;

/// A paper that can be reproduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Paper {
    /// Wang et al. 2020: azimuth on the frontal horizon.
    Wang2020,
    /// O'Dwyer and Boland 2022: three planes and the frontal hemisphere.
    Odwyer2022,
}

/// How much is rendered and trained. Every scale has all methods, planes and test heads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// Minutes: fewer and shorter sounds, fewer steps and fewer trees.
    #[default]
    Quick,
    /// Hours: the paper's own counts and training settings.
    Full,
    /// Seconds, on any 16 or more heads. It exercises the code, and its figures mean nothing.
    #[doc(hidden)]
    Smoke,
}

/// One paper's experiments, ready to run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Reproduction<'a> {
    paper: Paper,
    heads: &'a [Head],
    speech: &'a [Clip],
    other_heads: &'a [Head],
    scale: Scale,
    stages_only: bool,
    seed: Seed,
    progress: Progress,
}

impl<'a> Reproduction<'a> {
    /// The experiments of `paper` on CIPIC's 45 `heads`, at quick scale.
    pub fn new(paper: Paper, heads: &'a [Head], speech: &'a [Clip]) -> Self {
        Self {
            paper,
            heads,
            speech,
            other_heads: &[],
            scale: Scale::default(),
            stages_only: false,
            seed: Seed::default(),
            progress: Progress::default(),
        }
    }

    /// Sets the scale.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Adds the heads of another database, for figure 15 of Wang et al.
    pub fn other_heads(self, other_heads: &'a [Head]) -> Self {
        Self { other_heads, ..self }
    }

    /// Leaves out the baselines and the sweeps. What remains is the paper's own three stages:
    /// comparing heads, clustering them, and training on the centres.
    pub fn stages_only(self, stages_only: bool) -> Self {
        Self { stages_only, ..self }
    }

    /// Sets the seed of every random choice.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Sets where progress is reported.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// The inputs and settings that fix the result, for opening a [`RunFolder`].
    pub fn identity(&self) -> Identity {
        Identity::new("reproduce")
            .setting("paper", &self.paper)
            .setting("scale", &self.scale)
            .setting("stages only", &self.stages_only)
            .setting("seed", &self.seed)
            .setting("other heads", &self.other_heads.len())
            .heads(self.heads)
            .heads(self.other_heads)
            .clips(self.speech)
    }

    /// About how long the whole run takes with the current threads, on a recent processor.
    pub fn duration(&self) -> Duration {
        let [stages, all] = match (self.paper, self.scale) {
            (Paper::Wang2020, Scale::Quick) => [1, 4],
            (Paper::Wang2020, Scale::Full) => [24, 2400],
            (Paper::Odwyer2022, Scale::Quick) => [2, 9],
            (Paper::Odwyer2022, Scale::Full) => [1200, 18_000],
            (_, Scale::Smoke) => [1, 1],
        };
        let one_core = Duration::from_mins(if self.stages_only { stages } else { all });
        one_core.div_f64(rayon::current_num_threads() as f64)
    }

    /// Checks that the inputs suit the paper. [`run`](Self::run) does so too.
    ///
    /// # Errors
    /// If there are not 45 heads or not three speakers, a head is unusable or lacks the paper's
    /// directions, or other heads are given where no experiment uses them.
    pub fn check(&self) -> Result<(), Error> {
        let count = self.heads.len();
        if !(count == CIPIC_HEADS || (self.scale == Scale::Smoke && count >= SMOKE_HEADS)) {
            let expected = format!("CIPIC's {CIPIC_HEADS}, which the paper knows by their numbers");
            return Err(CoreError::invalid("heads", expected, count).into());
        }
        if !self.other_heads.is_empty() && (self.paper != Paper::Wang2020 || self.stages_only) {
            let expected = "none, since only figure 15 of wang2020 uses them";
            let found = self.other_heads.len();
            return Err(CoreError::invalid("heads of another database", expected, found).into());
        }
        let grid = match self.paper {
            Paper::Wang2020 => binloc::Grid::cipic_horizon(),
            Paper::Odwyer2022 => binloc::Grid::cipic_frontal(),
        };
        for heads in [self.heads, self.other_heads] {
            binloc::hrtf::ensure_usable(heads)?;
            heads.iter().try_for_each(|head| head.on_grid(&grid).map(drop))?;
        }
        Speech::new(self.speech, self.seed).map(drop)
    }

    /// Runs the experiments, or what `folder` still lacks of them, and writes `results.json`,
    /// `report.html`, `similarity.csv`, `clusters.json` and `model.safetensors`: the paper's final
    /// model, trained on the paper's centres without noise.
    ///
    /// # Errors
    /// As [`check`](Self::check), if a file cannot be written, or if the work is cancelled.
    pub fn run(&self, folder: &RunFolder) -> Result<Results, Error> {
        self.check()?;
        let speech = Speech::new(self.speech, self.seed)?;
        let lab = Lab::new(self.heads, &speech, folder, self.seed, &self.progress);
        let mut findings = Findings::new(self.paper, self.scale, &lab);
        if self.stages_only {
            findings.note("Only the three stages were run: no baselines and no sweeps.");
        }
        let stages = match self.paper {
            Paper::Wang2020 => {
                let plan = wang::Plan::new(self.scale, self.stages_only);
                wang::reproduce(&lab, &plan, self.other_heads, &mut findings)?
            }
            Paper::Odwyer2022 => {
                let plan = odwyer::Plan::new(self.scale, self.stages_only);
                odwyer::reproduce(&lab, &plan, &mut findings)?
            }
        };
        findings.write(&stages, folder.path())
    }
}
