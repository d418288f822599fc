//! Running the training loop on synthetic examples, with checkpoints.

use super::examples::Examples;
use binaural_core::{Error, Progress, Seed, write_atomically};
use binaural_features::spatial::CUES;
use half::f16;
use localizer_dnn::{Network, Schedule, Tensors, Trainer, Training};
use localizer_runtime::robust::{RobustRecipe, outputs};
use ndarray::{ArrayD, ArrayView2};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use std::{fs, io::Write, path::Path};

const STEPS_PER_REPORT: usize = 50;
const STEPS_PER_CHECKPOINT: usize = 2000;
/// The examples from which the cues' means and deviations are taken.
const STANDARDISING_EXAMPLES: usize = 8192;
/// The rows that one thread takes at a time.
const SHARD: usize = 256;

/// An untrained network that standardises the cues of `examples`.
pub(super) fn new_network(
    recipe: &RobustRecipe,
    examples: &Examples<'_>,
    seed: Seed,
) -> Result<Network, Error> {
    let sizes = [&[CUES], &recipe.hidden[..], &[outputs::COUNT]].concat();
    let mut network = Network::new(&sizes, seed.named("weights"))?;
    let mut rows = Vec::with_capacity(STANDARDISING_EXAMPLES);
    examples.draw(STANDARDISING_EXAMPLES, seed.named("standardisation"), &mut |summary, _| {
        let mut cues = [0.0; CUES];
        summary.cues(&mut cues);
        rows.push(cues);
    });
    network.standardise(ArrayView2::from(&rows[..]))?;
    Ok(network)
}

/// Trains `network`, and rounds it to the half precision in which it is stored.
pub(super) fn fit(
    network: Network,
    recipe: &RobustRecipe,
    examples: &Examples<'_>,
    seed: Seed,
    checkpoint: Option<&Path>,
    progress: &Progress,
) -> Result<Network, Error> {
    let training = Training {
        steps: recipe.steps,
        batch: recipe.batch,
        shards: recipe.batch.div_ceil(SHARD),
        learning_rate: recipe.learning_rate,
        schedule: Schedule::Linear,
        warmup: (recipe.steps / 20).min(500),
        weight_decay: recipe.weight_decay,
        dropout: recipe.dropout,
        clip_norm: Some(3.0),
    };
    let mut trainer = match checkpoint.filter(|path| path.exists()) {
        Some(path) => Trainer::resume(&read(path)?, training, seed)?,
        None => Trainer::new(network, training, seed)?,
    };
    while !trainer.is_finished() {
        trainer.run(examples, STEPS_PER_REPORT, &Progress::default())?;
        let done = trainer.steps_done();
        if let Some(path) =
            checkpoint.filter(|_| done % STEPS_PER_CHECKPOINT == 0 || trainer.is_finished())
        {
            write(path, &trainer.checkpoint())?;
        }
        progress.report("Training", done, recipe.steps)?;
    }
    let mut tensors = trainer.network().tensors();
    for tensor in tensors.values_mut() {
        tensor.mapv_inplace(|value| f16::from_f32(value.clamp(-6e4, 6e4)).to_f32());
    }
    Network::from_tensors(&tensors)
}

fn write(path: &Path, tensors: &Tensors) -> Result<(), Error> {
    let to_bytes = |tensor: &ArrayD<f32>| tensor.iter().flat_map(|v| v.to_le_bytes()).collect();
    let bytes: Vec<Vec<u8>> = tensors.values().map(to_bytes).collect();
    let views = tensors.iter().zip(&bytes).map(|((name, tensor), bytes)| {
        TensorView::new(Dtype::F32, tensor.shape().to_vec(), bytes).map(|view| (name, view))
    });
    let views = views.collect::<Result<Vec<_>, _>>().map_err(Error::other)?;
    let file = safetensors::serialize(views, None).map_err(Error::other)?;
    write_atomically(path, |writer| writer.write_all(&file))
}

fn read(path: &Path) -> Result<Tensors, Error> {
    let damaged =
        |cause: &dyn ToString| Error::invalid(path.display(), "a checkpoint", cause.to_string());
    let bytes = fs::read(path).map_err(|cause| damaged(&cause))?;
    let file = SafeTensors::deserialize(&bytes).map_err(|cause| damaged(&cause))?;
    let tensor = |(name, view): (&str, TensorView<'_>)| {
        let values = view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let tensor = ArrayD::from_shape_vec(view.shape(), values.collect());
        Ok((name.to_owned(), tensor.map_err(|cause| damaged(&cause))?))
    };
    file.iter().map(tensor).collect()
}
