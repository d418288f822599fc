//! One source: its sound so far, its movement, and the network's latest view of it.

use super::{HOLD, INTERVAL, Tracked, facing::Facing, kept, motion::Motion, steady::Steady};
use crate::robust::{Question, RobustModel, reading::Reading};
use binaural_core::{Direction, Error, Orientation};
use binaural_features::spatial::{Pool, Vote, delay_at, lateral_angle};
use localizer_dnn::Workspace;

/// A source's sound is pooled for this many seconds, or until it has moved by this many degrees.
const MEMORY: f32 = 2.0;
const MEMORY_DEGREES: f32 = 2.0;
/// The seconds over which its strength is measured.
const STRENGTH_MEMORY: f32 = 0.1;
/// The votes, in perfectly clear frames, that show it to be still sounding.
const SIGN_OF_LIFE: f32 = 0.08;
/// The network is asked again after this share of the track's age, and at least this often, in seconds.
const REREADING: [f32; 2] = [0.3, 0.2];
/// A silent source keeps its id for this many seconds.
const LONGEST_PAUSE: f32 = 30.0;
/// A sound within this many degrees of a silent source is that source again.
const RETURN_GATE: f32 = 13.0;
/// The pool gives the lateral angle more exactly than the votes, so it overrules them by up to this
/// many degrees. But it lags, so above this many degrees a second the votes prevail.
const POOL_TRUST: [f32; 2] = [4.0, 5.0];
/// The seconds by which the votes are late.
const LATENCY: f32 = 0.015;
/// The degrees a second that chance makes of a source that stands still.
const STILL: f32 = 8.0;
/// The pool's delay follows a source but its level difference trails, and the network takes this
/// share of the lateral angle from that.
const LEVEL_SHARE: f32 = 0.5;
/// How much faster front and back are forgotten at the side, for each degree of pace.
const CROSSING: f32 = 3.0;

pub(super) struct Track {
    pub(super) id: u64,
    pub(super) motion: Motion,
    pub(super) pool: Pool,
    /// For the only source, if it was found without clear votes.
    pub(super) steady: Option<Steady>,
    /// The fading energy of its frames.
    pub(super) energy: f64,
    /// The seconds since it was last heard, and since it began or returned.
    pub(super) silence: f32,
    age: f32,
    /// Its latest votes.
    votes: f32,
    facing: Facing,
    /// The degrees by which it and the head have turned since the last update.
    swing: f32,
    /// The degrees of lateral angle by which the pool has yet to follow it.
    drift: f32,
    /// The mean degrees of lateral angle that it has moved since the pool's frames.
    trail: f32,
    /// The degrees that it moves in an update.
    pace: f32,
    /// The last reading, the lateral angle of the delay that it was for, and its age.
    reading: Option<(Reading, f32, f32)>,
    /// The last answer, in the head's axes.
    direction: Direction,
}

impl Track {
    /// A place for a source.
    pub(super) fn vacant(pool: Pool) -> Self {
        Self {
            id: 0,
            motion: Motion::default(),
            pool,
            steady: None,
            energy: 0.0,
            silence: f32::INFINITY,
            age: 0.0,
            votes: 0.0,
            facing: Facing::default(),
            swing: 0.0,
            drift: 0.0,
            trail: 0.0,
            pace: 0.0,
            reading: None,
            direction: Direction::AHEAD,
        }
    }

    pub(super) fn is_sounding(&self) -> bool {
        self.silence < HOLD
    }

    /// How far a new sound at `angle` is from this silent source, if it may be the same. One that was
    /// moving may have gone on.
    pub(super) fn distance_of_return(&self, angle: f32) -> Option<f32> {
        let onward = (self.motion.speed * (self.silence - HOLD).min(2.0)).clamp(-45.0, 45.0);
        let offset = angle - self.motion.angle;
        let distance = (offset - offset.clamp(onward.min(0.0), onward.max(0.0))).abs();
        ((HOLD..LONGEST_PAUSE).contains(&self.silence) && distance < RETURN_GATE)
            .then_some(distance)
    }

    /// Starts over as source `id` at `angle`, with the sound in `pool`. If the id is its own, what it
    /// knew is kept as far as it has stayed in place.
    pub(super) fn begin(&mut self, id: u64, angle: f32, pool: &Pool, energy: f64) {
        if id == self.id {
            self.pool.fade((-(angle - self.motion.angle).abs() / RETURN_GATE).exp().into());
            self.facing.moved(angle - self.motion.angle);
        } else {
            self.pool.fade(0.0);
            self.facing = Facing::default();
        }
        self.pool.merge(pool);
        (self.swing, self.drift, self.trail, self.pace) = (0.0, 0.0, 0.0, 0.0);
        (self.id, self.motion, self.energy) = (id, Motion::at(angle), energy);
        (self.silence, self.age, self.votes, self.reading) = (0.0, 0.0, SIGN_OF_LIFE, None);
    }

    /// Moves on by one frame of `seconds`.
    pub(super) fn predict(&mut self, seconds: f32) {
        self.moving(|motion| motion.predict(seconds));
    }

    /// Takes a vote for this source, at `angle`.
    pub(super) fn claim(&mut self, vote: Vote, angle: f32, clarity: f32) {
        self.moving(|motion| motion.correct(angle, clarity));
        self.votes += clarity;
        self.energy += f64::from(vote.energy);
    }

    /// Follows a turn of the head.
    pub(super) fn turn(&mut self, turn: [Orientation; 2]) {
        let (direction, doubt) = self.facing.turn(self.direction, turn);
        let shift = (direction.lateral() - self.direction.lateral()) as f32;
        self.moving(|motion| motion.shift(shift, doubt));
        self.drift += shift;
        self.trail += shift;
        self.swing += direction.angle_to(self.direction) as f32;
        self.direction = direction;
    }

    /// Closes an update's worth of frames.
    pub(super) fn advance(&mut self) {
        self.silence += INTERVAL;
        if let Some(energy) = self.steady.as_mut().and_then(Steady::advance)
            && let Some((Reading { is_present: true, .. }, angle, _)) = self.reading
        {
            (self.silence, self.motion, self.energy) = (0.0, Motion::at(angle), energy);
        }
        if self.votes >= SIGN_OF_LIFE {
            (self.silence, self.votes) = (0.0, 0.0);
            self.facing.weigh(self.motion.angle);
        }
        if self.is_sounding() {
            let step = beyond(self.motion.speed, STILL) * INTERVAL;
            // The lateral angle halts and turns back while a source passes an ear at full speed.
            let held = if self.motion.is_at_side() { kept(MEMORY) } else { 0.0 };
            self.pace = step.abs().max(held * self.pace);
            let swing = std::mem::take(&mut self.swing) + self.pace;
            self.drift += step;
            if self.drift.abs() > 0.3 {
                let angle = self.motion.angle;
                self.pool
                    .retime(delay_at(angle - std::mem::take(&mut self.drift)), delay_at(angle));
            }
            let remembered = kept(MEMORY) * (-swing / MEMORY_DEGREES).exp();
            self.pool.fade(remembered.into());
            self.trail = remembered * (self.trail + step);
            self.energy *= f64::from(kept(STRENGTH_MEMORY));
            self.votes *= kept(HOLD);
            self.age += INTERVAL;
        }
    }

    /// Where it is now. The network, which costs most, is asked only when there is news.
    pub(super) fn locate(
        &mut self,
        model: &RobustModel,
        question: Question<'_>,
        workspace: &mut Workspace,
    ) -> Result<Option<Tracked>, Error> {
        let since = self.reading.as_ref().map_or(f32::INFINITY, |(.., read_at)| self.age - read_at);
        let is_due = since > self.silence
            && since > (REREADING[0] * self.age).min(REREADING[1]) - INTERVAL / 2.0;
        if is_due && let Some(summary) = self.pool.summary() {
            let reading = model.read(&summary, workspace)?;
            let haste = if self.motion.is_at_side() { 1.0 + CROSSING * self.pace } else { 1.0 };
            self.facing.hear(reading.front_odds(), haste * since.min(REREADING[1]));
            self.reading = Some((reading, lateral_angle(summary.peak().delay), self.age));
        }
        let Some((reading, pooled_angle, _)) = &self.reading else { return Ok(None) };
        let mut reading = reading.clone();
        let Motion { angle, speed, .. } = self.motion;
        let overruled = POOL_TRUST[0] / (1.0 + (speed / POOL_TRUST[1]).powi(2));
        let lag = beyond(angle - pooled_angle, overruled)
            + LEVEL_SHARE * self.trail
            + LATENCY * beyond(speed, STILL);
        reading.lateral = (reading.lateral + lag).clamp(-90.0, 90.0);
        reading.set_front_odds(self.facing.odds());
        let source = reading.source(self.energy, question)?;
        self.direction = source.direction;
        Ok(Some(Tracked { id: self.id, source }))
    }

    fn moving(&mut self, change: impl FnOnce(&mut Motion)) {
        let before = self.motion.angle;
        change(&mut self.motion);
        self.facing.moved(self.motion.angle - before);
    }
}

/// `value` if it is well beyond `noise`, and next to nothing if it is well within.
fn beyond(value: f32, noise: f32) -> f32 {
    value.powi(3) / (value * value + noise * noise)
}
