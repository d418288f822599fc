//! Against the coefficients that Slaney's MATLAB function `MakeERBFilters` gave.

use crate::response::worst_deviation;
use gammatone::Complex;
use std::{env, f64::consts::TAU, fs, path::Path};

/// Gathers the numbers of every array in uncompressed MATLAB 5 elements, cells included, in order.
fn gather(mut elements: &[u8], arrays: &mut Vec<Vec<f64>>) {
    const DOUBLES: u32 = 9;
    const MATRIX: u32 = 14;
    while let Some((tag, rest)) = elements.split_first_chunk::<8>() {
        let [kind, length] = [0, 1].map(|word| u32::from_le_bytes(tag.as_chunks().0[word]));
        // An element of up to four bytes is all in its tag.
        let length = if kind >> 16 == 0 { length as usize } else { 0 };
        let data = &rest[..length];
        match kind {
            DOUBLES => {
                arrays.push(data.as_chunks().0.iter().map(|&b| f64::from_le_bytes(b)).collect())
            }
            MATRIX => gather(data, arrays),
            _ => {}
        }
        elements = &rest[length.next_multiple_of(8)..];
    }
}

/// The gain of the sections `[A0, A11, A12, A13, A14, A2, B0, B1, B2, gain]`.
fn gain(row: [f64; 10], cycles_per_sample: f64) -> f64 {
    let z = Complex::cis(-TAU * cycles_per_sample);
    let section = |a1: f64| (row[0] + z * (a1 + z * row[5])) / (row[6] + z * (row[7] + z * row[8]));
    row[1..5].iter().map(|&a1| section(a1).norm()).product::<f64>() / row[9]
}

#[test]
#[ignore = "needs BINLOC_DATA"]
fn the_response_is_slaneys_down_to_minus_60_db() {
    const HEADER: usize = 128;
    let data =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(env::var("BINLOC_DATA").unwrap());
    let mut arrays = Vec::new();
    gather(
        &fs::read(data.join("reference/slaney_erb_filters.mat")).unwrap()[HEADER..],
        &mut arrays,
    );
    let [rates, centres, coefficients] = arrays.as_chunks::<10>().0 else {
        panic!("not ten banks")
    };
    let mut deviations = Vec::new();
    for ((rate, centres), coefficients) in rates.iter().zip(centres).zip(coefficients) {
        let rate = rate[0];
        // One filter of the file is centred above the Nyquist frequency, which we refuse.
        for (index, &centre) in centres.iter().enumerate().filter(|(_, hz)| **hz <= rate / 2.0) {
            let row = std::array::from_fn(|column| coefficients[column * centres.len() + index]);
            deviations.push(worst_deviation(rate, centre, |hz| gain(row, hz / rate)));
        }
    }
    assert_eq!(deviations.len(), 1623);
    let worst = deviations.into_iter().max_by(f64::total_cmp).unwrap();
    println!("the largest deviation is {worst:.5} dB");
    assert!(worst < 0.05);
}
