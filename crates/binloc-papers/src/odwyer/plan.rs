//! How much is rendered and trained at each scale.

use crate::{
    Scale,
    findings::describe,
    settings::{Training, excerpts, sentences},
};
use binloc::{
    Error, Recipe,
    classic::ForestLearner,
    features::{Features, Mode},
    recipe::{Data, Directions, Learning, Selection, Signals},
};

pub(super) const SAMPLE_RATE: u32 = 44_100;
/// The nodes in each hidden layer of every network.
const NODES: usize = 300;
/// The paper prints it as "10e-4".
const LEARNING_RATE: f32 = 1e-3;

/// The methods of figures 2 to 5.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Ma,
    Wu,
    Forest,
    Network,
}

impl Method {
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Ma => "ma",
            Self::Wu => "wu",
            Self::Forest => "forest",
            Self::Network => "network",
        }
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Ma => "Ma: CCF and ILD, network",
            Self::Wu => "Wu: ILD and IPD, forest",
            Self::Forest => "CCF, ILD and GTCC, forest",
            Self::Network => "CCF, ILD and GTCC, network",
        }
    }
}

/// The settings of one kind of experiment.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) data: Data,
    /// For one head.
    training: Training,
    /// For the lateral angle. Forests for the polar angle have twice as many.
    trees: usize,
}

pub(crate) struct Plan {
    pub(super) stages_only: bool,
    pub(super) planes: Effort,
    pub(super) sphere: Effort,
    /// The rows "no clustering" of tables 2 to 4 train on every head with this step.
    pub(super) single_step: usize,
    scale: Scale,
    gtcc: Mode,
}

impl Plan {
    pub(crate) fn new(scale: Scale, stages_only: bool) -> Self {
        let brief = |training, test, (steps, batch), trees| Effort {
            data: Data { training, validation: None, test },
            training: Training::Brief { learning_rate: LEARNING_RATE, steps, batch },
            trees,
        };
        let (planes, sphere, single_step, gtcc) = match scale {
            Scale::Full => {
                let (training, test) = (sentences(80), sentences(20));
                let data = Data { training, validation: Some(test), test };
                let training = Training::Patient { learning_rate: LEARNING_RATE };
                let effort = Effort { data, training, trees: 50 };
                (effort, effort, 1, Mode::Time)
            }
            Scale::Quick => (
                brief(excerpts(32, 1.0), sentences(4), (400, 200), 25),
                brief(sentences(6), sentences(1), (1500, 200), 25),
                9,
                Mode::Fft,
            ),
            Scale::Smoke => {
                let effort = brief(excerpts(1, 0.05), excerpts(1, 0.05), (6, 16), 1);
                (effort, effort, 15, Mode::Fft)
            }
        };
        Self { stages_only, planes, sphere, single_step, scale, gtcc }
    }

    pub(super) fn methods(&self) -> &'static [Method] {
        use Method::{Forest, Ma, Network, Wu};
        if self.stages_only { &[Network] } else { &[Ma, Wu, Forest, Network] }
    }

    /// A method on one plane, to be trained on this many heads.
    pub(super) fn on_plane(
        &self,
        method: Method,
        directions: &Directions,
        heads: usize,
    ) -> Result<Recipe, Error> {
        let effort = &self.planes;
        // Forests for the polar angle have twice the trees and the depth, and Wu's twice the depth.
        let size = if *directions == Directions::Horizon { 1 } else { 2 };
        let (name, learner) = match method {
            Method::Ma => ("ma-broadband", effort.network(2, heads)),
            Method::Wu => ("wu2019", forest(size * effort.trees, size * 64)),
            Method::Forest => ("odwyer2022-forest", forest(size * effort.trees, size * 32)),
            Method::Network => ("odwyer2022-network", effort.network(3, heads)),
        };
        let mut recipe = Recipe::builtin(name)?;
        if matches!(method, Method::Forest | Method::Network) {
            recipe.features = Some(Features::odwyer2022(self.gtcc));
        }
        let (directions, selection) = (directions.clone(), Selection::default());
        Ok(Recipe { directions, learner, data: effort.data, selection, ..recipe })
    }

    /// The spherical localizer, to be trained on this many heads.
    pub(super) fn spherical(&self, snr: Option<f64>, heads: usize) -> Recipe {
        let lateral = Box::new(forest(self.sphere.trees, 32));
        Recipe {
            features: Some(Features::odwyer2022(self.gtcc)),
            learner: Learning::Split { lateral, polar: Box::new(self.sphere.network(3, heads)) },
            data: self.sphere_data(snr),
            selection: Selection::default(),
            ..Recipe::odwyer2022()
        }
    }

    pub(super) fn sphere_data(&self, snr: Option<f64>) -> Data {
        let noisy = |signals| Signals { snr, ..signals };
        let Data { training, validation, test } = self.sphere.data;
        Data { training: noisy(training), validation: validation.map(noisy), test: noisy(test) }
    }

    /// What differs from the paper's counts and training, if anything.
    pub(super) fn reductions(&self) -> Option<String> {
        (self.scale != Scale::Full).then(|| {
            format!(
                "Reduced scale. Per direction, the paper trains on 80 sentences and tests on 20; \
                 its forests have 50 trees (100 for the polar angle) and its networks stop early. \
                 Here, on the planes: {}. On the sphere: {}. Networks for n heads get √n times the \
                 batches. Without clustering, the sphere is learnt from every {}th head in turn, \
                 not from each. The GTCC's bands are weighted sums of an FFT.",
                self.planes.describe(),
                self.sphere.describe(),
                self.single_step,
            )
        })
    }
}

impl Effort {
    fn network(&self, layers: usize, heads: usize) -> Learning {
        Learning::Network(self.training.for_heads(heads).of(vec![NODES; layers]))
    }

    fn describe(&self) -> String {
        format!(
            "{} to train, {} to test, {} trees for the paper's 50, and {}",
            describe(&self.data.training),
            describe(&self.data.test),
            self.trees,
            self.training.describe(),
        )
    }
}

fn forest(trees: usize, max_depth: usize) -> Learning {
    Learning::Forest(ForestLearner { trees, max_depth, ..Default::default() })
}
