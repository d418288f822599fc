//! Locating the sources of a whole recording, in constant memory.

use super::{
    Question, RobustModel, belief,
    census::{Census, MOST_SOURCES},
    reading::Reading,
};
use binaural_core::{Error, Posterior, Source};
use binaural_features::spatial::{Analyzer, LAGS, Pool, Selection, lag_of};
use localizer_dnn::Workspace;

/// Frames are pooled by the lag that they vote for, this many lags (50 µs) to a pool.
const LAGS_PER_POOL: usize = 2;
const POOLS: usize = LAGS / LAGS_PER_POOL;
/// The sources are counted afresh after this many frames.
const FRAMES_PER_COUNT: u64 = 8;
/// Delays that differ by more seconds than this are not those of one source.
const APART: f32 = 100e-6;
/// Lateral angles within this many degrees are those of one source.
const SAME: f32 = 7.0;
/// A source has at least this share of the sound.
const FAINT: f64 = 0.03;

/// Takes a recording in blocks of any size, and then tells its sources.
///
/// Which frames belong to which source is only known at the end. Until then they are pooled by their
/// interaural delay, so a source is a run of neighbouring pools.
pub(crate) struct Listener {
    model: RobustModel,
    analyzer: Analyzer,
    empty: Pool,
    /// The sound at each delay, if there was any, and the energy of the frames that voted for it.
    pools: Vec<Option<Pool>>,
    energies: [f64; POOLS],
    census: Census,
    /// The delays of the sources that there seem to be so far.
    candidates: [Option<f32>; MOST_SOURCES],
    frames: u64,
}

impl Listener {
    pub(super) fn new(model: RobustModel, sample_rate: u32) -> Result<Self, Error> {
        let analyzer = Analyzer::new(sample_rate)?;
        Ok(Self {
            model,
            empty: analyzer.pool(),
            analyzer,
            pools: vec![None; POOLS],
            energies: [0.0; POOLS],
            census: Census::default(),
            candidates: [None; MOST_SOURCES],
            frames: 0,
        })
    }

    /// Takes the next block: equally many finite samples for each ear.
    pub(crate) fn push(&mut self, left: &[f32], right: &[f32]) {
        self.analyzer.push(left, right, &mut |frame| {
            let vote = frame.vote();
            self.energies[pool_of(vote.peak.delay)] += f64::from(vote.energy);
            self.census.add(vote);
            self.frames += 1;
            if self.frames.is_multiple_of(FRAMES_PER_COUNT) {
                let clusters = self.census.clusters();
                self.candidates = clusters.map(|c| c.rivals(&clusters[0]).then_some(c.delay));
            }
            let mut add = |delay: f32, bands: Selection| {
                self.pools[pool_of(delay)]
                    .get_or_insert_with(|| self.empty.clone())
                    .add(frame, bands);
            };
            let [first, second, third] = self.candidates;
            if second.is_none() {
                return add(vote.peak.delay, Selection::ALL);
            }
            // A vote far from all candidates may be the first of a source that is not yet known.
            let is_new =
                self.candidates.iter().flatten().all(|d| (d - vote.peak.delay).abs() > APART);
            let delays = [first, second, third, is_new.then_some(vote.peak.delay)];
            for (delay, bands) in delays.into_iter().zip(frame.split(delays)) {
                delay.inspect(|&delay| add(delay, bands));
            }
        });
    }

    /// The sources so far, strongest first.
    pub(crate) fn sources(&self, question: Question<'_>) -> Result<Vec<Source>, Error> {
        let readings = self.readings(question)?;
        readings.iter().map(|(reading, strength)| reading.source(*strength, question)).collect()
    }

    /// The distribution of the strongest source over the sphere, if there is a source.
    pub(crate) fn posterior(&self, question: Question<'_>) -> Result<Option<Posterior>, Error> {
        let readings = self.readings(question)?;
        readings.first().map(|(reading, _)| belief::posterior(reading, question)).transpose()
    }

    /// Each source's reading and share of the energy, strongest first.
    fn readings(&self, question: Question<'_>) -> Result<Vec<(Reading, f64)>, Error> {
        let workspace = &mut Workspace::default();
        let Some((whole, total)) = self.read(|_| true, workspace)? else { return Ok(Vec::new()) };
        if question.sources.is_none() && !whole.is_present {
            return Ok(Vec::new());
        }
        let clusters = self.census.clusters();
        let rivals = || clusters[1..].iter().take_while(|c| c.rivals(&clusters[0])).count();
        let wanted = question.sources.unwrap_or_else(|| 1 + rivals());
        let lags: Vec<usize> = clusters[..wanted]
            .iter()
            .filter(|c| c.prominence > 0.0)
            .map(|c| lag_of(c.delay).round() as usize)
            .collect();

        let mut readings = Vec::new();
        if lags.len() > 1 {
            let nearest = |lag: usize| lags.iter().min_by_key(|other| other.abs_diff(lag));
            for own in &lags {
                let part = self.read(|lag| nearest(lag) == Some(own), workspace)?;
                readings.extend(part.map(|(reading, energy)| (reading, energy / total)));
            }
            readings.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        if question.sources.is_none() {
            readings = distinct(readings);
        }
        if readings.len() < 2 {
            readings = vec![(whole.clone(), 1.0)];
        }
        if let Some(promised) = question.sources {
            // Those that cannot be told apart share one delay: one cone of directions.
            readings.resize(promised, (whole, 0.0));
        }
        Ok(readings)
    }

    /// The reading and the energy of the frames at the lags that `keep` picks, unless they are silent.
    fn read(
        &self,
        keep: impl Fn(usize) -> bool,
        workspace: &mut Workspace,
    ) -> Result<Option<(Reading, f64)>, Error> {
        let (mut merged, mut total) = (self.empty.clone(), 0.0);
        for index in (0..POOLS).filter(|index| keep(index * LAGS_PER_POOL)) {
            self.pools[index].iter().for_each(|pool| merged.merge(pool));
            total += self.energies[index];
        }
        let read = |summary| Ok((self.model.read(&summary, workspace)?, total));
        merged.summary().map(read).transpose()
    }
}

/// Counts each reading that is faint, or no different from a stronger one, towards the nearest of those.
fn distinct(strongest_first: Vec<(Reading, f64)>) -> Vec<(Reading, f64)> {
    let mut kept: Vec<(Reading, f64)> = Vec::new();
    for (reading, strength) in strongest_first {
        let gap = |other: &Reading| (other.lateral - reading.lateral).abs();
        match kept.iter_mut().min_by(|a, b| gap(&a.0).total_cmp(&gap(&b.0))) {
            Some((nearest, sum)) if gap(nearest) < SAME || strength < FAINT => *sum += strength,
            _ => kept.push((reading, strength)),
        }
    }
    kept.sort_by(|a, b| b.1.total_cmp(&a.1));
    kept
}

fn pool_of(delay: f32) -> usize {
    ((lag_of(delay) + 0.5) as usize / LAGS_PER_POOL).min(POOLS - 1)
}
