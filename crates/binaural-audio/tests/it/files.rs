//! Audio files, made byte by byte.

use binaural_audio::{Error, read_stereo};
use binaural_core::Stereo;
use std::{fmt::Debug, fs};

pub(crate) const RATE: u32 = 8000;

/// Two different tones that 8 bits hold exactly, interleaved.
pub(crate) fn tones(frames: usize) -> Vec<f32> {
    let sample = |n: usize| (100.0 * ([0.11, 0.37][n % 2] * n as f32).sin()).round() / 128.0;
    (0..2 * frames).map(sample).collect()
}

/// Little-endian integers of `width` bytes.
pub(crate) fn integers(samples: &[f32], width: usize) -> Vec<u8> {
    let bytes = |sample: f32| ((sample * 2_f32.powi(31)) as i32).to_le_bytes();
    samples.iter().flat_map(|&sample| bytes(sample).into_iter().skip(4 - width)).collect()
}

pub(crate) fn floats(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

pub(crate) fn chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub(crate) fn fmt(tag: u16, channels: u16, bits: u16) -> Vec<u8> {
    let frame = channels * bits / 8;
    let start = [tag, channels].map(u16::to_le_bytes).concat();
    let rates = [RATE, RATE * u32::from(frame)].map(u32::to_le_bytes).concat();
    [start, rates, [frame, bits].map(u16::to_le_bytes).concat()].concat()
}

pub(crate) fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

pub(crate) fn wav(fmt: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[chunk(b"fmt ", fmt), chunk(b"data", data)])
}

pub(crate) fn float_wav(channels: u16, samples: &[f32]) -> Vec<u8> {
    wav(&fmt(3, channels, 32), &floats(samples))
}

/// A 16-bit file whose header holds `size` in place of both lengths.
pub(crate) fn unsized_wav(size: u32, samples: &[f32]) -> Vec<u8> {
    let mut file = wav(&fmt(1, 2, 16), &integers(samples, 2));
    [4, 40].into_iter().for_each(|at| file[at..at + 4].copy_from_slice(&size.to_le_bytes()));
    file
}

pub(crate) fn rf64(data_bytes: u64, samples: &[f32]) -> Vec<u8> {
    let sizes = chunk(b"ds64", &[0, data_bytes, 0].map(u64::to_le_bytes).concat());
    [b"RF64\xff\xff\xff\xffWAVE", &sizes[..], &unsized_wav(u32::MAX, samples)[12..]].concat()
}

fn big_endian(samples: &[f32]) -> Vec<u8> {
    integers(samples, 2).chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect()
}

pub(crate) fn nist(coding: &str, samples: &[f32]) -> Vec<u8> {
    let header = format!(
        "NIST_1A\n    256\nchannel_count -i 2\nsample_rate -i {RATE}\nsample_n_bytes -i 2\n\
         sample_coding -s{} {coding}\nsample_byte_format -s2 10\nsample_count -i {}\nend_head\n",
        coding.len(),
        samples.len() / 2
    );
    [format!("{header:256}").into_bytes(), big_endian(samples)].concat()
}

pub(crate) fn aiff(samples: &[f32]) -> Vec<u8> {
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_be_bytes(), body].concat();
    let (frames, rate) = (samples.len() as u32 / 2, [0x40, 0x0b, 0xfa, 0, 0, 0, 0, 0, 0, 0]);
    let common = chunk(b"COMM", &[&[0, 2][..], &frames.to_be_bytes(), &[0, 16], &rate].concat());
    let sound = chunk(b"SSND", &[vec![0; 8], big_endian(samples)].concat());
    chunk(b"FORM", &[b"AIFF".to_vec(), common, sound].concat())
}

pub(crate) fn read_bytes(bytes: &[u8]) -> Result<Stereo, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.bin");
    fs::write(&path, bytes).unwrap();
    read_stereo(path)
}

#[track_caller]
pub(crate) fn assert_refused(result: Result<impl Debug, Error>, cause: &str) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains("input") && message.contains(cause), "{message}");
}
