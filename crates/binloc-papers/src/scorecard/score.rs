//! Figures, and what they are held to.

use binloc::{Seed, eval::Estimate};
use serde::Serialize;
use std::fmt;

/// One figure of a [`Row`](super::Row).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// Which of the row's trials it is taken from; empty for all of them.
    pub condition: String,
    /// What is measured, with its unit.
    pub quantity: &'static str,
    /// The mean over heads or rooms, with a bootstrap interval over them where there are several.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The number of signals behind it.
    pub trials: usize,
    /// What the pretrained model aims for.
    pub target: Option<Target>,
    /// Whether the value meets the target.
    pub met: Option<bool>,
}

impl Score {
    pub(super) fn new(quantity: &'static str, estimate: Estimate, trials: usize) -> Self {
        Self { condition: String::new(), quantity, estimate, trials, target: None, met: None }
    }

    pub(super) fn under(self, condition: impl Into<String>) -> Self {
        Self { condition: condition.into(), ..self }
    }

    pub(super) fn held_to(self, target: impl Into<Option<Target>>) -> Self {
        let target = target.into();
        Self { target, met: target.map(|target| target.is_met(self.estimate.value)), ..self }
    }
}

/// The values that a figure should take, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// This or less.
    AtMost(f64),
    /// This or more.
    AtLeast(f64),
    /// From the first to the second.
    Between(f64, f64),
}

impl Target {
    fn is_met(self, value: f64) -> bool {
        match self {
            Self::AtMost(most) => value <= most,
            Self::AtLeast(least) => value >= least,
            Self::Between(least, most) => (least..=most).contains(&value),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |value: &f64| (value * 100.0).round() / 100.0;
        f.pad(&match self {
            Self::AtMost(most) => format!("at most {}", short(most)),
            Self::AtLeast(least) => format!("at least {}", short(least)),
            Self::Between(least, most) => format!("{} to {}", short(least), short(most)),
        })
    }
}

/// What came of each trial, head by head.
pub(super) struct Outcomes<T> {
    pub(super) by_head: Vec<Vec<T>>,
    pub(super) seed: Seed,
}

impl<T> Outcomes<T> {
    /// The mean of `value`, over the trials that have one. NaN if none has.
    pub(super) fn mean<V: Into<Option<f64>>>(
        &self,
        quantity: &'static str,
        value: impl Fn(&T) -> V,
    ) -> Score {
        let values_of = |trials: &Vec<T>| trials.iter().filter_map(|t| value(t).into()).collect();
        let values: Vec<Vec<f64>> = self.by_head.iter().map(values_of).collect();
        let means: Vec<f64> = values.iter().filter_map(|head| mean(head.iter().copied())).collect();
        let trials = values.iter().map(Vec::len).sum();
        Score::new(quantity, Estimate::over_heads(&means, self.seed), trials)
    }

    /// The percentage of trials for which `counts` holds.
    pub(super) fn share(&self, quantity: &'static str, counts: impl Fn(&T) -> bool) -> Score {
        self.mean(quantity, |trial| percent(counts(trial)))
    }
}

/// The outcomes of one test on the anechoic heads, and in the measured rooms.
pub(super) struct Settings<T>(pub(super) [Outcomes<T>; 2]);

impl<T> Settings<T> {
    /// The percentage in each setting, and the mean of the two, which is what `target` is for.
    pub(super) fn shares(
        &self,
        quantity: &'static str,
        target: Option<Target>,
        counts: impl Fn(&T) -> bool,
    ) -> [Score; 3] {
        let [anechoic, rooms] = self.0.each_ref().map(|setting| setting.share(quantity, &counts));
        let value = anechoic.estimate.value.midpoint(rooms.estimate.value);
        let together = Score::new(quantity, value.into(), anechoic.trials + rooms.trials);
        [together.held_to(target), anechoic.under("anechoic"), rooms.under("rooms")]
    }
}

pub(super) fn percent(counts: bool) -> f64 {
    100.0 * f64::from(counts)
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcomes<T>(by_head: impl Into<Vec<Vec<T>>>) -> Outcomes<T> {
        Outcomes { by_head: by_head.into(), seed: Seed(0) }
    }

    #[test]
    fn heads_weigh_the_same_and_a_figure_of_no_trials_meets_nothing() {
        let some = outcomes([vec![Some(1.0), Some(3.0), None], vec![Some(10.0)], vec![None]]);
        let score = some.mean("", |&value| value).held_to(Target::AtMost(6.0));
        assert_eq!((score.estimate.value, score.trials, score.met), (6.0, 3, Some(true)));
        for target in [Target::AtMost(1.0), Target::AtLeast(1.0), Target::Between(0.0, 1.0)] {
            assert_eq!(some.mean("", |_| None).held_to(target).met, Some(false));
        }
    }

    #[test]
    fn settings_weigh_the_same() {
        let settings = Settings([outcomes([vec![true; 9]]), outcomes([vec![true, false]])]);
        let scores = settings.shares("", Some(Target::Between(85.0, 95.0)), |&right| right);
        assert_eq!(scores.each_ref().map(|score| score.estimate.value), [75.0, 100.0, 50.0]);
        assert_eq!(scores.map(|score| score.met), [Some(false), None, None]);
    }
}
