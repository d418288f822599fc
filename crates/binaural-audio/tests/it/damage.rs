use crate::files::*;
use binaural_audio::read_stereo;
use std::fs;

fn generated() -> [Vec<u8>; 5] {
    let samples = tones(12);
    let shorts = wav(&fmt(1, 2, 16), &integers(&samples, 2));
    [shorts, float_wav(2, &samples), rf64(48, &samples), nist("pcm", &samples), aiff(&samples)]
}

/// Flips each of `bits` in turn. Reading may fail, but may not panic or take much memory.
pub(crate) fn assert_survives_flips(bytes: &[u8], bits: impl Iterator<Item = usize>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    for bit in bits {
        let mut damaged = bytes.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        fs::write(&file, damaged).unwrap();
        let memory = allocation_counter::measure(|| drop(read_stereo(&file)));
        assert!(memory.bytes_max < 64 << 20, "bit {bit} of {:?}: {memory:?}", &bytes[..12]);
    }
}

#[test]
fn every_truncation_is_an_error() {
    for (index, bytes) in generated().iter().enumerate() {
        for length in 0..bytes.len() {
            assert!(read_bytes(&bytes[..length]).is_err(), "file {index} cut to {length}");
        }
        assert_refused(read_bytes(&bytes[..bytes.len() - 8]), "truncated");
    }
}

#[test]
fn no_bit_flip_causes_a_panic_or_runaway_memory() {
    generated().iter().for_each(|bytes| assert_survives_flips(bytes, 0..8 * bytes.len()));
}
