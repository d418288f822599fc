//! O'Dwyer and Boland 2022: tables 1 to 4, and figures 2 to 7.
//!
//! The paper's "azimuth" and "elevation" are CIPIC's lateral and polar angles.

mod clusters;
mod plan;
mod planes;
mod published;
mod sphere;

pub(crate) use plan::Plan;

use crate::{
    findings::{Findings, Stages},
    lab::Lab,
};
use binloc::{
    Error,
    cluster::AdaptiveAffinityPropagation,
    eval::{Angle, Metric},
};
use plan::{Method, SAMPLE_RATE};
use planes::{PLANES, SAGITTAL};

/// One step of CIPIC's grid, in each angle.
const LATERAL: Metric = Metric::Accuracy { angle: Angle::Lateral, tolerance: 5.0 };
const POLAR: Metric = Metric::Accuracy { angle: Angle::Polar, tolerance: 6.0 };

pub(crate) fn reproduce(
    lab: &Lab<'_>,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<Stages, Error> {
    findings.report.paragraph(
        "What the paper calls azimuth and elevation are the lateral and polar angles. Its sagittal \
         plane at 45° lies to the right.",
    );
    if let Some(reductions) = plan.reductions() {
        findings.note(reductions);
    }
    lab.state_shortage(&plan.sphere.data, SAMPLE_RATE, findings)?;

    let sagittal = SAGITTAL.measure(lab, plan)?;
    let similarity = planes::similarity(lab, &sagittal, Method::Network)?;
    let adaptive = AdaptiveAffinityPropagation::new().fit(similarity.values())?;
    let clustering = adaptive.best.clustering.clone();
    let centres = [
        ("clustered", lab.numbered(&published::centres())),
        ("found", clustering.exemplars.clone()),
    ];
    let model = sphere::present(lab, plan, &centres, findings)?;
    let stages = Stages { similarity, clustering, model };

    findings.report.heading("One training head, three planes");
    for plane in PLANES.iter().filter(|_| !plan.stages_only) {
        plane.present(plan, &plane.measure(lab, plan)?, findings);
    }
    SAGITTAL.present(plan, &sagittal, findings);
    planes::figure_5(lab, plan, &sagittal, findings)?;
    clusters::present(&stages, &adaptive, findings)?;
    clusters::figure_7(lab, plan, &centres, &sagittal, findings)?;
    Ok(stages)
}

/// The key and the training heads of the models on the paper's centres and on ours.
type Centres = [(&'static str, Vec<usize>); 2];

/// The key and the label of each choice of training heads.
const CHOICES: [(&str, &str); 3] =
    [("single", "No clustering"), ("clustered", "The paper's centres"), ("found", "Our centres")];
