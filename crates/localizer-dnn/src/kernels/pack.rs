//! Copying and transposing pieces of a matrix.

use super::load;
use crate::matrix::{LANES, Lanes, View};
use fearless_simd::{Level, dispatch, f32x4, prelude::*};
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
            Self::Plain(from) => dispatch!(Level::new(), s => copy(s, from, rows, vectors, to)),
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

#[simd]
fn copy<S: Simd>(_: S, from: View<'_>, rows: Range<usize>, vectors: Range<usize>, to: Target<'_>) {
    for (row, to) in rows.zip(to.vectors.chunks_exact_mut(to.stride)) {
        let from = &from.vectors[row * from.width()..][vectors.clone()];
        to[..from.len()].copy_from_slice(from);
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
    const ZEROS: &Lanes = &[0.0; LANES];
    let width = from.width();
    let bands = to.vectors[..rows.len() * to.stride].chunks_mut(LANES * to.stride);
    for (column, band) in (rows.start / LANES..).zip(bands) {
        for (position, vector) in vectors.clone().enumerate() {
            let mut square = [ZEROS; LANES];
            for (row, lanes) in (vector * LANES..).zip(&mut square) {
                *lanes = from.vectors.get(row * width + column).unwrap_or(ZEROS);
            }
            for (row, lanes) in transpose_square(simd, square).into_iter().enumerate() {
                if let Some(to) = band.get_mut(row * to.stride + position) {
                    *to = lanes;
                }
            }
        }
    }
}

/// Transposes the four quarters, since shuffles within 128 bits are the cheap ones everywhere.
#[inline(always)]
fn transpose_square<S: Simd>(simd: S, rows: [&Lanes; LANES]) -> [Lanes; LANES] {
    let mut columns = [[0.0; LANES]; LANES];
    for (top, left) in [(0, 0), (4, 0), (0, 4), (4, 4)] {
        let (even_low, even_high) =
            quarter(simd, rows[top], left).interleave(quarter(simd, rows[top + 2], left));
        let (odd_low, odd_high) =
            quarter(simd, rows[top + 1], left).interleave(quarter(simd, rows[top + 3], left));
        let ((a, b), (c, d)) = (even_low.interleave(odd_low), even_high.interleave(odd_high));
        for (column, values) in [a, b, c, d].into_iter().enumerate() {
            values.store_slice(&mut columns[left + column][top..top + 4]);
        }
    }
    columns
}

#[inline(always)]
fn quarter<S: Simd>(simd: S, row: &Lanes, left: usize) -> f32x4<S> {
    f32x4::from_slice(simd, &row[left..left + 4])
}

/// Sets bit `i` where value `i` of at most 64 is not zero.
#[inline(always)]
pub(super) fn nonzero_bits<S: Simd>(simd: S, values: &[Lanes]) -> u64 {
    let mut bits = 0;
    for (position, lanes) in values.iter().enumerate() {
        bits |= load(simd, lanes).simd_ne(0.0).to_bitmask() << (position * LANES);
    }
    bits
}
