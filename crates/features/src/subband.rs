//! A cross-correlation and a level difference for each gammatone band.

use crate::{
    Error, Extractor,
    analysis::{Analysis, Frame},
    correlation::{Aligned, LANES, Lanes, shifted_products},
    dc_blocker::DcBlocker,
    limits::Framing,
    math::{level_difference, normaliser},
};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;
use gammatone::Filterbank;
use serde::{Deserialize, Serialize};

/// The CCF and ILD of [`Broadband`](crate::Broadband), for the half-wave rectified output of each
/// filter of a gammatone bank.
///
/// A row holds the lowest band's CCF and ILD, then the next band's, and so on. The default is
/// [`Features::ma2017`](crate::Features::ma2017).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Subband {
    /// As in [`Broadband`](crate::Broadband); by default 20.
    pub frame_ms: f64,
    /// By default 10.
    pub hop_ms: f64,
    /// Whether to average the frames into one row; by default not.
    pub average: bool,
    /// By default 1.
    pub max_lag_ms: f64,
    /// Evenly spaced on the ERB scale: 1 to 256; by default 32.
    pub bands: usize,
    /// The lowest band's centre; by default 80.
    pub low_hz: f64,
    /// The highest band's centre: at most half the sample rate; by default 8,000.
    pub high_hz: f64,
}

impl Default for Subband {
    fn default() -> Self {
        Self {
            frame_ms: 20.0,
            hop_ms: 10.0,
            average: false,
            max_lag_ms: 1.0,
            bands: 32,
            low_hz: 80.0,
            high_hz: 8000.0,
        }
    }
}

impl Subband {
    pub(crate) fn extractor(&self, sample_rate: u32) -> Result<Extractor, Error> {
        let framing = Framing::new(sample_rate, self.frame_ms, self.hop_ms)?;
        let max_lag = framing.max_lag(self.max_lag_ms)?;
        let bank = framing.filterbank(self.low_hz, self.high_hz, self.bands)?;
        let groups = bank.centres().chunks(LANES).map(|centres| Group::new(framing, centres));
        let even_len = framing.frame_len.next_multiple_of(2);
        let analysis = SubbandAnalysis {
            bands: self.bands,
            blocker: DcBlocker::new(framing),
            groups: groups.collect::<Result<_, _>>()?,
            workspace: Workspace {
                left: Aligned::zeros(even_len + 2 * max_lag),
                right: Aligned::zeros(even_len),
                sums: vec![Lanes::default(); 2 * max_lag + 1],
            },
        };
        Extractor::new(framing, self.average, analysis)
    }
}

#[derive(Clone)]
struct SubbandAnalysis {
    bands: usize,
    blocker: DcBlocker,
    groups: Vec<Group>,
    workspace: Workspace,
}

/// As many bands as a vector has lanes, for each ear. They stay side by side from the filters to
/// the correlation.
#[derive(Clone)]
struct Group {
    banks: [Filterbank; 2],
    /// The filters' output during the frame.
    outputs: [Aligned; 2],
}

/// A group's rectified frames less their means, and their correlation.
#[derive(Clone)]
struct Workspace {
    /// With zeros for the largest lag on either side.
    left: Aligned,
    right: Aligned,
    sums: Vec<Lanes>,
}

impl Group {
    fn new(framing: Framing, centres: &[f64]) -> Result<Self, Error> {
        let mut padded = [centres[0]; LANES];
        padded[..centres.len()].copy_from_slice(centres);
        let bank = Filterbank::with_centres(framing.sample_rate.into(), &padded);
        let (bank, output) = (bank.map_err(Error::other)?, Aligned::zeros(framing.frame_len));
        Ok(Self { banks: [bank.clone(), bank], outputs: [output.clone(), output] })
    }

    fn advance(&mut self, fresh: [&[f32]; 2]) {
        for ((bank, output), fresh) in self.banks.iter_mut().zip(&mut self.outputs).zip(fresh) {
            let kept = output.len() - fresh.len();
            output.copy_within(fresh.len().., 0);
            bank.process(fresh, output[kept..].as_flattened_mut()).expect("a vector per sample");
        }
    }
}

impl Analysis for SubbandAnalysis {
    fn dimension(&self) -> usize {
        self.bands * (self.workspace.sums.len() + 1)
    }

    fn summarise(&mut self, frame: Frame<'_>, summary: &mut [f32]) {
        let fresh = self.blocker.filter(frame.fresh());
        let parts = summary.chunks_mut(LANES * (self.workspace.sums.len() + 1));
        for (group, part) in self.groups.iter_mut().zip(parts) {
            group.advance(fresh);
            dispatch!(Level::new(), simd => compare(simd, group, &mut self.workspace, part));
        }
        // The filters ring on into silence, and normalising would make that look like sound.
        if frame.is_silent() {
            summary.fill(0.0);
        }
    }

    fn reset(&mut self) {
        self.blocker.reset();
        self.groups.iter_mut().flat_map(|group| &mut group.banks).for_each(Filterbank::reset);
    }
}

/// Writes the CCF and ILD of as many of a group's bands as `summary` has room for.
#[simd]
fn compare<S: Simd>(simd: S, group: &Group, workspace: &mut Workspace, summary: &mut [f32]) {
    let Workspace { left, right, sums } = workspace;
    let lags = sums.len();
    let [left_energy, left_centred] = rectify(simd, &group.outputs[0], &mut left[lags / 2..]);
    let [right_energy, right_centred] = rectify(simd, &group.outputs[1], right);
    shifted_products(simd, right, left, lags, |lag, sum: f32x8<S>| sums[lag] = sum.to_array());
    for (lane, band) in summary.chunks_exact_mut(lags + 1).enumerate() {
        let scale = normaliser(left_centred[lane]) * normaliser(right_centred[lane]);
        for (out, sum) in band.iter_mut().zip(&*sums) {
            *out = scale * sum[lane];
        }
        let (left, right) = (left_energy[lane], right_energy[lane]);
        band[lags] = level_difference(left, right, left + right);
    }
}

/// Writes a half-wave rectified frame less its mean. Returns its energy with and without the mean.
#[inline(always)]
fn rectify<S: Simd>(simd: S, frame: &[Lanes], centred: &mut [Lanes]) -> [Lanes; 2] {
    let zero = f32x8::splat(simd, 0.0);
    // Each sum alternates between two halves, so that an addition need not wait for the last.
    let mut sums = [zero; 2];
    for sample in frame {
        sums = [sums[1], sums[0] + f32x8::load_array_ref(simd, sample).max(zero)];
    }
    let sum = sums[0] + sums[1];
    let mean = sum * (frame.len() as f32).recip();
    let mut energies = [zero; 2];
    for (out, sample) in centred.iter_mut().zip(frame) {
        let value = f32x8::load_array_ref(simd, sample).max(zero) - mean;
        value.store_array(out);
        energies = [energies[1], value.mul_add(value, energies[0])];
    }
    let energy = energies[0] + energies[1];
    [sum.mul_add(mean, energy).to_array(), energy.to_array()]
}
