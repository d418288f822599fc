//! The commands, each in a file with its `Args` and its `run`.

/// What to do.
#[derive(clap::Subcommand)]
pub(crate) enum Command {
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
        }
    }
}
