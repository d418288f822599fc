//! The network's input: what a summary says about direction, with the nearer ear first.

use super::{BANDS, Bands, Pooled, Summary, bands, lateral_angle, math::ln};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

/// The length of a row of cues.
pub const CUES: usize = 2 * PER_POOL + GLOBAL;

const PER_POOL: usize = 3 * BANDS - VOICED + 3 * BANDS / 2 + BANDS / 4 + BANDS / 8;
/// In these bands, up to 2.4 kHz, the spectrum's detail tells of the source and not of its direction.
const VOICED: usize = 24;
const GLOBAL: usize = 16;
/// Longer sounds are no more certain than this many frames, about ten seconds, make them.
const MOST_FRAMES: f32 = 1000.0;
/// Spectral detail is measured against a triangular average that reaches this many bands each way.
const REACH: usize = 5;

/// The first guess that a row of cues is relative to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// 1 if the cues are as heard, and -1 if the ears were exchanged to put the source on the left.
    pub side: f32,
    /// The lateral angle of the delay on an average head, in degrees, after that exchange.
    pub lateral: f32,
}

impl Summary {
    /// Writes the cues.
    ///
    /// Heads are nearly symmetric, so a source on the right is described as its mirror image, and
    /// the network learns one side only. A cue that noise or echoes have drowned fades to 0.
    pub fn cues(&self, row: &mut [f32; CUES]) -> Anchor {
        dispatch!(Level::new(), simd => write_cues(simd, self, row))
    }
}

#[simd]
fn write_cues<S: Simd>(_: S, summary: &Summary, row: &mut [f32; CUES]) -> Anchor {
    let direct = [Direct::of(&summary.pools[0]), Direct::of(&summary.pools[1])];
    let peak = summary.peak;
    let evidence = peak.agreement * peak.weight / 25.0;
    // The level difference picks the side only where the phases say next to nothing.
    let level_difference = direct[0].mean(&direct[0].level_difference);
    let side = (peak.delay * 1e4 * evidence * evidence + 0.05 * level_difference).signum();
    let lateral = side * lateral_angle(peak.delay);

    let mut out = Writer(row);
    for (direct, nearer_ear) in direct.iter().zip([1.0, 0.0]) {
        direct.write(side, nearer_ear, &mut out);
    }
    out.put(&[lateral / 45.0, side * peak.delay * 3e3, evidence, peak.agreement, side]);
    out.put(&std::array::from_fn::<_, 11, _>(|knot| {
        (1.0 - (lateral / 10.0 - knot as f32).abs()).max(0.0)
    }));
    Anchor { side, lateral }
}

/// The part of each band that comes from one direction. Levels are natural logarithms of power.
///
/// The two ears' covariance matrix is a rank-one part, the source, plus a multiple of the identity,
/// the noise. The gap between its eigenvalues is the source's power.
struct Direct {
    level_difference: Bands,
    /// The mean of the two ears' levels: that of the cross-spectrum, which noise does not raise.
    level: Bands,
    /// The source's level above the rest.
    purity: Bands,
    real: Bands,
    imaginary: Bands,
    log_frames: Bands,
    /// From 0, where chance explains the source's power, to 1.
    confidence: Bands,
}

impl Direct {
    #[inline(always)]
    fn of(Pooled { spectra, frames }: &Pooled) -> Self {
        let zero = [0.0; BANDS];
        let mut direct = Self {
            level_difference: zero,
            level: zero,
            purity: zero,
            real: zero,
            imaginary: zero,
            log_frames: zero,
            confidence: zero,
        };
        let centres = &*bands::CENTRES;
        for band in 0..BANDS {
            let total = spectra.left[band] + spectra.right[band];
            let difference = (spectra.left[band] - spectra.right[band]) / total;
            let real = 2.0 * spectra.real[band] / total;
            let imaginary = 2.0 * spectra.imaginary[band] / total;
            let cross = real * real + imaginary * imaginary + 1e-8;
            let source = (difference * difference + cross).sqrt().min(1.0);
            let ratio = source / (1.005 - source);

            let frames = frames[band].clamp(1.0, MOST_FRAMES);
            let samples = frames * (1.0 + centres[band] / 2000.0);
            let significance = ratio * ratio * samples / 6.0;
            let margin = 1e-4 * source;
            let [left, right] = [source + difference, source - difference];
            let coherence = 1.0 / (cross + 0.02 * (1.0 - difference * difference)).sqrt();

            direct.level_difference[band] =
                ln((left.max(0.0) + margin) / (right.max(0.0) + margin));
            direct.level[band] = ln(total * cross.sqrt());
            direct.purity[band] = ln(ratio + 0.02);
            direct.real[band] = real * coherence;
            direct.imaginary[band] = imaginary * coherence;
            direct.log_frames[band] = ln(frames);
            direct.confidence[band] = significance / (1.0 + significance);
        }
        direct
    }

    /// Writes the level of the nearer ear if `nearer_ear` is 1, and the mean of both if it is 0.
    #[inline(always)]
    fn write(&self, side: f32, nearer_ear: f32, out: &mut Writer<'_>) {
        let (mut difference, mut level, mut imaginary) =
            (self.level_difference, self.level, self.imaginary);
        for band in 0..BANDS {
            difference[band] *= side;
            imaginary[band] *= side;
            level[band] += 0.5 * nearer_ear * difference[band];
        }
        let mean = self.mean(&level);
        level.iter_mut().for_each(|level| *level -= mean);

        out.put(&self.faded(&self.detail(&difference)));
        out.put(&self.faded(&self.detail(&level))[VOICED..]);
        out.put(&self.faded(&imaginary));
        out.put_means::<2>(&self.faded(&self.real));
        out.put_means::<2>(&self.faded(&difference));
        out.put_means::<2>(&self.purity);
        out.put_means::<4>(&self.faded(&level));
        out.put_means::<8>(&self.log_frames);
    }

    #[inline(always)]
    fn faded(&self, values: &Bands) -> Bands {
        let mut faded = *values;
        faded.iter_mut().zip(&self.confidence).for_each(|(value, weight)| *value *= weight);
        faded
    }

    #[inline(always)]
    fn mean(&self, values: &Bands) -> f32 {
        bands::sum(&self.faded(values)) / (bands::sum(&self.confidence) + 1e-3)
    }

    /// What is left of `values` after their local average, softly limited to ±4 (17 dB).
    #[inline(always)]
    fn detail(&self, values: &Bands) -> Bands {
        let (sums, weights) = (smoothed(&self.faded(values)), smoothed(&self.confidence));
        let mut detail = *values;
        for band in 0..BANDS {
            let excess = values[band] - sums[band] / (weights[band] + 1e-3);
            detail[band] = excess / (1.0 + excess * excess / 16.0).sqrt();
        }
        detail
    }
}

#[inline(always)]
fn smoothed(values: &Bands) -> Bands {
    let mut padded = [0.0; BANDS + 2 * REACH];
    padded[REACH..][..BANDS].copy_from_slice(values);
    let mut sums = [0.0; BANDS];
    for offset in 0..=2 * REACH {
        let weight = (REACH + 1 - offset.abs_diff(REACH)) as f32;
        sums.iter_mut().zip(&padded[offset..]).for_each(|(sum, value)| *sum += weight * value);
    }
    sums
}

/// Fills a row from the front.
struct Writer<'a>(&'a mut [f32]);

impl Writer<'_> {
    #[inline(always)]
    fn take(&mut self, count: usize) -> &mut [f32] {
        self.0.split_off_mut(..count).expect("CUES counts every cue")
    }

    #[inline(always)]
    fn put(&mut self, values: &[f32]) {
        self.take(values.len()).copy_from_slice(values);
    }

    /// Puts the mean of each `N` neighbouring bands.
    #[inline(always)]
    fn put_means<const N: usize>(&mut self, values: &Bands) {
        for (mean, group) in self.take(BANDS / N).iter_mut().zip(values.as_chunks::<N>().0) {
            *mean = group.iter().sum::<f32>() / N as f32;
        }
    }
}
