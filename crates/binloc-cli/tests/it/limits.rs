//! Files that claim more than the limits, under a cap on memory and on processor time.

#![cfg(unix)]

use crate::support::*;
use std::{fs::File, process::Command};

/// Runs `line` with 64 MiB of data and 2 seconds.
fn capped(scratch: &Scratch, line: &str) -> Ran {
    let script = format!("ulimit -d 65536 && ulimit -t 2 && exec \"$0\" {line} --threads 1");
    let mut shell = Command::new("sh");
    shell.current_dir(scratch.path(".")).args(["-c", &script, env!("CARGO_BIN_EXE_binloc")]);
    shell.output().unwrap().into()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Writes `start`, followed by zeros up to `gibibytes`, which take no room on the disk.
fn write_sparse(scratch: &Scratch, name: &str, start: &[u8], gibibytes: u64) {
    scratch.write(name, start);
    let file = File::options().append(true).open(scratch.path(name)).unwrap();
    file.set_len(gibibytes << 30).unwrap();
}

#[test]
fn a_head_a_sound_and_a_matrix_past_the_limits_are_refused_at_once() {
    let scratch = Scratch::new();
    let header = format!("{:124}\0\x01IM", "MATLAB 5.0").into_bytes();
    let array = words(&[14, 3 << 30, 6, 8, 6, 0, 5, 12, 25, 50, 300_000, 0, 1, 6]);
    write_sparse(&scratch, "head.mat", &[&header, &array, &b"hrir_l"[..]].concat(), 4);
    capped(&scratch, "hrtf info head.mat").fails(&["head.mat", "the limit"]);

    let header = "NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 16000\nsample_n_bytes -i 2\n\
                  sample_byte_format -s2 01\nsample_count -i 2000000000\nend_head\n";
    write_sparse(&scratch, "long.wav", header.as_bytes(), 4);
    scratch.write_heads("head", &heads(1));
    let line = "render --hrtf head --azimuth 0 long.wav out.wav";
    capped(&scratch, line).fails(&["long.wav", "the limit"]);

    write_sparse(&scratch, "long.csv", b"1,2\n", 2);
    capped(&scratch, "cluster long.csv").fails(&["long.csv", "at most 1024 MiB"]);
    write_sparse(&scratch, "wide.csv", ("0,".repeat(20_000) + "\n").as_bytes(), 1);
    capped(&scratch, "cluster wide.csv").fails(&["wide.csv", "at most 10000 columns"]);
}
