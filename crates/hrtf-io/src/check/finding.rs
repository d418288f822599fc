//! What can be wrong with a head.

/// Something wrong with a head. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Finding {
    /// This many measurements hold NaN or infinity.
    #[error("non-finite responses in {0} of its measurements")]
    NonFinite(usize),
    /// This many measurements have an ear that is all zeros.
    #[error("silent responses in {0} of its measurements")]
    Silent(usize),
    /// Sources at the left reach the right ear first, or louder.
    #[error(
        "left and right are reversed: sources at the left are heard at the right; \
         --fix-reversed corrects it"
    )]
    Reversed,
    /// The ear that is reached first is the quieter one.
    #[error(
        "its delays and its levels disagree on which ear is the left; \
         is Data.Delay reversed, or one ear's polarity?"
    )]
    CuesDisagree,
    /// Directions that are stated to be close have far different interaural delays.
    #[error(
        "its directions do not fit its responses: neighbours have far different interaural delays; \
         check the order, type and units of the positions"
    )]
    Misplaced,
    /// As [`Misplaced`](Self::Misplaced), for a small share of the measurements.
    #[error(
        "some measurements seem faulty: their interaural delays are far from their neighbours'"
    )]
    Outliers,
    /// The interaural delay is longer than any person's.
    #[error("the interaural delay is too long: is it both in the responses and in Data.Delay?")]
    LongDelay,
    /// Both ears are reached at once, as in minimum-phase responses without their delays.
    #[error("no interaural delay: the responses may be minimum-phase, with their delays left out")]
    NoDelay,
    /// The interaural axis is more than 15° from the y axis.
    #[error(
        "it did not face forward: turned {yaw:.0}° to the left, its left ear raised {roll:.0}°"
    )]
    Turned {
        /// Degrees to the left.
        yaw: f64,
        /// Degrees by which the left ear is raised.
        roll: f64,
    },
    /// Sound from the median plane reaches the left ear this many milliseconds before the right.
    #[error("one ear is late in all directions: from ahead and above, the left leads by {0:.2} ms")]
    Skewed(f64),
    /// Front and back seem exchanged.
    #[error("it did not face forward: sources behind it are brighter than sources ahead")]
    Backwards,
    /// It has the same responses as the earlier head with this name.
    #[error("the same head as {0}: a duplicate")]
    CopyOf(String),
    /// It is the same person or dummy as the earlier head with this name.
    #[error("the same head as {0}: measured again, perhaps with other pinnae")]
    SameAs(String),
}

/// The turn, in degrees, past which a head is more likely described in other axes than badly seated.
const FATAL_TURN: f64 = 45.0;

impl Finding {
    /// Whether [`ensure_usable`](crate::ensure_usable) refuses the head for it.
    pub fn is_fatal(&self) -> bool {
        match self {
            Self::Turned { yaw, roll } => yaw.abs().max(roll.abs()) > FATAL_TURN,
            Self::NonFinite(_) | Self::Silent(_) => true,
            Self::Reversed | Self::CuesDisagree | Self::Misplaced => true,
            Self::Outliers | Self::LongDelay | Self::NoDelay | Self::Backwards => false,
            Self::Skewed(_) | Self::CopyOf(_) | Self::SameAs(_) => false,
        }
    }
}
