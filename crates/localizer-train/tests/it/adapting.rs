//! Fitting the pretrained model to one head.

use binaural_core::{Direction, Grid, Head, Seed, Stereo};
use binaural_synth::{render, simulated_heads, simulated_speech};
use localizer_runtime::{Localizer, Model};
use localizer_train::adapt_to_clips;

const RATE: u32 = 44_100;

fn azimuth(degrees: f64) -> Direction {
    Direction::from_azimuth_elevation(degrees, 0.0)
}

fn head() -> Head {
    let horizon = Grid::new((0..72).map(|step| azimuth(5.0 * f64::from(step)))).unwrap();
    simulated_heads(1, &horizon, RATE, Seed(1)).unwrap().remove(0)
}

/// Recordings by a head that faces 5° further to the left than their labels assume.
fn clips(head: &Head, azimuths: &[f64]) -> Vec<(Stereo, Direction)> {
    let voice = simulated_speech(1, 1, RATE, Seed(1)).unwrap().remove(0).sound;
    let clip = |&label: &f64| (render(&voice, head, azimuth(label - 5.0)).unwrap(), azimuth(label));
    azimuths.iter().map(clip).collect()
}

fn lateral_error(model: Model, clips: &[(Stereo, Direction)]) -> f64 {
    let localizer = Localizer::new(model).front(true);
    let heard = |clip| localizer.locate(clip).unwrap()[0].direction.lateral();
    clips.iter().map(|(clip, truth)| (heard(clip) - truth.lateral()).abs()).sum::<f64>()
        / clips.len() as f64
}

#[test]
fn five_clips_take_out_a_turn() {
    let (model, head) = (Model::pretrained().unwrap(), head());
    let adapted = adapt_to_clips(&model, &clips(&head, &[-60.0, -30.0, 0.0, 30.0, 60.0])).unwrap();
    let others = clips(&head, &[-45.0, -15.0, 10.0, 45.0]);
    let [before, after] = [model, adapted].map(|model| lateral_error(model, &others));
    assert!(after < 0.5 * before, "{before}° became {after}°");
}

#[test]
fn labels_with_left_and_right_confused_are_refused() {
    let mut mirrored = clips(&head(), &[0.0, 45.0]);
    mirrored[1].1 = azimuth(-45.0);
    let error = adapt_to_clips(&Model::pretrained().unwrap(), &mirrored).unwrap_err().to_string();
    assert!(error.contains("clip 2") && error.contains("positive is left"), "{error}");
}

#[test]
fn labels_in_radians_or_mirrored_near_the_front_are_refused() {
    for factor in [1f64.to_radians(), -1.0] {
        let mut clips = clips(&head(), &[-10.0, -5.0, 5.0, 15.0, 20.0]);
        clips.iter_mut().for_each(|(_, label)| *label = azimuth(factor * (label.azimuth() - 5.0)));
        let error = adapt_to_clips(&Model::pretrained().unwrap(), &clips).unwrap_err().to_string();
        assert!(error.contains("labels: expected degrees"), "{error}");
    }
}
