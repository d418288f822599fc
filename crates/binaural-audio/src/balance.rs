//! Notices a dead channel and identical channels, in constant memory.

use crate::Problem;
use std::ops::AddAssign;

/// The power ratio, -50 dB, under which a channel counts as dead beside the other: an unplugged
/// input still has noise. A head shadows an ear by 40 dB at the very most.
const DEAD: f64 = 1e-5;

/// The power ratio, -60 dB, under which the channels' difference counts as none.
const NEGLIGIBLE: f64 = 1e-6;

/// The power, -70 dB of full scale, under which one second alone says nothing: rounding to 16 bits
/// can silence the far ear of a faint sound.
const FAINT: f64 = 1e-7;

/// The seconds of sound that must show a fault before the input has ended.
const PATIENCE: u32 = 2;

/// Judges the two ears as their samples pass.
pub(crate) struct Balance {
    accept_identical: bool,
    /// Whether the input may never end, so that identical channels cannot wait for the end.
    live: bool,
    frames_per_second: usize,
    /// The first frame. Subtracting it makes a constant offset exactly silent.
    origin: Option<[f32; 2]>,
    second: Moments,
    total: Moments,
    sounding_seconds: u32,
    dead_seconds: u32,
}

impl Balance {
    pub(crate) fn new(sample_rate: u32, accept_identical: bool, live: bool) -> Self {
        Self {
            accept_identical,
            live,
            frames_per_second: sample_rate as usize,
            origin: None,
            second: Moments::default(),
            total: Moments::default(),
            sounding_seconds: 0,
            dead_seconds: 0,
        }
    }

    /// Takes the next block, and fails once a fault has lasted.
    pub(crate) fn push(&mut self, mut left: &[f32], mut right: &[f32]) -> Result<(), Problem> {
        while !left.is_empty() {
            let origin = *self.origin.get_or_insert([left[0], right[0]]);
            let count = left.len().min(self.frames_per_second - self.second.frames as usize);
            self.second += Moments::of(&left[..count], &right[..count], origin);
            (left, right) = (&left[count..], &right[count..]);
            if self.second.frames == self.frames_per_second as u64 {
                self.close_second()?;
            }
        }
        Ok(())
    }

    /// Judges the whole input.
    pub(crate) fn finish(&mut self) -> Result<(), Problem> {
        self.total += std::mem::take(&mut self.second);
        self.total.ensure_both_alive()?;
        self.ensure_different()
    }

    fn close_second(&mut self) -> Result<(), Problem> {
        let second = std::mem::take(&mut self.second);
        self.total += second;
        let [left, right, _] = second.powers();
        if left.max(right) < FAINT {
            return Ok(());
        }
        let alive = second.ensure_both_alive();
        self.sounding_seconds = self.sounding_seconds.saturating_add(1);
        self.dead_seconds = if alive.is_ok() { 0 } else { self.dead_seconds + 1 };
        if self.dead_seconds >= PATIENCE {
            return alive;
        }
        if self.live && self.sounding_seconds == PATIENCE {
            self.ensure_different()
        } else {
            Ok(())
        }
    }

    fn ensure_different(&self) -> Result<(), Problem> {
        let [left, _, difference] = self.total.powers();
        if !self.accept_identical && difference < NEGLIGIBLE * left {
            return Err(Problem::IdenticalChannels);
        }
        Ok(())
    }
}

/// Sums, and sums of squares, of the left ear, the right ear and their difference.
#[derive(Clone, Copy, Default)]
struct Moments {
    frames: u64,
    sums: [f64; 3],
    squares: [f64; 3],
}

impl Moments {
    fn of(left: &[f32], right: &[f32], origin: [f32; 2]) -> Self {
        let parts = [
            sum_and_squares(left, right, |left, _| left - origin[0]),
            sum_and_squares(left, right, |_, right| right - origin[1]),
            sum_and_squares(left, right, |left, right| (left - origin[0]) - (right - origin[1])),
        ];
        Self { frames: left.len() as u64, sums: parts.map(|p| p.0), squares: parts.map(|p| p.1) }
    }

    /// The power of each about its mean.
    fn powers(&self) -> [f64; 3] {
        let frames = self.frames.max(1) as f64;
        [0, 1, 2].map(|i| (self.squares[i] / frames - (self.sums[i] / frames).powi(2)).max(0.0))
    }

    fn ensure_both_alive(&self) -> Result<(), Problem> {
        match self.powers() {
            [left, right, _] if left < DEAD * right => Err(Problem::DeadChannel { ear: "left" }),
            [left, right, _] if right < DEAD * left => Err(Problem::DeadChannel { ear: "right" }),
            _ => Ok(()),
        }
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.frames += other.frames;
        for i in 0..3 {
            self.sums[i] += other.sums[i];
            self.squares[i] += other.squares[i];
        }
    }
}

/// The sum of `value` over the frames, and of its square, in independent lanes that vectorise.
fn sum_and_squares(left: &[f32], right: &[f32], value: impl Fn(f32, f32) -> f32) -> (f64, f64) {
    const LANES: usize = 16;
    let (mut sums, mut squares) = ([0.0_f32; LANES], [0.0_f32; LANES]);
    let mut add = |left: &[f32], right: &[f32]| {
        for (lane, (&left, &right)) in left.iter().zip(right).enumerate().take(LANES) {
            let value = value(left, right);
            sums[lane] += value;
            squares[lane] += value * value;
        }
    };
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    left.iter().zip(right).for_each(|(left, right)| add(left, right));
    add(left_rest, right_rest);
    let total = |lanes: [f32; LANES]| lanes.into_iter().map(f64::from).sum();
    (total(sums), total(squares))
}
