//! `binloc cluster`: affinity propagation on a similarity matrix.

use crate::{arguments::Compute, print};
use anyhow::{Context, Result};
use binloc::{
    Clusters,
    cluster::{AdaptiveAffinityPropagation, AffinityPropagation, Clustering},
    eval::Similarity,
};
use serde::Serialize;
use std::{io, path::PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A square CSV table, with or without names: row i, column k is how well k stands for i
    #[arg(value_name = "MATRIX.csv")]
    matrix: PathBuf,
    /// How readily a point becomes an exemplar; higher gives more clusters [default: the median entry]
    #[arg(long, value_name = "P", group = "count", allow_hyphen_values = true)]
    preference: Option<f64>,
    /// Find exactly this many clusters
    #[arg(long, value_name = "K", group = "count")]
    clusters: Option<usize>,
    /// Lower the preference step by step, and keep the clusters with the best silhouette
    #[arg(long, group = "count", conflicts_with_all = ["damping", "max_iterations"])]
    adaptive: bool,
    /// The share of each message that an iteration keeps, below 1
    #[arg(long, default_value_t = 0.5)]
    damping: f64,
    /// Give up after this many iterations
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_iterations: usize,
    /// Print JSON, with points and clusters numbered from 0
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compute: Compute,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    clusters: Clusters,
    /// What the adaptive search visited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<Visit>,
}

#[derive(Serialize)]
struct Visit {
    clusters: usize,
    silhouette: f64,
    smallest_cluster: usize,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.compute.start()?;
    let similarity = Similarity::read(&args.matrix)?;
    let found = if args.adaptive { adaptive(&similarity) } else { plain(&args, &similarity) };
    let (clustering, candidates) =
        found.with_context(|| format!("cannot cluster {}", args.matrix.display()))?;
    let answer = Answer { clusters: Clusters::new(&clustering, similarity.values())?, candidates };
    if args.json {
        print::json(&answer)?
    } else {
        describe(&answer, &clustering, similarity.names())?
    }
    Ok(())
}

fn plain(args: &Args, similarity: &Similarity) -> Result<(Clustering, Vec<Visit>)> {
    let settings =
        AffinityPropagation::new().damping(args.damping).max_iterations(args.max_iterations);
    let settings = match (args.preference, args.clusters) {
        (Some(preference), _) => settings.preference(preference),
        (_, Some(count)) => settings.clusters(count),
        (None, None) => settings,
    };
    let clustering = settings.fit(similarity.values())?;
    if !clustering.converged {
        print::note(
            "warning: the clusters did not settle; try --damping 0.9 --max-iterations 1000",
        );
    }
    Ok((clustering, Vec::new()))
}

fn adaptive(similarity: &Similarity) -> Result<(Clustering, Vec<Visit>)> {
    let found = AdaptiveAffinityPropagation::new().fit(similarity.values())?;
    if !found.complete {
        print::note(
            "warning: the search ran out of iterations before it came down to two clusters",
        );
    }
    let visits = found.candidates.iter().map(|candidate| Visit {
        clusters: candidate.clustering.exemplars.len(),
        silhouette: candidate.silhouette,
        smallest_cluster: candidate.smallest_cluster,
    });
    Ok((found.best.clustering, visits.collect()))
}

fn describe(answer: &Answer, clustering: &Clustering, names: &[String]) -> io::Result<()> {
    let count = clustering.exemplars.len();
    match answer.clusters.silhouette {
        Some(silhouette) => {
            print::line(format_args!("{count} clusters, silhouette {silhouette:.3}"))?
        }
        None => print::line("1 cluster")?,
    }
    for (cluster, &exemplar) in clustering.exemplars.iter().enumerate() {
        let members: Vec<&str> = clustering.members(cluster).map(|point| &*names[point]).collect();
        print::line(format_args!("{}: {}", names[exemplar], members.join(", ")))?;
    }
    if !answer.candidates.is_empty() {
        print::line("\nclusters  silhouette  smallest")?;
    }
    for Visit { clusters, silhouette, smallest_cluster } in &answer.candidates {
        print::line(format_args!("{clusters:8}  {silhouette:10.3}  {smallest_cluster:8}"))?;
    }
    Ok(())
}
