//! What fitting the model to one head gains.

use super::{
    Score,
    Target::{self, AtLeast, AtMost},
    case::Bench,
    one_source::Answer,
    score::Outcomes,
};
use binloc::{
    Direction, Error, Grid, Head, Localizer,
    eval::Angle,
    train::{adapt_to_clips, adapt_to_head},
    workflow::simulated_speech,
};

/// The fewest trials on a head that the model was adapted to.
const TRIALS: usize = 1250;
/// One in this many of the frontal directions is withheld.
const WITHHELD: usize = 6;
/// The azimuths of the labelled clips.
const LABELLED: [f64; 5] = [-60.0, -30.0, 0.0, 30.0, 60.0];

pub(super) fn to_hrtf(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    to_heads(bench, &Grid::cipic_frontal(), Some(AtMost(1.25)), |head| Ok(head.clone()))
}

pub(super) fn to_hrtf_with_gaps(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    // With 25 directions to a lateral angle, the gaps lie on diagonals and keep their neighbours.
    let gaps = Grid::new(Grid::cipic_frontal().iter().copied().step_by(WITHHELD))?;
    to_heads(bench, &gaps, None, |head| without(head, &gaps))
}

fn without(head: &Head, gaps: &Grid) -> Result<Head, Error> {
    let is_kept = |direction: &Direction| gaps[gaps.nearest(*direction)].angle_to(*direction) > 0.1;
    Ok(head.on_grid(&Grid::new(head.directions().iter().copied().filter(is_kept))?)?)
}

/// The figures on `directions` before and after adapting to what is `shown` of each head.
fn to_heads(
    bench: &Bench<'_>,
    directions: &Grid,
    target: Option<Target>,
    shown: impl Fn(&Head) -> Result<Head, Error>,
) -> Result<Vec<Score>, Error> {
    let (model, seed) = (bench.localizer.model(), bench.seed);
    let speech = simulated_speech(model.recipe(), seed)?;
    let heads = || bench.data.cipic.iter().take(bench.adapted_heads.get());
    let mut adapted = Vec::new();
    for head in heads() {
        let model = adapt_to_head(model, &shown(head)?, &speech, seed, &bench.progress)?;
        adapted.push(Localizer::new(model).front(true));
    }
    let test = |localizers: &[Localizer]| {
        bench.run(heads(), TRIALS.next_multiple_of(directions.len()), |case| {
            let truth = directions[case.index % directions.len()];
            Answer::of(&localizers[case.place], &case.hear_sentence(truth)?, truth)
        })
    };
    let before = test(&vec![bench.localizer.clone().front(true); adapted.len()])?;
    let after = test(&adapted)?;
    let errors = [after.error().held_to(target), before.error().under("before")];
    Ok(after.with_radius([&errors[..], &[after.lateral_error()]].concat()))
}

pub(super) fn to_clips(bench: &Bench<'_>) -> Result<Vec<Score>, Error> {
    let on_horizon = |azimuth| Direction::from_azimuth_elevation(azimuth, 0.0);
    let mut adapted = Vec::new();
    for head in &bench.data.ari {
        // One speaker gives the labelled clips, and the others the tests.
        let mut case = bench.case(head, 0, 0);
        case.speakers = &case.speakers[..1];
        let clip = |direction| Ok((case.hear_sentence(direction)?, direction));
        let clips: Result<Vec<_>, Error> = LABELLED.map(on_horizon).map(clip).into_iter().collect();
        adapted.push(Localizer::new(adapt_to_clips(bench.localizer.model(), &clips?)?));
    }
    let azimuths = (-35..=36).map(|step| 5.0 * f64::from(step));
    let elsewhere: Vec<_> = azimuths.filter(|azimuth| !LABELLED.contains(azimuth)).collect();
    let pairs = bench.run(&bench.data.ari, elsewhere.len(), |case| {
        case.speakers = &case.speakers[1..];
        let truth = on_horizon(elsewhere[case.index]);
        let ears = case.hear_sentence(truth)?;
        let answer = |localizer| Answer::of(localizer, &ears, truth);
        Ok([answer(&bench.localizer)?, answer(&adapted[case.place])?])
    })?;

    let errors = |quantity, angle| {
        let error = |i: usize| pairs.mean(quantity, |pair| pair[i].error(angle));
        [error(0).under("before"), error(1).under("after")]
    };
    let lateral = errors("lateral error (°)", Angle::Lateral);
    let fall = 100.0 * (1.0 - lateral[1].estimate.value / lateral[0].estimate.value);
    let fall = Score::new("fall in lateral error (%)", fall.into(), lateral[0].trials);
    let rise = pairs.mean("rise in elevation error (°)", |[before, after]| {
        after.error(Angle::Elevation) - before.error(Angle::Elevation)
    });
    let targets = [fall.held_to(AtLeast(100.0 / 3.0)), rise.held_to(AtMost(0.0))];
    let scores = [targets, lateral, errors("elevation error (°)", Angle::Elevation)].concat();
    let afters = |pairs: Vec<[Answer; 2]>| pairs.into_iter().map(|[_, after]| after).collect();
    let by_head = pairs.by_head.into_iter().map(afters).collect();
    Ok(Outcomes { by_head, seed: pairs.seed }.with_radius(scores))
}

#[cfg(test)]
mod tests {
    use super::*;
    use binloc::{Seed, synth::simulated_heads};

    #[test]
    fn withheld_directions_are_gone_and_the_rest_untouched() {
        let grid = Grid::cipic_horizon();
        let head = simulated_heads(1, &grid, 16_000, Seed(1)).unwrap().remove(0);
        let shown = without(&head, &Grid::new([grid[0], grid[7]]).unwrap()).unwrap();
        assert_eq!(shown.directions()[..], [&grid[1..7], &grid[8..]].concat());
        assert_eq!(shown.response(6), head.response(8));
    }
}
