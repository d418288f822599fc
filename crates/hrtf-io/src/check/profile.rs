//! A head's cues at fixed probe directions, comparable across grids and sample rates.

use binaural_core::{Direction, Grid, Head};
use realfft::{RealFftPlanner, RealToComplex};
use std::ops::Range;

/// Sixth-octave bands from 800 Hz to 12.8 kHz.
pub(super) const BANDS: usize = 24;
const LOWEST_EDGE: f64 = 800.0;
const BANDS_PER_OCTAVE: f64 = 6.0;

const PROBES: usize = 150;

/// How far from a probe, in degrees, its measurement may be. No direction is further from all.
const PROBE_REACH: f64 = 13.0;

/// The part of a response that is analysed, and how much of it comes before the peak, in seconds.
const WINDOW: f64 = 1024.0 / 44_100.0;
const BEFORE_PEAK: f64 = 5e-3;

/// The share of the sample rate that anti-aliasing filters leave alone.
const PASSBAND: f64 = 0.45;

pub(super) struct Profile {
    /// `None` where the head was not measured, or has no usable response.
    pub(super) probes: Vec<Option<Probe>>,
    /// How many of the bands the sample rate holds. The levels of the rest are 0.
    pub(super) bands: usize,
    pub(super) sample_rate: u32,
    /// A head that was made in memory is simulated, and so cannot have been measured twice.
    pub(super) is_from_file: bool,
}

pub(super) struct Probe {
    /// The direction of the measurement.
    pub(super) direction: Direction,
    /// The seconds by which the left ear leads.
    pub(super) delay: f64,
    /// In decibels, by ear and band.
    pub(super) levels: [[f32; BANDS]; 2],
}

impl Profile {
    pub(super) fn of(head: &Head) -> Self {
        let rate = f64::from(head.sample_rate());
        let bands = (1..=BANDS).take_while(|&band| edge(band) <= PASSBAND * rate).count();
        let fft = RealFftPlanner::new()
            .plan_fft_forward(2 * (WINDOW * rate / 2.0).round().max(1.0) as usize);
        let probe = |&wanted: &Direction| {
            let measurement = head.directions().nearest(wanted);
            let direction = head.directions()[measurement];
            if direction.angle_to(wanted) > PROBE_REACH {
                return None;
            }
            let levels = head.response(measurement).map(|taps| levels(taps, &*fft, rate, bands));
            let is_usable = levels.as_flattened().iter().all(|level| level.is_finite());
            is_usable.then(|| Probe {
                direction,
                delay: head.interaural_delay(measurement),
                levels,
            })
        };
        Self {
            probes: Grid::sphere(PROBES).iter().map(probe).collect(),
            bands,
            sample_rate: head.sample_rate(),
            is_from_file: head.path().is_some(),
        }
    }

    pub(super) fn measured(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().flatten()
    }
}

impl Probe {
    /// Each ear's mean level in some bands.
    pub(super) fn level(&self, bands: Range<usize>) -> [f64; 2] {
        let count = bands.len().max(1) as f64;
        self.levels.map(|ear| f64::from(ear[bands.clone()].iter().sum::<f32>()) / count)
    }
}

/// The lower edge of a band, in hertz.
fn edge(band: usize) -> f64 {
    LOWEST_EDGE * (band as f64 / BANDS_PER_OCTAVE).exp2()
}

fn levels(taps: &[f32], fft: &dyn RealToComplex<f32>, rate: f64, bands: usize) -> [f32; BANDS] {
    let peak = (0..taps.len()).max_by(|&a, &b| taps[a].abs().total_cmp(&taps[b].abs()));
    let start = peak.unwrap_or(0).saturating_sub((BEFORE_PEAK * rate) as usize);
    let (mut window, mut spectrum) = (fft.make_input_vec(), fft.make_output_vec());
    window.iter_mut().zip(&taps[start..]).for_each(|(to, from)| *to = *from);
    fft.process(&mut window, &mut spectrum).expect("the transform made its own buffers");
    let bin = |band| (edge(band) / rate * fft.len() as f64).ceil() as usize;
    let mut levels = [0.0; BANDS];
    for (band, level) in levels.iter_mut().enumerate().take(bands) {
        let bins = &spectrum[bin(band)..bin(band + 1)];
        let power: f32 = bins.iter().map(|value| value.norm_sqr()).sum();
        *level = 10.0 * (power / bins.len() as f32).log10();
    }
    levels
}
