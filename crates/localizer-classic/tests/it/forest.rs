use approx::assert_abs_diff_eq;
use binaural_core::{Classifier, Error, Examples, Learner, Progress, Seed};
use localizer_classic::{FlatForest, Forest, ForestLearner};
use ndarray::{Array2, ArrayView2, Axis, array};
use std::ops::{ControlFlow, Range};

/// The data of scripts/forest_reference.py: five overlapping classes.
fn data(rows: Range<usize>) -> (Array2<f32>, Vec<u32>) {
    let features = Array2::from_shape_fn((rows.len(), 16), |(row, column)| {
        let row = rows.start + row;
        let noise = (0.7 * ((16 * row + column) as f64).powi(2)).sin();
        (0.4 * ((row % 5 * (column + 1)) as f64).sin() + noise) as f32
    });
    (features, rows.map(|row| row as u32 % 5).collect())
}

fn fit(learner: ForestLearner, features: ArrayView2<f32>, labels: &[u32]) -> Result<Forest, Error> {
    learner.fit(Examples::new(features, labels, 5)?, None, Seed(0), &Progress::default())
}

/// Shallow, so that it has both pure and mixed leaves.
fn small_forest() -> Forest {
    let (features, labels) = data(0..60);
    let learner = ForestLearner { trees: 3, max_depth: 4, ..Default::default() };
    fit(learner, features.view(), &labels).unwrap()
}

#[test]
fn accuracy_and_confidence_are_within_a_point_of_scikit_learns() {
    let ((features, labels), (unseen, truth)) = (data(0..2000), data(2000..8000));
    let forest = fit(ForestLearner::default(), features.view(), &labels).unwrap();
    let (mut accuracy, mut confidence) = (0.0, 0.0);
    for (row, label) in forest.probabilities(unseen.view()).unwrap().outer_iter().zip(truth) {
        accuracy += f32::from(row.iter().all(|&other| other <= row[label as usize])) / 6000.0;
        confidence += row[label as usize] / 6000.0;
    }
    assert_abs_diff_eq!(accuracy, 0.9772, epsilon = 0.01);
    assert_abs_diff_eq!(confidence, 0.7896, epsilon = 0.01);
}

#[test]
fn probabilities_sum_to_one_and_are_the_same_in_any_batch() {
    let (forest, (features, _)) = (small_forest(), data(0..700));
    let whole = forest.probabilities(features.view()).unwrap();
    for (row, expected) in features.outer_iter().zip(whole.outer_iter()) {
        assert_eq!(forest.probabilities(row.insert_axis(Axis(0))).unwrap().row(0), expected);
        assert_abs_diff_eq!(expected.sum(), 1.0, epsilon = 1e-6);
    }
}

#[test]
fn threads_do_not_change_the_forest() {
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(small_forest)
    });
    assert_eq!(one, three);
}

#[test]
fn neighbouring_and_extreme_floats_are_told_apart_among_constant_features() {
    let values = [f32::MIN, 1f32.next_up(), 1f32.next_up().next_up(), 3e38, f32::MAX];
    let features = Array2::from_shape_fn((200, 9), |(row, column)| match column {
        4 => values[row % 5],
        _ => 7.0,
    });
    let labels: Vec<u32> = (0..200).map(|row| row % 5).collect();
    let forest = fit(ForestLearner::default(), features.view(), &labels).unwrap();
    let probabilities = forest.probabilities(features.view()).unwrap();
    assert!((0..5).all(|row| probabilities[[row, row]] == 1.0));
}

#[test]
fn rows_that_cannot_be_told_apart_share_their_probability() {
    let labels: Vec<u32> = (0..100).map(|row| u32::from(row < 25)).collect();
    let forest = fit(ForestLearner::default(), Array2::zeros((100, 2)).view(), &labels).unwrap();
    let probabilities = forest.probabilities(array![[1.0, -1.0]].view()).unwrap();
    assert_abs_diff_eq!(probabilities[[0, 1]], 0.25, epsilon = 0.02);
}

#[test]
fn bad_settings_and_features_are_refused() {
    let (features, labels) = data(0..10);
    let default = ForestLearner::default();
    for (name, learner) in [
        ("trees", ForestLearner { trees: usize::MAX, ..default }),
        ("max_depth", ForestLearner { max_depth: 0, ..default }),
        ("min_leaf", ForestLearner { min_leaf: 0, ..default }),
        ("features_per_split", ForestLearner { features_per_split: Some(17), ..default }),
    ] {
        assert!(fit(learner, features.view(), &labels).unwrap_err().to_string().contains(name));
    }
    assert!(fit(default, data(0..0).0.view(), &[]).is_err());
    assert!(small_forest().probabilities(Array2::zeros((1, 15)).view()).is_err());
    assert!(small_forest().probabilities(Array2::from_elem((1, 16), f32::NAN).view()).is_err());
}

#[test]
fn progress_cancels() {
    let (features, labels) = data(0..10);
    let examples = Examples::new(features.view(), &labels, 5).unwrap();
    let cancel = Progress::new(|_| ControlFlow::Break(()));
    let outcome = ForestLearner::default().fit(examples, None, Seed(0), &cancel);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn flat_numbers_give_the_forest_back() {
    assert_eq!(Forest::from_flat(small_forest().to_flat()).unwrap(), small_forest());
}

#[test]
fn a_truncated_or_cyclic_forest_is_refused() {
    let flat = small_forest().to_flat();
    for length in 0..flat.integers.len() {
        let integers = flat.integers[..length].to_vec();
        assert!(Forest::from_flat(FlatForest { integers, ..flat.clone() }).is_err());
    }
    let stump = |child| FlatForest {
        integers: vec![1, 2, 1, 1, 0, 0, 0, 1 << 31, child],
        floats: vec![0.5],
    };
    assert!(Forest::from_flat(stump((1 << 31) + 1)).is_ok());
    assert!(Forest::from_flat(stump(0)).is_err());
}

#[test]
fn a_forest_with_any_bit_flipped_is_refused_or_gives_probabilities() {
    let flat = small_forest().to_flat();
    for (position, bit) in
        (0..flat.integers.len() + flat.floats.len()).flat_map(|p| (0..32).map(move |b| (p, 1 << b)))
    {
        let mut damaged = flat.clone();
        match position.checked_sub(flat.integers.len()) {
            None => damaged.integers[position] ^= bit,
            Some(i) => damaged.floats[i] = f32::from_bits(flat.floats[i].to_bits() ^ bit),
        }
        if let Ok(forest) = Forest::from_flat(damaged) {
            let features =
                Array2::from_shape_fn((8, forest.dimension()), |(r, c)| ((r * c) as f32).sin());
            let sums = forest.probabilities(features.view()).unwrap().sum_axis(Axis(1));
            assert!(sums.iter().all(|sum| (sum - 1.0).abs() < 2e-3));
        }
    }
}
