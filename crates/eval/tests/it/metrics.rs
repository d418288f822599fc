use approx::assert_abs_diff_eq;
use binaural_core::{Direction, Grid, Seed};
use binaural_eval::{Angle, Confusion, Estimate, Metric, Trial};

fn trial(truth: (f64, f64), estimate: (f64, f64)) -> Trial {
    Trial {
        truth: Direction::from_lateral_polar(truth.0, truth.1),
        estimate: Direction::from_lateral_polar(estimate.0, estimate.1),
    }
}

#[test]
fn a_polar_error_counts_for_less_at_the_side() {
    let side = trial((60.0, 0.0), (60.0, 90.0));
    assert_eq!((side.error(Angle::Lateral), side.error(Angle::Polar)), (0.0, 90.0));
    assert_abs_diff_eq!(
        side.error(Angle::GreatCircle),
        0.75f64.acos().to_degrees(),
        epsilon = 1e-6
    );
}

#[test]
fn errors_take_the_short_way_round() {
    assert_eq!(trial((0.0, -85.0), (0.0, 265.0)).error(Angle::Polar), 10.0);
    assert_eq!(trial((5.0, 180.0), (-5.0, 180.0)).error(Angle::Azimuth), 10.0);
}

#[test]
fn a_tolerance_includes_its_edge() {
    let trials = [35.0, 40.0, 45.0, 55.0].map(|lateral| trial((35.0, 5.625), (lateral, 5.625)));
    assert_eq!(Metric::EXACT.of(&trials), 25.0);
    assert_eq!(Metric::Accuracy { angle: Angle::GreatCircle, tolerance: 5.0 }.of(&trials), 50.0);
    assert_eq!(Metric::MeanError(Angle::Lateral).of(&trials), 8.75);
    assert!(Metric::EXACT.of(&[]).is_nan());
}

#[test]
fn only_clear_reversals_are_front_back_errors() {
    let reversed = trial((20.0, 0.0), (20.0, 180.0));
    let overhead = trial((0.0, 85.0), (0.0, 120.0));
    assert_eq!(Metric::FrontBackErrors.of(&[reversed, overhead]), 50.0);
}

#[test]
fn an_interval_is_as_wide_as_the_standard_error_says() {
    let per_head: Vec<f64> = (0..100).map(f64::from).collect();
    let estimate = Estimate::over_heads(&per_head, Seed(3));
    let half_width = 1.96 * (9999.0f64 / 12.0).sqrt() / 10.0;
    let [low, high] = estimate.ci95.unwrap();
    assert_abs_diff_eq!(low, 49.5 - half_width, epsilon = 0.4);
    assert_abs_diff_eq!(high, 49.5 + half_width, epsilon = 0.4);
    assert_eq!(estimate, Estimate::over_heads(&per_head, Seed(3)));
    assert_eq!(Estimate::over_heads(&[7.0], Seed(3)).to_string(), "7.00");
}

#[test]
fn confusion_has_the_truth_in_its_rows() {
    let trials = [trial((-80.0, 0.0), (1.0, 0.0)); 2];
    let confusion = Confusion::new(&trials, Angle::Lateral, &Grid::cipic_frontal()).unwrap();
    assert_eq!(confusion.classes(), Grid::CIPIC_LATERAL);
    assert_eq!((confusion.counts()[[0, 12]], confusion.counts().sum()), (2, 2));
    let binned = Confusion::new(&trials, Angle::Lateral, &Grid::sphere(2000)).unwrap();
    assert_eq!(binned.classes().len(), 19);
    assert!(Confusion::new(&trials, Angle::GreatCircle, &Grid::sphere(9)).is_err());
}
