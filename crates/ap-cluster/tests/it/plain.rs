use crate::inputs::{line, lopsided};
use ap_cluster::{AffinityPropagation, Error, Preference, silhouettes};
use ndarray::{Array2, array};

#[test]
fn the_medians_are_with_and_without_the_diagonal() {
    let similarity = array![[9.0, 1.0, 2.0], [3.0, 9.0, 4.0], [5.0, 6.0, 9.0]];
    let used = |preference: Preference| {
        AffinityPropagation::new().preference(preference).fit(similarity.view()).unwrap().preference
    };
    assert_eq!(used(Preference::Median), Some(5.0));
    assert_eq!(used(Preference::OffDiagonalMedian), Some(3.5));
}

#[test]
fn a_transposed_view_is_the_transposed_matrix() {
    let (similarity, settings) = (lopsided(), AffinityPropagation::new());
    let transposed = settings.fit(similarity.t()).unwrap();
    assert_eq!(transposed, settings.fit(similarity.t().as_standard_layout().view()).unwrap());
    assert_ne!(transposed.labels, settings.fit(similarity.view()).unwrap().labels);
}

#[test]
fn every_number_of_clusters_can_be_asked_for() {
    let similarity = lopsided();
    for count in 1..=45 {
        let found = AffinityPropagation::new().clusters(count).fit(similarity.view()).unwrap();
        assert_eq!(found.exemplars.len(), count);
        assert!(found.exemplars.iter().enumerate().all(|(label, &k)| found.labels[k] == label));
        assert!(found.preference.is_some() || ![1, 2, 5, 8].contains(&count), "{count}");
    }
}

#[test]
fn a_number_that_no_preference_gives_is_reached_by_dropping_exemplars() {
    let found =
        AffinityPropagation::new().clusters(3).fit(Array2::<f32>::ones((5, 5)).view()).unwrap();
    assert_eq!((found.exemplars.len(), found.preference), (3, None));
}

#[test]
fn duplicate_points_settle() {
    let similarity = line(&[0.0, 0.0, 0.0, 5.0, 5.0, 9.0, 9.0]);
    let settings = AffinityPropagation::new().preference(-1.0);
    let single = similarity.mapv(|entry| entry as f32);
    for found in [settings.fit(similarity.view()).unwrap(), settings.fit(single.view()).unwrap()] {
        assert_eq!(found.labels, [0, 0, 0, 1, 1, 2, 2]);
        assert_eq!(found.members(1).collect::<Vec<_>>(), [3, 4]);
        assert!(found.converged);
    }
}

#[test]
fn points_that_are_all_alike_follow_the_preference() {
    let fit = |n, preference: f64| {
        AffinityPropagation::new()
            .preference(preference)
            .fit(Array2::<f64>::zeros((n, n)).view())
            .unwrap()
    };
    assert_eq!(fit(3, 0.0).labels, [0, 0, 0]);
    assert_eq!(fit(3, 1.0).labels, [0, 1, 2]);
    assert_eq!(fit(1, -1.0).exemplars, [0]);
    assert_eq!(fit(1, 0.0).silhouette(array![[0.0]].view()), Ok(None));
}

#[test]
fn without_convergence_the_last_clusters_are_returned() {
    let found = AffinityPropagation::new().max_iterations(1).fit(lopsided().view()).unwrap();
    assert_eq!((found.converged, found.iterations, found.labels.len()), (false, 1, 45));
    assert!(!found.exemplars.is_empty());
}

#[test]
fn bad_input_is_named() {
    let (settings, good) = (AffinityPropagation::new, line(&[0.0, 1.0, 3.0]));
    let shape = settings().fit(Array2::<f32>::zeros((2, 3)).view());
    assert_eq!(shape, Err(Error::Shape { rows: 2, columns: 3 }));
    assert!(settings().fit(Array2::<f32>::zeros((0, 0)).view()).is_err());
    let nan = settings().fit(array![[0.0, f64::NAN], [1.0, 0.0]].view()).unwrap_err();
    assert_eq!(
        nan.to_string(),
        "entry [0, 1]: expected a number between -1e30 and 1e30, found NaN"
    );
    for (name, settings) in [
        ("damping", settings().damping(1.0)),
        ("preference", settings().preference(f64::NAN)),
        ("preferences", settings().preference(vec![0.0; 2])),
        ("clusters", settings().clusters(4)),
        ("max_iterations", settings().max_iterations(0)),
    ] {
        assert!(
            matches!(settings.fit(good.view()), Err(Error::Parameter { what, .. }) if what == name)
        );
    }
    assert!(silhouettes(good.view(), &[0, 0, 1]).is_err());
    assert!(silhouettes((-&good).view(), &[0, 1]).is_err());
    assert!(silhouettes((-&good).view(), &[7, 7, 7]).is_err());
    assert_eq!(silhouettes((-good).view(), &[7, 7, 2]), Ok(vec![2.0 / 3.0, 0.5, 0.0]));
}
