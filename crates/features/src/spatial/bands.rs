//! The frequency bands, and the spectra of two ears in them.

use std::sync::LazyLock;

/// The number of bands from 100 Hz to 16 kHz.
pub const BANDS: usize = 64;

/// One value per band, lowest first.
pub type Bands = [f32; BANDS];

const LOWEST: f32 = 100.0;
const HIGHEST: f32 = 16_000.0;
/// Bands are equally wide below about this frequency, and proportionally wide above. It is higher
/// than the ear's, to spend more bands on the pinna's notches.
const CORNER: f32 = 1500.0;

/// The centre of each band, in hertz.
pub(super) static CENTRES: LazyLock<Bands> =
    LazyLock::new(|| std::array::from_fn(|band| frequency_at(band as f32 + 0.5)));

/// The frequency, in hertz, at a position on the band scale. Band `b` spans `b` to `b + 1`.
pub fn frequency_at(position: f32) -> f32 {
    (LOWEST + CORNER) * (position * step()).exp() - CORNER
}

/// The inverse of [`frequency_at`].
pub fn band_at(frequency: f32) -> f32 {
    ((frequency + CORNER) / (LOWEST + CORNER)).ln() / step()
}

fn step() -> f32 {
    ((HIGHEST + CORNER) / (LOWEST + CORNER)).ln() / BANDS as f32
}

/// The power densities of the two ears, and their cross-spectrum L R*.
#[derive(Clone, Debug, PartialEq)]
pub struct Spectra {
    /// |L|².
    pub left: Bands,
    /// |R|².
    pub right: Bands,
    /// The real part of L R*.
    pub real: Bands,
    /// The imaginary part of L R*.
    pub imaginary: Bands,
}

impl Spectra {
    /// No sound.
    pub const SILENT: Self = Self {
        left: [0.0; BANDS],
        right: [0.0; BANDS],
        real: [0.0; BANDS],
        imaginary: [0.0; BANDS],
    };

    /// Sets one band from `[left, right, real, imaginary]`.
    #[inline(always)]
    pub fn set(&mut self, band: usize, values: [f32; 4]) {
        [self.left[band], self.right[band], self.real[band], self.imaginary[band]] = values;
    }

    /// The power of both ears together.
    #[inline(always)]
    pub fn power(&self) -> Bands {
        let mut power = self.left;
        power.iter_mut().zip(&self.right).for_each(|(left, right)| *left += right);
        power
    }
}

/// The sum of a value per band, added in lanes so that it vectorises.
#[inline(always)]
pub(super) fn sum(values: &Bands) -> f32 {
    let mut lanes = [0.0; 8];
    for chunk in values.as_chunks::<8>().0 {
        lanes.iter_mut().zip(chunk).for_each(|(lane, value)| *lane += value);
    }
    lanes.iter().sum()
}
