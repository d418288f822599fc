//! A head as band spectra: all that training needs of it.

use super::{
    dice::Dice,
    posture::Posture,
    transfer::{Cones, POINTS, Transfer},
};
use binaural_core::{Direction, Grid, Head};
use binaural_features::spatial::{
    BANDS, Bands, Pooled, Spectra, Summary, band_at, frequency_at, interaural_phase, math,
};
use realfft::{RealFftPlanner, num_complex::Complex32};
use std::{array, sync::LazyLock};

/// Sources are drawn evenly from the cells that lie within this many degrees of a measurement.
const COVERAGE: f64 = 11.0;
/// Measurements up to this many degrees apart are blended to make the directions between them.
const NEIGHBOURHOOD: f64 = 25.0;
/// Directions up to this elevation count as near the horizon.
const HORIZON: f64 = 20.0;

static CELLS: LazyLock<Grid> = LazyLock::new(|| Grid::sphere(6000));

/// A head's transfers, and what they have in common.
pub(super) struct Atlas {
    transfers: Vec<Transfer>,
    /// For each transfer, the nearest few others; itself if there are none.
    neighbours: Vec<[u32; 4]>,
    /// The transfer nearest to each cell of the sphere.
    nearest: Vec<u32>,
    /// The cells that have a measurement close by, and those of them near the horizon.
    covered: [Vec<u32>; 2],
    /// Each ear's log power in a diffuse field.
    pub(super) diffuse_levels: [[f32; POINTS]; 2],
    /// The ears' coherence in sound from all around, and from all round the horizon.
    pub(super) diffuse_coherence: [[f32; POINTS]; 2],
    pub(super) cones: Cones,
    pub(super) posture: Posture,
}

impl Atlas {
    /// The atlas of a head as it was measured.
    pub(super) fn new(head: &Head) -> Self {
        let directions = head.directions();
        let nearest: Vec<u32> = CELLS.iter().map(|&cell| directions.nearest(cell) as u32).collect();
        let direction_of = |cell: u32| directions[nearest[cell as usize] as usize];
        let cells_within = |elevation: f64| -> Vec<u32> {
            let close = |&cell: &u32| CELLS[cell as usize].angle_to(direction_of(cell)) <= COVERAGE;
            let level = |&cell: &u32| CELLS[cell as usize].elevation().abs() <= elevation;
            (0..CELLS.len() as u32).filter(close).filter(level).collect()
        };
        let mut covered = [cells_within(90.0), cells_within(HORIZON)];
        if covered[1].is_empty() {
            covered[1] = covered[0].clone();
        }

        let measured = measure(head);
        let [sphere, horizon] = covered.each_ref().map(|cells| {
            mean(cells.iter().map(|&cell| &measured[nearest[cell as usize] as usize].spectra))
        });
        let peak = sphere.iter().fold(f32::MIN_POSITIVE, |peak, point| peak.max(point[0]));
        let level = |power: f32| (power / peak + 1e-9).ln();
        let diffuse_levels = [0, 1].map(|ear| sphere.map(|point| level(point[ear])));
        let coherence = |[left, right, ..]: [f32; 4], cross: f32| {
            cross / (left.sqrt() * right.sqrt() + 1e-9 * peak)
        };
        let transfer = |(measured, &direction): (&Measured, &Direction)| Transfer {
            direction,
            delay: measured.delay,
            levels: [0, 1].map(|ear| {
                array::from_fn(|i| level(measured.spectra[i][ear]) - diffuse_levels[ear][i])
            }),
            coherence: [2, 3]
                .map(|part| measured.aligned.map(|point| coherence(point, point[part]))),
        };
        let transfers: Vec<Transfer> =
            measured.iter().zip(directions.iter()).map(transfer).collect();
        Self {
            posture: Posture::fit(transfers.iter().map(|t| (t.direction, t.delay))),
            neighbours: (0..directions.len()).map(|i| neighbours(directions, i)).collect(),
            diffuse_coherence: [sphere, horizon].map(|mean| mean.map(|p| coherence(p, p[2]))),
            cones: Cones::of(&transfers),
            transfers,
            nearest,
            covered,
            diffuse_levels,
        }
    }

    /// Relabels the directions as if the head had faced exactly forward.
    ///
    /// How a subject sat cannot be heard, so a network could only learn it by recognising the
    /// subject, which is of no use on any other head.
    pub(super) fn straightened(mut self) -> Self {
        for transfer in &mut self.transfers {
            (transfer.direction, transfer.delay) =
                self.posture.undo(transfer.direction, transfer.delay);
        }
        self
    }

    pub(super) fn measurements(&self) -> usize {
        self.transfers.len()
    }

    /// A cell of the sphere that the head covers.
    pub(super) fn draw_cell(&self, dice: &mut Dice, near_horizon: bool) -> u32 {
        *dice.pick(&self.covered[usize::from(near_horizon)])
    }

    /// The measurement nearest to a cell.
    pub(super) fn at(&self, cell: u32) -> &Transfer {
        &self.transfers[self.nearest[cell as usize] as usize]
    }

    /// A measurement next to the one [`at`](Self::at) a cell.
    pub(super) fn beside(&self, cell: u32, dice: &mut Dice) -> &Transfer {
        &self.transfers[*dice.pick(&self.neighbours[self.nearest[cell as usize] as usize]) as usize]
    }

    /// The cell at the azimuth of `cell` from which a floor or a table reflects its sound.
    pub(super) fn cell_below(&self, cell: u32, dice: &mut Dice) -> u32 {
        let azimuth = CELLS[cell as usize].azimuth();
        let below =
            Direction::from_azimuth_elevation(azimuth, -f64::from(dice.uniform(25.0..65.0)));
        // The spiral descends, so the cells at one height are consecutive.
        let ring = ((1.0 - below.vector()[2]) / 2.0 * CELLS.len() as f64) as usize;
        let nearness = |&cell: &usize| CELLS[cell].cosine_to(below);
        (ring - 30..ring + 30).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(ring)
            as u32
    }
}

/// Where each band falls among the [`POINTS`] on a head `size` times as large.
pub(super) struct Stretch {
    below: [u8; BANDS],
    share: Bands,
}

impl Stretch {
    pub(super) fn new([low, high]: [f32; 2]) -> Self {
        let position = |centre: f32| {
            let size = low + (high - low) * ((centre - 1500.0) / 3500.0).clamp(0.0, 1.0);
            (2.0 * band_at(centre * size)).clamp(0.0, POINTS as f32 - 1.001)
        };
        let positions = super::dice::CENTRES.map(position);
        Self { below: positions.map(|p| p as u8), share: positions.map(|p| p - f32::from(p as u8)) }
    }

    #[inline(always)]
    pub(super) fn apply(&self, points: &[f32; POINTS]) -> Bands {
        super::dice::per_band!(|band| {
            let below = usize::from(self.below[band]).min(POINTS - 2);
            points[below] + self.share[band] * (points[below + 1] - points[below])
        })
    }
}

/// `[|L|², |R|², Re L R*, Im L R*]`, averaged over a band's width around each point.
type Points = [[f32; 4]; POINTS];

struct Measured {
    spectra: Points,
    /// The same with `delay` taken out.
    aligned: Points,
    delay: f32,
}

fn measure(head: &Head) -> Vec<Measured> {
    // Bins at most 50 Hz apart put one in even the narrowest band.
    let length = head.taps().max(head.sample_rate() as usize / 50).next_power_of_two();
    let spacing = head.sample_rate() as f32 / length as f32;
    let edge = |position: f32| ((frequency_at(position) / spacing).ceil() as usize).min(length / 2);
    let ranges: [_; POINTS] =
        array::from_fn(|i| edge(i as f32 / 2.0 - 0.5)..edge(i as f32 / 2.0 + 0.5));
    let fft = RealFftPlanner::<f32>::new().plan_fft_forward(length);
    let mut ears = [fft.make_output_vec(), fft.make_output_vec()];
    let mut measure_one = |index| {
        for (response, spectrum) in head.response(index).into_iter().zip(&mut ears) {
            let mut padded = response.to_vec();
            padded.resize(length, 0.0);
            fft.process(&mut padded, spectrum).expect("the buffers have the plan's lengths");
        }
        let average = |delay: f32| -> Points {
            let bin = |(bin, (left, right)): (usize, (&Complex32, &Complex32))| {
                let (cos, sin) = math::phasor(interaural_phase(bin as f32 * spacing, delay));
                let cross = left * right.conj() * Complex32::new(cos, -sin);
                [[left.norm_sqr(), right.norm_sqr(), cross.re, cross.im]]
            };
            let bins: Vec<_> = ears[0].iter().zip(&ears[1]).enumerate().map(bin).collect();
            ranges.each_ref().map(|range| mean(bins[range.clone()].iter())[0])
        };
        let spectra = average(0.0);
        let delay = delay_of(&spectra);
        Measured { spectra, aligned: average(delay), delay }
    };
    (0..head.directions().len()).map(&mut measure_one).collect()
}

fn delay_of(points: &Points) -> f32 {
    let mut pooled = Pooled { spectra: Spectra::SILENT, frames: [1.0; BANDS] };
    (0..BANDS).for_each(|band| pooled.spectra.set(band, points[2 * band + 1]));
    Summary::new([pooled.clone(), pooled]).peak().delay
}

/// Zeros if there are no items.
fn mean<'a, const N: usize>(
    items: impl ExactSizeIterator<Item = &'a [[f32; 4]; N]>,
) -> [[f32; 4]; N] {
    let share = 1.0 / items.len() as f32;
    let mut mean = [[0.0; 4]; N];
    for item in items {
        let values = mean.as_flattened_mut().iter_mut().zip(item.as_flattened());
        values.for_each(|(mean, value)| *mean += share * value);
    }
    mean
}

fn neighbours(directions: &[Direction], of: usize) -> [u32; 4] {
    let least = NEIGHBOURHOOD.to_radians().cos();
    let nearness = directions.iter().map(|other| other.cosine_to(directions[of])).zip(0..);
    let mut close: Vec<(f64, u32)> =
        nearness.filter(|&(c, i)| c > least && i != of as u32).collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0));
    array::from_fn(|k| close.get(k % close.len().max(1)).map_or(of as u32, |&(_, index)| index))
}
