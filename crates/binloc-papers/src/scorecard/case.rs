//! Running trials, and drawing what each one plays.

use super::{
    Scorecard,
    score::{Outcomes, Settings},
    sounds::{Speaker, talk},
};
use binloc::{CoreError, Direction, Error, Head, Mono, Rng, Seed, Stereo, synth, train::in_turns};
use rand::{RngExt, seq::SliceRandom};
use std::{array, ops::Deref};

/// A scorecard at work on one row.
pub(super) struct Bench<'a> {
    pub(super) card: &'a Scorecard<'a>,
    pub(super) task: &'a str,
}

impl<'a> Deref for Bench<'a> {
    type Target = Scorecard<'a>;

    fn deref(&self) -> &Self::Target {
        self.card
    }
}

impl<'a> Bench<'a> {
    /// Runs `trial` for each head, `per_head` times.
    pub(super) fn run<T: Send>(
        &self,
        heads: impl IntoIterator<Item = &'a Head>,
        per_head: usize,
        trial: impl Fn(&mut Case<'a>) -> Result<T, Error> + Sync,
    ) -> Result<Outcomes<T>, Error> {
        let heads: Vec<&Head> = heads.into_iter().collect();
        let indices = (0..per_head).step_by(self.thinning.get());
        let of_place = |place| indices.clone().map(move |index| (place, index));
        let cases: Vec<_> = (0..heads.len()).flat_map(of_place).collect();
        let run = |&(place, index): &_| trial(&mut self.case(heads[place], place, index));
        let mut outcomes = in_turns(&cases, self.task, &self.progress, run)?.into_iter();
        let by_head = heads.iter().map(|_| outcomes.by_ref().take(indices.len()).collect());
        Ok(Outcomes { by_head: by_head.collect(), seed: self.seed })
    }

    /// Runs `trial` about `count` times on the anechoic heads, and as often in the rooms.
    pub(super) fn run_in_both_settings<T: Send>(
        &self,
        count: usize,
        trial: impl Fn(&mut Case<'a>) -> Result<T, Error> + Sync,
    ) -> Result<Settings<T>, Error> {
        let data = self.card.data;
        let anechoic =
            self.run(data.anechoic(), count.div_ceil(data.anechoic().count()), &trial)?;
        Ok(Settings([anechoic, self.run(&data.rooms, count.div_ceil(data.rooms.len()), &trial)?]))
    }

    /// The draws depend on the head and the index alone, so that rows which differ in one respect,
    /// such as noise, play the same sentences from the same directions.
    pub(super) fn case(&self, head: &'a Head, place: usize, index: usize) -> Case<'a> {
        let seed = self.seed.named(head.name()).nth(index);
        let speakers = self.card.speech.at(head.sample_rate());
        Case { head, place, index, speakers, seed, rng: seed.named("draws").rng() }
    }
}

/// One trial on one head.
pub(super) struct Case<'a> {
    pub(super) head: &'a Head,
    /// The head's place among those of the test.
    pub(super) place: usize,
    /// The trial's place among those of the head.
    pub(super) index: usize,
    /// Whom it draws from, at the head's sample rate.
    pub(super) speakers: &'a [Speaker],
    pub(super) seed: Seed,
    pub(super) rng: Rng,
}

impl<'a> Case<'a> {
    /// One of the head's measured directions.
    pub(super) fn direction(&mut self) -> Direction {
        *self.choose(self.head.directions())
    }

    /// Measured directions whose lateral angles are all at least `degrees` apart.
    pub(super) fn apart<const N: usize>(&mut self, degrees: f64) -> Result<[Direction; N], Error> {
        let mut candidates = self.head.directions().to_vec();
        candidates.shuffle(&mut self.rng);
        let mut chosen = Vec::<Direction>::new();
        for candidate in candidates {
            if chosen.iter().all(|other| (other.lateral() - candidate.lateral()).abs() >= degrees) {
                chosen.push(candidate);
            }
            if let Ok(all) = chosen[..].try_into() {
                return Ok(all);
            }
        }
        let what = format!("directions of {}", self.head.name());
        let expected = format!("{N} that are {degrees}° apart laterally");
        Err(CoreError::invalid(what, expected, chosen.len()).into())
    }

    /// One whole clip of one speaker.
    pub(super) fn sentence(&mut self) -> &'a Mono {
        let speaker = self.choose(self.speakers);
        self.choose(speaker)
    }

    /// What the head hears of one whole clip from `direction`.
    pub(super) fn hear_sentence(&mut self, direction: Direction) -> Result<Stereo, Error> {
        Ok(synth::render(self.sentence(), self.head, direction)?)
    }

    /// Running speech by different speakers.
    pub(super) fn talks<const N: usize>(&mut self, seconds: f64) -> [Mono; N] {
        let mut speakers: Vec<&Speaker> = self.speakers.iter().collect();
        speakers.shuffle(&mut self.rng);
        array::from_fn(|i| talk(speakers[i], self.rng.random_range(0..speakers[i].len()), seconds))
    }

    /// One of `items`, which are not none.
    pub(super) fn choose<'b, T>(&mut self, items: &'b [T]) -> &'b T {
        &items[self.rng.random_range(0..items.len())]
    }
}
