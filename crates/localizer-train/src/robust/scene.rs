//! A random acoustic scene, and the summary that the analyzer would make of it.

use super::{
    atlas::Atlas,
    channel::Channel,
    dice::{CENTRES, DECIBEL, Dice, WIDTHS, per_band},
    ears::Ears,
    exposure::{Exposure, Surroundings, with_unit_power},
    field::{Field, outer},
    sources::Sources,
    transfer::Transfer,
};
use binaural_core::Direction;
use binaural_features::spatial::{BANDS, Bands, Pooled, Spectra, Summary, math};
use localizer_runtime::robust::Augmentation;

/// The share of scenes that hold noise and no source.
const EMPTY: f32 = 0.07;

/// All of a scene but the directions. It is the costly part, so several examples share one.
pub(super) struct Scene<'a> {
    atlas: &'a Atlas,
    ears: Ears,
    exposures: [Exposure; 2],
    /// The log gain of each ear for noise, and its coherence between them.
    noise_gains: [Bands; 2],
    noise_coherence: Bands,
    /// Whether each ear's noise is set by that ear's own level, as some experiments do.
    noise_follows_ears: bool,
    /// The variance that a fixed room or a finite number of noise sources leaves however long one
    /// listens, as a share of the reverberation and of the noise.
    graininess: [f32; 2],
    reflections: usize,
    /// The deviation, in seconds, of a moving source's interaural delay.
    wander: f32,
    /// The power of a weaker sound from elsewhere.
    intruder: Option<Bands>,
    /// 1 in the bands below half the sample rate, else 0.
    sampled: Bands,
    has_source: bool,
    /// Whether the source's spectrum is so steep that the window's leakage shows.
    is_tonal: bool,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub(super) fn draw(
        atlas: &'a Atlas,
        sources: &Sources,
        settings: &Augmentation,
        dice: &mut Dice,
        frames: &mut Vec<Bands>,
    ) -> Self {
        let ears = Ears::draw(atlas, settings, dice);
        let channel = Channel::draw(settings, dice);
        let coloured =
            |spectrum: &Bands| per_band!(|b| spectrum[b] + ears.colour[b] + channel.gain[b]);
        let is_tonal = dice.chance(settings.tones);
        let spectrum = match is_tonal {
            true => sources.draw_tones(dice, frames),
            false => sources.draw(!dice.chance(settings.other_sounds), dice, frames),
        };
        let mut surroundings = Surroundings::anechoic(&coloured(&spectrum));

        let has_source = !dice.chance(EMPTY);
        let in_room = has_source && dice.chance(settings.rooms);
        if in_room {
            surroundings.add_room(dice);
        }
        let noisy = !has_source || dice.chance(settings.noise);
        let diffuse = noisy && dice.chance(if in_room || !has_source { 0.65 } else { 0.25 });
        if noisy {
            let lowest = if dice.chance(0.1) { -5.0 } else { 5.0 };
            let snr = if has_source { dice.decibels(lowest..35.0) } else { 1.0 };
            let white = !diffuse && dice.chance(0.7);
            let spectrum =
                if white { channel.gain } else { coloured(&sources.draw_spectrum(dice)) };
            let unrest = if white { 0.0 } else { dice.uniform(-1.0..1.0).max(0.0) };
            surroundings.add_noise(&spectrum, snr, unrest);
        }
        // The recorder's own hiss and rounding, which no filter before it removes.
        surroundings.add_noise(&[0.0; BANDS], dice.decibels(45.0..110.0), 0.0);
        if !has_source {
            surroundings.source = [1e-14; BANDS];
        }

        let intruder = if has_source && dice.chance(settings.intruders) {
            let power = with_unit_power(&coloured(&sources.draw_spectrum(dice)));
            let level = dice.decibels(-30.0..-6.0);
            Some(per_band!(|b| power[b] * level))
        } else {
            channel.images.filter(|_| has_source)
        };
        let sensor_gains = [0, 1].map(|_| [dice.normal(0.5 * DECIBEL); BANDS]);
        let mut exposures = surroundings.expose(frames, sources, dice);
        if !has_source {
            // The gate favours the frames in which the ears' noises happen to agree.
            let luck = dice.log_uniform(1.0..4.0);
            exposures
                .iter_mut()
                .flat_map(|e| &mut e.variance)
                .for_each(|variance| *variance *= luck);
        }
        Self {
            atlas,
            exposures,
            noise_gains: if diffuse { ears.gains } else { sensor_gains },
            noise_coherence: if diffuse { ears.diffuse_coherence } else { [0.0; BANDS] },
            noise_follows_ears: noisy && has_source && !diffuse && dice.chance(0.35),
            graininess: [
                // A tone sets up a standing wave, which no averaging removes.
                dice.log_uniform(if is_tonal { 0.2..1.0 } else { 0.03..0.4 }),
                if diffuse { dice.log_uniform(0.001..0.06) } else { 0.0 },
            ],
            reflections: if in_room { dice.index(4) } else { 0 },
            wander: if dice.chance(settings.movement) {
                dice.log_uniform(3e-6..60e-6)
            } else {
                0.0
            },
            intruder,
            sampled: channel.sampled,
            has_source,
            is_tonal,
            ears,
        }
    }

    /// A direction for the source, as a cell of the sphere. In rooms most sources are at ear height.
    pub(super) fn draw_cell(&self, dice: &mut Dice) -> u32 {
        let near_horizon = dice.chance(if self.reflections > 0 { 0.35 } else { 0.05 });
        self.atlas.draw_cell(dice, near_horizon)
    }

    /// The scene with its source arriving through `transfer`, near `cell`, and the source's direction.
    #[inline(always)]
    pub(super) fn summary(
        &self,
        cell: u32,
        transfer: &Transfer,
        mirror: bool,
        dice: &mut Dice,
    ) -> (Summary, Option<Direction>) {
        let mut direct = self.ears.hear(transfer);
        if self.wander > 0.0 {
            direct.smear(self.wander);
        }
        // An onset enters the frame of the leading ear first, and so seems louder there.
        let head_start = dice.uniform(0.0..0.12) * direct.delay / 700e-6;
        let mut fields = [Field::of(&direct, 0.0), Field::of(&direct, head_start)];
        for reflection in 0..self.reflections {
            let off_floor = reflection == 0 && dice.chance(0.6);
            let (cell, lag) = if off_floor {
                (self.atlas.cell_below(cell, dice), dice.log_uniform(0.4e-3..8e-3))
            } else {
                (self.atlas.draw_cell(dice, false), dice.log_uniform(1.5e-3..25e-3))
            };
            let echo = self.ears.hear(self.atlas.at(cell));
            let (power, dullness) = (dice.decibels(-20.0..-4.0), dice.uniform(0.0..3.0));
            let power = per_band!(|b| power / (1.0 + dullness * CENTRES[b] / 8000.0));
            let during_onsets = (-lag / 15e-3).exp();
            fields[0].add_echo(&echo, &power, lag);
            fields[1].add_echo(&echo, &per_band!(|b| power[b] * during_onsets), lag);
        }
        let intruder = self
            .intruder
            .as_ref()
            .map(|power| (power, self.ears.hear(self.atlas.at(self.atlas.draw_cell(dice, false)))));
        let mut noise_gains = self.noise_gains;
        if self.noise_follows_ears {
            let imbalance = 0.5 * fields[0].level_difference(&self.exposures[0].direct);
            noise_gains = [[imbalance; BANDS], [-imbalance; BANDS]];
        }

        let room = [dice.normals(), dice.normals(), dice.normals(), dice.normals()];
        if let Some((power, arrival)) = &intruder {
            for (field, exposure) in fields.iter_mut().zip(&self.exposures) {
                field.add_unrelated(arrival, &per_band!(|b| power[b] / exposure.direct[b]));
            }
        }
        let mut pools = [
            self.pooled(&fields[0], &self.exposures[0], &noise_gains, room, dice),
            self.pooled(&fields[1], &self.exposures[1], &noise_gains, room, dice),
        ];
        let mut direction = transfer.direction;
        if mirror {
            direction = direction.mirrored();
            for Pooled { spectra, .. } in &mut pools {
                std::mem::swap(&mut spectra.left, &mut spectra.right);
                spectra.imaginary = per_band!(|b| -spectra.imaginary[b]);
            }
        }
        (Summary::new(pools), self.has_source.then_some(direction))
    }

    /// Adds the undirected sound to a field, with the errors of averaging over finitely many frames.
    ///
    /// With that sound's covariance written as A A*, the result is (h + A z)(h + A z)* + A (I + E) A*
    /// for the source's amplitudes h, a small random vector z and a small random Hermitian matrix E.
    #[inline(always)]
    fn pooled(
        &self,
        field: &Field,
        exposure: &Exposure,
        noise_gains: &[Bands; 2],
        room: [&Bands; 4],
        dice: &mut Dice,
    ) -> Pooled {
        let [z, e] =
            [0, 1].map(|_| [dice.normals(), dice.normals(), dice.normals(), dice.normals()]);
        let widths = &*WIDTHS;
        let mut spectra = Spectra::SILENT;
        for b in 0..BANDS {
            let (reverberant, noise) = (exposure.reverberant[b], exposure.noise[b]);
            let reverberant_left = reverberant * math::exp(self.ears.gains[0][b]);
            let reverberant_right = reverberant * math::exp(self.ears.gains[1][b]);
            let noise_left = noise * math::exp(noise_gains[0][b]);
            let noise_right = noise * math::exp(noise_gains[1][b]);
            let cross =
                reverberant_left.sqrt() * reverberant_right.sqrt() * self.ears.diffuse_coherence[b]
                    + noise_left.sqrt() * noise_right.sqrt() * self.noise_coherence[b];
            // A = [[a, 0], [c, d]].
            let a = (reverberant_left + noise_left).sqrt();
            let c = cross / a;
            let d = (reverberant_right + noise_right - c * c).max(0.0).sqrt();

            // Hann frames give an independent value about every 90 Hz.
            let per_bin = (90.0 / widths[b]).min(1.05);
            let room_share = reverberant / (reverberant + noise);
            let lasting = self.graininess[0] * room_share * per_bin;
            let (fixed, passing) =
                ((0.5 * lasting).sqrt(), (0.5 * exposure.entangled[b] * per_bin).sqrt());
            let z = four(|i| fixed * room[i][b] + passing * z[i][b]);
            let source = exposure.direct[b].sqrt();
            let left = [source * field.left[0][b] + a * z[0], source * field.left[1][b] + a * z[1]];
            let right = [
                source * field.right[0][b] + c * z[0] + d * z[2],
                source * field.right[1][b] + c * z[1] + d * z[3],
            ];

            let variance = exposure.variance[b] * per_bin
                + lasting * room_share
                + self.graininess[1] * (1.0 - room_share);
            let e = four(|i| (0.5 * variance).sqrt() * e[i][b]);
            // Keeps I + E positive.
            let limit = 1.0 / (1.0 + 0.7 * (e[0] * e[0] + e[1] * e[1] + e[2] * e[2])).sqrt();
            let [e0, e1, e2, _] = four(|i| (limit * e[i]).clamp(-0.7, 0.7));
            let rest = (1.0 - 2.0 * (fixed * fixed + passing * passing)).max(0.2)
                * (1.0 + 0.3 * e[3]).max(0.3);
            let (first, second) = (1.0 + e0, 1.0 - e0);
            let undirected = [
                a * a * first,
                (c * c * first + 2.0 * c * d * e1 + d * d * second).max(0.0),
                a * (c * first + d * e1),
                a * d * e2,
            ];
            let coherent = outer(left, right);
            let unrelated = &field.unrelated;
            let unrelated =
                [unrelated.left[b], unrelated.right[b], unrelated.real[b], unrelated.imaginary[b]];
            let total =
                |i: usize| coherent[i] + exposure.direct[b] * unrelated[i] + rest * undirected[i];
            spectra.set(b, four(total));
        }
        if self.is_tonal {
            spectra.add_leakage();
        }
        for values in
            [&mut spectra.left, &mut spectra.right, &mut spectra.real, &mut spectra.imaginary]
        {
            *values = per_band!(|b| self.sampled[b] * values[b]);
        }
        Pooled { spectra, frames: per_band!(|b| self.sampled[b] * exposure.frames[b]) }
    }
}

/// Four values. Unlike `array::from_fn`, it leaves the loop around it free to be vectorised.
#[inline(always)]
fn four(value: impl Fn(usize) -> f32) -> [f32; 4] {
    [value(0), value(1), value(2), value(3)]
}

#[cfg(test)]
mod tests;
