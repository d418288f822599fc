use approx::assert_abs_diff_eq;
use binaural_core::{Direction, Grid, Head, Posterior, Seed, Stereo};
use localizer_classic::{
    Parametric,
    ParametricMethod::{self, GccPhat, Pang, Raspaud},
    ParametricSettings,
};
use ndarray::{Array2, Array3};
use rand::RngExt;
use std::f64::consts::PI;

const RATE: u32 = 16_000;
const METHODS: [ParametricMethod; 3] = [GccPhat, Raspaud, Pang];

/// A head that obeys the model at every frequency, with a level difference of `alpha` sin θ.
fn head(grid: &Grid, alpha: f64, beta: f64) -> Head {
    let responses = Array3::from_shape_fn((grid.len(), 2, 64), |(direction, ear, tap)| {
        let lateral = grid[direction].lateral().to_radians() * [1.0, -1.0][ear];
        let delay = beta * 0.07 / 344.0 * (lateral + lateral.sin()) * f64::from(RATE);
        let time = PI * (tap as f64 - 32.0 + delay / 2.0) + 1e-9;
        let pulse = time.sin() / time * (-(time / 30.0).powi(2)).exp();
        (10f64.powf(alpha * lateral.sin() / 40.0) * pulse) as f32
    });
    Head::new("model", RATE, grid.clone(), responses).unwrap()
}

fn noise_from(head: &Head, measurement: usize) -> Stereo {
    let mut rng = Seed(0).rng();
    let noise: Vec<f32> = (0..2000).map(|_| rng.random_range(-1.0..1.0)).collect();
    let [left, right] = head.response(measurement).map(|taps| {
        let sample = |past: &[f32]| past.iter().rev().zip(taps).map(|(x, h)| x * h).sum();
        noise.windows(taps.len()).map(sample).collect()
    });
    Stereo::new(left, right, RATE).unwrap()
}

fn fit(method: ParametricMethod, heads: &[Head]) -> Parametric {
    ParametricSettings::new(method).fit(heads, &Grid::cipic_horizon(), RATE).unwrap()
}

fn answer(model: &Parametric, grid: &Grid, signal: &Stereo) -> Direction {
    Posterior::new(grid.clone(), model.weights(signal).unwrap()).unwrap().most_probable()
}

#[test]
fn each_method_finds_every_direction_on_a_head_that_obeys_it() {
    let grid = Grid::cipic_horizon();
    for (method, beta) in [(GccPhat, 1.0), (Raspaud, 1.3), (Pang, 1.3)] {
        let heads = [head(&grid, 10.0, beta)];
        let model = fit(method, &heads);
        for (measurement, &truth) in grid.iter().enumerate() {
            assert_eq!(answer(&model, &grid, &noise_from(&heads[0], measurement)), truth);
        }
    }
}

#[test]
fn on_a_larger_grid_the_answer_is_on_the_frontal_horizon() {
    let (grid, horizon) = (Grid::cipic_frontal(), Grid::cipic_horizon());
    let model = ParametricSettings::new(GccPhat).fit(&[], &grid, RATE).unwrap();
    assert_eq!(answer(&model, &grid, &noise_from(&head(&horizon, 0.0, 1.0), 18)), horizon[18]);
}

#[test]
fn raspaud_averages_heads_and_pang_pools_their_measurements() {
    let horizon = |angles: &[f64]| {
        Grid::new(angles.iter().map(|&angle| Direction::from_lateral_polar(angle, 0.0))).unwrap()
    };
    let grid = horizon(&[-30.0, 30.0]);
    let heads = [head(&grid, 6.0, 1.0), head(&horizon(&[-44.0, 44.0]), 12.0, 1.4)];
    let at_1_khz = |method| {
        let coefficients =
            ParametricSettings::new(method).fit(&heads, &grid, RATE).unwrap().coefficients();
        [coefficients[[0, 31]], coefficients[[1, 31]]]
    };
    assert_abs_diff_eq!(at_1_khz(Raspaud)[..], [9.0, 1.2], epsilon = 0.01);
    // Each head weighs sin² θ for α, and (θ + sin θ)² for β.
    assert_abs_diff_eq!(at_1_khz(Pang)[..], [9.952, 1.268], epsilon = 0.01);
}

#[test]
fn blocks_give_the_weights_of_the_whole() {
    let heads = [head(&Grid::cipic_horizon(), 10.0, 1.0)];
    let signal = noise_from(&heads[0], 5);
    for model in METHODS.map(|method| fit(method, &heads)) {
        let mut stream = model.stream();
        stream.push(signal.right(), signal.left()).unwrap();
        stream.reset();
        for (left, right) in signal.left().chunks(77).zip(signal.right().chunks(77)) {
            stream.push(left, right).unwrap();
            stream.weights();
        }
        assert_eq!(stream.weights(), model.weights(&signal).unwrap());
    }
}

#[test]
fn silence_has_no_weight_but_identical_ears_are_straight_ahead() {
    let grid = Grid::cipic_horizon();
    let heads = [head(&grid, 10.0, 1.0)];
    let sound = noise_from(&heads[0], 12).left().to_vec();
    let both = |ear: &[f32]| Stereo::new(ear.to_vec(), ear.to_vec(), RATE).unwrap();
    for model in METHODS.map(|method| fit(method, &heads)) {
        assert_eq!(model.weights(&both(&[0.0; 2000])).unwrap(), [0.0; 25]);
        assert_eq!(model.weights(&both(&sound[..10])).unwrap(), [0.0; 25]);
        assert_eq!(answer(&model, &grid, &both(&sound)), Direction::AHEAD);
    }
}

#[test]
fn coefficients_give_the_model_back_unless_damaged() {
    let grid = Grid::cipic_horizon();
    for method in METHODS {
        let model = fit(method, &[head(&grid, 10.0, 1.0)]);
        let settings = ParametricSettings::new(method);
        let load = |values: Array2<f32>| {
            Parametric::from_coefficients(&settings, &grid, RATE, values.view())
        };
        assert_eq!(load(model.coefficients()).unwrap(), model);
        assert!(load(model.coefficients() * f32::NAN).is_err());
        assert!(load(Array2::ones((2, 3))).is_err());
        let signal = noise_from(&head(&grid, 10.0, 1.0), 3);
        let weights = load(model.coefficients() * 0.0).unwrap().weights(&signal).unwrap();
        assert!(weights.iter().all(|weight| weight.is_finite()));
    }
}

#[test]
fn unusable_heads_are_refused_with_the_cause() {
    let (horizon, median) = (Grid::cipic_horizon(), Grid::cipic_sagittal(0.0));
    let refusal = |heads: &[Head], grid, rate| {
        ParametricSettings::new(Pang).fit(heads, grid, rate).unwrap_err().to_string()
    };
    let heads = [head(&median, 10.0, 1.0)];
    assert!(refusal(&[], &horizon, RATE).contains("at least one"));
    assert!(refusal(&heads, &horizon, 44_100).contains("sample rate of model"));
    assert!(refusal(&heads, &horizon, RATE).contains("the nearest at"));
    assert!(refusal(&heads, &median, RATE).contains("median plane"));
}
