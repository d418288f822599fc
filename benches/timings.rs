//! Every case of the comparison as a criterion benchmark, without the peers, to follow changes.

#[expect(dead_code, reason = "peers and targets matter only to the comparison")]
mod harness;
mod rows;

use criterion::{Criterion, SamplingMode};
use harness::{Inputs, Rival};
use rayon::ThreadPoolBuilder;
use std::time::Duration;

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for case in rows::all() {
        let threads = if case.rival == Rival::OneThread { 2 } else { 1 };
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        let (row, variant) = case.name.split_once('/').unwrap_or((&case.name, ""));
        // Prepared on first use, so that cases which the filter leaves out cost nothing.
        let (mut inputs, mut work) = (Inputs::new()?, None);
        let mut group = criterion.benchmark_group(row);
        group.sampling_mode(SamplingMode::Flat).bench_function(variant, |bencher| {
            let work = work.get_or_insert_with(|| (case.prepare)(&mut inputs).expect("preparing"));
            bencher.iter_custom(|runs| {
                pool.install(|| {
                    let start = std::time::Instant::now();
                    (0..runs).for_each(|_| drop(work.run().expect("running")));
                    start.elapsed()
                })
            });
        });
    }
    criterion.final_summary();
    Ok(())
}
