use crate::measure::*;
use approx::assert_abs_diff_eq;
use binaural_core::{Grid, Mono, Seed, Stereo};
use binaural_synth::{Renderer, convolve, render, uncorrelated_noise, white_noise};
use proptest::{prelude::*, test_runner::RngSeed};

fn directly(source: &Mono, response: &Stereo) -> Stereo {
    let [left, right] = response.ears().map(|taps| {
        let mut sums = vec![0.0; source.samples.len() + taps.len() - 1];
        for (n, &x) in source.samples.iter().enumerate() {
            sums[n..].iter_mut().zip(taps).for_each(|(sum, &h)| *sum += f64::from(x * h));
        }
        sums.into_iter().map(|sum| sum as f32).collect()
    });
    Stereo::new(left, right, RATE).unwrap()
}

fn error(samples: usize, taps: usize) -> f32 {
    let source = white_noise(samples, RATE, Seed(1));
    let response = uncorrelated_noise(taps, RATE, Seed(2)).unwrap();
    largest_difference(&convolve(&source, &response).unwrap(), &directly(&source, &response))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_lengths_match_the_direct_sum(samples in 1..4000usize, taps in 1..700usize) {
        prop_assert!(error(samples, taps) < 2e-6);
    }
}

#[test]
fn the_edges_of_blocks_and_partitions_match_the_direct_sum() {
    let short = [(1, 1), (768, 256), (769, 256), (512, 256), (513, 256), (3, 257)];
    for (samples, taps) in short.into_iter().chain([(300, 16_384), (300, 16_385), (1, 40_000)]) {
        assert!(error(samples, taps) < 2e-6, "{samples} samples, {taps} taps");
    }
}

/// The values are from `scripts/synth_reference.py`.
#[test]
fn a_long_source_and_a_long_response_match_scipy() {
    let chirp = |n: u32, rate: f64| (rate * f64::from(n).powi(2)).sin();
    let source = mono((0..50_000).map(|n| chirp(n, 0.37) as f32));
    let ear =
        |rate| (0..40_000).map(move |n| (chirp(n, rate) * (-1e-4 * f64::from(n)).exp()) as f32);
    let response = Stereo::new(ear(0.11).collect(), ear(0.23).collect(), RATE).unwrap();
    let ears = convolve(&source, &response).unwrap();
    let expected = [
        (100, -6.9669, -0.4576),
        (16_383, -20.8969, -9.4443),
        (16_384, 0.7817, -13.7180),
        (40_000, 3.6524, -42.6323),
        (65_536, -13.9981, -2.0406),
        (89_000, -0.2026, -0.6220),
    ];
    for (n, left, right) in expected {
        assert_abs_diff_eq!(ears.left()[n], left, epsilon = 5e-4);
        assert_abs_diff_eq!(ears.right()[n], right, epsilon = 5e-4);
    }
}

#[test]
fn a_renderer_gives_each_direction_into_a_used_buffer() {
    let head = head_on(&Grid::cipic_horizon());
    let renderer = Renderer::new(&head);
    let mut buffer = uncorrelated_noise(3000, 8000, Seed(0)).unwrap();
    for samples in [2000, 0, 5000] {
        let source = white_noise(samples, RATE, Seed(3));
        let transformed = renderer.transform(&source).unwrap();
        for (index, &direction) in head.directions().iter().enumerate() {
            renderer.render_into(&transformed, index, &mut buffer).unwrap();
            assert!(
                largest_difference(&buffer, &render(&source, &head, direction).unwrap()) < 1e-6
            );
        }
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let renderer = Renderer::new(&head_on(&Grid::cipic_horizon()));
    let message = renderer.transform(&white_noise(10, 8000, Seed(0))).unwrap_err().to_string();
    assert_eq!(message, "sample rate of the source: expected 16000 Hz, found 8000 Hz");
    let source = renderer.transform(&mono([1.0])).unwrap();
    assert!(renderer.render(&source, 25).is_err());
    let longer = Renderer::from_responses(&[uncorrelated_noise(900, RATE, Seed(0)).unwrap()]);
    assert!(longer.unwrap().render(&source, 0).is_err());
    assert!(Renderer::from_responses(&[]).is_err());
    assert!(convolve(&mono([1.0]), &Stereo::new(vec![], vec![], RATE).unwrap()).is_err());
}

#[test]
fn a_head_of_another_rate_keeps_its_gain() {
    let head = head_on(&Grid::cipic_horizon());
    let gain = |sample_rate: u32| {
        let ears = render(&Mono { samples: vec![1.0], sample_rate }, &head, at(30.0, 0.0)).unwrap();
        assert_eq!(ears.sample_rate(), sample_rate);
        decibels(spectrum(ears.left(), 2000.0 / f64::from(sample_rate)).norm_sqr())
    };
    assert_abs_diff_eq!(gain(44_100), gain(RATE), epsilon = 0.05);
}
