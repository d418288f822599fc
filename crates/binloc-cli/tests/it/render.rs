use crate::{hrtf::reversed_head, support::*};
use binloc::{Direction, Mono, Seed, Stereo, audio, synth};

/// A folder with `head/` and `in.wav`, which has another sample rate.
fn inputs() -> (Scratch, Mono) {
    let (scratch, sound) = (Scratch::new(), synth::white_noise(22_050, 22_050, Seed(3)));
    scratch.write_heads("head", &heads(1));
    audio::write_wav(scratch.path("in.wav"), &[&sound.samples], sound.sample_rate).unwrap();
    (scratch, sound)
}

fn render(scratch: &Scratch, options: &str) -> Stereo {
    scratch.run(&format!("render {options} in.wav out.wav")).ok();
    audio::read_stereo(scratch.path("out.wav")).unwrap()
}

fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}

/// How far `other` is from `signal`, in decibels below the signal.
fn difference(signal: &Stereo, other: &Stereo) -> f32 {
    let [signal, other] = [signal, other].map(|ears| ears.ears().concat());
    let error: Vec<f32> = signal.iter().zip(other).map(|(a, b)| a - b).collect();
    10.0 * (energy(&signal) / energy(&error)).log10()
}

#[test]
fn the_ears_are_the_librarys_at_the_inputs_rate_with_noise_from_the_seed() {
    let (scratch, sound) = inputs();
    let ears = render(&scratch, "--hrtf head --azimuth -32.5 --elevation 0");
    let direction = Direction::from_azimuth_elevation(-32.5, 0.0);
    assert!(difference(&ears, &synth::render(&sound, &heads(1)[0], direction).unwrap()) > 80.0);
    assert!(ears.sample_rate() == 22_050 && energy(ears.right()) > 2.0 * energy(ears.left()));

    let noisy =
        |seed| render(&scratch, &format!("--hrtf head --azimuth -32.5 --snr 10 --seed {seed}"));
    assert!((difference(&ears, &noisy(1)) - 10.0).abs() < 0.2);
    assert!(noisy(1) == noisy(1) && noisy(1) != noisy(2));
}

#[test]
fn a_source_can_move_or_be_in_a_room() {
    let (scratch, _) = inputs();
    let moving = render(&scratch, "--hrtf head --azimuth -60 --speed 120");
    let [left, right] = moving.ears().map(|ear| [&ear[..5000], &ear[17_000..]].map(energy));
    assert!(right[0] > 2.0 * left[0] && left[1] > 2.0 * right[1]);
    let room = render(&scratch, "--hrtf head --azimuth 30 --rt60 0.4");
    assert!((1.4..1.45).contains(&room.seconds()) && energy(&room.left()[24_000..]) > 0.0);
}

#[test]
fn a_reversed_head_is_refused_with_the_option_that_corrects_it() {
    let (scratch, _) = inputs();
    scratch.write_heads("bad", &[reversed_head()]);
    scratch
        .run("render --hrtf bad --azimuth 30 in.wav out.wav")
        .fails(&["reversed.sofa", "--fix-reversed"]);
    let corrected = render(&scratch, "--hrtf bad --fix-reversed --azimuth 30");
    assert!(corrected == render(&scratch, "--hrtf head --azimuth 30"));
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let (scratch, _) = inputs();
    scratch.write("cut.wav", &scratch.read("in.wav")[..999]);
    scratch.write_heads("two", &heads(2));
    let before = scratch.files(".");
    for (arguments, parts) in [
        ("head --azimuth 150 in.wav out.wav", [".sofa", "nearest is at azimuth 80"]),
        ("head --azimuth 0 missing.wav out.wav", ["missing.wav", "cannot be read"]),
        ("head --azimuth 0 cut.wav out.wav", ["cut.wav", "truncated"]),
        ("head --azimuth 0 in.wav ./in.wav", ["in.wav", "an input"]),
        ("in.wav --azimuth 0 in.wav out.wav", ["in.wav", "one WAV file"]),
        ("two --azimuth 0 in.wav out.wav", ["--hrtf", "one head"]),
    ] {
        scratch.run(&format!("render --hrtf {arguments}")).fails(&parts);
    }
    for arguments in ["--azimuth 0 in.wav out.flac", "--azimuth 0 --elevation 91 in.wav out.wav"] {
        assert_eq!(scratch.run(&format!("render --hrtf head {arguments}")).status, Some(2));
    }
    assert!(scratch.files(".") == before);
}
