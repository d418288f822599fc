//! What a Hann window spreads of one band into the others.
//!
//! Around a tone it is all that there is. It then passes for sound at other frequencies, though its
//! phases and levels are still those of the tone.

use super::{BANDS, Bands, Spectra, bands::CENTRES, frequency_at, layout::FRAME_SECONDS};
use std::{array, f32::consts::PI, sync::LazyLock};

/// For each band, the power density that a tone in it leaves in the bands beyond its neighbours.
static LEAKAGE: LazyLock<[Bands; BANDS]> = LazyLock::new(|| {
    let edges: [f32; BANDS + 1] = array::from_fn(|edge| frequency_at(edge as f32));
    let in_bins = |hertz: f32| hertz.abs() * FRAME_SECONDS as f32;
    let leak = |from: usize, to: usize| {
        // The mean square of the window's transform, over its equivalent width of 1.5 bins.
        let distance = 0.9 * in_bins(CENTRES[to] - CENTRES[from]);
        let sidelobe = 0.5 / (PI * distance * (distance * distance - 1.0)).powi(2) / 1.5;
        if from.abs_diff(to) < 2 { 0.0 } else { sidelobe * in_bins(edges[from + 1] - edges[from]) }
    };
    array::from_fn(|from| array::from_fn(|to| leak(from, to)))
});

/// What the first bands, with these `values`, leak into each of the first `N`.
#[inline(always)]
pub(super) fn leaked<const N: usize>(values: &[f32]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (value, shares) in values.iter().zip(&*LEAKAGE) {
        sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += value * share);
    }
    sums
}

impl Spectra {
    /// Adds the leakage that the [`Analyzer`](super::Analyzer)'s window would.
    #[inline(always)]
    pub fn add_leakage(&mut self) {
        for values in [&mut self.left, &mut self.right, &mut self.real, &mut self.imaginary] {
            let leaked: Bands = leaked(values);
            values.iter_mut().zip(leaked).for_each(|(value, leaked)| *value += leaked);
        }
    }
}
