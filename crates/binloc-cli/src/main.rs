//! The `binloc` command: arguments in, library calls, results out.

mod arguments;
mod commands;
mod datasets;
mod overwriting;
mod print;
mod progress;

use clap::Parser;
use std::process::ExitCode;

/// Tells where a sound comes from, given two ear signals.
///
/// Angles are in degrees: azimuth and lateral angle are positive to the left, elevation upwards.
/// Results go to standard output, progress and errors to standard error.
#[derive(Parser)]
#[command(name = "binloc", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if print::reader_has_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            print::error(&error);
            ExitCode::FAILURE
        }
    }
}
