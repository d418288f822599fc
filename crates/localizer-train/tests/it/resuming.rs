use crate::small::{BROADBAND, NETWORK, RATE, heads, on_threads, recipe, speech};
use binaural_core::{Error as CoreError, Grid, Progress, ProgressReport, Seed};
use binaural_synth::simulated_heads;
use localizer_train::{Error, Identity, RunFolder, Shard, Trainer};
use std::{
    fs,
    ops::ControlFlow,
    path::Path,
    sync::{Arc, Mutex},
};

fn open(path: &Path) -> RunFolder {
    RunFolder::open(path, &Identity::new("test"), false).unwrap()
}

fn cancel_when(is_due: impl Fn(ProgressReport<'_>) -> bool + Send + Sync + 'static) -> Progress {
    Progress::new(
        move |r| if is_due(r) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
    )
}

/// A progress that notes the steps done and the total of each report.
fn noting() -> (Progress, Arc<Mutex<Vec<[usize; 2]>>>) {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&notes);
    let note = move |report: ProgressReport<'_>| {
        shared.lock().unwrap().push([report.done, report.total]);
        false
    };
    (cancel_when(note), notes)
}

#[test]
fn shards_leave_nothing_to_do_and_give_the_same_matrix() {
    let (heads, [training, test]) = (heads(3), speech());
    let heads: Vec<_> = heads.iter().collect();
    let trainer = Trainer::new(recipe(BROADBAND, NETWORK)).unwrap();
    let expected = trainer.similarity(&heads, &training, &test).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let trainer = trainer.folder(open(folder.path()));
    // Divisions may overlap, and a part may be empty.
    for shard in ["1/2", "0/3", "2/2", "3/4"] {
        trainer.similarity_shard(&heads, &training, &test, shard.parse().unwrap()).unwrap();
    }
    let (progress, notes) = noting();
    assert_eq!(trainer.progress(progress).similarity(&heads, &training, &test).unwrap(), expected);
    assert_eq!(*notes.lock().unwrap(), [[0, 0]; 2]);
    assert!(["3/2", "0/0", "1", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn robust_training_resumes_from_its_checkpoint_to_the_same_model() {
    const STEPS: usize = 2100;
    let learner = format!("kind = 'robust', hidden = [8], batch = 4, steps = {STEPS}");
    let trainer = Trainer::new(recipe("", &learner)).unwrap();
    let head = &simulated_heads(1, &Grid::sphere(200), RATE, Seed(1)).unwrap()[0];
    let fit = |trainer: &Trainer| trainer.fit(&[head], &speech()[0]);
    let expected = on_threads(1, || fit(&trainer)).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let trainer = trainer.folder(open(folder.path()));
    let cancel = cancel_when(|report| report.total == STEPS && report.done > 2000);
    assert!(matches!(
        fit(&trainer.clone().progress(cancel)),
        Err(Error::Core(CoreError::Cancelled))
    ));
    let (progress, notes) = noting();
    let resumed = fit(&trainer.progress(progress)).unwrap();
    assert!(resumed.to_bytes().unwrap() == expected.to_bytes().unwrap());
    let first = notes.lock().unwrap().iter().find(|[_, total]| *total == STEPS).copied();
    assert!(first.is_some_and(|[done, _]| done >= 2000), "{first:?}");
}

#[test]
fn a_folder_of_other_work_is_neither_used_nor_changed_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (path, heads) = (folder.path(), heads(2));
    let identity = |head: usize| Identity::new("test").heads(&[heads[head].clone().with_name("a")]);
    let value = |head, overwrite, new| {
        RunFolder::open(path, &identity(head), overwrite)?.cached("value", || Ok::<_, Error>(new))
    };
    assert_eq!(value(0, false, 1).unwrap(), 1);
    fs::write(path.join("results.json"), "").unwrap();
    fs::write(path.join("notes.txt"), "").unwrap();

    assert!(value(1, false, 2).unwrap_err().to_string().contains("differs in: heads"));
    assert_eq!(value(0, true, 3).unwrap(), 1);
    assert!(path.join("results.json").exists());

    assert_eq!(value(1, true, 4).unwrap(), 4);
    assert!(!path.join("results.json").exists() && path.join("notes.txt").exists());
}

#[test]
fn a_damaged_checkpoint_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let value = || open(folder.path()).cached("value", || Ok::<_, Error>([1, 2]));
    value().unwrap();
    let checkpoints = folder.path().join("checkpoints").join(Identity::new("test").digest());
    fs::write(checkpoints.join("value.json"), "[1,").unwrap();
    assert!(value().unwrap_err().to_string().contains("value.json is damaged"));
}
