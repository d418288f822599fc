//! Counting sources, from how the frames' votes on the interaural delay cluster.
//!
//! Talkers rarely start a sound in the same frame, and a sound's first frame is nearly free of
//! echoes. So each source gathers clear votes at its own delay, and a room scatters unclear ones.

use binaural_features::spatial::{LAGS, Vote, delay_of, lag_of};

/// The most sources that are told apart.
pub(crate) const MOST_SOURCES: usize = 3;

/// The votes at each lag.
#[derive(Clone, Debug)]
pub(crate) struct Census {
    clarity: [f64; LAGS],
    energy: [f64; LAGS],
}

/// A cluster of votes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cluster {
    /// In seconds.
    pub(crate) delay: f32,
    /// Its votes, in perfectly clear frames.
    pub(crate) height: f64,
    /// How far it rises above the valley that parts it from a higher cluster.
    pub(crate) prominence: f64,
    /// The energy of its frames.
    pub(crate) energy: f64,
}

impl Default for Census {
    fn default() -> Self {
        Self { clarity: [0.0; LAGS], energy: [0.0; LAGS] }
    }
}

/// How much a vote counts, from 0 to 1: by how well how many bands agree on it.
pub(crate) fn clarity(vote: Vote) -> f32 {
    let agreement = ((vote.peak.agreement - 0.6) / 0.4).clamp(0.0, 1.0);
    let breadth = ((vote.peak.bands - 3.0) / 12.0).clamp(0.0, 1.0);
    // A steady tone has few bands and no onset, and fits several delays equally well.
    let atonal = (2.0 * vote.peak.weight).max((vote.peak.bands - 6.0) / 2.0).clamp(0.0, 1.0);
    agreement * agreement * breadth * atonal
}

impl Census {
    pub(crate) fn add(&mut self, vote: Vote) {
        let lag = lag_of(vote.peak.delay).clamp(0.0, LAGS as f32 - 1.001);
        let (below, share) = (lag as usize, f64::from(lag.fract()));
        for (lag, share) in [(below, 1.0 - share), (below + 1, share)] {
            self.clarity[lag] += share * f64::from(clarity(vote));
            self.energy[lag] += share * f64::from(vote.energy);
        }
    }

    pub(crate) fn fade(&mut self, kept: f64) {
        for sum in self.clarity.iter_mut().chain(&mut self.energy) {
            *sum = if *sum > 1e-200 { *sum * kept } else { 0.0 };
        }
    }

    /// The most prominent clusters, in falling order; the rest of the array has no height.
    pub(crate) fn clusters(&self) -> [Cluster; MOST_SOURCES] {
        let smoothed = |values: &[f64; LAGS], lag: usize| -> f64 {
            let near = lag.saturating_sub(2)..(lag + 3).min(LAGS);
            near.map(|other| values[other] * [1.0, 0.75, 0.25][other.abs_diff(lag)]).sum()
        };
        let heights: [f64; LAGS] = std::array::from_fn(|lag| smoothed(&self.clarity, lag));
        let mut clusters = [Cluster::default(); MOST_SOURCES];
        let is_top = |&(lag, height): &(usize, f64)| {
            height > 0.0
                && heights[lag.saturating_sub(1)..LAGS.min(lag + 2)].iter().all(|&h| h <= height)
        };
        for (lag, height) in heights.into_iter().enumerate().filter(is_top) {
            let valley = |side: &mut dyn Iterator<Item = &f64>, ties: bool| {
                let mut lowest = height;
                for &other in side {
                    if other > height || (ties && other == height) {
                        return lowest;
                    }
                    lowest = lowest.min(other);
                }
                0.0
            };
            let before = valley(&mut heights[..lag].iter().rev(), true);
            let prominence = height - before.max(valley(&mut heights[lag + 1..].iter(), false));
            if let Some(place) = clusters.iter().position(|c| prominence > c.prominence) {
                clusters[place..].rotate_right(1);
                let moments = std::array::from_fn(|other| self.clarity[other] * other as f64);
                let delay = delay_of((smoothed(&moments, lag) / height) as f32);
                clusters[place] =
                    Cluster { delay, height, prominence, energy: smoothed(&self.energy, lag) };
            }
        }
        clusters
    }
}

impl Cluster {
    /// Whether this is a source of its own beside the `main` one, and not its echo or a faint hum.
    pub(crate) fn rivals(&self, main: &Self) -> bool {
        self.prominence > 0.35
            && self.prominence > 0.06 * main.height
            && self.energy > 0.08 * main.energy
    }
}
