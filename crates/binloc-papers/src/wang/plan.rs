//! How much is rendered and trained at each scale.

use crate::{
    Scale,
    findings::describe,
    settings::{Training, excerpts, sentences},
};
use binloc::{
    Error, Recipe,
    recipe::{Data, Learning, Selection, Signals},
};

pub(super) const SAMPLE_RATE: u32 = 16_000;

pub(crate) struct Plan {
    pub(super) scale: Scale,
    pub(super) stages_only: bool,
    /// Its test signals are those of stage 3 and the baselines.
    pub(super) data: Data,
    pub(super) similarity_test: Signals,
    /// For tables 1 and 2.
    pub(super) size_test: Signals,
    /// For the networks of stage 1, of tables 1 and 2, and of Ma's bands.
    pub(super) one_head: Training,
    /// For the networks of stage 3, before the number of their heads is taken into account.
    retraining: Training,
}

impl Plan {
    pub(crate) fn new(scale: Scale, stages_only: bool) -> Self {
        let brief = |steps, batch| Training::Brief { learning_rate: 1.5e-3, steps, batch };
        let data = |training, validation, test| Data { training, validation, test };
        let (data, [similarity_test, size_test], [one_head, retraining]) = match scale {
            Scale::Full => (
                data(sentences(100), Some(sentences(50)), sentences(50)),
                [sentences(50); 2],
                [Training::Patient { learning_rate: 1e-4 }; 2],
            ),
            Scale::Quick => (
                data(excerpts(32, 0.5), None, sentences(5)),
                [excerpts(8, 1.0), excerpts(4, 1.0)],
                [brief(1000, 200); 2],
            ),
            Scale::Smoke => (
                data(excerpts(1, 0.04), None, excerpts(1, 0.03)),
                [excerpts(1, 0.03); 2],
                [brief(8, 16); 2],
            ),
        };
        Self { scale, stages_only, data, similarity_test, size_test, one_head, retraining }
    }

    /// The paper's features with a network of this shape, trained on one head.
    pub(super) fn sized(&self, nodes: usize, layers: usize) -> Recipe {
        self.with(Recipe::wang2020(), Learning::Network(self.one_head.of(vec![nodes; layers])))
    }

    /// The recipe of stage 1.
    pub(super) fn similarity(&self) -> Recipe {
        Recipe { data: Data { test: self.similarity_test, ..self.data }, ..self.sized(200, 3) }
    }

    /// The recipe of stage 3, on this many heads.
    pub(super) fn proposed(&self, heads: usize) -> Recipe {
        let network = self.retraining.for_heads(heads).of(vec![200; 3]);
        self.with(Recipe::wang2020(), Learning::Network(network))
    }

    pub(super) fn ma(&self) -> Result<Recipe, Error> {
        let networks = Learning::BandNetworks(self.one_head.of(vec![200; 3]));
        Ok(self.with(Recipe::builtin("ma2017")?, networks))
    }

    fn with(&self, recipe: Recipe, learner: Learning) -> Recipe {
        Recipe { learner, data: self.data, selection: Selection::default(), ..recipe }
    }

    /// What differs from the paper's counts and training, if anything.
    pub(super) fn reductions(&self) -> Option<String> {
        (self.scale != Scale::Full).then(|| {
            format!(
                "Reduced scale. Per direction, the paper trains on 100 sentences and tests on 50. \
                 Here training has {}, and testing {} ({} for the similarity matrix, {} \
                 for tables 1 and 2). In place of a learning rate of 0.0001 with early stopping, a \
                 network for one head gets {}; one for n centres gets √n times {}.",
                describe(&self.data.training),
                describe(&self.data.test),
                describe(&self.similarity_test),
                describe(&self.size_test),
                self.one_head.describe(),
                self.retraining.describe(),
            )
        })
    }
}
