//! The features of what one head has heard, kept for several models.

use crate::{
    Error, Stimuli,
    evaluation::score,
    rendering::Rendering,
    table::{self, Table, intern},
};
use binaural_core::{Error as CoreError, Grid, Head};
use binaural_eval::Trial;
use localizer_runtime::{Model, Recipe, parts::Cues};
use std::{fmt, sync::Arc};

/// The features of rendered signals, each with its direction. Cheap to clone.
#[derive(Clone)]
pub struct Dataset {
    head: String,
    pub(crate) speakers: Arc<[String]>,
    pub(crate) grid: Grid,
    pub(crate) cues: Cues,
    pub(crate) table: Arc<Table>,
}

impl Dataset {
    /// A data set for each recipe, of `head` hearing `stimuli`. Each signal is rendered once, and
    /// recipes with equal features share them. The head may have any grid and sample rate.
    ///
    /// # Errors
    /// If the recipes differ in their directions, one has no features or another sample rate than
    /// the stimuli, or the head lacks a direction.
    pub fn render(head: &Head, stimuli: &Stimuli, recipes: &[&Recipe]) -> Result<Vec<Self>, Error> {
        let Some(first) = recipes.first() else { return Ok(Vec::new()) };
        if let Some(other) = recipes.iter().find(|recipe| recipe.directions != first.directions) {
            let what = format!("directions of {}", other.name);
            return Err(
                CoreError::invalid(what, format!("those of {}", first.name), "others").into()
            );
        }
        let grid = first.directions.grid()?;
        let cues = recipes.iter().map(|recipe| Cues::of(recipe)).collect::<Result<Vec<_>, _>>()?;
        let mut distinct = Vec::new();
        let kinds: Vec<usize> = cues.iter().map(|cues| intern(&mut distinct, cues)).collect();
        let mut tables: Vec<Table> = distinct.iter().map(|cues| Table::new(cues)).collect();
        table::fill(&mut tables, &distinct, &Rendering::new(head, &grid, stimuli)?)?;
        let tables: Vec<Arc<Table>> = tables.into_iter().map(Arc::new).collect();
        let of_kind = |kind: usize| Self {
            head: head.name().to_owned(),
            speakers: stimuli.speakers().clone(),
            grid: grid.clone(),
            cues: distinct[kind].clone(),
            table: tables[kind].clone(),
        };
        Ok(kinds.into_iter().map(of_kind).collect())
    }

    /// The name of the head.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// The number of signals.
    pub fn signals(&self) -> usize {
        self.table.labels.len()
    }

    /// The memory that its features take.
    pub fn bytes(&self) -> usize {
        self.table.rows.len() * size_of::<f32>()
    }

    /// What `model` answers to each signal: the same as a `Localizer` hearing it.
    ///
    /// # Errors
    /// If the model takes other features.
    pub fn score(&self, model: &Model) -> Result<Vec<Trial>, Error> {
        if model.cues() != Some(&self.cues) {
            let what = format!("features of the model {}", model.recipe().name);
            return Err(CoreError::invalid(what, "those of the data set", "others").into());
        }
        score(model, &self.table, &self.grid)
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset")
            .field("head", &self.head)
            .field("signals", &self.signals())
            .finish_non_exhaustive()
    }
}
