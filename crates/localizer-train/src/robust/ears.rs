//! A head that was never measured: a measured one, resized, re-equalised and given other microphones.

use super::{
    atlas::{Atlas, Stretch},
    dice::{CENTRES, DECIBEL, Dice, per_band},
    transfer::Transfer,
};
use binaural_features::spatial::{Bands, interaural_phase, math};
use localizer_runtime::robust::Augmentation;
use std::f32::consts::TAU;

/// A random variation of one head.
pub(super) struct Ears {
    stretches: [Stretch; 2],
    /// Multiplies the depth of the pinna's peaks and notches.
    contrast: f32,
    delay_scale: f32,
    delay_offset: f32,
    /// The microphones' phase mismatch, in turns.
    phase: Bands,
    /// The log gain of each ear in a diffuse field, beyond `colour`.
    pub(super) gains: [Bands; 2],
    /// The log gain that both ears and all directions share.
    pub(super) colour: Bands,
    /// The ears' coherence in a diffuse field.
    pub(super) diffuse_coherence: Bands,
}

/// A sound's complex amplitude at the ears, with the phase of the left as the reference.
pub(super) struct Arrival {
    pub(super) left: Bands,
    /// The real and imaginary part of what in the right ear is coherent with the left.
    pub(super) right: [Bands; 2],
    /// The power of the rest of the right ear.
    pub(super) incoherent: Bands,
    pub(super) delay: f32,
}

impl Arrival {
    /// Averages over delays that vary by `deviation` seconds, which costs the treble its coherence.
    #[inline(always)]
    pub(super) fn smear(&mut self, deviation: f32) {
        for (b, centre) in CENTRES.iter().enumerate() {
            let kept = math::exp(-0.5 * (TAU * centre * deviation).powi(2).min(20.0));
            let [real, imaginary] = [self.right[0][b], self.right[1][b]];
            self.incoherent[b] += (1.0 - kept * kept) * (real * real + imaginary * imaginary);
            self.right[0][b] = kept * real;
            self.right[1][b] = kept * imaginary;
        }
    }
}

impl Ears {
    #[inline(always)]
    pub(super) fn draw(atlas: &Atlas, settings: &Augmentation, dice: &mut Dice) -> Self {
        // Now and then a child or a robot.
        let spread = settings.size * if dice.chance(0.08) { 2.5 } else { 1.0 };
        let size = dice.normal(spread).clamp(-0.3, 0.25).exp();
        let pinna = size.sqrt() * dice.normal(settings.size).exp();
        let torso = size * dice.normal(settings.size).exp();
        let mut stretch = || Stretch::new([torso, pinna * dice.normal(0.25 * settings.size).exp()]);
        let stretches = [stretch(), stretch()];
        let diffuse = [0, 1].map(|ear| stretches[ear].apply(&atlas.diffuse_levels[ear]));

        // Laboratories take the diffuse-field response out, leave it in, or do something between.
        let equalised = settings.equalisation > 0.0 && dice.chance(0.4);
        let kept = if equalised { dice.uniform(-0.4..1.0).max(0.0) } else { 1.0 };
        let mut colour = per_band!(|b| 0.5 * kept * (diffuse[0][b] + diffuse[1][b]));
        let roughness = settings.equalisation * dice.uniform(0.0..1.0);
        dice.ripple(&mut colour, roughness, 10);
        if settings.equalisation > 0.0 && dice.chance(0.15) {
            add_ear_canal(&mut colour, dice);
        }

        let mismatch = settings.mismatch * dice.log_uniform(0.25..2.0);
        let offset = dice.normal(mismatch) * DECIBEL;
        let mut gains = [0.5, -0.5].map(|half: f32| {
            per_band!(|b| half * (kept * (diffuse[0][b] - diffuse[1][b]) + offset))
        });
        for gains in &mut gains {
            dice.ripple(gains, 0.4 * mismatch, 16);
        }
        let mut phase = [0.0; _];
        dice.ripple(&mut phase, 0.04 * mismatch, 8);

        let [sphere, horizon] = &atlas.diffuse_coherence;
        let stretch = Stretch::new([size; 2]);
        let (sphere, horizon) = (stretch.apply(sphere), stretch.apply(horizon));
        let flatness = dice.uniform(-0.5..1.3).clamp(0.0, 1.0);
        Self {
            stretches,
            contrast: dice.normal(settings.contrast).exp(),
            delay_scale: size,
            delay_offset: dice.normal(3e-6 * settings.mismatch),
            // Phases drift apart with frequency, and agree well where the delay is measured.
            phase: per_band!(|b| phase[b] * (0.1 + CENTRES[b] / 2000.0)),
            gains,
            colour,
            diffuse_coherence: per_band!(|b| sphere[b] + flatness * (horizon[b] - sphere[b])),
        }
    }

    /// How a sound of unit power reaches these ears through `transfer`.
    #[inline(always)]
    pub(super) fn hear(&self, transfer: &Transfer) -> Arrival {
        let (left, right) = (self.amplitude(transfer, 0), self.amplitude(transfer, 1));
        let x = self.stretches[0].apply(&transfer.coherence[0]);
        let y = self.stretches[0].apply(&transfer.coherence[1]);
        let delay = transfer.delay * self.delay_scale + self.delay_offset;
        // A delayed ear's frame holds slightly other samples: the Hann window's autocorrelation.
        let overlap = 1.0 - 0.007 * (delay / 700e-6).powi(2);
        let centres = &*CENTRES;
        let mut arrival = Arrival { left, right: [right; 2], incoherent: right, delay };
        for b in 0..centres.len() {
            let (cos, sin) = math::phasor(interaural_phase(centres[b], delay) + self.phase[b]);
            let amplitude = overlap * right[b];
            let real = amplitude * (x[b] * cos - y[b] * sin);
            let imaginary = -amplitude * (x[b] * sin + y[b] * cos);
            arrival.right[0][b] = real;
            arrival.right[1][b] = imaginary;
            arrival.incoherent[b] =
                (right[b] * right[b] - real * real - imaginary * imaginary).max(0.0);
        }
        arrival
    }

    #[inline(always)]
    fn amplitude(&self, transfer: &Transfer, ear: usize) -> Bands {
        let levels = self.stretches[ear].apply(&transfer.levels[ear]);
        per_band!(|b| math::exp(0.5 * (self.contrast * levels[b] + self.gains[ear][b])))
    }
}

/// The odd quarter-wave resonances that a microphone at the eardrum hears.
#[inline(always)]
fn add_ear_canal(colour: &mut Bands, dice: &mut Dice) {
    let (first, reflection) = (dice.uniform(2500.0..3800.0), dice.uniform(0.2..0.6));
    for (level, centre) in colour.iter_mut().zip(&*CENTRES) {
        let (cos, _) = math::phasor(centre / (2.0 * first));
        *level -= math::ln(1.0 + reflection * reflection + 2.0 * reflection * cos);
    }
}
