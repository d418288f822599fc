//! `binloc track`: the sources of a recording or a stream, over time.

use crate::{
    arguments::{Compute, Ears, Listening},
    print,
};
use anyhow::{Context, Result, ensure};
use binloc::{
    Tracked, Tracker, Update,
    audio::{Raw, RawFormat, StereoReader},
    eval::{Plot, TrackPlot},
    write_atomically,
};
use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

const STANDARD_INPUT: &str = "standard input";
/// A live stream usually ends with Ctrl-C, so the plot is kept this fresh.
const PLOT_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A recording of two ears, the left one first, or - for standard input
    #[arg(value_name = "FILE|-")]
    input: PathBuf,
    /// The input has no header, and samples of this type
    #[arg(long, value_name = "s16le|f32le", requires = "rate")]
    raw: Option<RawFormat>,
    /// The sample rate of raw input
    #[arg(long, value_name = "HZ", requires = "raw")]
    rate: Option<u32>,
    /// How many channels raw input interleaves
    #[arg(long, value_name = "N", default_value_t = 2, requires = "raw")]
    raw_channels: usize,
    #[command(flatten)]
    listening: Listening,
    #[command(flatten)]
    ears: Ears,
    /// Print a line of JSON per update
    #[arg(long)]
    json: bool,
    /// Draw direction over time; the picture is renewed every second while audio arrives
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    compute: Compute,
}

/// Also keeps a slip of the arguments from drawing over a recording.
fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(text).extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(text.into()) } else { Err("expected a name that ends in .svg") }
}

impl Args {
    fn is_piped(&self) -> bool {
        self.input == Path::new("-")
    }

    fn name(&self) -> String {
        if self.is_piped() { STANDARD_INPUT.to_owned() } else { self.input.display().to_string() }
    }

    fn open(&self) -> Result<StereoReader> {
        ensure!(
            !(self.is_piped() && io::stdin().is_terminal()),
            "{STANDARD_INPUT} is a terminal: pipe a recorder into the command, or name a file"
        );
        let (name, options, channels) = (self.name(), self.ears.options(), self.raw_channels);
        let raw = self.raw.zip(self.rate);
        let raw = raw.map(|(format, sample_rate)| Raw { format, sample_rate, channels });
        Ok(match (raw, self.is_piped()) {
            (None, false) => StereoReader::open(&self.input, options),
            (None, true) => {
                let reader = StereoReader::from_stream(&name, io::stdin(), options);
                return reader.context("a stream needs a header, or else --raw and --rate");
            }
            (Some(raw), true) => StereoReader::from_raw(&name, io::stdin(), raw, options),
            (Some(raw), false) => {
                let file =
                    File::open(&self.input).with_context(|| format!("cannot read {name}"))?;
                StereoReader::from_raw(&name, file, raw, options)
            }
        }?)
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.compute.start()?;
    let localizer = args.listening.localizer()?;
    let mut reader = args.open()?;
    let mut tracker =
        Tracker::new(&localizer, reader.sample_rate()).with_context(|| args.name())?;
    let mut picture = args.plot.as_deref().map(|path| Picture::new(path, args.name()));

    let mut follow = || -> Result<()> {
        while let Some([left, right]) = reader.next_block()? {
            let mut printed = Ok(());
            tracker.push(left, right, |update| {
                if printed.is_ok() {
                    printed = if args.json { print::json(update) } else { show(update) };
                }
                if let Some(picture) = &mut picture {
                    picture.add(update);
                }
            })?;
            printed?;
            picture.iter_mut().filter(|picture| picture.is_stale()).try_for_each(Picture::save)?;
        }
        Ok(())
    };
    // What was heard before a fault, or before the reader of the lines left, is still drawn.
    let followed = follow();
    picture.iter_mut().filter(|picture| picture.is_begun).try_for_each(Picture::save)?;
    followed
}

fn show(update: &Update<'_>) -> io::Result<()> {
    let describe = |Tracked { id, source, .. }: &Tracked| {
        format!("#{id} {}, within {:.1}°", source.direction, source.radius90)
    };
    let sources: Vec<_> = update.sources.iter().map(describe).collect();
    let sources = if sources.is_empty() { "no source".to_owned() } else { sources.join("; ") };
    print::line(format_args!("{:8.2} s  {sources}", update.time))
}

/// A plot, and the file that is kept up with it.
struct Picture<'a> {
    path: &'a Path,
    plot: TrackPlot,
    is_begun: bool,
    saved: Option<Instant>,
}

impl<'a> Picture<'a> {
    fn new(path: &'a Path, title: String) -> Self {
        Self { path, plot: TrackPlot::new(title), is_begun: false, saved: None }
    }

    fn add(&mut self, update: &Update<'_>) {
        let sources = update.sources.iter().map(|one| (one.id, one.source.direction));
        self.plot.push(update.time, sources);
        self.is_begun = true;
    }

    fn is_stale(&self) -> bool {
        self.saved.is_none_or(|saved| saved.elapsed() >= PLOT_INTERVAL)
    }

    fn save(&mut self) -> Result<()> {
        write_atomically(self.path, |file| file.write_all(self.plot.to_svg().as_bytes()))?;
        self.saved = Some(Instant::now());
        Ok(())
    }
}
