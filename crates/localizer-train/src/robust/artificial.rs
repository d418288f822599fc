//! Heads unlike any that laboratories measure.
//!
//! A network that knows only people takes a smooth head for a person who hears a sound from above,
//! where pinnae colour it least, and is sure of that.

use super::atlas::Atlas;
use binaural_core::{Error, Grid, Seed};
use binaural_synth::{simulated_heads, simulated_robots};
use rayon::prelude::*;
use std::ops::Range;

const ROBOTS: usize = 96;
const DUMMIES: usize = 48;
const SAMPLE_RATE: u32 = 48_000;
/// Where the sources around a robot mostly are. It cannot hear their elevation, so this is its guess.
const ELEVATIONS: Range<f64> = -25.0..40.0;

/// Robots without pinnae, and dummies with simple ones.
pub(super) fn atlases(seed: Seed) -> Result<Vec<Atlas>, Error> {
    let (sphere, seed) = (Grid::sphere(500), seed.named("artificial heads"));
    let belt = Grid::new(sphere.iter().copied().filter(|d| ELEVATIONS.contains(&d.elevation())))?;
    let robots = simulated_robots(ROBOTS, &belt, SAMPLE_RATE, seed)?;
    let dummies = simulated_heads(DUMMIES, &sphere, SAMPLE_RATE, seed)?;
    Ok(robots.par_iter().chain(&dummies).map(|head| Atlas::new(head).straightened()).collect())
}
