use crate::files::*;
use binaural_audio::{
    StereoOptions, StereoReader, read_channels, read_mono, read_stereo, write_wav,
};
use binaural_core::Stereo;
use std::io::Cursor;

#[test]
fn every_form_gives_the_same_samples_from_a_file_and_from_a_stream() {
    let samples = tones(20_000);
    let shorts = integers(&samples, 2);
    let unsigned: Vec<u8> = integers(&samples, 1).iter().map(|byte| byte ^ 0x80).collect();
    let doubles: Vec<u8> = samples.iter().flat_map(|&x| f64::from(x).to_le_bytes()).collect();
    let extensible = [fmt(0xfffe, 2, 24), vec![22, 0, 24, 0, 3, 0, 0, 0, 1], vec![0; 15]].concat();
    let odd = chunk(b"LIST", &[7; 51]);
    let forms = [
        wav(&fmt(1, 2, 8), &unsigned),
        wav(&fmt(1, 2, 16), &shorts),
        wav(&extensible, &integers(&samples, 3)),
        wav(&fmt(1, 2, 32), &integers(&samples, 4)),
        float_wav(2, &samples),
        wav(&fmt(3, 2, 64), &doubles),
        riff(&[odd.clone(), chunk(b"fmt ", &fmt(1, 2, 16)), chunk(b"data", &shorts), odd.clone()]),
        [rf64(shorts.len() as u64, &samples), odd].concat(),
        unsized_wav(0, &samples),
        unsized_wav(0x7fff_f000, &samples),
        unsized_wav(u32::MAX, &samples),
        [&wav(&fmt(1, 2, 16), &shorts)[..40], &[0xff; 4], &shorts].concat(),
        nist("pcm", &samples),
        aiff(&samples),
    ];
    let expected = Stereo::from_interleaved(&samples, RATE).unwrap();
    for (index, bytes) in forms.into_iter().enumerate() {
        assert!(read_bytes(&bytes).unwrap() == expected, "file {index}");
        let stream = StereoReader::from_stream("-", Cursor::new(bytes), StereoOptions::default());
        assert!(stream.unwrap().read_to_end().unwrap() == expected, "stream {index}");
    }
}

#[test]
fn mu_law_is_decoded() {
    let format = [fmt(7, 2, 8), vec![0, 0]].concat();
    let ears = read_bytes(&wav(&format, &[0x80, 0x00, 0xff, 0xff])).unwrap();
    assert_eq!(ears.ears(), [[32_124.0 / 32_768.0, 0.0], [-32_124.0 / 32_768.0, 0.0]]);
}

#[test]
fn what_is_written_reads_back_unclipped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.wav");
    write_wav(&path, &[&[1.0, 4.0], &[2.0, -7.0], &[0.0, 0.0]], RATE).unwrap();
    assert_eq!(read_channels(&path).unwrap().samples, [[1.0, 4.0], [2.0, -7.0], [0.0, 0.0]]);
    assert_eq!(read_mono(&path).unwrap().samples, [1.0, -1.0]);
    assert_refused(write_wav(&path, &[&[1.0], &[]], RATE), "every channel");
    assert_refused(write_wav(&path, &[], RATE), "channels");
}

#[test]
fn a_wrong_kind_of_file_is_refused_with_its_name_and_the_cause() {
    assert_refused(read_stereo("no/such/input.wav"), "cannot be read");
    assert_refused(read_bytes(b""), "empty");
    assert_refused(read_bytes(&float_wav(2, &[])), "empty");
    assert_refused(read_bytes(&b"Some notes.\n".repeat(20)), "not audio");
    assert_refused(
        read_bytes(&[b".snd", &[0xff, 0xfb, 0x90, 0][..], &[1; 40]].concat()),
        "not audio",
    );
    assert_refused(read_bytes(&nist("pcm,embedded-shorten-v2.00", &tones(9))), "shorten");
}

#[test]
fn a_claim_past_the_limits_is_refused_before_reading() {
    assert_refused(read_bytes(&wav(&fmt(1, 5000, 8), &[])), "channels: the limit");
    let endless = std::io::Read::chain(Cursor::new(rf64(1 << 40, &[])), std::io::repeat(1));
    let reader = StereoReader::from_stream("input", endless, StereoOptions::default()).unwrap();
    let memory = allocation_counter::measure(|| assert_refused(reader.read_to_end(), "the limit"));
    assert!(memory.bytes_max < 1 << 16);
}
