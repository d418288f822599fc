//! Training a classifier on a fixed set of examples.

use crate::{
    Network, Schedule, Shard, Task, Trainer, Training, cross_entropy, network::check_sizes,
    settings::MAX_STEPS,
};
use binaural_core::{Error, Examples, Learner, Progress, Seed, check_range};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

/// How long training lasts, unless it stops early. In TOML, `{ steps = 600 }` or `{ epochs = 20 }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Length {
    /// This many batches.
    Steps(usize),
    /// This many passes over the examples.
    Epochs(usize),
}

/// Fits a [`Network`] by cross-entropy, with inputs standardised on the training examples and a new
/// shuffle for each epoch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkLearner {
    /// The units in each hidden layer. Default three layers of 200.
    pub hidden: Vec<usize>,
    /// The share of hidden units that each example drops. Default 0.2.
    pub dropout: f32,
    /// The examples in a batch, or all of them if there are fewer. Default 200.
    pub batch: usize,
    /// Adam's first learning rate. Default 0.001.
    pub learning_rate: f32,
    /// How the learning rate falls. Default [`Schedule::Cosine`].
    pub schedule: Schedule,
    /// Default 20 epochs.
    pub length: Length,
    /// AdamW's weight decay. Default 0.
    pub weight_decay: f32,
    /// Stops after this many epochs without a better validation accuracy, or at a perfect one, and
    /// keeps the best weights. It needs validation examples. Default none.
    pub patience: Option<usize>,
    /// As [`Training::shards`]. Default 1.
    pub shards: usize,
}

impl Default for NetworkLearner {
    fn default() -> Self {
        let Training { batch, learning_rate, schedule, weight_decay, shards, .. } =
            Training::default();
        Self {
            hidden: vec![200; 3],
            dropout: 0.2,
            batch,
            learning_rate,
            schedule,
            length: Length::Epochs(20),
            weight_decay,
            patience: None,
            shards,
        }
    }
}

impl NetworkLearner {
    /// Checks every setting.
    ///
    /// # Errors
    /// For the first that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        check_sizes(&self.sizes(1, 1))?;
        if let Length::Epochs(epochs) = self.length {
            check_range("epochs", epochs, 1..=MAX_STEPS)?;
        }
        self.patience.map_or(Ok(()), |epochs| check_range("patience", epochs, 1..=MAX_STEPS))?;
        self.training(self.batch, 1).check()
    }

    /// [`fit`](Learner::fit) with your own measure of validation accuracy, from 0 to 1, such as that
    /// of whole sounds instead of frames. `judge` is called after each epoch if there is a
    /// [`patience`](Self::patience).
    ///
    /// # Errors
    /// If the examples or settings are unusable, `judge` fails, or `progress` cancels.
    pub fn fit_judged(
        &self,
        training: Examples<'_>,
        judge: &dyn Fn(&Network) -> Result<f64, Error>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Network, Error> {
        self.check()?;
        let (count, inputs) = training.features().dim();
        let mut network = Network::new(&self.sizes(inputs, training.classes()), seed.nth(0))?;
        network.standardise(training.features())?;

        let batch = self.batch.min(count);
        let steps = count.div_ceil(batch);
        let mut trainer = Trainer::new(network, self.training(batch, steps), seed.nth(1))?;
        let mut epoch = Epoch { examples: training, order: (0..count).collect(), batch, steps };
        let mut rng = seed.nth(2).rng();
        let mut stopping = self.patience.map(EarlyStopping::new);
        while !trainer.is_finished() && !stopping.as_ref().is_some_and(EarlyStopping::is_due) {
            epoch.order.shuffle(&mut rng);
            trainer.run(&epoch, steps, progress)?;
            if let Some(stopping) = &mut stopping {
                stopping.observe(trainer.network(), judge(trainer.network())?)?;
            }
        }
        let best = stopping.and_then(|stopping| stopping.best);
        Ok(best.map_or_else(|| trainer.into_network(), |(_, network)| network))
    }

    fn sizes(&self, inputs: usize, classes: usize) -> Vec<usize> {
        [&[inputs], self.hidden.as_slice(), &[classes]].concat()
    }

    fn training(&self, batch: usize, steps_per_epoch: usize) -> Training {
        let Self { dropout, learning_rate, schedule, weight_decay, shards, .. } = *self;
        let steps = match self.length {
            Length::Steps(steps) => steps,
            Length::Epochs(epochs) => epochs.saturating_mul(steps_per_epoch),
        };
        let rest = Training::default();
        Training { steps, batch, shards, learning_rate, schedule, weight_decay, dropout, ..rest }
    }
}

impl Learner for NetworkLearner {
    type Classifier = Network;

    fn fit(
        &self,
        training: Examples<'_>,
        validation: Option<Examples<'_>>,
        seed: Seed,
        progress: &Progress,
    ) -> Result<Network, Error> {
        if self.patience.is_none() {
            return self.fit_judged(training, &|_| Ok(0.0), seed, progress);
        }
        let Some(validation) = validation.filter(|examples| !examples.labels().is_empty()) else {
            return Err(Error::invalid("patience", "validation examples to stop by", "none"));
        };
        if validation.classes() != training.classes() {
            let (expected, found) = (training.classes(), validation.classes());
            return Err(Error::invalid("validation classes", expected, found));
        }
        self.fit_judged(training, &|network| network.accuracy(validation), seed, progress)
    }
}

/// One pass over the examples. The last batch is filled up from the first.
struct Epoch<'a> {
    examples: Examples<'a>,
    order: Vec<usize>,
    batch: usize,
    steps: usize,
}

impl Task for Epoch<'_> {
    fn target_len(&self) -> usize {
        self.examples.classes()
    }

    fn fill(&self, shard: &Shard, inputs: &mut [f32], targets: &mut [f32]) {
        let features = self.examples.features();
        let rows = inputs.chunks_exact_mut(features.ncols());
        let rows = rows.zip(targets.chunks_exact_mut(self.target_len()));
        let first = shard.step % self.steps * self.batch + shard.rows.start;
        for (position, (input, target)) in (first..).zip(rows) {
            let example = self.order[position % self.order.len()];
            features.row(example).assign_to(input);
            target[self.examples.labels()[example] as usize] = 1.0;
        }
    }

    fn loss(&self, outputs: &[f32], targets: &[f32], gradients: &mut [f32]) -> f32 {
        let classes = self.target_len();
        let rows = outputs.chunks_exact(classes).zip(targets.chunks_exact(classes));
        let rows = rows.zip(gradients.chunks_exact_mut(classes));
        rows.map(|((logits, targets), gradients)| cross_entropy(logits, targets, gradients)).sum()
    }
}

struct EarlyStopping {
    patience: usize,
    /// The epochs since the best.
    waited: usize,
    /// The best accuracy, and the first network that had it.
    best: Option<(f64, Network)>,
}

impl EarlyStopping {
    fn new(patience: usize) -> Self {
        Self { patience, waited: 0, best: None }
    }

    fn observe(&mut self, network: &Network, accuracy: f64) -> Result<(), Error> {
        check_range("validation accuracy", accuracy, 0.0..=1.0)?;
        self.waited += 1;
        if self.best.as_ref().is_none_or(|(best, _)| accuracy > *best) {
            (self.best, self.waited) = (Some((accuracy, network.clone())), 0);
        }
        Ok(())
    }

    /// Waiting cannot improve on a perfect epoch.
    fn is_due(&self) -> bool {
        self.waited >= self.patience || matches!(self.best, Some((1.0, _)))
    }
}
