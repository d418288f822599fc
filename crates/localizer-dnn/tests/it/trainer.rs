use crate::{wave, wave_values};
use approx::assert_abs_diff_eq;
use binaural_core::{Error, Progress, Seed};
use localizer_dnn::{Network, Schedule, Shard, Task, Trainer, Training, Workspace, cross_entropy};
use std::ops::ControlFlow;

/// Batches of six rows, with soft labels, whose inputs are multiplied by the number it holds.
struct Waves(f32);

impl Task for Waves {
    fn target_len(&self) -> usize {
        3
    }

    fn fill(&self, shard: &Shard, inputs: &mut [f32], targets: &mut [f32]) {
        let (phase, first) = (shard.step as f64, shard.rows.start);
        for (input, value) in inputs.iter_mut().zip(&wave_values(phase, 24)[4 * first..]) {
            *input = self.0 * value;
        }
        for (target, value) in targets.iter_mut().zip(&wave_values(phase + 0.5, 18)[3 * first..]) {
            *target = value * value;
        }
    }

    fn loss(&self, outputs: &[f32], targets: &[f32], gradients: &mut [f32]) -> f32 {
        let rows = outputs.chunks(3).zip(targets.chunks(3)).zip(gradients.chunks_mut(3));
        rows.map(|((logits, targets), gradients)| cross_entropy(logits, targets, gradients)).sum()
    }
}

const TRAINING: Training = Training {
    steps: 10,
    batch: 6,
    shards: 1,
    learning_rate: 0.05,
    schedule: Schedule::Constant,
    warmup: 0,
    weight_decay: 0.1,
    dropout: 0.0,
    clip_norm: Some(1.5),
};

const RANDOM: Training =
    Training { dropout: 0.3, shards: 4, warmup: 2, schedule: Schedule::Cosine, ..TRAINING };

fn trainer(training: Training) -> Trainer {
    let tensors = [
        ("layers.0.weight", wave(1.0, &[9, 4])),
        ("layers.1.weight", wave(2.0, &[3, 9])),
        ("layers.0.bias", wave(3.0, &[9])),
        ("layers.1.bias", wave(4.0, &[3])),
        ("input.mean", wave(5.0, &[4])),
        ("input.scale", wave(6.0, &[4])),
    ];
    let network = Network::from_tensors(&tensors.map(|(name, t)| (name.into(), t)).into()).unwrap();
    Trainer::new(network, training, Seed(7)).unwrap()
}

fn finish(mut trainer: Trainer) -> Network {
    trainer.run(&Waves(1.0), usize::MAX, &Progress::default()).unwrap();
    assert!(trainer.step(&Waves(1.0)).is_err());
    trainer.into_network()
}

fn assert_ends_as_pytorch(trainer: Trainer) {
    // From scripts/network_reference.py.
    let expected = [1.543271, 1.60434, 0.97248, 0.228228, 0.027316, 0.263402];
    let mut workspace = Workspace::default();
    let outputs = finish(trainer).forward(&wave_values(0.0, 8), &mut workspace).unwrap();
    assert_abs_diff_eq!(&outputs[..], &expected[..], epsilon = 2e-5);
}

#[test]
fn clipped_adamw_equals_pytorchs_in_any_number_of_shards() {
    for shards in [1, 2, 4] {
        assert_ends_as_pytorch(trainer(Training { shards, ..TRAINING }));
    }
}

#[cfg(feature = "candle")]
#[test]
fn autograd_drives_the_same_loop() {
    assert_ends_as_pytorch(trainer(TRAINING).on_device(candle_core::Device::Cpu));
}

#[test]
fn threads_do_not_change_the_result() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| finish(trainer(RANDOM)))
    });
    assert_eq!(one, three);
}

#[test]
fn cancelled_training_resumes_exactly() {
    let stop = |done| if done == 4 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let mut first = trainer(RANDOM);
    let outcome = first.run(&Waves(1.0), 10, &Progress::new(move |report| stop(report.done)));
    assert!(matches!(outcome, Err(Error::Cancelled)));
    let second = Trainer::resume(&first.checkpoint(), RANDOM, Seed(7)).unwrap();
    assert_eq!(second.steps_done(), 4);
    assert_eq!(finish(second), finish(trainer(RANDOM)));
    assert!(
        Trainer::resume(&first.checkpoint(), Training { steps: 3, ..RANDOM }, Seed(7)).is_err()
    );
    assert!(Trainer::resume(&first.network().tensors(), RANDOM, Seed(7)).is_err());
}

#[test]
fn a_batch_that_is_not_finite_changes_nothing() {
    let mut failing = trainer(RANDOM);
    assert!(failing.step(&Waves(f32::NAN)).is_err());
    assert!(failing.step(&Waves(1e30)).is_err());
    assert_eq!(finish(failing), finish(trainer(RANDOM)));
}
