//! The commands, each in a file with its `Args` and its `run`.

mod download;
mod hrtf;

mod adapt;
mod cluster;
mod evaluate;
mod features;
mod locate;
mod model;
mod render;
mod reproduce;
mod run;
mod scorecard;
mod track;
mod train;

/// What to do.
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Tell where the sounds in recordings come from
    Locate(locate::Args),
    /// Follow the sounds of a recording or a live stream over time
    Track(track::Args),
    /// Fit a model to one head, from its responses or from a few labelled recordings
    Adapt(adapt::Args),
    /// Compare heads, cluster them, and train a model on the centres
    Run(run::Args),
    /// Repeat a paper's experiments, and set our figures beside its own
    Reproduce(reproduce::Args),
    /// Fit a recipe to given heads
    Train(train::Args),
    /// Score a model on heads or on labelled recordings
    Evaluate(evaluate::Args),
    /// Set a model's figures on unseen heads and rooms beside the pretrained model's targets
    Scorecard(scorecard::Args),
    /// Cluster the points of a similarity matrix by affinity propagation
    Cluster(cluster::Args),
    /// Play a sound to a head, and save what its ears hear
    Render(render::Args),
    /// Write a recording's features as a NumPy array
    Features(features::Args),
    /// Describe a model, or print a recipe
    Model(model::Args),
    /// Describe, audit or convert heads
    Hrtf(hrtf::Args),
    /// Fetch a data set into the cache, so that --hrtf cipic and --speech tsp work
    Download(download::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Locate(args) => locate::run(args),
            Self::Track(args) => track::run(args),
            Self::Adapt(args) => adapt::run(args),
            Self::Run(args) => run::run(args),
            Self::Reproduce(args) => reproduce::run(args),
            Self::Train(args) => train::run(args),
            Self::Evaluate(args) => evaluate::run(args),
            Self::Scorecard(args) => scorecard::run(args),
            Self::Cluster(args) => cluster::run(args),
            Self::Render(args) => render::run(args),
            Self::Features(args) => features::run(args),
            Self::Model(args) => model::run(args),
            Self::Hrtf(args) => hrtf::run(args),
            Self::Download(args) => download::run(args),
        }
    }
}
