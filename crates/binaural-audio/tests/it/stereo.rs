use crate::files::*;
use binaural_audio::{Error, Raw, RawFormat, StereoOptions, StereoReader};
use binaural_core::Stereo;
use std::io::{self, Cursor, Read, Write};

const RAW: Raw = Raw { format: RawFormat::F32Le, sample_rate: RATE, channels: 2 };
const SECOND: usize = RATE as usize;

fn raw(samples: &[f32], options: StereoOptions) -> StereoReader {
    StereoReader::from_raw("input", Cursor::new(floats(samples)), RAW, options).unwrap()
}

/// The tones, with each frame changed.
fn changed(frames: usize, change: impl Fn(usize, [f32; 2]) -> [f32; 2]) -> Vec<f32> {
    tones(frames)
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .flat_map(|(n, &frame)| change(n, frame))
        .collect()
}

fn read_changed(
    frames: usize,
    change: impl Fn(usize, [f32; 2]) -> [f32; 2],
) -> Result<Stereo, Error> {
    read_bytes(&float_wav(2, &changed(frames, change)))
}

#[test]
fn channels_are_chosen_and_swapped() {
    let read = |channels, swap| {
        let file = Cursor::new(float_wav(3, &[0.1, 0.2, 0.3, 0.6, 0.5, 0.4]));
        let options = StereoOptions { channels, swap, ..Default::default() };
        StereoReader::from_stream("input", file, options)?.read_to_end()
    };
    assert_eq!(read(Some([2, 0]), false).unwrap().ears(), [[0.3, 0.4], [0.1, 0.6]]);
    assert_eq!(read(Some([2, 0]), true).unwrap().ears(), [[0.1, 0.6], [0.3, 0.4]]);
    assert_refused(read(None, false), "--channels");
    assert_refused(read(Some([0, 3]), false), "counted from 0");
    assert_refused(read(Some([1, 1]), false), "different");
    assert_refused(read_bytes(&float_wav(1, &tones(9))), "mono");
}

#[test]
fn faulty_ears_are_refused_at_any_level() {
    for gain in [1.0, 1e-6] {
        assert_refused(read_changed(900, |_, [l, _]| [gain * l, 0.0]), "right channel is dead");
        assert_refused(read_changed(900, |_, [_, r]| [0.25, gain * r]), "left channel is dead");
        assert_refused(read_changed(900, |_, [l, _]| [gain * l; 2]), "identical");
    }
    assert_refused(read_changed(900, |_, [l, r]| [l, 2e-3 * r]), "dead");
    assert_refused(read_changed(900, |_, [l, r]| [l, l + 1e-4 * r]), "identical");
    for bad in [f32::NAN, f32::INFINITY] {
        assert_refused(
            read_changed(900, |n, [l, r]| [l, if n == 800 { bad } else { r }]),
            "0.100 s",
        );
    }
}

#[test]
fn silence_and_a_deep_shadow_are_no_faults() {
    assert_eq!(read_changed(3 * SECOND, |_, _| [0.0; 2]).unwrap().len(), 3 * SECOND);
    assert_eq!(read_changed(3 * SECOND, |_, _| [0.1, 0.0]).unwrap().len(), 3 * SECOND);
    assert_eq!(read_changed(3 * SECOND, |_, [l, r]| [l, 0.01 * r]).unwrap().len(), 3 * SECOND);
    let options = StereoOptions { accept_identical: true, ..Default::default() };
    assert!(raw(&changed(3 * SECOND, |_, [l, _]| [l; 2]), options).read_to_end().is_ok());
}

#[test]
fn a_stream_reports_a_lasting_fault_before_its_end() {
    let dying = changed(9 * SECOND, |n, [l, r]| [l, if n < SECOND { r } else { 0.0 }]);
    for (samples, cause) in
        [(dying, "dead"), (changed(9 * SECOND, |_, [l, _]| [l; 2]), "identical")]
    {
        let mut reader = raw(&samples, StereoOptions::default());
        assert_refused((0..4).try_for_each(|_| reader.next_block().map(drop)), cause);
    }
}

#[test]
fn a_pipe_hands_over_whole_frames_as_they_arrive() {
    let (input, mut recorder) = io::pipe().unwrap();
    let bytes = unsized_wav(u32::MAX, &[0.5, 0.25, -0.5, 0.75]);
    recorder.write_all(&bytes[..bytes.len() - 1]).unwrap();
    let mut reader = StereoReader::from_stream("input", input, StereoOptions::default()).unwrap();
    assert_eq!(reader.next_block().unwrap().unwrap(), [[0.5], [0.25]]);
    recorder.write_all(&[bytes[bytes.len() - 1], 0]).unwrap();
    assert_eq!(reader.next_block().unwrap().unwrap(), [[-0.5], [0.75]]);
    drop(recorder);
    assert_refused(reader.next_block(), "truncated");
}

#[test]
fn reading_blocks_does_not_allocate() {
    let (input, raw) = (io::repeat(0).take(1 << 24), Raw { format: RawFormat::S16Le, ..RAW });
    let mut reader = StereoReader::from_raw("input", input, raw, StereoOptions::default()).unwrap();
    let mut frames = reader.next_block().unwrap().unwrap()[0].len();
    let memory = allocation_counter::measure(|| {
        while let Some([left, _]) = reader.next_block().unwrap() {
            frames += left.len();
        }
    });
    assert_eq!((frames, memory.count_total), (1 << 22, 0));
}
