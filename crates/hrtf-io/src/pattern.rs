//! The names of WAV responses.

use binaural_core::{Direction, Error};
use std::{
    path::{Component, Path},
    str::FromStr,
};

/// Bounds the backtracking of a match.
const MAX_WILDCARDS: usize = 4;

const EAR_NAMES: [(&str, usize); 4] = [("left", 0), ("right", 1), ("l", 0), ("r", 1)];

/// How the WAV files of a head are named, with the convention of their angles.
///
/// | Part | Matches |
/// |---|---|
/// | `{azimuth_ccw}`, `{azimuth_cw}` | azimuth in degrees, positive to the left or to the right |
/// | `{elevation}` | elevation, positive up; 315 is -45. 0 if it is left out |
/// | `{lateral_ccw}`, `{lateral_cw}` | lateral angle, positive to the left or to the right |
/// | `{polar}` | polar angle: 0 ahead, 90 above. 0 if it is left out |
/// | `{ear}` | `left`, `right`, `L` or `R`, for one file per ear. Otherwise files are stereo |
/// | `*` | any text within one name |
/// | `/` | the step into a folder inside the head's |
///
/// Numbers may have decimals, and start with `-`, `+` or `neg`. Case does not matter.
///
/// ```
/// let mit_kemar: hrtf_io::Pattern = "elev*/{ear}{elevation}e{azimuth_cw}a.wav".parse()?;
/// # Ok::<(), binaural_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    parts: Vec<Part>,
    /// The number of names, of folders and the file, that it spans.
    depth: usize,
    /// Whether the angles are lateral and polar.
    interaural: bool,
    /// 1 if the first angle is positive to the left, and -1 if to the right.
    sign: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Letter(char),
    Wildcard,
    /// 0 for azimuth or lateral angle, 1 for elevation or polar angle.
    Angle(usize),
    Ear,
}

/// What a file's name says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Label {
    /// As they are written.
    pub(crate) angles: [f64; 2],
    pub(crate) ear: Option<usize>,
}

impl Pattern {
    /// The head's folder, and what the rest of the path says, if it matches.
    pub(crate) fn label<'a>(&self, path: &'a Path) -> Option<(&'a Path, Label)> {
        let folder = path.ancestors().nth(self.depth)?;
        let name = |component: Component| component.as_os_str().to_string_lossy().to_lowercase();
        let names: Vec<_> = path.strip_prefix(folder).ok()?.components().map(name).collect();
        Some((folder, matches(&self.parts, &names.join("/"), Label::default())?))
    }

    pub(crate) fn direction(&self, label: Label) -> Direction {
        let [first, second] = label.angles;
        match self.interaural {
            true => Direction::from_lateral_polar(self.sign * first, second),
            false => Direction::from_azimuth_elevation(self.sign * first, second),
        }
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = |expected: &str| Error::invalid("file name pattern", expected, text);
        let lower = text.to_lowercase();
        let parts = parse(&lower).ok_or_else(|| {
            invalid(
                "only {azimuth_ccw} (positive to the left), {azimuth_cw} (to the right), \
                 {elevation}, {lateral_ccw}, {lateral_cw}, {polar} and {ear} in braces",
            )
        })?;
        let count = |wanted: Part| parts.iter().filter(|part| **part == wanted).count();
        let interaural = lower.contains("{lateral_");
        let is_mixed = lower.contains(if interaural { "{elevation}" } else { "{polar}" });
        if count(Part::Angle(0)) != 1 || count(Part::Angle(1)) > 1 || is_mixed {
            return Err(invalid("one azimuth and elevation, or one lateral and polar angle"));
        }
        if count(Part::Wildcard) > MAX_WILDCARDS || count(Part::Ear) > 1 {
            return Err(invalid(&format!("at most {MAX_WILDCARDS} of * and one {{ear}}")));
        }
        let (depth, sign) =
            (count(Part::Letter('/')) + 1, if lower.contains("_cw}") { -1.0 } else { 1.0 });
        Ok(Self { parts, depth, interaural, sign })
    }
}

fn parse(text: &str) -> Option<Vec<Part>> {
    let (mut parts, mut letters) = (Vec::new(), text.chars());
    while let Some(letter) = letters.next() {
        parts.push(match letter {
            '*' => Part::Wildcard,
            '}' => return None,
            '{' => {
                let (name, rest) = letters.as_str().split_once('}')?;
                letters = rest.chars();
                match name {
                    "azimuth_ccw" | "azimuth_cw" | "lateral_ccw" | "lateral_cw" => Part::Angle(0),
                    "elevation" | "polar" => Part::Angle(1),
                    "ear" => Part::Ear,
                    _ => return None,
                }
            }
            letter => Part::Letter(letter),
        });
    }
    Some(parts)
}

/// A wildcard takes as little as it can, so that it never takes a number's sign or first digits.
fn matches(parts: &[Part], text: &str, mut label: Label) -> Option<Label> {
    let Some((part, parts)) = parts.split_first() else { return text.is_empty().then_some(label) };
    match *part {
        Part::Letter(letter) => matches(parts, text.strip_prefix(letter)?, label),
        Part::Wildcard => (0..=text.find('/').unwrap_or(text.len()))
            .find_map(|skipped| matches(parts, text.get(skipped..)?, label)),
        Part::Angle(index) => {
            let (angle, rest) = number(text)?;
            label.angles[index] = angle;
            matches(parts, rest, label)
        }
        Part::Ear => EAR_NAMES.iter().find_map(|&(name, ear)| {
            matches(parts, text.strip_prefix(name)?, Label { ear: Some(ear), ..label })
        }),
    }
}

/// The number that `text` starts with, and the rest.
fn number(text: &str) -> Option<(f64, &str)> {
    let signs = [("-", -1.0), ("neg", -1.0), ("+", 1.0), ("", 1.0)];
    let (text, sign) =
        signs.iter().find_map(|&(mark, sign)| Some((text.strip_prefix(mark)?, sign)))?;
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    let end = match text[whole..].strip_prefix('.').map(digits) {
        Some(decimals @ 1..) if whole > 0 => whole + 1 + decimals,
        _ => whole,
    };
    Some((sign * text[..end].parse::<f64>().ok()? + 0.0, &text[end..]))
}
