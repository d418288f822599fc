//! Training a dense network, and running a trained one.

use super::labelled::Labelled;
use crate::harness::{Case, Inputs, Work};
use anyhow::Result;
use binloc::{
    Learner, Progress, Seed,
    dnn::{Length, Network, NetworkLearner, Schedule, Workspace},
};

const ROWS: usize = 4096;
/// A call takes microseconds at batch 1, so a run makes this many, each on another row.
const SINGLE_CALLS: usize = 200;

/// A network, and how it is trained.
#[derive(Clone, Copy)]
struct Job {
    name: &'static str,
    sizes: [usize; 5],
    batch: usize,
    steps: usize,
}

const JOBS: [Job; 2] = [
    Job { name: "small", sizes: [34, 200, 200, 200, 25], batch: 200, steps: 200 },
    Job { name: "large", sizes: [640, 512, 512, 512, 123], batch: 256, steps: 100 },
];

pub(crate) fn cases() -> Vec<Case> {
    let cases = JOBS.map(|job| {
        let sizes = job.sizes.map(|size| size.to_string()).join("-");
        let name = |work: &str| format!("network/{work}-{}", job.name);
        let (steps, batch) = (job.steps, job.batch);
        let training = format!("Training {sizes}, {steps} batches of {batch}");
        let single = format!("Inference with {sizes}, {SINGLE_CALLS} batches of 1");
        let whole = format!("Inference with {sizes}, batch 4,096");
        [
            Case::new(name("train"), training, move |inputs| train(inputs, job))
                .against("PyTorch, fused Adam", 0.02)
                .target(2.5),
            Case::new(name("1"), single, move |inputs| infer(inputs, job, 1, SINGLE_CALLS))
                .against("PyTorch", 1e-3)
                .target(5.0),
            Case::new(name("4096"), whole, move |inputs| infer(inputs, job, ROWS, 1))
                .against("PyTorch", 1e-3)
                .target(1.5),
        ]
    });
    cases.into_iter().flatten().collect()
}

impl Job {
    fn data(self) -> Result<Labelled> {
        Labelled::new(ROWS, self.sizes[0], self.sizes[4], 1)
    }

    fn learner(self) -> NetworkLearner {
        NetworkLearner {
            hidden: self.sizes[1..4].to_vec(),
            batch: self.batch,
            length: Length::Steps(self.steps),
            schedule: Schedule::Constant,
            ..Default::default()
        }
    }

    fn fit(self, data: &Labelled) -> Result<Network> {
        Ok(self.learner().fit(data.examples()?, None, Seed(0), &Progress::default())?)
    }
}

/// The two sides draw different weights and masks, so their accuracies are compared.
fn train(inputs: &mut Inputs, job: Job) -> Result<Work> {
    let (data, same_data) = (job.data()?, job.data()?);
    data.share(inputs, "training")?;
    inputs.value("learner", serde_json::to_value(job.learner())?);
    Ok(Work::new(move || job.fit(&data), move |network| Ok(vec![same_data.accuracy(&network)?])))
}

fn infer(inputs: &mut Inputs, job: Job, batch: usize, calls: usize) -> Result<Work> {
    let data = job.data()?;
    let network = job.fit(&data)?;
    network.tensors().iter().try_for_each(|(name, tensor)| inputs.array(name, tensor))?;
    let batches = data.features.into_shape_with_order((ROWS / batch, batch, network.inputs()))?;
    let batches = batches.slice_move(ndarray::s![..calls, .., ..]);
    inputs.array("batches", &batches)?;
    inputs.value("sizes", job.sizes.to_vec());

    let (values, mut workspace) = (batches.flatten().to_vec(), Workspace::default());
    let run = move || {
        let mut outputs = Vec::with_capacity(calls * batch * network.outputs());
        for rows in values.chunks(batch * network.inputs()) {
            outputs.extend_from_slice(network.forward(rows, &mut workspace)?);
        }
        Ok(outputs)
    };
    Ok(Work::new(run, Ok))
}
