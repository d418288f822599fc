//! A head: the impulse responses of two ears, from many directions.

mod delay;
mod lookup;
mod neighbours;
#[cfg(test)]
mod tests;

pub use delay::{DELAY_RINGING, add_delayed};

use crate::{Error, Grid};
use ndarray::{Array3, ArrayView3, s};
use std::path::{Path, PathBuf};

/// The measured or simulated impulse responses of one head, with the interaural delay in them.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    name: String,
    path: Option<PathBuf>,
    sample_rate: u32,
    directions: Grid,
    distances: Option<Vec<f64>>,
    responses: Array3<f32>,
}

impl Head {
    /// A head from `responses` indexed by direction, ear (left first) and tap.
    ///
    /// # Errors
    /// If the shape does not fit the directions, or the sample rate is 0.
    pub fn new(
        name: impl Into<String>,
        sample_rate: u32,
        directions: Grid,
        responses: Array3<f32>,
    ) -> Result<Self, Error> {
        let name = name.into();
        let (count, ears, taps) = responses.dim();
        if count != directions.len() || ears != 2 || taps == 0 {
            let expected = format!("{} x 2 x taps", directions.len());
            let found = format!("{count} x {ears} x {taps}");
            return Err(Error::invalid(format!("responses of {name}"), expected, found));
        }
        if sample_rate == 0 {
            return Err(Error::invalid(format!("sample rate of {name}"), "a positive number", 0));
        }
        let responses = match responses.is_standard_layout() {
            true => responses,
            false => responses.as_standard_layout().into_owned(),
        };
        Ok(Self { name, path: None, sample_rate, directions, distances: None, responses })
    }

    /// Records the file or folder that the head came from, which errors then name.
    #[must_use]
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Records each measurement's distance from the source, in metres.
    ///
    /// # Errors
    /// If there is not one positive distance for each.
    pub fn with_distances(self, distances: Vec<f64>) -> Result<Self, Error> {
        let valid = distances.iter().filter(|metres| metres.is_finite() && **metres > 0.0).count();
        if valid != distances.len() || valid != self.directions.len() {
            let expected = format!("{} positive numbers", self.directions.len());
            let found = format!("{valid} among {}", distances.len());
            return Err(Error::invalid(format!("distances of {}", self.name), expected, found));
        }
        Ok(Self { distances: Some(distances), ..self })
    }

    /// The same head under another name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// A head with this one's name, path and source positions, and other responses.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_responses(&self, sample_rate: u32, responses: Array3<f32>) -> Result<Self, Error> {
        let head = Self::new(&self.name, sample_rate, self.directions.clone(), responses)?;
        Ok(Self { path: self.path.clone(), distances: self.distances.clone(), ..head })
    }

    /// The name, such as `subject_003`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file or folder that the head came from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// In hertz.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The direction of each measurement.
    pub fn directions(&self) -> &Grid {
        &self.directions
    }

    /// The distance of each measurement, in metres, where it is known.
    pub fn distances(&self) -> Option<&[f64]> {
        self.distances.as_deref()
    }

    /// The length of each response, in samples.
    pub fn taps(&self) -> usize {
        self.responses.dim().2
    }

    /// All responses, indexed by measurement, ear (left first) and tap.
    pub fn responses(&self) -> ArrayView3<'_, f32> {
        self.responses.view()
    }

    /// The left and right response of one measurement.
    ///
    /// # Panics
    /// If `measurement` is not an index into [`directions`](Self::directions).
    pub fn response(&self, measurement: usize) -> [&[f32]; 2] {
        [0, 1].map(|ear| {
            let taps = self.responses.slice(s![measurement, ear, ..]);
            taps.to_slice().expect("responses are kept in standard layout")
        })
    }
}
