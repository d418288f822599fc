//! Whether the stated directions can be those of the responses. This notices positions in another
//! order than the responses, and positions whose type or units are stated wrongly.

use super::Finding;
use binaural_core::Head;

/// The most measurements that are looked at.
const SAMPLE: usize = 100;

/// How far apart neighbours are at most, in degrees.
const NEIGHBOURHOOD: f64 = 25.0;

/// By how much neighbours' interaural delays may differ: seconds for errors of measurement, and
/// seconds per degree. A large head's delay changes by 10 µs a degree.
const SLACK: f64 = 0.2e-3;
const SLOPE: f64 = 12e-6;

/// The fewest pairs of neighbours that are evidence.
const LEAST_PAIRS: usize = 20;

/// The shares of pairs that differ by more, from which some directions are wrong, and most. Good
/// heads of five databases reach 0.014.
const SOME: f64 = 0.06;
const MOST: f64 = 0.25;

pub(super) fn finding(head: &Head) -> Option<Finding> {
    let directions = head.directions();
    let count = directions.len().min(SAMPLE);
    let sample: Vec<_> = (0..count)
        .map(|step| step * directions.len() / count)
        .map(|index| (directions[index], head.interaural_delay(index)))
        .collect();
    let least_cosine = NEIGHBOURHOOD.to_radians().cos();
    let (mut pairs, mut jumps) = (0, 0);
    for (index, &(direction, delay)) in sample.iter().enumerate() {
        let earlier = sample[..index].iter();
        for (other, its_delay) in earlier.filter(|(d, _)| d.cosine_to(direction) > least_cosine) {
            pairs += 1;
            jumps +=
                usize::from((delay - its_delay).abs() > SLACK + SLOPE * other.angle_to(direction));
        }
    }
    match (pairs, jumps as f64 / pairs as f64) {
        (LEAST_PAIRS.., MOST..) => Some(Finding::Misplaced),
        (LEAST_PAIRS.., SOME..) => Some(Finding::Outliers),
        _ => None,
    }
}
