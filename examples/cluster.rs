//! Clusters data that is not audio: words, by how they are spelled.

use ap_cluster::{AdaptiveAffinityPropagation, AffinityPropagation, Clustering, Error};
use ndarray::Array2;
use std::collections::HashSet;

const WORDS: [&str; 20] = [
    "listen",
    "locate",
    "cluster",
    "measure",
    "listener",
    "location",
    "clusters",
    "measured",
    "listening",
    "located",
    "clustering",
    "measurement",
    "listened",
    "locating",
    "clustered",
    "measuring",
    "glisten",
    "relocate",
    "bluster",
    "treasure",
];

/// The share of their letter pairs that two words have in common, from 0 to 1.
fn likeness(a: &str, b: &str) -> f64 {
    let [a, b] = [a, b].map(|word| word.as_bytes().windows(2).collect::<HashSet<_>>());
    a.intersection(&b).count() as f64 / a.union(&b).count() as f64
}

fn show(clustering: &Clustering) {
    for (cluster, &exemplar) in clustering.exemplars.iter().enumerate() {
        let members: Vec<_> = clustering.members(cluster).map(|point| WORDS[point]).collect();
        println!("  {}: {}", WORDS[exemplar], members.join(" "));
    }
}

fn main() -> Result<(), Error> {
    let shape = (WORDS.len(), WORDS.len());
    let similarity = Array2::from_shape_fn(shape, |(i, k)| likeness(WORDS[i], WORDS[k]));

    println!("At the median preference:");
    show(&AffinityPropagation::new().fit(similarity.view())?);

    println!("In two clusters:");
    show(&AffinityPropagation::new().clusters(2).fit(similarity.view())?);

    let adaptive = AdaptiveAffinityPropagation::new().fit(similarity.view())?;
    println!("With the best silhouette, {:.2}:", adaptive.best.silhouette);
    show(&adaptive.best.clustering);
    Ok(())
}
