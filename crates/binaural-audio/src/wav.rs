//! The header of a WAV, RF64 or BW64 file, read without seeking so that pipes work.

use crate::{Problem, decoder::Format, pcm::Encoding};
use std::io::{self, Read};

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

/// The longest `fmt ` chunk with a field that is needed.
const FIELD_BYTES: usize = 40;

pub(crate) enum Header {
    /// The input now stands at the first sample.
    Pcm(Encoding, Format),
    /// The samples are coded, with this format tag.
    Coded(u16),
}

pub(crate) fn has_signature(start: &[u8]) -> bool {
    [b"RIFF", b"RF64", b"BW64"].iter().any(|magic| start.starts_with(*magic))
        && start.get(8..12) == Some(b"WAVE")
}

/// Reads up to the first sample. `file_bytes` is the length of the whole input, if known.
pub(crate) fn read_header(
    input: &mut dyn Read,
    file_bytes: Option<u64>,
) -> Result<Header, Problem> {
    let riff_bytes = u64::from(read_chunk_start(input)?.1) + 8;
    read_fields(input, 4)?;
    let (mut fmt, mut long_size, mut position) = (None, None, 12);
    let size = loop {
        let (name, size) = read_chunk_start(input)?;
        position += 8;
        if &name == b"data" {
            break size;
        }
        let padded = u64::from(size).next_multiple_of(2);
        let fields = read_fields(input, padded)?;
        position += padded;
        match &name {
            b"fmt " => fmt = Some(fields),
            b"ds64" => long_size = Some(u64::from_le_bytes(field(&fields, 8))),
            _ => {}
        }
    };
    let fmt = fmt.ok_or_else(|| Problem::Malformed("no fmt chunk before the data".into()))?;
    let data_bytes = match long_size {
        Some(0 | u64::MAX) => None,
        Some(size) => Some(size),
        None if file_bytes == Some(riff_bytes) && position + u64::from(size) <= riff_bytes => {
            Some(size.into())
        }
        // Past 4 GiB the 32-bit sizes have wrapped round.
        None if is_placeholder(size) || file_bytes > Some(u32::MAX.into()) => None,
        None => Some(size.into()),
    };
    describe(&fmt, data_bytes, file_bytes.map(|bytes| bytes.saturating_sub(position)))
}

/// Whether `size` is what a recorder writes when it cannot know the length: 0, or about 2 or 4 GiB.
fn is_placeholder(size: u32) -> bool {
    matches!(size, 0 | 0x7fff_0000..=0x8000_0000 | 0xffff_0000..)
}

fn describe(
    fmt: &[u8; FIELD_BYTES],
    data_bytes: Option<u64>,
    available_bytes: Option<u64>,
) -> Result<Header, Problem> {
    let short = |offset| u16::from_le_bytes(field(fmt, offset));
    let (channels, frame_bytes, bits) = (short(2), u64::from(short(12)), short(14));
    let tag = if short(0) == EXTENSIBLE { short(24) } else { short(0) };
    if tag != INTEGER && tag != FLOAT {
        return Ok(Header::Coded(tag));
    }
    let mut format = Format::new(u32::from_le_bytes(field(fmt, 4)), channels.into(), None)?;
    let encoding = match (tag, bits.div_ceil(8)) {
        (INTEGER, 1) => Encoding::U8,
        (INTEGER, 2) => Encoding::S16,
        (INTEGER, 3) => Encoding::S24,
        (INTEGER, 4) => Encoding::S32,
        (FLOAT, 4) => Encoding::F32,
        (FLOAT, 8) => Encoding::F64,
        _ => return Err(Problem::Unsupported(format!("WAV samples of {bits} bits"))),
    };
    if frame_bytes != (encoding.bytes() * format.channels) as u64 {
        return Err(Problem::Malformed(format!(
            "{channels} channels of {bits} bits do not make frames of {frame_bytes} bytes"
        )));
    }
    format.frames = data_bytes.map(|bytes| bytes / frame_bytes);
    match (format.frames, available_bytes.map(|bytes| bytes / frame_bytes)) {
        (Some(expected), Some(found)) if found < expected => {
            Err(Problem::missing_frames(expected, found))
        }
        _ => Ok(Header::Pcm(encoding, format)),
    }
}

/// A chunk's name and size.
fn read_chunk_start(input: &mut dyn Read) -> io::Result<([u8; 4], u32)> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes)?;
    Ok((field(&bytes, 0), u32::from_le_bytes(field(&bytes, 4))))
}

/// Consumes `size` bytes and returns the first of them, padded with zeros.
fn read_fields(input: &mut dyn Read, size: u64) -> io::Result<[u8; FIELD_BYTES]> {
    let mut fields = [0; FIELD_BYTES];
    let kept = size.min(FIELD_BYTES as u64);
    input.read_exact(&mut fields[..kept as usize])?;
    io::copy(&mut input.take(size - kept), &mut io::sink())?;
    Ok(fields)
}

fn field<const BYTES: usize>(bytes: &[u8], offset: usize) -> [u8; BYTES] {
    std::array::from_fn(|i| bytes[offset + i])
}
