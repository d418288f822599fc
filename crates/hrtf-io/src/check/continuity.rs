//! Whether the stated directions can be those of the responses. This notices positions in another
//! order than the responses, and positions whose type or units are stated wrongly.

use binaural_core::Head;

/// The most measurements that are looked at.
const SAMPLE: usize = 100;

/// How far apart neighbours are at most, in degrees.
const NEIGHBOURHOOD: f64 = 25.0;

/// By how much neighbours' interaural delays may differ: seconds for errors of measurement, and
/// seconds per degree. A large head's delay changes by 10 µs a degree.
const SLACK: f64 = 0.2e-3;
const SLOPE: f64 = 12e-6;

/// The fewest pairs of neighbours that are evidence, and the share of them that may differ by more.
const LEAST_PAIRS: usize = 20;
const MAX_SHARE: f64 = 0.2;

pub(super) fn is_broken(head: &Head) -> bool {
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
    pairs >= LEAST_PAIRS && jumps as f64 > MAX_SHARE * pairs as f64
}
