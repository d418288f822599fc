//! The equivalent rectangular bandwidth (ERB) of the ear's filters, and the frequency scale that
//! counts them (Glasberg and Moore 1990). Frequencies are in hertz.

/// The ratio of centre frequency to bandwidth that the ear's filters approach at high frequencies.
const EAR_Q: f64 = 9.26449;
/// The bandwidth at 0 Hz.
const MIN_BANDWIDTH: f64 = 24.7;

/// The bandwidth of the ear's filter at `hz`: `24.7 + hz / 9.26449`.
pub fn bandwidth(hz: f64) -> f64 {
    MIN_BANDWIDTH + hz / EAR_Q
}

/// The number of bandwidths below `hz`: `21.33228 log10(1 + 0.00437 hz)`.
pub fn number(hz: f64) -> f64 {
    EAR_Q * (hz / (EAR_Q * MIN_BANDWIDTH)).ln_1p()
}

/// The inverse of [`number`].
pub fn frequency(number: f64) -> f64 {
    EAR_Q * MIN_BANDWIDTH * (number / EAR_Q).exp_m1()
}

/// `count` frequencies from `low` to `high`, both included, evenly spaced in [`number`]. A single
/// one is `low`.
///
/// Slaney's `ERBSpace(low, high, n)` leaves `high` out and descends: it is
/// `space(low, high, n + 1).rev().skip(1)`.
pub fn space(
    low: f64,
    high: f64,
    count: usize,
) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
    let (first, span) = (number(low), number(high) - number(low));
    (0..count).map(move |index| match index {
        // The ends are exact, so that rounding cannot carry one past the Nyquist frequency.
        0 => low,
        _ if index == count - 1 => high,
        _ => frequency(first + span * index as f64 / (count - 1) as f64),
    })
}
