use crate::wave_values;
use binaural_core::Seed;
use localizer_dnn::{Network, Shard, Task, Trainer, Training, Workspace};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn inference_allocates_only_the_first_time() {
    let network = Network::new(&[10, 70, 30, 5], Seed(0)).unwrap();
    let (inputs, mut workspace) = (wave_values(0.0, 3000), Workspace::default());
    let mut run = |rows: usize| {
        allocations(|| assert!(network.forward(&inputs[..rows * 10], &mut workspace).is_ok()))
    };
    assert!(run(300) > 0);
    assert_eq!([1, 300, 17].map(run), [0; 3]);
}

/// Pulls the outputs for a constant input towards zero.
struct Shrink;

impl Task for Shrink {
    fn target_len(&self) -> usize {
        0
    }

    fn fill(&self, _: &Shard, inputs: &mut [f32], _: &mut [f32]) {
        inputs.fill(1.0);
    }

    fn loss(&self, outputs: &[f32], _: &[f32], gradients: &mut [f32]) -> f32 {
        gradients.copy_from_slice(outputs);
        outputs.iter().map(|output| output * output / 2.0).sum()
    }
}

#[test]
fn a_running_trainer_does_not_allocate() {
    let network = Network::new(&[10, 70, 30, 5], Seed(0)).unwrap();
    let training = Training { dropout: 0.2, ..Default::default() };
    let mut trainer = Trainer::new(network, training, Seed(0)).unwrap();
    let mut run = || assert!(trainer.run(&Shrink, 3, &Default::default()).is_ok());
    run();
    assert_eq!(allocations(run), 0);
}
