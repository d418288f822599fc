//! `binloc model`: what a model is, and the recipes that make one.

use crate::{
    arguments::{load_model, load_recipe},
    print,
};
use anyhow::Result;
use binloc::{Model, Recipe};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show a model's format version, recipe, and training heads and speakers
    Info {
        /// A model file [default: the pretrained model]
        model: Option<PathBuf>,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Check a recipe and print it in full, or list the built-in ones
    Recipe {
        /// A built-in recipe or a TOML file
        #[arg(value_name = "NAME|FILE")]
        recipe: Option<PathBuf>,
    },
}

pub(crate) fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Info { model, json } => describe(&load_model(model.as_deref())?, json)?,
        Action::Recipe { recipe: None } => Recipe::builtin_names().try_for_each(print::line)?,
        Action::Recipe { recipe: Some(name) } => {
            print::line(load_recipe(&name)?.to_toml()?.trim_end())?;
        }
    }
    Ok(())
}

fn describe(model: &Model, as_json: bool) -> Result<()> {
    if as_json {
        return Ok(print::json(&json!({
            "format": Model::FORMAT,
            "recipe": model.recipe(),
            "heads": model.heads(),
            "speakers": model.speakers(),
        }))?);
    }
    print::line(format_args!("format: {}", Model::FORMAT))?;
    for (what, names) in [("heads", model.heads()), ("speakers", model.speakers())] {
        print::line(format_args!("{what} ({}): {}", names.len(), names.join(", ")))?;
    }
    Ok(print::line(format_args!("recipe:\n\n{}", model.recipe().to_toml()?.trim_end()))?)
}
