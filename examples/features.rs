//! Extracts binaural features from a whole signal and from a stream, and saves some for NumPy.
//!
//! `cargo run --release --example features [OUT.npy]`

use anyhow::Result;
use binaural_features::{FeatureExtractor, Features, Mode};
use binloc::{Direction, Grid, Seed, synth};
use std::{env, path::PathBuf};

const RATE: u32 = 44_100;

fn main() -> Result<()> {
    // A simulated talker, 30° to the left of a simulated head.
    let heads = synth::simulated_heads(1, &Grid::cipic_horizon(), RATE, Seed(1))?;
    let speech = synth::simulated_speech(1, 1, RATE, Seed(1))?;
    let direction = Direction::from_azimuth_elevation(30.0, 0.0);
    let ears = synth::render(&speech[0].sound, &heads[0], direction)?;

    for (name, features) in [
        ("CCF and ILD", Features::wang2020()),
        ("CCF, ILD and GTCC", Features::odwyer2022(Mode::Time)),
        ("CCF and ILD per band", Features::ma2017()),
        ("ILD and IPD per bin", Features::wu2019()),
    ] {
        let (rows, columns) = features.extractor(RATE)?.extract(&ears)?.dim();
        println!("{name}: {rows} x {columns}");
    }

    // As in an audio callback. The last value of GCC-PHAT is the interaural time difference.
    let mut stream = Features::gcc_phat().extractor(RATE)?.stream();
    let mut itd = 0.0;
    for (left, right) in ears.left().chunks(256).zip(ears.right().chunks(256)) {
        stream.push(left, right, |mean_so_far| itd = mean_so_far[mean_so_far.len() - 1])?;
    }
    println!("The left ear leads by {itd:.3} ms");

    let path = env::args_os().nth(1).map_or(env::temp_dir().join("features.npy"), PathBuf::from);
    ndarray_npy::write_npy(&path, &Features::wang2020().extractor(RATE)?.extract(&ears)?)?;
    println!("Wrote each frame's CCF and ILD to {}", path.display());
    Ok(())
}
