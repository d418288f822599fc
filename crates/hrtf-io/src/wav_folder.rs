//! Heads kept as folders of WAV files.

use crate::{Error, Pattern, Problem, cipic, limits, pattern::Label, responses::Responses};
use binaural_audio::read_channels;
use binaural_core::{Direction, Head};
use std::path::{Path, PathBuf};

const LISTEN: &str = "IRC_*_T{azimuth_ccw}_P{elevation}.wav";
const SURREY: &str = "CortexBRIR_*_{azimuth_cw}deg*.wav";
const CIPIC: &str = "{lateral_cw}az{ear}.wav";

/// A way to name and lay out a head's files.
pub(crate) struct Naming {
    pattern: Pattern,
    /// Whether a file has one channel per tap and one frame per polar angle, as CIPIC's do.
    transposed: bool,
}

impl Naming {
    /// The user's, then the known ones.
    pub(crate) fn all(own: Option<&Pattern>) -> Vec<Self> {
        let known = [LISTEN, SURREY, CIPIC].map(|text| Self {
            pattern: text.parse().expect("the known patterns are valid"),
            transposed: text == CIPIC,
        });
        let own = own.map(|pattern| Self { pattern: pattern.clone(), transposed: false });
        own.into_iter().chain(known).collect()
    }

    /// The head's folder, and what the rest of the path says, if it is named in this way.
    pub(crate) fn label<'a>(&self, path: &'a Path) -> Option<(&'a Path, Label)> {
        self.pattern.label(path)
    }

    /// Reads the head in `folder`, ordered by the angles in the names. Shorter responses are padded.
    pub(crate) fn read(&self, folder: &Path, files: &[(PathBuf, Label)]) -> Result<Head, Error> {
        let mut files: Vec<_> = files.iter().collect();
        let order = |label: &Label| (label.angles, label.ear);
        files.sort_by(|a, b| order(&a.1).partial_cmp(&order(&b.1)).expect("angles are numbers"));
        let (mut directions, mut ears, mut rate) = (Vec::new(), Vec::new(), None);
        let mut taps = 0;
        for group in files.chunk_by(|a, b| a.1.angles == b.1.angles) {
            let [left, right] = self.read_ears(group, &mut rate)?;
            directions.extend(self.directions(group[0].1));
            taps = left.iter().chain(&right).map(Vec::len).fold(taps, usize::max);
            limits::ensure_size(directions.len(), taps).map_err(|problem| problem.at(folder))?;
            ears.extend(left.into_iter().zip(right).flat_map(<[_; 2]>::from));
        }
        let assemble = || {
            let mut responses = Responses::silent(directions.len(), taps, rate.unwrap_or(0))?;
            for (response, ear) in responses.each_mut().zip(ears) {
                response[..ear.len()].copy_from_slice(&ear);
            }
            responses.into_head(directions)
        };
        assemble().map_err(|problem| problem.at(folder))
    }

    fn directions(&self, label: Label) -> Vec<Direction> {
        let direction = self.pattern.direction(label);
        if self.transposed { cipic::arc(direction.lateral()).collect() } else { vec![direction] }
    }

    /// Each ear's responses, from the files whose names have the same angles.
    fn read_ears(
        &self,
        group: &[&(PathBuf, Label)],
        rate: &mut Option<u32>,
    ) -> Result<[Vec<Vec<f32>>; 2], Error> {
        match *group {
            [(path, Label { ear: None, .. })] => {
                let mut left = self.read_file(path, 2, rate)?;
                let right = left.split_off(1);
                Ok([left, right])
            }
            [(left, Label { ear: Some(0), .. }), (right, Label { ear: Some(1), .. })] => {
                Ok([self.read_file(left, 1, rate)?, self.read_file(right, 1, rate)?])
            }
            _ => {
                let expected = "one stereo file, or one file for each ear";
                Err(Problem::field("files with these angles", expected, group.len())
                    .at(&group[0].0))
            }
        }
    }

    /// The responses in one file, which has the head's `rate` or sets it.
    fn read_file(
        &self,
        path: &Path,
        ears: usize,
        rate: &mut Option<u32>,
    ) -> Result<Vec<Vec<f32>>, Error> {
        let file = read_channels(path)?;
        let wrong =
            |field, expected: usize, found| Err(Problem::field(field, expected, found).at(path));
        let rate = *rate.get_or_insert(file.sample_rate);
        if file.sample_rate != rate {
            return wrong("sample rate of the folder", rate as usize, file.sample_rate as usize);
        }
        let across = |frame: usize| file.samples.iter().map(|channel| channel[frame]).collect();
        match (self.transposed, file.samples.len(), file.samples[0].len()) {
            (true, _, cipic::POLAR_ANGLES) => Ok((0..cipic::POLAR_ANGLES).map(across).collect()),
            (true, _, frames) => wrong("frames, one per polar angle", cipic::POLAR_ANGLES, frames),
            (false, channels, _) if channels != ears => wrong("channels", ears, channels),
            (false, ..) => Ok(file.samples),
        }
    }
}
