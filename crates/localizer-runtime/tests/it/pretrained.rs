//! The pretrained model on whole recordings.

use crate::simulated::{HEAD, PRETRAINED, RATE, azimuth, changed, talker, tone, voice};
use approx::assert_abs_diff_eq;
use binaural_audio::resample;
use binaural_core::{Direction, Grid, Seed, Source, Stereo};
use binaural_synth::{
    DiffuseField, mix, render, simulated_heads, simulated_robots, uncorrelated_noise, white_noise,
};

fn only_source(signal: &Stereo) -> Source {
    let sources = PRETRAINED.locate(signal).unwrap();
    assert_eq!(sources.len(), 1, "{sources:?}");
    sources[0]
}

fn at_rate(signal: &Stereo, rate: u32) -> Stereo {
    changed(signal, rate, |ear| resample(ear, signal.sample_rate(), rate).unwrap())
}

#[test]
fn it_finds_the_lateral_angle_on_a_strange_head() {
    for degrees in [-50.0, -15.0, 0.0, 35.0] {
        assert_abs_diff_eq!(
            only_source(&talker(0, degrees)).direction.lateral(),
            degrees,
            epsilon = 6.0
        );
    }
}

#[test]
fn neither_level_nor_rate_nor_blocks_matter() {
    let signal = talker(0, 30.0);
    let expected = only_source(&signal);
    for gain in [1e-9, 1e-4, 32_768.0, 2e9] {
        let scaled = changed(&signal, RATE, |ear| ear.iter().map(|x| x * gain).collect());
        assert!(only_source(&scaled).direction.angle_to(expected.direction) < 0.5, "gain {gain}");
    }
    for rate in [8000, 11_025, 22_050, 44_100, 192_000, 384_000] {
        let lateral = only_source(&at_rate(&signal, rate)).direction.lateral();
        assert!((lateral - expected.direction.lateral()).abs() < 2.0, "{lateral} at {rate} Hz");
    }
    let mut listening = PRETRAINED.listen(RATE).unwrap();
    for (left, right) in signal.left().chunks(77).zip(signal.right().chunks(77)) {
        listening.push(left, right).unwrap();
    }
    assert_eq!(listening.sources().unwrap(), [expected]);
}

#[test]
fn a_fifth_of_a_second_is_enough() {
    let excerpt = changed(&talker(0, -40.0), RATE, |ear| ear[24_000..][..9600].to_vec());
    assert_abs_diff_eq!(only_source(&excerpt).direction.lateral(), -40.0, epsilon = 6.0);
}

#[test]
fn missing_treble_widens_the_radius() {
    // The simulated voices have little treble to lose.
    let hiss = white_noise(RATE as usize, RATE, Seed(1));
    let signals =
        [-60.0, -30.0, 30.0, 60.0].map(|degrees| render(&hiss, &HEAD, azimuth(degrees)).unwrap());
    let radius = |signal: &Stereo| only_source(signal).radius90;
    let whole: f64 = signals.iter().map(radius).sum();
    let upsampled: f64 = signals.iter().map(|s| radius(&at_rate(&at_rate(s, 8000), RATE))).sum();
    assert!(upsampled > whole, "{upsampled} against {whole}");
}

#[test]
fn a_head_without_pinnae_gets_a_wide_radius_and_no_confident_elevation() {
    let grid = Grid::new([-130.0, -30.0, 20.0, 50.0, 160.0].map(azimuth)).unwrap();
    let (sound, mut inside, mut elevations) = (voice(0, 1.0), 0, 0.0);
    for robot in simulated_robots(6, &grid, RATE, Seed(1)).unwrap() {
        for &truth in grid.iter() {
            let source = only_source(&render(&sound, &robot, truth).unwrap());
            elevations += source.direction.elevation().abs();
            inside += usize::from(source.direction.angle_to(truth) <= source.radius90);
        }
    }
    assert!(inside >= 24 && elevations / 30.0 < 25.0, "{inside} of 30, {}°", elevations / 30.0);
}

#[test]
fn a_tone_is_one_source_that_may_be_in_front_or_behind() {
    for hertz in [440.0, 700.0, 1000.0] {
        let source = only_source(&render(&tone(|_| hertz, 1.0), &HEAD, azimuth(30.0)).unwrap());
        assert!(source.radius90 > 60.0, "{source:?} at {hertz} Hz");
    }
}

#[test]
fn one_silent_ear_is_an_error() {
    let mut signal = talker(0, 30.0);
    signal.ears_mut()[1].fill(0.0);
    assert!(PRETRAINED.locate(&signal).unwrap_err().to_string().contains("right ear"));
}

#[test]
fn silence_and_noise_from_nowhere_are_no_source() {
    let silence = Stereo::new(vec![0.0; 20_000], vec![0.0; 20_000], RATE).unwrap();
    let sphere = Grid::sphere(200);
    let head = simulated_heads(1, &sphere, HEAD.sample_rate(), Seed(2)).unwrap().remove(0);
    let diffuse = DiffuseField::new(&head).noise(60_000, Seed(1)).unwrap();
    for signal in [silence, uncorrelated_noise(60_000, RATE, Seed(1)).unwrap(), diffuse] {
        assert_eq!(PRETRAINED.locate(&signal).unwrap(), []);
    }
}

#[test]
fn two_talkers_are_counted_and_share_the_strength() {
    let mixture = mix(&[talker(0, 40.0), talker(1, -20.0)]).unwrap();
    let mut sources = PRETRAINED.locate(&mixture).unwrap();
    assert_eq!(sources.len(), 2, "{sources:?}");
    assert!(sources[0].strength >= sources[1].strength);
    assert_abs_diff_eq!(sources[0].strength + sources[1].strength, 1.0, epsilon = 1e-6);
    sources.sort_by(|a, b| a.direction.lateral().total_cmp(&b.direction.lateral()));
    assert_abs_diff_eq!(sources[0].direction.lateral(), -20.0, epsilon = 7.0);
    assert_abs_diff_eq!(sources[1].direction.lateral(), 40.0, epsilon = 7.0);
    for count in 1..=3 {
        assert_eq!(PRETRAINED.clone().sources(count).locate(&mixture).unwrap().len(), count);
    }
}

#[test]
fn the_front_and_a_prior_bind_the_answer_and_the_posterior() {
    let behind = talker(0, 150.0);
    let front = PRETRAINED.clone().front(true);
    assert!(front.locate(&behind).unwrap()[0].direction.is_frontal());
    assert!(front.posterior(&behind).unwrap().unwrap().most_probable().is_frontal());
    let high = PRETRAINED.clone().prior(|d: Direction| f32::from(d.elevation() > 40.0));
    assert!(high.locate(&behind).unwrap()[0].direction.elevation() > 40.0);
}
