//! Whether sources are counted rightly, from none to three, and each is found.

use super::{
    Score,
    Target::{self, AtLeast},
    case::{Bench, Case},
    sounds::{cut, samples_in},
};
use binloc::{
    Direction, Error, Source, Stereo,
    synth::{self, DiffuseField},
};
use rand::RngExt;
use std::f32::consts::TAU;

/// Talkers are at least this many degrees apart laterally.
pub(super) const SEPARATION: f64 = 20.0;
/// A source this near a talker laterally, in degrees, is that talker.
const TOLERANCE: f64 = 10.0;
const MIXTURE_SECONDS: f64 = 2.0;
/// The trials on the anechoic heads, and again in the rooms.
const TRIALS: usize = 1160;

pub(super) fn is_at(source: &Source, talker: Direction) -> bool {
    (source.direction.lateral() - talker.lateral()).abs() <= TOLERANCE
}

/// Whether each talker has a source of its own, among as many of the strongest as there are talkers.
fn finds_all(sources: &[Source], talkers: &[Direction]) -> bool {
    let mut sources: Vec<_> = sources.iter().take(talkers.len()).collect();
    let mut talkers = talkers.to_vec();
    sources.sort_by(|a, b| a.direction.lateral().total_cmp(&b.direction.lateral()));
    talkers.sort_by(|a, b| a.lateral().total_cmp(&b.lateral()));
    sources.len() == talkers.len() && sources.into_iter().zip(talkers).all(|(s, t)| is_at(s, t))
}

pub(super) fn one_talker(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let counts = bench.run_in_both_settings(TRIALS, |case| {
        let direction = case.direction();
        Ok(bench.localizer.locate(&case.hear_sentence(direction)?)?.len())
    })?;
    Ok(counts.shares("counted as one (%)", Some(AtLeast(97.0)), |&count| count == 1).into())
}

pub(super) fn two_talkers(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    talkers::<2>(bench, Some(AtLeast(90.0)))
}

pub(super) fn three_talkers(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    talkers::<3>(bench, None)
}

struct Mixture {
    count: usize,
    found: bool,
    found_when_told: bool,
}

fn talkers<const N: usize>(bench: &Bench<'_>, target: Option<Target>) -> Result<Vec<Score>, Error> {
    let told = bench.localizer.clone().sources(N);
    let mixtures = bench.run_in_both_settings(TRIALS, |case| {
        let talkers = case.apart::<N>(SEPARATION)?;
        let ears = mixture(case, talkers)?;
        let sources = bench.localizer.locate(&ears)?;
        let found_when_told = finds_all(&told.locate(&ears)?, &talkers);
        Ok(Mixture { count: sources.len(), found: finds_all(&sources, &talkers), found_when_told })
    })?;
    let scores = [
        mixtures.shares("all within 10° (%)", target, |mixture| mixture.found),
        mixtures.shares("the same, told how many (%)", None, |mixture| mixture.found_when_told),
        mixtures.shares("counted rightly (%)", None, |mixture| mixture.count == N),
    ];
    Ok(scores.concat())
}

/// Different speakers at once, equally loud at the ears.
fn mixture<const N: usize>(case: &mut Case<'_>, talkers: [Direction; N]) -> Result<Stereo, Error> {
    let mut parts = Vec::new();
    for (talk, direction) in case.talks::<N>(MIXTURE_SECONDS).iter().zip(talkers) {
        let ears = cut(&synth::render(talk, case.head, direction)?, 0..talk.samples.len())?;
        parts.push(at_level(ears, -30.0));
    }
    Ok(synth::mix(&parts)?)
}

/// `ears` with a mean power of `level` decibels of full scale.
pub(super) fn at_level(mut ears: Stereo, level: f64) -> Stereo {
    let energy: f64 = ears.ears().into_iter().flatten().map(|&x| f64::from(x).powi(2)).sum();
    let gain = (10f64.powf(level / 10.0) * (2 * ears.len()) as f64 / energy).sqrt() as f32;
    ears.ears_mut().into_iter().flatten().for_each(|sample| *sample *= gain);
    ears
}

pub(super) fn no_source(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let fields: Vec<_> = bench.data.anechoic().map(DiffuseField::new).collect();
    let score =
        |condition, make: &(dyn Fn(&mut Case<'_>, usize) -> Result<Stereo, Error> + Sync)| {
            let counts =
                bench.run(bench.data.anechoic(), TRIALS.div_ceil(fields.len()), |case| {
                    let samples =
                        samples_in(case.rng.random_range(0.2..3.0), case.head.sample_rate());
                    Ok(bench.localizer.locate(&make(case, samples)?)?.len())
                })?;
            let share = counts.share("no source (%)", |&count| count == 0);
            Ok(share.held_to(AtLeast(99.0)).under(condition))
        };
    let scores = [
        score("silence", &|case, samples| {
            // Converters often leave an offset in what is otherwise digital silence.
            let ear = vec![*case.choose(&[0.0, 1e-3]); samples];
            Ok(Stereo::new(ear.clone(), ear, case.head.sample_rate())?)
        }),
        score("uncorrelated noise", &|case, samples| {
            Ok(varied(
                synth::uncorrelated_noise(samples, case.head.sample_rate(), case.seed)?,
                case,
            ))
        }),
        score("diffuse noise", &|case, samples| {
            Ok(varied(fields[case.place].noise(samples, case.seed)?, case))
        }),
    ];
    scores.into_iter().collect()
}

/// `noise` at any level; half the time it falls by 6 dB an octave from 500 Hz, like a room's hum.
fn varied(mut noise: Stereo, case: &mut Case<'_>) -> Stereo {
    if case.rng.random() {
        let pole = (-TAU * 500.0 / noise.sample_rate() as f32).exp();
        for ear in noise.ears_mut() {
            (1..ear.len()).for_each(|i| ear[i] += pole * ear[i - 1]);
        }
    }
    at_level(noise, case.rng.random_range(-80.0..-15.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_talker_needs_one_of_the_strongest_sources_to_itself() {
        let at = |lateral: &f64| Direction::from_lateral_polar(*lateral, 0.0);
        let finds = |laterals: &[f64]| {
            let source = |lateral| Source::new(at(lateral), 5.0, 0.5);
            finds_all(&laterals.iter().map(source).collect::<Vec<_>>(), &[at(&20.0), at(&0.0)])
        };
        assert!(finds(&[-10.0, 30.0]) && finds(&[21.0, 1.0, 70.0]));
        assert!(!finds(&[10.0]) && !finds(&[0.0, 31.0]) && !finds(&[0.0, 70.0, 20.0]));
    }

    #[test]
    fn a_level_is_the_mean_power_of_both_ears() {
        let ears = at_level(Stereo::new(vec![1.0; 4], vec![7.0; 4], 8000).unwrap(), -20.0);
        assert!((ears.left()[0] - 0.02).abs() < 1e-7 && (ears.right()[3] - 0.14).abs() < 1e-7);
    }
}
