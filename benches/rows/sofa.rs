//! Reading a folder of SOFA files.

use crate::harness::{Binloc, Case, Inputs, Work};
use anyhow::{Context, Result};
use binloc::{Grid, Head, Seed, hrtf, synth};
use serde_json::Value;
use std::{fs, path::PathBuf};

const FILES: usize = 45;
/// As many as each of CIPIC's heads has.
const LARGE: usize = 1250;
/// The distance between the taps that are checked.
const STRIDE: usize = 1009;

pub(crate) fn cases() -> Vec<Case> {
    let label =
        |how: &str, directions| format!("{how} {FILES} SOFA files of {directions} directions");
    let reading = |name: &str, directions| {
        let work = move |inputs: &mut Inputs| read(inputs, directions);
        Case::new(format!("sofa/{name}"), label("Reading", directions), work)
    };
    let info = Case::new("sofa/command", label("`binloc hrtf info` on", LARGE), command);
    let against_h5py = [reading("small", 25), reading("large", LARGE), info];
    let against_h5py = against_h5py.map(|case| case.against("h5py", 1e-4).target(1.0));
    against_h5py.into_iter().chain([reading("threads", LARGE).target(1.8)]).collect()
}

fn write_folder(inputs: &Inputs, directions: usize) -> Result<PathBuf> {
    let head = synth::simulated_heads(1, &Grid::sphere(directions), 44_100, Seed(1))?.remove(0);
    let folder = inputs.path("heads");
    fs::create_dir(&folder)?;
    (0..FILES).try_for_each(|file| hrtf::write_sofa(folder.join(format!("{file}.sofa")), &head))?;
    Ok(folder)
}

fn read(inputs: &mut Inputs, directions: usize) -> Result<Work> {
    let folder = write_folder(inputs, directions)?;
    inputs.value("stride", STRIDE);
    let numbers = |head: &Head| -> Vec<f32> {
        let elevations = head.directions().iter().map(|direction| direction.elevation() as f32);
        elevations.chain(head.responses().into_iter().copied().step_by(STRIDE)).collect()
    };
    Ok(Work::new(
        move || Ok(hrtf::read_dir(&folder)?),
        move |heads| Ok(heads.iter().flat_map(numbers).collect()),
    ))
}

fn command(inputs: &mut Inputs) -> Result<Work> {
    let (binloc, folder) = (Binloc::find()?, write_folder(inputs, LARGE)?);
    Ok(Work::new(
        move || binloc.run(&[&"hrtf", &"info", &folder, &"--json"]),
        |lines| {
            let mut numbers = Vec::new();
            for line in lines.lines() {
                let head: Value = serde_json::from_str(line)?;
                for key in ["measurements", "taps", "sample_rate"] {
                    numbers.push(head[key].as_f64().context(key)? as f32);
                }
            }
            Ok(numbers)
        },
    ))
}
