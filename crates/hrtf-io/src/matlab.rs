//! Real arrays from a little-endian MATLAB v5 file, in bounded memory.
//!
//! After a header, a file is a row of elements, each a type, a size and bytes. A variable is an
//! element, perhaps inside a compressed one, that holds the elements flags, shape, name and values.

use crate::Problem;
use flate2::bufread::ZlibDecoder;
use std::io::{self, BufRead, Read};

const HEADER_BYTES: usize = 128;
const VERSION_5_LITTLE_ENDIAN: &[u8] = b"\x00\x01IM";

const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;

/// The classes of full numeric arrays, in the low byte of the flags, and the flag of complex ones.
const NUMERIC_CLASSES: std::ops::RangeInclusive<u8> = 6..=15;
const COMPLEX: u8 = 0x08;

/// The most bytes in a variable's flags, shape or name.
const MAX_FIELD_BYTES: usize = 4096;

pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) shape: Vec<usize>,
    /// In column-major order.
    pub(crate) values: Vec<f32>,
}

/// Judges a variable by its name and shape, before its values are read; `false` skips it.
pub(crate) type Filter<'a> = dyn FnMut(&str, &[usize]) -> Result<bool, Problem> + 'a;

pub(crate) fn has_signature(start: &[u8]) -> bool {
    start.starts_with(b"MATLAB")
}

/// Reads the real numeric variables that `filter` accepts.
pub(crate) fn read(input: &mut dyn BufRead, filter: &mut Filter) -> Result<Vec<Variable>, Problem> {
    let mut header = [0; HEADER_BYTES];
    input.read_exact(&mut header).map_err(damaged)?;
    if !header.ends_with(VERSION_5_LITTLE_ENDIAN) {
        let found = "a MATLAB file that is not little-endian version 5 to 7 (save it with -v7)";
        return Err(Problem::NotAHead(found.into()));
    }
    let mut variables = Vec::new();
    while !input.fill_buf()?.is_empty() {
        let (kind, size) = (read_word(input)?, read_word(input)?);
        let mut element = input.take(size.into());
        variables.extend(match kind {
            MATRIX => read_variable(&mut element, filter)?,
            COMPRESSED => read_compressed(&mut element, filter)?,
            _ => None,
        });
        io::copy(&mut element, &mut io::sink())?;
        if element.limit() > 0 {
            return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
        }
    }
    Ok(variables)
}

fn read_compressed(
    input: &mut dyn BufRead,
    filter: &mut Filter,
) -> Result<Option<Variable>, Problem> {
    let mut inner = ZlibDecoder::new(input);
    let (kind, _size) = (read_word(&mut inner)?, read_word(&mut inner)?);
    let variable = if kind == MATRIX { read_variable(&mut inner, filter)? } else { None };
    if variable.is_some() {
        // Reaching the end verifies the checksum.
        io::copy(&mut inner.take(MAX_FIELD_BYTES as u64), &mut io::sink()).map_err(damaged)?;
    }
    Ok(variable)
}

fn read_variable(input: &mut dyn Read, filter: &mut Filter) -> Result<Option<Variable>, Problem> {
    match read_element(input, MAX_FIELD_BYTES)?.1[..] {
        [class, flags, ..] if NUMERIC_CLASSES.contains(&class) && flags & COMPLEX == 0 => {}
        _ => return Ok(None),
    }
    let shape =
        convert(&read_element(input, MAX_FIELD_BYTES)?.1, |b| u32::from_le_bytes(b) as usize);
    let name = String::from_utf8_lossy(&read_element(input, MAX_FIELD_BYTES)?.1).into_owned();
    if !filter(&name, &shape)? {
        return Ok(None);
    }
    let count = shape.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
    let (kind, bytes) = read_element(input, count.saturating_mul(size_of::<f64>()))?;
    let values = numbers(kind, &bytes)?;
    if values.len() != count {
        return Err(Problem::field(&name, format!("{count} values"), values.len()));
    }
    Ok(Some(Variable { name, shape, values }))
}

/// MATLAB stores an array in the narrowest type that holds its values, whatever its class.
fn numbers(kind: u32, bytes: &[u8]) -> Result<Vec<f32>, Problem> {
    Ok(match kind {
        1 => convert(bytes, |b| i8::from_le_bytes(b).into()),
        2 => convert(bytes, |b| u8::from_le_bytes(b).into()),
        3 => convert(bytes, |b| i16::from_le_bytes(b).into()),
        4 => convert(bytes, |b| u16::from_le_bytes(b).into()),
        5 => convert(bytes, |b| i32::from_le_bytes(b) as f32),
        6 => convert(bytes, |b| u32::from_le_bytes(b) as f32),
        7 => convert(bytes, f32::from_le_bytes),
        9 => convert(bytes, |b| f64::from_le_bytes(b) as f32),
        _ => return Err(Problem::malformed(format!("MATLAB values of type {kind}"))),
    })
}

fn convert<const BYTES: usize, T>(bytes: &[u8], value: impl Fn([u8; BYTES]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().map(|&bytes| value(bytes)).collect()
}

/// An element's type and bytes. Memory grows with the bytes that exist, not with those claimed.
fn read_element(input: &mut dyn Read, max_bytes: usize) -> Result<(u32, Vec<u8>), Problem> {
    // An element of up to four bytes has its size in the upper half of its type.
    let (kind, size, padded) = match read_word(input)? {
        word @ 0x1_0000.. => (word & 0xffff, (word >> 16) as usize, 4),
        kind => {
            let size = read_word(input)?;
            (kind, size as usize, u64::from(size).next_multiple_of(8))
        }
    };
    if size > max_bytes {
        return Err(Problem::malformed(format!("a MATLAB element claims {size} bytes")));
    }
    let mut bytes = Vec::new();
    if input.take(padded).read_to_end(&mut bytes).map_err(damaged)? < size {
        return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
    }
    bytes.truncate(size);
    Ok((kind, bytes))
}

fn read_word(input: &mut dyn Read) -> Result<u32, Problem> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes).map_err(damaged)?;
    Ok(u32::from_le_bytes(bytes))
}

fn damaged(cause: io::Error) -> Problem {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Problem::malformed("the MATLAB file ends too early"),
        _ => Problem::malformed(cause),
    }
}
