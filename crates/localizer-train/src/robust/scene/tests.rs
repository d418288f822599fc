//! The shortcut against rendered audio.

use super::*;
use binaural_core::{Grid, Seed};
use binaural_features::spatial::{Analyzer, CUES, Selection};
use binaural_synth::{add_noise, render, simulated_heads, simulated_speech, white_noise};

const RATE: u32 = 48_000;

/// For each of several directions, the summaries of three seconds of white noise by the shortcut and
/// from rendered audio, with the microphones' noise `snr` decibels down.
fn both_ways(snr: f32) -> Vec<[Summary; 2]> {
    let head = simulated_heads(1, &Grid::sphere(300), RATE, Seed(1)).unwrap().remove(0);
    let (atlas, dice) = (Atlas::new(&head), &mut Dice::new(Seed(1)));
    let sources = Sources::new(&simulated_speech(1, 1, RATE, Seed(1)).unwrap()).unwrap();
    let plain =
        Augmentation { equalisation: 0.0, mismatch: 0.0, ..Augmentation::default().of_one_head() };
    let ears = Ears::draw(&atlas, &plain, dice);
    let mut surroundings = Surroundings::anechoic(&ears.colour);
    surroundings.add_noise(&[0.0; BANDS], (snr * DECIBEL).exp(), 0.0);
    let scene = Scene {
        atlas: &atlas,
        ears,
        exposures: surroundings.expose(sources.noise(280, dice), &sources, dice),
        noise_gains: [[0.0; BANDS]; 2],
        noise_coherence: [0.0; BANDS],
        noise_follows_ears: false,
        graininess: [0.0; 2],
        reflections: 0,
        wander: 0.0,
        intruder: None,
        sampled: [1.0; BANDS],
        has_source: true,
        is_tonal: false,
    };
    let pair = |index| {
        let cell = scene.draw_cell(dice);
        let (shortcut, direction) = scene.summary(cell, atlas.at(cell), false, dice);
        let source = white_noise(3 * RATE as usize, RATE, Seed(2).nth(index));
        let mut audio = render(&source, &head, direction.unwrap()).unwrap();
        add_noise(&mut audio, snr.into(), Seed(3).nth(index)).unwrap();
        let mut analyzer = Analyzer::new(RATE).unwrap();
        let mut pool = analyzer.pool();
        analyzer.push(audio.left(), audio.right(), &mut |frame| pool.add(frame, Selection::ALL));
        [shortcut, pool.summary().unwrap()]
    };
    (0..12).map(pair).collect()
}

#[test]
fn the_shortcut_gives_the_cues_of_rendered_audio() {
    for snr in [60.0, 15.0] {
        let pairs = both_ways(snr);
        let cues = |summary: &Summary| {
            let mut row = [0.0; CUES];
            summary.cues(&mut row);
            row
        };
        let distance = |a: &Summary, b: &Summary| -> f32 {
            cues(a).iter().zip(cues(b)).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        };
        for [shortcut, rendered] in &pairs {
            let delays = [shortcut, rendered].map(|summary| summary.peak().delay);
            assert!((delays[0] - delays[1]).abs() < 8e-6, "{delays:?} at {snr} dB");
        }
        // The two ways differ far less than two directions do.
        let same: f32 = pairs.iter().map(|[a, b]| distance(a, b)).sum();
        let others = pairs.iter().zip(pairs.iter().cycle().skip(1));
        let other: f32 = others.map(|([a, _], [_, b])| distance(a, b)).sum();
        assert!(same < 0.33 * other, "{same} against {other} at {snr} dB");
    }
}
