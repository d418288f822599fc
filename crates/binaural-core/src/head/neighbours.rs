//! Which measurements make up a direction, and with what weights.
//!
//! The corners of the Delaunay triangle around a direction are the measurements whose weighted mean
//! is that direction and whose spread about it is least. That is a linear programme with three
//! constraints, so a few simplex steps find them with no triangulation to build or keep. Slack
//! variables let the mean miss the direction at a price, which serves single rings and the edges of
//! a grid.

use crate::{
    Direction, Seed,
    direction::{cross, dot},
};

/// Within this angle, in degrees, a measurement is the direction.
const SAME: f64 = 0.1;

/// Measurements further away than this, in degrees, are not considered.
const REACH: f64 = 45.0;

/// The largest weighted RMS angle to the measurements, in degrees. It is half a ring's step
/// midway between two of them, and 18.8° in the widest gaps of SADIE's grid.
const MAX_SPREAD: f64 = 19.0;

/// How far, in degrees, the measurements' weighted mean may miss the direction. The chords of a ring
/// with steps of 30° leave the ring by up to this much.
const MAX_MISS: f64 = 1.0;

/// The cost of missing by one radian. It is above the slope of any triangle within [`REACH`].
const MISS_COST: f64 = 1.0;

/// The cost of being at no distance rather than the greatest: enough to decide between duplicates.
const NEARNESS_COST: f64 = 1e-4;

/// The size of a fixed random cost that picks one diagonal of each rectangle in a regular grid.
const TIE_COST: f64 = 1e-8;

/// A bound against cycling. Real grids take under twenty steps.
const MAX_STEPS: usize = 200;

/// A measurement or a slack, as a column of the programme.
#[derive(Clone, Copy)]
struct Column {
    measurement: Option<usize>,
    /// Its place in the plane that touches the sphere at the direction; then 1, or 0 for a slack.
    entries: [f64; 3],
    cost: f64,
}

/// One to three measurements with weights that sum to 1, the heaviest first. `None` if the
/// measurements do not surround `wanted` closely.
pub(super) fn weights(
    directions: &[Direction],
    distances: Option<&[f64]>,
    wanted: Direction,
) -> Option<Vec<(usize, f64)>> {
    let distance = |index: usize| distances.map_or(1.0, |distances| distances[index]);
    let within = |angle: f64| {
        let least = angle.to_radians().cos();
        (0..directions.len()).filter(move |&index| directions[index].cosine_to(wanted) >= least)
    };
    let farther = |best, next| if distance(next) > distance(best) { next } else { best };
    if let Some(index) = within(SAME).reduce(farther) {
        return Some(vec![(index, 1.0)]);
    }
    let farthest = distance(within(REACH).reduce(farther)?);
    let axes = tangent_axes(wanted);
    let column = |index: usize| {
        let secant = directions[index].cosine_to(wanted).recip();
        let [u, v] = axes.map(|axis| dot(axis, directions[index].vector()) * secant);
        let tie = Seed(0).nth(index).0 as f64 / u64::MAX as f64;
        let penalty = NEARNESS_COST * (1.0 - distance(index) / farthest) + TIE_COST * tie;
        Column { measurement: Some(index), entries: [u, v, 1.0], cost: secant * (1.0 + penalty) }
    };
    let solution = minimise(within(REACH).map(column).collect())?;
    accept(&solution, |index| directions[index].angle_to(wanted))
}

/// The simplex method for the weights that make the columns sum to `[0, 0, 1]` at the least cost.
fn minimise(mut columns: Vec<Column>) -> Option<[(Column, f64); 3]> {
    let slack = |u, v| Column { measurement: None, entries: [u, v, 0.0], cost: MISS_COST };
    let nearest = *columns.iter().min_by(|a, b| a.cost.total_cmp(&b.cost))?;
    let [u, v, _] = nearest.entries;
    let mut basis = [nearest, slack(-u.signum(), 0.0), slack(0.0, -v.signum())];
    columns.extend([slack(1.0, 0.0), slack(-1.0, 0.0), slack(0.0, 1.0), slack(0.0, -1.0)]);
    for _ in 0..MAX_STEPS {
        let inverse = invert(basis.map(|column| column.entries));
        let weights = inverse.map(|row| row[2].max(0.0));
        let prices = [0, 1, 2].map(|j| (0..3).map(|i| basis[i].cost * inverse[i][j]).sum());
        let savings =
            columns.iter().map(|column| (column, dot(prices, column.entries) - column.cost));
        let (entering, saving) = savings.max_by(|a, b| a.1.total_cmp(&b.1))?;
        if saving < 1e-4 * TIE_COST {
            return Some([0, 1, 2].map(|i| (basis[i], weights[i])));
        }
        let rates = inverse.map(|row| dot(row, entering.entries));
        let room = |i: &usize| weights[*i] / rates[*i];
        let leaving =
            (0..3).filter(|&i| rates[i] > 1e-9).min_by(|a, b| room(a).total_cmp(&room(b)));
        basis[leaving?] = *entering;
    }
    None
}

fn accept(solution: &[(Column, f64)], angle: impl Fn(usize) -> f64) -> Option<Vec<(usize, f64)>> {
    let (mut weights, mut miss_squared) = (Vec::new(), 0.0);
    for &(column, weight) in solution.iter().filter(|(_, weight)| *weight > 1e-9) {
        match column.measurement {
            Some(index) => weights.push((index, weight)),
            None => miss_squared += weight.to_degrees().powi(2),
        }
    }
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    let spread_squared: f64 = weights.iter().map(|&(i, weight)| weight * angle(i).powi(2)).sum();
    let is_close = miss_squared <= MAX_MISS.powi(2) && spread_squared <= MAX_SPREAD.powi(2);
    (is_close && !weights.is_empty()).then_some(weights)
}

/// The unit vectors of growing azimuth and elevation at `direction`.
fn tangent_axes(direction: Direction) -> [[f64; 3]; 2] {
    let east = Direction::from_azimuth_elevation(direction.azimuth() + 90.0, 0.0).vector();
    [east, cross(direction.vector(), east)]
}

/// The rows of the inverse of the matrix with these columns.
fn invert([a, b, c]: [[f64; 3]; 3]) -> [[f64; 3]; 3] {
    let determinant = dot(a, cross(b, c));
    [cross(b, c), cross(c, a), cross(a, b)].map(|row| row.map(|entry| entry / determinant))
}
