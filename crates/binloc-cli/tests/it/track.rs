//! `binloc track`.

use crate::support::{RATE, Ran, Scratch, recording};
use binloc::Stereo;
use serde_json::Value;
use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
};

/// A folder with `left.wav`, a talker at 40°, and the same samples in `left.raw`.
fn scratch() -> Scratch {
    let (scratch, ears) = (Scratch::new(), recording(40.0));
    scratch.write_audio("left.wav", &ears);
    scratch.write("left.raw", interleaved(&ears.ears(), f32::to_le_bytes));
    scratch
}

fn interleaved<const N: usize>(channels: &[&[f32]], encode: fn(f32) -> [u8; N]) -> Vec<u8> {
    (0..channels[0].len()).flat_map(|i| channels.iter().flat_map(move |c| encode(c[i]))).collect()
}

fn piped(scratch: &Scratch, file: &str, line: &str) -> Ran {
    scratch.command(line).stdin(File::open(scratch.path(file)).unwrap()).output().unwrap().into()
}

/// The command on raw input, with all three of its streams in our hands.
fn live(scratch: &Scratch, options: &str) -> Child {
    let mut command = scratch.command(&format!("track - --raw f32le --rate {RATE} {options}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn sources(ran: &Ran) -> Vec<Value> {
    ran.json_lines().iter().flat_map(|line| line["sources"].as_array().unwrap().clone()).collect()
}

#[track_caller]
fn assert_follows(ran: Ran, lateral: f64) {
    let sources = sources(&ran.ok());
    let is_near = |source: &&Value| (source["lateral"].as_f64().unwrap() - lateral).abs() < 10.0;
    let near = sources.iter().filter(is_near).count();
    assert!(near > 20 && near * 10 >= sources.len() * 9, "{near} of {sources:?}");
}

#[test]
fn a_talker_is_followed_under_one_id_at_a_steady_pace() {
    let ran = scratch().run("track left.wav --json --front").ok();
    let times: Vec<f64> = ran.json_lines().iter().map(|l| l["time"].as_f64().unwrap()).collect();
    assert!(times.windows(2).all(|pair| (0.02..0.1).contains(&(pair[1] - pair[0]))), "{times:?}");
    assert!((0.0..0.1).contains(&(recording(40.0).seconds() - times[times.len() - 1])));
    let sources = sources(&ran);
    for source in &sources {
        let fields = ["id", "azimuth", "elevation", "lateral", "polar", "radius90", "strength"];
        assert!(fields.iter().all(|field| source[field].is_number()), "{source}");
        assert!(source["id"] == sources[0]["id"] && source["azimuth"].as_f64().unwrap() <= 90.0);
    }
    assert_follows(ran, 40.0);
}

#[test]
fn files_pipes_and_raw_samples_give_the_same_lines() {
    let scratch = scratch();
    let expected = scratch.run("track left.wav").ok().stdout;
    assert!(expected.contains(" s  #") && expected.contains("azimuth"), "{expected}");
    let raw = format!("--raw f32le --rate {RATE}");
    assert_eq!(piped(&scratch, "left.wav", "track -").ok().stdout, expected);
    assert_eq!(piped(&scratch, "left.raw", &format!("track - {raw}")).ok().stdout, expected);
    assert_eq!(scratch.run(&format!("track left.raw {raw}")).ok().stdout, expected);
}

#[test]
fn the_ears_are_picked_from_any_channels() {
    let (scratch, ears) = (scratch(), recording(40.0));
    let short = |sample: f32| ((sample * 8000.0) as i16).to_le_bytes();
    scratch.write("three.raw", interleaved(&[ears.right(), ears.right(), ears.left()], short));
    let line = format!("track three.raw --json --raw s16le --rate {RATE} --raw-channels 3");
    scratch.run(&line).fails(&["three.raw", "--channels"]);
    assert_follows(scratch.run(&format!("{line} --channels 2,0")), 40.0);
    assert_follows(scratch.run("track left.wav --json --swap --sources 1"), -40.0);
}

#[test]
fn silence_has_no_source() {
    let scratch = Scratch::new();
    scratch.write_audio("quiet.wav", &Stereo::new(vec![0.0; 8000], vec![0.0; 8000], RATE).unwrap());
    let lines = scratch.run("track quiet.wav --plot quiet.svg").ok().stdout;
    assert!(lines.lines().count() > 5 && lines.lines().all(|line| line.ends_with("no source")));
    assert!(scratch.read("quiet.svg").starts_with(b"<svg"));
}

/// It would wait for ever if lines were held back until the input ends.
#[test]
fn lines_come_while_the_input_is_open_and_a_closed_pipe_ends_it_quietly() {
    let scratch = scratch();
    let (mut child, samples) = (live(&scratch, "--json --plot live.svg"), scratch.read("left.raw"));
    let mut input = child.stdin.take().unwrap();
    input.write_all(&samples[..8 * RATE as usize / 4]).unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with(r#"{"time":0."#), "{first}");
    assert!((0..1000).any(|_| input.write_all(&samples).is_err()), "it went on reading");
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).ok().stderr, "");
    assert!(scratch.read("live.svg").starts_with(b"<svg"));
}

#[test]
fn a_fault_in_mid_stream_keeps_the_lines_and_the_plot_so_far() {
    let scratch = scratch();
    scratch.write("a&b.raw", [scratch.read("left.raw"), vec![0xff; 8]].concat());
    let ran = scratch.run(&format!("track a&b.raw --json --raw f32le --rate {RATE} --plot a.svg"));
    assert!(!sources(&ran.fails(&["a&b.raw", "non-finite"])).is_empty());
    let svg = String::from_utf8(scratch.read("a.svg")).unwrap();
    for text in ["a&amp;b.raw", "Time (s)", "Azimuth", "Elevation", "Source "] {
        assert!(svg.contains(text), "{text}");
    }
}

#[test]
fn bad_input_is_named_and_leaves_an_older_plot_alone() {
    let scratch = scratch();
    scratch.write("old.svg", "old");
    scratch.write("empty", "");
    scratch.run("track missing.wav --plot old.svg").fails(&["missing.wav"]);
    scratch.run("track missing.raw --raw s16le --rate 8000").fails(&["missing.raw"]);
    scratch.run("track empty --raw s16le --rate 8000 --plot old.svg").fails(&["empty"]);
    scratch.run("track left.raw --raw f32le --rate 2000").fails(&["left.raw", "2000"]);
    scratch.run("track left.wav --plot nowhere/a.svg").fails(&["nowhere/a.svg"]);
    piped(&scratch, "empty", "track -").fails(&["standard input", "empty"]);
    assert_eq!(scratch.read("old.svg"), b"old");
    for options in ["--raw s16le", "--rate 8000", "--raw u8 --rate 8000", "--plot left.wav"] {
        assert_eq!(scratch.run(&format!("track left.wav {options}")).status, Some(2), "{options}");
    }
}
