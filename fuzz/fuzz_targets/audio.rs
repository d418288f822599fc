//! WAV, RF64 and NIST SPHERE headers, PCM decoding and the checks of the two ears.

#![no_main]

use binaural_audio::{StereoOptions, StereoReader};
use std::io::Cursor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Other signatures lead to Symphonia, which has its own fuzzers.
    let is_wav = matches!(bytes.get(..4), Some(b"RIFF" | b"RF64" | b"BW64"))
        && bytes.get(8..12) == Some(b"WAVE");
    if !is_wav && !bytes.starts_with(b"NIST_1A\n") {
        return;
    }
    let options = StereoOptions { channels: Some([1, 0]), ..Default::default() };
    let input = Cursor::new(bytes.to_vec());
    let Ok(mut reader) = StereoReader::from_stream("input", input, options) else { return };
    while let Ok(Some([left, right])) = reader.next_block() {
        assert!(!left.is_empty() && left.len() == right.len());
        assert!(left.iter().chain(right).all(|sample| sample.is_finite()));
    }
});
