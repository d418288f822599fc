use crate::measure::*;
use approx::{assert_abs_diff_eq, assert_relative_eq};
use binaural_core::{Direction, Grid, Head, Orientation, Seed};
use binaural_synth::{DiffuseField, Room};

fn room() -> Room {
    Room {
        size: [7.0, 5.5, 3.0],
        listener: [3.1, 2.3, 1.2],
        orientation: Orientation::IDENTITY,
        rt60: 0.6,
        treble_ratio: 1.0,
        seed: Seed(1),
    }
}

/// A direction on the horizon that `head` measured.
fn level_direction(head: &Head) -> Direction {
    head.directions()[head.directions().len() / 2]
}

/// The time to fall by 60 dB around one frequency, from the fall between two stretches 0.15 s apart.
fn reverberation_time(response: &[f32], hertz: f64) -> f64 {
    let band = |start: usize| {
        let taper = |(n, x): (usize, &f32)| x * (n as f32 / 1600.0 * std::f32::consts::PI).sin();
        let stretch: Vec<f32> = response[start..][..1600].iter().enumerate().map(taper).collect();
        let bins = (-35..=35).map(|step| (hertz + 10.0 * f64::from(step)) / f64::from(RATE));
        bins.map(|frequency| spectrum(&stretch, frequency).norm_sqr()).sum::<f64>()
    };
    0.15 * 60.0 / decibels(band(1200) / band(3600))
}

#[test]
fn bass_and_treble_decay_at_their_own_rates() {
    let head = microphones(10);
    let room = Room { treble_ratio: 0.5, ..room() };
    let response = room.response(&DiffuseField::new(&head), level_direction(&head), 1.5).unwrap();
    assert_relative_eq!(reverberation_time(response.left(), 600.0), 0.6, max_relative = 0.12);
    assert_relative_eq!(reverberation_time(response.left(), 7600.0), 0.31, max_relative = 0.12);
}

#[test]
fn the_direct_to_reverberant_ratio_follows_the_critical_distance() {
    let head = microphones(0);
    let critical = 0.057 * (7.0 * 5.5 * 3.0 / 0.6f64).sqrt();
    for distance in [0.4, 0.8, 2.0] {
        let response = room().response(&DiffuseField::new(&head), level_direction(&head), distance);
        let response = response.unwrap();
        assert_abs_diff_eq!(response.left()[0], 1.0, epsilon = 1e-5);
        let ratio = -decibels(energy(&response.left()[1..]));
        assert_abs_diff_eq!(ratio, decibels((critical / distance).powi(2)), epsilon = 2.0);
    }
}

#[test]
fn the_first_reflection_comes_from_the_nearest_wall_on_time() {
    // The head faces along y, so the wall at x = 0, half a metre away, is on its left.
    let head = head_on(&Grid::new([0.0, 45.0, -45.0].map(|azimuth| at(azimuth, 0.0))).unwrap());
    let orientation = Orientation::from_yaw(90.0);
    let room = Room { size: [9.0; 3], listener: [0.5, 4.0, 4.5], orientation, ..room() };
    assert_abs_diff_eq!(room.reach(at(90.0, 0.0)), 0.5, epsilon = 1e-9);
    let response = room.response(&DiffuseField::new(&head), at(0.0, 0.0), 1.0).unwrap();
    // The image is √2 m away: 19 samples later, 3 dB weaker, and less by what the wall absorbs.
    let (direct, reflected) = (head.response(0), head.response(1));
    let gain = (-6.908f32 / 0.6 * 6.0 / 343.0).exp() / 2f32.sqrt();
    for ear in 0..2 {
        for n in 19..head.taps() {
            let expected = direct[ear][n] + gain * reflected[ear][n - 19];
            assert_abs_diff_eq!(response.ears()[ear][n], expected, epsilon = 1e-4);
        }
    }
}

#[test]
fn random_rooms_hold_a_source_a_metre_away_anywhere() {
    let head = head_on(&Grid::sphere(20));
    let field = DiffuseField::new(&head);
    for (index, &direction) in head.directions().iter().enumerate() {
        let respond = || Room::random(Seed(7).nth(index)).response(&field, direction, 1.0).unwrap();
        assert_eq!(respond(), respond());
    }
}

#[test]
fn impossible_rooms_are_refused() {
    let head = microphones(1);
    let (field, direction) = (DiffuseField::new(&head), level_direction(&head));
    let refusal =
        |room: Room, metres| room.response(&field, direction, metres).unwrap_err().to_string();
    assert!(refusal(room(), 30.0).starts_with("distance of the source"));
    assert!(refusal(room(), 0.0).starts_with("distance of the source"));
    assert!(refusal(Room { rt60: f64::NAN, ..room() }, 1.0).starts_with("rt60"));
    assert!(refusal(Room { size: [7.0, 0.0, 3.0], ..room() }, 1.0).starts_with("side"));
    assert!(refusal(Room { listener: [8.0, 1.0, 1.0], ..room() }, 1.0).starts_with("position"));
}
