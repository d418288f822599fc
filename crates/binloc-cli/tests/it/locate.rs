use crate::support::{RATE, Ran, Scratch, data, recording};
use binloc::audio::write_wav;
use serde_json::{Value, json};
use std::fs;

fn azimuth(answer: &Value) -> f64 {
    answer["sources"][0]["azimuth"].as_f64().unwrap()
}

#[test]
fn options_say_which_channels_are_the_ears() {
    let (scratch, signal) = (Scratch::with_small_model(), recording(30.0));
    let ([left, right], zeros) = (signal.ears(), vec![0.0; signal.len()]);
    let files: [(&str, &[&[f32]]); 6] = [
        ("two", &[left, right]),
        ("three", &[right, &zeros, left]),
        ("mono", &[left]),
        ("same", &[left, left]),
        ("dead", &[left, &zeros]),
        ("silent", &[&zeros, &zeros]),
    ];
    for (name, channels) in files {
        write_wav(scratch.path(&format!("{name}.wav")), channels, RATE).unwrap();
    }
    let locate = |options: &str| scratch.run(&format!("locate --model model --json {options}"));
    let answer = locate("two.wav").json();
    let keys = ["azimuth", "elevation", "lateral", "polar", "radius90", "strength"];
    assert!(answer["sources"][0].as_object().unwrap().keys().eq(keys));
    assert_eq!((azimuth(&answer), &answer["sources"][0]["elevation"]), (30.0, &json!(0.0)));
    assert!((azimuth(&locate("two.wav --swap").json()) + 30.0).abs() <= 5.0);

    locate("three.wav").fails(&["three.wav", "--channels"]);
    assert_eq!(locate("three.wav --channels 2,0").json()["sources"], answer["sources"]);
    locate("three.wav --channels 0,3").fails(&["three.wav"]);
    assert_eq!(locate("three.wav --channels 1").status, Some(2));

    locate("mono.wav").fails(&["mono.wav", "expected 2 channels"]);
    locate("dead.wav").fails(&["dead.wav", "right"]);
    locate("same.wav").fails(&["same.wav", "identical", "--accept-identical"]);
    assert!(azimuth(&locate("same.wav --accept-identical").json()).abs() <= 5.0);
    assert_eq!(locate("silent.wav").json(), json!({"file": "silent.wav", "sources": []}));
}

#[test]
fn a_batch_goes_on_past_bad_files_and_then_fails() {
    let scratch = Scratch::with_small_model();
    scratch.write_audio("a.wav", &recording(30.0));
    scratch.write_audio("b.wav", &recording(-10.0));
    scratch.write("cut.wav", &scratch.read("a.wav")[..30_000]);
    let ran = scratch.run("locate ./b.wav absent.wav cut.wav model a.wav --model model --json");
    let answers =
        ran.fails(&["absent.wav", "cut.wav", "model", "3 of 5 files failed"]).json_lines();
    let answers = answers.iter().map(|answer| (answer["file"].as_str().unwrap(), azimuth(answer)));
    assert!(answers.eq([("./b.wav", -10.0), ("a.wav", 30.0)]));
    scratch.run("locate a.wav --model a.wav").fails(&["a.wav: not a binloc model"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_recording_is_not_held_in_memory() {
    use std::{io::Write, process::Stdio};
    let scratch = Scratch::with_small_model();
    scratch.write_audio("a.wav", &recording(30.0));
    let mut file = scratch.read("a.wav");
    let samples = file.split_off(file.len() - 8 * recording(30.0).len());
    // The sizes of the file and of its samples, as a recorder leaves them open.
    for size in [4, file.len() - 4] {
        file[size..][..4].fill(0xff);
    }
    for model in ["--model model", ""] {
        let mut command = scratch.command(&format!("locate /dev/stdin --front --json {model}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let pipe = child.stdin.as_mut().unwrap();
        pipe.write_all(&file).unwrap();
        (0..200_000_000 / samples.len()).for_each(|_| pipe.write_all(&samples).unwrap());
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
        assert!(peak.parse::<u32>().unwrap() < 100_000, "{peak} kB");
        let answer = Ran::from(child.wait_with_output().unwrap()).json();
        assert!(
            (answer["sources"][0]["lateral"].as_f64().unwrap() - 30.0).abs() <= 8.0,
            "{answer}"
        );
    }
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn one_recording_saved_in_13_ways_has_one_lateral_angle() {
    let files = fs::read_dir(data("formats/audio")).unwrap().map(|entry| entry.unwrap());
    let files = files.filter(|file| file.file_name().to_string_lossy().starts_with("left30"));
    let output = Scratch::new().command("locate --json").args(files.map(|f| f.path())).output();
    let answers = Ran::from(output.unwrap()).ok().json_lines();
    let lateral = |answer: &Value| answer["sources"][0]["lateral"].as_f64().unwrap();
    let mut angles: Vec<f64> = answers.iter().map(lateral).collect();
    angles.sort_by(f64::total_cmp);
    assert_eq!(angles.len(), 13);
    assert!(angles[12] - angles[0] <= 2.0 && (20.0..40.0).contains(&angles[6]), "{angles:?}");
}
