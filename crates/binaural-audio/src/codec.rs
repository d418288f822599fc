//! Every format that Symphonia decodes.

use crate::{Problem, decoder::Format};
use std::{
    io::ErrorKind::UnexpectedEof,
    panic::{AssertUnwindSafe, catch_unwind},
};
use symphonia::core::{
    codecs::audio::{AudioDecoder, well_known::CODEC_ID_MP3},
    errors::Error,
    formats::{FormatReader, Track, TrackType, probe::Hint},
    io::{MediaSource, MediaSourceStream},
};

const SIGNATURES: [&[u8]; 6] = [b"RIFF", b"FORM", b"fLaC", b"OggS", b"ID3", b"ftyp"];

const OTHER_CODEC: &str = "its codec, such as Opus or HE-AAC; convert it to WAV or FLAC";

/// Decodes the default audio track, packet by packet.
pub(crate) struct Codec {
    container: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    /// The sample rate and channels of the current block.
    layout: (u32, usize),
    block: Vec<Vec<f32>>,
    /// The frames of a block that was decoded to learn the layout, and is still to be handed over.
    first_frames: Option<usize>,
}

impl Codec {
    /// `start` is the first bytes of `input`.
    pub(crate) fn open(
        start: &[u8],
        input: Box<dyn MediaSource>,
    ) -> Result<(Self, Format), Problem> {
        contained(|| Self::probe(start, input))
    }

    fn probe(start: &[u8], input: Box<dyn MediaSource>) -> Result<(Self, Format), Problem> {
        let is_known = SIGNATURES.iter().any(|s| start.windows(s.len()).any(|bytes| bytes == *s));
        let stream = MediaSourceStream::new(input, Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|error| match error {
                Error::Unsupported(what) if what.contains("probe") => Problem::NotAudio,
                // The probe takes some bytes of other formats for an MP3 frame, and reads on.
                Error::IoError(cause) if cause.kind() == UnexpectedEof && !is_known => {
                    Problem::NotAudio
                }
                error => problem(error),
            })?;
        let track = container.default_track(TrackType::Audio).ok_or(Problem::NotAudio)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(Problem::NotAudio)?;
        if let (Some(rate), Some(channels)) = (parameters.sample_rate, &parameters.channels) {
            // The decoder sets memory aside for every channel that is claimed.
            Format::new(rate, channels.count(), None)?;
        }
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(|error| match error {
                Error::Unsupported(_) => Problem::Unsupported(OTHER_CODEC.into()),
                error => problem(error),
            })?;
        let frames = promised_frames(track, parameters.codec == CODEC_ID_MP3);
        let (track, block) = (track.id, Vec::new());
        let mut codec =
            Self { container, decoder, track, layout: (0, 0), block, first_frames: None };
        codec.first_frames = match (codec.decode()?, frames) {
            (0, Some(expected @ 1..)) => return Err(Problem::missing_frames(expected, 0)),
            (0, _) => return Err(Problem::Empty),
            (decoded, _) => Some(decoded),
        };
        let format = Format::new(codec.layout.0, codec.layout.1, frames)?;
        Ok((codec, format))
    }

    /// Moves to the next block and returns its frames; 0 at the end.
    pub(crate) fn advance(&mut self) -> Result<usize, Problem> {
        let layout = self.layout;
        let frames = self.first_frames.take().map_or_else(|| contained(|| self.decode()), Ok)?;
        if self.layout != layout {
            return Err(Problem::Unsupported("the sample rate or the channels change".into()));
        }
        Ok(frames)
    }

    /// Appends one channel of the current block to `output`.
    pub(crate) fn append(&self, channel: usize, output: &mut Vec<f32>) {
        output.extend_from_slice(&self.block[channel]);
    }

    fn decode(&mut self) -> Result<usize, Problem> {
        while let Some(packet) = self.container.next_packet().map_err(problem)? {
            if packet.track_id != self.track {
                continue;
            }
            let audio = self.decoder.decode(&packet).map_err(problem)?;
            if !audio.is_empty() {
                self.layout = (audio.spec().rate(), audio.num_planes());
                audio.copy_to_vecs_planar(&mut self.block);
                return Ok(audio.frames());
            }
        }
        Ok(0)
    }
}

/// Where overflow checks are on, as in debug builds, some damaged headers make Symphonia panic.
fn contained<T>(read: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    let failed = |_| Err(Problem::Malformed("its decoder cannot make sense of it".into()));
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(failed)
}

/// An MP3 file without an encoder's tag has only an estimate of its length.
fn promised_frames(track: &Track, is_mp3: bool) -> Option<u64> {
    track.num_frames.filter(|&frames| frames > 0 && (!is_mp3 || track.delay.is_some()))
}

fn problem(error: Error) -> Problem {
    match error {
        Error::IoError(cause) => cause.into(),
        Error::Unsupported(what) => Problem::Unsupported(what.into()),
        Error::ResetRequired => Problem::Unsupported("several streams in a chain".into()),
        Error::DecodeError(what) => Problem::Malformed(what.into()),
        error => Problem::Malformed(error.to_string()),
    }
}
