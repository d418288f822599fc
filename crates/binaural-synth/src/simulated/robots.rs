//! Listeners without pinnae: two microphones on a ball, or in the open. Lengths are in metres.

use super::responses::{self, Echo, ONSET};
use crate::SPEED_OF_SOUND;
use binaural_core::{Direction, Error, Grid, Head, Rng, Seed};
use rand::RngExt;
use rustfft::num_complex::{Complex32, Complex64};
use std::f64::consts::TAU;

/// `count` robots' heads, named `robot_01` and so on, with a response from each direction of `grid`.
///
/// Five in six are rigid balls, 11 to 22 cm across, and the rest are two bare microphones. Most have a
/// few parts nearby that reflect. They tell the lateral angle, and next to nothing of the polar angle.
/// A robot depends only on `seed` and its number.
///
/// # Errors
/// If the sample rate is outside 8 to 384 kHz.
pub fn simulated_robots(
    count: usize,
    grid: &Grid,
    sample_rate: u32,
    seed: Seed,
) -> Result<Vec<Head>, Error> {
    responses::population("robot", count, grid, sample_rate, |index| {
        let rng = &mut seed.named("simulated robots").nth(index).rng();
        let robot = Robot::draw(index % 6 != 5, sample_rate, rng);
        move |source: Direction| {
            let [left, right] = [source, source.mirrored()].map(|source| robot.left_ear(source));
            left.zip(right).map(Into::into).collect()
        }
    })
}

/// The left half of a symmetric robot.
struct Robot {
    radius: f64,
    microphone: Direction,
    sample_rate: u32,
    /// For each frequency, the [`series`] of the ball if there is one.
    ball: Option<Vec<Vec<Complex64>>>,
    /// The way from the microphone to each part that reflects, its length, and the echo's gain.
    reflectors: Vec<(Direction, f64, f32)>,
}

impl Robot {
    fn draw(is_ball: bool, sample_rate: u32, rng: &mut Rng) -> Self {
        let radius = rng.random_range(if is_ball { 0.055..0.11 } else { 0.07..0.13 });
        let offset = if is_ball && rng.random() { rng.random_range(0.0..1.0) } else { 0.0 };
        let [azimuth, elevation] = [-8.0..15.0, -15.0..10.0].map(|all| rng.random_range(all));
        let reflectors = (0..rng.random_range(0..4)).map(|_| {
            let [azimuth, elevation] = [0.0..360.0, -80.0..50.0].map(|all| rng.random_range(all));
            let way = Direction::from_azimuth_elevation(azimuth, elevation);
            (way, rng.random_range(0.01..0.25), rng.random_range(-0.1..0.3))
        });
        let series = |frequency| series(TAU * f64::from(frequency) * radius / SPEED_OF_SOUND);
        Self {
            radius,
            microphone: Direction::from_azimuth_elevation(
                90.0 + offset * azimuth,
                offset * elevation,
            ),
            sample_rate,
            ball: is_ball.then(|| responses::frequencies(sample_rate).map(series).collect()),
            reflectors: reflectors.collect(),
        }
    }

    /// The gain at each frequency.
    fn left_ear(&self, source: Direction) -> impl Iterator<Item = Complex32> {
        let cosine = self.microphone.cosine_to(source);
        let seconds = |metres: f64| (metres / SPEED_OF_SOUND) as f32;
        responses::frequencies(self.sample_rate).enumerate().map(move |(bin, frequency)| {
            let direct = match &self.ball {
                Some(ball) => pressure(&ball[bin], cosine),
                None => Echo { gain: 1.0, delay: seconds(-self.radius * cosine) }.gain(frequency),
            };
            let echo = |&(way, length, gain): &(Direction, f64, f32)| {
                Echo { gain, delay: seconds(length * (1.0 - way.cosine_to(source))) }
                    .gain(frequency)
            };
            let echoes: Complex32 = self.reflectors.iter().map(echo).sum();
            direct * (1.0 + echoes) * Echo { gain: 1.0, delay: ONSET }.gain(frequency)
        })
    }
}

/// Rayleigh's solution for a plane wave on a rigid ball whose circumference is `x` wavelengths: the
/// weight iᵐ⁻¹ (2m + 1) / (x² h′ₘ(x)) of each Legendre polynomial, where hₘ = jₘ - i yₘ.
fn series(x: f64) -> Vec<Complex64> {
    if x == 0.0 {
        return vec![Complex64::ONE];
    }
    let mut previous = Complex64::from_polar(1.0 / x, -x);
    let mut hankel = Complex64::I * previous;
    let term = |m: i32| {
        let order = f64::from(m);
        let slope = previous - (order + 1.0) / x * hankel;
        (previous, hankel) = (hankel, (2.0 * order + 1.0) / x * hankel - previous);
        Complex64::I.powi(m - 1) * (2.0 * order + 1.0) / (x * x * slope)
    };
    (0..(x + 6.0 * x.cbrt()) as i32 + 4).map(term).collect()
}

/// The pressure on a ball, where the angle from the source has this cosine.
fn pressure(series: &[Complex64], cosine: f64) -> Complex32 {
    let (mut previous, mut legendre, mut sum) = (0.0, 1.0, Complex64::ZERO);
    for (order, weight) in (0..).map(f64::from).zip(series) {
        sum += weight * legendre;
        let next = ((2.0 * order + 1.0) * cosine * legendre - order * previous) / (order + 1.0);
        (previous, legendre) = (legendre, next);
    }
    Complex32::new(sum.re as f32, sum.im as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pressure_on_a_ball_is_scipys() {
        // From `scripts/synth_reference.py`.
        let expected = [
            (0.1, 1.0, 0.9895, 0.1502),
            (1.0, -0.5, 0.6806, -0.5660),
            (5.0, 0.3, -0.1658, 1.5041),
            (30.0, 1.0, 0.3729, -1.9596),
            (30.0, -1.0, -0.3062, 0.6106),
        ];
        for (x, cosine, real, imaginary) in expected {
            let found = pressure(&series(x), cosine);
            assert!((found - Complex32::new(real, imaginary)).norm() < 1e-3, "{found} at {x}");
        }
    }
}
