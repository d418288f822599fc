//! The pretrained model on a recording and on a stream.

use crate::harness::{Binloc, Case, Inputs, Work};
use anyhow::{Context, Result};
use binloc::{
    Direction, Grid, Localizer, Seed, Source, Stereo, Tracker,
    audio::{StereoOptions, write_wav},
    synth,
};
use serde_json::Value;
use std::{ffi::OsStr, iter};

const RATE: u32 = 44_100;
/// As an audio callback might bring them.
const BLOCK: usize = 512;
const FILES: usize = 100;
const RECORDING: &str = "ears.wav";
/// In degrees. The peer's answer, which is not timed, is that of a spherical head.
const TOLERANCE: f32 = 10.0;

type Prepare = fn(&mut Inputs, usize) -> Result<Work>;

pub(crate) fn cases() -> Vec<Case> {
    let entry_points: [(&str, &str, Prepare, [usize; 2], f64); 4] = [
        ("locate", "`Localizer::locate`", locate, [2, 60], 1.0),
        ("command", "`binloc locate`", |i, s| command(i, s, "locate", 1), [2, 60], 1.0),
        ("track", "`Tracker`, 512-sample blocks", track, [2, 60], 1.0 / 3.0),
        ("track-command", "`binloc track`", |i, s| command(i, s, "track", 1), [2, 60], 1.0 / 3.0),
    ];
    let mut cases = Vec::new();
    for (name, label, prepare, lengths, target) in entry_points {
        for seconds in lengths {
            let (name, label) =
                (format!("locate/{name}-{seconds}s"), format!("{label}, {seconds} s"));
            let case = Case::new(name, label, move |inputs| prepare(inputs, seconds));
            cases.push(case.against("`stft` alone", TOLERANCE).target(target));
        }
    }
    let batch = |inputs: &mut Inputs| command(inputs, 10, "locate", FILES);
    let label = format!("`binloc locate`, {FILES} files of 10 s");
    cases.push(Case::new("locate/threads", label, batch).target(1.8));
    let label = "`Localizer::locate_file`, 1 minute and 10";
    cases.push(Case::new("locate/growth", label, locate_file).tenfold(1.0).target(10.0));
    cases
}

/// Sentences over and over from 30° to the left of a simulated head, with noise 30 dB below them.
fn record(inputs: &Inputs, seconds: usize) -> Result<Stereo> {
    let head = &synth::simulated_heads(1, &Grid::cipic_horizon(), RATE, Seed(1))?[0];
    let clips = synth::simulated_speech(1, 8, RATE, Seed(1))?;
    let mut sound = clips[0].sound.clone();
    let speech = clips.iter().flat_map(|clip| &clip.sound.samples).cycle();
    sound.samples = speech.take(seconds * RATE as usize).copied().collect();
    let mut ears = synth::render(&sound, head, Direction::from_azimuth_elevation(30.0, 0.0))?;
    synth::add_noise(&mut ears, 30.0, Seed(2))?;
    write_wav(inputs.path(RECORDING), &ears.ears(), RATE)?;
    Ok(ears)
}

fn lateral_angle(sources: Vec<Source>) -> Result<Vec<f32>> {
    Ok(vec![sources.first().context("no source")?.direction.lateral() as f32])
}

fn locate(inputs: &mut Inputs, seconds: usize) -> Result<Work> {
    let (localizer, ears) = (Localizer::pretrained()?, record(inputs, seconds)?);
    Ok(Work::new(move || Ok(localizer.locate(&ears)?), lateral_angle))
}

fn locate_file(inputs: &mut Inputs) -> Result<Work> {
    record(inputs, 60 * inputs.scale)?;
    let (localizer, path) = (Localizer::pretrained()?, inputs.path(RECORDING));
    Ok(Work::new(
        move || Ok(localizer.locate_file(&path, StereoOptions::default())?),
        lateral_angle,
    ))
}

fn track(inputs: &mut Inputs, seconds: usize) -> Result<Work> {
    let (localizer, ears) = (Localizer::pretrained()?, record(inputs, seconds)?);
    let run = move || {
        let (mut tracker, mut latest) = (Tracker::new(&localizer, RATE)?, None);
        for (left, right) in ears.left().chunks(BLOCK).zip(ears.right().chunks(BLOCK)) {
            tracker.push(left, right, |update| {
                latest = update.sources.first().map(|tracked| tracked.source).or(latest);
            })?;
        }
        Ok(latest.into_iter().collect())
    };
    Ok(Work::new(run, lateral_angle))
}

/// Gives the command the same recording `files` times, and checks its last answer.
fn command(inputs: &mut Inputs, seconds: usize, name: &'static str, files: usize) -> Result<Work> {
    record(inputs, seconds)?;
    inputs.value("through_files", true);
    let (binloc, path) = (Binloc::find()?, inputs.path(RECORDING));
    let run = move || {
        let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&name, &"--json"];
        arguments.extend(iter::repeat_n(&path as &dyn AsRef<OsStr>, files));
        binloc.run(&arguments)
    };
    Ok(Work::new(run, |lines| {
        let answers = lines.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
        let last = answers.iter().rev().find_map(|answer| answer["sources"][0]["lateral"].as_f64());
        Ok(vec![last.context("no source")? as f32])
    }))
}
