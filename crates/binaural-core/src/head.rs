//! A head: the impulse responses of two ears, from many directions.

use crate::{Direction, Error, Grid, Stereo};
use ndarray::{Array3, ArrayView3, s};
use std::path::{Path, PathBuf};

/// The measured or simulated impulse responses of one head, with the interaural delay in them.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    name: String,
    path: Option<PathBuf>,
    sample_rate: u32,
    directions: Grid,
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
        let responses = responses.as_standard_layout().into_owned();
        Ok(Self { name, path: None, sample_rate, directions, responses })
    }

    /// Records the file or folder that the head came from, which errors then name.
    #[must_use]
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// The same head under another name.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// A head with this one's name, path and directions, and other responses.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_responses(&self, sample_rate: u32, responses: Array3<f32>) -> Result<Self, Error> {
        let head = Self::new(&self.name, sample_rate, self.directions.clone(), responses)?;
        Ok(Self { path: self.path.clone(), ..head })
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

    /// The responses from `direction`.
    ///
    /// # Errors
    /// If the head has no measurement there.
    pub fn response_at(&self, direction: Direction) -> Result<Stereo, Error> {
        let nearest = self.directions.nearest(direction);
        if self.directions[nearest].angle_to(direction) > 0.1 {
            return Err(Error::invalid(&self.name, direction, self.directions[nearest]));
        }
        let [left, right] = self.response(nearest).map(<[f32]>::to_vec);
        Stereo::new(left, right, self.sample_rate)
    }

    /// The same head with exactly the directions of `grid`, each from
    /// [`response_at`](Self::response_at).
    ///
    /// # Errors
    /// If the head lacks one of them.
    pub fn on_grid(&self, grid: &Grid) -> Result<Self, Error> {
        let mut responses = Array3::zeros((grid.len(), 2, self.taps()));
        for (mut pair, &direction) in responses.outer_iter_mut().zip(grid.iter()) {
            let ears = self.response_at(direction)?.into_ears();
            pair.iter_mut().zip(ears.iter().flatten()).for_each(|(to, from)| *to = *from);
        }
        let (name, path) = (self.name.clone(), self.path.clone());
        Ok(Self { name, path, sample_rate: self.sample_rate, directions: grid.clone(), responses })
    }
}
