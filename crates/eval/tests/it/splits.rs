use binaural_core::{Clip, Grid, Head, Mono, Seed};
use binaural_eval::Split;
use ndarray::Array3;
use proptest::{prelude::*, test_runner::RngSeed};

fn clips(speakers: usize) -> Vec<Clip> {
    let clip = |i: usize| Clip {
        name: i.to_string(),
        speaker: (i % speakers).to_string(),
        sound: Mono { samples: vec![], sample_rate: 8000 },
    };
    (0..10 * speakers).map(clip).collect()
}

fn heads(count: usize) -> Vec<Head> {
    let head = |i: usize| Head::new(i.to_string(), 8000, Grid::sphere(1), Array3::ones((1, 2, 1)));
    (0..count).map(|i| head(i).unwrap()).collect()
}

#[test]
fn speakers_stay_on_one_side_whatever_their_order() {
    let mut clips = clips(24);
    let held_out_speakers = |clips: &[Clip]| {
        let split = Split::by_speaker(clips, 0.2, Seed(1)).unwrap();
        assert_eq!((split.kept.len(), split.held_out.len()), (190, 50));
        let speakers = split.held_out.iter().map(|&i| clips[i].speaker.clone());
        speakers.collect::<std::collections::BTreeSet<_>>()
    };
    let speakers = held_out_speakers(&clips);
    assert_eq!(speakers.len(), 5);
    clips.reverse();
    assert_eq!(held_out_speakers(&clips), speakers);
}

#[test]
fn impossible_splits_are_refused() {
    assert!(Split::by_speaker(&clips(1), 0.2, Seed(1)).is_err());
    assert!(Split::by_speaker(&clips(1), 0.0, Seed(1)).unwrap().held_out.is_empty());
    assert!(Split::by_speaker(&clips(4), f64::NAN, Seed(1)).is_err());
    assert!(Split::by_head(&heads(2), &[0, 0], 0.5, Seed(1)).is_err());
    assert!(Split::by_head(&heads(2), &[0], 0.5, Seed(1)).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn groups_stay_together_and_neither_side_is_empty(
        mut groups in prop::collection::vec(0..8usize, 1..20),
        fraction in 0.001..0.999,
        seed: u64,
    ) {
        groups.push(8);
        let split = Split::by_head(&heads(groups.len()), &groups, fraction, Seed(seed)).unwrap();
        prop_assert!(!split.kept.is_empty() && !split.held_out.is_empty());
        prop_assert_eq!(split.kept.len() + split.held_out.len(), groups.len());
        for &kept in &split.kept {
            prop_assert!(split.held_out.iter().all(|&held_out| groups[held_out] != groups[kept]));
        }
    }
}
