//! Locates the sounds in the file that is named, or else in a simulated recording.

use binloc::{Direction, Error, Grid, Localizer, Seed, Stereo, audio, synth};
use std::env;

/// A simulated talker, as a simulated head hears them from azimuth 40°.
fn simulated_recording() -> Result<Stereo, Error> {
    let (talker, rate, seed) = (Direction::from_azimuth_elevation(40.0, 0.0), 44_100, Seed(1));
    let heads = synth::simulated_heads(2, &Grid::new([talker])?, rate, seed)?;
    let speech = synth::simulated_speech(1, 1, rate, seed)?;
    println!("A simulated talker is at {talker}.");
    Ok(synth::render(&speech[0].sound, &heads[1], talker)?)
}

fn main() -> Result<(), Error> {
    let recording = match env::args_os().nth(1) {
        Some(file) => audio::read_stereo(file)?,
        None => simulated_recording()?,
    };
    let sources = Localizer::pretrained()?.front(true).locate(&recording)?;
    println!("Sources found in front: {}", sources.len());
    for source in sources {
        println!("  {}, within {:.0}° nine times in ten", source.direction, source.radius90);
    }
    Ok(())
}
