//! Rendering: one source to many directions, and through a room's response.

use crate::harness::{Case, Inputs, Work};
use anyhow::Result;
use binloc::{
    Grid, Mono, Seed, Stereo,
    synth::{self, DiffuseField, Renderer, Room},
};
use ndarray::{Axis, aview1, stack};

const RATE: u32 = 44_100;
/// The length of a sentence.
const SECONDS: f64 = 2.5;
/// The distance between the samples that are checked.
const STRIDE: usize = 4001;

pub(crate) fn cases() -> Vec<Case> {
    let directions = [Grid::cipic_horizon(), Grid::cipic_frontal()].map(|grid| {
        let label = format!("Rendering {SECONDS} s to {} directions", grid.len());
        Case::new(format!("render/{}", grid.len()), label, move |inputs| {
            to_directions(inputs, &grid)
        })
    });
    let rooms = [SECONDS, 60.0].map(|seconds| {
        let label = format!("Rendering {seconds} s through a one-second room response");
        Case::new(format!("render/room-{seconds}s"), label, move |inputs| in_room(inputs, seconds))
    });
    directions
        .into_iter()
        .chain(rooms)
        .map(|case| case.against("`oaconvolve`", 1e-4).target(3.0))
        .collect()
}

fn source(inputs: &mut Inputs, seconds: f64) -> Result<Mono> {
    let source = synth::white_noise((seconds * f64::from(RATE)) as usize, RATE, Seed(1));
    inputs.array("source", &aview1(&source.samples))?;
    inputs.value("stride", STRIDE);
    Ok(source)
}

fn checked(ears: &Stereo) -> impl Iterator<Item = f32> {
    ears.ears().into_iter().flat_map(|ear| ear.iter().copied().step_by(STRIDE))
}

/// Transforming the responses and the source is timed too.
fn to_directions(inputs: &mut Inputs, grid: &Grid) -> Result<Work> {
    let head = synth::simulated_heads(1, grid, RATE, Seed(1))?.remove(0);
    let source = source(inputs, SECONDS)?;
    inputs.array("responses", &head.responses())?;
    let run = move || {
        let renderer = Renderer::new(&head);
        let source = renderer.transform(&source)?;
        let mut ears = renderer.render(&source, 0)?;
        let mut numbers: Vec<f32> = checked(&ears).collect();
        for direction in 1..head.directions().len() {
            renderer.render_into(&source, direction, &mut ears)?;
            numbers.extend(checked(&ears));
        }
        Ok(numbers)
    };
    Ok(Work::new(run, Ok))
}

fn in_room(inputs: &mut Inputs, seconds: f64) -> Result<Work> {
    let head = synth::simulated_heads(1, &Grid::sphere(200), RATE, Seed(1))?.remove(0);
    let room = Room { rt60: 1.0, ..Room::random(Seed(1)) };
    let response = room.response(&DiffuseField::new(&head), head.directions()[100], 1.0)?;
    let source = source(inputs, seconds)?;
    let ears = stack(Axis(0), &response.ears().map(aview1))?;
    inputs.array("responses", &ears.insert_axis(Axis(0)))?;
    Ok(Work::new(
        move || Ok(synth::convolve(&source, &response)?),
        |ears| Ok(checked(&ears).collect()),
    ))
}
