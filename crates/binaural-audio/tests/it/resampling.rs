use approx::assert_abs_diff_eq;
use binaural_audio::{Resample, Resampler, resample, resample_response};
use binaural_core::{Direction, Grid, Head};
use ndarray::Array3;
use proptest::{prelude::*, test_runner::RngSeed};
use std::f64::consts::TAU;

const RATES: [(u32, u32); 6] = [
    (48_000, 16_000),
    (44_100, 16_000),
    (44_100, 48_000),
    (8000, 44_100),
    (192_000, 8000),
    (11_025, 16_001),
];

/// A quarter of a second.
fn tone(hertz: f64, rate: u32) -> Vec<f32> {
    (0..rate.div_ceil(4))
        .map(|n| (TAU * hertz * f64::from(n) / f64::from(rate)).sin() as f32)
        .collect()
}

fn middle(samples: &[f32]) -> &[f32] {
    &samples[samples.len() / 3..2 * samples.len() / 3]
}

#[test]
fn a_tone_in_the_passband_keeps_its_amplitude_and_phase() {
    for (from, to) in RATES {
        for share in [0.02, 0.5, 0.9] {
            let hertz = share * f64::from(from.min(to)) / 2.0;
            let (found, expected) =
                (resample(&tone(hertz, from), from, to).unwrap(), tone(hertz, to));
            let length = expected.len();
            assert_abs_diff_eq!(middle(&found[..length]), middle(&expected), epsilon = 1e-3);
        }
    }
}

#[test]
fn a_tone_above_the_new_nyquist_frequency_is_removed() {
    for from in [44_100, 48_000] {
        let found = resample(&tone(8100.0, from), from, 16_000).unwrap();
        assert!(middle(&found).iter().all(|sample| sample.abs() < 1e-4));
    }
}

#[test]
fn a_head_keeps_its_frequency_response_and_interaural_delay() {
    for (from, to) in RATES {
        // An impulse in the very first tap is the hardest case: half of its ringing is before it.
        let lag = from as usize / 2000;
        let responses =
            Array3::from_shape_fn((1, 2, lag + 1), |(_, ear, n)| f32::from(n == ear * lag));
        let head = Head::new("h", from, Grid::new([Direction::AHEAD]).unwrap(), responses).unwrap();
        let resampled = head.resampled(to).unwrap();
        for share in [0.01, 0.1, 0.5, 0.85] {
            let hertz = share * f64::from(from.min(to)) / 2.0;
            let [left, right] =
                resampled.response(0).map(|taps| transfer(taps, hertz / f64::from(to)));
            assert_abs_diff_eq!(&[left.0, right.0][..], &[1.0; 2][..], epsilon = 0.005);
            let phase = TAU * hertz * lag as f64 / f64::from(from);
            let radians = 2.0 * ((left.1 - right.1 - phase) / 2.0).sin();
            assert_abs_diff_eq!(radians / (TAU * hertz), 0.0, epsilon = 1e-6);
        }
        let one = resample_response(&head.response_at(Direction::AHEAD).unwrap(), to).unwrap();
        assert_eq!(one.ears(), resampled.response(0));
        assert_eq!(head.resampled(from).unwrap(), head);
    }
}

/// Magnitude and phase at a frequency in cycles per sample.
fn transfer(taps: &[f32], frequency: f64) -> (f64, f64) {
    let part = |wave: fn(f64) -> f64| -> f64 {
        taps.iter()
            .zip(0..)
            .map(|(&tap, n)| f64::from(tap) * wave(-TAU * frequency * f64::from(n)))
            .sum()
    };
    (part(f64::cos).hypot(part(f64::sin)), part(f64::sin).atan2(part(f64::cos)))
}

#[test]
fn a_rate_outside_the_limits_is_refused() {
    assert!(resample(&[0.0], 0, 8000).is_err() && resample(&[0.0], 8000, u32::MAX).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, ..Default::default() })]

    #[test]
    fn blocks_of_any_size_give_the_whole_result_without_allocating(
        (from, to) in proptest::sample::select(&RATES[..5]),
        length in 0_usize..2000,
        block in 1_usize..700,
    ) {
        let input = &tone(440.0, from)[..length];
        let whole = resample(input, from, to).unwrap();
        prop_assert_eq!(whole.len(), (length * to as usize).div_ceil(from as usize));
        let (mut resampler, mut output) = (Resampler::new(from, to).unwrap(), Vec::with_capacity(whole.len()));
        let memory = allocation_counter::measure(|| {
            input.chunks(block).for_each(|block| resampler.process(block, &mut output));
            assert!(length <= output.len() * from as usize / to as usize + resampler.latency());
            resampler.finish(&mut output);
        });
        prop_assert_eq!((output, memory.count_total), (whole, 0));
    }
}
