//! Fitted classifiers, and the probabilities that they give.

use super::Axes;
use binaural_core::{Classifier, Error};
use localizer_classic::Forest;
use localizer_dnn::{Network, Workspace, softmax};
use ndarray::{ArrayView2, Axis};
use std::sync::Arc;

/// What a [`Learning`](crate::recipe::Learning) that takes features has learnt.
#[derive(Clone)]
pub enum Fitted {
    /// One network.
    Network(Network),
    /// A network for each band of a row.
    BandNetworks(Vec<Network>),
    /// A random forest.
    Forest(Forest),
    /// A classifier for each interaural angle.
    Split {
        /// The classes of the two.
        axes: Axes,
        /// Gives the lateral angle.
        lateral: Box<Fitted>,
        /// Gives the polar angle.
        polar: Box<Fitted>,
    },
    /// A user's classifier.
    Own(Arc<dyn Classifier>),
}

/// Memory that is kept between calls, so that networks run without allocating.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    workspace: Workspace,
    band: Vec<f32>,
}

impl Fitted {
    /// Checks that it takes rows of `dimension` values and tells `classes` classes apart.
    pub(crate) fn check(&self, dimension: usize, classes: usize) -> Result<(), Error> {
        let expect = |expected: [usize; 2], found: [usize; 2]| match expected == found {
            true => Ok(()),
            false => Err(Error::invalid(
                "inputs and outputs of the classifier",
                format!("{expected:?}"),
                format!("{found:?}"),
            )),
        };
        match self {
            Self::Network(network) => {
                expect([dimension, classes], [network.inputs(), network.outputs()])
            }
            Self::BandNetworks(networks) => {
                let inputs = networks.iter().map(Network::inputs).sum();
                expect([dimension, classes], [inputs, classes])?;
                networks.iter().try_for_each(|n| expect([inputs, classes], [inputs, n.outputs()]))
            }
            Self::Forest(forest) => {
                expect([dimension, classes], [forest.dimension(), forest.classes()])
            }
            Self::Split { axes, lateral, polar } => {
                expect([dimension, classes], [dimension, axes.lateral.labels.len()])?;
                lateral.check(dimension, axes.lateral.classes)?;
                polar.check(dimension, axes.polar.classes)
            }
            Self::Own(_) => Ok(()),
        }
    }

    /// Replaces `output` by a row of `classes` probabilities for each of `rows`, which must be in
    /// standard layout. A row's result does not depend on the other rows.
    pub(crate) fn probabilities(
        &self,
        rows: ArrayView2<'_, f32>,
        classes: usize,
        scratch: &mut Scratch,
        output: &mut Vec<f32>,
    ) -> Result<(), Error> {
        output.clear();
        match self {
            Self::Network(network) => {
                let inputs = rows.as_slice().expect("rows are in standard layout");
                output.extend_from_slice(network.forward(inputs, &mut scratch.workspace)?);
                normalise_logits(output, classes);
            }
            Self::BandNetworks(networks) => {
                output.resize(rows.nrows() * classes, 0.0);
                sum_logits(networks, rows, scratch, output)?;
                normalise_logits(output, classes);
            }
            Self::Forest(forest) => output.extend(&forest.probabilities(rows)?),
            Self::Split { axes, lateral, polar } => {
                let [mut across, mut around] = [Vec::new(), Vec::new()];
                lateral.probabilities(rows, axes.lateral.classes, scratch, &mut across)?;
                polar.probabilities(rows, axes.polar.classes, scratch, &mut around)?;
                multiply_axes(axes, &across, &around, output);
            }
            Self::Own(classifier) => {
                let probabilities = classifier.probabilities(rows)?;
                if probabilities.dim() != (rows.nrows(), classes) {
                    let expected = format!("{:?}", (rows.nrows(), classes));
                    let found = format!("{:?}", probabilities.dim());
                    return Err(Error::invalid("shape of the probabilities", expected, found));
                }
                output.extend(&probabilities);
            }
        }
        Ok(())
    }
}

fn normalise_logits(logits: &mut [f32], classes: usize) {
    for row in logits.chunks_exact_mut(classes) {
        softmax(row);
    }
}

/// The softmax of this sum is the normalised product of the bands' probabilities, and cannot
/// underflow as that product would.
fn sum_logits(
    networks: &[Network],
    mut rows: ArrayView2<'_, f32>,
    scratch: &mut Scratch,
    sum: &mut [f32],
) -> Result<(), Error> {
    for network in networks {
        let band;
        (band, rows) = rows.split_at(Axis(1), network.inputs());
        scratch.band.clear();
        band.outer_iter().for_each(|row| scratch.band.extend(row));
        let logits = network.forward(&scratch.band, &mut scratch.workspace)?;
        sum.iter_mut().zip(logits).for_each(|(sum, logit)| *sum += *logit);
    }
    Ok(())
}

fn multiply_axes(axes: &Axes, lateral: &[f32], polar: &[f32], output: &mut Vec<f32>) {
    let rows = lateral.chunks(axes.lateral.classes).zip(polar.chunks(axes.polar.classes));
    for (lateral, polar) in rows {
        let pairs = axes.lateral.labels.iter().zip(&axes.polar.labels);
        output.extend(pairs.map(|(&i, &j)| lateral[i as usize] * polar[j as usize]));
    }
}
