use crate::{files::*, toy::*};
use approx::assert_abs_diff_eq;
use binaural_core::Direction;
use std::{f64::consts::TAU, fs};

#[test]
fn what_is_written_reads_back_and_is_reproducible() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.sofa", "b.sofa"].map(|name| folder.path().join(name));
    let head = good_head().with_distances(vec![1.5; 120]).unwrap();
    paths.iter().for_each(|path| hrtf_io::write_sofa(path, &head).unwrap());
    let again = hrtf_io::read(&paths[0]).unwrap();
    assert_eq!(
        (again.name(), again.sample_rate(), again.responses()),
        ("a", RATE, head.responses())
    );
    assert_same_directions(again.directions(), head.directions());
    assert_abs_diff_eq!(again.distances().unwrap(), head.distances().unwrap(), epsilon = 1e-9);
    assert!(fs::read(&paths[0]).unwrap() == fs::read(&paths[1]).unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn whole_delays_are_applied_per_file_and_per_measurement() {
    let head = Sofa::new().with("Data.Delay", &[1, 2], &[100.0, 101.0]).read().unwrap();
    assert_eq!(head.response(1), [[9.0, 10.0, 11.0, 12.0, 0.0], [0.0, 13.0, 14.0, 15.0, 16.0]]);
    let head = Sofa::new().with("Data.Delay", &[2, 2], &[-1.0, 0.0, 0.0, -1.0]).read().unwrap();
    assert_eq!(head.response(1), [[0.0, 9.0, 10.0, 11.0, 12.0], [13.0, 14.0, 15.0, 16.0, 0.0]]);
}

#[test]
fn fractional_delays_are_applied() {
    let impulses = Sofa::new().with("Data.IR", &[2, 2, 1], &[1.0; 4]);
    let head = impulses.with("Data.Delay", &[2, 2], &[0.0, 11.3, 30.75, 0.5]).read().unwrap();
    let delays = [0, 1].map(|measurement| head.interaural_delay(measurement) * 48_000.0);
    assert_abs_diff_eq!(&delays[..], &[11.3, -30.25][..], epsilon = 0.1);
}

#[test]
fn directions_are_relative_to_the_listeners_place_and_pose() {
    let plain = Sofa::new();
    let check = |file: Sofa, expected: [Direction; 2]| {
        assert_same_directions(file.read().unwrap().directions(), &expected);
    };
    check(plain.clone().with("ListenerView", &[1, 3], &[0.0; 3]), [at(30.0, 0.0), at(-90.0, 0.0)]);
    let no_distance =
        plain.clone().with("SourcePosition", &[2, 3], &[30.0, 9.0, 0.0, 5.0, 0.0, 0.0]);
    check(no_distance, [at(30.0, 9.0), at(5.0, 0.0)]);
    let cartesian = plain.clone().typed("SourcePosition", &[1, 3], &[1.0, 1.0, 0.0], "Cartesian");
    let moved = cartesian.with("ListenerPosition", &[2, 3], &[1.0, 0.0, 0.0, 0.0, 1.0, -1.0]);
    check(moved, [at(90.0, 0.0), at(0.0, 45.0)]);
    let turning = plain.clone().typed(
        "ListenerView",
        &[2, 3],
        &[90.0, 0.0, 1.0, -90.0, 20.0, 1.0],
        "spherical",
    );
    check(turning.with("ListenerUp", &[1, 3], &[0.0, 0.0, 1.0]), [at(-60.0, 0.0), at(0.0, -20.0)]);
    let lying_on_the_left_ear = plain.with("ListenerUp", &[1, 3], &[0.0, 1.0, 0.0]);
    check(lying_on_the_left_ear, [at(0.0, 30.0), at(0.0, -90.0)]);
}

#[test]
fn what_a_writer_left_open_does_no_harm() {
    let unwritten = [f64::from(9.969_21e36_f32); 4];
    let files = [
        Sofa::new().with("ListenerPosition", &[1, 3], &unwritten[..3]),
        Sofa::new().with("ListenerView", &[1, 3], &[f64::NAN; 3]),
        Sofa::new().with("Data.Delay", &[2, 2], &unwritten),
        Sofa::new().with(
            "SourcePosition",
            &[2, 3],
            &[30.0, 0.0, f64::NAN, -90.0, 0.0, f64::INFINITY],
        ),
        Sofa::new().typed("EmitterPosition", &[1, 3], &[0.0; 3], "spherical harmonics"),
    ];
    for head in files.map(|file| file.read().unwrap()) {
        assert_same_directions(head.directions(), &[at(30.0, 0.0), at(-90.0, 0.0)]);
        assert_eq!(head.taps(), 4);
    }
    let unmeasured = Sofa::new().with("Data.IR", &[2, 2, 1], &unwritten).read().unwrap();
    assert!(unmeasured.responses().iter().all(|tap| tap.is_nan()));
}

#[test]
fn the_earliest_files_keep_their_directions_in_the_listeners_rotation() {
    let file = Sofa::new().attribute("SOFAConventions", "SimpleFreeFieldHRIR");
    let file = file.with("ListenerRotation", &[2, 3], &[10.0, 20.0, 0.0, 300.0, -5.0, 0.0]);
    let head = file.attribute("SOFAConventionsVersion", "0.2").read().unwrap();
    assert_same_directions(head.directions(), &[at(10.0, 20.0), at(-60.0, -5.0)]);
}

#[test]
fn each_emitter_becomes_a_measurement() {
    let speakers = Sofa::new().typed("SourcePosition", &[1, 3], &[0.0; 3], "cartesian").with(
        "EmitterPosition",
        &[2, 3, 1],
        &[1.0, 1.0, 0.0, 1.0, -1.0, 0.0],
    );
    let last =
        speakers.clone().with("Data.IR", &[1, 2, 2, 2], &[1.0, 5.0, 2.0, 6.0, 3.0, 7.0, 4.0, 8.0]);
    let first = speakers.with("Data.IR", &[1, 2, 2, 2], &[1.0, 2.0, 5.0, 6.0, 3.0, 4.0, 7.0, 8.0]);
    for head in [last, first.attribute("DataType", "FIRE")].map(|file| file.read().unwrap()) {
        assert_same_directions(head.directions(), &[at(45.0, 0.0), at(-45.0, 0.0)]);
        assert_eq!(
            [0, 1].map(|m| head.response(m)),
            [[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]]
        );
    }
}

#[test]
fn transfer_functions_become_causal_responses_in_either_sign_convention() {
    let even: Vec<f64> = (1..=40).map(|bin| 200.0 * f64::from(bin)).collect();
    let uneven = even.iter().copied().filter(|hertz| hertz % 600.0 != 0.0).collect();
    for (frequencies, sign) in [(even.clone(), -1.0), (even, 1.0), (uneven, -1.0)] {
        // Gain and delay in samples at 16 kHz. The nearer ear is reached before time 0.
        let ears = [(2.0, -2.0), (1.0, 3.0), (1.0, 5.0), (3.0, -4.0)];
        let part = |wave: fn(f64) -> f64| -> Vec<f64> {
            let value =
                |(gain, delay), hertz: &f64| gain * wave(sign * TAU * hertz * delay / 16_000.0);
            ears.iter()
                .flat_map(|&ear: &(f64, f64)| {
                    frequencies.iter().map(move |hertz| value(ear, hertz))
                })
                .collect()
        };
        let bins = frequencies.len() as u64;
        let file = Sofa::new().without("Data.IR").with("N", &[bins], &frequencies);
        let file = file.with("Data.Real", &[2, 2, bins], &part(f64::cos));
        let head = file.with("Data.Imag", &[2, 2, bins], &part(f64::sin)).read().unwrap();
        assert_eq!((head.sample_rate(), head.taps()), (16_000, 80));
        for (response, (gain, delay)) in head.responses().rows().into_iter().zip(ears) {
            assert_abs_diff_eq!(response[(20.0 + delay) as usize], gain as f32, epsilon = 1e-5);
        }
    }
}

#[test]
fn second_order_sections_become_impulse_responses() {
    let cascade = [[2.0, 0.0, 0.0, 2.0, -1.0, 0.0], [0.0, 1.0, 1.0, 1.0, 0.0, 0.0]].concat();
    let file = Sofa::new().without("Data.IR").with("Data.SOS", &[2, 2, 12], &cascade.repeat(4));
    assert_eq!(file.read().unwrap().response(1)[1][..5], [0.0, 1.0, 1.5, 0.75, 0.375]);
}

#[test]
fn anything_else_is_refused_saying_what_it_holds() {
    let harmonics = Sofa::new().typed("EmitterPosition", &[1, 3], &[0.0; 3], "spherical harmonics");
    let cases = [
        (Sofa::new().with("Data.IR", &[2, 4, 2], &[1.0; 16]), "4 receiver"),
        (Sofa::new().attribute("SOFAConventions", "SimpleHeadphoneIR"), "headphone"),
        (harmonics.with("Data.IR", &[1, 2, 2, 4], &[1.0; 16]), "harmonics"),
        (Sofa::new().without("Data.IR"), "no Data.IR"),
        (Sofa::new().without("SourcePosition"), "SourcePosition"),
        (Sofa::new().with("SourcePosition", &[3, 3], &[1.0; 9]), "2 x 3"),
        (Sofa::new().with("SourcePosition", &[1, 3], &[f64::NAN; 3]), "finite"),
        (Sofa::new().with("Data.SamplingRate", &[1], &[0.0]), "sample rate"),
        (Sofa::new().with("Data.SamplingRate", &[2], &[44_100.0, 48_000.0]), "one rate"),
        (Sofa::new().with("Data.Delay", &[3], &[0.0, 1.0, 2.0]), "Data.Delay"),
    ];
    cases.into_iter().for_each(|(file, cause)| assert_refused(file.read(), cause));
}
