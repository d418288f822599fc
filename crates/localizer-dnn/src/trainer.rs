//! The training loop.

use crate::{
    Network, Shard, Task, Tensors, Training,
    fused::{Fused, Step},
    kernels::elementwise::{self, AdamStep, Dropout},
    matrix::Matrix,
    task::Batch,
    tensors::{Reader, write_layers},
};
use binaural_core::{Error, Progress, Seed, check_range};
use fearless_simd::{Level, dispatch};
use ndarray::{Ix1, arr1};
use rayon::prelude::*;
use std::fmt;

const MOMENTS: [&str; 2] = ["adam.first", "adam.second"];
const STEPS: &str = "adam.steps";
/// A checkpoint holds its step count as two digits in this base, since an `f32` would round it.
const STEP_BASE: usize = 1 << 16;

/// Trains a [`Network`] on a [`Task`] with AdamW, a step at a time.
///
/// The result depends on the network, the settings and the seed. It does not depend on the number
/// of threads, or on where training was stopped and [resumed](Self::resume).
pub struct Trainer {
    network: Network,
    training: Training,
    seed: Seed,
    steps_done: usize,
    /// For each layer, Adam's first and second moment.
    moments: Vec<[Matrix; 2]>,
    workers: Vec<Worker>,
}

impl Trainer {
    /// Starts to train `network`, which may be new or already trained.
    ///
    /// # Errors
    /// If a setting is out of its range.
    pub fn new(network: Network, training: Training, seed: Seed) -> Result<Self, Error> {
        training.check()?;
        let moments = network.layers.iter().map(|layer| [layer; 2].map(Matrix::zeros_like));
        let moments = moments.collect();
        let workers = (0..training.shards).map(|_| Worker::new(&network)).collect();
        Ok(Self { network, training, seed, steps_done: 0, moments, workers })
    }

    /// Finds gradients with candle's autograd on `device` instead of the fused CPU step. The weights
    /// and Adam stay on the CPU.
    #[cfg(feature = "candle")]
    #[must_use]
    pub fn on_device(mut self, device: candle_core::Device) -> Self {
        for worker in &mut self.workers {
            worker.engine = Engine::Candle(device.clone());
        }
        self
    }

    /// Trains on one batch, and returns its mean loss.
    ///
    /// # Errors
    /// If training is finished, or an input, the loss or a gradient is not finite. The trainer is
    /// then as it was before.
    pub fn step(&mut self, task: &dyn Task) -> Result<f32, Error> {
        let (step, training) = (self.steps_done, self.training);
        check_range("training step", step + 1, 1..=training.steps)?;
        let parallel = training.shards > 1 && rayon::current_num_threads() > 1;

        let (network, seed) = (&self.network, self.seed.nth(step));
        for_each(parallel, &mut self.workers, |index, worker| {
            let edge = |index| index * training.batch / training.shards;
            let shard =
                Shard { step, index, rows: edge(index)..edge(index + 1), seed: seed.nth(index) };
            worker.loss = worker.run(network, task, &training, &shard);
        });
        let losses = self.workers.iter_mut().map(|w| std::mem::replace(&mut w.loss, Ok(0.0)));
        let loss = losses.sum::<Result<f32, Error>>()? / training.batch as f32;

        let norm = self.sum_gradients(parallel);
        if !(loss.is_finite() && norm.is_finite()) {
            let found = format!("loss {loss} and gradient norm {norm}");
            return Err(Error::invalid(format!("training step {step}"), "finite numbers", found));
        }
        let scale = training.clip_norm.map_or(1.0, |limit| (limit / norm).min(1.0));
        let adam = AdamStep::new(step, training.rate_at(step), training.weight_decay, scale);
        self.update(parallel, adam);
        self.steps_done += 1;
        Ok(loss)
    }

    /// Takes `steps` more steps, or those that are left, and returns their mean loss (0 for none).
    ///
    /// # Errors
    /// As [`step`](Self::step), or if `progress` cancels. The finished steps are kept.
    pub fn run(
        &mut self,
        task: &dyn Task,
        steps: usize,
        progress: &Progress,
    ) -> Result<f32, Error> {
        let steps = steps.min(self.training.steps - self.steps_done);
        let mut total = 0.0;
        for _ in 0..steps {
            total += f64::from(self.step(task)?);
            progress.report("Training", self.steps_done, self.training.steps)?;
        }
        Ok((total / steps.max(1) as f64) as f32)
    }

    /// The steps taken so far.
    pub fn steps_done(&self) -> usize {
        self.steps_done
    }

    /// Whether all of [`Training::steps`] are taken.
    pub fn is_finished(&self) -> bool {
        self.steps_done == self.training.steps
    }

    /// The network as trained so far.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Ends training.
    pub fn into_network(self) -> Network {
        self.network
    }

    /// The network's [tensors](Network::tensors), and the optimiser's under names that start with
    /// `adam.`.
    pub fn checkpoint(&self) -> Tensors {
        let mut tensors = self.network.tensors();
        for (moment, group) in MOMENTS.into_iter().enumerate() {
            write_layers(&mut tensors, group, self.moments.iter().map(|pair| &pair[moment]));
        }
        let digits = [self.steps_done / STEP_BASE, self.steps_done % STEP_BASE];
        tensors.insert(STEPS.into(), arr1(&digits.map(|digit| digit as f32)).into_dyn());
        tensors
    }

    /// Continues from a [`checkpoint`](Self::checkpoint). With the same settings and seed as before,
    /// the result is exactly that of uninterrupted training.
    ///
    /// # Errors
    /// If the tensors are not a checkpoint, it is past the last step, or a setting is out of range.
    pub fn resume(checkpoint: &Tensors, training: Training, seed: Seed) -> Result<Self, Error> {
        let mut reader = Reader::new(checkpoint);
        let mut trainer = Self::new(reader.network()?, training, seed)?;
        let sizes = trainer.network.sizes();
        let [first, second] = MOMENTS.map(|group| reader.layers(group, &sizes));
        trainer.moments = first?.into_iter().zip(second?).map(Into::into).collect();
        let mut squares = trainer.moments.iter().flat_map(|[_, second]| second.as_array());
        if let Some(value) = squares.find(|&&value| value < 0.0) {
            return Err(Error::invalid(MOMENTS[1], "numbers of at least 0", value));
        }
        drop(squares);
        let digits = reader.read(STEPS, Ix1(2))?;
        let steps = f64::from(digits[0]) * STEP_BASE as f64 + f64::from(digits[1]);
        check_range("steps in the checkpoint", steps, 0.0..=training.steps as f64)?;
        trainer.steps_done = steps as usize;
        reader.finish().map(|()| trainer)
    }

    /// Adds the other shards' gradients, in order, to the first's, and returns the sum's length.
    fn sum_gradients(&mut self, parallel: bool) -> f32 {
        let (first, others) = self.workers.split_at_mut(1);
        let gradients = &mut first[0].gradients;
        for_each(parallel, gradients, |layer, sum| {
            for other in &*others {
                let (part, sum) = (other.gradients[layer].vectors(), sum.vectors_mut());
                dispatch!(Level::new(), simd => elementwise::add_rows(simd, part, sum));
            }
        });
        let squares = |gradient: &Matrix| dispatch!(Level::new(), simd => elementwise::sum_of_squares(simd, gradient.vectors()));
        gradients.iter().map(squares).sum::<f32>().sqrt()
    }

    fn update(&mut self, parallel: bool, adam: AdamStep) {
        let update = |((layer, moments), gradient): ((&mut Matrix, &mut [Matrix; 2]), &Matrix)| {
            dispatch!(Level::new(), s => elementwise::adam(s, adam, gradient, moments, layer));
        };
        let (layers, gradients) = (&mut self.network.layers, &self.workers[0].gradients);
        if parallel {
            layers.par_iter_mut().zip(&mut self.moments).zip(gradients).for_each(update);
        } else {
            layers.iter_mut().zip(&mut self.moments).zip(gradients).for_each(update);
        }
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Trainer");
        fields.field("training", &self.training).field("steps_done", &self.steps_done);
        fields.finish_non_exhaustive()
    }
}

/// Stays on the calling thread unless `parallel`, since a step is too short to hand over for nothing.
fn for_each<T: Send>(parallel: bool, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    if parallel {
        items.par_iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    } else {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}

/// What finds gradients.
enum Engine {
    Fused(Box<Fused>),
    #[cfg(feature = "candle")]
    Candle(candle_core::Device),
}

/// The memory and the results of one shard.
struct Worker {
    engine: Engine,
    batch: Batch,
    gradients: Vec<Matrix>,
    loss: Result<f32, Error>,
}

impl Worker {
    fn new(network: &Network) -> Self {
        Self {
            engine: Engine::Fused(Box::default()),
            batch: Batch::default(),
            gradients: network.layers.iter().map(Matrix::zeros_like).collect(),
            loss: Ok(0.0),
        }
    }

    fn run(
        &mut self,
        network: &Network,
        task: &dyn Task,
        training: &Training,
        shard: &Shard,
    ) -> Result<f32, Error> {
        self.batch.fill(task, shard, network.inputs(), network.outputs());
        let dropout = Dropout { rate: training.dropout, seed: shard.seed.named("dropout") };
        let step = Step { network, task, dropout, weight: (training.batch as f32).recip() };
        match &mut self.engine {
            Engine::Fused(fused) => fused.gradients(&step, &mut self.batch, &mut self.gradients),
            #[cfg(feature = "candle")]
            Engine::Candle(device) => {
                crate::candle::gradients(device, &step, &mut self.batch, &mut self.gradients)
                    .map_err(Error::other)
            }
        }
    }
}
