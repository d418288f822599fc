//! Copying and transposing pieces of a matrix.

use super::{Vector, is_wide};
use crate::matrix::{LANES, View};
use fearless_simd::{f32x4, f32x8, f32x16, prelude::*};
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

    /// Copies a piece, which may take in the padding. `rows` starts, and `columns` starts and ends,
    /// between two of the processor's vectors.
    pub(crate) fn copy<S: Simd>(
        self,
        simd: S,
        rows: Range<usize>,
        columns: Range<usize>,
        to: Target<'_>,
    ) {
        match self {
            Self::Plain(from) => copy(simd, from, rows, columns, to),
            Self::Transposed(from) => transpose(simd, from, rows, columns, to),
        }
    }
}

/// Where a piece is copied to.
pub(crate) struct Target<'a> {
    pub(crate) values: &'a mut [f32],
    /// The floats from one row to the next.
    pub(crate) stride: usize,
}

#[simd]
fn copy<S: Simd>(_: S, from: View<'_>, rows: Range<usize>, columns: Range<usize>, to: Target<'_>) {
    let from = from.vectors[rows.start * from.width()..rows.end * from.width()]
        .as_flattened()
        .chunks_exact(from.width() * LANES);
    for (from, to) in from.zip(to.values.chunks_exact_mut(to.stride)) {
        to.copy_from_slice(&from[columns.clone()]);
    }
}

#[simd]
fn transpose<S: Simd>(
    simd: S,
    from: View<'_>,
    rows: Range<usize>,
    columns: Range<usize>,
    to: Target<'_>,
) {
    if is_wide::<S>() {
        transpose_squares::<S, f32x16<S>, 16>(simd, from, rows, columns, to);
    } else {
        transpose_squares::<S, f32x8<S>, 8>(simd, from, rows, columns, to);
    }
}

#[inline(always)]
fn transpose_squares<S: Simd, V: Square<S, N>, const N: usize>(
    simd: S,
    from: View<'_>,
    rows: Range<usize>,
    columns: Range<usize>,
    to: Target<'_>,
) {
    let (width, stride) = (from.width() * LANES / N, to.stride / N);
    let to = &mut to.values.as_chunks_mut::<N>().0[..rows.len() * stride];
    let from = from.vectors.as_flattened().as_chunks::<N>().0;
    for (position, first) in columns.step_by(N).enumerate() {
        let band = from.get(first * width..).unwrap_or_default();
        for (column, to) in (rows.start / N..).zip(to.chunks_mut(N * stride)) {
            let mut square = [V::splat(simd, 0.0); N];
            for (row, values) in square.iter_mut().enumerate() {
                if let Some(lanes) = band.get(row * width + column) {
                    *values = V::load_array_ref(simd, lanes);
                }
            }
            for (row, values) in V::transpose(square).iter().enumerate() {
                if let Some(lanes) = to.get_mut(row * stride + position) {
                    values.store_array(lanes);
                }
            }
        }
    }
}

/// A vector of `N` floats, `N` of which can be transposed in registers.
trait Square<S: Simd, const N: usize>: Vector<S, N> {
    fn transpose(rows: [Self; N]) -> [Self; N];
}

impl<S: Simd> Square<S, 16> for f32x16<S> {
    #[inline(always)]
    fn transpose(rows: [Self; 16]) -> [Self; 16] {
        shuffle(shuffle(shuffle(shuffle(rows))))
    }
}

impl<S: Simd> Square<S, 8> for f32x8<S> {
    /// Works on quarters, since before AVX-512 shuffles within 128 bits are the cheap ones.
    #[inline(always)]
    fn transpose(rows: [Self; 8]) -> [Self; 8] {
        let [a, b, c, d, e, f, g, h] = rows;
        let (top_left, top_right) = quarters([a.split(), b.split(), c.split(), d.split()]);
        let (low_left, low_right) = quarters([e.split(), f.split(), g.split(), h.split()]);
        let mut columns = rows;
        for column in 0..4 {
            columns[column] = top_left[column].combine(low_left[column]);
            columns[column + 4] = top_right[column].combine(low_right[column]);
        }
        columns
    }
}

type Quarter<S> = [f32x4<S>; 4];

#[inline(always)]
fn quarters<S: Simd>([a, b, c, d]: [(f32x4<S>, f32x4<S>); 4]) -> (Quarter<S>, Quarter<S>) {
    (shuffle(shuffle([a.0, b.0, c.0, d.0])), shuffle(shuffle([a.1, b.1, c.1, d.1])))
}

/// Interleaves the top half of a square with the bottom half. Doing so log₂ `N` times transposes it.
#[inline(always)]
fn shuffle<S: Simd, V: SimdBase<S>, const N: usize>(rows: [V; N]) -> [V; N] {
    let mut shuffled = rows;
    for row in 0..N / 2 {
        (shuffled[2 * row], shuffled[2 * row + 1]) = rows[row].interleave(rows[row + N / 2]);
    }
    shuffled
}
