//! Runs the three stages with features and a learner of your own, on simulated data.

use binloc::{
    Classifier, CoreError, Error, Examples, FeatureExtractor, Learner, Progress, Recipe, Seed,
    Stereo, Workflow,
    ndarray::{Array1, Array2, ArrayView2, Axis, s},
    workflow::{simulated_heads, simulated_speech},
};

const SAMPLE_RATE: u32 = 16_000;
/// A millisecond: more than sound takes from one ear to the other.
const MAX_LAG: usize = 16;

/// One row per signal: how well the ears' slopes agree at each lag, and their level difference.
#[derive(Clone)]
struct Slopes;

impl FeatureExtractor for Slopes {
    fn sample_rate(&self) -> u32 {
        SAMPLE_RATE
    }

    fn dimension(&self) -> usize {
        2 * MAX_LAG + 2
    }

    fn extract(&self, signal: &Stereo) -> Result<Array2<f32>, CoreError> {
        if signal.len() <= 2 * MAX_LAG + 1 {
            return Ok(Array2::zeros((0, self.dimension())));
        }
        let slope = |ear: &[f32]| ear.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let [left, right]: [Array1<f32>; 2] = signal.ears().map(slope);
        let [of_left, of_right] = [&left, &right].map(|ear| ear.dot(ear).sqrt().max(1e-9));
        let middle = left.slice(s![MAX_LAG..left.len() - MAX_LAG]);
        let lags = right.windows(middle.len()).into_iter();
        let agreement = lags.map(|shifted| shifted.dot(&middle) / (of_left * of_right));
        let row: Array1<f32> = agreement.chain([(of_left / of_right).log10()]).collect();
        Ok(row.insert_axis(Axis(0)))
    }
}

/// Learns the mean row of each direction.
#[derive(Clone)]
struct NearestMean;

struct Means(Array2<f32>);

impl Learner for NearestMean {
    type Classifier = Means;

    fn fit(
        &self,
        training: Examples<'_>,
        _validation: Option<Examples<'_>>,
        _seed: Seed,
        _progress: &Progress,
    ) -> Result<Means, CoreError> {
        let mut sums = Array2::zeros((training.classes(), training.features().ncols()));
        let mut counts = Array2::<f32>::zeros((training.classes(), 1));
        for (row, &label) in training.features().outer_iter().zip(training.labels()) {
            sums.row_mut(label as usize).scaled_add(1.0, &row);
            counts[[label as usize, 0]] += 1.0;
        }
        Ok(Means(sums / counts))
    }
}

impl Classifier for Means {
    fn probabilities(&self, features: ArrayView2<'_, f32>) -> Result<Array2<f32>, CoreError> {
        let mut probabilities = Array2::zeros((features.nrows(), self.0.nrows()));
        for (row, mut output) in features.outer_iter().zip(probabilities.outer_iter_mut()) {
            let nearness = (&self.0 - &row).pow2().sum_axis(Axis(1)).mapv(|d| 1.0 / (d + 1e-6));
            output.assign(&(&nearness / nearness.sum()));
        }
        Ok(probabilities)
    }
}

fn main() -> Result<(), Error> {
    // The recipe still gives the directions, and how much is played from each.
    let (recipe, seed) = (Recipe::wang2020(), Seed(7));
    let (heads, speech) = (simulated_heads(&recipe, seed)?, simulated_speech(&recipe, seed)?);
    let workflow = Workflow::new(recipe).seed(seed).features(Slopes).learner(NearestMean);
    println!("{}", workflow.run(&heads, &speech)?.results);
    Ok(())
}
