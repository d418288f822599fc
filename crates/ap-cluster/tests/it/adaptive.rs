use crate::inputs::{line, lopsided, patches};
use ap_cluster::{AdaptiveAffinityPropagation, AdaptiveClustering, Error};

fn counts(found: &AdaptiveClustering) -> Vec<usize> {
    found.candidates.iter().map(|candidate| candidate.clustering.exemplars.len()).collect()
}

#[test]
fn it_finds_well_separated_patches() {
    let similarity = patches(100, 6.0).mapv(|d| -d as f32);
    let found = AdaptiveAffinityPropagation::new().fit(similarity.view()).unwrap();
    let labels = &found.best.clustering.labels;
    assert_eq!(found.best.clustering.exemplars.len(), 4);
    assert!((4..100).all(|point| labels[point] == labels[point - 4]));
    assert!(found.complete);
}

#[test]
fn it_reports_each_count_and_chooses_the_best_without_a_small_cluster() {
    let similarity = lopsided();
    let found = AdaptiveAffinityPropagation::new().fit(similarity.view()).unwrap();
    let counts = counts(&found);
    assert!(counts.is_sorted_by(|a, b| a < b) && counts.len() >= 8 && counts[0] == 2, "{counts:?}");
    assert!(found.best.smallest_cluster >= 3);
    for candidate in &found.candidates {
        let silhouette = candidate.clustering.silhouette(similarity.view());
        assert_eq!(silhouette, Ok(Some(candidate.silhouette)));
        assert!(candidate.smallest_cluster < 3 || candidate.silhouette <= found.best.silhouette);
    }
}

#[test]
fn shifting_the_similarities_changes_nothing() {
    let fit =
        |shift: f64| AdaptiveAffinityPropagation::new().fit((lopsided() + shift).view()).unwrap();
    let (positive, negative) = (fit(0.0), fit(-1.0));
    assert_eq!(counts(&positive), counts(&negative));
    assert_eq!(positive.best.clustering.labels, negative.best.clustering.labels);
}

#[test]
fn it_says_when_it_found_nothing_or_stopped_early() {
    let settings = AdaptiveAffinityPropagation::new;
    for points in [&[0.0, 1.0, 5.0, 7.0][..], &[1.0; 8], &[1.0]] {
        let found = settings().fit(line(points).view());
        assert_eq!(found, Err(Error::NoCandidate { min_cluster_size: 3 }));
    }
    let early = settings().min_cluster_size(1).max_iterations(200).fit(lopsided().view()).unwrap();
    assert!(!early.complete);
}
