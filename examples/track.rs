//! Tracks two simulated talkers block by block, as a live stream would be: one walks past the head
//! from right to left, and the other stands to the right and pauses.
//!
//! `cargo run --release --example track [OUT.svg]`

use anyhow::Result;
use binloc::{
    Direction, Grid, Localizer, Mono, Seed, Stereo, Tracked, Tracker,
    eval::{Plot, TrackPlot},
    synth,
};
use std::{env, fs, path::PathBuf};

const RATE: u32 = 48_000;
/// The samples that a sound card might deliver at once.
const BLOCK: usize = 512;
const SENTENCES: usize = 6;

fn main() -> Result<()> {
    let ears = scene()?;
    let mut tracker = Tracker::new(&Localizer::pretrained()?.front(true), RATE)?;
    let mut plot = TrackPlot::new("One talker walks past; another stands still and pauses");
    let mut next_line = 1.0;
    for (left, right) in ears.left().chunks(BLOCK).zip(ears.right().chunks(BLOCK)) {
        tracker.push(left, right, |update| {
            plot.push(update.time, update.sources.iter().map(|one| (one.id, one.source.direction)));
            if update.time >= next_line {
                next_line += 1.0;
                for Tracked { id, source, .. } in update.sources {
                    let (direction, radius) = (source.direction, source.radius90);
                    println!(
                        "{:5.1} s  source {id}: {direction}, within {radius:.0}°",
                        update.time
                    );
                }
            }
        })?;
    }

    let path = env::args_os().nth(1).map_or(env::temp_dir().join("track.svg"), PathBuf::from);
    fs::write(&path, plot.to_svg())?;
    println!("Wrote {}", path.display());
    Ok(())
}

/// What a simulated head hears of the two talkers.
fn scene() -> Result<Stereo> {
    let head = &synth::simulated_heads(2, &Grid::sphere(800), RATE, Seed(1))?[1];
    let clips = synth::simulated_speech(2, SENTENCES, RATE, Seed(1))?;
    let talk = |voice: usize, speaks: fn(usize) -> bool| {
        let sentences = clips[voice * SENTENCES..][..SENTENCES].iter().enumerate();
        let samples = sentences.flat_map(|(number, clip)| {
            clip.sound.samples.iter().map(move |&sample| if speaks(number) { sample } else { 0.0 })
        });
        Mono { samples: samples.collect(), sample_rate: RATE }
    };
    let path = |seconds: f64| Direction::from_azimuth_elevation(-20.0 + 7.0 * seconds, 0.0);
    let walking = synth::render_moving(&talk(0, |_| true), head, path)?;
    let place = Direction::from_azimuth_elevation(-50.0, 0.0);
    let standing = synth::render(&talk(1, |number| number % 3 != 0), head, place)?;
    Ok(synth::mix(&[walking, standing])?)
}
