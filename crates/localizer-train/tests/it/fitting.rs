use crate::small::{BROADBAND, NETWORK, RATE, heads, on_threads, recipe, speech};
use binaural_core::{Direction, Grid, Seed};
use binaural_eval::{Angle, Metric};
use binaural_synth::simulated_heads;
use localizer_runtime::{
    Localizer, Recipe,
    recipe::{Directions, Learning},
};
use localizer_train::{Dataset, Stimuli, Trainer, evaluate, evaluate_localizer};

const LATERAL_ERROR: Metric = Metric::MeanError(Angle::Lateral);

fn test_stimuli(recipe: &Recipe) -> Stimuli {
    Stimuli::new(&speech()[1], &recipe.data.test, RATE, Seed(3)).unwrap()
}

#[test]
fn each_learner_learns_its_head_and_every_way_to_test_it_agrees() {
    let bands = "features = { kind = 'subband', bands = 3, low_hz = 500, high_hz = 4000 }";
    let recipes = [
        recipe(BROADBAND, NETWORK),
        recipe(BROADBAND, &format!("{NETWORK}, patience = 5")),
        recipe(bands, &NETWORK.replace("network", "band-networks")),
        recipe("features = { kind = 'gcc-phat' }", "kind = 'forest', trees = 20"),
        recipe("", "kind = 'parametric', method = 'raspaud'"),
    ];
    let (head, grid) = (&heads(1)[0], Grid::cipic_horizon());
    for recipe in recipes {
        let trainer = Trainer::new(recipe.clone()).unwrap();
        let fit = |threads| on_threads(threads, || trainer.fit(&[head], &speech()[0]).unwrap());
        let model = fit(1);
        assert!(model.to_bytes().unwrap() == fit(3).to_bytes().unwrap(), "{recipe:?}");

        let stimuli = test_stimuli(&recipe);
        let trials = evaluate(&[&model], head, &grid, &stimuli).unwrap().remove(0);
        assert!(LATERAL_ERROR.of(&trials) < 2.5, "{} of {recipe:?}", LATERAL_ERROR.of(&trials));
        let localizer = Localizer::new(model.clone());
        assert_eq!(evaluate_localizer(&localizer, head, &grid, &stimuli).unwrap(), trials);
        if recipe.features.is_some() {
            let sets = Dataset::render(head, &stimuli, &[&recipe]).unwrap();
            assert_eq!(sets[0].score(&model).unwrap(), trials);
        }
    }
}

#[test]
fn a_split_learner_tells_both_angles() {
    let mut recipe = recipe("features = { kind = 'ild-ipd' }", "kind = 'forest', trees = 10");
    let angles = [-40.0, 40.0].map(|l| [0.0, 60.0].map(|p| Direction::from_lateral_polar(l, p)));
    recipe.directions = Directions::List(angles.concat());
    let polar = crate::small::recipe(BROADBAND, NETWORK).learner.into();
    recipe.learner = Learning::Split { lateral: recipe.learner.into(), polar };
    let grid = recipe.directions.grid().unwrap();
    let head = &simulated_heads(1, &grid, RATE, Seed(1)).unwrap()[0];
    let model = Trainer::new(recipe.clone()).unwrap().fit(&[head], &speech()[0]).unwrap();
    let trials = evaluate(&[&model], head, &grid, &test_stimuli(&recipe)).unwrap().remove(0);
    assert_eq!(Metric::MeanError(Angle::GreatCircle).of(&trials), 0.0);
}

#[test]
fn a_head_on_another_grid_and_rate_teaches_the_same() {
    let recipe = recipe(BROADBAND, NETWORK);
    let ring = (0..90).map(|i| Direction::from_azimuth_elevation(4.0 * f64::from(i) + 1.0, 0.0));
    let other = &simulated_heads(1, &Grid::new(ring).unwrap(), 48_000, Seed(1)).unwrap()[0];
    let model = Trainer::new(recipe.clone()).unwrap().fit(&[other], &speech()[0]).unwrap();
    let trials = evaluate(&[&model], &heads(1)[0], model.grid(), &test_stimuli(&recipe)).unwrap();
    assert!(LATERAL_ERROR.of(&trials[0]) < 1.0, "{}", LATERAL_ERROR.of(&trials[0]));
}

#[test]
fn rows_of_the_similarity_are_the_heads_tested_on() {
    let (recipe, heads, [training, test]) = (recipe(BROADBAND, NETWORK), heads(3), speech());
    let heads: Vec<_> = heads.iter().collect();
    let trainer = Trainer::new(recipe.clone()).unwrap();
    let similarity = trainer.similarity(&heads, &training, &test).unwrap();
    assert_ne!(similarity.values(), similarity.values().t());

    let models = trainer.one_head_models(&heads, &training).unwrap();
    let stimuli = Stimuli::new(&test, &recipe.data.test, RATE, Seed(0).named("test")).unwrap();
    for ((row, column), &accuracy) in similarity.values().indexed_iter() {
        let localizer = Localizer::new(models[column].clone());
        let trials =
            evaluate_localizer(&localizer, heads[row], models[0].grid(), &stimuli).unwrap();
        let right = trials.iter().filter(|trial| trial.truth == trial.estimate).count();
        approx::assert_abs_diff_eq!(accuracy, right as f64 / 50.0, epsilon = 1e-12);
    }
}

#[test]
fn a_head_that_lacks_a_direction_is_named_with_its_nearest() {
    let mut recipe = recipe(BROADBAND, NETWORK);
    recipe.directions = Directions::Frontal;
    let error = Trainer::new(recipe).unwrap().fit(&[&heads(1)[0]], &speech()[0]).unwrap_err();
    let error = error.to_string();
    assert!(error.contains("simulated_01") && error.contains("the nearest is at"), "{error}");
}
