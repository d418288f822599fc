//! Streams: moving, pausing and turning.

use crate::{
    kept,
    simulated::{HEAD, PRETRAINED, RATE, azimuth, changed, talker, tone, voice},
};
use binaural_core::{Orientation, Seed, Stereo};
use binaural_synth::{mix, render, render_moving, uncorrelated_noise};
use localizer_runtime::{Localizer, Tracked, Tracker};
use std::collections::BTreeSet;

type Updates = Vec<(f64, Vec<Tracked>)>;

fn track(
    localizer: &Localizer,
    signal: &Stereo,
    block: usize,
    yaw: impl Fn(f64) -> f64,
) -> Updates {
    let (mut tracker, mut updates) =
        (Tracker::new(localizer, signal.sample_rate()).unwrap(), Vec::new());
    for (index, (left, right)) in
        signal.left().chunks(block).zip(signal.right().chunks(block)).enumerate()
    {
        let time = (index * block) as f64 / f64::from(signal.sample_rate());
        tracker.set_orientation(Orientation::from_yaw(yaw(time)));
        tracker
            .push(left, right, |update| updates.push((update.time, update.sources.to_vec())))
            .unwrap();
    }
    updates
}

fn strongest(updates: &Updates) -> impl Iterator<Item = (f64, &Tracked)> {
    updates.iter().filter_map(|(time, sources)| Some((*time, sources.first()?)))
}

fn ids(updates: &Updates) -> BTreeSet<u64> {
    updates.iter().flat_map(|(_, sources)| sources).map(|tracked| tracked.id).collect()
}

#[test]
fn a_moving_talker_keeps_one_id_however_the_stream_is_cut() {
    let path = |time: f64| azimuth(30.0 * time - 45.0);
    let signal = render_moving(&voice(0, 3.0), &HEAD, path).unwrap();
    let updates = track(&PRETRAINED, &signal, 480, |_| 0.0);
    assert_eq!((updates.len(), ids(&updates)), (60, [1].into()));
    let errors: Vec<f64> = strongest(&updates)
        .map(|(time, tracked)| (tracked.source.direction.lateral() - path(time).lateral()).abs())
        .collect();
    assert!(
        errors.len() > 50 && errors.iter().sum::<f64>() < 4.0 * errors.len() as f64,
        "{errors:?}"
    );
    for block in [1, 5003, signal.len()] {
        assert_eq!(track(&PRETRAINED, &signal, block, |_| 0.0), updates);
    }
}

#[test]
fn a_talker_who_passes_an_ear_keeps_one_id() {
    for start in [45.0, -135.0] {
        let signal = render_moving(&voice(1, 3.0), &HEAD, |time| azimuth(start + 30.0 * time));
        assert_eq!(ids(&track(&PRETRAINED, &signal.unwrap(), 480, |_| 0.0)), [1].into());
    }
}

#[test]
fn a_talker_gets_its_id_back_after_another_has_spoken() {
    let after = |seconds: usize, signal: Stereo| {
        changed(&signal, RATE, |ear| [&vec![0.0; seconds * RATE as usize], ear].concat())
    };
    let turns = [talker(0, 40.0), after(3, talker(1, -30.0)), after(6, talker(0, 40.0))];
    let updates = track(&PRETRAINED, &mix(&turns).unwrap(), 1000, |_| 0.0);
    let sounding = |time: usize| updates[20 * time - 2].1.iter().map(|t| t.id).collect::<Vec<_>>();
    assert_eq!([1, 3, 4, 7].map(sounding), [vec![1], vec![], vec![2], vec![1]]);
}

#[test]
fn a_turn_holds_the_track_still_and_tells_front_from_back() {
    let yaw = |time: f64| 35.0 * (2.0 * time).sin();
    for truth in [azimuth(10.0), azimuth(170.0)] {
        let seen = |time| Orientation::from_yaw(yaw(time)).to_head(truth);
        let signal = render_moving(&voice(0, 3.0), &HEAD, seen).unwrap();
        let updates = track(&PRETRAINED, &signal, 480, yaw);
        assert_eq!(ids(&updates), [1].into());
        for (time, tracked) in strongest(&updates).filter(|&(time, _)| time > 1.5) {
            let direction = tracked.source.direction;
            assert_eq!(direction.is_frontal(), truth.is_frontal(), "at {time} s");
            assert!((direction.lateral() - 10.0).abs() < 20.0, "{direction} at {time} s");
        }
    }
}

#[test]
fn a_siren_is_one_source_for_as_long_as_it_sounds_and_noise_is_none() {
    let siren =
        render(&tone(|time| 900.0 + 300.0 * (12.0 * time).sin(), 3.0), &HEAD, azimuth(45.0));
    let noise =
        changed(&uncorrelated_noise(6 * RATE as usize, RATE, Seed(1)).unwrap(), RATE, |ear| {
            ear.iter().map(|sample| 0.01 * sample).collect()
        });
    let updates = track(&PRETRAINED, &mix(&[siren.unwrap(), noise]).unwrap(), 480, |_| 0.0);
    assert_eq!(ids(&updates), [1].into());
    assert!(updates[20..60].iter().all(|(_, sources)| sources.len() == 1));
    assert!(updates[75..].iter().all(|(_, sources)| sources.is_empty()));
}

#[test]
fn a_frame_model_follows_its_own_answer() {
    let (localizer, signal) = (kept::localizer("network"), kept::from_the_left());
    let updates = track(&localizer, &signal, 100, |_| 0.0);
    let (_, last) = strongest(&updates).last().unwrap();
    assert_eq!(
        last.source.direction.lateral().round(),
        localizer.locate(&signal).unwrap()[0].direction.lateral().round()
    );
    let error = Tracker::new(&kept::localizer("parametric"), RATE).unwrap_err();
    assert!(error.to_string().contains("takes a recording whole"), "{error}");
}

#[test]
fn a_running_tracker_does_not_allocate() {
    let signal = mix(&[talker(0, 40.0), talker(1, -20.0)]).unwrap();
    for localizer in [PRETRAINED.clone(), kept::localizer("network")] {
        // The first tracker of a process fills tables that all others share.
        track(&localizer, &signal, 4000, |_| 0.0);
        let (mut tracker, mut found) = (Tracker::new(&localizer, RATE).unwrap(), 0);
        let allocations = allocation_counter::measure(|| {
            for (index, (left, right)) in
                signal.left().chunks(9000).zip(signal.right().chunks(9000)).enumerate()
            {
                tracker.set_orientation(Orientation::from_yaw(0.1 * index as f64));
                tracker.push(left, right, |update| found += update.sources.len()).unwrap();
            }
        });
        assert!(found > 0 && allocations.count_total == 0, "{allocations:?}");
    }
}

#[test]
fn a_bad_block_is_refused_and_leaves_no_trace() {
    let mut tracker = Tracker::new(&PRETRAINED, RATE).unwrap();
    assert!(tracker.push(&[f32::NAN; 3000], &[0.0; 3000], |_| panic!()).is_err());
    assert!(tracker.push(&[0.0; 3000], &[0.0; 2999], |_| panic!()).is_err());
    let mut times = Vec::new();
    tracker.push(&[0.0; 4800], &[0.0; 4800], |update| times.push(update.time)).unwrap();
    assert_eq!(times, [0.05, 0.1]);
}
