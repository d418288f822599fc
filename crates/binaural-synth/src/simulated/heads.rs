//! A structural model of a listener, after Brown and Duda: a spherical head, a reflection from the
//! shoulder, and pinnae that resonate, reflect and shade. Lengths are in metres, frequencies in hertz.

use super::responses::{self, Echo, ONSET};
use crate::SPEED_OF_SOUND;
use binaural_core::{Direction, Error, Grid, Head, Orientation, Rng, Seed};
use rand::RngExt;
use rand_distr::StandardNormal;
use rustfft::num_complex::Complex32;
use std::f32::consts::{FRAC_PI_2, PI};

const C: f32 = SPEED_OF_SOUND as f32;

/// `count` listeners, named `simulated_01` and so on, with a response from each direction of `grid`.
///
/// They differ in the size of head, neck and pinnae, in where the ears sit and how they are angled, and
/// in how straight they face. A listener depends only on `seed` and its number, so it is the same on
/// every grid and at every sample rate.
///
/// # Errors
/// If the sample rate is outside 8 to 384 kHz.
pub fn simulated_heads(
    count: usize,
    grid: &Grid,
    sample_rate: u32,
    seed: Seed,
) -> Result<Vec<Head>, Error> {
    responses::population("simulated", count, grid, sample_rate, |index| {
        let listener = Listener::draw(&mut seed.named("simulated heads").nth(index).rng());
        move |direction| listener.gains(direction, sample_rate)
    })
}

/// A normal number, held within 2.5 standard deviations so that no anatomy is absurd.
fn vary(rng: &mut Rng, mean: f64, deviation: f64) -> f64 {
    mean + deviation * rng.sample::<f64, _>(StandardNormal).clamp(-2.5, 2.5)
}

struct Listener {
    /// Nobody sits quite straight while being measured.
    posture: Orientation,
    /// The right ear is described by its mirror image.
    ears: [Ear; 2],
}

/// A left ear, and the body that it is on.
struct Ear {
    head_radius: f32,
    /// From the ear down to the shoulder.
    neck: f32,
    /// Where on the head the ear is.
    position: Direction,
    /// How the pinna is flared and tilted.
    pinna: Orientation,
    /// The pinna's size, 1 on average.
    scale: f32,
}

impl Listener {
    fn draw(rng: &mut Rng) -> Self {
        let head_radius = vary(rng, 0.0875, 0.006) as f32;
        let neck = vary(rng, 0.15, 0.02) as f32;
        let (azimuth, elevation) = (vary(rng, 95.0, 3.5), vary(rng, -8.0, 4.0));
        let (flare, tilt) = (vary(rng, -25.0, 7.0), vary(rng, 0.0, 7.0));
        let scale = vary(rng, 1.0, 0.08);
        let ears = [(); 2].map(|()| Ear {
            head_radius,
            neck,
            position: Direction::from_azimuth_elevation(
                vary(rng, azimuth, 1.5),
                vary(rng, elevation, 1.5),
            ),
            pinna: Orientation::from_yaw_pitch_roll(
                vary(rng, flare, 3.0),
                vary(rng, tilt, 3.0),
                0.0,
            ),
            scale: vary(rng, scale, 0.025) as f32,
        });
        let [yaw, pitch, roll] = [2.0, 3.0, 1.5].map(|deviation| vary(rng, 0.0, deviation));
        Self { posture: Orientation::from_yaw_pitch_roll(yaw, pitch, roll), ears }
    }

    fn gains(&self, direction: Direction, sample_rate: u32) -> Vec<[Complex32; 2]> {
        let source = self.posture.to_head(direction);
        let paths = [self.ears[0].path(source), self.ears[1].path(source.mirrored())];
        let gains = |frequency| paths.each_ref().map(|path| path.gain(frequency));
        responses::frequencies(sample_rate).map(gains).collect()
    }
}

impl Ear {
    fn path(&self, source: Direction) -> Path {
        let incidence = self.position.angle_to(source).to_radians() as f32;
        // Woodworth: straight to the near side of a sphere, and along its surface to the far side.
        let detour = if incidence < FRAC_PI_2 { -incidence.cos() } else { incidence - FRAC_PI_2 };
        // +6 dB facing the ear; -20 dB at 150°, short of the bright spot opposite it.
        let treble = 1.05 + 0.95 * (incidence * 180.0 / 150.0).cos();
        let up = source.vector()[2] as f32;
        let [ahead, outward, above] = self.pinna.to_head(source).vector().map(|c| c as f32);
        // An echo cancels the sound at the frequency whose half period is its delay.
        let notch = |depth: f32, frequency: f32, octaves: f32| Echo {
            gain: depth,
            delay: self.scale / (2.0 * frequency * octaves.exp2()),
        };
        Path {
            delay: ONSET + detour * self.head_radius / C,
            shadows: [
                Shelf { corner: C / (PI * self.head_radius), treble },
                // The pinna gathers sound from ahead and shades it from behind.
                Shelf { corner: 3000.0 / self.scale, treble: (1.1 * ahead - 0.3).exp2() },
                // The torso shades sound from well below.
                Shelf { corner: 1200.0, treble: 1.0 - 0.6 * up.min(0.0).powi(4) },
            ],
            shoulder: Echo { gain: 0.2 * (1.0 + up), delay: self.neck * (1.0 + up) / C },
            concha: 4200.0 / self.scale,
            // The first notch climbs from 6 kHz below to 10 kHz above, where it fades.
            pinna: [
                notch(0.65 - 0.25 * above, 7600.0, 0.5 * above - 0.12 * ahead + 0.08 * outward),
                notch(0.3, 11_500.0, 0.2 * above + 0.22 * ahead),
            ],
        }
    }
}

/// The way from one direction to one eardrum.
struct Path {
    delay: f32,
    shadows: [Shelf; 3],
    shoulder: Echo,
    /// The resonance of the pinna's bowl.
    concha: f32,
    pinna: [Echo; 2],
}

impl Path {
    fn gain(&self, frequency: f32) -> Complex32 {
        // A shoulder scatters short waves away, and a pinna is too small to reflect long ones.
        let shoulder = Shelf { corner: 2500.0, treble: 0.0 }.gain(frequency);
        let pinna = 1.0 - Shelf { corner: 1500.0, treble: 0.0 }.gain(frequency);
        // A peak of 10 dB with a quality factor of 2.
        let x = frequency / self.concha;
        let concha = Complex32::new(1.0 - x * x, 1.6 * x) / Complex32::new(1.0 - x * x, 0.5 * x);
        Echo { gain: 1.0, delay: self.delay }.gain(frequency)
            * self.shadows.iter().map(|shelf| shelf.gain(frequency)).product::<Complex32>()
            * (1.0 + shoulder * self.shoulder.gain(frequency))
            * (1.0 + pinna * self.pinna[0].gain(frequency))
            * (1.0 + pinna * self.pinna[1].gain(frequency))
            * concha
    }
}

/// A first-order filter with a gain of 1 below `corner` and of `treble` above it.
struct Shelf {
    corner: f32,
    treble: f32,
}

impl Shelf {
    fn gain(&self, frequency: f32) -> Complex32 {
        Complex32::new(self.corner, self.treble * frequency)
            / Complex32::new(self.corner, frequency)
    }
}
