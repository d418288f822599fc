//! Which angles are taken for which.

use crate::{Angle, Error, HeatMap, Trial, metric::angle_between};
use binaural_core::Grid;
use ndarray::{Array2, ArrayView2};

/// A grid with more values of the angle than this is binned.
const MAX_CLASSES: usize = 72;
const BIN_DEGREES: f64 = 10.0;

/// How often each true angle got each answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion {
    angle: Angle,
    classes: Vec<f64>,
    counts: Array2<u64>,
}

impl Confusion {
    /// Counts `trials` by the nearest of the values that `angle` takes on `grid`. If it takes over
    /// 72, they are rounded to multiples of 10°.
    ///
    /// # Errors
    /// For [`Angle::GreatCircle`], which is not a coordinate.
    pub fn new<'a>(
        trials: impl IntoIterator<Item = &'a Trial>,
        angle: Angle,
        grid: &Grid,
    ) -> Result<Self, Error> {
        let of =
            angle.coordinate().ok_or_else(|| Error::invalid("angle", "a coordinate", angle))?;
        let values: Vec<f64> = grid.iter().copied().map(of).collect();
        let mut classes = distinct_multiples(&values, 1.0 / 1024.0);
        if classes.len() > MAX_CLASSES {
            classes = distinct_multiples(&values, BIN_DEGREES);
        }
        let class = |direction| {
            let value = of(direction);
            let distance = |&class: &usize| angle_between(classes[class], value);
            (0..classes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
        };
        let mut counts = Array2::zeros((classes.len(), classes.len()));
        for trial in trials {
            counts[[class(trial.truth), class(trial.estimate)]] += 1;
        }
        Ok(Self { angle, classes, counts })
    }

    /// The angle of each row and column, in degrees, ascending.
    pub fn classes(&self) -> &[f64] {
        &self.classes
    }

    /// The number of trials with each truth (row) and answer (column).
    pub fn counts(&self) -> ArrayView2<'_, u64> {
        self.counts.view()
    }

    /// A picture of the counts, as percentages of each row.
    pub fn heat_map(&self, title: impl Into<String>) -> HeatMap {
        let mut shares = self.counts.mapv(|count| count as f64);
        for mut row in shares.rows_mut() {
            row /= row.sum() / 100.0;
        }
        let names = || self.classes.iter().map(|class| class.round() + 0.0);
        HeatMap::new(title, shares)
            .rows(format!("True {} angle (°)", self.angle), names())
            .columns(format!("Estimated {} angle (°)", self.angle), names())
            .scale("Share of answers (%)", 0.0, 100.0)
    }
}

fn distinct_multiples(values: &[f64], step: f64) -> Vec<f64> {
    let mut rounded: Vec<f64> = values.iter().map(|v| (v / step).round() * step + 0.0).collect();
    rounded.sort_unstable_by(f64::total_cmp);
    rounded.dedup();
    rounded
}
