//! How a tracker follows talkers who move, jump and pause, and a head that turns.

use super::{
    Score,
    Target::AtMost,
    case::Bench,
    counting::{SEPARATION, at_level, is_at},
    score::{mean, percent},
    sounds::{samples_in, sounding},
};
use binloc::{
    Direction, Error, Localizer, Orientation, Stereo, Tracked, Tracker,
    audio::Resample,
    eval::{Angle, Trial},
    synth,
};
use rand::RngExt;
use std::{f64::consts::TAU, ops::Range};

/// The seconds of audio in a block, as a sound card would deliver it.
const BLOCK: f64 = 0.01;
/// The seconds that a tracker has to find a talker before it is judged.
const SETTLING: f64 = 0.5;
/// In degrees a second.
const SPEED: f64 = 30.0;
/// The seconds that a talker stays before a jump, and at least after it.
const STAY: f64 = 1.5;
/// The seconds of each turn in a conversation, and so of a pause.
const TURN: f64 = 1.5;

/// One update of a tracker.
struct Moment {
    time: f64,
    sources: Vec<Tracked>,
}

impl Moment {
    fn strongest(&self) -> Option<&Tracked> {
        self.sources.first()
    }

    /// The strongest source, if it is the talker.
    fn hears(&self, talker: Direction) -> Option<&Tracked> {
        self.strongest().filter(|tracked| is_at(&tracked.source, talker))
    }
}

/// Every update for `ears`, from a tracker that is told `orientation(seconds)` if there is one.
fn follow(
    localizer: &Localizer,
    ears: &Stereo,
    orientation: Option<&dyn Fn(f64) -> Orientation>,
) -> Result<Vec<Moment>, Error> {
    let mut tracker = Tracker::new(localizer, ears.sample_rate())?;
    let block = samples_in(BLOCK, ears.sample_rate());
    let mut moments = Vec::new();
    for (i, (left, right)) in ears.left().chunks(block).zip(ears.right().chunks(block)).enumerate()
    {
        if let Some(orientation) = orientation {
            let middle = (i * block + block / 2) as f64 / f64::from(ears.sample_rate());
            tracker.set_orientation(orientation(middle));
        }
        tracker.push(left, right, |update| {
            moments.push(Moment { time: update.time, sources: update.sources.to_vec() });
        })?;
    }
    Ok(moments)
}

fn during(moments: &[Moment], times: Range<f64>) -> impl Iterator<Item = &Moment> {
    moments.iter().filter(move |moment| times.contains(&moment.time))
}

pub(super) fn moving(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    const SECONDS: f64 = 6.0;
    let walks = bench.run(bench.data.anechoic(), 5, |case| {
        let (start, speed) = (case.rng.random_range(0.0..360.0), *case.choose(&[-SPEED, SPEED]));
        let path = |time: f64| Direction::from_azimuth_elevation(start + speed * time, 0.0);
        let [talk] = case.talks(SECONDS);
        let moments =
            follow(&bench.localizer, &synth::render_moving(&talk, case.head, path)?, None)?;
        let answer = |moment: &Moment| {
            let Tracked { id, source, .. } = *moment.strongest()?;
            Some((id, Trial { truth: path(moment.time), estimate: source.direction }))
        };
        Ok(during(&moments, SETTLING..SECONDS).map(answer).collect::<Vec<_>>())
    })?;
    let error = |quantity, angle| {
        walks.mean(quantity, |walk| mean(walk.iter().flatten().map(|(_, one)| one.error(angle))))
    };
    let heard = walks.mean("updates with a source (%)", |walk| {
        mean(walk.iter().map(|answer| percent(answer.is_some())))
    });
    let kept = walks.share("one id throughout (%)", |walk| {
        let mut ids = walk.iter().flatten().map(|(id, _)| id);
        ids.next().is_some_and(|first| ids.all(|id| id == first))
    });
    let lateral = error("lateral error (°)", Angle::Lateral).held_to(AtMost(4.0));
    Ok(vec![lateral, error("mean error (°)", Angle::GreatCircle), heard, kept])
}

pub(super) fn jump(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let delays = bench.run(bench.data.anechoic(), 20, |case| {
        let [from, to] = case.apart(2.0 * SEPARATION)?;
        let [talk] = case.talks(2.0 * STAY + 0.5);
        // A jump in a pause could not be heard until the pause ends.
        let times = sounding(&talk.samples, samples_in(0.05, talk.sample_rate)).into_iter();
        let mut times = times.map(|stretch| stretch.start as f64 / f64::from(talk.sample_rate));
        let jump = times.find(|time| (STAY..STAY + 0.5).contains(time)).unwrap_or(STAY);
        let path = |time: f64| if time < jump { from } else { to };
        let moments =
            follow(&bench.localizer, &synth::render_moving(&talk, case.head, path)?, None)?;
        let arrival = during(&moments, jump..jump + STAY).find(|moment| moment.hears(to).is_some());
        Ok(arrival.map(|moment| moment.time - jump))
    })?;
    let delay = delays.mean("mean delay (ms)", |delay| 1000.0 * delay.unwrap_or(STAY));
    Ok(vec![
        delay.held_to(AtMost(250.0)),
        delays.share("within 250 ms (%)", |delay| delay.is_some_and(|delay| delay <= 0.25)),
        delays.share("within 1.5 s (%)", Option::is_some),
    ])
}

pub(super) fn pause(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let kept = bench.run_in_both_settings(290, |case| {
        let [first, second] = case.apart(2.0 * SEPARATION)?;
        let [mut talk, mut reply] = case.talks(3.0 * TURN);
        let turn = samples_in(TURN, talk.sample_rate);
        gate(&mut talk.samples, turn, [true, false, true]);
        gate(&mut reply.samples, turn, [false, true, false]);
        let alone = at_level(synth::render(&talk, case.head, first)?, -30.0);
        let reply = at_level(synth::render(&reply, case.head, second)?, -33.0);
        let ids = |mut ears: Stereo| -> Result<_, Error> {
            synth::add_noise(&mut ears, 40.0, case.seed)?;
            let moments = follow(&bench.localizer, &ears, None)?;
            Ok([(0.0, first), (TURN, second), (2.0 * TURN, first)].map(|(start, talker)| {
                let heard = during(&moments, start..start + TURN).filter_map(|m| m.hears(talker));
                heard.last().map(|tracked| tracked.id)
            }))
        };
        let [before, _, after] = ids(alone.clone())?;
        let [asking, replying, resuming] = ids(synth::mix(&[alone, reply])?)?;
        let told_apart = asking.is_some() && replying.is_some() && asking != replying;
        Ok([before.is_some() && before == after, told_apart && asking == resuming])
    })?;
    let over_silence = kept.shares("id kept over silence (%)", None, |kept| kept[0]);
    Ok([over_silence, kept.shares("id kept over a reply (%)", None, |kept| kept[1])].concat())
}

/// Silences the turns of `length` samples that are not `open`, and fades the others' ends.
fn gate(samples: &mut [f32], length: usize, open: [bool; 3]) {
    let fade = length as f32 / 100.0;
    for (turn, open) in samples.chunks_mut(length).zip(open) {
        for (i, sample) in turn.iter_mut().enumerate() {
            *sample *= f32::from(open) * (i.min(length - 1 - i) as f32 / fade).min(1.0);
        }
    }
}

pub(super) fn turning_head(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    const SECONDS: f64 = 3.0;
    let conditions = ["with orientation", "without", "8 kHz, with orientation", "8 kHz, without"];
    let turns = bench.run(&bench.data.ari, 15, |case| {
        let [azimuth, elevation] = [0.0..360.0, -20.0..40.0].map(|all| case.rng.random_range(all));
        let talker = Direction::from_azimuth_elevation(azimuth, elevation);
        let pose = |time: f64| Orientation::from_yaw(30.0 * (TAU * time / SECONDS).sin());
        let [talk] = case.talks(SECONDS);
        let ears = synth::render_moving(&talk, case.head, |time| pose(time).to_head(talker))?;
        let mut by_condition = Vec::new();
        for ears in [&ears, &ears.resampled(8000)?] {
            for is_told in [true, false] {
                let moments = follow(&bench.localizer, ears, is_told.then_some(&pose))?;
                // Front and back are the head's.
                let trial = |moment: &Moment| {
                    let (pose, answer) = (pose(moment.time), moment.strongest()?.source.direction);
                    let estimate = if is_told { pose.to_head(answer) } else { answer };
                    Some(Trial { truth: pose.to_head(talker), estimate })
                };
                let trials = during(&moments, SECONDS / 2.0..SECONDS).filter_map(trial);
                by_condition.push(trials.collect::<Vec<_>>());
            }
        }
        Ok(by_condition)
    })?;
    let scores = conditions.into_iter().enumerate().flat_map(|(i, condition)| {
        let front_back = turns.mean("front-back errors (%)", |turn| {
            mean(turn[i].iter().map(|trial| percent(trial.is_front_back_error())))
        });
        let error = turns.mean("mean error (°)", |turn| {
            mean(turn[i].iter().map(|trial| trial.error(Angle::GreatCircle)))
        });
        [front_back.under(condition), error.under(condition)]
    });
    Ok(scores.collect())
}
