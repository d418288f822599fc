//! The list of tests.

use super::{Score, adaptation, case::Bench, counting, one_source, tracking};
use binloc::Error;

/// One test of the scorecard.
#[derive(Debug)]
pub struct Row {
    /// A short name, such as `cipic-10db`.
    pub name: &'static str,
    /// What is played, and how the answers are judged.
    pub method: &'static str,
    pub(super) measure: fn(&Bench<'_>) -> Result<Vec<Score>, Error>,
}

impl Row {
    /// Every row: first those that the targets were set for.
    pub const ALL: &[Self] = &[
        Self {
            name: "cipic",
            method: "CIPIC's test heads, answers in front only: a whole sentence from each of the \
                     625 frontal directions. Beyond the target, the goal is 5.1°.",
            measure: one_source::cipic,
        },
        Self {
            name: "cipic-10db",
            method: "The same signals, with independent white noise in each ear, 10 dB below the \
                     ears' mean power.",
            measure: one_source::cipic_in_noise,
        },
        Self {
            name: "ari",
            method: "ARI's heads: whole sentences from measured directions all round, -30° to 80° \
                     up.",
            measure: one_source::ari,
        },
        Self {
            name: "ari-sounds",
            method: "ARI's heads: whole clips of sounds other than speech, from directions all \
                     round.",
            measure: one_source::sounds,
        },
        Self {
            name: "surrey",
            method: "Surrey's rooms: whole sentences from -80° to 80°, answers on the whole \
                     sphere.",
            measure: one_source::surrey,
        },
        Self {
            name: "two-talkers",
            method: "Two speakers at once for 2 s, equally loud at the ears and 20° or more apart \
                     laterally. Each must have one of the two strongest sources within 10° \
                     laterally.",
            measure: counting::two_talkers,
        },
        Self {
            name: "one-talker",
            method: "A whole sentence from any measured direction, on all test heads and in \
                     Surrey's rooms.",
            measure: counting::one_talker,
        },
        Self {
            name: "no-source",
            method: "0.2 to 3 s without a source. The noise is white or low-passed, at -80 to -15 \
                     dB of full scale.",
            measure: counting::no_source,
        },
        Self {
            name: "moving",
            method: "A talker who circles the head at 30° a second for 6 s. From 0.5 s on, each \
                     update's strongest source is compared with where the talker is by then.",
            measure: tracking::moving,
        },
        Self {
            name: "jump",
            method: "A talker who jumps by 40° or more laterally in mid-speech. The delay ends \
                     when the strongest source is within 10° of the new place, or after 1.5 s.",
            measure: tracking::jump,
        },
        Self {
            name: "adapt-hrtf",
            method: "Matched: adapted to a CIPIC test head with simulated speech, then tested on \
                     its 625 frontal directions, answers in front only.",
            measure: adaptation::to_hrtf,
        },
        Self {
            name: "adapt-withheld",
            method: "Matched head, unseen directions: adapted to that head less every sixth \
                     frontal direction, then tested on those.",
            measure: adaptation::to_hrtf_with_gaps,
        },
        Self {
            name: "adapt-clips",
            method: "ARI's heads, adapted from five sentences at 0°, ±30° and ±60°, then tested \
                     with other speakers on the rest of the horizon, every 5°.",
            measure: adaptation::to_clips,
        },
        Self {
            name: "bandwidth",
            method: "ARI's heads with high frequencies missing: at a low sample rate, or brought \
                     back from one.",
            measure: one_source::bandwidth,
        },
        Self {
            name: "short-clips",
            method: "ARI's heads: 0.2 s cut from a sentence, anywhere but in a pause.",
            measure: one_source::short_clips,
        },
        Self {
            name: "simulated-rooms",
            method: "ARI's heads, each trial in a room of its own with an RT60 of 0.2 to 0.9 s; \
                     the talker is up to 2.5 m away.",
            measure: one_source::simulated_rooms,
        },
        Self {
            name: "three-talkers",
            method: "As two-talkers, with three.",
            measure: counting::three_talkers,
        },
        Self {
            name: "pause",
            method: "A talker who pauses for 1.5 s, in silence or while a second one replies from \
                     40° or more away. The first must come back under the same id, and the second \
                     have another.",
            measure: tracking::pause,
        },
        Self {
            name: "turning-head",
            method: "ARI's heads turn 30° to either side in 3 s while a talker stands still. The \
                     last 1.5 s are judged, at the heads' sample rate and at 8 kHz.",
            measure: tracking::turning_head,
        },
    ];

    /// The row with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|row| row.name == name)
    }
}
