use binloc::{
    Clip, CoreError, Error, Grid, Head, Model, Progress, Seed,
    eval::Similarity,
    synth::{simulated_heads, simulated_speech},
    train::RunFolder,
};
use binloc_papers::{Paper, Reproduction, Results, Scale};
use std::{fs, ops::ControlFlow, path::Path};

fn data(grid: &Grid, sample_rate: u32) -> (Vec<Head>, Vec<Clip>) {
    let heads = simulated_heads(16, grid, sample_rate, Seed(1)).unwrap();
    (heads, simulated_speech(3, 1, sample_rate, Seed(2)).unwrap())
}

fn run(reproduction: &Reproduction<'_>, path: &Path) -> Result<Results, Error> {
    reproduction.run(&RunFolder::open(path, &reproduction.identity(), false)?)
}

/// Checks that every table and figure is there, and that the files agree with the results.
fn assert_complete(results: &Results, path: &Path, tables: usize, figures: &[usize]) {
    let report = fs::read_to_string(path.join("report.html")).unwrap();
    let tables = (1..=tables).map(|number| format!("Table {number}."));
    for title in tables.chain(figures.iter().map(|number| format!("Figure {number}."))) {
        assert!(report.contains(&title), "{title}");
    }
    for (name, figure) in &results.figures {
        assert!(figure.value.is_finite(), "{name}");
    }
    let json: serde_json::Value =
        serde_json::from_slice(&fs::read(path.join("results.json")).unwrap()).unwrap();
    assert_eq!(json, serde_json::to_value(results).unwrap());
    assert_eq!(Model::load(path.join("model.safetensors")).unwrap().heads(), results.paper_centres);
    assert_eq!(Similarity::read(path.join("similarity.csv")).unwrap().names().len(), 16);
    assert!(results.notes.iter().any(|note| note.starts_with("Reduced scale")));
}

#[test]
fn wang_has_every_table_and_figure() {
    let (heads, speech) = data(&Grid::cipic_horizon(), 16_000);
    let others = simulated_heads(2, &Grid::cipic_horizon(), 48_000, Seed(3)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let reproduction = Reproduction::new(Paper::Wang2020, &heads, &speech)
        .other_heads(&others)
        .scale(Scale::Smoke);
    let results = run(&reproduction, folder.path()).unwrap();
    assert_complete(&results, folder.path(), 5, &[1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    assert_eq!(results.figures["table5.ma.accuracy"].paper, Some(50.62));
    assert_eq!(results.figures["figure10.high_preference"].value, 16.0);
    // It needs no training, so it works even at this scale. Chance errs by 45°.
    assert!(results.figures["table5.gcc_phat.error"].value < 20.0);
}

#[test]
fn odwyer_has_every_table_and_figure() {
    let (heads, speech) = data(&Grid::cipic_frontal(), 44_100);
    let folder = tempfile::tempdir().unwrap();
    let reproduction = Reproduction::new(Paper::Odwyer2022, &heads, &speech).scale(Scale::Smoke);
    let results = run(&reproduction, folder.path()).unwrap();
    assert_complete(&results, folder.path(), 4, &[2, 3, 4, 5, 6, 7]);
    let figure = |name: &str| results.figures[name];
    assert_eq!(figure("table3.clustered.mismatched.clean").paper, Some(85.57));
    assert_eq!(figure("table4.single.matched.10db").paper, Some(79.13));
    assert_eq!(figure("table2.found.mismatched.20db").paper, None);
    let [matched, mismatched] = ["matched", "mismatched"]
        .map(|condition| figure(&format!("table3.clustered.{condition}.clean")).value);
    assert!(matched > mismatched, "{matched} against {mismatched}");
}

#[test]
fn an_interrupted_run_resumes_to_the_same_files() {
    let (heads, speech) = data(&Grid::cipic_horizon(), 16_000);
    let reproduction =
        Reproduction::new(Paper::Wang2020, &heads, &speech).scale(Scale::Smoke).stages_only(true);
    let [whole, resumed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run(&reproduction, whole.path()).unwrap();

    for (task, done) in [("Retraining", 1), ("Testing", 5)] {
        let stop = Progress::new(move |report| match (report.task, report.done) == (task, done) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        let stopped = run(&reproduction.clone().progress(stop), resumed.path());
        assert!(matches!(stopped, Err(Error::Core(CoreError::Cancelled))), "{stopped:?}");
        assert!(!resumed.path().join("results.json").exists());
    }
    run(&reproduction, resumed.path()).unwrap();
    for file in ["results.json", "report.html", "model.safetensors", "similarity.csv"] {
        let [a, b] = [&whole, &resumed].map(|folder| fs::read(folder.path().join(file)).unwrap());
        assert!(a == b, "{file}");
    }
    assert!(run(&reproduction.seed(9), resumed.path()).unwrap_err().to_string().contains("seed"));
}

#[test]
fn unsuitable_inputs_are_refused_before_any_work() {
    let (heads, speech) = data(&Grid::cipic_horizon(), 16_000);
    let refusal = |reproduction: Reproduction<'_>| reproduction.check().unwrap_err().to_string();
    let smoke = |paper, speech| Reproduction::new(paper, &heads, speech).scale(Scale::Smoke);
    assert!(refusal(Reproduction::new(Paper::Wang2020, &heads, &speech)).contains("CIPIC's 45"));
    assert!(refusal(smoke(Paper::Odwyer2022, &speech)).contains("simulated_01"));
    assert!(refusal(smoke(Paper::Odwyer2022, &speech).other_heads(&heads)).contains("figure 15"));
    assert!(refusal(smoke(Paper::Wang2020, &speech[..1])).contains("speakers"));
}
