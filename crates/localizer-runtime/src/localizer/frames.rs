//! Blocks of audio in, each frame's probabilities out.

use super::{
    conversion::{Conversion, longest_piece},
    evidence::Classifying,
};
use crate::{
    Model,
    parts::{Cues, Method},
};
use binaural_core::{Error, FeatureExtractor};
use binaural_features::Stream;
use ndarray::{Array2, ArrayView2};

/// Runs a model that classifies frame by frame. With networks it never allocates once it is built.
pub(crate) struct Frames {
    model: Model,
    conversion: Conversion,
    stream: Stream,
    rows: Vec<f32>,
    classifying: Classifying,
}

impl Frames {
    /// Prepares for audio at `sample_rate`; `None` if `model` does not work frame by frame.
    pub(crate) fn new(model: &Model, sample_rate: u32) -> Result<Option<Self>, Error> {
        let Some(Cues::Builtin(features, extractor)) = model.cues() else { return Ok(None) };
        if features.averages() {
            return Ok(None);
        }
        Ok(Some(Self {
            model: model.clone(),
            conversion: Conversion::new(sample_rate, extractor.sample_rate())?,
            stream: extractor.stream(),
            rows: Vec::new(),
            classifying: Classifying::default(),
        }))
    }

    /// Grows every buffer to the most that any block will need.
    pub(crate) fn reserve(&mut self, sample_rate: u32) -> Result<(), Error> {
        let Method::Classifier(Cues::Builtin(_, extractor), fitted) = self.model.method() else {
            unreachable!("checked on construction")
        };
        let most = longest_piece(sample_rate, extractor.sample_rate()) / extractor.hop() + 1;
        let rows = Array2::ones((most, extractor.dimension()));
        self.rows.reserve(rows.len());
        self.classifying.run(fitted, self.model.grid().len(), rows.view(), |_| ())
    }

    /// Calls `on_frame` for each frame that the block completes, with a probability for each
    /// direction of the model's grid, or with `None` if the frame is silent.
    pub(crate) fn push(
        &mut self,
        ears: [&[f32]; 2],
        mut on_frame: impl FnMut(Option<&[f32]>),
    ) -> Result<(), Error> {
        let Method::Classifier(cues, fitted) = self.model.method() else {
            unreachable!("checked on construction")
        };
        self.conversion.push(ears, |left, right| {
            self.rows.clear();
            self.stream.push(left, right, |row| self.rows.extend_from_slice(row))?;
            let shape = (self.rows.len() / cues.dimension(), cues.dimension());
            let rows = ArrayView2::from_shape(shape, &self.rows).expect("rows are whole");
            self.classifying.run(fitted, self.model.grid().len(), rows, &mut on_frame)
        })
    }
}
