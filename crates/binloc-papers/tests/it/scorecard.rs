use binloc::{
    Direction, Grid, Head, Model, Recipe, Seed,
    dnn::{Length, NetworkLearner},
    ndarray::s,
    recipe::Learning,
    synth::{simulated_heads, simulated_speech},
    train::Trainer,
};
use binloc_papers::scorecard::{Row, Score, Scorecard, TestData};
use rayon::ThreadPoolBuilder;
use std::num::NonZeroUsize;

const RATE: u32 = 16_000;

/// One simulated head in each role; the room is an anechoic one.
fn data() -> TestData {
    let head = |grid: &Grid, seed| simulated_heads(1, grid, RATE, Seed(seed)).unwrap();
    let horizon = (-18..=18).map(|i| Direction::from_lateral_polar(5.0 * f64::from(i), 0.0));
    let sphere = Grid::sphere(300);
    let cipic = Grid::new(Grid::cipic_frontal().iter().chain(&*sphere).copied()).unwrap();
    TestData {
        cipic: head(&cipic, 1),
        ari: head(&sphere, 2),
        rooms: head(&Grid::new(horizon).unwrap(), 3),
        speech: simulated_speech(3, 2, RATE, Seed(4)).unwrap(),
        sounds: simulated_speech(1, 1, RATE, Seed(5)).unwrap(),
    }
}

fn card(data: &TestData) -> Scorecard<'_> {
    let card = Scorecard::new(Model::pretrained().unwrap(), data).unwrap();
    card.thinning(NonZeroUsize::new(47).unwrap())
}

fn measure(card: &Scorecard<'_>, row: &str) -> Vec<Score> {
    card.measure(Row::named(row).unwrap()).unwrap()
}

#[test]
fn rows_give_the_same_figures_on_any_number_of_threads() {
    let data = data();
    let card = card(&data);
    let is_quick = |row: &&Row| !["adapt-hrtf", "adapt-withheld"].contains(&row.name);
    for row in Row::ALL.iter().filter(is_quick) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| card.measure(row).unwrap())
        });
        assert!(!one.is_empty() && one.iter().all(|score| score.trials > 0), "{}", row.name);
        assert_eq!(one, three, "{}", row.name);
    }
    assert_ne!(measure(&card, "ari"), measure(&card.seed(1), "ari"));
}

#[test]
fn figures_tell_right_answers_from_mirrored_ones() {
    let data = data();
    let swap = |heads: &[Head]| {
        let swapped = heads[0].responses().slice(s![.., ..;-1, ..]).to_owned();
        vec![heads[0].with_responses(RATE, swapped).unwrap()]
    };
    let [cipic, ari, rooms] = [&data.cipic, &data.ari, &data.rooms].map(|heads| swap(heads));
    let mirrored = TestData { cipic, ari, rooms, ..data.clone() };
    let cards = [card(&data), card(&mirrored)];
    let first = |row| cards.each_ref().map(|card| measure(card, row).remove(0));
    for row in ["cipic", "surrey", "moving", "jump"] {
        let [right, wrong] = first(row);
        assert!(wrong.estimate.value > 1.5 * right.estimate.value, "{right:?} {wrong:?}");
        assert_eq!(wrong.met, Some(false));
    }
    for row in ["two-talkers", "pause"] {
        let [right, wrong] = first(row);
        assert!(wrong.estimate.value < right.estimate.value / 2.0, "{right:?} {wrong:?}");
    }
}

#[test]
fn heads_and_speakers_of_the_training_set_are_found_out() {
    let data = data();
    assert!(card(&data).matched().is_empty());
    let mut recipe = Recipe::wang2020();
    recipe.learner =
        Learning::Network(NetworkLearner { length: Length::Steps(1), ..Default::default() });
    recipe.data.training.per_direction = 1;
    let head = data.rooms[0].clone().with_name("rooms_simulated_01");
    let model = Trainer::new(recipe).unwrap().fit(&[&head], &data.speech[2..4]).unwrap();
    let card = Scorecard::new(model, &data).unwrap();
    assert_eq!(Vec::from_iter(card.matched()), ["simulated_01", "voice_02"]);
}

#[test]
fn too_little_data_is_refused() {
    let refusal = |change: fn(&mut TestData)| {
        let mut data = data();
        change(&mut data);
        Scorecard::new(Model::pretrained().unwrap(), &data).unwrap_err().to_string()
    };
    assert!(refusal(|data| data.speech.truncate(4)).contains("speakers"));
    assert!(refusal(|data| data.rooms.clear()).contains("rooms"));
    assert!(refusal(|data| data.speech[0].sound.samples.clear()).contains("voice_01_01"));
}
