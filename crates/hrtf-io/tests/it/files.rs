//! SOFA and MATLAB files, made field by field.

use binaural_core::Head;
use flate2::{Compression, write::ZlibEncoder};
use hrtf_io::Error;
use rust_hdf5::{DatatypeMessage, H5File};
use std::{collections::BTreeMap, fs, io::Write};

/// Variables by name: shape, values (none leaves them unwritten) and `Type`.
#[derive(Clone, Default)]
pub(crate) struct Sofa {
    attributes: Vec<(&'static str, &'static str)>,
    variables: BTreeMap<&'static str, (Vec<u64>, Vec<f64>, &'static str)>,
}

impl Sofa {
    /// Two measurements, at azimuth 30 and -90, whose four taps count up.
    pub(crate) fn new() -> Self {
        Self::default()
            .with("Data.IR", &[2, 2, 4], &(1..=16).map(f64::from).collect::<Vec<_>>())
            .with("Data.SamplingRate", &[1], &[48_000.0])
            .typed("SourcePosition", &[2, 3], &[30.0, 0.0, 2.0, 270.0, 0.0, 2.0], "spherical")
    }

    pub(crate) fn with(self, name: &'static str, shape: &[u64], values: &[f64]) -> Self {
        self.typed(name, shape, values, "")
    }

    pub(crate) fn typed(
        mut self,
        name: &'static str,
        shape: &[u64],
        values: &[f64],
        kind: &'static str,
    ) -> Self {
        self.variables.insert(name, (shape.to_vec(), values.to_vec(), kind));
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.variables.remove(name);
        self
    }

    pub(crate) fn attribute(mut self, name: &'static str, text: &'static str) -> Self {
        self.attributes.push((name, text));
        self
    }

    /// With compressed chunks, as most real files have.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let file = H5File::options().no_locking().create(&path).unwrap();
        self.attributes.iter().for_each(|(name, text)| file.set_attr_string(name, text).unwrap());
        for (name, (shape, values, kind)) in &self.variables {
            let chunk: Vec<u64> = shape.iter().map(|&length| length.min(64)).collect();
            let builder = file.new_dataset::<f64>().shape(shape).chunk(&chunk).shuffle_deflate(1);
            let dataset = builder.create(name).unwrap();
            if !values.is_empty() {
                dataset.write_raw(values).unwrap();
            }
            if !kind.is_empty() {
                let datatype = DatatypeMessage::fixed_string(kind.len() as u32 + 1);
                dataset.set_attr_typed("Type", datatype, format!("{kind}\0").into_bytes()).unwrap();
            }
        }
        file.close_no_sync().unwrap();
        fs::read(path).unwrap()
    }

    pub(crate) fn read(&self) -> Result<Head, Error> {
        read_bytes(&self.bytes())
    }
}

fn element(kind: u32, body: &[u8]) -> Vec<u8> {
    let padding = vec![0; if kind == 15 { 0 } else { body.len().wrapping_neg() % 8 }];
    [&kind.to_le_bytes()[..], &(body.len() as u32).to_le_bytes(), body, &padding].concat()
}

/// A MATLAB file of arrays of doubles that are stored as bytes, which count up from 0 to 250.
pub(crate) fn matlab(names: &[&str], shape: [u32; 3], stored: usize, compressed: bool) -> Vec<u8> {
    let mut file = format!("{:124}\0\x01IM", "MATLAB 5.0 MAT-file").into_bytes();
    let values: Vec<u8> = (0..=250).cycle().take(stored).collect();
    for name in names {
        let flags = element(6, &[6, 0, 0, 0, 0, 0, 0, 0]);
        let shape = element(5, &shape.map(u32::to_le_bytes).concat());
        let matrix =
            element(14, &[flags, shape, element(1, name.as_bytes()), element(2, &values)].concat());
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&matrix).unwrap();
        file.extend(if compressed { element(15, &encoder.finish().unwrap()) } else { matrix });
    }
    file
}

pub(crate) fn cipic(compressed: bool) -> Vec<u8> {
    matlab(&["hrir_l", "OnR", "hrir_r"], [25, 50, 2], 2500, compressed)
}

pub(crate) fn read_bytes(bytes: &[u8]) -> Result<Head, Error> {
    let mut file = tempfile::NamedTempFile::with_prefix("input").unwrap();
    file.write_all(bytes).unwrap();
    hrtf_io::read(file)
}

/// The message must name the file and `cause`.
#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let Err(error) = result else { panic!("accepted, despite {cause:?}") };
    assert!(["input", cause].iter().all(|part| error.to_string().contains(part)), "{error}");
}
