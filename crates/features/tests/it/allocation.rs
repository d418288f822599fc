//! Streams do not allocate.

#![expect(unsafe_code, reason = "counting allocations takes an allocator")]

use crate::{ears, every_kind};
use gammatone::{Cochleagram, Filterbank, Gtcc, Mode, Rectification};
use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn feature_streams_do_not_allocate() {
    let signal = ears(6000, 44_100);
    for features in every_kind() {
        let mut stream = features.extractor(44_100).unwrap().stream();
        let (before, mut rows) = (ALLOCATIONS.get(), 0);
        for (left, right) in signal.left().chunks(700).zip(signal.right().chunks(700)) {
            stream.push(left, right, |_| rows += 1).unwrap();
        }
        stream.reset();
        assert!(rows > 0 && ALLOCATIONS.get() == before, "{features:?}");
    }
}

#[test]
fn gammatone_streams_do_not_allocate() {
    let (signal, bank) = (ears(2000, 16_000), Filterbank::new(16e3, 50.0..=8e3, 19).unwrap());
    for mode in [Mode::Rms, Mode::FftWeighted] {
        let cochleagram = Cochleagram::new(&bank, 400, 160, mode).unwrap();
        let mut gtcc = Gtcc::new(cochleagram, 13, Rectification::CubeRoot).unwrap();
        let (before, mut rows) = (ALLOCATIONS.get(), 0);
        signal.left().chunks(70).for_each(|block| gtcc.push(block, |_| rows += 1));
        assert!(rows > 0 && ALLOCATIONS.get() == before, "{mode:?}");
    }
}
