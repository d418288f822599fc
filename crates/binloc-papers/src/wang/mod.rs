//! Wang et al. 2020: tables 1 to 5, and figures 1 and 5 to 15.

mod centres;
mod comparison;
mod plan;
mod preference;
mod published;
mod similarity;
mod sizes;

pub(crate) use plan::Plan;

use crate::{
    findings::{Findings, Stages},
    lab::{Job, Lab, Trained},
    scores::{Scores, Tally},
};
use binloc::{
    Error, Grid, Head, Recipe,
    cluster::AffinityPropagation,
    eval::{Metric, Similarity},
    recipe::Data,
    train::Trainer,
};
use plan::SAMPLE_RATE;

pub(crate) fn reproduce(
    lab: &Lab<'_>,
    plan: &Plan,
    other_heads: &[Head],
    findings: &mut Findings,
) -> Result<Stages, Error> {
    state_scale(lab, plan, findings)?;
    let similarity = compare_heads(lab, plan)?;
    let clustering = AffinityPropagation::new().fit(similarity.values())?;

    let retrained = |name, heads: Vec<usize>| Job::new(name, plan.proposed(heads.len()), heads);
    let mut jobs = vec![
        retrained("proposed", lab.numbered(&published::centres())),
        retrained("found", clustering.exemplars.clone()),
    ];
    if !plan.stages_only {
        jobs.extend(baselines(lab, plan)?);
        jobs.extend(centres::jobs(lab, plan, &similarity)?);
    }
    let stage = lab.section("retraining");
    let trained = stage.train("Retraining", &jobs)?;
    let scores = test(&stage, "Testing", &trained, &plan.data)?;
    let stages = Stages { similarity, clustering, model: trained[0].model.clone() };

    comparison::present(lab, plan, &stages, &scores, findings)?;
    similarity::present(lab, &stages, findings);
    if !plan.stages_only {
        preference::present(lab, &stages.similarity, findings)?;
        centres::present(lab, &scores, findings);
        centres::present_other_database(lab, plan, other_heads, &trained, findings)?;
        sizes::present(lab, plan, findings)?;
    }
    Ok(stages)
}

fn state_scale(lab: &Lab<'_>, plan: &Plan, findings: &mut Findings) -> Result<(), Error> {
    if let Some(reductions) = plan.reductions() {
        findings.note(reductions);
    }
    lab.state_shortage(&plan.data, SAMPLE_RATE, findings)
}

/// Stage 1.
fn compare_heads(lab: &Lab<'_>, plan: &Plan) -> Result<Similarity, Error> {
    let trainer = Trainer::new(plan.similarity())?
        .seed(lab.seed.named("similarity"))
        .progress(lab.progress.clone())
        .folder(lab.folder.section("similarity"));
    Ok(trainer.similarity(&lab.heads, &lab.speech.seen, &lab.speech.test)?)
}

/// The heads that table 5 is not tested on: the paper's centres, and the head of Ma's method.
fn training_heads(lab: &Lab<'_>) -> Vec<usize> {
    lab.numbered(&[&published::centres()[..], &[published::MA_HEAD]].concat())
}

/// The paper fits the parametric models to all heads. Here they see no test head.
fn baselines(lab: &Lab<'_>, plan: &Plan) -> Result<Vec<Job>, Error> {
    let mut jobs = vec![Job::new("ma", plan.ma()?, lab.numbered(&[published::MA_HEAD]))];
    for (name, recipe) in [("pang", "pang"), ("raspaud", "raspaud"), ("gcc_phat", "gcc-phat")] {
        jobs.push(Job::new(name, Recipe::builtin(recipe)?, training_heads(lab)));
    }
    Ok(jobs)
}

fn test(
    lab: &Lab<'_>,
    task: &str,
    trained: &[Trained],
    data: &Data,
) -> Result<Scores<Tally>, Error> {
    let stimuli = lab.test_stimuli(&data.test, SAMPLE_RATE)?;
    lab.test(task, trained, (&Grid::cipic_horizon(), &stimuli), Tally::new)
}

/// The figure of the model `name` on each of `heads`.
fn per_head(scores: &Scores<Tally>, name: &str, heads: &[usize], metric: Metric) -> Vec<f64> {
    scores.on(name, heads).iter().map(|tally| metric.of(&tally.trials())).collect()
}
