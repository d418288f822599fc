//! Sharing frames out among sources, and noticing new ones.

use super::{Tracked, kept, motion::separation, steady::Steady, track::Track};
use crate::robust::{
    Question, RobustModel,
    census::{Census, MOST_SOURCES, clarity},
};
use binaural_core::{Error, Orientation};
use binaural_features::spatial::{Analyzer, CUES, Frame, Pool, Selection, delay_at, lateral_angle};
use localizer_dnn::Workspace;
use std::array;

/// The sources, sounding or silent, that are remembered.
pub(super) const TRACKS: usize = 12;
/// The seconds for which frames that belong to no source are kept.
const STRAY_MEMORY: f32 = 0.25;
/// A frame less clear than this is reverberation or noise, and starts no source beside another.
const UNCLEAR: f32 = 0.03;
/// The votes, in perfectly clear frames, that make a source: alone, and beside another.
const BIRTH: [f64; 2] = [0.12, 0.5];
/// A sound with less than this share of the sources' energy is an echo or the background.
const FAINT: f64 = 0.08;
/// With no source sounding, the network is asked every so many updates whether it hears one all the
/// same, and so many answers in a row make one. A tone, or a steady sound in a room, casts no clear votes.
const POLLING: [u32; 2] = [5, 3];
/// Sources nearer than this many degrees, and degrees a second, have become one.
const MERGER: [f32; 2] = [5.0, 15.0];

pub(super) struct Scene {
    model: RobustModel,
    workspace: Workspace,
    analyzer: Analyzer,
    seconds_per_frame: f32,
    orientation: Orientation,
    tracks: Vec<Track>,
    strays: Strays,
    /// The updates since a source last sounded, or the network last heard none.
    waiting: u32,
    last_id: u64,
}

/// The latest frames that no source has claimed.
struct Strays {
    pool: Pool,
    census: Census,
}

impl Scene {
    pub(super) fn new(model: RobustModel, sample_rate: u32) -> Result<Self, Error> {
        let analyzer = Analyzer::new(sample_rate)?;
        let mut workspace = Workspace::default();
        model.network().forward(&[0.0; CUES], &mut workspace)?;
        Ok(Self {
            model,
            workspace,
            seconds_per_frame: analyzer.hop() as f32 / sample_rate as f32,
            orientation: Orientation::IDENTITY,
            tracks: (0..TRACKS).map(|_| Track::vacant(analyzer.pool())).collect(),
            strays: Strays { pool: analyzer.pool(), census: Census::default() },
            waiting: 0,
            last_id: 0,
            analyzer,
        })
    }

    pub(super) fn push(&mut self, [left, right]: [&[f32]; 2], orientation: Orientation) {
        if orientation != self.orientation {
            let turn = [std::mem::replace(&mut self.orientation, orientation), orientation];
            self.tracks.iter_mut().filter(|track| track.id != 0).for_each(|track| track.turn(turn));
        }
        self.analyzer.push(left, right, &mut |frame| {
            sounding(&mut self.tracks).for_each(|track| track.predict(self.seconds_per_frame));
            share_out(frame, &mut self.tracks, &mut self.strays);
        });
    }

    /// Fills `found` with the sources that are sounding, strongest first, in the head's axes.
    pub(super) fn update(
        &mut self,
        question: Question<'_>,
        found: &mut Vec<Tracked>,
    ) -> Result<(), Error> {
        self.admit_newcomer()?;
        self.strays.fade(kept(STRAY_MEMORY).into());
        self.tracks.iter_mut().for_each(Track::advance);
        self.merge();
        for track in sounding(&mut self.tracks) {
            found.extend(track.locate(&self.model, question, &mut self.workspace)?);
        }
        found.sort_unstable_by(|a, b| b.source.strength.total_cmp(&a.source.strength));
        let total: f64 = found.iter().map(|tracked| tracked.source.strength).sum();
        found.truncate(question.sources.unwrap_or(MOST_SOURCES));
        found
            .iter_mut()
            .for_each(|tracked| tracked.source.strength /= total.max(f64::MIN_POSITIVE));
        Ok(())
    }

    /// Makes a source of the stray frames, if the network hears one in them, and they agree on a delay
    /// or it does so for long.
    fn admit_newcomer(&mut self) -> Result<(), Error> {
        let rivals: f64 = sounding(&mut self.tracks).map(|track| track.energy).sum();
        let [cluster, ..] = self.strays.census.clusters();
        let is_clear =
            cluster.height >= BIRTH[usize::from(rivals > 0.0)] && cluster.energy >= FAINT * rivals;
        self.waiting = if sounding(&mut self.tracks).count() == 0 { self.waiting + 1 } else { 0 };
        if !is_clear && (self.waiting == 0 || !self.waiting.is_multiple_of(POLLING[0])) {
            return Ok(());
        }
        let summary = self.strays.pool.summary();
        let reading = summary.as_ref().map(|all| self.model.read(all, &mut self.workspace));
        let is_present = reading.transpose()?.is_some_and(|reading| reading.is_present);
        let Some(summary) = summary.filter(|_| is_present) else {
            self.waiting = 0;
            return Ok(());
        };
        if !is_clear && self.waiting < POLLING[0] * POLLING[1] {
            // Each answer must rest on new sound, and not on what is left of an old one.
            self.strays.fade(0.0);
            return Ok(());
        }
        self.tracks.iter_mut().for_each(|track| track.steady = None);
        let angle = lateral_angle(if is_clear { cluster.delay } else { summary.peak().delay });
        let returns = self.tracks.iter().enumerate();
        let returns =
            returns.filter_map(|(index, track)| Some((index, track.distance_of_return(angle)?)));
        let (id, track) = match returns.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, _)) => (self.tracks[index].id, &mut self.tracks[index]),
            None => {
                self.last_id += 1;
                let stalest = self.tracks.iter_mut().max_by(|a, b| a.silence.total_cmp(&b.silence));
                (self.last_id, stalest.expect("there are always tracks"))
            }
        };
        track.begin(id, angle, &self.strays.pool, cluster.energy);
        track.steady = (!is_clear).then(Steady::default);
        self.strays.fade(0.0);
        Ok(())
    }

    /// Ends the younger of two sources that move together.
    fn merge(&mut self) {
        for (a, b) in (0..TRACKS).flat_map(|a| (0..TRACKS).map(move |b| (a, b))) {
            let [older, younger] = [&self.tracks[a], &self.tracks[b]];
            if older.id < younger.id
                && older.is_sounding()
                && younger.is_sounding()
                && separation(older.motion.angle, younger.motion.angle) < MERGER[0]
                && (older.motion.speed - younger.motion.speed).abs() < MERGER[1]
            {
                self.tracks[b].silence = f32::INFINITY;
            }
        }
    }
}

impl Strays {
    fn fade(&mut self, kept: f64) {
        self.pool.fade(kept);
        self.census.fade(kept);
    }
}

fn sounding(tracks: &mut [Track]) -> impl Iterator<Item = &mut Track> {
    tracks.iter_mut().filter(|track| track.is_sounding())
}

fn share_out(frame: &Frame, tracks: &mut [Track], strays: &mut Strays) {
    let vote = frame.vote();
    let (angle, clarity) = (lateral_angle(vote.peak.delay), clarity(vote));
    let distances = sounding(tracks).map(|track| (track.motion.distance(angle), track));
    match distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((..1.0, track)) => track.claim(vote, angle, clarity),
        Some(_) if clarity < UNCLEAR => {}
        _ => {
            strays.pool.add(frame, Selection::ALL);
            return strays.census.add(vote);
        }
    }
    let delays: [_; TRACKS] = array::from_fn(|index| {
        tracks[index].is_sounding().then(|| delay_at(tracks[index].motion.angle))
    });
    let is_alone = delays.iter().flatten().count() == 1;
    let selections = if is_alone { [Selection::ALL; TRACKS] } else { frame.split(delays) };
    for (track, bands) in tracks.iter_mut().zip(selections).filter(|(track, _)| track.is_sounding())
    {
        track.pool.add(frame, bands);
        track.steady.iter_mut().for_each(|steady| steady.add(vote));
    }
}
