//! Fitting a recipe to heads.

use crate::{
    Dataset, Error, Identity, RunFolder, Stimuli,
    learning::{Lesson, OwnLearner},
    rendering::Rendering,
    robust,
    stimuli::{ensure_audible, speakers_of},
    table::{self, Table},
    test_directions,
};
use binaural_audio::Resample;
use binaural_core::{
    Clip, Error as CoreError, FeatureExtractor, Grid, Head, Learner, Progress, Seed,
};
use binaural_eval::Split;
use localizer_classic::ParametricSettings;
use localizer_runtime::{
    Model, Provenance, Recipe,
    parts::{Cues, Method},
    recipe::Learning,
};
use std::{borrow::Cow, collections::BTreeSet, fmt, ops::RangeInclusive, sync::Arc};

/// The share of the clips that validation takes: enough for its signals, within these bounds.
const VALIDATION_SHARE: RangeInclusive<f64> = 0.1..=1.0 / 3.0;

/// Makes models of one recipe.
#[derive(Clone)]
pub struct Trainer {
    pub(crate) recipe: Recipe,
    pub(crate) seed: Seed,
    pub(crate) progress: Progress,
    pub(crate) folder: Option<RunFolder>,
    features: Option<Arc<dyn FeatureExtractor>>,
    learner: Option<Arc<dyn OwnLearner>>,
}

/// The speech that models learn from, prepared once for any number of them.
pub(crate) struct Material<'a> {
    speech: &'a [Clip],
    /// For training and validation; neither if the method renders nothing.
    stimuli: [Option<Stimuli>; 2],
}

impl Trainer {
    /// A trainer with seed 0, which reports nothing and keeps no checkpoints.
    ///
    /// # Errors
    /// If the recipe is invalid.
    pub fn new(recipe: Recipe) -> Result<Self, Error> {
        recipe.check()?;
        let (seed, progress) = Default::default();
        Ok(Self { recipe, seed, progress, folder: None, features: None, learner: None })
    }

    /// Fixes every random choice.
    #[must_use]
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Where to report progress.
    #[must_use]
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Where to keep finished models and scores, and to take them from if they are there. The
    /// folder's [`Identity`] must cover the heads and clips that the trainer is given.
    #[must_use]
    pub fn folder(self, folder: RunFolder) -> Self {
        Self { folder: Some(folder), ..self }
    }

    /// Uses your own features in place of the recipe's, and renders at their sample rate. Such
    /// models work as any other, but cannot be saved or kept in a [`folder`](Self::folder).
    #[must_use]
    pub fn features(mut self, extractor: impl FeatureExtractor + 'static) -> Self {
        self.recipe.sample_rate = extractor.sample_rate();
        Self { features: Some(Arc::new(extractor)), ..self }
    }

    /// Uses your own learner in place of the recipe's. Its classes are the recipe's directions. As
    /// with [`features`](Self::features), the models cannot be saved.
    #[must_use]
    pub fn learner(self, learner: impl Learner<Classifier: 'static> + 'static) -> Self {
        Self { learner: Some(Arc::new(learner)), ..self }
    }

    /// The recipe.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The same trainer with [`Recipe::for_one_head`].
    #[must_use]
    pub fn for_one_head(&self) -> Self {
        Self { recipe: self.recipe.for_one_head(), ..self.clone() }
    }

    /// Finds at once what training would refuse only when it came to it.
    ///
    /// # Errors
    /// If a head lacks one of the recipe's directions, or a clip is silent.
    pub fn check(&self, heads: &[Head], speech: &[Clip]) -> Result<(), Error> {
        heads.iter().try_for_each(|head| test_directions(&self.recipe, head).map(drop))?;
        Ok(speech.iter().try_for_each(ensure_audible)?)
    }

    /// Trains one model on all of `heads`, which may differ in grid and sample rate. If the recipe
    /// has validation signals, some speakers of `speech` are set aside for them.
    ///
    /// # Errors
    /// If there is no head or no speech, a head lacks one of the recipe's directions, a checkpoint
    /// fails, or the work is cancelled.
    pub fn fit(&self, heads: &[&Head], speech: &[Clip]) -> Result<Model, Error> {
        self.fit_with(heads, &self.prepare(speech)?)
    }

    /// Trains one model on data sets that are already rendered. `validation` may be empty.
    ///
    /// # Errors
    /// If there is no training set, one has other features or directions than the recipe, or the
    /// work is cancelled.
    pub fn fit_to(&self, training: &[&Dataset], validation: &[&Dataset]) -> Result<Model, Error> {
        let (cues, grid) = (self.cues()?, self.recipe.directions.grid()?);
        let sets = || training.iter().chain(validation);
        if let Some(set) = sets().find(|set| set.cues != cues || set.grid != grid) {
            let expected = format!("the features and directions of {}", self.recipe.name);
            return Err(CoreError::invalid(
                format!("data set of {}", set.head()),
                expected,
                "others",
            )
            .into());
        }
        let none = || CoreError::invalid("training sets", "at least one", "none");
        let tables = (joined(training).ok_or_else(none)?, joined(validation));
        let method = self.classify(cues, (&tables.0, tables.1.as_deref()), &grid)?;
        let mut heads: Vec<String> = training.iter().map(|set| set.head().to_owned()).collect();
        heads.dedup();
        let speakers: BTreeSet<&String> = sets().flat_map(|set| set.speakers.iter()).collect();
        let provenance = Provenance { heads, speakers: speakers.into_iter().cloned().collect() };
        Ok(Model::new(self.recipe.clone(), method, provenance)?)
    }

    pub(crate) fn prepare<'a>(&self, speech: &'a [Clip]) -> Result<Material<'a>, Error> {
        let Recipe { data, sample_rate, learner, .. } = &self.recipe;
        if !learner.takes_features() {
            if self.features.is_some() || self.learner.is_some() {
                let expected = "one that takes features, to go with your own parts";
                return Err(CoreError::invalid("recipe", expected, &self.recipe.name).into());
            }
            return Ok(Material { speech, stimuli: [None, None] });
        }
        let share = data.validation.map_or(0.0, |signals| {
            let needed = signals.per_direction as f64 / speech.len() as f64;
            needed.clamp(*VALIDATION_SHARE.start(), *VALIDATION_SHARE.end())
        });
        let split = Split::by_speaker(speech, share, self.seed.named("validation speakers"))?;
        let cut = |clips: &[usize], signals, name| {
            Stimuli::new(
                clips.iter().map(|&i| &speech[i]),
                signals,
                *sample_rate,
                self.seed.named(name),
            )
        };
        let training = cut(&split.kept, &data.training, "training")?;
        let validation = data.validation.as_ref().map(|s| cut(&split.held_out, s, "validation"));
        Ok(Material { speech, stimuli: [Some(training), validation.transpose()?] })
    }

    pub(crate) fn fit_with(
        &self,
        heads: &[&Head],
        material: &Material<'_>,
    ) -> Result<Model, Error> {
        if heads.is_empty() {
            return Err(CoreError::invalid("heads", "at least one", "none").into());
        }
        let name = self.checkpoint_name(heads, &[material.speech]);
        let fit = || {
            let provenance = Provenance {
                heads: heads.iter().map(|head| head.name().to_owned()).collect(),
                speakers: match self.recipe.learner {
                    Learning::Parametric(_) => Vec::new(),
                    _ => speakers_of(material.speech),
                },
            };
            Ok(Model::new(self.recipe.clone(), self.learn(heads, material, &name)?, provenance)?)
        };
        match &self.folder {
            Some(folder) => folder.section("models").cached_model(&name, fit),
            None => fit(),
        }
    }

    /// Tells this work from any other that may share its folder.
    pub(crate) fn checkpoint_name(&self, heads: &[&Head], speech: &[&[Clip]]) -> String {
        let clips = speech.iter().map(|clips| clips.iter().map(|clip| &clip.name).collect());
        Identity::new("training")
            .setting("recipe", &self.recipe)
            .setting("seed", &self.seed)
            .setting("heads", &heads.iter().map(|head| head.name()).collect::<Vec<_>>())
            .setting("clips", &clips.collect::<Vec<Vec<_>>>())
            .digest()
    }

    fn learn(&self, heads: &[&Head], material: &Material<'_>, name: &str) -> Result<Method, Error> {
        let grid = self.recipe.directions.grid()?;
        match &self.recipe.learner {
            Learning::Parametric(settings) => self.solve(settings, heads, &grid),
            Learning::Robust(recipe) => {
                let file = self.folder.as_ref().map(|f| f.checkpoint(&format!("{name}.training")));
                let file = file.transpose()?;
                let (speech, file) = (material.speech, file.as_deref());
                let model = robust::train(recipe, heads, speech, self.seed, file, &self.progress)?;
                Ok(Method::Robust(model))
            }
            _ => {
                let cues = self.cues()?;
                let [training, validation] = material.stimuli.each_ref().map(|stimuli| {
                    stimuli.as_ref().map(|s| self.render(heads, &grid, &cues, s)).transpose()
                });
                let training = training?.expect("methods that take features have stimuli");
                self.classify(cues, (&training, validation?.as_ref()), &grid)
            }
        }
    }

    fn solve(
        &self,
        settings: &ParametricSettings,
        heads: &[&Head],
        grid: &Grid,
    ) -> Result<Method, Error> {
        let rate = self.recipe.sample_rate;
        let heads = heads.iter().map(|head| head.on_grid(grid)?.resampled(rate));
        Ok(Method::Parametric(settings.fit(&heads.collect::<Result<Vec<_>, _>>()?, grid, rate)?))
    }

    fn render(
        &self,
        heads: &[&Head],
        grid: &Grid,
        cues: &Cues,
        stimuli: &Stimuli,
    ) -> Result<Table, Error> {
        let mut tables = [Table::new(cues)];
        for (done, head) in (1..).zip(heads) {
            table::fill(&mut tables, &[cues], &Rendering::new(head, grid, stimuli)?)?;
            self.progress.report("Rendering", done, heads.len())?;
        }
        let [table] = tables;
        Ok(table)
    }

    fn classify(
        &self,
        cues: Cues,
        tables: (&Table, Option<&Table>),
        grid: &Grid,
    ) -> Result<Method, Error> {
        let lesson =
            Lesson::new(tables, grid, cues.bands(), self.seed.named("learner"), &self.progress);
        let fitted = match &self.learner {
            Some(learner) => learner.fit_any(&lesson)?,
            None => lesson.learn(&self.recipe.learner)?,
        };
        Ok(Method::Classifier(cues, fitted))
    }

    fn cues(&self) -> Result<Cues, CoreError> {
        self.features.clone().map_or_else(|| Cues::of(&self.recipe), |own| Ok(Cues::Own(own)))
    }
}

/// The signals of all `sets`, copied only if there are several.
fn joined<'a>(sets: &[&'a Dataset]) -> Option<Cow<'a, Table>> {
    let (first, rest) = sets.split_first()?;
    let mut table = Cow::Borrowed(&*first.table);
    rest.iter().for_each(|set| table.to_mut().append(&set.table));
    Some(table)
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer")
            .field("recipe", &self.recipe)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
