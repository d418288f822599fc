//! Clustering, then retraining (Wang et al. 2020): the three stages, composed.

mod clusters;
mod comparison;
mod names;
mod outcome;
mod report;
mod results;
mod simulated;
mod study;

pub use clusters::{Choice, Clusters};
pub use names::{of_named_persons, without_heads, without_speakers};
pub use outcome::Outcome;
pub use results::{Comparison, Figures, HeadResult, Results, Role, TrainingHeads};
pub use simulated::{simulated_heads, simulated_speech};
pub use study::Study;

use crate::{
    Clip, CoreError, Error, FeatureExtractor, Head, Learner, Progress, Recipe, Seed,
    train::{Identity, RunFolder, Trainer},
};
use std::{fmt, path::PathBuf, sync::Arc};

type Plugin = Arc<dyn Fn(Trainer) -> Trainer + Send + Sync>;

/// Finds a few heads that stand for many, and trains a model on them.
///
/// 1. A model is trained on each head and tested on every head: [`Study::similarity`].
/// 2. Affinity propagation clusters the heads by those accuracies: [`Study::cluster`].
/// 3. One model is trained on the clusters' centres, and compared with models of one head, of as many
///    random heads and of all heads: [`Study::retrain`].
///
/// [`run`](Self::run) does all three, and [`study`](Self::study) lets you take them one by one.
#[derive(Clone)]
pub struct Workflow {
    recipe: Recipe,
    seed: Seed,
    holdout: f64,
    centres: Option<Vec<String>>,
    draws: usize,
    simulated: bool,
    progress: Progress,
    folder: Option<PathBuf>,
    overwrite: bool,
    plugins: Vec<Plugin>,
}

impl Workflow {
    /// The share of the heads that is held out unless [`holdout`](Self::holdout) says otherwise.
    pub const DEFAULT_HOLDOUT: f64 = 0.2;
    /// The number of random choices unless [`draws`](Self::draws) says otherwise.
    pub const DEFAULT_DRAWS: usize = 5;

    /// A workflow for `recipe`, with seed 0.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            seed: Seed::default(),
            holdout: Self::DEFAULT_HOLDOUT,
            centres: None,
            draws: Self::DEFAULT_DRAWS,
            simulated: false,
            progress: Progress::default(),
            folder: None,
            overwrite: false,
            plugins: Vec::new(),
        }
    }

    /// Fixes every result, whatever the number of threads.
    #[must_use]
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// The share of the heads that is kept out of all three stages, to be tested on. With 0, as in
    /// the paper, all heads are clustered and a model is tested on those it was not trained on.
    #[must_use]
    pub fn holdout(self, share: f64) -> Self {
        Self { holdout: share, ..self }
    }

    /// Retrains on the heads with these names, in place of the clusters' centres. They are never
    /// held out.
    #[must_use]
    pub fn centres(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { centres: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// How often heads are drawn at random to compare the centres with. Each draw trains two models.
    /// With 0, nothing is compared.
    #[must_use]
    pub fn draws(self, draws: usize) -> Self {
        Self { draws, ..self }
    }

    /// Labels the results as simulated. Those on [`simulated_heads`] always are.
    #[must_use]
    pub fn simulated(self, simulated: bool) -> Self {
        Self { simulated, ..self }
    }

    /// Where to report progress. Its callback can cancel the work.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Where to keep checkpoints, and to resume from. A folder that holds a run on other data or
    /// with other settings is refused.
    #[must_use]
    pub fn folder(self, path: impl Into<PathBuf>) -> Self {
        Self { folder: Some(path.into()), ..self }
    }

    /// Whether another run in the [`folder`](Self::folder) is discarded instead.
    #[must_use]
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// Uses your own features in every stage. See [`Trainer::features`].
    #[must_use]
    pub fn features(self, extractor: impl FeatureExtractor + Clone + 'static) -> Self {
        self.plug(move |trainer| trainer.features(extractor.clone()))
    }

    /// Uses your own learner in every stage. See [`Trainer::learner`].
    #[must_use]
    pub fn learner(self, learner: impl Learner<Classifier: 'static> + Clone + 'static) -> Self {
        self.plug(move |trainer| trainer.learner(learner.clone()))
    }

    /// Runs the three stages.
    ///
    /// # Errors
    /// Those of [`study`](Self::study) and of each stage.
    pub fn run(&self, heads: &[Head], speech: &[Clip]) -> Result<Outcome, Error> {
        let study = self.study(heads, speech)?;
        study.retrain(study.cluster(study.similarity()?)?)
    }

    /// Checks the data and sets the test heads and speakers aside, ready for the stages.
    ///
    /// # Errors
    /// If a setting is out of range; a head is reversed, unusable or lacks a direction; a named
    /// centre is not among the heads; there are too few heads or clips to split; or the
    /// folder holds another run.
    pub fn study<'a>(&self, heads: &'a [Head], speech: &[Clip]) -> Result<Study<'a>, Error> {
        Study::new(self.clone(), heads, speech)
    }

    fn plug(mut self, plugin: impl Fn(Trainer) -> Trainer + Send + Sync + 'static) -> Self {
        self.plugins.push(Arc::new(plugin));
        self
    }

    fn trainer(&self) -> Result<Trainer, Error> {
        let trainer = Trainer::new(self.recipe.clone())?.seed(self.seed);
        let trainer = self.plugins.iter().fold(trainer, |trainer, plugin| plugin(trainer));
        Ok(trainer.progress(self.progress.clone()))
    }

    fn open_folder(&self, heads: &[Head], speech: &[Clip]) -> Result<Option<RunFolder>, Error> {
        let Some(path) = &self.folder else { return Ok(None) };
        if !self.plugins.is_empty() {
            let expected = "none, since models with your own parts cannot be saved";
            return Err(CoreError::invalid("folder", expected, path.display()).into());
        }
        let identity = Identity::new("run")
            .heads(heads)
            .clips(speech)
            .setting("recipe", &self.recipe)
            .setting("seed", &self.seed)
            .setting("holdout", &self.holdout)
            .setting("centres", &self.centres)
            .setting("draws", &self.draws);
        Ok(Some(RunFolder::open(path, &identity, self.overwrite)?))
    }
}

impl fmt::Debug for Workflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workflow")
            .field("recipe", &self.recipe.name)
            .field("seed", &self.seed)
            .field("holdout", &self.holdout)
            .finish_non_exhaustive()
    }
}
