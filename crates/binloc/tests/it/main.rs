//! The workflow, on small simulated data.
#![cfg(feature = "train")]

use binloc::{
    Clip, CoreError, Error, Grid, Head, Outcome, Progress, Recipe, Seed, Workflow,
    classic::ForestLearner,
    eval::Similarity,
    features::Features,
    ndarray::{Array2, s},
    synth,
    workflow::{Role, TrainingHeads, without_heads, without_speakers},
};
use std::{
    fs,
    ops::ControlFlow,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

const RECIPE: &str = "
name = 'small'
sample_rate = 16000
directions = 'horizon'
features = { kind = 'broadband' }
learner = { kind = 'network', hidden = [32], learning_rate = 0.01, length = { steps = 200 } }
data.training = { per_direction = 4, seconds = 0.2 }
data.test = { per_direction = 2, seconds = 0.2 }
";

fn workflow() -> Workflow {
    Workflow::new(Recipe::from_toml(RECIPE).unwrap()).draws(2)
}

fn heads(count: usize) -> Vec<Head> {
    synth::simulated_heads(count, &Grid::cipic_horizon(), 16_000, Seed(1)).unwrap()
}

fn speech() -> Vec<Clip> {
    synth::simulated_speech(4, 1, 16_000, Seed(2)).unwrap()
}

/// Five heads, and a copy of the first under another name.
fn heads_with_a_twin() -> Vec<Head> {
    let mut heads = heads(5);
    heads.push(heads[0].clone().with_name("twin"));
    heads
}

fn files(outcome: &Outcome, folder: &Path) -> [Vec<u8>; 5] {
    outcome.write(folder).unwrap();
    ["model.safetensors", "similarity.csv", "clusters.json", "results.json", "report.html"]
        .map(|name| fs::read(folder.join(name)).unwrap())
}

#[test]
fn test_heads_and_speakers_take_part_in_no_stage() {
    let outcome = workflow().holdout(0.3).run(&heads(10), &speech()).unwrap();
    let results = &outcome.results;
    assert_eq!((results.held_out.len(), outcome.similarity.names().len()), (3, 7));
    let trained_on = results.comparisons.iter().flat_map(|c| c.draws.iter().flatten());
    assert!(trained_on.chain(outcome.similarity.names()).all(|h| !results.held_out.contains(h)));
    assert!(results.test_speakers.iter().all(|name| !outcome.model.speakers().contains(name)));

    let unseen: Vec<_> = results.heads.iter().filter(|head| head.role == Role::Unseen).collect();
    assert!(unseen.iter().map(|result| &result.head).eq(&results.held_out));
    let mean = unseen.iter().map(|result| result.accuracy).sum::<f64>() / 3.0;
    assert!((results.comparisons[0].unseen.unwrap().accuracy.value - mean).abs() < 1e-9);
    let sizes = results.comparisons.iter().map(|c| (c.trained_on, c.draws.len(), c.draws[0].len()));
    let centres = results.centres.len();
    use TrainingHeads::*;
    assert!(sizes.eq([(Centres, 1, centres), (One, 2, 1), (Random, 2, centres), (All, 1, 7)]));
    assert!(results.matched_accuracy.value > 85.0, "{results}");
    assert!(results.to_string().contains("simulated data"));
}

#[test]
fn a_choice_that_is_no_better_than_chance_is_called_so() {
    // With every head named a centre, each random choice is that same choice.
    let heads = heads(6);
    let study = workflow().holdout(0.5).study(&heads, &speech()).unwrap();
    let names: Vec<String> = study.heads().iter().map(|head| head.name().into()).collect();
    let mut choice =
        study.cluster(Similarity::new(names.clone(), Array2::eye(3)).unwrap()).unwrap();
    choice.centres = names;
    let outcome = study.retrain(choice).unwrap();
    assert_eq!(outcome.results.advantage.unwrap().value, 0.0);
    assert!(outcome.results.to_string().contains("no better than chance"));
    assert!(outcome.report().to_html().contains("no better than chance"));
}

#[test]
fn one_person_stays_on_one_side() {
    let (heads, speech) = (heads_with_a_twin(), speech());
    let twins_kept = |workflow: Workflow| {
        let kept = workflow.holdout(0.5).study(&heads, &speech).unwrap().heads();
        kept.iter().filter(|head| head.responses() == heads[0].responses()).count()
    };
    let counts: Vec<usize> = (0..8).map(|seed| twins_kept(workflow().seed(seed))).collect();
    assert!(counts.contains(&0) && counts.contains(&2) && !counts.contains(&1), "{counts:?}");
    assert!((0..8).all(|seed| twins_kept(workflow().seed(seed).centres(["twin"])) == 2));

    let as_the_paper = workflow().holdout(0.0).draws(0).centres(["twin"]);
    let results = as_the_paper.run(&heads, &speech).unwrap().results;
    assert_eq!(results.heads[0].role, Role::SamePerson);
    assert_eq!(results.comparisons[0].unseen.unwrap().heads, 4);
}

#[test]
fn leaving_out_a_head_leaves_out_its_twin_and_a_wrong_name_is_an_error() {
    assert_eq!(without_heads(heads_with_a_twin(), &["twin".into()]).unwrap(), heads(5)[1..]);
    assert_eq!(without_speakers(speech(), &["voice_01".into()]).unwrap(), speech()[1..]);
    assert!(without_heads(heads(2), &["twin".into()]).unwrap_err().to_string().contains("twin"));
    assert!(without_speakers(speech(), &["MA".into()]).unwrap_err().to_string().contains("MA"));
}

#[test]
fn work_that_is_cancelled_again_and_again_ends_in_the_same_files() {
    let (heads, speech, scratch) = (heads(5), speech(), tempfile::tempdir().unwrap());
    let expected = files(&workflow().run(&heads, &speech).unwrap(), &scratch.path().join("whole"));
    let folder = scratch.path().join("resumed");
    let attempt = |reports: usize| {
        let count = AtomicUsize::new(0);
        let progress = Progress::new(move |_| match count.fetch_add(1, Relaxed) < reports {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        });
        match workflow().folder(&folder).progress(progress).run(&heads, &speech) {
            Err(Error::Core(CoreError::Cancelled)) => None,
            outcome => Some((reports, outcome.unwrap())),
        }
    };
    let (reports, outcome) = (0..).find_map(attempt).unwrap();
    assert!(reports > 10);
    assert!(files(&outcome, &folder) == expected);
}

#[test]
fn own_features_and_learner_serve_every_stage() {
    let features = Features::gcc_phat().extractor(22_050).unwrap();
    let own =
        workflow().features(features).learner(ForestLearner { trees: 20, ..Default::default() });
    let outcome = own.run(&heads(4), &speech()).unwrap();
    assert!(outcome.results.matched_accuracy.value > 60.0, "{}", outcome.results);
    assert!(outcome.model.to_bytes().unwrap_err().to_string().contains("your own"));
}

#[test]
fn unusable_data_is_refused_before_anything_is_written() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, good) = (scratch.path().join("out"), heads(4));
    let refusal = |workflow: Workflow, heads: &[Head], speech: &[Clip]| {
        let error = workflow.folder(&folder).run(heads, speech).unwrap_err().to_string();
        assert!(!folder.exists());
        error
    };
    let mut reversed = good.clone();
    let swapped = good[2].responses().slice(s![.., ..;-1, ..]).to_owned();
    reversed[2] = good[2].with_responses(16_000, swapped).unwrap();
    let mut silent = speech();
    silent[1].sound.samples.fill(0.0);
    for (error, cause) in [
        (refusal(workflow(), &reversed, &speech()), "left and right are reversed"),
        (refusal(workflow(), &[good.clone(), heads(1)].concat(), &speech()), "simulated_01 twice"),
        (refusal(workflow(), &good[..2], &speech()), "heads to cluster"),
        (refusal(workflow(), &good, &speech()[..1]), "clips"),
        (refusal(workflow(), &good, &silent), "voice_02_01"),
        (refusal(workflow().centres(["nobody"]), &good, &speech()), "nobody"),
        (refusal(workflow().holdout(1.0), &good, &speech()), "held-out share"),
    ] {
        assert!(error.contains(cause), "{error}");
    }
}
