//! The messages of affinity propagation (Frey and Dueck 2007), each damped:
//!
//! ```text
//! r(i, k) = s(i, k) - max over k' ≠ k of (a(i, k') + s(i, k'))
//! a(i, k) = min(0, r(k, k) + Σ over i' ∉ {i, k} of max(0, r(i', k)))
//! a(k, k) = Σ over i' ≠ k of max(0, r(i', k))
//! ```
//!
//! Large matrices wait on memory, so an iteration goes through the rows once, and the responsibilities
//! r are not stored. All but the winner of a row's maximum have the same number subtracted, so after
//! any number of damped steps r(i, k) = weight · s(i, k) - offset(i), except at the few k that have
//! won. That leaves one matrix, the availabilities a.

use crate::{Real, matrix::Matrix};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::{f64::consts::GOLDEN_RATIO, mem};

/// By how many rounding steps, at most, a preference is lowered to break ties.
const TIE_BREAK: f64 = 64.0;

pub(crate) struct Messages<'a, T: Real> {
    similarity: &'a Matrix<'a, T>,
    /// Row by row. They lag: each is brought up to date when the next iteration reads it.
    availabilities: Vec<T>,
    points: Vec<Point<T>>,
    weight: T,
    /// For each k, r(k, k) + Σ over i ≠ k of max(0, r(i, k)).
    totals: Vec<T>,
    next_totals: Vec<T>,
    offers: Vec<T>,
}

/// What is kept of row i beside its availabilities.
#[derive(Clone, Default)]
struct Point<T> {
    /// s(i, i), r(i, i) and a(i, i).
    preference: T,
    responsibility: T,
    availability: T,
    offset: T,
    winners: Vec<Winner<T>>,
}

/// A column k ≠ i that has won row i's maximum, and so needs r(i, k) stored.
#[derive(Clone)]
struct Winner<T> {
    k: usize,
    responsibility: T,
    /// What a loop over all columns is about to overwrite in this one.
    saved: T,
}

/// Moves a message part of the way to its new value.
#[derive(Clone, Copy)]
struct Damping<T> {
    old: T,
    new: T,
}

impl<T: Real> Damping<T> {
    #[inline(always)]
    fn apply(self, message: &mut T, value: T) {
        *message = self.old * *message + self.new * value;
    }
}

impl<'a, T: Real> Messages<'a, T> {
    /// All messages start at 0.
    pub(crate) fn new(similarity: &'a Matrix<'a, T>, preferences: &[f64]) -> Self {
        let n = similarity.points();
        let mut messages = Self {
            similarity,
            // Pages of true zeros would each fault twice: when read, and when written.
            availabilities: vec![-T::TINY; n * n],
            points: vec![Point::default(); n],
            weight: T::ZERO,
            totals: vec![T::ZERO; n],
            next_totals: vec![T::ZERO; n],
            offers: vec![T::ZERO; n],
        };
        messages.set_preferences(preferences);
        messages
    }

    /// Points that are exactly alike would stay undecided for ever, so each preference is lowered by
    /// its own fixed amount, just above rounding error.
    pub(crate) fn set_preferences(&mut self, preferences: &[f64]) {
        for (i, (point, preference)) in self.points.iter_mut().zip(preferences).enumerate() {
            let rounding = T::EPSILON * preference.abs().max(self.similarity.nearest[i].abs());
            // The golden ratio's multiples, less their whole parts, keep well apart.
            let share = (i as f64 * GOLDEN_RATIO).fract();
            point.preference = T::from_f64(preference - share * TIE_BREAK * rounding);
        }
    }

    /// For each point a(k, k) + r(k, k), which is positive for an exemplar.
    pub(crate) fn evidence(&self) -> impl Iterator<Item = f64> {
        self.points.iter().map(|point| (point.availability + point.responsibility).into())
    }

    /// Updates all responsibilities, then all availabilities.
    pub(crate) fn iterate(&mut self, damping: f64) {
        let damping = Damping { old: T::from_f64(damping), new: T::from_f64(1.0 - damping) };
        dispatch!(Level::new(), simd => sweep(simd, self, damping));
        mem::swap(&mut self.totals, &mut self.next_totals);
        for (point, total) in self.points.iter_mut().zip(&mut self.totals) {
            damping.apply(&mut point.availability, *total);
            *total += point.responsibility;
        }
    }
}

/// Leaves Σ over i ≠ k of max(0, r(i, k)) in `next_totals`.
#[simd]
fn sweep<S: Simd, T: Real>(simd: S, messages: &mut Messages<'_, T>, damping: Damping<T>) {
    let Messages { similarity, availabilities, points, weight, totals, next_totals, offers } =
        messages;
    let old_weight = *weight;
    damping.apply(weight, T::from(true));
    next_totals.fill(T::ZERO);
    let rows = points.iter_mut().zip(availabilities.chunks_mut(offers.len()));
    for (i, (point, availabilities)) in rows.enumerate() {
        let mut row = Row { i, point, similarities: similarity.row(i), weight: old_weight };
        row.update_availabilities(availabilities, totals, damping, offers);
        row.update_responsibilities(offers, two_largest(simd, offers), damping);
        row.weight = *weight;
        row.add_support(next_totals);
    }
}

/// One row's turn. Each step treats all columns alike, in a loop that vectorises, and then puts the
/// winners and the diagonal right.
struct Row<'a, T> {
    i: usize,
    point: &'a mut Point<T>,
    similarities: &'a [T],
    weight: T,
}

impl<T: Real> Row<'_, T> {
    /// Also leaves a(i, k) + s(i, k) in `offers`.
    #[inline(always)]
    fn update_availabilities(
        &mut self,
        availabilities: &mut [T],
        totals: &[T],
        damping: Damping<T>,
        offers: &mut [T],
    ) {
        let update = |availability: &mut T, total: T, responsibility: T| {
            // A message that decayed towards exactly 0 would end among the slow denormals.
            let value = (total - responsibility.at_least(T::ZERO)).at_most(-T::TINY);
            damping.apply(availability, value);
        };
        for winner in &mut self.point.winners {
            winner.saved = availabilities[winner.k];
        }
        let (weight, offset) = (self.weight, self.point.offset);
        let outputs = availabilities.iter_mut().zip(&mut *offers);
        for ((availability, offer), (&s, &total)) in
            outputs.zip(self.similarities.iter().zip(totals))
        {
            update(availability, total, weight * s - offset);
            *offer = *availability + s;
        }
        for &Winner { k, responsibility, saved } in &self.point.winners {
            availabilities[k] = saved;
            update(&mut availabilities[k], totals[k], responsibility);
            offers[k] = availabilities[k] + self.similarities[k];
        }
        offers[self.i] = self.point.availability + self.point.preference;
    }

    #[inline(always)]
    fn update_responsibilities(
        &mut self,
        offers: &[T],
        (first, second): (T, T),
        damping: Damping<T>,
    ) {
        let point = &mut *self.point;
        if offers[self.i] != first
            && point.winners.iter().all(|winner| offers[winner.k] != first)
            && let Some(k) = offers.iter().position(|&offer| offer == first)
        {
            let responsibility = self.weight * self.similarities[k] - point.offset;
            point.winners.push(Winner { k, responsibility, saved: T::ZERO });
        }
        let rival = |k: usize| if offers[k] == first { second } else { first };
        damping.apply(&mut point.offset, first);
        damping.apply(&mut point.responsibility, point.preference - rival(self.i));
        for Winner { k, responsibility, .. } in &mut point.winners {
            damping.apply(responsibility, self.similarities[*k] - rival(*k));
        }
    }

    /// Adds max(0, r(i, k)) to the total of each k ≠ i.
    #[inline(always)]
    fn add_support(&mut self, totals: &mut [T]) {
        let own = totals[self.i];
        for winner in &mut self.point.winners {
            winner.saved = totals[winner.k];
        }
        let (weight, offset) = (self.weight, self.point.offset);
        for (total, &s) in totals.iter_mut().zip(self.similarities) {
            *total += (weight * s - offset).at_least(T::ZERO);
        }
        for winner in &self.point.winners {
            totals[winner.k] = winner.saved + winner.responsibility.at_least(T::ZERO);
        }
        totals[self.i] = own;
    }
}

/// The two are equal if the largest value occurs twice.
#[simd]
fn two_largest<S: Simd, T: Real>(simd: S, values: &[T]) -> (T, T) {
    let lowest = T::Native::<S>::splat(simd, T::LOWEST);
    let (mut firsts, mut seconds) = (lowest, lowest);
    let chunks = values.chunks_exact(T::Native::<S>::LEN);
    let rest = chunks.remainder();
    for chunk in chunks {
        let values = T::Native::<S>::from_slice(simd, chunk);
        seconds = seconds.max(firsts.min(values));
        firsts = firsts.max(values);
    }
    let (mut first, mut second) = (T::LOWEST, seconds.reduce_max());
    for values in [firsts.as_slice(), rest] {
        for &value in values {
            second = second.at_least(first.at_most(value));
            first = first.at_least(value);
        }
    }
    (first, second)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ndarray::Array2;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    /// The equations as they are written.
    fn iterate_naively(s: &Array2<f64>, r: &mut Array2<f64>, a: &mut Array2<f64>, damping: f64) {
        let n = s.nrows();
        for ((i, k), r) in r.indexed_iter_mut() {
            let rivals = (0..n).filter(|&j| j != k).map(|j| a[[i, j]] + s[[i, j]]);
            *r += (1.0 - damping) * (s[[i, k]] - rivals.fold(f64::MIN, f64::max) - *r);
        }
        for ((i, k), a) in a.indexed_iter_mut() {
            let support: f64 =
                (0..n).filter(|&j| j != i && j != k).map(|j| r[[j, k]].max(0.0)).sum();
            let new = if i == k { support } else { (r[[k, k]] + support).min(0.0) };
            *a += (1.0 - damping) * (new - *a);
        }
    }

    fn largest_error<T: Real>(s: &Array2<f64>, damping: f64, iterations: usize) -> f64 {
        let entries = s.mapv(T::from_f64);
        let matrix = Matrix::new(entries.view()).unwrap();
        let mut messages = Messages::new(&matrix, &s.diag().to_vec());
        let (mut r, mut a) = (Array2::zeros(s.dim()), Array2::zeros(s.dim()));
        for _ in 0..iterations {
            messages.iterate(damping);
            iterate_naively(s, &mut r, &mut a, damping);
        }
        let errors = messages.evidence().zip((r + a).into_diag()).map(|(a, b)| (a - b).abs());
        errors.max_by(f64::total_cmp).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_messages_follow_the_equations(
            n in 2..36usize,
            entries in vec(-1.0..1.0f64, 35 * 35),
            damping in 0.5..0.95,
            coarse in any::<bool>(),
        ) {
            // Coarse entries are full of ties.
            let entry = |i: usize| if coarse { (3.0 * entries[i]).round() } else { entries[i] };
            let s = Array2::from_shape_fn((n, n), |(i, k)| entry(i * n + k) - f64::from(i == k));
            prop_assert!(largest_error::<f64>(&s, damping, 25) < 1e-8);
            prop_assert!(largest_error::<f32>(&s, damping, 8) < 2e-3);
        }
    }
}
