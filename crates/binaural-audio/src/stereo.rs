//! Two ears, block by block.

use crate::{Error, Problem, Raw, balance::Balance, decoder::Decoder};
use binaural_core::Stereo;
use std::{
    fmt,
    io::Read,
    path::{Path, PathBuf},
};

/// Which channels are the ears, and what is accepted in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StereoOptions {
    /// The left and the right ear's channel, counted from 0. Needed if there are more than two.
    pub channels: Option<[usize; 2]>,
    /// Exchanges the ears.
    pub swap: bool,
    /// Accepts two identical channels, which a symmetric head gives straight ahead.
    pub accept_identical: bool,
}

impl StereoOptions {
    fn ears(self, count: usize) -> Result<[usize; 2], Problem> {
        let [left, right] = match (self.channels, count) {
            (_, 1) => return Err(Problem::Mono),
            (None, 2) => [0, 1],
            (None, _) => return Err(Problem::ManyChannels(count)),
            (Some([left, right]), _) if left != right && left.max(right) < count => [left, right],
            (Some(chosen), _) => return Err(Problem::ChannelChoice { chosen, count }),
        };
        Ok(if self.swap { [right, left] } else { [left, right] })
    }
}

/// Reads two ears from a file or a pipe, in constant memory.
///
/// Some faults show only at the end, so read until [`next_block`](Self::next_block) gives `None`
/// before trusting a result. A dead channel is reported as soon as it has lasted for two seconds of
/// sound, and so are identical channels at the start of a stream. Silence in both ears is no fault.
pub struct StereoReader {
    name: PathBuf,
    decoder: Decoder,
    channels: [usize; 2],
    balance: Balance,
    block: [Vec<f32>; 2],
}

impl StereoReader {
    /// Opens a file of any format, or a named pipe.
    ///
    /// # Errors
    /// If it is not audio, is known to be truncated, or its channels do not fit `options`.
    pub fn open(path: impl AsRef<Path>, options: StereoOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::new(path, Decoder::open(path), options, !path.is_file())
    }

    /// Reads a stream with a header, such as a recorder's WAV on standard input. Errors call it
    /// `name`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn from_stream(
        name: &str,
        input: impl Read + Send + Sync + 'static,
        options: StereoOptions,
    ) -> Result<Self, Error> {
        Self::new(name.as_ref(), Decoder::from_stream(Box::new(input)), options, true)
    }

    /// Reads a stream with no header. Errors call it `name`.
    ///
    /// # Errors
    /// If `raw` is outside the [`limits`](crate::limits), or its channels do not fit `options`.
    pub fn from_raw(
        name: &str,
        input: impl Read + Send + Sync + 'static,
        raw: Raw,
        options: StereoOptions,
    ) -> Result<Self, Error> {
        Self::new(name.as_ref(), Decoder::from_raw(Box::new(input), raw), options, true)
    }

    fn new(
        name: &Path,
        decoder: Result<Decoder, Problem>,
        options: StereoOptions,
        live: bool,
    ) -> Result<Self, Error> {
        let decoder = decoder.map_err(|problem| problem.at(name))?;
        let channels = options.ears(decoder.format.channels).map_err(|problem| problem.at(name))?;
        let balance = Balance::new(decoder.format.sample_rate, options.accept_identical, live);
        Ok(Self { name: name.to_owned(), decoder, channels, balance, block: Default::default() })
    }

    /// In hertz.
    pub fn sample_rate(&self) -> u32 {
        self.decoder.format.sample_rate
    }

    /// The next samples of the left and the right ear, as soon as any have arrived: finite, equally
    /// many and never none. `None` at the end.
    ///
    /// # Errors
    /// If the input is damaged, truncated or empty, a sample is not finite, one channel is dead, or
    /// both are identical.
    pub fn next_block(&mut self) -> Result<Option<[&[f32]; 2]>, Error> {
        self.block.iter_mut().for_each(Vec::clear);
        let more = self.append_block().map_err(|problem| problem.at(&self.name))?;
        Ok(more.then(|| self.block.each_ref().map(Vec::as_slice)))
    }

    /// Everything that is left.
    ///
    /// # Errors
    /// As [`next_block`](Self::next_block), or if it is over
    /// [`MAX_SAMPLES`](crate::limits::MAX_SAMPLES).
    pub fn read_to_end(mut self) -> Result<Stereo, Error> {
        self.block.iter_mut().for_each(Vec::clear);
        while (self.decoder.ensure_fits_memory(2))
            .and_then(|()| self.append_block())
            .map_err(|problem| problem.at(&self.name))?
        {}
        let [left, right] = self.block;
        Ok(Stereo::new(left, right, self.decoder.format.sample_rate)?)
    }

    fn append_block(&mut self) -> Result<bool, Problem> {
        if !self.decoder.advance()? {
            return self.balance.finish().map(|()| false);
        }
        let [left, right] = &mut self.block;
        let left = self.decoder.append(self.channels[0], left);
        let right = self.decoder.append(self.channels[1], right);
        self.decoder.ensure_finite(left)?;
        self.decoder.ensure_finite(right)?;
        self.balance.push(left, right).map(|()| true)
    }
}

impl fmt::Debug for StereoReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StereoReader").field("name", &self.name).finish_non_exhaustive()
    }
}
