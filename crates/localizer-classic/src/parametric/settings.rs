//! The settings of the parametric localizers.

use binaural_core::{Error, check_range};
use binaural_features::{Features, GccPhat, IldIpd, Window};
use serde::{Deserialize, Serialize};

/// The baselines of Wang et al. 2020 that need no training on sound. With θ the lateral angle, r the
/// head's radius and c the speed of sound, a sphere delays one ear by r (θ + sin θ) / c.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ParametricMethod {
    /// Solves the sphere's equation for the delay at the peak of the GCC-PHAT.
    #[default]
    GccPhat,
    /// A **reconstruction** of Raspaud's method from Wang et al.'s description of it.
    ///
    /// At frequency f, the level difference is α(f) sin θ and the delay is β(f) times the sphere's.
    /// α and β are fitted to each head and averaged. In each time-frequency bin the level difference
    /// picks among the delays that the wrapped phase allows, and that delay casts a vote.
    Raspaud,
    /// A **reconstruction** of Pang's method from the same description: as `Raspaud`, but with one
    /// least-squares fit across all heads. As there, it has no weighting against reverberation.
    /// The two fits coincide for heads that were measured at the same directions.
    Pang,
}

/// The settings of a [`Parametric`](crate::Parametric) localizer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ParametricSettings {
    /// Default GCC-PHAT.
    pub method: ParametricMethod,
    /// In metres. Default 0.07, as in Wang et al.
    pub head_radius: f64,
    /// In metres per second. Default 344.
    pub sound_speed: f64,
    /// The length of the frames, which overlap by half. Default 32.
    pub frame_ms: f64,
    /// Frequencies above this are left out. By default none is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_hz: Option<f64>,
    /// The standard deviation of the Gaussian that smooths the votes, in degrees straight ahead. It
    /// is equally wide in delay everywhere. Default 2.
    pub smoothing: f64,
}

impl Default for ParametricSettings {
    fn default() -> Self {
        Self::new(ParametricMethod::default())
    }
}

impl ParametricSettings {
    /// The default settings of `method`.
    pub fn new(method: ParametricMethod) -> Self {
        Self {
            method,
            head_radius: 0.07,
            sound_speed: 344.0,
            frame_ms: 32.0,
            high_hz: None,
            smoothing: 2.0,
        }
    }

    /// Checks every setting that does not depend on the sample rate.
    ///
    /// # Errors
    /// For the first that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        check_range("head_radius", self.head_radius, 0.005..=0.5)?;
        check_range("sound_speed", self.sound_speed, 100.0..=2000.0)?;
        check_range("frame_ms", self.frame_ms, 4.0..=500.0)?;
        check_range("smoothing", self.smoothing, 0.1..=30.0)?;
        self.high_hz.map_or(Ok(()), |high| check_range("high_hz", high, 100.0..=1e6))
    }

    /// The seconds that sound takes to travel one radius.
    pub(super) fn radius_seconds(&self) -> f64 {
        self.head_radius / self.sound_speed
    }

    pub(super) fn features(&self) -> Features {
        if self.method != ParametricMethod::GccPhat {
            return Features::IldIpd(self.spectra());
        }
        /// Five radii: 1 ms by default, which is more than any real head's delay.
        const MAX_LAG_RADII: f64 = 5.0;
        let IldIpd { frame_ms, hop_ms, window, high_hz, .. } = self.spectra();
        let max_lag_ms = MAX_LAG_RADII * 1e3 * self.radius_seconds();
        Features::GccPhat(GccPhat { frame_ms, hop_ms, window, high_hz, max_lag_ms, average: true })
    }

    /// The frequency of each column of coefficients. GCC-PHAT's one column is nominally at 0 Hz.
    pub(super) fn frequencies(&self, sample_rate: u32) -> Result<Vec<f64>, Error> {
        match self.method {
            ParametricMethod::GccPhat => Ok(vec![0.0]),
            _ => self.spectra().frequencies(sample_rate),
        }
    }

    fn spectra(&self) -> IldIpd {
        let Self { frame_ms, high_hz, .. } = *self;
        let (hop_ms, window) = (frame_ms / 2.0, Window::Hann);
        IldIpd { frame_ms, hop_ms, window, high_hz, average: false, fft_size: None }
    }
}
