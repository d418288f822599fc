//! Which tensors each kind of model has. The recipe tells the reader what to expect.

use super::{
    Model, Provenance,
    container::{Reader, Writer, damaged},
};
use crate::{
    Error, Recipe,
    parts::{Axes, Cues, Fitted, Method},
    recipe::Learning,
    robust::{Calibration, RobustModel},
};
use binaural_core::{Error as CoreError, Grid};
use localizer_classic::{FlatForest, Forest, Parametric};
use localizer_dnn::Network;
use ndarray::aview1;
use serde::{Deserialize, Serialize};

const COEFFICIENTS: &str = "coefficients";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    format: u32,
    recipe: Recipe,
    heads: Vec<String>,
    speakers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    calibration: Option<Calibration>,
}

pub(super) fn encode(model: &Model) -> Result<Vec<u8>, Error> {
    let mut file = Writer::default();
    match model.method() {
        Method::Classifier(Cues::Own(_), _) => return Err(not_storable("features")),
        Method::Classifier(_, fitted) => write_fitted(&mut file, "", fitted)?,
        Method::Parametric(parametric) => {
            file.floats(COEFFICIENTS.into(), parametric.coefficients().view().into_dyn());
        }
        Method::Robust(robust) => write_network(&mut file, "", robust.network()),
    }
    let description = Description {
        format: Model::FORMAT,
        recipe: model.recipe().clone(),
        heads: model.heads().to_vec(),
        speakers: model.speakers().to_vec(),
        calibration: model.robust().map(RobustModel::calibration),
    };
    file.finish(serde_json::to_string(&description).map_err(CoreError::other)?)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Model, Error> {
    let file = Reader::new(bytes)?;
    let Description { recipe, heads, speakers, calibration, .. } =
        serde_json::from_str(&file.description).map_err(damaged)?;
    recipe.check()?;
    let grid = recipe.directions.grid()?;
    let method = match &recipe.learner {
        Learning::Parametric(settings) => {
            let values = file.floats(COEFFICIENTS)?.into_dimensionality().map_err(damaged)?;
            let rate = recipe.sample_rate;
            Method::Parametric(Parametric::from_coefficients(settings, &grid, rate, values.view())?)
        }
        Learning::Robust(_) => {
            let calibration = calibration.ok_or_else(|| damaged("it has no calibration"))?;
            Method::Robust(RobustModel::new(read_network(&file, "")?, calibration)?)
        }
        learner => {
            let cues = Cues::of(&recipe)?;
            let fitted = read_fitted(&file, "", learner, &grid, cues.bands())?;
            Method::Classifier(cues, fitted)
        }
    };
    Model::new(recipe, method, Provenance { heads, speakers })
}

fn write_fitted(file: &mut Writer, prefix: &str, fitted: &Fitted) -> Result<(), Error> {
    match fitted {
        Fitted::Network(network) => write_network(file, prefix, network),
        Fitted::BandNetworks(networks) => {
            for (band, network) in networks.iter().enumerate() {
                write_network(file, &format!("{prefix}band.{band}."), network);
            }
        }
        Fitted::Forest(forest) => {
            let FlatForest { integers, floats } = forest.to_flat();
            file.integers(format!("{prefix}forest.integers"), &integers);
            file.floats(format!("{prefix}forest.floats"), aview1(&floats).into_dyn());
        }
        Fitted::Split { lateral, polar, .. } => {
            write_fitted(file, "lateral.", lateral)?;
            write_fitted(file, "polar.", polar)?;
        }
        Fitted::Own(_) => return Err(not_storable("classifier")),
    }
    Ok(())
}

fn read_fitted(
    file: &Reader<'_>,
    prefix: &str,
    learner: &Learning,
    grid: &Grid,
    bands: usize,
) -> Result<Fitted, Error> {
    Ok(match learner {
        Learning::Network(_) => Fitted::Network(read_network(file, prefix)?),
        Learning::BandNetworks(_) => {
            let read = |band| read_network(file, &format!("{prefix}band.{band}."));
            Fitted::BandNetworks((0..bands).map(read).collect::<Result<_, _>>()?)
        }
        Learning::Forest(_) => Fitted::Forest(Forest::from_flat(FlatForest {
            integers: file.integers(&format!("{prefix}forest.integers"))?,
            floats: file.floats(&format!("{prefix}forest.floats"))?.into_raw_vec_and_offset().0,
        })?),
        Learning::Split { lateral, polar } => Fitted::Split {
            axes: Axes::of(grid),
            lateral: read_fitted(file, "lateral.", lateral, grid, bands)?.into(),
            polar: read_fitted(file, "polar.", polar, grid, bands)?.into(),
        },
        Learning::Parametric(_) | Learning::Robust(_) => {
            return Err(damaged("it is no classifier"));
        }
    })
}

fn write_network(file: &mut Writer, prefix: &str, network: &Network) {
    for (name, values) in network.tensors() {
        file.floats(format!("{prefix}network.{name}"), values.view());
    }
}

fn read_network(file: &Reader<'_>, prefix: &str) -> Result<Network, Error> {
    Ok(Network::from_tensors(&file.floats_under(&format!("{prefix}network."))?)?)
}

fn not_storable(part: &str) -> Error {
    CoreError::invalid(format!("{part} of a model to be saved"), "a built-in kind", "your own")
        .into()
}
