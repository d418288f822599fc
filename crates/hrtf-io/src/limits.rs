//! What a file may claim. Anything more is refused before memory is set aside for it.

use crate::Problem;
pub use binaural_audio::limits::SAMPLE_RATES;

/// Measurements in a head. A grid with steps of 1° has 64,800.
pub const MAX_MEASUREMENTS: usize = 500_000;

/// Taps in a response, with its delay: 43 seconds at 48 kHz.
pub const MAX_TAPS: usize = 1 << 21;

/// Samples in all of a head's responses, which then take 1 GiB.
pub const MAX_SAMPLES: usize = 1 << 28;

/// How many times its own size a file may unpack to. Deflate cannot pass 1032.
pub(crate) const MAX_COMPRESSION: u64 = 1100;

/// Refuses a head of this shape if it is empty or too large.
pub(crate) fn ensure_size(measurements: usize, taps: usize) -> Result<(), Problem> {
    if measurements == 0 || taps == 0 {
        return Err(Problem::NotAHead(format!("{measurements} measurements of {taps} taps")));
    }
    ensure("measurements", measurements, MAX_MEASUREMENTS)?;
    ensure("taps", taps, MAX_TAPS)?;
    ensure("samples", measurements.saturating_mul(2 * taps), MAX_SAMPLES)
}

pub(crate) fn ensure(what: &str, found: usize, limit: usize) -> Result<(), Problem> {
    if found > limit { Err(Problem::Limit { what: what.into(), limit, found }) } else { Ok(()) }
}

/// Rounds a sample rate that `field` holds or implies.
pub(crate) fn sample_rate(field: &str, hertz: f64) -> Result<u32, Problem> {
    let rate = hertz.round() as u32;
    let expected =
        format!("a sample rate of {} to {} Hz", SAMPLE_RATES.start(), SAMPLE_RATES.end());
    if SAMPLE_RATES.contains(&rate) {
        Ok(rate)
    } else {
        Err(Problem::field(field, expected, hertz))
    }
}
