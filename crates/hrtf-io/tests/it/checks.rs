use crate::{files::assert_refused, toy::*};
use binaural_audio::Resample;
use binaural_core::{Direction, Grid, Head, Orientation};
use hrtf_io::{Finding, Reader, Reversed, check, ensure_usable, fix_reversed, same_head_groups};
use ndarray::s;

fn findings(head: Head) -> Vec<Finding> {
    check(&[head]).remove(0)
}

fn grids() -> [Grid; 3] {
    [Grid::sphere(120), Grid::cipic_horizon(), Grid::new([at(30.0, 0.0)]).unwrap()]
}

fn turned(grid: &Grid, yaw: f64, roll: f64) -> Head {
    head(grid, 28.0, |d| Orientation::from_yaw_pitch_roll(yaw, 0.0, roll).to_head(d))
}

#[test]
fn the_ears_are_judged_on_any_grid() {
    for grid in grids() {
        assert_eq!(findings(turned(&grid, 0.0, 0.0)), []);
        assert_eq!(findings(head(&grid, 28.0, Direction::mirrored)), [Finding::Reversed]);
        assert_eq!(findings(head(&grid, 0.0, |d| d)), [Finding::NoDelay]);
        assert_eq!(
            findings(head(&grid, 0.0, Direction::mirrored)),
            [Finding::Reversed, Finding::NoDelay]
        );
        assert_eq!(findings(head(&grid, 50.0, |d| d)), [Finding::LongDelay]);
        assert_eq!(findings(head(&grid, -28.0, |d| d)), [Finding::CuesDisagree]);
    }
}

#[test]
fn a_turn_is_measured() {
    let [sphere, horizon, _] = grids();
    assert_eq!(findings(turned(&sphere, 10.0, 0.0)), []);
    for (grid, turn) in [(&sphere, [25.0, 0.0]), (&sphere, [0.0, -30.0]), (&horizon, [-20.0, 0.0])]
    {
        let found = findings(turned(grid, turn[0], turn[1]));
        let [Finding::Turned { yaw, roll }] = found[..] else { panic!("{found:?}") };
        assert!((yaw - turn[0]).hypot(roll - turn[1]) < 1.5, "{found:?}");
    }
    let sideways = turned(&sphere, 90.0, 0.0).with_name("input");
    let found = findings(sideways.clone());
    let [Finding::Turned { yaw, roll }] = found[..] else { panic!("{found:?}") };
    assert!((yaw.abs() - 90.0).hypot(roll) < 1.5, "{found:?}");
    assert_refused(ensure_usable(&[turned(&sphere, 25.0, 0.0), sideways]), "face forward");
}

#[test]
fn an_ear_that_is_always_late_is_noticed() {
    let head = turned(&Grid::sphere(120), 0.0, 0.0);
    let mut responses = head.responses().to_owned();
    responses.slice_mut(s![.., 1, 12..]).assign(&head.responses().slice(s![.., 1, ..-12]));
    let found = findings(head.with_responses(RATE, responses).unwrap());
    let [Finding::Skewed(milliseconds)] = found[..] else { panic!("{found:?}") };
    assert!((milliseconds - 12e3 / f64::from(RATE)).abs() < 0.02, "{found:?}");
}

#[test]
fn directions_that_are_not_the_responses_own_are_refused() {
    let truth = Grid::sphere(120);
    let in_radians =
        |m: usize| at(truth[m].azimuth().to_radians(), truth[m].elevation().to_radians());
    let shuffled = |m: usize| truth[m * m % 113];
    for stated in [Grid::new((0..120).map(in_radians)), Grid::new((0..120).map(shuffled))] {
        let head = Head::new("input", RATE, stated.unwrap(), good_head().responses().to_owned());
        assert_refused(ensure_usable(&[head.unwrap()]), "do not fit its responses");
    }
}

#[test]
fn a_head_that_faced_backwards_is_turned_round() {
    let backwards = turned(&Grid::sphere(120), 180.0, 0.0);
    assert_eq!(findings(backwards.clone()), [Finding::Reversed, Finding::Backwards]);
    assert_eq!(findings(fix_reversed(backwards)), []);
}

#[test]
fn a_reversed_head_is_refused_or_corrected_on_loading() {
    let folder = tempfile::tempdir().unwrap();
    let path = [folder.path().join("input.sofa")];
    hrtf_io::write_sofa(&path[0], &head(&Grid::sphere(120), 28.0, Direction::mirrored)).unwrap();
    assert_refused(Reader::new().load(&path), "--fix-reversed");
    let corrected = Reader::new().reversed(Reversed::Correct).load(&path).unwrap();
    assert_eq!(corrected[0].responses(), good_head().responses());
    assert_eq!(fix_reversed(good_head()), good_head());
}

#[test]
fn bad_responses_are_counted_and_refused() {
    let mut responses = good_head().responses().to_owned();
    responses[[3, 1, 7]] = f32::NAN;
    responses.slice_mut(s![5..7, 0, ..]).fill(0.0);
    let head = good_head().with_name("input").with_responses(RATE, responses).unwrap();
    assert_eq!(findings(head.clone()), [Finding::NonFinite(1), Finding::Silent(2)]);
    assert_refused(ensure_usable(&[good_head(), head]), "non-finite");
}

#[test]
fn copies_are_grouped_and_similar_models_are_not() {
    let sized = |delay| head(&Grid::sphere(120), delay, |d| d);
    let louder = good_head().with_responses(RATE, &good_head().responses() * 3.0).unwrap();
    let heads =
        [sized(27.5), good_head(), louder, sized(28.5), good_head().resampled(48_000).unwrap()];
    assert_eq!(same_head_groups(&heads), [0, 1, 1, 3, 1]);
    assert_eq!(check(&heads)[4], [Finding::CopyOf("toy".into())]);

    let population = [24.0, 26.0, 28.0, 30.0, 32.0].map(|delay| sized(delay).with_path("toy.sofa"));
    assert_eq!(same_head_groups(&population), [0, 1, 2, 3, 4]);
}
