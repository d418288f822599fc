//! Agreement with scikit-learn. The numbers written here are from `scripts/cluster_reference.py`.

use crate::inputs::patches;
use ap_cluster::{AffinityPropagation, Preference, silhouettes};
use approx::assert_abs_diff_eq;
use ndarray::Array2;
use serde_json::{Value, json};
use std::{env, fs, path::Path};

/// Three points in these cases are exactly tied between two exemplars. scikit-learn decides by its seed,
/// and in this record each went to the later exemplar, as they do here by rule.
#[test]
#[ignore = "needs the reference values under BINLOC_DATA"]
fn the_cipic_matrix_gives_scikit_learns_clusters_in_both_precisions() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = root.join(env::var("BINLOC_DATA").unwrap()).join("reference");
    let cases = fs::read(folder.join("cipic_similarity_sklearn.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert_eq!(cases.len(), 4);
    let mut table = csv::Reader::from_path(folder.join("cipic_similarity.csv")).unwrap();
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    let double = Array2::<f64>::from_shape_fn((45, 45), |(i, k)| rows[i][k + 1].parse().unwrap());
    let single = double.mapv(|entry| entry as f32);
    for case in cases {
        let [preference, damping] =
            ["preference", "damping"].map(|key| case[key].as_f64().unwrap());
        let settings = AffinityPropagation::new().preference(preference).damping(damping);
        for found in [settings.fit(double.view()).unwrap(), settings.fit(single.view()).unwrap()] {
            assert_eq!(json!(found.exemplars), case["exemplars"], "at {preference}");
            assert_eq!(json!(found.labels), case["labels"], "at {preference}");
            assert!(found.converged);
        }
    }
}

#[test]
fn the_median_preference_gives_scikit_learns_exemplars_iterations_and_silhouettes() {
    let distance = patches(120, 3.0);
    let similarity = distance.mapv(|d| -d * d);
    let found = AffinityPropagation::new().damping(0.7).fit(similarity.view()).unwrap();
    assert_eq!(found.exemplars, [3, 48, 49, 60, 70, 82, 83]);
    assert_eq!(found.iterations, 37);
    let each = silhouettes(distance.view(), &found.labels).unwrap();
    assert_abs_diff_eq!(each[..3], [0.43055806, 0.41786329, 0.27690381][..], epsilon = 1e-8);
    let mean = found.silhouette((5.0 - distance).view()).unwrap().unwrap();
    assert_abs_diff_eq!(mean, 0.41748835, epsilon = 1e-8);
}

#[test]
fn preferences_per_point_give_scikit_learns_exemplars() {
    let preference = Preference::PerPoint((0..120).map(|n| -0.5 - f64::from(n) / 10.0).collect());
    let settings = AffinityPropagation::new().damping(0.7).preference(preference);
    let found = settings.fit(patches(120, 3.0).mapv(|d| -d * d).view()).unwrap();
    assert_eq!(found.exemplars, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 22, 25]);
    assert_eq!((found.iterations, found.preference), (25, None));
}
