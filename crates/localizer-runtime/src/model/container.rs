//! Safetensors files with one JSON description and a checksum.

use crate::{Error, Model};
use half::{f16, slice::HalfFloatSliceExt};
use ndarray::{ArrayD, ArrayViewD};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};

/// The only metadata key. The library writes several in an order that varies from run to run.
const KEY: &str = "binloc";
/// How the header starts, after the eight bytes of its length.
pub(super) const SIGNATURE: &[u8] = br#"{"__metadata__":{"binloc":"#;
/// The CRC-32 of all bytes before it. As the only tensor of bytes it is sorted to the end of the file.
const CHECKSUM: &str = "checksum";
/// Room for the names of 100,000 heads and more.
const MAX_HEADER: u64 = 16 << 20;

/// The tensors of a file that is being made.
#[derive(Default)]
pub(super) struct Writer(BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>);

impl Writer {
    /// Adds numbers, in half precision if that loses nothing.
    pub(super) fn floats(&mut self, name: String, values: ArrayViewD<'_, f32>) {
        let (dtype, bytes) = if values.iter().all(|&x| f16::from_f32(x).to_f32() == x) {
            (Dtype::F16, values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect())
        } else {
            (Dtype::F32, values.iter().flat_map(|x| x.to_le_bytes()).collect())
        };
        self.0.insert(name, (dtype, values.shape().to_vec(), bytes));
    }

    pub(super) fn integers(&mut self, name: String, values: &[u32]) {
        let bytes = values.iter().flat_map(|x| x.to_le_bytes()).collect();
        self.0.insert(name, (Dtype::U32, vec![values.len()], bytes));
    }

    pub(super) fn finish(mut self, description: String) -> Result<Vec<u8>, Error> {
        self.0.insert(CHECKSUM.into(), (Dtype::U8, vec![4], vec![0; 4]));
        let views = self.0.iter().map(|(name, (dtype, shape, bytes))| {
            Ok((name, TensorView::new(*dtype, shape.clone(), bytes).map_err(damaged)?))
        });
        let views: Vec<_> = views.collect::<Result<_, Error>>()?;
        let metadata = HashMap::from([(KEY.to_owned(), description)]);
        let mut bytes = safetensors::serialize(views, Some(metadata)).map_err(damaged)?;
        let (content, checksum) = bytes.split_last_chunk_mut().expect("the checksum was added");
        *checksum = crc32fast::hash(content).to_le_bytes();
        Ok(bytes)
    }
}

/// A file that is whole, and of a format that this release knows.
pub(super) struct Reader<'a> {
    pub(super) description: String,
    tensors: SafeTensors<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let opening = bytes.split_first_chunk().filter(|(_, rest)| rest.starts_with(SIGNATURE));
        let Some((header_length, _)) = opening else {
            return Err(Error::NotAModel("it does not start as one".into()));
        };
        let found = u64::from_le_bytes(*header_length);
        if found > MAX_HEADER {
            return Err(Error::TooLarge { what: "a model's header", limit: MAX_HEADER, found });
        }
        let incomplete = |error| damaged(format!("it is cut short or garbled ({error})"));
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(incomplete)?;
        let description = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let description = description.cloned().unwrap_or_default();
        ensure_known_format(&description)?;
        let is_whole =
            |(content, sum): (_, &[u8; 4])| crc32fast::hash(content).to_le_bytes() == *sum;
        if !bytes.split_last_chunk().is_some_and(is_whole) {
            return Err(damaged("its checksum does not match"));
        }
        Ok(Self { description, tensors: SafeTensors::deserialize(bytes).map_err(damaged)? })
    }

    /// The tensors of numbers whose names start with `prefix`, by the rest of their names.
    pub(super) fn floats_under(
        &self,
        prefix: &str,
    ) -> Result<BTreeMap<String, ArrayD<f32>>, Error> {
        let names = self.tensors.names().into_iter();
        let names = names.filter_map(|name| Some((name.strip_prefix(prefix)?, name)));
        names.map(|(rest, name)| Ok((rest.to_owned(), self.floats(name)?))).collect()
    }

    pub(super) fn floats(&self, name: &str) -> Result<ArrayD<f32>, Error> {
        let tensor = self.tensors.tensor(name).map_err(damaged)?;
        let values = match tensor.dtype() {
            Dtype::F32 => words(tensor.data(), f32::from_le_bytes),
            Dtype::F16 => widened(tensor.data()),
            other => return Err(damaged(format!("{name} holds {other}, not F32 or F16"))),
        };
        ArrayD::from_shape_vec(tensor.shape(), values).map_err(damaged)
    }

    pub(super) fn integers(&self, name: &str) -> Result<Vec<u32>, Error> {
        let tensor = self.tensors.tensor(name).map_err(damaged)?;
        match tensor.dtype() {
            Dtype::U32 => Ok(words(tensor.data(), u32::from_le_bytes)),
            other => Err(damaged(format!("{name} holds {other}, not U32"))),
        }
    }
}

fn ensure_known_format(description: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match serde_json::from_str::<Versioned>(description).map_err(damaged)?.format {
        1..=Model::FORMAT => Ok(()),
        0 => Err(damaged("there is no format 0")),
        found => Err(Error::NewerFormat { found, known: Model::FORMAT }),
    }
}

fn words<T, const N: usize>(bytes: &[u8], decode: impl Fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().copied().map(decode).collect()
}

/// Half-precision numbers, converted in pieces that stay in the cache.
fn widened(bytes: &[u8]) -> Vec<f32> {
    const PIECE: usize = 4096;
    let mut values = vec![0.0; bytes.len() / 2];
    for (bytes, values) in bytes.chunks(2 * PIECE).zip(values.chunks_mut(PIECE)) {
        words(bytes, f16::from_le_bytes).convert_to_f32_slice(values);
    }
    values
}

pub(super) fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}
