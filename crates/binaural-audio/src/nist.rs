//! The header of a NIST SPHERE file, as TIMIT ships them: lines of `name -type value`.

use crate::{Problem, decoder::Format, pcm::Encoding};
use std::{io::Read, str::FromStr};

const SIGNATURE: &[u8] = b"NIST_1A\n";

/// The signature and the line that holds the header's size.
const PREAMBLE_BYTES: usize = 16;

/// Real headers have 1024 bytes.
const MAX_HEADER_BYTES: usize = 1 << 16;

pub(crate) fn has_signature(start: &[u8]) -> bool {
    start.starts_with(SIGNATURE)
}

/// Reads up to the first sample.
pub(crate) fn read_header(input: &mut dyn Read) -> Result<(Encoding, Format), Problem> {
    let header = read_text(input)?;
    let coding = field(&header, "sample_coding").unwrap_or("pcm");
    let bytes: usize = number(&header, "sample_n_bytes")?;
    let encoding = match (coding, bytes, field(&header, "sample_byte_format")) {
        ("pcm", 2, Some("01")) => Encoding::S16,
        ("pcm", 2, Some("10")) => Encoding::S16BigEndian,
        (.., order) => {
            return Err(Problem::Unsupported(format!(
                "NIST SPHERE coded as {coding:?}, {bytes} bytes a sample in order {:?}; \
                 sph2pipe converts it",
                order.unwrap_or_default()
            )));
        }
    };
    let (rate, channels) = (number(&header, "sample_rate")?, number(&header, "channel_count")?);
    Ok((encoding, Format::new(rate, channels, Some(number(&header, "sample_count")?))?))
}

fn read_text(input: &mut dyn Read) -> Result<String, Problem> {
    let mut preamble = [0; PREAMBLE_BYTES];
    input.read_exact(&mut preamble)?;
    let size = String::from_utf8_lossy(&preamble[SIGNATURE.len()..]);
    let Ok(size @ PREAMBLE_BYTES..=MAX_HEADER_BYTES) = size.trim().parse() else {
        return Err(Problem::Malformed(format!("{size:?} is no NIST SPHERE header size")));
    };
    let mut text = vec![0; size - PREAMBLE_BYTES];
    input.read_exact(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn field<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    header.lines().take_while(|line| !line.starts_with("end_head")).find_map(|line| {
        let mut words = line.split_whitespace();
        if words.next() == Some(name) { words.nth(1) } else { None }
    })
}

fn number<T: FromStr>(header: &str, name: &str) -> Result<T, Problem> {
    field(header, name).and_then(|value| value.parse().ok()).ok_or_else(|| {
        Problem::Malformed(format!("the NIST SPHERE header has no whole number for {name}"))
    })
}
