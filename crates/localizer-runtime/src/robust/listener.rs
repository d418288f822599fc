//! Locating the sources of a whole recording, in constant memory.

use super::{Question, RobustModel, belief, census::Census, reading::Reading};
use binaural_core::{Error, Posterior, Source};
use binaural_features::spatial::{Analyzer, LAGS, Pool, lag_of};
use localizer_dnn::Workspace;

/// Frames are pooled by the lag that they vote for, this many lags (50 µs) to a pool.
const LAGS_PER_POOL: usize = 2;

/// Takes a recording in blocks of any size, and then tells its sources.
///
/// Which frames belong to which source is only known at the end. Until then they are pooled by their
/// interaural delay, so a source is a run of neighbouring pools.
pub(crate) struct Listener {
    model: RobustModel,
    analyzer: Analyzer,
    empty: Pool,
    /// The frames at each delay, if there were any, with their energy.
    pools: Vec<Option<(Pool, f64)>>,
    census: Census,
}

impl Listener {
    pub(super) fn new(model: RobustModel, sample_rate: u32) -> Result<Self, Error> {
        let analyzer = Analyzer::new(sample_rate)?;
        let pools = vec![None; LAGS / LAGS_PER_POOL];
        Ok(Self { model, empty: analyzer.pool(), analyzer, pools, census: Census::default() })
    }

    /// Takes the next block: equally many finite samples for each ear.
    pub(crate) fn push(&mut self, left: &[f32], right: &[f32]) {
        self.analyzer.push(left, right, &mut |frame| {
            let vote = frame.vote();
            let lag = (lag_of(vote.peak.delay) + 0.5) as usize;
            let slot = &mut self.pools[lag.min(LAGS - 1) / LAGS_PER_POOL];
            let (pool, energy) = slot.get_or_insert_with(|| (self.empty.clone(), 0.0));
            pool.add(frame);
            *energy += f64::from(vote.energy);
            self.census.add(vote);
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
        if question.sources.is_none() && whole.presence < 0.0 {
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
        if readings.is_empty() {
            readings.push((whole.clone(), 1.0));
        }
        // Sources that were promised but cannot be told apart share one delay: one cone of directions.
        readings.resize(wanted, (whole, 0.0));
        Ok(readings)
    }

    /// The reading and the energy of the frames at the lags that `keep` picks, unless they are silent.
    fn read(
        &self,
        keep: impl Fn(usize) -> bool,
        workspace: &mut Workspace,
    ) -> Result<Option<(Reading, f64)>, Error> {
        let (mut merged, mut total) = (self.empty.clone(), 0.0);
        let kept = self.pools.iter().enumerate().filter(|(index, _)| keep(index * LAGS_PER_POOL));
        for (pool, energy) in kept.filter_map(|(_, slot)| slot.as_ref()) {
            merged.merge(pool);
            total += energy;
        }
        let read = |summary| Ok((self.model.read(&summary, workspace)?, total));
        merged.summary().map(read).transpose()
    }
}
