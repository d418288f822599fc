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
    pack::{Factor, Target},
    tile::{self, DEPTH, MAX_TILE, Segments, SetBits, Work, nonzero_bits},
};
use crate::matrix::{Aligned, LANES, Lanes, View};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::ops::Range;

/// The vectors that hold [`DEPTH`] values of a row of the left factor.
const SEGMENT: usize = DEPTH / LANES;
/// The share of values that are not zero from which rows are taken in pairs.
const DENSE: f64 = 0.85;
/// Rows are also taken in pairs in a tile of up to this many vectors, which has too few sums to keep
/// the multipliers busy.
const NARROW: usize = 4;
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
    /// Writes `left` times `right`, plus `bias` on each row, to `product`, padded as in a matrix.
    pub(crate) fn multiply(
        &mut self,
        left: Factor<'_>,
        right: Factor<'_>,
        bias: Option<&[Lanes]>,
        product: &mut [Lanes],
    ) {
        dispatch!(Level::new(), simd => self.multiply_with(simd, left, right, bias, product));
    }

    fn multiply_with<S: Simd>(
        &mut self,
        simd: S,
        left: Factor<'_>,
        right: Factor<'_>,
        bias: Option<&[Lanes]>,
        product: &mut [Lanes],
    ) {
        let ((rows, depth), stride) = (left.shape(), right.shape().1.next_multiple_of(LANES));
        debug_assert_eq!((depth, product.len() * LANES), (right.shape().0, rows * stride));
        if let (Factor::Plain(left), Factor::Plain(right), Some(bias), ..FEW_ROWS) =
            (left, right, bias, rows)
        {
            return multiply_in_place(simd, left, right, bias, product);
        }
        let dense = self.prepare(simd, left) > DENSE;
        let widest = if dense { tile::max_paired_tile::<S>() } else { MAX_TILE };
        let lanes = tile::lanes::<S>();
        self.panel.reserve(DEPTH * MAX_TILE);
        for tile in tiles(stride / lanes, widest) {
            let columns = tile.start * lanes..tile.end * lanes;
            let zeros = [[0.0; LANES]; MAX_TILE];
            let start =
                bias.map_or(zeros.as_flattened(), |bias| &bias.as_flattened()[columns.start..]);
            for (block, terms) in blocks(depth).enumerate() {
                let values = self.panel.vectors_mut().as_flattened_mut();
                let panel = Target { values, stride: columns.len() };
                right.copy(simd, terms.clone(), columns.clone(), panel);
                let work = Work {
                    segments: segments(left, &self.transposed, block, &terms),
                    nonzero: &self.nonzero[block * rows..][..rows],
                    panel: self.panel.vectors().as_flattened(),
                    start: (block == 0).then_some(start),
                    first: columns.start,
                    stride,
                };
                let in_pairs = dense || tile.len() <= NARROW;
                tile::add_panel(simd, tile.len(), in_pairs, work, product.as_flattened_mut());
            }
        }
    }

    /// Transposes `left` if need be, and marks its values that are not zero. Returns their share.
    fn prepare<S: Simd>(&mut self, simd: S, left: Factor<'_>) -> f64 {
        let (rows, depth) = left.shape();
        self.nonzero.resize(blocks(depth).len() * rows, 0);
        let mut count = 0;
        for (block, terms) in blocks(depth).enumerate() {
            if let Factor::Transposed(_) = left {
                self.transposed.reserve(self.nonzero.len() * SEGMENT);
                let vectors = &mut self.transposed.vectors_mut()[block * rows * SEGMENT..];
                let to = Target { values: vectors.as_flattened_mut(), stride: DEPTH };
                left.copy(simd, 0..rows, terms.start..terms.end.next_multiple_of(LANES), to);
            }
            let segments = segments(left, &self.transposed, block, &terms);
            count += mark_nonzero(simd, segments, &mut self.nonzero[block * rows..][..rows]);
        }
        count as f64 / (rows * depth) as f64
    }
}

/// Finds a block of the left factor, in place or where [`Multiplier::prepare`] has put it.
fn segments<'a>(
    left: Factor<'a>,
    transposed: &'a Aligned,
    block: usize,
    terms: &Range<usize>,
) -> Segments<'a> {
    let (vectors, stride) = match left {
        Factor::Plain(view) => (&view.vectors[terms.start / LANES..], view.width()),
        Factor::Transposed(view) => {
            (&transposed.vectors()[block * view.columns * SEGMENT..], SEGMENT)
        }
    };
    Segments { vectors, stride, length: terms.len().div_ceil(LANES) }
}

/// Cuts `width` vectors into tiles of nearly equal size, as a narrow one would leave the
/// multipliers waiting for their own results.
fn tiles(width: usize, widest: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    let count = width.div_ceil(widest);
    (0..count).map(move |tile| tile * width / count..(tile + 1) * width / count)
}

/// Cuts the terms of a sum, between vectors, into nearly equal blocks of at most [`DEPTH`].
fn blocks(depth: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    let vectors = tiles(depth.div_ceil(LANES), SEGMENT);
    vectors.map(move |block| block.start * LANES..depth.min(block.end * LANES))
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

/// A row at a time, without copying panels.
fn multiply_in_place<S: Simd>(
    simd: S,
    left: View<'_>,
    right: View<'_>,
    bias: &[Lanes],
    product: &mut [Lanes],
) {
    let rows = left.vectors.chunks_exact(left.width());
    for (row, sum) in rows.zip(product.chunks_exact_mut(bias.len())) {
        sum.copy_from_slice(bias);
        if bias.len() * LANES <= MAX_TILE * tile::lanes::<S>() {
            tile::add_narrow(simd, row, right.vectors.as_flattened(), sum.as_flattened_mut());
        } else {
            stream_row(simd, row, right, sum);
        }
    }
}

/// Reads the needed rows of `right` once, in place and from end to end, which suits the prefetcher.
#[simd]
fn stream_row<S: Simd>(simd: S, row: &[Lanes], right: View<'_>, sum: &mut [Lanes]) {
    /// The rows added in one pass over the sum.
    const GROUP: usize = 4;
    let mut group: [(f32, &[Lanes]); GROUP] = [(0.0, &[]); GROUP];
    let mut waiting = 0;
    for (block, segment) in row.chunks(SEGMENT).enumerate() {
        for term in SetBits(nonzero_bits(simd, segment)) {
            let weights = &right.vectors[(block * DEPTH + term) * right.width()..];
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

#[inline(always)]
fn add_rows<S: Simd, const N: usize>(simd: S, mut terms: [(f32, &[Lanes]); N], sum: &mut [Lanes]) {
    for (_, row) in &mut terms {
        *row = &row[..sum.len()];
    }
    for (position, lanes) in sum.iter_mut().enumerate() {
        let mut total = load(simd, lanes);
        for (value, row) in terms {
            total = f32x16::splat(simd, value).mul_add(load(simd, &row[position]), total);
        }
        total.store_array(lanes);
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

    /// The best instruction set, and those with narrower vectors.
    fn levels() -> Vec<Level> {
        let mut levels = vec![Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels.push(Level::baseline());
        levels
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn products_equal_ndarrays(
            (rows, depth, columns) in (prop_oneof![1..FEW_ROWS, 1..40usize], 1..150usize, 1..250usize),
            zeros in prop::sample::select(vec![0.0, 0.01, 0.6]),
            transposed: [bool; 2],
            biased: bool,
        ) {
            let a = random((rows, depth), zeros, Seed(1));
            let b = random((depth, columns), 0.1, Seed(2));
            let bias = random((1, columns), if biased { 0.1 } else { 1.0 }, Seed(3));
            let (left, right) = (stored(&a, transposed[0]), stored(&b, transposed[1]));
            let (left, right) = (factor(&left, transposed[0]), factor(&right, transposed[1]));
            let (expected, bias) = (stored(&(a.dot(&b) + &bias), false), stored(&bias, false));
            for level in levels() {
                let mut product = Matrix::zeros_like(&expected);
                product.vectors_mut().fill([f32::NAN; LANES]);
                let (bias, to) = (biased.then(|| bias.vectors()), product.vectors_mut());
                dispatch!(level, s => Multiplier::default().multiply_with(s, left, right, bias, to));
                prop_assert_eq!(&product, &expected);
            }
        }
    }
}
