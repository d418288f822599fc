//! Draws the cochleagram of a simulated sentence.
//!
//! `cargo run --release --example cochleagram [OUT.svg]`

use anyhow::Result;
use binloc::{
    Seed,
    eval::{HeatMap, Plot},
    synth,
};
use gammatone::{Cochleagram, Filterbank, Mode};
use ndarray::s;
use std::{env, fs, path::PathBuf};

const RATE: u32 = 16_000;
const FRAME: usize = 320;
const HOP: usize = 160;

fn main() -> Result<()> {
    let sentence = &synth::simulated_speech(1, 1, RATE, Seed(1))?[0].sound;
    let bank = Filterbank::new(RATE.into(), 50.0..=7500.0, 64)?;
    let levels = Cochleagram::new(&bank, FRAME, HOP, Mode::Rms)?.compute(&sentence.samples);

    // Time runs to the right, and frequency upwards.
    let decibels =
        levels.t().slice(s![..;-1, ..]).mapv(|level| 20.0 * f64::from(level).max(1e-5).log10());
    let seconds = |frame| (frame * HOP + FRAME / 2) as f64 / f64::from(RATE);
    let picture = HeatMap::new("Cochleagram of a simulated sentence", decibels)
        .rows("Centre frequency (Hz)", bank.centres().iter().rev().map(|hz| hz.round()))
        .columns("Time (s)", (0..levels.nrows()).map(|frame| format!("{:.2}", seconds(frame))))
        .scale("Level (dB re full scale)", -80.0, -10.0);

    let path = env::args_os().nth(1).map_or(env::temp_dir().join("cochleagram.svg"), PathBuf::from);
    fs::write(&path, picture.to_svg())?;
    println!("Wrote {}", path.display());
    Ok(())
}
