//! From the network's distributions, and a prior, to one direction and its radius.

use super::{
    Question,
    outputs::{POLAR_STEPS, polar_angle},
    reading::{POLAR, Reading},
};
use binaural_core::{Direction, Error, Grid, Posterior};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use std::sync::LazyLock;

/// Lateral angles are sampled at this many nodes, densely near the reading and out to the far side.
const NODES: usize = 33;

static SPHERE: LazyLock<Grid> = LazyLock::new(|| Grid::sphere(10_000));

/// A probability for each lateral node and polar step.
pub(super) struct Belief {
    laterals: [f32; NODES],
    weights: [[f32; POLAR_STEPS]; NODES],
    spread: f32,
}

impl Belief {
    /// A settled reading, times the prior in `question`. It does not allocate.
    pub(super) fn new(reading: &Reading, question: Question<'_>) -> Result<Self, Error> {
        let scale = reading.spread / 2.0;
        let growth = (180.0 / scale).asinh() / (NODES / 2) as f32;
        let mut belief = Self {
            laterals: [0.0; NODES],
            weights: [[0.0; POLAR_STEPS]; NODES],
            spread: reading.spread,
        };
        for (node, row) in belief.weights.iter_mut().enumerate() {
            let position = growth * (node as f32 - (NODES / 2) as f32);
            let lateral = reading.lateral + scale * position.sinh();
            let mass = reading.lateral_density(lateral) * position.cosh();
            belief.laterals[node] = lateral.clamp(-90.0, 90.0);
            *row = reading.polar.map(|probability| probability * mass);
            if question.prior.is_some() {
                for (step, weight) in row.iter_mut().enumerate() {
                    *weight *= question.weight(direction(belief.laterals[node], step as f32))?;
                }
            }
        }
        let total: f32 = belief.weights.iter().map(mass).sum();
        if !total.is_normal() {
            return Err(Question::nowhere());
        }
        belief.weights.as_flattened_mut().iter_mut().for_each(|weight| *weight *= total.recip());
        Ok(belief)
    }

    /// The direction with the least expected error, and the angle around it that holds 90 %.
    pub(super) fn answer(&self, question: Question<'_>) -> (Direction, f64) {
        let lateral = self.median_lateral();
        let mut step = dispatch!(Level::new(), simd => best_step(simd, self, lateral));
        if question.front {
            step = step.clamp(-0.5, (POLAR_STEPS / 2) as f32 - 0.5);
        }
        let mut best = direction(lateral, step);
        if question.prior.is_some_and(|prior| prior(best) == 0.0) {
            best = self.heaviest();
        }
        (best, dispatch!(Level::new(), simd => radius90(simd, self, best)))
    }

    fn median_lateral(&self) -> f32 {
        let mut below = 0.0;
        for (node, row) in self.weights.iter().enumerate() {
            let mass = mass(row);
            if below + mass >= 0.5 {
                let [from, to] = [node.saturating_sub(1), (node + 1).min(NODES - 1)];
                let half_width = (self.laterals[to] - self.laterals[from]) / 4.0;
                let lateral = self.laterals[node] + half_width * (2.0 * (0.5 - below) / mass - 1.0);
                return lateral.clamp(-90.0, 90.0);
            }
            below += mass;
        }
        self.laterals[NODES / 2]
    }

    fn heaviest(&self) -> Direction {
        let cells = self.weights.as_flattened().iter().enumerate();
        let cell = cells.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(cell, _)| cell);
        direction(self.laterals[cell / POLAR_STEPS], (cell % POLAR_STEPS) as f32)
    }
}

/// The reading, times the prior in `question`, on an even grid about 2° apart.
pub(super) fn posterior(reading: &Reading, question: Question<'_>) -> Result<Posterior, Error> {
    let reading = reading.settled(question);
    let weight =
        |&direction: &Direction| Ok(question.weight(direction)? * density(&reading, direction));
    Posterior::new(SPHERE.clone(), SPHERE.iter().map(weight).collect::<Result<_, Error>>()?)
}

/// The reading's probability per solid angle, up to a factor.
fn density(reading: &Reading, direction: Direction) -> f32 {
    let step = (direction.polar() + 90.0) / 360.0 * POLAR_STEPS as f64;
    let lateral = direction.lateral() as f32;
    // The cones of equal lateral angle shrink towards the ears.
    let circumference = lateral.to_radians().cos().max(0.03);
    reading.polar[step as usize % POLAR_STEPS] * reading.lateral_density(lateral) / circumference
}

fn direction(lateral: f32, step: f32) -> Direction {
    Direction::from_lateral_polar(lateral.into(), polar_angle(step).into())
}

/// The sum of the weights whose key is at least `least`, added in lanes so that it vectorises.
#[inline(always)]
fn sum_from(weights: &[f32; POLAR_STEPS], keys: &[f32; POLAR_STEPS], least: f32) -> [f32; 8] {
    let mut lanes = [0.0; 8];
    for (weights, keys) in weights.as_chunks::<8>().0.iter().zip(keys.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += f32::from_bits(
                weights[lane].to_bits() & 0u32.wrapping_sub(u32::from(keys[lane] >= least)),
            );
        }
    }
    lanes
}

fn mass(row: &[f32; POLAR_STEPS]) -> f32 {
    sum_from(row, row, 0.0).iter().sum()
}

/// The step, with its fraction, that has the least expected distance to the source.
///
/// Distance is the chord and not the arc. It grows ever more slowly towards the far side, so that a
/// doubt between front and back ends on one of them and not overhead.
#[simd]
fn best_step<S: Simd>(_: S, belief: &Belief, lateral: f32) -> f32 {
    let mut masses = [0.0; POLAR_STEPS];
    for row in &belief.weights {
        masses.iter_mut().zip(row).for_each(|(mass, weight)| *mass += weight);
    }
    let (radius, blur) = (lateral.to_radians().cos().max(0.05), belief.spread.to_radians());
    let [sines, cosines] = &*POLAR;
    let mut chords = [0.0; 2 * POLAR_STEPS];
    for (offset, chord) in chords.iter_mut().enumerate() {
        let step = offset % POLAR_STEPS;
        let cosine = cosines[0] * cosines[step] + sines[0] * sines[step];
        *chord = (radius * radius * (2.0 - 2.0 * cosine).max(0.0) + blur * blur).sqrt();
    }
    let mut costs = [0.0; POLAR_STEPS];
    for (step, mass) in masses.iter().enumerate() {
        let chords = &chords[POLAR_STEPS - step..];
        costs.iter_mut().zip(chords).for_each(|(cost, chord)| *cost += mass * chord);
    }
    let allowed = (0..POLAR_STEPS).filter(|&step| masses[step] > 0.0);
    let best = allowed.min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
    let [before, least, after] = [POLAR_STEPS - 1, 0, 1].map(|d| costs[(best + d) % POLAR_STEPS]);
    let offset = 0.5 * (before - after) / (before + after - 2.0 * least).max(1e-12);
    best as f32 + offset.clamp(-0.5, 0.5)
}

/// Bisects for the angle around `centre` that holds 90 % of the belief.
#[simd]
fn radius90<S: Simd>(_: S, belief: &Belief, centre: Direction) -> f64 {
    let [x, y, z] = centre.vector().map(|component| component as f32);
    let [sines, cosines] = &*POLAR;
    let mut along = [0.0; POLAR_STEPS];
    (0..POLAR_STEPS).for_each(|step| along[step] = x * cosines[step] + z * sines[step]);
    let nodes = belief.laterals.map(|lateral| lateral.to_radians().sin_cos());
    let (mut inner, mut outer) = (0.0, std::f32::consts::PI);
    for _ in 0..11 {
        let middle = (inner + outer) / 2.0;
        let (least, mut held) = (middle.cos(), [0.0; 8]);
        for (row, (sin, cos)) in belief.weights.iter().zip(nodes) {
            let lanes = sum_from(row, &along, (least - sin * y) / cos.max(1e-6));
            held.iter_mut().zip(lanes).for_each(|(held, lane)| *held += lane);
        }
        (inner, outer) =
            if held.iter().sum::<f32>() < 0.9 { (middle, outer) } else { (inner, middle) };
    }
    outer.to_degrees().min(180.0).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A source 30° to the left: behind with probability 0.6, else ahead.
    fn reading() -> Reading {
        let bump =
            |step: usize, centre: f32| (-(polar_angle(step as f32) - centre).powi(2) / 50.0).exp();
        let polar =
            std::array::from_fn(|step| 0.4 * bump(step, 10.0) + 0.6 * bump(step, 170.0) + 1e-12);
        Reading { polar, lateral: 30.0, spread: 2.0, lean: [0.0; 2], is_present: true }
    }

    fn answer(question: Question<'_>) -> (Direction, f64) {
        Belief::new(&reading().settled(question), question).unwrap().answer(question)
    }

    #[test]
    fn a_doubt_between_front_and_back_picks_one_and_widens_the_radius() {
        let (direction, radius) = answer(Question::default());
        assert!(
            direction.angle_to(Direction::from_lateral_polar(30.0, 170.0)) < 2.0,
            "{direction}"
        );
        assert!(radius > 110.0);
    }

    #[test]
    fn the_radius_matches_that_of_the_whole_posterior() {
        let question = Question { front: true, ..Question::default() };
        let (direction, radius) = answer(question);
        assert!(direction.angle_to(Direction::from_lateral_polar(30.0, 10.0)) < 0.5, "{direction}");
        let naive = posterior(&reading(), question).unwrap().radius(direction, 0.9);
        assert!((radius - naive).abs() < 1.0, "{radius} against {naive}");
    }

    #[test]
    fn the_answer_obeys_any_prior() {
        let on_the_right = |d: Direction| f32::from(d.lateral() < -10.0);
        let (direction, _) = answer(Question { prior: Some(&on_the_right), ..Question::default() });
        assert!(direction.lateral() < -10.0);
        let nowhere = Question { prior: Some(&|_| 0.0), ..Question::default() };
        assert!(Belief::new(&reading(), nowhere).is_err());
    }
}
