//! Timing two contenders in turns. `peers/serve.py` is the Python side of the same steps.

use crate::harness::{Case, Inputs, Work};
use anyhow::{Context, Result, bail, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{fs, sync::LazyLock, time::Instant};

/// The most turns that a contender gets, after its first run.
const TURNS: usize = 7;
/// A turn repeats the work for about this many seconds.
const TURN_SECONDS: f64 = 0.04;
/// A contender gets no more turns once it has used this many seconds.
const BUDGET_SECONDS: f64 = 2.0;
/// Work that takes this many seconds is run only once.
const ONCE_SECONDS: f64 = 15.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Elapsed,
    /// Of this process and the commands that it ran.
    Cpu,
}

impl Clock {
    fn now(self) -> Result<f64> {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        match self {
            Self::Elapsed => Ok(START.elapsed().as_secs_f64()),
            Self::Cpu => cpu_seconds(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Measurement {
    /// Of one run.
    pub(crate) seconds: f64,
    /// How far the first run raised the resident memory, if the case asks.
    pub(crate) bytes: Option<f64>,
}

pub(crate) trait Contender {
    /// Runs once, and returns the numbers to check.
    fn first_run(&mut self, memory: bool) -> Result<(Measurement, Vec<f32>)>;

    /// The seconds that this many runs take together.
    fn repeat(&mut self, runs: usize) -> Result<f64>;
}

/// Checks that the outputs agree, and returns each contender's best turn.
pub(crate) fn race(
    mut contenders: [&mut dyn Contender; 2],
    case: &Case,
) -> Result<[Measurement; 2]> {
    let (ours, our_output) = contenders[0].first_run(case.memory)?;
    let (rival, rival_output) = contenders[1].first_run(case.memory)?;
    check_agreement(&our_output, &rival_output, case.tolerance)?;
    let mut best = [ours, rival];
    // A first run may include one-off work, such as a lazy import, so only a long one counts alone.
    let mut spent =
        best.map(|first| if first.seconds < ONCE_SECONDS { 0.0 } else { first.seconds });
    for _ in 0..TURNS {
        for ((contender, best), spent) in contenders.iter_mut().zip(&mut best).zip(&mut spent) {
            if *spent < BUDGET_SECONDS {
                let runs = (TURN_SECONDS / best.seconds.max(1e-6)).ceil();
                let seconds = contender.repeat(runs as usize)?;
                *spent += seconds;
                best.seconds = best.seconds.min(seconds / runs);
            }
        }
    }
    Ok(best)
}

fn check_agreement(ours: &[f32], rivals: &[f32], tolerance: f32) -> Result<()> {
    let (count, expected) = (ours.len(), rivals.len());
    ensure!(count == expected && count > 0, "{count} outputs against the rival's {expected}");
    for (index, (our, rival)) in ours.iter().zip(rivals).enumerate() {
        let agrees = (our - rival).abs() <= tolerance;
        ensure!(agrees, "output {index} is {our} against {rival}; the tolerance is {tolerance}");
    }
    Ok(())
}

/// A case's work on a number of threads.
pub(crate) struct Ours {
    work: Work,
    pool: ThreadPool,
    clock: Clock,
}

impl Ours {
    pub(crate) fn prepare(
        case: &Case,
        inputs: &mut Inputs,
        threads: usize,
        clock: Clock,
    ) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { work: (case.prepare)(inputs)?, pool, clock })
    }
}

impl Contender for Ours {
    fn first_run(&mut self, memory: bool) -> Result<(Measurement, Vec<f32>)> {
        self.pool.install(|| {
            let before = memory.then(restart_peak_memory).transpose()?;
            let start = self.clock.now()?;
            let output = self.work.run()?;
            let seconds = self.clock.now()? - start;
            let bytes = before.map(|before| peak_memory().map(|peak| peak - before)).transpose()?;
            Ok((Measurement { seconds, bytes }, output()?))
        })
    }

    fn repeat(&mut self, runs: usize) -> Result<f64> {
        self.pool.install(|| {
            let start = self.clock.now()?;
            (0..runs).try_for_each(|_| self.work.run().map(drop))?;
            Ok(self.clock.now()? - start)
        })
    }
}

/// Lowers Linux's record of this process's peak resident memory to the present, and returns that.
fn restart_peak_memory() -> Result<f64> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "freed memory that the allocator keeps would hide its reuse")]
    // SAFETY: the call only returns unused pages to the system.
    unsafe {
        libc::malloc_trim(0);
    }
    fs::write("/proc/self/clear_refs", "5").context("measuring memory needs Linux")?;
    peak_memory()
}

fn peak_memory() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    match status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")) {
        Some(kibibytes) => Ok(1024.0 * kibibytes.trim().parse::<f64>()?),
        None => bail!("/proc/self/status has no VmHWM"),
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no CPU clock")]
fn cpu_seconds() -> Result<f64> {
    let mut total = 0.0;
    for who in [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN] {
        // SAFETY: `rusage` is plain integers, so zeros are valid, and `getrusage` only writes to it.
        let (status, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::getrusage(who, &raw mut usage), usage)
        };
        ensure!(status == 0, "cannot read the CPU time");
        for time in [usage.ru_utime, usage.ru_stime] {
            total += time.tv_sec as f64 + 1e-6 * time.tv_usec as f64;
        }
    }
    Ok(total)
}

#[cfg(not(unix))]
fn cpu_seconds() -> Result<f64> {
    bail!("--cpu-time needs a Unix system")
}
