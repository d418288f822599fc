//! Matrix products that skip the zeros of their left factor.
//!
//! After ReLU and dropout, over half of a layer's activations and gradients are zero. A row of
//! `A B` is the sum of the rows of `B`, each times a value of `A`, so a zero there saves a whole row
//! of work. `B` is cut into panels that stay in the first-level cache, where a processor loads
//! about as fast as it multiplies.
//!
//! Every path adds the terms of a sum in the same order, so a row's result is the same in any batch.

use super::{
    load,
    pack::{Factor, Target, nonzero_bits},
};
use crate::matrix::{Aligned, LANES, Lanes, View};
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;
use std::{array, ops::Range};

/// The rows of a panel: one bit each in a `u64`.
const DEPTH: usize = 64;
/// The vectors that hold [`DEPTH`] values of a row of the left factor.
const SEGMENT: usize = DEPTH / LANES;
/// The most vectors in a row of a panel. Their sums stay in AVX2's 16 registers, and the panel
/// takes 26 of the cache's 32 KiB.
const MAX_TILE: usize = 13;
/// The same for two rows at once, which share each load. That wins where there is little to skip.
const MAX_PAIRED_TILE: usize = 6;
/// The share of values that are not zero from which rows are taken in pairs.
const DENSE: f64 = 0.85;
/// Below this many rows, copying panels costs more than it saves.
const FEW_ROWS: usize = 4;

/// Memory for the rearranged factors.
#[derive(Default)]
pub(crate) struct Multiplier {
    /// A transposed left factor: one block of every row, then the next block of every row.
    transposed: Aligned,
    /// For each block and row of the left factor, which values are not zero.
    nonzero: Vec<u64>,
    panel: Aligned,
}

impl Multiplier {
    /// Adds `left` times `right` to `sum`, which has the rows of `left`, padded as in a matrix.
    pub(crate) fn add_product(&mut self, left: Factor<'_>, right: Factor<'_>, sum: &mut [Lanes]) {
        let ((rows, depth), width) = (left.shape(), right.shape().1.div_ceil(LANES));
        debug_assert_eq!((depth, sum.len()), (right.shape().0, rows * width));
        if let (Factor::Plain(left), Factor::Plain(right), true) = (left, right, rows < FEW_ROWS) {
            return dispatch!(Level::new(), simd => stream_rows(simd, left, right, sum));
        }
        let dense = self.prepare(left) > DENSE;
        self.panel.reserve(DEPTH * MAX_TILE);
        for tile in tiles(width, if dense { MAX_PAIRED_TILE } else { MAX_TILE }) {
            for (block, terms) in blocks(depth).enumerate() {
                let panel = Target { vectors: self.panel.vectors_mut(), stride: tile.len() };
                right.copy(terms.clone(), tile.clone(), panel);
                let work = Work {
                    segments: Segments::new(left, &self.transposed, block, &terms),
                    nonzero: &self.nonzero[block * rows..][..rows],
                    panel: self.panel.vectors(),
                    first: tile.start,
                    width,
                };
                dispatch!(Level::new(), simd => add_panel(simd, tile.len(), work, sum));
            }
        }
    }

    /// Transposes `left` if need be, and marks its values that are not zero. Returns their share.
    fn prepare(&mut self, left: Factor<'_>) -> f64 {
        let (rows, depth) = left.shape();
        self.nonzero.resize(depth.div_ceil(DEPTH) * rows, 0);
        let mut count = 0;
        for (block, terms) in blocks(depth).enumerate() {
            if let Factor::Transposed(_) = left {
                self.transposed.reserve(self.nonzero.len() * SEGMENT);
                let vectors = &mut self.transposed.vectors_mut()[block * rows * SEGMENT..];
                left.copy(0..rows, vectors_of(&terms), Target { vectors, stride: SEGMENT });
            }
            let segments = Segments::new(left, &self.transposed, block, &terms);
            let nonzero = &mut self.nonzero[block * rows..][..rows];
            count += dispatch!(Level::new(), simd => mark_nonzero(simd, segments, nonzero));
        }
        count as f64 / (rows * depth) as f64
    }
}

/// One block of every row of the left factor.
#[derive(Clone, Copy)]
struct Segments<'a> {
    vectors: &'a [Lanes],
    /// The vectors from one row to the next.
    stride: usize,
    /// The vectors in a segment.
    length: usize,
}

impl<'a> Segments<'a> {
    fn new(left: Factor<'a>, transposed: &'a Aligned, block: usize, terms: &Range<usize>) -> Self {
        let (vectors, stride) = match left {
            Factor::Plain(view) => (&view.vectors[terms.start / LANES..], view.width()),
            Factor::Transposed(view) => {
                (&transposed.vectors()[block * view.columns * SEGMENT..], SEGMENT)
            }
        };
        Self { vectors, stride, length: vectors_of(terms).len() }
    }

    #[inline(always)]
    fn row(self, row: usize) -> &'a [Lanes] {
        &self.vectors[row * self.stride..][..self.length]
    }
}

fn vectors_of(terms: &Range<usize>) -> Range<usize> {
    terms.start / LANES..terms.end.div_ceil(LANES)
}

/// Cuts `width` vectors into tiles of nearly equal size, as a narrow one would leave the
/// multipliers waiting for their own results.
fn tiles(width: usize, widest: usize) -> impl Iterator<Item = Range<usize>> {
    let count = width.div_ceil(widest);
    (0..count).map(move |tile| tile * width / count..(tile + 1) * width / count)
}

/// Cuts the terms of a sum, between vectors, into nearly equal blocks of at most [`DEPTH`].
fn blocks(depth: usize) -> impl Iterator<Item = Range<usize>> {
    let (count, vectors) = (depth.div_ceil(DEPTH), depth.div_ceil(LANES));
    let edge = move |block| depth.min(block * vectors / count * LANES);
    (0..count).map(move |block| edge(block)..edge(block + 1))
}

/// Returns the number of values that are not zero.
#[simd]
fn mark_nonzero<S: Simd>(simd: S, segments: Segments<'_>, nonzero: &mut [u64]) -> usize {
    let mut count = 0;
    for (row, bits) in nonzero.iter_mut().enumerate() {
        *bits = nonzero_bits(simd, segments.row(row));
        count += bits.count_ones() as usize;
    }
    count
}

/// One block of the left factor, and the panel that it multiplies.
#[derive(Clone, Copy)]
struct Work<'a> {
    segments: Segments<'a>,
    nonzero: &'a [u64],
    panel: &'a [Lanes],
    /// The panel's first vector within a row of the sum.
    first: usize,
    /// The vectors in a row of the sum.
    width: usize,
}

impl Work<'_> {
    /// Where the panel's part of a row of the sum starts.
    #[inline(always)]
    fn start(&self, row: usize) -> usize {
        row * self.width + self.first
    }
}

#[simd]
fn add_panel<S: Simd>(simd: S, tile: usize, work: Work<'_>, sum: &mut [Lanes]) {
    match tile {
        1 => add_pairs::<S, 1>(simd, work, sum),
        2 => add_pairs::<S, 2>(simd, work, sum),
        3 => add_pairs::<S, 3>(simd, work, sum),
        4 => add_pairs::<S, 4>(simd, work, sum),
        5 => add_pairs::<S, 5>(simd, work, sum),
        6 => add_pairs::<S, 6>(simd, work, sum),
        7 => add_tile::<S, 7, 1>(simd, work, 0, sum),
        8 => add_tile::<S, 8, 1>(simd, work, 0, sum),
        9 => add_tile::<S, 9, 1>(simd, work, 0, sum),
        10 => add_tile::<S, 10, 1>(simd, work, 0, sum),
        11 => add_tile::<S, 11, 1>(simd, work, 0, sum),
        12 => add_tile::<S, 12, 1>(simd, work, 0, sum),
        _ => add_tile::<S, MAX_TILE, 1>(simd, work, 0, sum),
    }
}

#[inline(always)]
fn add_pairs<S: Simd, const TILE: usize>(simd: S, work: Work<'_>, sum: &mut [Lanes]) {
    add_tile::<S, TILE, 2>(simd, work, 0, sum);
    add_tile::<S, TILE, 1>(simd, work, work.nonzero.len() / 2 * 2, sum);
}

/// Works on all whole groups of `ROWS` rows from `first_row` on.
#[inline(always)]
fn add_tile<S: Simd, const TILE: usize, const ROWS: usize>(
    simd: S,
    work: Work<'_>,
    first_row: usize,
    sum: &mut [Lanes],
) {
    let panel = &work.panel.as_chunks::<TILE>().0[..DEPTH];
    let nonzero = work.nonzero[first_row..].as_chunks::<ROWS>().0;
    let sums = sum[first_row * work.width..].chunks_exact_mut(ROWS * work.width);
    for (group, (nonzero, sum)) in nonzero.iter().zip(sums).enumerate() {
        let segments: [_; ROWS] =
            array::from_fn(|row| work.segments.row(first_row + group * ROWS + row));
        let mut totals = [[f32x8::splat(simd, 0.0); TILE]; ROWS];
        for (row, totals) in totals.iter_mut().enumerate() {
            for (total, lanes) in totals.iter_mut().zip(&sum[work.start(row)..][..TILE]) {
                *total = load(simd, lanes);
            }
        }
        for term in SetBits(nonzero.iter().fold(0, |any, bits| any | bits)) {
            for (position, lanes) in panel[term].iter().enumerate() {
                for (totals, segment) in totals.iter_mut().zip(segments) {
                    let value = f32x8::splat(simd, segment.as_flattened()[term]);
                    totals[position] = value.mul_add(load(simd, lanes), totals[position]);
                }
            }
        }
        for (row, totals) in totals.iter().enumerate() {
            for (total, lanes) in totals.iter().zip(&mut sum[work.start(row)..][..TILE]) {
                total.store_array(lanes);
            }
        }
    }
}

/// Reads the needed rows of `right` once, in place and from end to end, which suits the prefetcher.
#[simd]
fn stream_rows<S: Simd>(simd: S, left: View<'_>, right: View<'_>, sum: &mut [Lanes]) {
    /// The rows added in one pass over the sum.
    const GROUP: usize = 4;
    let width = right.width();
    for (row, sum) in left.vectors.chunks_exact(left.width()).zip(sum.chunks_exact_mut(width)) {
        let mut group: [(f32, &[Lanes]); GROUP] = [(0.0, &[]); GROUP];
        let mut waiting = 0;
        for (block, segment) in row.chunks(SEGMENT).enumerate() {
            for term in SetBits(nonzero_bits(simd, segment)) {
                let weights = &right.vectors[(block * DEPTH + term) * width..];
                group[waiting] = (segment.as_flattened()[term], weights);
                waiting = (waiting + 1) % GROUP;
                if waiting == 0 {
                    add_rows(simd, group, sum);
                }
            }
        }
        for &term in &group[..waiting] {
            add_rows(simd, [term], sum);
        }
    }
}

#[inline(always)]
fn add_rows<S: Simd, const N: usize>(simd: S, mut terms: [(f32, &[Lanes]); N], sum: &mut [Lanes]) {
    for (_, row) in &mut terms {
        *row = &row[..sum.len()];
    }
    for (position, lanes) in sum.iter_mut().enumerate() {
        let mut total = load(simd, lanes);
        for (value, row) in terms {
            total = f32x8::splat(simd, value).mul_add(load(simd, &row[position]), total);
        }
        total.store_array(lanes);
    }
}

/// The positions of the set bits, lowest first.
struct SetBits(u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;
    use binaural_core::Seed;
    use ndarray::Array2;
    use proptest::{prelude::*, test_runner::RngSeed};
    use rand::RngExt;

    /// Small whole numbers, whose sums are exact in any order.
    fn random(shape: (usize, usize), zeros: f64, seed: Seed) -> Array2<f32> {
        let mut rng = seed.rng();
        let mut draw = || if rng.random_bool(zeros) { 0 } else { rng.random_range(1..9u8) };
        Array2::from_shape_simple_fn(shape, || f32::from(draw()))
    }

    fn stored(values: &Array2<f32>, transposed: bool) -> Matrix {
        Matrix::from_array(if transposed { values.t() } else { values.view() })
    }

    fn factor(matrix: &Matrix, transposed: bool) -> Factor<'_> {
        if transposed { Factor::Transposed(matrix.view()) } else { Factor::Plain(matrix.view()) }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn products_equal_ndarrays(
            (rows, depth, columns) in (1..40usize, 1..150usize, 1..180usize),
            zeros in prop::sample::select(vec![0.0, 0.01, 0.6]),
            transposed: [bool; 2],
        ) {
            let a = random((rows, depth), zeros, Seed(1));
            let b = random((depth, columns), 0.1, Seed(2));
            let c = random((rows, columns), 0.1, Seed(3));
            let (left, right) = (stored(&a, transposed[0]), stored(&b, transposed[1]));
            let mut sum = stored(&c, false);
            let (left, right) = (factor(&left, transposed[0]), factor(&right, transposed[1]));
            Multiplier::default().add_product(left, right, sum.vectors_mut());
            prop_assert_eq!(sum, stored(&(a.dot(&b) + c), false));
        }
    }
}
