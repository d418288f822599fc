//! Rectangular rooms.

mod damping;
mod images;

use crate::{
    DiffuseField, SPEED_OF_SOUND,
    mixture::{add_scaled, silence},
};
use binaural_core::{Direction, Error, Orientation, Seed, Stereo};
use rand::RngExt;
use std::{
    f64::consts::{LN_10, PI},
    ops::RangeInclusive,
};

/// In metres. The lower limit bounds the number of image sources.
const SIDES: RangeInclusive<f64> = 1.0..=200.0;
/// In seconds.
const REVERBERATION_TIMES: RangeInclusive<f64> = 0.05..=20.0;
const TREBLE_RATIOS: RangeInclusive<f64> = 0.1..=1.0;
/// Reflections are traced one by one for this many mean free paths after the direct sound. About 40 ms
/// in a living room, it is past the time at which they merge into a diffuse field.
const TRACED_PATHS: f64 = 6.0;

/// A rectangular room with a listener in it.
///
/// Its axes start at a corner, with z up. Early reflections come from image sources, each through the
/// head's nearest response. Later ones are a [`DiffuseField`] that decays, at the level that the room's
/// volume and reverberation time imply: as loud as the direct sound at about
/// 0.057 √(volume / `rt60`) metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// Length, width and height: 1 to 200 m.
    pub size: [f64; 3],
    /// Where the middle of the head is, in metres.
    pub listener: [f64; 3],
    /// How the head is turned.
    pub orientation: Orientation,
    /// The time in which sound up to 1 kHz dies away by 60 dB: 0.05 to 20 s.
    pub rt60: f64,
    /// The reverberation time at 8 kHz as a share of `rt60`: 0.1 to 1.
    pub treble_ratio: f64,
    /// Fixes the late reverberation, which also differs from one source position to the next.
    pub seed: Seed,
}

impl Room {
    /// A room between an office and a classroom: 3 to 12 m long and wide, with an `rt60` of 0.2 to
    /// 0.9 s. The listener sits or stands at least a metre from the walls and the ceiling.
    pub fn random(seed: Seed) -> Self {
        let mut rng = seed.named("room").rng();
        let size = [3.0..12.0, 3.0..12.0, 2.8..4.5].map(|sides| rng.random_range(sides));
        let listener = [1.0..size[0] - 1.0, 1.0..size[1] - 1.0, 1.1..1.8];
        Self {
            size,
            listener: listener.map(|range| rng.random_range(range)),
            orientation: Orientation::from_yaw(rng.random_range(-180.0..180.0)),
            rt60: rng.random_range(0.2..0.9),
            treble_ratio: rng.random_range(0.4..0.9),
            seed,
        }
    }

    /// The metres from the listener to the wall, floor or ceiling in a direction seen from the head.
    pub fn reach(&self, direction: Direction) -> f64 {
        let ray = self.orientation.to_room(direction).vector();
        let to_wall = |axis: usize| {
            let behind = self.listener[axis];
            (if ray[axis] > 0.0 { self.size[axis] - behind } else { behind }) / ray[axis].abs()
        };
        (0..3).map(to_wall).fold(f64::INFINITY, f64::min)
    }

    /// The response of the room and of the field's head to a source `distance` metres away, in a
    /// direction seen from the head.
    ///
    /// It starts with the head's own response from that direction, neither delayed nor attenuated, and
    /// lasts `rt60`.
    ///
    /// # Errors
    /// If a field of the room is out of range, the listener or the source is outside it, or the head has
    /// no response from `direction`.
    pub fn response(
        &self,
        field: &DiffuseField<'_>,
        direction: Direction,
        distance: f64,
    ) -> Result<Stereo, Error> {
        self.check()?;
        let head = field.head;
        let direct = head.response_at(direction)?;
        check("distance of the source", distance, f64::MIN_POSITIVE..=self.reach(direction))?;
        let ray = self.orientation.to_room(direction).vector();
        let source = [0, 1, 2].map(|axis| self.listener[axis] + distance * ray[axis]);

        let rate = f64::from(head.sample_rate());
        let mut response = silence((self.rt60 * rate) as usize + direct.len(), head.sample_rate())?;
        let traced = (TRACED_PATHS * self.mean_free_path()).min(SPEED_OF_SOUND * self.rt60);
        let samples = |metres: f64| (metres / SPEED_OF_SOUND * rate).round() as usize;
        // Eyring: a reflection loses what the sound has to lose over one mean free path.
        let reflection = (-self.decay() * self.mean_free_path() / SPEED_OF_SOUND).exp();
        for image in images::within(self, source, distance + traced) {
            let heard_from = head.directions().nearest(self.orientation.to_head(image.direction));
            let gain = reflection.powi(image.reflections) * distance / image.distance;
            let delay = samples(image.distance - distance);
            add_scaled(&mut response, delay, head.response(heard_from), gain as f32);
        }
        let start = samples(traced).min(response.len());
        let seed = source.iter().fold(self.seed, |seed, x| seed.nth(x.to_bits() as usize));
        let mut tail = field.noise(response.len() - start, seed)?;
        self.fade(&mut tail, field.unit_scale() * distance, (distance + traced) / SPEED_OF_SOUND);
        add_scaled(&mut response, start, tail.ears(), 1.0);

        damping::damp_treble(&mut response, self.decay() * (self.treble_ratio.recip() - 1.0));
        add_scaled(&mut response, 0, direct.ears(), 1.0);
        Ok(response)
    }

    /// Gives `tail` the envelope of the reverberation from `start` seconds after the source sounded.
    ///
    /// There is one image per room volume V, so those that arrive in a second bring 4 π c / V times the
    /// energy of a source at one metre, before absorption.
    fn fade(&self, tail: &mut Stereo, scale: f64, start: f64) {
        let rate = f64::from(tail.sample_rate());
        let undamped = (4.0 * PI * SPEED_OF_SOUND / (self.volume() * rate)).sqrt();
        let mut gain = scale * undamped * (-self.decay() * start).exp();
        let step = (-self.decay() / rate).exp();
        let [left, right] = tail.ears_mut();
        for (left, right) in left.iter_mut().zip(right) {
            *left *= gain as f32;
            *right *= gain as f32;
            gain *= step;
        }
    }

    /// The amplitude falls as exp(-decay · seconds).
    fn decay(&self) -> f64 {
        3.0 * LN_10 / self.rt60
    }

    fn volume(&self) -> f64 {
        self.size.iter().product()
    }

    /// Four times the volume over the surface.
    fn mean_free_path(&self) -> f64 {
        2.0 / self.size.iter().map(|side| side.recip()).sum::<f64>()
    }

    fn check(&self) -> Result<(), Error> {
        for (side, position) in self.size.into_iter().zip(self.listener) {
            check("side of the room", side, SIDES)?;
            check("position of the listener", position, 0.0..=side)?;
        }
        if !self.orientation.is_finite() {
            return Err(Error::invalid("orientation of the listener", "finite angles", "NaN"));
        }
        check("rt60", self.rt60, REVERBERATION_TIMES)?;
        check("treble_ratio", self.treble_ratio, TREBLE_RATIOS)
    }
}

fn check(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(what, format!("{:.2} to {:.2}", range.start(), range.end()), value))
}
