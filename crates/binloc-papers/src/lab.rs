//! What every experiment does: train models on some heads and test them on all, with checkpoints.

use crate::{findings::Findings, scores::Scores};
use binloc::{
    Clip, Error, FeatureExtractor, Grid, Head, Model, Progress, Recipe, Seed, Stereo,
    eval::{Split, Trial},
    recipe::{Data, Signals},
    train::{Dataset, RunFolder, Stimuli, Trainer, evaluate, in_turns},
};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeSet;

/// Of 240 sentences, 50 each for testing and validation, as Wang et al. have.
const TEST_SHARE: f64 = 50.0 / 240.0;
const VALIDATION_SHARE: f64 = 50.0 / 190.0;
/// Jobs with up to this much training data are fitted side by side.
const MAX_BYTES_ABREAST: usize = 1 << 30;

/// A corpus, divided by speaker.
pub(crate) struct Speech {
    /// For training and validation.
    pub(crate) seen: Vec<Clip>,
    pub(crate) test: Vec<Clip>,
    /// Of `seen`, where training stops early.
    validation: Split,
}

impl Speech {
    pub(crate) fn new(clips: &[Clip], seed: Seed) -> Result<Self, Error> {
        let split = Split::by_speaker(clips, TEST_SHARE, seed.named("test speakers"))?;
        let pick = |indices: &[usize]| indices.iter().map(|&i| clips[i].clone()).collect();
        let seen: Vec<Clip> = pick(&split.kept);
        let validation = Split::by_speaker(&seen, VALIDATION_SHARE, seed.named("validation"))?;
        Ok(Self { seen, test: pick(&split.held_out), validation })
    }
}

/// A model to train.
#[derive(Clone)]
pub(crate) struct Job {
    /// Names its checkpoint, its seed and its scores.
    pub(crate) name: String,
    pub(crate) recipe: Recipe,
    /// Indices of the training heads.
    pub(crate) heads: Vec<usize>,
}

impl Job {
    pub(crate) fn new(name: impl Into<String>, recipe: Recipe, heads: Vec<usize>) -> Self {
        Self { name: name.into(), recipe, heads }
    }
}

/// A finished job.
#[derive(Clone)]
pub(crate) struct Trained {
    pub(crate) job: Job,
    pub(crate) model: Model,
}

/// What is played while training.
struct Lessons {
    training: Stimuli,
    validation: Option<Stimuli>,
}

/// The heads, the speech and a place for checkpoints.
#[derive(Clone)]
pub(crate) struct Lab<'a> {
    /// Sorted by name, as the papers number them.
    pub(crate) heads: Vec<&'a Head>,
    pub(crate) speech: &'a Speech,
    pub(crate) folder: RunFolder,
    pub(crate) seed: Seed,
    pub(crate) progress: Progress,
}

impl<'a> Lab<'a> {
    pub(crate) fn new(
        heads: &'a [Head],
        speech: &'a Speech,
        folder: &RunFolder,
        seed: Seed,
        progress: &Progress,
    ) -> Self {
        let mut heads: Vec<&Head> = heads.iter().collect();
        heads.sort_by_key(|head| head.name());
        Self { heads, speech, folder: folder.clone(), seed, progress: progress.clone() }
    }

    /// The same, with checkpoint names of its own.
    pub(crate) fn section(&self, name: &str) -> Self {
        Self { folder: self.folder.section(name), ..self.clone() }
    }

    /// The index of the head that a paper calls `number`. Numbers wrap around in a smoke test.
    pub(crate) fn head(&self, number: usize) -> usize {
        (number - 1) % self.heads.len()
    }

    /// The indices of the heads with these numbers, ascending.
    pub(crate) fn numbered(&self, numbers: &[usize]) -> Vec<usize> {
        let indices: BTreeSet<usize> = numbers.iter().map(|&number| self.head(number)).collect();
        indices.into_iter().collect()
    }

    /// The indices of all heads but `excluded`.
    pub(crate) fn heads_except(&self, excluded: &[usize]) -> Vec<usize> {
        (0..self.heads.len()).filter(|head| !excluded.contains(head)).collect()
    }

    fn lessons(&self, data: &Data, sample_rate: u32) -> Result<Lessons, Error> {
        let Speech { seen, validation: split, .. } = self.speech;
        let stimuli = |indices: &[usize], signals: &Signals, name: &str| {
            let clips = indices.iter().map(|&i| &seen[i]);
            Stimuli::new(clips, signals, sample_rate, self.seed.named(name))
        };
        let everything: Vec<usize> = (0..seen.len()).collect();
        let clips = if data.validation.is_some() { &split.kept } else { &everything };
        let validation = data.validation.map(|data| stimuli(&split.held_out, &data, "validation"));
        let training = stimuli(clips, &data.training, "training")?;
        Ok(Lessons { training, validation: validation.transpose()? })
    }

    /// Sounds of the test speakers.
    pub(crate) fn test_stimuli(&self, signals: &Signals, rate: u32) -> Result<Stimuli, Error> {
        Ok(Stimuli::new(&self.speech.test, signals, rate, self.seed.named("test"))?)
    }

    /// How many sounds each direction plays in training, which a small corpus may limit.
    pub(crate) fn training_sounds(&self, data: &Data, sample_rate: u32) -> Result<usize, Error> {
        Ok(self.lessons(data, sample_rate)?.training.per_direction())
    }

    /// Says so if the corpus has fewer sentences than `data` asks for.
    pub(crate) fn state_shortage(
        &self,
        data: &Data,
        sample_rate: u32,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let Lessons { training, validation } = self.lessons(data, sample_rate)?;
        let uses = [
            ("training", Some((training, data.training))),
            ("validation", validation.zip(data.validation)),
            ("testing", Some((self.test_stimuli(&data.test, sample_rate)?, data.test))),
        ];
        for (purpose, (stimuli, signals)) in uses.into_iter().filter_map(|(p, u)| Some((p, u?))) {
            let (found, wanted) = (stimuli.per_direction(), signals.per_direction);
            if found < wanted {
                findings.note(format!(
                    "Where the paper has {wanted} sentences for {purpose}, the corpus leaves \
                     {found}. All are used."
                ));
            }
        }
        Ok(())
    }

    /// Trains each job, side by side unless its data is large.
    pub(crate) fn train(&self, task: &str, jobs: &[Job]) -> Result<Vec<Trained>, Error> {
        let train = |job: &Job| {
            let heads: Vec<&Head> = job.heads.iter().map(|&head| self.heads[head]).collect();
            self.finish(job, |trainer| Ok(trainer.fit(&heads, &self.speech.seen)?))
        };
        let is_small =
            |job: &Job| self.training_bytes(job).is_ok_and(|bytes| bytes <= MAX_BYTES_ABREAST);
        let waves = jobs.chunk_by(|a, b| is_small(a) && is_small(b));
        let waves = waves.map(|wave| in_turns(wave, task, &self.progress, train));
        Ok(waves.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Trains every recipe on every head by itself, as the jobs `NAME.1`, `NAME.2` and so on. The
    /// recipes have the same data, which each head hears once for all of them.
    pub(crate) fn train_on_each_head(
        &self,
        task: &str,
        recipes: &[(&str, Recipe)],
    ) -> Result<Vec<Trained>, Error> {
        let all: Vec<&Recipe> = recipes.iter().map(|(_, recipe)| recipe).collect();
        let Lessons { training, validation } = self.lessons(&all[0].data, all[0].sample_rate)?;
        let on_head = |&head: &usize| {
            let render = |stimuli| Dataset::render(self.heads[head], stimuli, &all);
            // A head whose models are all finished is not rendered.
            let mut rendered = None;
            let train = |(index, (name, recipe)): (usize, &(&str, Recipe))| {
                let job = Job::new(format!("{name}.{}", head + 1), recipe.clone(), vec![head]);
                self.finish(&job, |trainer| {
                    let (training, validation) = match &rendered {
                        Some(sets) => sets,
                        None => rendered.insert((
                            render(&training)?,
                            validation.as_ref().map(render).transpose()?,
                        )),
                    };
                    let validation = validation.as_ref().map(|sets| &sets[index]);
                    Ok(trainer.fit_to(&[&training[index]], validation.as_slice())?)
                })
            };
            recipes.iter().enumerate().map(train).collect::<Result<Vec<_>, Error>>()
        };
        Ok(in_turns(&self.heads_except(&[]), task, &self.progress, on_head)?.concat())
    }

    /// Tests models that have one grid and sample rate on every head, and keeps what `summarise`
    /// makes of each pair's trials. Each signal is rendered once for all models.
    pub(crate) fn test<T: Serialize + DeserializeOwned + Send>(
        &self,
        task: &str,
        trained: &[Trained],
        (grid, stimuli): (&Grid, &Stimuli),
        summarise: impl Fn(&[Trial]) -> T + Sync,
    ) -> Result<Scores<T>, Error> {
        let models: Vec<&Model> = trained.iter().map(|trained| &trained.model).collect();
        let rows = in_turns(&self.heads_except(&[]), task, &self.progress, |&head| {
            self.folder.cached(&format!("tested-on-{}", head + 1), || -> Result<_, Error> {
                let trials = evaluate(&models, self.heads[head], grid, stimuli)?;
                Ok(trials.iter().map(|trials| summarise(trials)).collect())
            })
        })?;
        Ok(Scores::new(trained.iter().map(|trained| trained.job.clone()).collect(), rows))
    }

    /// The job with its checkpoint, or else with the model that `fit` makes.
    fn finish(
        &self,
        job: &Job,
        fit: impl FnOnce(Trainer) -> Result<Model, Error>,
    ) -> Result<Trained, Error> {
        let trainer = Trainer::new(job.recipe.clone())?.seed(self.seed.named(&job.name));
        let model = self.folder.cached_model(&job.name, || fit(trainer))?;
        Ok(Trained { job: job.clone(), model })
    }

    /// About how much memory the features of a job's training signals take.
    fn training_bytes(&self, job: &Job) -> Result<usize, Error> {
        let Recipe { features, sample_rate, directions, data, .. } = &job.recipe;
        let Some(features) = features else { return Ok(0) };
        let sentence = &self.speech.seen[0].sound;
        let seconds = data.training.seconds.unwrap_or(sentence.seconds());
        let silence = vec![0.0; (seconds * f64::from(*sample_rate)) as usize];
        let signal = Stereo::new(silence.clone(), silence, *sample_rate)?;
        let values = features.extractor(*sample_rate)?.extract(&signal)?.len();
        let signals = job.heads.len() * directions.grid()?.len() * data.training.per_direction;
        Ok(signals * values * size_of::<f32>())
    }
}
