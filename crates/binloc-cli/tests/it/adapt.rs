//! `binloc adapt`.

use crate::support::{RATE, Scratch, heads};
use binloc::{Direction, Grid, Seed, Stereo, ndarray::s, synth};

/// A sentence from `azimuth`, recorded with the right microphone two samples late: about 14°.
fn late_on_the_right(azimuth: f64) -> Stereo {
    let direction = Direction::from_azimuth_elevation(azimuth, 0.0);
    let head = &synth::simulated_heads(1, &Grid::new([direction]).unwrap(), RATE, Seed(1)).unwrap();
    let sentence = &synth::simulated_speech(1, 1, RATE, Seed(9)).unwrap()[0].sound;
    let mut ears = synth::render(sentence, &head[0], direction).unwrap();
    ears.ears_mut()[1].rotate_right(2);
    ears
}

#[test]
fn five_clips_make_up_for_a_late_microphone() {
    let scratch = Scratch::new();
    let mut labels = "file,azimuth,elevation\n".to_owned();
    for azimuth in [-45.0, 0.0, 30.0, 160.0, -150.0] {
        scratch.write_audio(&format!("clips/{azimuth}.wav"), &late_on_the_right(azimuth));
        labels += &format!("{azimuth}.wav,{azimuth},0\n");
    }
    scratch.write("clips/labels.csv", labels);
    scratch.write_audio("other.wav", &late_on_the_right(-15.0));
    scratch.run("adapt --clips clips/labels.csv --out mine").ok();
    let [before, after] = ["", "--model mine"].map(|model| {
        let answer = scratch.run(&format!("locate other.wav --json {model}")).json();
        (answer["sources"][0]["lateral"].as_f64().unwrap() + 15.0).abs()
    });
    assert!(after < before / 2.0, "{before} became {after}");

    let first = scratch.read("mine");
    scratch.run("adapt --clips clips/labels.csv --out mine").fails(&["mine", "--overwrite"]);
    scratch.run("adapt --clips clips/labels.csv --out mine --overwrite --threads 1").ok();
    assert!(scratch.read("mine") == first);
}

#[test]
fn bad_input_is_named_and_writes_no_model() {
    let (scratch, heads) = (Scratch::new(), heads(2));
    let swapped = heads[0].responses().slice(s![.., ..;-1, ..]).to_owned();
    let reversed = heads[0].with_responses(heads[0].sample_rate(), swapped).unwrap();
    scratch.write_heads("two", &heads);
    scratch.write_heads("reversed", &[reversed]);
    scratch.write("missing.csv", "nowhere.wav,0,0\n");
    scratch.run("adapt --hrtf two --out mine").fails(&["one head", "2"]);
    scratch.run("adapt --hrtf reversed --out mine").fails(&["simulated_01", "--fix-reversed"]);
    scratch.run("adapt --clips missing.csv --out mine").fails(&["nowhere.wav"]);
    let clips = "--clips missing.csv";
    let mixed = [format!("--hrtf two {clips}"), format!("--speech two {clips}")];
    for options in ["", "--hrtf two --swap", &mixed[0], &mixed[1]] {
        assert_eq!(
            scratch.run(&format!("adapt {options} --out mine")).status,
            Some(2),
            "{options}"
        );
    }
    assert!(!scratch.path("mine").exists());
}

#[test]
#[ignore = "reads BINLOC_DATA, and trains for a minute"]
fn a_head_s_own_responses_halve_its_error() {
    let scratch = Scratch::new();
    let head = "--hrtf data:hrtf/cipic/subject_003";
    scratch.run(&format!("adapt {head} --out mine")).ok();
    let test = format!("evaluate {head} --speech data:speech/tsp/FB --front --json");
    let before = &scratch.run(&test).json()["unseen"];
    let after = &scratch.run(&format!("{test} --model mine")).json()["matched"];
    let [before, after] = [before, after].map(|one| one["mean_error"]["value"].as_f64().unwrap());
    assert!(after < before / 2.0, "{before} became {after}");
}
