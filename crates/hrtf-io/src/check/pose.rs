//! Which way a head faced, and which ear is which, judged from its cues.

use super::{
    Finding,
    profile::{Probe, Profile},
};
use std::ops::Range;

/// The least interaural delay at the side, in seconds, that counts as one. People have 0.6 to 0.7 ms,
/// and minimum-phase responses keep about 0.1 ms.
const LEAST_DELAY: f64 = 0.15e-3;

/// The most, in seconds.
const MAX_DELAY: f64 = 1e-3;

/// The least difference of levels, in decibels, that counts: between the ears with a source at the
/// side, where people have over 10, and between front and back, where they have -1 to 10.
const LEAST_LEVEL: f64 = 2.5;

/// How far a head may be turned or tilted, in degrees. CIPIC's subjects reach 11.
const MAX_TURN: f64 = 15.0;

/// The most interaural delay in the median plane, in seconds: that of a source 20° to the side.
const MAX_SKEW: f64 = 0.18e-3;

/// From 3.2 to 6.4 kHz, the pinna shadows sound from behind.
const PINNA_SHADOW: Range<usize> = 12..18;

/// How far from the median plane, as a sine, a direction tells left from right.
const LEAST_SIDE: f64 = 0.15;

/// The least determinant of two coordinates' mean products that lets a fit tell them apart. A sphere
/// has 1/9.
const LEAST_SPREAD: f64 = 0.02;

pub(super) fn findings(profile: &Profile) -> Vec<Finding> {
    let level_difference = |probe: &Probe| {
        let [left, right] = probe.level(0..profile.bands);
        left - right
    };
    let (Some(delay), Some(level)) =
        (at_the_left(profile, |probe| probe.delay), at_the_left(profile, level_difference))
    else {
        return Vec::new();
    };
    let [yaw, roll] = [0, 2].map(|axis| fit_delays(profile, axis));
    let size = [yaw, roll].iter().flatten().map(|[a, y]| a.hypot(*y)).fold(delay.abs(), f64::max);
    let sign = |value: f64, least: f64| if value.abs() < least { 0 } else { value.signum() as i8 };
    let signs = (sign(delay, LEAST_DELAY), sign(level, LEAST_LEVEL));
    let mut findings = Vec::new();
    match signs {
        (-1, 1) | (1, -1) => findings.push(Finding::CuesDisagree),
        (-1, _) | (_, -1) => findings.push(Finding::Reversed),
        _ => {}
    }
    // Each angle is that out of the plane of the other two axes, so that one turn leaves the other 0.
    let [x, z] = [yaw, roll].map(|fit| fit.map_or(0.0, |[along, _]| along * delay.signum()));
    let y = yaw.or(roll).map_or(delay, |[_, y]| y);
    let (yaw, roll) = (-x.atan2(y.hypot(z)).to_degrees(), z.atan2(y.hypot(x)).to_degrees());
    if size > MAX_DELAY {
        findings.push(Finding::LongDelay);
    }
    if size < LEAST_DELAY {
        findings.push(Finding::NoDelay);
    } else if yaw.abs().max(roll.abs()) > MAX_TURN {
        findings.push(Finding::Turned { yaw, roll });
    } else if let Some(skew) = skew(profile).filter(|skew| skew.abs() > MAX_SKEW) {
        findings.push(Finding::Skewed(1e3 * skew));
    }
    if faces_backwards(profile) {
        findings.push(Finding::Backwards);
    }
    findings
}

/// The mean interaural delay near the median plane.
fn skew(profile: &Profile) -> Option<f64> {
    let central =
        profile.measured().filter(|probe| probe.direction.vector()[1].abs() <= LEAST_SIDE);
    let delays: Vec<f64> = central.map(|probe| probe.delay).collect();
    (!delays.is_empty()).then(|| delays.iter().sum::<f64>() / delays.len() as f64)
}

/// Whether sound from behind is clearly brighter than sound from ahead.
pub(super) fn faces_backwards(profile: &Profile) -> bool {
    let brightness = |sign: f64| {
        let is_there = |[x, _, z]: [f64; 3]| sign * x > 0.5 && z.abs() < 0.5;
        let there = profile.measured().filter(|probe| is_there(probe.direction.vector()));
        let levels: Vec<f64> = there.flat_map(|probe| probe.level(PINNA_SHADOW)).collect();
        (!levels.is_empty()).then(|| levels.iter().sum::<f64>() / levels.len() as f64)
    };
    brightness(1.0).zip(brightness(-1.0)).is_some_and(|(front, back)| back - front > LEAST_LEVEL)
}

/// The factor `c` in the least-squares fit `cue = c y`, if there are directions to the side.
fn at_the_left(profile: &Profile, cue: impl Fn(&Probe) -> f64) -> Option<f64> {
    let points = profile.measured().map(|probe| (probe.direction.vector()[1], cue(probe)));
    let (product, square) = (points.filter(|(y, _)| y.abs() > LEAST_SIDE))
        .fold((0.0, 0.0), |(product, square), (y, cue)| (product + y * cue, square + y * y));
    (square > 0.0).then(|| product / square)
}

/// The interaural axis, scaled by the delay, along coordinate `axis` and along y: the least-squares
/// fit of the delays to both. `None` if the directions do not spread over both.
fn fit_delays(profile: &Profile, axis: usize) -> Option<[f64; 2]> {
    let count = profile.measured().count() as f64;
    let mean = |i: usize, j: usize| {
        let terms = |p: &Probe| [p.direction.vector()[axis], p.direction.vector()[1], p.delay];
        profile.measured().map(terms).map(|terms| terms[i] * terms[j]).sum::<f64>() / count
    };
    let (aa, ay, yy, ad, yd) = (mean(0, 0), mean(0, 1), mean(1, 1), mean(0, 2), mean(1, 2));
    let determinant = aa * yy - ay * ay;
    (determinant > LEAST_SPREAD)
        .then(|| [(ad * yy - yd * ay) / determinant, (yd * aa - ad * ay) / determinant])
}
