//! The innermost loop of a product: some columns of a row's sum stay in registers while the rows of
//! a panel are added to them.

use super::{Vector, is_wide, load};
use crate::matrix::{LANES, Lanes};
use fearless_simd::{f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::array;

/// The most rows in a panel: one bit each in a `u64`.
pub(super) const DEPTH: usize = 64;
/// The most vectors in a row of a panel. Their sums stay in AVX2's 16 registers, and the panel
/// about fills the first-level cache.
pub(super) const MAX_TILE: usize = 13;

/// The floats in one of a tile's vectors.
pub(super) const fn lanes<S: Simd>() -> usize {
    if is_wide::<S>() { 16 } else { 8 }
}

/// The same block of at most [`DEPTH`] values from every row of the left factor.
#[derive(Clone, Copy)]
pub(super) struct Segments<'a> {
    pub(super) vectors: &'a [Lanes],
    /// The vectors from one row to the next.
    pub(super) stride: usize,
    /// The vectors in a segment.
    pub(super) length: usize,
}

impl<'a> Segments<'a> {
    #[inline(always)]
    pub(super) fn row(self, row: usize) -> &'a [Lanes] {
        &self.vectors[row * self.stride..][..self.length]
    }
}

/// One block of the left factor, and the panel that it multiplies.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub(super) segments: Segments<'a>,
    /// For each row, which values of its segment are not zero.
    pub(super) nonzero: &'a [u64],
    pub(super) panel: &'a [f32],
    /// What each row's tile starts from, or else the sum so far.
    pub(super) start: Option<&'a [f32]>,
    /// The panel's first column.
    pub(super) first: usize,
    /// The floats in a row of the sum.
    pub(super) stride: usize,
}

/// Calls a kernel with the processor's vector type, its lanes, and the tile's width as a constant.
macro_rules! by_tile {
    ($tile:expr, $kernel:ident $arguments:tt) => {
        by_tile!($tile, $kernel $arguments, 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    ($tile:expr, $kernel:ident $arguments:tt, $($width:literal)*) => {
        match $tile {
            $($width => if const { is_wide::<S>() } {
                $kernel::<S, f32x16<S>, 16, $width> $arguments
            } else {
                $kernel::<S, f32x8<S>, 8, $width> $arguments
            },)*
            _ => unreachable!("a tile has 1 to {MAX_TILE} vectors"),
        }
    };
}

/// Adds the product of a block and a panel `tile` vectors wide. Rows taken `in_pairs` share each
/// load, which wins where there is little to skip.
#[simd]
pub(super) fn add_panel<S: Simd>(
    simd: S,
    tile: usize,
    in_pairs: bool,
    work: Work<'_>,
    sum: &mut [f32],
) {
    by_tile!(tile, add(simd, in_pairs, work, sum));
}

/// Adds the product of one row and a whole matrix, in place, whose rows are a single tile wide.
#[simd]
pub(super) fn add_narrow<S: Simd>(simd: S, row: &[Lanes], matrix: &[f32], sum: &mut [f32]) {
    by_tile!(sum.len() / lanes::<S>(), add_row(simd, row, matrix, sum));
}

#[inline(always)]
fn add_row<S: Simd, V: Vector<S, N>, const N: usize, const TILE: usize>(
    simd: S,
    row: &[Lanes],
    matrix: &[f32],
    sum: &mut [f32],
) {
    let mut totals = [load_tile::<S, V, N, TILE>(simd, sum)];
    let panels = matrix.as_chunks().0.as_chunks().0.chunks(DEPTH);
    for (segment, panel) in row.chunks(DEPTH / LANES).zip(panels) {
        add_terms(simd, nonzero_bits(simd, segment), [segment.as_flattened()], panel, &mut totals);
    }
    store_tile(&totals[0], sum);
}

/// The most vectors in a tile whose rows are taken in pairs.
pub(super) const fn max_paired_tile<S: Simd>() -> usize {
    if is_wide::<S>() { 8 } else { 6 }
}

#[inline(always)]
fn add<S: Simd, V: Vector<S, N>, const N: usize, const TILE: usize>(
    simd: S,
    in_pairs: bool,
    work: Work<'_>,
    sum: &mut [f32],
) {
    let mut done = 0;
    if const { TILE <= max_paired_tile::<S>() } && in_pairs {
        add_groups::<S, V, N, TILE, 2>(simd, work, 0, sum);
        done = work.nonzero.len() / 2 * 2;
    }
    add_groups::<S, V, N, TILE, 1>(simd, work, done, sum);
}

/// Works on all whole groups of `ROWS` rows from `first_row` on.
#[inline(always)]
fn add_groups<S: Simd, V: Vector<S, N>, const N: usize, const TILE: usize, const ROWS: usize>(
    simd: S,
    work: Work<'_>,
    first_row: usize,
    sum: &mut [f32],
) {
    let panel = &work.panel.as_chunks::<N>().0.as_chunks::<TILE>().0[..DEPTH];
    let nonzero = work.nonzero[first_row..].as_chunks::<ROWS>().0;
    let sums = sum[first_row * work.stride..].chunks_exact_mut(ROWS * work.stride);
    for (group, (nonzero, sum)) in nonzero.iter().zip(sums).enumerate() {
        let segments: [_; ROWS] =
            array::from_fn(|row| work.segments.row(first_row + group * ROWS + row).as_flattened());
        let mut totals = [[V::splat(simd, 0.0); TILE]; ROWS];
        for (row, totals) in totals.iter_mut().enumerate() {
            let start = work.start.unwrap_or(&sum[row * work.stride + work.first..]);
            *totals = load_tile(simd, start);
        }
        add_terms(
            simd,
            nonzero.iter().fold(0, |any, bits| any | bits),
            segments,
            panel,
            &mut totals,
        );
        for (row, totals) in totals.iter().enumerate() {
            store_tile(totals, &mut sum[row * work.stride + work.first..]);
        }
    }
}

/// Adds the panel's rows whose bits are set in `terms`, each times a value of each segment.
#[inline(always)]
fn add_terms<S: Simd, V: Vector<S, N>, const N: usize, const TILE: usize, const ROWS: usize>(
    simd: S,
    terms: u64,
    segments: [&[f32]; ROWS],
    panel: &[[[f32; N]; TILE]],
    totals: &mut [[V; TILE]; ROWS],
) {
    for term in SetBits(terms) {
        for (position, lanes) in panel[term].iter().enumerate() {
            let weights = V::load_array_ref(simd, lanes);
            for (totals, segment) in totals.iter_mut().zip(segments) {
                totals[position] = weights.mul_add(segment[term], totals[position]);
            }
        }
    }
}

#[inline(always)]
fn load_tile<S: Simd, V: Vector<S, N>, const N: usize, const TILE: usize>(
    simd: S,
    values: &[f32],
) -> [V; TILE] {
    let mut tile = [V::splat(simd, 0.0); TILE];
    for (vector, lanes) in tile.iter_mut().zip(&values.as_chunks().0[..TILE]) {
        *vector = V::load_array_ref(simd, lanes);
    }
    tile
}

#[inline(always)]
fn store_tile<S: Simd, V: Vector<S, N>, const N: usize, const TILE: usize>(
    tile: &[V; TILE],
    values: &mut [f32],
) {
    for (vector, lanes) in tile.iter().zip(&mut values.as_chunks_mut().0[..TILE]) {
        vector.store_array(lanes);
    }
}

/// Sets bit `i` where value `i` of at most [`DEPTH`] is not zero.
#[inline(always)]
pub(super) fn nonzero_bits<S: Simd>(simd: S, values: &[Lanes]) -> u64 {
    let mut bits = 0;
    for lanes in values.iter().rev() {
        bits = bits << LANES | load(simd, lanes).simd_ne(0.0).to_bitmask();
    }
    bits
}

/// The positions of the set bits, lowest first.
pub(super) struct SetBits(pub(super) u64);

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
