//! Gammatone sub-band signals.

use crate::harness::{Case, Inputs, Work};
use anyhow::Result;
use binloc::{Seed, synth::white_noise};
use gammatone::Filterbank;
use ndarray::aview1;

const RATE: u32 = 44_100;
const BLOCK: usize = 64;

pub(crate) fn cases() -> Vec<Case> {
    let whole = [(32, 0.1), (32, 10.0), (64, 0.1), (64, 10.0)].map(|size| (size, None));
    let in_blocks = [(32, 0.1), (64, 1.0)].map(|size| (size, Some(BLOCK)));
    let case = |((channels, seconds), block): ((usize, f64), Option<usize>)| {
        let (key, how) = block.map_or(("whole", "whole"), |_| ("blocks", "64-sample blocks"));
        let name = format!("gammatone/{channels}-{key}-{seconds}s");
        let label = format!("Gammatone, {channels} channels, {seconds} s, {how}");
        Case::new(name, label, move |inputs| filter(inputs, channels, seconds, block))
            .against("`sosfilt`", 1e-5)
            .target(20.0)
    };
    whole.into_iter().chain(in_blocks).map(case).collect()
}

/// Both sides keep their output array from run to run, and are checked on its last samples.
fn filter(
    inputs: &mut Inputs,
    channels: usize,
    seconds: f64,
    block: Option<usize>,
) -> Result<Work> {
    let samples = ((seconds * f64::from(RATE)) as usize).next_multiple_of(BLOCK);
    let signal = white_noise(samples, RATE, Seed(1)).samples;
    let mut bank = Filterbank::new(RATE.into(), 50.0..=20_000.0, channels)?;
    let block = block.unwrap_or(samples);
    inputs.array("signal", &aview1(&signal))?;
    inputs.array("centres", &aview1(bank.centres()))?;
    inputs.value("rate", RATE);
    inputs.value("block", block);
    inputs.value("checked", BLOCK);
    let mut output = vec![0.0; block * channels];
    let run = move || {
        bank.reset();
        signal.chunks(block).try_for_each(|block| bank.process(block, &mut output))?;
        Ok(output[(block - BLOCK) * channels..].to_vec())
    };
    Ok(Work::new(run, Ok))
}
