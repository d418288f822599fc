use crate::{files::*, toy::*};
use binaural_core::Grid;
use std::fs;

/// Reading may fail, but may not panic or take more than `bytes` of memory.
fn within_memory<T: Send>(bytes: u64, work: impl FnOnce() -> T + Send) -> T {
    // Allocations are counted per thread, so the work must stay on one.
    thread_local!(static POOL: rayon::ThreadPool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let measured = || {
        let mut result = None;
        let memory = allocation_counter::measure(|| result = Some(work()));
        assert!(memory.bytes_max < bytes, "{memory:?}");
        result.unwrap()
    };
    POOL.with(|pool| pool.install(measured))
}

pub(crate) fn assert_survives_flips(bytes: &[u8], bits: impl Iterator<Item = usize>) {
    for bit in bits {
        let mut damaged = bytes.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        within_memory(64 << 20, || read_bytes(&damaged).map(|head| hrtf_io::check(&[head]))).ok();
    }
}

fn generated() -> [Vec<u8>; 4] {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    hrtf_io::write_sofa(&path, &head(&Grid::sphere(1), 28.0, |d| d)).unwrap();
    let delayed = Sofa::new().with("Data.Delay", &[1, 2], &[0.0, 1.5]);
    [fs::read(path).unwrap(), delayed.bytes(), cipic(false), cipic(true)]
}

#[test]
fn every_truncation_is_an_error() {
    for bytes in generated() {
        for length in (0..bytes.len() - 8).step_by(bytes.len() / 150) {
            assert_refused(within_memory(1 << 20, || read_bytes(&bytes[..length])), "");
        }
        assert_refused(read_bytes(&bytes[..bytes.len() - 8]), "truncated");
    }
}

#[test]
fn no_bit_flip_causes_a_panic_or_runaway_memory() {
    for bytes in generated() {
        assert_survives_flips(&bytes, (0..8 * bytes.len()).step_by((bytes.len() / 60) | 1));
    }
}

#[test]
fn a_claim_past_the_limits_is_refused_before_memory_is_taken() {
    let claim = |shape| {
        Sofa::new().with("SourcePosition", &[1, 3], &[1.0; 3]).with("Data.IR", shape, &[]).bytes()
    };
    let cases = [
        (claim(&[600_000, 2, 4]), "measurements: the limit"),
        (claim(&[1, 2, 3_000_000]), "taps: the limit"),
        (claim(&[100_000, 2, 100_000]), "samples: the limit"),
        (claim(&[100, 2, 1_000_000]), "claims"),
        (Sofa::new().with("SourcePosition", &[1 << 30, 3], &[]).bytes(), "the limit"),
        (Sofa::new().with("Data.Delay", &[1, 2], &[0.0, 1e30]).bytes(), "taps: the limit"),
        (matlab(&["hrir_l"], [25, 50, 1_000_000], 8, true), "samples: the limit"),
        (matlab(&["hrir_l"], [25, 50, 100_000], 8, true), "values"),
        (matlab(&["hrir_l"], [25, 50, 1], 1 << 21, true), "claims"),
    ];
    for (bytes, cause) in cases {
        assert_refused(within_memory(1 << 20, || read_bytes(&bytes)), cause);
    }
}

#[test]
fn a_wrong_kind_of_file_is_refused_with_its_name_and_the_cause() {
    assert_refused(hrtf_io::read("no/such/input.sofa"), "cannot be read");
    assert_refused(read_bytes(b""), "empty");
    assert_refused(read_bytes(format!("{:124}\0\x02IM", "MATLAB 7.3").as_bytes()), "-v7");
    assert_refused(read_bytes(&matlab(&["x"], [1, 1, 1], 1, true)), "no hrir_l");
    assert_refused(read_bytes(&matlab(&["hrir_l"], [25, 50, 1], 1250, true)), "hrir_r is missing");
    assert_refused(read_bytes(&matlab(&["hrir_l"], [50, 25, 1], 1250, true)), "25 x 50");
}
