//! `train`, and the commands that take its model or recipe: `evaluate`, `model` and `features`.

use crate::support::{RATE, SMALL, Scratch, heads, recording};
use binloc::{
    FeatureExtractor, Stereo,
    features::Features,
    ndarray::{Array2, s},
};
use serde_json::json;

#[test]
fn a_model_records_what_it_heard_and_is_not_replaced_unasked() {
    let scratch = Scratch::with_small_inputs(3);
    let train =
        format!("train {SMALL} --without-heads simulated_02 --without-speakers a,d --out new/m");
    scratch.run(&train).ok();
    let info = scratch.run("model info new/m --json").json();
    assert_eq!(info["heads"], json!(["simulated_01", "simulated_03"]));
    assert_eq!((&info["speakers"], &info["format"]), (&json!(["b", "c"]), &json!(1)));
    assert!(!scratch.path("new/m.training").exists());

    let model = scratch.read("new/m");
    scratch.run(&format!("{train} --seed 1")).fails(&["new/m exists", "--overwrite"]);
    assert!(scratch.read("new/m") == model);
    scratch.run(&format!("{train} --seed 1 --overwrite")).ok();
    assert!(scratch.read("new/m") != model);
    scratch.run(&format!("train {SMALL} --out folder/")).fails(&["folder/ is a folder"]);
}

#[test]
fn a_reversed_head_is_refused_until_it_is_corrected() {
    let scratch = Scratch::with_small_inputs(4);
    scratch.run(&format!("train {SMALL} --out right")).ok();
    let head = &heads(1)[0];
    let swapped = head.responses().slice(s![.., ..;-1, ..]).to_owned();
    scratch.write_heads("heads", &[head.with_responses(RATE, swapped).unwrap()]);
    for command in ["train --out corrected", "run --draws 0 --out run", "evaluate --model right"] {
        let line = format!("{command} {SMALL}");
        scratch.run(&line).fails(&["simulated_01.sofa", "reversed", "--fix-reversed"]);
        scratch.run(&format!("{line} --fix-reversed")).ok();
    }
    assert!(scratch.read("corrected") == scratch.read("right"));
}

#[test]
fn evaluation_keeps_matched_heads_and_speakers_apart_from_unseen_ones() {
    let scratch = Scratch::with_small_inputs(1);
    scratch.run(&format!("train {SMALL} --without-speakers d --out model")).ok();
    scratch.write_heads("heads", &[heads(2).remove(1), heads(1).remove(0).with_name("twin")]);
    let evaluate = |options: &str| {
        scratch.run(&format!("evaluate --model model --hrtf heads --json {options}")).json()
    };
    let clean = evaluate("--speech speech");
    let matched = clean["heads"].as_array().unwrap().iter().map(|head| head["matched"] == true);
    assert!(matched.eq([true, false, true]));
    assert_eq!(clean["unseen"], clean["heads"][1]["figures"]);
    assert_eq!(clean, evaluate("--speech speech/d"));
    assert_eq!(clean["speakers_unseen"], true);
    assert_eq!(evaluate("--speech speech/a")["speakers_unseen"], false);

    let [clean, noisy] = [clean, evaluate("--speech speech --snr -10")]
        .map(|figures| figures["matched"]["accuracy"]["value"].as_f64().unwrap());
    assert!(clean > 85.0 && noisy < clean, "{clean} and {noisy}");
}

#[test]
fn labelled_recordings_are_scored() {
    let scratch = Scratch::with_small_model();
    scratch.write_audio("clips/a.wav", &recording(30.0));
    scratch.write_audio("clips/b.wav", &recording(-10.0));
    scratch.write("clips/labels.csv", "file,azimuth,elevation\na.wav,30,0\nb.wav,-20,0\n");
    let figures =
        &scratch.run("evaluate --model model --clips clips/labels.csv --json").json()["figures"];
    assert_eq!(figures["accuracy"]["value"], 50.0);
    assert_eq!(figures["mean_error"]["value"], 5.0);
    scratch
        .write_audio("clips/b.wav", &Stereo::new(vec![0.0; 9000], vec![0.0; 9000], RATE).unwrap());
    scratch.run("evaluate --model model --clips clips/labels.csv").fails(&["b.wav", "silence"]);
}

#[test]
fn the_pretrained_model_is_tested_on_all_directions_of_a_head_of_the_horizon() {
    let scratch = Scratch::with_small_inputs(1);
    let figures = scratch.run("evaluate --hrtf heads --speech speech --json").json();
    assert_eq!(figures["heads"][0]["trials"], heads(1)[0].directions().len());
}

#[test]
fn a_printed_recipe_gives_the_features_of_the_library() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", scratch.run("model recipe wang2020").ok().stdout);
    scratch.write_audio("a.wav", &recording(30.0));
    scratch.run("features a.wav --recipe mine.toml --out a.npy").ok();
    let rows: Array2<f32> = ndarray_npy::read_npy(scratch.path("a.npy")).unwrap();
    assert_eq!(
        rows,
        Features::wang2020().extractor(RATE).unwrap().extract(&recording(30.0)).unwrap()
    );
    scratch.run("features a.wav --recipe mine.toml --out a.wav").fails(&["a.wav", "input"]);
}
