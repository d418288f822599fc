//! Runs the three stages on simulated heads and speech, and writes the report.

use binloc::{
    Error, Recipe, Seed, Workflow,
    workflow::{simulated_heads, simulated_speech},
};

const FOLDER: &str = "target/workflow";

fn main() -> Result<(), Error> {
    let (recipe, seed) = (Recipe::wang2020(), Seed(7));
    // For real data: `binloc::hrtf::read_dir("cipic")?` and `binloc::audio::read_corpus(&["tsp"])?`.
    let heads = simulated_heads(&recipe, seed)?;
    let speech = simulated_speech(&recipe, seed)?;

    // `Workflow::run` is these four steps in one call.
    let study = Workflow::new(recipe).seed(seed).study(&heads, &speech)?;
    eprintln!("Training a model on each of {} heads, and testing it on all", study.heads().len());
    let similarity = study.similarity()?;
    let choice = study.cluster(similarity)?;
    eprintln!("Retraining on the centres of {} clusters, and comparing", choice.centres.len());
    let outcome = study.retrain(choice)?;

    outcome.write(FOLDER)?;
    println!("{}\n\nThe report is {FOLDER}/report.html", outcome.results);
    Ok(())
}
