//! Streams do not allocate.

use crate::{ears, every_kind};
use gammatone::{Cochleagram, Filterbank, Gtcc, Mode, Rectification};

#[test]
fn feature_streams_do_not_allocate() {
    let signal = ears(6000, 44_100);
    for features in every_kind() {
        let (mut stream, mut rows) = (features.extractor(44_100).unwrap().stream(), 0);
        let allocations = allocation_counter::measure(|| {
            for (left, right) in signal.left().chunks(700).zip(signal.right().chunks(700)) {
                stream.push(left, right, |_| rows += 1).unwrap();
            }
            stream.reset();
        });
        assert!(rows > 0 && allocations.count_total == 0, "{features:?}");
    }
}

#[test]
fn gammatone_streams_do_not_allocate() {
    let (signal, bank) = (ears(2000, 16_000), Filterbank::new(16e3, 50.0..=8e3, 19).unwrap());
    for mode in [Mode::Rms, Mode::FftWeighted] {
        let cochleagram = Cochleagram::new(&bank, 400, 160, mode).unwrap();
        let (mut gtcc, mut rows) = (Gtcc::new(cochleagram, 13, Rectification::Log).unwrap(), 0);
        let allocations = allocation_counter::measure(|| {
            signal.left().chunks(70).for_each(|block| gtcc.push(block, |_| rows += 1));
        });
        assert!(rows > 0 && allocations.count_total == 0, "{mode:?}");
    }
}
