//! The cases. Each file here has its peer under the same name in `benches/peers`.

mod cluster;
mod features;
mod forest;
mod gammatone;
mod labelled;
mod locate;
mod network;
mod render;
mod sofa;
mod workflow;

use crate::harness::Case;

/// In the order of the table.
pub(crate) fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    cases.extend(gammatone::cases());
    cases.extend(features::cases());
    cases.extend(render::cases());
    cases.extend(network::cases());
    cases.extend(forest::cases());
    cases.extend(cluster::cases());
    cases.extend(sofa::cases());
    cases.extend(workflow::cases());
    cases.extend(locate::cases());
    cases
}
