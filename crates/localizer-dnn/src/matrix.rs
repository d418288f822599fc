//! Matrices laid out for vector instructions.

use ndarray::{ArrayView2, ShapeBuilder};
use std::fmt;

/// The floats in one vector, and in one cache line.
pub(crate) const LANES: usize = 16;

/// One vector's worth of floats.
pub(crate) type Lanes = [f32; LANES];

/// Floats that start on a cache line, so that no vector straddles two.
#[derive(Default)]
pub(crate) struct Aligned(Vec<f32>);

impl Aligned {
    /// Makes room for `vectors` vectors. The contents are lost if that takes more memory.
    pub(crate) fn reserve(&mut self, vectors: usize) {
        let floats = (vectors + 1) * LANES;
        if self.0.len() < floats {
            self.0 = vec![0.0; floats];
        }
    }

    #[inline(always)]
    fn start(&self) -> usize {
        let misalignment = self.0.as_ptr().addr() / size_of::<f32>() % LANES;
        ((LANES - misalignment) % LANES).min(self.0.len())
    }

    #[inline(always)]
    pub(crate) fn vectors(&self) -> &[Lanes] {
        self.0[self.start()..].as_chunks().0
    }

    #[inline(always)]
    pub(crate) fn vectors_mut(&mut self) -> &mut [Lanes] {
        let start = self.start();
        self.0[start..].as_chunks_mut().0
    }
}

/// A row-major matrix whose rows are padded with zeros to whole vectors.
#[derive(Default)]
pub(crate) struct Matrix {
    storage: Aligned,
    rows: usize,
    columns: usize,
}

impl Matrix {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reshape(rows, columns);
        matrix
    }

    pub(crate) fn zeros_like(other: &Self) -> Self {
        Self::zeros(other.rows, other.columns)
    }

    pub(crate) fn from_array(values: ArrayView2<'_, f32>) -> Self {
        let mut matrix = Self::zeros(values.nrows(), values.ncols());
        for (to, from) in matrix.overwrite_rows().zip(values.rows()) {
            from.assign_to(to);
        }
        matrix
    }

    pub(crate) fn as_array(&self) -> ArrayView2<'_, f32> {
        let shape = (self.rows, self.columns).strides((self.width() * LANES, 1));
        ArrayView2::from_shape(shape, self.vectors().as_flattened()).expect("the rows are stored")
    }

    /// Changes the shape, allocating only to grow. The caller must then write every row, padding
    /// included.
    pub(crate) fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.storage.reserve(rows * self.width());
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    /// The vectors in a row.
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.columns.div_ceil(LANES)
    }

    #[inline(always)]
    pub(crate) fn vectors(&self) -> &[Lanes] {
        &self.storage.vectors()[..self.rows * self.width()]
    }

    #[inline(always)]
    pub(crate) fn vectors_mut(&mut self) -> &mut [Lanes] {
        let count = self.rows * self.width();
        &mut self.storage.vectors_mut()[..count]
    }

    /// The first `rows` rows.
    pub(crate) fn top(&self, rows: usize) -> View<'_> {
        View { vectors: &self.vectors()[..rows * self.width()], rows, columns: self.columns }
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.top(self.rows)
    }

    /// Each row, without its padding.
    pub(crate) fn iter_rows(&self) -> impl Iterator<Item = &[f32]> {
        self.vectors().chunks_exact(self.width()).map(|row| &row.as_flattened()[..self.columns])
    }

    /// Each row, without its padding, which is set to zero.
    #[inline(always)]
    pub(crate) fn overwrite_rows(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let (width, columns) = (self.width(), self.columns);
        self.vectors_mut().chunks_exact_mut(width).map(move |row| {
            row[width - 1] = [0.0; LANES];
            &mut row.as_flattened_mut()[..columns]
        })
    }

    /// Copies the rows, without padding, one after the other.
    pub(crate) fn copy_to(&self, values: &mut [f32]) {
        for (to, from) in values.chunks_exact_mut(self.columns).zip(self.iter_rows()) {
            to.copy_from_slice(from);
        }
    }
}

impl Clone for Matrix {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros_like(self);
        copy.vectors_mut().copy_from_slice(self.vectors());
        copy
    }
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns && self.vectors() == other.vectors()
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Matrix({} x {})", self.rows, self.columns)
    }
}

/// Some rows of a [`Matrix`].
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) vectors: &'a [Lanes],
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl View<'_> {
    /// The vectors in a row.
    #[inline(always)]
    pub(crate) fn width(&self) -> usize {
        self.columns.div_ceil(LANES)
    }
}
