//! Real databases, and files from other writers.

use crate::{damage::assert_survives_flips, toy::*};
use approx::{assert_abs_diff_eq, assert_relative_eq};
use binaural_audio::Resample;
use binaural_core::{Grid, Head, Stereo};
use hrtf_io::{Finding, check};
use ndarray::Axis;
use std::{
    env, fs,
    path::{Path, PathBuf},
};

fn data(path: &str) -> PathBuf {
    let variable = env::var_os("BINLOC_DATA").expect("BINLOC_DATA is set");
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(variable).join(path)
}

fn read(path: &str) -> Head {
    hrtf_io::read(data(path)).unwrap()
}

fn sample(name: &str) -> Head {
    read(&format!("formats/sofa/{name}.sofa"))
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn every_sofa_sample_reads_as_it_does_in_h5py() {
    let expected = fs::read(data("formats/sofa/expected.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_slice(&expected).unwrap();
    for (name, facts) in expected.iter().filter(|(_, facts)| facts["variable"] == "Data.IR") {
        let head = read(&format!("formats/sofa/{name}"));
        let count = facts["shape"][0].as_u64().unwrap() * facts["shape"][3].as_u64().unwrap_or(1);
        assert_eq!(head.directions().len() as u64, count, "{name}");
        assert_eq!(facts["sample_rate"], f64::from(head.sample_rate()), "{name}");
        let energy: f64 = head.responses().iter().map(|&tap| f64::from(tap).powi(2)).sum();
        assert_relative_eq!(energy, facts["sum_of_squares"].as_f64().unwrap(), max_relative = 1e-6);
    }
    let [spectra, taps] = ["four_points_transfer_function", "four_points_12khz"].map(sample);
    assert_abs_diff_eq!(spectra.interaural_delay(1), taps.interaural_delay(1), epsilon = 5e-6);
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn one_subject_is_the_same_in_every_form() {
    let matlab = read("hrtf/cipic/subject_003");
    assert_eq!(sample("cipic_003").responses(), matlab.responses());
    for head in ["cipic_003", "cipic_003_itd_in_delay"].map(sample) {
        assert_same_directions(head.directions(), matlab.directions());
        for measurement in 0..1250 {
            let delays = [&head, &matlab].map(|head| head.interaural_delay(measurement));
            assert_abs_diff_eq!(delays[0], delays[1], epsilon = 1e-6);
        }
    }
    let horizon = matlab.on_grid(&Grid::cipic_horizon()).unwrap();
    let copies = [horizon.resampled(16_000).unwrap(), horizon];
    assert_eq!(hrtf_io::same_head_groups(&copies), [0, 0]);
    let [wav, matlab] = ["formats/hrir-wav/cipic_subject10", "hrtf/cipic/subject_010"].map(read);
    assert_same_directions(wav.directions(), matlab.directions());
    assert!(
        wav.responses().iter().zip(matlab.responses()).all(|(a, b)| (3.0 * a - b).abs() < 3e-4)
    );
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn the_databases_have_three_repeats_and_one_head_with_faulty_measurements() {
    let heads = hrtf_io::read_all(&[data("hrtf"), data("rooms")]).unwrap();
    let found: Vec<_> =
        heads.iter().map(Head::name).zip(check(&heads)).filter(|f| !f.1.is_empty()).collect();
    let repeats = [
        ("subject_165", "subject_021"),
        ("pp88_HRIRs_measured", "pp22_HRIRs_measured"),
        ("pp96_HRIRs_measured", "pp1_HRIRs_measured"),
    ];
    assert_eq!(heads.len(), 235);
    let repeats = repeats.map(|(name, first)| (name, vec![Finding::SameAs(first.into())]));
    assert_eq!(found[..3], repeats);
    // Its ears hear sources at azimuth 105 and 120 at the same time, and equally loud.
    assert_eq!(found[3..], [("irc_1034", vec![Finding::Outliers])]);
    assert_eq!(check(&[sample("surrey_anechoic_mirrored")]), [[Finding::Reversed]]);
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn interpolation_is_closer_than_the_nearest_measurement() {
    let full = read("hrtf/ari/hrtf b_nh102.sofa");
    let is_kept = |index: &usize| {
        let direction = full.directions()[*index];
        direction.azimuth() % 10.0 == 0.0 && direction.elevation() % 10.0 == 0.0
    };
    let (kept, withheld): (Vec<_>, Vec<_>) = (0..full.directions().len()).partition(is_kept);
    let grid = Grid::new(kept.iter().map(|&index| full.directions()[index])).unwrap();
    let sparse =
        Head::new("sparse", 48_000, grid, full.responses().select(Axis(0), &kept)).unwrap();
    let mut errors = [0.0; 2];
    for index in withheld.into_iter().filter(|&index| sparse.covers(full.directions()[index])) {
        let direction = full.directions()[index];
        let nearest = sparse.directions()[sparse.directions().nearest(direction)];
        for (error, used) in errors.iter_mut().zip([direction, nearest]) {
            let response: Stereo = sparse.response_at(used).unwrap();
            let pairs = response
                .ears()
                .into_iter()
                .flatten()
                .zip(full.response(index).into_iter().flatten());
            *error += pairs.map(|(found, truth)| (found - truth).powi(2)).sum::<f32>();
        }
    }
    assert!(errors[0] < 0.5 * errors[1], "{errors:?}");
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn damaged_files_of_other_writers_fail_safely() {
    for name in ["four_points_transfer_function", "general_fir_e_netcdf493", "general_fir"] {
        let bytes = fs::read(data(&format!("formats/sofa/{name}.sofa"))).unwrap();
        assert_survives_flips(&bytes, (0..8 * bytes.len()).step_by(997));
    }
}
