//! Writing SimpleFreeFieldHRIR files.
//!
//! SOFA is netCDF-4, which is HDF5 with a dimension scale on every axis. libmysofa also needs the
//! object format of HDF5 1.8, creation order, and attributes of fixed length.

use crate::Error;
use binaural_core::{Head, write_atomically};
use rust_hdf5::{DatatypeMessage, H5Dataset, H5File, LibverBound, Result as H5Result};
use std::{collections::HashMap, fs::File, io, path::Path};

/// The distance, in metres, that is written for a head that has none.
const DEFAULT_DISTANCE: f64 = 1.0;

/// The convention's default place of the left ear on the y axis, in metres.
const EAR_OFFSET: f64 = 0.09;

/// A head has no date, and the same head always gives the same bytes.
const DATE: &str = "1970-01-01 00:00:00";

const CARTESIAN: &[(&str, &str)] = &[("Type", "cartesian"), ("Units", "metre")];
const SPHERICAL: &[(&str, &str)] = &[("Type", "spherical"), ("Units", "degree, degree, metre")];

const GLOBAL_ATTRIBUTES: [(&str, &str); 15] = [
    ("Conventions", "SOFA"),
    ("Version", "1.0"),
    ("SOFAConventions", "SimpleFreeFieldHRIR"),
    ("SOFAConventionsVersion", "1.0"),
    ("APIName", env!("CARGO_PKG_NAME")),
    ("APIVersion", env!("CARGO_PKG_VERSION")),
    ("DataType", "FIR"),
    ("RoomType", "free field"),
    ("AuthorContact", "unknown"),
    ("Organization", "unknown"),
    ("DatabaseName", "unknown"),
    ("License", "That of the original data"),
    ("Comment", "Any interaural delay is in the responses"),
    ("DateCreated", DATE),
    ("DateModified", DATE),
];

/// Writes `head` as a SOFA file of the SimpleFreeFieldHRIR convention: whole, or not at all.
///
/// # Errors
/// If the file cannot be written.
pub fn write_sofa(path: impl AsRef<Path>, head: &Head) -> Result<(), Error> {
    let path = path.as_ref();
    // HDF5 is written only by path, so it goes to a scratch file first.
    Ok(write_atomically(path, |output| {
        let folder = path.parent().unwrap_or(Path::new(""));
        let scratch =
            tempfile::Builder::new().prefix(".partial").tempfile_in(folder)?.into_temp_path();
        write_hdf5(&scratch, head).map_err(io::Error::other)?;
        io::copy(&mut File::open(&scratch)?, output).map(drop)
    })?)
}

fn write_hdf5(path: &Path, head: &Head) -> H5Result<()> {
    let options = H5File::options().no_locking().libver(LibverBound::V18);
    let file = options.track_order(true).track_times(false).create(path)?;
    let names = [("Title", head.name()), ("ListenerShortName", head.name())];
    for (name, text) in GLOBAL_ATTRIBUTES.into_iter().chain(names) {
        let (datatype, bytes) = fixed_string(text);
        file.set_attr_typed(name, datatype, bytes)?;
    }
    let netcdf = NetCdf::new(&file, head)?;
    let ears = [0.0, EAR_OFFSET, 0.0, 0.0, -EAR_OFFSET, 0.0];
    let taps: Vec<f64> = head.responses().iter().copied().map(f64::from).collect();
    netcdf.variable("ListenerPosition", "IC", &[0.0; 3], CARTESIAN)?;
    netcdf.variable("ReceiverPosition", "RCI", &ears, CARTESIAN)?;
    netcdf.variable("SourcePosition", "MC", &positions(head), SPHERICAL)?;
    netcdf.variable("EmitterPosition", "ECI", &[0.0; 3], CARTESIAN)?;
    netcdf.variable("ListenerUp", "IC", &[0.0, 0.0, 1.0], &[])?;
    netcdf.variable("ListenerView", "IC", &[1.0, 0.0, 0.0], CARTESIAN)?;
    netcdf.variable("Data.IR", "MRN", &taps, &[])?;
    netcdf.variable(
        "Data.SamplingRate",
        "I",
        &[head.sample_rate().into()],
        &[("Units", "hertz")],
    )?;
    netcdf.variable("Data.Delay", "IR", &[0.0; 2], &[])?;
    drop(netcdf);
    file.close_no_sync()
}

fn positions(head: &Head) -> Vec<f64> {
    let distance = |index: usize| head.distances().map_or(DEFAULT_DISTANCE, |all| all[index]);
    let directions = head.directions().iter().enumerate();
    directions
        .flat_map(|(i, d)| [d.azimuth().rem_euclid(360.0), d.elevation(), distance(i)])
        .collect()
}

/// An HDF5 file with SOFA's dimensions, which are named by one letter.
struct NetCdf<'a> {
    file: &'a H5File,
    dimensions: HashMap<char, (u64, H5Dataset)>,
}

impl<'a> NetCdf<'a> {
    fn new(file: &'a H5File, head: &Head) -> H5Result<Self> {
        let lengths = [1, 3, 2, 1, head.taps() as u64, head.directions().len() as u64];
        let mut dimensions = HashMap::new();
        for (letter, length) in "ICRENM".chars().zip(lengths) {
            let scale = file.new_dataset::<f32>().shape([length]).create(&letter.to_string())?;
            let marker =
                format!("This is a netCDF dimension but not a netCDF variable.{length:10}");
            scale.set_scale(Some(&marker))?;
            dimensions.insert(letter, (length, scale));
        }
        Ok(Self { file, dimensions })
    }

    fn variable(
        &self,
        name: &str,
        axes: &str,
        values: &[f64],
        attributes: &[(&str, &str)],
    ) -> H5Result<()> {
        let axes: Vec<_> = axes.chars().map(|letter| &self.dimensions[&letter]).collect();
        let shape: Vec<u64> = axes.iter().map(|(length, _)| *length).collect();
        let dataset = self.file.new_dataset::<f64>().shape(shape).create(name)?;
        dataset.write_raw(values)?;
        for (axis, (_, scale)) in axes.iter().enumerate() {
            dataset.attach_scale(axis, scale)?;
        }
        attributes.iter().try_for_each(|(name, text)| {
            let (datatype, bytes) = fixed_string(text);
            dataset.set_attr_typed(name, datatype, bytes)
        })
    }
}

fn fixed_string(text: &str) -> (DatatypeMessage, Vec<u8>) {
    let bytes = [text.as_bytes(), b"\0"].concat();
    (DatatypeMessage::fixed_string(bytes.len() as u32), bytes)
}
