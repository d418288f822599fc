//! Copying and transposing pieces of a matrix.

use super::load;
use crate::matrix::{LANES, Lanes, View};
use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};
use fearless_simd_macros::simd;
use std::ops::Range;

/// A factor of a product: a matrix or its transpose.
#[derive(Clone, Copy)]
pub(crate) enum Factor<'a> {
    Plain(View<'a>),
    Transposed(View<'a>),
}

impl Factor<'_> {
    /// Rows and columns.
    pub(crate) fn shape(self) -> (usize, usize) {
        match self {
            Self::Plain(view) => (view.rows, view.columns),
            Self::Transposed(view) => (view.columns, view.rows),
        }
    }

    /// Copies a piece to `to`, whose rows are `stride` vectors apart. `rows` starts at a multiple
    /// of [`LANES`], and `vectors` counts along a row.
    pub(crate) fn copy(self, rows: Range<usize>, vectors: Range<usize>, to: Target<'_>) {
        match self {
            Self::Plain(from) => copy(from, rows, vectors, to),
            Self::Transposed(from) => {
                dispatch!(Level::new(), s => transpose(s, from, rows, vectors, to));
            }
        }
    }
}

/// Where a piece is copied to.
pub(crate) struct Target<'a> {
    pub(crate) vectors: &'a mut [Lanes],
    /// The vectors from one row to the next.
    pub(crate) stride: usize,
}

fn copy(from: View<'_>, rows: Range<usize>, vectors: Range<usize>, to: Target<'_>) {
    for (row, to) in rows.zip(to.vectors.chunks_exact_mut(to.stride)) {
        let from = &from.vectors[row * from.width()..][vectors.clone()];
        to.copy_from_slice(from);
    }
}

#[simd]
fn transpose<S: Simd>(
    simd: S,
    from: View<'_>,
    rows: Range<usize>,
    vectors: Range<usize>,
    to: Target<'_>,
) {
    let (width, stride) = (from.width(), to.stride);
    let to = &mut to.vectors[..rows.len() * stride];
    let columns = rows.start / LANES..rows.end.div_ceil(LANES);
    let bands = from.vectors.chunks(LANES * width).skip(vectors.start).take(vectors.len());
    for (position, band) in bands.enumerate() {
        for (column, to) in columns.clone().zip(to.chunks_mut(LANES * stride)) {
            let mut square = [f32x8::splat(simd, 0.0); LANES];
            for (row, values) in square.iter_mut().enumerate() {
                if let Some(lanes) = band.get(row * width + column) {
                    *values = load(simd, lanes);
                }
            }
            for (row, values) in transpose_square(square).into_iter().enumerate() {
                if let Some(lanes) = to.get_mut(row * stride + position) {
                    values.store_array(lanes);
                }
            }
        }
    }
}

/// Works on quarters, since shuffles within 128 bits are the cheap ones everywhere.
#[inline(always)]
fn transpose_square<S: Simd>(rows: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    let [a, b, c, d, e, f, g, h] = rows;
    let (top_left, top_right) = transpose_quarters([a.split(), b.split(), c.split(), d.split()]);
    let (low_left, low_right) = transpose_quarters([e.split(), f.split(), g.split(), h.split()]);
    let mut columns = rows;
    for column in 0..LANES / 2 {
        columns[column] = top_left[column].combine(low_left[column]);
        columns[column + LANES / 2] = top_right[column].combine(low_right[column]);
    }
    columns
}

type Quarter<S> = [f32x4<S>; 4];

#[inline(always)]
fn transpose_quarters<S: Simd>(
    [a, b, c, d]: [(f32x4<S>, f32x4<S>); 4],
) -> (Quarter<S>, Quarter<S>) {
    (transpose_quarter([a.0, b.0, c.0, d.0]), transpose_quarter([a.1, b.1, c.1, d.1]))
}

#[inline(always)]
fn transpose_quarter<S: Simd>([a, b, c, d]: Quarter<S>) -> Quarter<S> {
    let ((even_low, even_high), (odd_low, odd_high)) = (a.interleave(c), b.interleave(d));
    let ((a, b), (c, d)) = (even_low.interleave(odd_low), even_high.interleave(odd_high));
    [a, b, c, d]
}

/// Sets bit `i` where value `i` of at most 64 is not zero.
#[inline(always)]
pub(super) fn nonzero_bits<S: Simd>(simd: S, values: &[Lanes]) -> u64 {
    let mut bits = 0;
    for lanes in values.iter().rev() {
        bits = bits << LANES | load(simd, lanes).simd_ne(0.0).to_bitmask();
    }
    bits
}
