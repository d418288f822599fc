//! The variables and attributes of an HDF5 file, whatever their stored types, within the limits.

use crate::{
    Problem,
    limits::{self, MAX_COMPRESSION, MAX_SAMPLES},
};
use rust_hdf5::{DatatypeMessage, H5Attribute, H5Dataset, H5File, Hdf5Error, StorageLayout};
use std::path::Path;

/// What netCDF reads where no floating-point value was written.
const FILL: f64 = 9.969_209_968_386_869e36;

/// Uncompressed samples are read about this many at a time, which stay in the cache.
const SLAB: usize = 12_000;

pub(super) struct SofaFile {
    file: H5File,
    bytes: u64,
}

pub(super) struct Variable {
    pub(super) name: String,
    pub(super) shape: Vec<usize>,
    dataset: H5Dataset,
    file_bytes: u64,
}

impl SofaFile {
    pub(super) fn open(path: &Path) -> Result<Self, Problem> {
        // Locks fail on some network file systems, and nothing is written.
        let file = H5File::options().no_locking().open(path).map_err(Problem::malformed)?;
        Ok(Self { file, bytes: path.metadata()?.len() })
    }

    /// A global attribute, if it is there and is text.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        text(self.file.attr(name))
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Variable>, Problem> {
        let dataset = match self.file.dataset(name) {
            Err(Hdf5Error::NotFound(_)) => return Ok(None),
            dataset => dataset.map_err(|cause| damaged(name, cause))?,
        };
        let shape = dataset.shape().map_err(|cause| damaged(name, cause))?;
        let shape = shape.into_iter().map(|n| n.try_into().unwrap_or(usize::MAX)).collect();
        Ok(Some(Variable { name: name.into(), shape, dataset, file_bytes: self.bytes }))
    }

    pub(super) fn require(&self, name: &str) -> Result<Variable, Problem> {
        self.find(name)?.ok_or_else(|| Problem::field(name, "a variable", "none"))
    }

    /// `Data.SamplingRate`, which may be repeated for each measurement.
    pub(super) fn sample_rate(&self) -> Result<u32, Problem> {
        const NAME: &str = "Data.SamplingRate";
        let rates = self.require(NAME)?.finite_values()?;
        match rates.split_first() {
            Some((first, rest)) if rest.iter().all(|rate| rate == first) => {
                limits::sample_rate(NAME, *first)
            }
            _ => Err(Problem::field(NAME, "one rate", format!("{} that differ", rates.len()))),
        }
    }
}

impl Variable {
    /// An attribute in lower case, if it is there and is text.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        text(self.dataset.attr(name)).map(|text| text.to_lowercase())
    }

    /// The values, in row-major order. Those that were never written are NaN.
    pub(super) fn values(&self) -> Result<Vec<f64>, Problem> {
        Ok(self.stored()?.into_iter().map(written).collect())
    }

    /// The [`values`](Self::values) in single precision.
    pub(super) fn samples(&self) -> Result<Vec<f32>, Problem> {
        let narrow = |value: f64| written(value) as f32;
        let is_plain = matches!(self.dataset.storage_layout(), Ok(StorageLayout::Contiguous))
            && matches!(self.dataset.datatype(), Ok(DatatypeMessage::FloatingPoint { .. }));
        let Some((&rows, row)) = self.shape.split_first().filter(|_| is_plain) else {
            return Ok(self.stored()?.into_iter().map(narrow).collect());
        };
        self.ensure_plausible()?;
        let mut samples = Vec::with_capacity(product(&self.shape));
        let mut starts = vec![0; self.shape.len()];
        let mut counts: Vec<u64> = self.shape.iter().map(|&count| count as u64).collect();
        let step = SLAB.div_ceil(product(row).max(1));
        for first in (0..rows).step_by(step).take_while(|_| !row.contains(&0)) {
            (starts[0], counts[0]) = (first as u64, step.min(rows - first) as u64);
            let slab = self.dataset.read_numeric_slice_as::<f64>(&starts, &counts);
            samples
                .extend(slab.map_err(|cause| damaged(&self.name, cause))?.into_iter().map(narrow));
        }
        Ok(samples)
    }

    fn stored(&self) -> Result<Vec<f64>, Problem> {
        self.ensure_plausible()?;
        let values = match self.dataset.datatype() {
            Ok(DatatypeMessage::FixedPoint { .. }) => (self.dataset.read_numeric_as::<i64>())
                .map(|values| values.into_iter().map(|value| value as f64).collect()),
            _ => self.dataset.read_numeric_as::<f64>(),
        };
        let values: Vec<f64> = values.map_err(|cause| damaged(&self.name, cause))?;
        if values.len() != product(&self.shape) {
            return Err(self.wrong_shape("as many values as its shape says"));
        }
        Ok(values)
    }

    pub(super) fn finite_values(&self) -> Result<Vec<f64>, Problem> {
        self.ensure_finite(self.values()?)
    }

    pub(super) fn ensure_finite(&self, values: Vec<f64>) -> Result<Vec<f64>, Problem> {
        match values.iter().find(|value| !value.is_finite()) {
            Some(value) => Err(Problem::field(&self.name, "finite numbers", value)),
            None => Ok(values),
        }
    }

    pub(super) fn wrong_shape(&self, expected: impl ToString) -> Problem {
        Problem::field(&self.name, expected, format!("shape {:?}", self.shape))
    }

    /// Refuses values that live in other files, or are more than this file can hold.
    fn ensure_plausible(&self) -> Result<(), Problem> {
        let is_virtual = matches!(self.dataset.storage_layout(), Ok(StorageLayout::Virtual));
        if is_virtual || self.dataset.external_files().is_ok_and(|files| !files.is_empty()) {
            return Err(Problem::field(&self.name, "values in the file", "links to other files"));
        }
        let chunk = self.dataset.chunk_dims().unwrap_or_default();
        let chunk = chunk.into_iter().fold(1, u64::saturating_mul);
        let count = product(&self.shape).max(chunk.try_into().unwrap_or(usize::MAX));
        limits::ensure(&format!("values in {}", self.name), count, MAX_SAMPLES)?;
        let bytes = (count as u64).saturating_mul(self.dataset.element_size() as u64);
        if bytes / MAX_COMPRESSION > self.file_bytes {
            let (name, size) = (&self.name, self.file_bytes);
            return Err(Problem::malformed(format!(
                "{name} claims {bytes} bytes of a file of {size}"
            )));
        }
        Ok(())
    }
}

fn written(value: f64) -> f64 {
    if value == FILL { f64::NAN } else { value }
}

fn product(shape: &[usize]) -> usize {
    shape.iter().copied().fold(1, usize::saturating_mul)
}

/// Real attributes hold Latin-1 bytes, hence the lossy reading.
fn text(attribute: Result<H5Attribute, Hdf5Error>) -> Option<String> {
    let text = attribute.ok()?.read_strings_lossy().ok()?.concat();
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn damaged(name: &str, cause: Hdf5Error) -> Problem {
    Problem::malformed(format!("{name}: {cause}"))
}
