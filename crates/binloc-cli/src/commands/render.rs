//! `binloc render`: a sound as a head would hear it.

use crate::{
    arguments::{Compute, Heads},
    overwriting::ensure_spared,
    print,
};
use anyhow::{Result, bail, ensure};
use binloc::{
    Direction, Head, Mono, Seed, Stereo,
    audio::{self, Resample},
    synth::{self, DiffuseField, Room},
};
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sound; several channels are averaged
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The ear signals, as 32-bit floating-point WAV at the input's sample rate
    #[arg(value_name = "OUT.wav", value_parser = PathBufValueParser::new().try_map(wav))]
    output: PathBuf,
    #[command(flatten)]
    heads: Heads,
    /// Degrees to the left
    #[arg(long, allow_negative_numbers = true, value_parser = finite)]
    azimuth: f64,
    /// Degrees up, from -90 to 90
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true, value_parser = elevation)]
    elevation: f64,
    /// Add white noise to each ear, this many decibels below the sound
    #[arg(long, value_name = "DB", allow_negative_numbers = true, value_parser = finite)]
    snr: Option<f64>,
    /// Circle the head to the left, at this many degrees a second
    #[arg(long, allow_negative_numbers = true, value_parser = finite, conflicts_with = "rt60")]
    speed: Option<f64>,
    /// Play the sound in a room, drawn from the seed, with this reverberation time
    #[arg(long, value_name = "SECONDS")]
    rt60: Option<f64>,
    /// How far away the source is in that room
    #[arg(long, value_name = "METRES", default_value_t = 1.0, requires = "rt60")]
    distance: f64,
    #[command(flatten)]
    compute: Compute,
}

fn wav(path: PathBuf) -> Result<PathBuf> {
    let is_wav = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav"));
    ensure!(is_wav, "expected a name that ends in .wav");
    Ok(path)
}

fn finite(text: &str) -> Result<f64> {
    let value: f64 = text.parse()?;
    ensure!(value.is_finite(), "expected a finite number");
    Ok(value)
}

fn elevation(text: &str) -> Result<f64> {
    let value = finite(text)?;
    ensure!(value.abs() <= 90.0, "expected -90 to 90");
    Ok(value)
}

pub(crate) fn run(args: Args) -> Result<()> {
    let seed = args.compute.start()?;
    ensure_spared([&*args.input], [&*args.output])?;
    let heads = args.heads.require()?;
    let [head] = &heads[..] else { bail!("--hrtf: expected one head, found {}", heads.len()) };
    let mut ears = hear(&args, &audio::read_mono(&args.input)?, head, seed)?;
    if let Some(snr) = args.snr {
        synth::add_noise(&mut ears, snr, seed.named("noise"))?;
    }
    audio::write_wav(&args.output, &ears.ears(), ears.sample_rate())?;
    let peak = ears.ears().into_iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak));
    if peak > 1.0 {
        print::note(format_args!(
            "note: the peak is {peak:.2}; the file keeps it, but a player may clip"
        ));
    }
    Ok(())
}

fn hear(args: &Args, source: &Mono, head: &Head, seed: Seed) -> Result<Stereo> {
    let turned =
        |degrees: f64| Direction::from_azimuth_elevation(args.azimuth + degrees, args.elevation);
    let ears = if let Some(speed) = args.speed {
        synth::render_moving(source, &head.resampled(source.sample_rate)?, |time| {
            turned(speed * time)
        })
    } else if let Some(rt60) = args.rt60 {
        let room = Room { rt60, ..Room::random(seed) };
        let response = room.response(&DiffuseField::new(head), turned(0.0), args.distance)?;
        synth::convolve(source, &audio::resample_response(&response, source.sample_rate)?)
    } else {
        synth::render(source, head, turned(0.0))
    };
    Ok(ears?)
}
