use crate::support::{RATE, Ran, SMALL, Scratch, data, heads};
use binloc::{Direction, Grid, Seed, eval::Similarity, ndarray::ArrayView2, synth};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

fn run(options: &str) -> String {
    format!("run {SMALL} --draws 1 {options}")
}

#[test]
fn a_seed_fixes_every_file_whatever_the_threads() {
    let scratch = Scratch::with_small_inputs(6);
    let printed = scratch.run(&run("--out one --threads 1 --json")).json();
    scratch.run(&run("--out two --threads 2")).ok();
    scratch.run(&run("--out other --seed 1")).ok();
    let files = scratch.files("one");
    let names = "clusters.json model.safetensors report.html results.json run.json similarity.csv";
    assert!(files.keys().eq(names.split(' ')));
    assert!(files == scratch.files("two"));
    assert!(files["model.safetensors"] != scratch.read("other/model.safetensors"));

    let json = |name: &str| serde_json::from_slice::<Value>(&files[name]).unwrap();
    assert_eq!(json("results.json"), printed);
    let clusters = scratch.run("cluster one/similarity.csv --json").json();
    assert_eq!(clusters, json("clusters.json"));
    let model = scratch.run("model info one/model.safetensors --json").json();
    assert_eq!(model["heads"], printed["centres"]);
}

#[test]
fn a_run_that_is_killed_in_every_stage_ends_in_the_same_files() {
    let scratch = Scratch::with_small_inputs(8);
    scratch.run(&run("--out whole")).ok();
    for stage in
        ["Training a model per head", "Testing each on every head", "Retraining", "Testing"]
    {
        let mut command = scratch.command(&run("--out killed"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == stage));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    scratch.run(&run("--out killed")).ok();
    let resumed = scratch.files("killed");
    assert!(scratch.files("whole").iter().all(|(name, bytes)| resumed[name] == *bytes));
}

#[test]
fn concurrent_shards_and_a_last_run_give_the_same_files() {
    let scratch = Scratch::with_small_inputs(8);
    scratch.run(&run("--out whole")).ok();
    let start = |part| {
        let mut command = scratch.command(&run(&format!("--out shared --shard {part}/3")));
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in [1, 2, 3].map(start) {
        Ran::from(child.wait_with_output().unwrap()).ok();
    }
    assert!(scratch.files("shared").keys().eq(["run.json"]));
    scratch.run(&run("--out shared")).ok();
    assert!(scratch.files("shared") == scratch.files("whole"));
}

#[test]
fn a_folder_of_another_run_is_kept_unless_told_otherwise() {
    let scratch = Scratch::with_small_inputs(4);
    scratch.run(&run("--out out")).ok();
    let before = scratch.files("out");
    scratch.run(&run("--out out --seed 1")).fails(&["out", "differs in: seed", "--overwrite"]);
    scratch.write_heads("heads", &heads(5));
    scratch.run(&run("--out out")).fails(&["differs in: heads"]);
    assert!(scratch.files("out") == before);

    scratch.run(&run("--out out --overwrite")).ok();
    scratch.run(&run("--out fresh")).ok();
    assert!(scratch.files("out") == scratch.files("fresh"));

    scratch.write("mine/report.html", "my own");
    scratch.run(&run("--out mine")).fails(&["mine", "report.html"]);
    assert_eq!(scratch.read("mine/report.html"), b"my own");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_is_an_error_and_the_run_resumes() {
    let scratch = Scratch::with_small_inputs(4);
    // Past this limit on a file's size, writing fails as it does on a full disk.
    let cramped = |blocks: u32| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {}", run("--out out"));
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(scratch.path(".")).args(["-c", &script, env!("CARGO_BIN_EXE_binloc")]);
        Ran::from(shell.output().unwrap())
    };
    cramped(6).fails(&["cannot write", "checkpoints"]);
    cramped(30).fails(&["cannot write", "report.html"]);
    scratch.run(&run("--out whole")).ok();
    let whole = scratch.files("whole");
    assert!(scratch.files("out").iter().all(|(name, bytes)| whole.get(name) == Some(bytes)));
    scratch.run(&run("--out out")).ok();
    assert!(scratch.files("out") == whole);
}

#[test]
fn grids_and_sample_rates_may_be_mixed_and_names_stay_text() {
    let scratch = Scratch::with_small_inputs(2);
    let ring = (0..90).map(|i| Direction::from_azimuth_elevation(4.0 * f64::from(i), 0.0));
    let others = synth::simulated_heads(1, &Grid::new(ring).unwrap(), 48_000, Seed(5)).unwrap();
    scratch.write_heads("more", &[others[0].clone().with_name("R&D, 'ring'")]);
    scratch.run(&run("--hrtf more --holdout 0 --out out")).ok();
    let similarity = Similarity::read(scratch.path("out/similarity.csv")).unwrap();
    assert_eq!(similarity.names()[2], "R&D, 'ring'");
    assert!(similarity.values().diag().iter().all(|&matched| matched > 0.85), "{similarity:?}");
    let report = String::from_utf8(scratch.read("out/report.html")).unwrap();
    assert!(report.contains("R&amp;D") && !report.contains("R&D"));
}

#[test]
fn the_robust_recipe_runs_on_given_heads() {
    let scratch = Scratch::with_small_inputs(0);
    let heads = synth::simulated_heads(3, &Grid::sphere(300), RATE, Seed(1)).unwrap();
    scratch.write_heads("heads", &heads);
    let recipe = "name = 'robust'\nsample_rate = 16000\ndirections = { sphere = 20 }\n\
        learner = { kind = 'robust', hidden = [48], steps = 200, batch = 64, learning_rate = 5e-3 }\n\
        selection.learner = { kind = 'robust', hidden = [16], steps = 50, batch = 32 }\n\
        data.test = { per_direction = 1, seconds = 0.5 }\n\
        accuracy = { angle = 'lateral', tolerance = 10 }";
    scratch.write("small.toml", recipe);
    let results = scratch.run(&format!("run {SMALL} --draws 0 --out out --json")).json();
    let error = results["comparisons"][0]["unseen"]["mean_error"]["value"].as_f64().unwrap();
    assert!(error < 12.0, "{error}");
}

#[test]
fn bad_input_is_named_and_leaves_nothing_behind() {
    let scratch = Scratch::with_small_inputs(4);
    let head = scratch.read("heads/simulated_01.sofa");
    scratch.write("cut.sofa", &head[..head.len() / 2]);
    scratch.write("text.wav", "not audio");
    scratch.write("empty/notes.txt", "");
    scratch.write("typo.toml", include_str!("small.toml").replace("hidden", "hiden"));
    let cases: [(&str, &[&str]); 10] = [
        ("--hrtf absent.sofa", &["absent.sofa"]),
        ("--hrtf cut.sofa", &["cut.sofa"]),
        ("--hrtf speech/a/0.wav", &["0.wav"]),
        ("--hrtf empty", &["empty", "no head"]),
        ("--hrtf heads --speech empty", &["empty", "no audio"]),
        ("--hrtf heads --speech text.wav", &["text.wav"]),
        ("--hrtf heads --recipe typo.toml", &["typo.toml", "hiden"]),
        ("--hrtf heads --recipe wang", &["wang2020"]),
        ("--hrtf heads --recipe odwyer2022", &["simulated_01.sofa", "the nearest is at"]),
        ("--hrtf heads --without-heads nobody", &["nobody"]),
    ];
    for command in ["run", "train"] {
        for (options, parts) in cases {
            scratch.run(&format!("{command} {options} --out out")).fails(parts);
            assert!(!scratch.path("out").exists() && !scratch.path("out.training").exists());
        }
    }
    for options in ["--holdout 1", "--shard 4/3", "--threads 0", "--centres a,,b"] {
        assert_eq!(scratch.run(&run(&format!("--out out {options}"))).status, Some(2));
    }
}

/// Pearson's correlation of the cells off the diagonal.
fn correlation(matrices: [ArrayView2<'_, f64>; 2]) -> f64 {
    let [a, b] = matrices.map(|matrix| {
        let cells = matrix.indexed_iter().filter(|((row, column), _)| row != column);
        let cells: binloc::ndarray::Array1<f64> = cells.map(|(_, &cell)| cell).collect();
        &cells - cells.mean().unwrap()
    });
    a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt()
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn cipic_gives_the_reference_similarity_and_the_figures_of_wang_et_al() {
    const CENTRES: &str =
        "subject_010,subject_019,subject_027,subject_028,subject_061,subject_135,subject_153";
    let scratch = Scratch::new();
    let inputs = "--hrtf data:hrtf/cipic --speech data:speech/tsp --holdout 0 --draws 0";
    let results = scratch.run(&format!("run {inputs} --centres {CENTRES} --out out --json")).json();
    assert!(results["matched_accuracy"]["value"].as_f64().unwrap() >= 98.0, "{results}");
    // The paper also leaves out the head that it trains a baseline on.
    let heads = results["heads"].as_array().unwrap().iter();
    let tested: Vec<_> =
        heads.filter(|h| h["role"] == "unseen" && h["head"] != "subject_165").collect();
    assert_eq!((tested.len(), &results["speakers_unseen"]), (37, &true.into()));
    let [accuracy, error] = ["accuracy", "mean_error"]
        .map(|figure| tested.iter().map(|head| head[figure].as_f64().unwrap()).sum::<f64>() / 37.0);
    assert!(accuracy >= 60.43 && error <= 2.60, "{accuracy} % and {error}°");

    let [ours, reference] =
        [scratch.path("out/similarity.csv"), data("reference/cipic_similarity.csv")]
            .map(|path| Similarity::read(path).unwrap());
    assert_eq!(ours.names(), reference.names());
    let [plain, transposed] = [ours.values(), ours.values().reversed_axes()]
        .map(|m| correlation([m, reference.values()]));
    assert!(plain >= 0.9 && plain > transposed, "{plain}, transposed {transposed}");

    let answer =
        scratch.run("locate data:formats/audio/left30.wav --model out/model.safetensors --json");
    let source = &answer.json()["sources"][0];
    assert!((source["azimuth"].as_f64().unwrap() - 30.0).abs() <= 5.0, "{source}");
    assert_eq!(source["elevation"], 0.0);
}
