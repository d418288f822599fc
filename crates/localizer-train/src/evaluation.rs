//! Testing models on rendered audio.

use crate::{
    Error, Stimuli, in_turns,
    rendering::Rendering,
    stimuli::Playing,
    table::{Table, intern},
};
use binaural_audio::StereoOptions;
use binaural_core::{
    Direction, Error as CoreError, FeatureExtractor, Grid, Head, Progress, Stereo,
};
use binaural_eval::{Label, Metric, Trial};
use localizer_runtime::{Localizer, Model, Recipe, parts::Cues, recipe::Learning};
use rayon::prelude::*;

/// What each model answers when `head` hears `stimuli` from each direction of `grid`, given that
/// there is one source.
///
/// Signals are rendered a piece at a time and not kept, and models with equal features share them.
/// The answers are those of [`evaluate_localizer`].
///
/// # Errors
/// If the head lacks a direction, or a signal is too short to answer.
pub fn evaluate(
    models: &[&Model],
    head: &Head,
    grid: &Grid,
    stimuli: &Stimuli,
) -> Result<Vec<Vec<Trial>>, Error> {
    let mut cues = Vec::new();
    let candidates = models.iter().map(|&model| {
        match model.cues().filter(|cues| cues.sample_rate() == stimuli.sample_rate()) {
            Some(own) => Candidate::Reads(model, intern(&mut cues, own)),
            None => Candidate::Listens(Localizer::new(model.clone()).sources(1)),
        }
    });
    let candidates = candidates.collect();
    Test { candidates, cues, grid, rendering: Rendering::new(head, grid, stimuli)? }.run()
}

/// The strongest source that `localizer` finds when `head` hears `stimuli` from each direction of
/// `grid`.
///
/// # Errors
/// If the head lacks a direction, or a signal gets no answer.
pub fn evaluate_localizer(
    localizer: &Localizer,
    head: &Head,
    grid: &Grid,
    stimuli: &Stimuli,
) -> Result<Vec<Trial>, Error> {
    let candidates = vec![Candidate::Listens(localizer.clone())];
    let rendering = Rendering::new(head, grid, stimuli)?;
    Ok(Test { candidates, cues: Vec::new(), grid, rendering }.run()?.remove(0))
}

/// What `localizer` answers to each labelled recording, given that it has one source.
///
/// # Errors
/// If a recording is unusable or silent, or `progress` cancels.
pub fn evaluate_recordings(
    localizer: &Localizer,
    labels: &[Label],
    options: StereoOptions,
    progress: &Progress,
) -> Result<Vec<Trial>, Error> {
    let localizer = localizer.clone().sources(1);
    in_turns(labels, "Testing", progress, |label| {
        let sources = localizer.locate_file(&label.file, options)?;
        let silent = || CoreError::invalid(label.file.display(), "a sound", "silence");
        Ok(Trial {
            truth: label.direction,
            estimate: sources.first().ok_or_else(silent)?.direction,
        })
    })
}

/// The directions on which a model of `recipe` is tested with `head`: the recipe's own. The robust
/// method needs no particular ones, so it goes without those that the head does not cover. If that
/// leaves under a quarter, as on a head of the horizon alone, it takes up to as many of the head's.
///
/// # Errors
/// If the head lacks one of the directions that it needs.
pub fn test_directions(recipe: &Recipe, head: &Head) -> Result<Grid, Error> {
    let grid = recipe.directions.grid()?;
    let (covered, lacking): (Vec<_>, Vec<_>) = grid.iter().partition(|&&d| head.covers(d));
    if !matches!(recipe.learner, Learning::Robust(_)) {
        // Its error names the head and the nearest measurement.
        lacking.first().map(|&direction| head.response_at(direction)).transpose()?;
    } else if 4 * covered.len() < grid.len() {
        let own = head.directions();
        return Ok(Grid::new(own.iter().copied().step_by(own.len().div_ceil(grid.len())))?);
    }
    Ok(Grid::new(covered)?)
}

/// The accuracy by which `recipe` is judged.
pub fn accuracy_metric(recipe: &Recipe) -> Metric {
    Metric::Accuracy { angle: recipe.accuracy.angle, tolerance: recipe.accuracy.tolerance }
}

enum Candidate<'a> {
    /// It is given the features of the kind with this index.
    Reads(&'a Model, usize),
    /// It is given the audio.
    Listens(Localizer),
}

struct Test<'a> {
    candidates: Vec<Candidate<'a>>,
    cues: Vec<&'a Cues>,
    grid: &'a Grid,
    rendering: Rendering<'a>,
}

impl Test<'_> {
    fn run(&self) -> Result<Vec<Vec<Trial>>, Error> {
        let pieces = self.rendering.pieces.par_iter().map(|piece| self.run_piece(piece));
        let mut all = vec![Vec::new(); self.candidates.len()];
        for piece in pieces.collect::<Result<Vec<_>, _>>()? {
            all.iter_mut().zip(piece).for_each(|(all, trials)| all.extend(trials));
        }
        Ok(all)
    }

    fn run_piece(&self, piece: &[Playing<'_>]) -> Result<Vec<Vec<Trial>>, Error> {
        let mut tables: Vec<Table> = self.cues.iter().map(|cues| Table::new(cues)).collect();
        let mut trials = vec![Vec::new(); self.candidates.len()];
        self.rendering.play(piece, |direction, signal| {
            for (table, cues) in tables.iter_mut().zip(&self.cues) {
                table.hear(cues, direction, signal)?;
            }
            for (candidate, trials) in self.candidates.iter().zip(&mut trials) {
                if let Candidate::Listens(localizer) = candidate {
                    trials.push(listen(localizer, signal, self.grid[direction])?);
                }
            }
            Ok(())
        })?;
        for (candidate, trials) in self.candidates.iter().zip(&mut trials) {
            if let Candidate::Reads(model, kind) = candidate {
                *trials = score(model, &tables[*kind], self.grid)?;
            }
        }
        Ok(trials)
    }
}

fn listen(localizer: &Localizer, signal: &Stereo, truth: Direction) -> Result<Trial, Error> {
    trial(truth, localizer.locate(signal)?.first().map(|source| source.direction))
}

/// The answers to the signals of `table`, whose labels are indices into `grid`.
pub(crate) fn score(model: &Model, table: &Table, grid: &Grid) -> Result<Vec<Trial>, Error> {
    let posteriors = model.posteriors(table.rows.view(), &table.lengths)?;
    let answers = posteriors.into_iter().map(|posterior| Some(posterior?.most_probable()));
    answers.zip(&table.labels).map(|(answer, &label)| trial(grid[label as usize], answer)).collect()
}

fn trial(truth: Direction, answer: Option<Direction>) -> Result<Trial, Error> {
    let unheard = || CoreError::invalid(format!("test signal from {truth}"), "a source", "none");
    Ok(Trial { truth, estimate: answer.ok_or_else(unheard)? })
}
