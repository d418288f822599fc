//! Sources as the peaks of a posterior.

use binaural_core::{Direction, Error, Grid, Posterior, Source};

/// Peaks nearer than this, in degrees, are one source.
const SEPARATION: f64 = 15.0;

/// Up to `count` sources, strongest first. Each direction belongs to its nearest peak: a source's
/// strength is the probability of its directions, and its radius holds 90 % of that.
pub(super) fn peaks(posterior: &Posterior, count: usize) -> Result<Vec<Source>, Error> {
    let mut found = vec![posterior.most_probable()];
    while found.len() < count {
        let is_apart = |d: Direction| found.iter().all(|peak| peak.angle_to(d) >= SEPARATION);
        // It fails where no probability is left for another source.
        let Ok(rest) = posterior.with_prior(|d| f32::from(is_apart(d))) else { break };
        found.push(rest.most_probable());
    }
    let found = Grid::new(found)?;
    let source = |(index, &direction): (usize, &Direction)| {
        let is_own = |d: Direction| f32::from(found.nearest(d) == index);
        let shares = posterior.grid().iter().zip(posterior.probabilities());
        let strength: f64 = shares.map(|(&d, p)| f64::from(is_own(d) * p)).sum();
        let radius90 = posterior.with_prior(is_own)?.radius(direction, 0.9);
        Ok(Source::new(direction, radius90, strength.min(1.0)))
    };
    let mut sources: Vec<_> = found.iter().enumerate().map(source).collect::<Result<_, Error>>()?;
    sources.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;

    #[test]
    fn a_shoulder_is_no_second_source() {
        let grid = [0.0, 5.0, 40.0, 80.0].map(|a| Direction::from_azimuth_elevation(a, 0.0));
        let posterior = Posterior::new(Grid::new(grid).unwrap(), vec![5.0, 3.0, 2.0, 0.0]).unwrap();
        let sources = peaks(&posterior, 3).unwrap();
        let found: Vec<_> = sources.iter().map(|s| (s.direction.azimuth(), s.radius90)).collect();
        assert_eq!(found, [(0.0, 5.0), (40.0, 0.0)]);
        assert_abs_diff_eq!(sources[0].strength, 0.8, epsilon = 1e-6);
        assert_eq!(peaks(&posterior, 1).unwrap()[0].radius90, 40.0);
    }
}
