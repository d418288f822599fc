//! Fitting α and β to heads by least squares.

use super::{Parametric, ParametricMethod, ParametricSettings, histogram::path_difference};
use binaural_core::{Error, Grid, Head};
use ndarray::{Array2, array};
use rayon::prelude::*;
use realfft::{RealFftPlanner, RealToComplex, num_complex::Complex32};
use std::{collections::BTreeSet, f64::consts::TAU};

/// How far, in degrees, the measurement that stands for a direction of the grid may be from it. It
/// enters the fit at its own angle.
const MAX_GAP: f64 = 15.0;
/// Added to each power, so that a null has a finite level.
const POWER_FLOOR: f64 = 1e-30;

impl ParametricSettings {
    /// Fits the method to each head's measurements nearest to the directions of `grid`. GCC-PHAT has
    /// nothing to fit, and does not read the heads.
    ///
    /// # Errors
    /// If a setting is out of range or there is no head. If a head has another sample rate, is not
    /// measured within 15° of a direction, or only in the median plane.
    pub fn fit(&self, heads: &[Head], grid: &Grid, sample_rate: u32) -> Result<Parametric, Error> {
        self.check()?;
        let coefficients = match self.method {
            ParametricMethod::GccPhat => array![[0.0], [1.0]],
            ParametricMethod::Raspaud => {
                let fits = self.regressions(heads, grid, sample_rate)?;
                let slopes = fits.iter().map(|fit| &fit.products / &fit.squares);
                slopes.reduce(|sum, slopes| sum + slopes).unwrap_or_default() / fits.len() as f64
            }
            ParametricMethod::Pang => {
                let fits = self.regressions(heads, grid, sample_rate)?.into_iter();
                let pooled = fits.reduce(Regression::pooled).unwrap_or_default();
                pooled.products / pooled.squares
            }
        };
        Parametric::from_coefficients(
            self,
            grid,
            sample_rate,
            coefficients.mapv(|c| c as f32).view(),
        )
    }

    fn regressions(
        &self,
        heads: &[Head],
        grid: &Grid,
        sample_rate: u32,
    ) -> Result<Vec<Regression>, Error> {
        if heads.is_empty() {
            return Err(Error::invalid("heads", "at least one", "none"));
        }
        if let Some(head) = heads.iter().find(|head| head.sample_rate() != sample_rate) {
            let name = format!("sample rate of {}", head.name());
            return Err(Error::invalid(name, sample_rate, head.sample_rate()));
        }
        let frequencies = self.frequencies(sample_rate)?;
        let fft_size = (f64::from(sample_rate) / frequencies[0]).round() as usize;
        let fft = RealFftPlanner::new().plan_fft_forward(fft_size);
        let fits = heads.par_iter().map(|head| self.regression(head, grid, &frequencies, &*fft));
        fits.collect::<Vec<_>>().into_iter().collect()
    }

    fn regression(
        &self,
        head: &Head,
        grid: &Grid,
        frequencies: &[f64],
        fft: &dyn RealToComplex<f32>,
    ) -> Result<Regression, Error> {
        let (products, squares) = (Array2::zeros((2, frequencies.len())), Array2::zeros((2, 1)));
        let mut fit = Regression { products, squares };
        for measurement in measurements(head, grid)? {
            let lateral = head.directions()[measurement].lateral().to_radians();
            let (sine, seconds) = (lateral.sin(), self.radius_seconds() * path_difference(lateral));
            fit.squares += &array![[sine * sine], [seconds * seconds]];

            let [left, right] = head.response(measurement).map(|taps| spectrum(taps, fft));
            let bins = left?.into_iter().zip(right?).skip(1).zip(frequencies);
            let mut cycles = 0.0;
            for (column, ((left, right), frequency)) in bins.enumerate() {
                let power = |ear: Complex32| f64::from(ear.norm_sqr()) + POWER_FLOOR;
                let level = 10.0 * (power(left) / power(right)).log10();
                // The phase is unwrapped from 0 Hz upwards.
                let wrapped = f64::from((left * right.conj()).arg()) / TAU;
                cycles = wrapped + (cycles - wrapped).round();
                fit.products[[0, column]] += sine * level;
                fit.products[[1, column]] += seconds * cycles / frequency;
            }
        }
        if fit.squares[[0, 0]] < 1e-6 {
            let expected = "directions to the left or right";
            return Err(Error::invalid(head.name(), expected, "only the median plane"));
        }
        Ok(fit)
    }
}

/// The sums of two lines through the origin per frequency: the level difference against sin θ in the
/// first row, and the delay against the sphere's in the second. Each slope is Σ x y / Σ x².
#[derive(Default)]
struct Regression {
    products: Array2<f64>,
    squares: Array2<f64>,
}

impl Regression {
    fn pooled(self, other: Self) -> Self {
        Self { products: self.products + other.products, squares: self.squares + other.squares }
    }
}

fn measurements(head: &Head, grid: &Grid) -> Result<BTreeSet<usize>, Error> {
    let nearest = |&wanted| {
        let measurement = head.directions().nearest(wanted);
        let found = head.directions()[measurement];
        if found.angle_to(wanted) > MAX_GAP {
            let expected = format!("a measurement within {MAX_GAP}° of {wanted}");
            return Err(Error::invalid(head.name(), expected, format!("the nearest at {found}")));
        }
        Ok(measurement)
    };
    grid.iter().map(nearest).collect()
}

/// Taps beyond the transform's length wrap round, which leaves its bins exact.
fn spectrum(taps: &[f32], fft: &dyn RealToComplex<f32>) -> Result<Vec<Complex32>, Error> {
    let (mut samples, mut bins) = (fft.make_input_vec(), fft.make_output_vec());
    for period in taps.chunks(fft.len()) {
        samples.iter_mut().zip(period).for_each(|(sample, tap)| *sample += tap);
    }
    fft.process(&mut samples, &mut bins).map_err(Error::other)?;
    Ok(bins)
}
