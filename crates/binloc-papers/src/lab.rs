//! What every experiment does: train models on some heads and test them on all, with checkpoints.

use crate::{findings::Findings, scores::Scores};
use binloc::{
    Clip, Error, Grid, Head, Model, Progress, Recipe, Seed,
    eval::{Split, Trial},
    recipe::{Data, Signals},
    train::{Dataset, RunFolder, Stimuli, Trainer, evaluate, in_turns},
};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, BTreeSet};

/// Of 240 sentences, 50 each for testing and validation, as Wang et al. have.
const TEST_SHARE: f64 = 50.0 / 240.0;
const VALIDATION_SHARE: f64 = 50.0 / 190.0;
/// Jobs with up to this much training data are fitted side by side.
const MAX_BYTES_ABREAST: usize = 1 << 30;

/// The data sets of each job, by its name.
type Rendered<'a> = BTreeMap<&'a str, Vec<Dataset>>;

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
pub(crate) struct Lessons {
    pub(crate) training: Stimuli,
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

    pub(crate) fn lessons(&self, data: &Data, sample_rate: u32) -> Result<Lessons, Error> {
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

    /// Trains jobs that have one grid and sample rate. Each head is rendered once for all of them.
    pub(crate) fn train(
        &self,
        task: &str,
        jobs: Vec<Job>,
        lessons: &Lessons,
    ) -> Result<Vec<Trained>, Error> {
        let mut unfinished = Vec::new();
        for job in jobs.iter().filter(|job| job.recipe.learner.takes_features()) {
            if self.kept_model(job)?.is_none() {
                unfinished.push(job);
            }
        }
        let training = self.render(task, &unfinished, Some(&lessons.training))?;
        let validation = self.render(task, &unfinished, lessons.validation.as_ref())?;
        let train = |job: &Job| -> Result<Trained, Error> {
            let sets = [&training, &validation].map(|sets| sets_of(job, sets));
            let model = self.folder.cached_model(&job.name, || self.fit(job, &sets))?;
            Ok(Trained { job: job.clone(), model })
        };
        // Fitting joins a job's data sets in a copy, so jobs that have much go one at a time.
        let bytes =
            |job: &Job| sets_of(job, &training).iter().map(|set| set.bytes()).sum::<usize>();
        let waves = jobs.chunk_by(|a, b| bytes(a).max(bytes(b)) <= MAX_BYTES_ABREAST);
        let waves = waves.map(|wave| in_turns(wave, task, &self.progress, train));
        Ok(waves.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn fit(&self, job: &Job, sets: &[Vec<&Dataset>; 2]) -> Result<Model, Error> {
        let trainer = Trainer::new(job.recipe.clone())?.seed(self.seed.named(&job.name));
        if job.recipe.learner.takes_features() {
            return Ok(trainer.fit_to(&sets[0], &sets[1])?);
        }
        let heads: Vec<&Head> = job.heads.iter().map(|&head| self.heads[head]).collect();
        Ok(trainer.fit(&heads, &self.speech.seen)?)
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

    fn kept_model(&self, job: &Job) -> Result<Option<Model>, Error> {
        match self.folder.cached_model(&job.name, || Err(None::<binloc::train::Error>)) {
            Ok(model) => Ok(Some(model)),
            Err(None) => Ok(None),
            Err(Some(error)) => Err(error.into()),
        }
    }

    fn render<'j>(
        &self,
        task: &str,
        jobs: &[&'j Job],
        stimuli: Option<&Stimuli>,
    ) -> Result<Rendered<'j>, Error> {
        let mut sets = BTreeMap::<_, Vec<_>>::new();
        let Some(stimuli) = stimuli.filter(|_| !jobs.is_empty()) else { return Ok(sets) };
        let users = |head: usize| jobs.iter().filter(move |job| job.heads.contains(&head));
        let mut heads = self.heads_except(&[]);
        heads.retain(|&head| users(head).next().is_some());
        let rendered = in_turns(&heads, &format!("{task}: rendering"), &self.progress, |&head| {
            let recipes: Vec<&Recipe> = users(head).map(|job| &job.recipe).collect();
            Dataset::render(self.heads[head], stimuli, &recipes)
        })?;
        for (head, datasets) in heads.into_iter().zip(rendered) {
            for (job, dataset) in users(head).zip(datasets) {
                sets.entry(job.name.as_str()).or_default().push(dataset);
            }
        }
        Ok(sets)
    }

    /// Trains each list of jobs by itself, so that only one list per thread has its data in memory.
    pub(crate) fn train_apart(
        &self,
        task: &str,
        lists: &[Vec<Job>],
        lessons: &Lessons,
    ) -> Result<Vec<Trained>, Error> {
        let quiet = Self { progress: Progress::default(), ..self.clone() };
        let train = |jobs: &Vec<Job>| quiet.train(task, jobs.clone(), lessons);
        Ok(in_turns(lists, task, &self.progress, train)?.concat())
    }
}

fn sets_of<'a>(job: &Job, rendered: &'a Rendered<'_>) -> Vec<&'a Dataset> {
    rendered.get(job.name.as_str()).into_iter().flatten().collect()
}
