//! Blocks of any size give the whole signal's results, bit for bit.

use crate::{bank, noise};
use gammatone::{Cochleagram, Framer, Gtcc, Mode, Rectification};
use proptest::{prelude::*, test_runner::RngSeed};

/// Cuts `signal` into blocks of these sizes, over and over. Some are empty.
fn blocks<'a>(mut signal: &'a [f32], sizes: &'a [usize]) -> impl Iterator<Item = &'a [f32]> {
    sizes.iter().chain(&[0, 1]).cycle().map_while(move |&size| {
        (!signal.is_empty()).then(|| signal.split_off(..size.min(signal.len())).unwrap())
    })
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..300usize, 1..5)
}

fn framing() -> impl Strategy<Value = (usize, usize)> {
    (1..200usize).prop_flat_map(|frame_len| (Just(frame_len), 1..=frame_len))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn frames_are_the_signals_windows((frame_len, hop) in framing(), sizes in sizes()) {
        let (signal, mut frames) = (noise(700), Vec::new());
        let mut framer = Framer::new(frame_len, hop)?;
        for block in blocks(&signal, &sizes) {
            framer.push([block], |[frame]| frames.push(frame.to_vec()))?;
        }
        prop_assert_eq!(frames.len(), framer.frames(signal.len()));
        prop_assert!(frames.iter().eq(signal.windows(frame_len).step_by(hop)));
    }

    #[test]
    fn subbands_are_equal_through_a_decay(sizes in sizes()) {
        let mut signal = noise(300);
        signal.resize(1500, 0.0);
        let (mut bank, mut streamed) = (bank(), Vec::new());
        bank.process(&[1.0], &mut [0.0; 19])?;
        bank.reset();
        for block in blocks(&signal, &sizes) {
            let mut output = vec![0.0; block.len() * bank.channels()];
            bank.process(block, &mut output)?;
            streamed.extend(output);
        }
        prop_assert!(bank.filter(&signal).iter().eq(&streamed));
    }

    #[test]
    fn levels_are_the_means_of_the_subbands((frame_len, hop) in framing()) {
        let signal = noise(500);
        let levels = Cochleagram::new(&bank(), frame_len, hop, Mode::FullWave)?.compute(&signal);
        let subbands = bank().filter(&signal).abs();
        for ((frame, channel), level) in levels.indexed_iter() {
            let mean = subbands.slice(ndarray::s![frame * hop..frame * hop + frame_len, channel]).mean();
            prop_assert!((level - mean.unwrap()).abs() < 1e-6);
        }
    }

    #[test]
    fn coefficients_are_equal_in_every_mode((frame_len, hop) in framing(), sizes in sizes()) {
        let signal = noise(700);
        for mode in [Mode::FullWave, Mode::Rms, Mode::FftWeighted] {
            let cochleagram = Cochleagram::new(&bank(), frame_len, hop, mode)?;
            let (mut gtcc, mut streamed) = (Gtcc::new(cochleagram, 7, Rectification::Log)?, Vec::new());
            for block in blocks(&signal, &sizes) {
                gtcc.push(block, |row| streamed.extend_from_slice(row));
            }
            prop_assert!(gtcc.compute(&signal).iter().eq(&streamed));
        }
    }
}
