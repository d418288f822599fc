//! How well one source is placed, and whether its `radius90` can be trusted.

use super::{
    Score,
    Target::{self, AtMost, Between},
    case::{Bench, Case},
    score::Outcomes,
    sounds::{Corpus, cut, samples_in, sounding},
};
use binloc::{
    CoreError, Direction, Error, Grid, Localizer, Source, Stereo,
    audio::Resample,
    eval::{Angle, Trial},
    synth::{self, DiffuseField, Room},
};
use rand::RngExt;

/// The trials on each of ARI's heads, and where they cost more.
const MANY: usize = 250;
const FEW: usize = 100;
/// The directions of a measured room, 5° apart from -80° to 80°, and the trials for each.
const ROOM_DIRECTIONS: usize = 33;
const REPEATS: usize = 10;
const COVERAGE: Target = Between(85.0, 95.0);

/// What a localizer made of one source.
pub(super) struct Answer {
    trial: Trial,
    radius90: f64,
    /// How many sources it found.
    count: usize,
}

impl Answer {
    /// The strongest source. Where none is found the localizer is told that there is one, so that
    /// it cannot improve its figures by keeping quiet.
    pub(super) fn of(
        localizer: &Localizer,
        ears: &Stereo,
        truth: Direction,
    ) -> Result<Self, Error> {
        let mut sources = localizer.locate(ears)?;
        let count = sources.len();
        if sources.is_empty() {
            sources = localizer.clone().sources(1).locate(ears)?;
        }
        let unheard = || CoreError::invalid(format!("sound from {truth}"), "a source", "none");
        let &Source { direction, radius90, .. } = sources.first().ok_or_else(unheard)?;
        Ok(Self { trial: Trial { truth, estimate: direction }, radius90, count })
    }

    pub(super) fn error(&self, angle: Angle) -> f64 {
        self.trial.error(angle)
    }
}

impl Outcomes<Answer> {
    pub(super) fn error(&self) -> Score {
        self.mean("mean error (°)", |answer| answer.error(Angle::GreatCircle))
    }

    pub(super) fn lateral_error(&self) -> Score {
        self.mean("lateral error (°)", |answer| answer.error(Angle::Lateral))
    }

    fn front_back_errors(&self) -> Score {
        self.share("front-back errors (%)", |answer| answer.trial.is_front_back_error())
    }

    /// `errors`, and then the figures that every one-source condition has.
    pub(super) fn with_radius(&self, errors: impl Into<Vec<Score>>) -> Vec<Score> {
        let is_inside = |answer: &Answer| answer.error(Angle::GreatCircle) <= answer.radius90;
        let mut scores = errors.into();
        scores.extend([
            self.share("truth inside radius90 (%)", is_inside).held_to(COVERAGE),
            self.mean("mean radius90 (°)", |answer| answer.radius90),
            self.share("counted as one (%)", |answer| answer.count == 1),
        ]);
        scores
    }

    fn on_the_sphere(&self, error: Option<Target>, front_back: Option<Target>) -> Vec<Score> {
        let front_back = self.front_back_errors().held_to(front_back);
        self.with_radius([self.error().held_to(error), self.lateral_error(), front_back])
    }
}

pub(super) fn cipic(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    frontal(bench, f64::INFINITY, AtMost(6.8))
}

pub(super) fn cipic_in_noise(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    frontal(bench, 10.0, AtMost(8.3))
}

fn frontal(bench: &Bench<'_>, snr: f64, target: Target) -> Result<Vec<Score>, Error> {
    let (grid, localizer) = (Grid::cipic_frontal(), bench.localizer.clone().front(true));
    let answers = bench.run(&bench.data.cipic, grid.len(), |case| {
        let mut ears = case.hear_sentence(grid[case.index])?;
        synth::add_noise(&mut ears, snr, case.seed)?;
        Answer::of(&localizer, &ears, grid[case.index])
    })?;
    Ok(answers.with_radius([answers.error().held_to(target), answers.lateral_error()]))
}

/// The answers on ARI's heads, when `hear` makes the ear signals for a measured direction.
fn on_ari<'a>(
    bench: &Bench<'a>,
    per_head: usize,
    hear: impl Fn(&mut Case<'a>, Direction) -> Result<Stereo, Error> + Sync,
) -> Result<Outcomes<Answer>, Error> {
    bench.run(&bench.data.ari, per_head, |case| {
        let truth = case.direction();
        Answer::of(&bench.localizer, &hear(case, truth)?, truth)
    })
}

pub(super) fn ari(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let answers = on_ari(bench, MANY, Case::hear_sentence)?;
    Ok(answers.on_the_sphere(Some(AtMost(9.0)), Some(AtMost(3.5))))
}

pub(super) fn sounds(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let corpus = Corpus::new(&bench.data.sounds, &bench.data.ari)?;
    let answers = on_ari(bench, FEW, |case, truth| {
        let kind = case.choose(corpus.at(case.head.sample_rate()));
        Ok(synth::render(case.choose(kind), case.head, truth)?)
    })?;
    Ok(answers.on_the_sphere(Some(AtMost(12.0)), None))
}

pub(super) fn bandwidth(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let conditions = [
        ("sampled at 16 kHz", 16_000, false),
        ("sampled at 8 kHz", 8000, false),
        ("upsampled from 32 kHz", 32_000, true),
        ("upsampled from 16 kHz", 16_000, true),
        ("upsampled from 8 kHz", 8000, true),
    ];
    let mut scores = Vec::new();
    for (condition, rate, is_upsampled) in conditions {
        let answers = on_ari(bench, FEW, |case, truth| {
            let ears = case.hear_sentence(truth)?.resampled(rate)?;
            Ok(if is_upsampled { ears.resampled(case.head.sample_rate())? } else { ears })
        })?;
        let figures = answers.with_radius([answers.error(), answers.lateral_error()]);
        scores.extend(figures.into_iter().map(|score| score.under(condition)));
    }
    Ok(scores)
}

pub(super) fn short_clips(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let answers = on_ari(bench, MANY, |case, truth| {
        let ears = case.hear_sentence(truth)?;
        let stretches = sounding(ears.left(), samples_in(0.2, ears.sample_rate()));
        cut(&ears, case.choose(&stretches).clone())
    })?;
    Ok(answers.on_the_sphere(None, None))
}

pub(super) fn simulated_rooms(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let fields: Vec<_> = bench.data.ari.iter().map(DiffuseField::new).collect();
    let answers = on_ari(bench, FEW, |case, truth| {
        let (sentence, room) = (case.sentence(), Room::random(case.seed));
        let distance = f64::min(case.rng.random_range(1.0..2.5), 0.8 * room.reach(truth));
        Ok(synth::convolve(sentence, &room.response(&fields[case.place], truth, distance)?)?)
    })?;
    Ok(answers.on_the_sphere(None, None))
}

pub(super) fn surrey(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let answers = bench.run(&bench.data.rooms, ROOM_DIRECTIONS * REPEATS, |case| {
        let lateral = 5.0 * (case.index % ROOM_DIRECTIONS) as f64 - 80.0;
        let truth = Direction::from_lateral_polar(lateral, 0.0);
        Answer::of(&bench.localizer, &case.hear_sentence(truth)?, truth)
    })?;
    let lateral = answers.lateral_error().held_to(AtMost(1.0));
    let mut scores = answers.with_radius([lateral, answers.error(), answers.front_back_errors()]);
    for (room, trials) in bench.data.rooms.iter().zip(answers.by_head) {
        let alone = Outcomes { by_head: vec![trials], seed: answers.seed };
        scores.push(alone.lateral_error().under(room.name()));
    }
    Ok(scores)
}
