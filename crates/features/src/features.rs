//! The choice of features, as a recipe states it.

use crate::{Broadband, Error, Extractor, GccPhat, Gtcc, IldIpd, Mode, Subband, Window};
use serde::{Deserialize, Serialize};

/// Which features to extract, and how. Times are in milliseconds, so one value serves any sample
/// rate.
///
/// In TOML or JSON, `kind` names the variant (`broadband`, `subband`, `ild-ipd` or `gcc-phat`) and
/// the other keys are its fields. A missing key takes its default, and an unknown one is an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Features {
    /// One CCF and one ILD for the whole spectrum, and optionally each ear's GTCC.
    Broadband(Broadband),
    /// A CCF and an ILD for each band of a gammatone filterbank.
    Subband(Subband),
    /// An ILD and an IPD for each bin of an FFT.
    IldIpd(IldIpd),
    /// The cross-correlation with phase transform, and its peak.
    GccPhat(GccPhat),
}

impl Features {
    /// Wang et al. 2020, equations 1 to 3: each frame's CCF and ILD; 34 values at 16 kHz.
    pub fn wang2020() -> Self {
        Self::Broadband(Broadband::default())
    }

    /// O'Dwyer and Boland 2022: one row of CCF, ILD and GTCC per signal; 158 values at 44.1 kHz.
    pub fn odwyer2022(mode: Mode) -> Self {
        let gtcc = Some(Gtcc { mode, ..Gtcc::default() });
        Self::Broadband(Broadband { gtcc, ..odwyer_interaural() })
    }

    /// O'Dwyer and Boland's version of Ma's features: the leading columns of
    /// [`odwyer2022`](Self::odwyer2022), without the GTCC; 92 values at 44.1 kHz.
    pub fn ma_broadband() -> Self {
        Self::Broadband(odwyer_interaural())
    }

    /// Ma, May and Brown 2017: each frame's CCF and ILD in 32 bands; 32 x 34 values at 16 kHz.
    pub fn ma2017() -> Self {
        Self::Subband(Subband::default())
    }

    /// Wu and Talagala 2019: one row of ILD and IPD per signal; 2 x 256 values at 16 kHz.
    pub fn wu2019() -> Self {
        Self::IldIpd(IldIpd::default())
    }

    /// One row of GCC-PHAT per signal, ending in the interaural time difference.
    pub fn gcc_phat() -> Self {
        Self::GccPhat(GccPhat::default())
    }

    /// Prepares the extraction of these features from signals at `sample_rate`, in hertz.
    ///
    /// # Errors
    /// If a setting is outside its range, or does not suit the sample rate.
    pub fn extractor(&self, sample_rate: u32) -> Result<Extractor, Error> {
        match self {
            Self::Broadband(settings) => settings.extractor(sample_rate),
            Self::Subband(settings) => settings.extractor(sample_rate),
            Self::IldIpd(settings) => settings.extractor(sample_rate),
            Self::GccPhat(settings) => settings.extractor(sample_rate),
        }
    }

    /// Whether a signal gives one row, the mean of its frames, instead of a row per frame. Frames
    /// of digital silence are left out of the mean.
    pub fn averages(&self) -> bool {
        match self {
            Self::Broadband(settings) => settings.average,
            Self::Subband(settings) => settings.average,
            Self::IldIpd(settings) => settings.average,
            Self::GccPhat(settings) => settings.average,
        }
    }

    /// The number of equally long parts of a row that hold the same cues: the bands of
    /// [`Subband`], and otherwise 1.
    pub fn groups(&self) -> usize {
        match self {
            Self::Subband(settings) => settings.bands,
            _ => 1,
        }
    }
}

fn odwyer_interaural() -> Broadband {
    Broadband {
        frame_ms: 50.0,
        hop_ms: 25.0,
        window: Window::Hamming,
        average: true,
        ild_hz: Some([1500.0, 20_000.0]),
        ..Broadband::default()
    }
}
