//! What a workflow gives, and its files.

use super::{Choice, Clusters, Results, Role, Study, comparison::Scores};
use crate::{
    Error, Model,
    eval::{Angle, Confusion, Similarity},
    train::{Error as TrainError, write_json},
};
use std::{fs, path::Path};

/// The retrained model, and everything that led to it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Trained on the centres.
    pub model: Model,
    /// Of stage 1.
    pub similarity: Similarity,
    /// Of stage 2.
    pub clusters: Clusters,
    /// Of stage 3.
    pub results: Results,
    /// On unseen heads, along each angle that the directions differ in.
    pub(super) confusions: Vec<(Angle, Confusion)>,
}

impl Outcome {
    pub(super) fn new(
        study: &Study<'_>,
        choice: Choice,
        model: Model,
        scores: &Scores,
    ) -> Result<Self, Error> {
        let is_unseen = |head| scores.candidates[0].role_of(study, head) == Some(Role::Unseen);
        let trials = || scores.heads.iter().filter(|h| is_unseen(h.head)).flat_map(|h| &h.trials);
        let mut confusions = Vec::new();
        for angle in [Angle::Lateral, Angle::Polar] {
            let confusion = Confusion::new(trials(), angle, model.grid())?;
            if confusion.classes().len() > 1 && trials().next().is_some() {
                confusions.push((angle, confusion));
            }
        }
        let results = Results::new(study, &choice, scores);
        Ok(Self {
            model,
            similarity: choice.similarity,
            clusters: choice.clusters,
            results,
            confusions,
        })
    }

    /// Writes `model.safetensors`, `similarity.csv`, `clusters.json`, `report.html` and, last,
    /// `results.json` into `folder`, each whole or not at all.
    ///
    /// # Errors
    /// If a file cannot be written, or the model has parts of your own and so cannot be saved.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder)
            .map_err(|cause| TrainError::Io { path: folder.into(), cause })?;
        self.model.save(folder.join("model.safetensors"))?;
        self.similarity.write(folder.join("similarity.csv"))?;
        write_json(&folder.join("clusters.json"), &self.clusters)?;
        self.report().write(folder.join("report.html"))?;
        Ok(write_json(&folder.join("results.json"), &self.results)?)
    }
}
