//! Which data may shape the pretrained model, and which is kept for its scorecard.
//!
//! Folders are relative to a data folder.

/// CIPIC's heads, which are on both sides of the split.
pub const CIPIC: &str = "hrtf/cipic";
/// The sentences, in a folder for each speaker. All but [`TEST_SPEAKERS`] train the model.
pub const SPEECH: &str = "speech/tsp";

/// Every fifth CIPIC head.
pub const TEST_CIPIC_HEADS: [&str; 9] = [
    "subject_003",
    "subject_012",
    "subject_020",
    "subject_040",
    "subject_058",
    "subject_119",
    "subject_133",
    "subject_147",
    "subject_156",
];
/// A child, four women and four men of the TSP database.
pub const TEST_SPEAKERS: [&str; 9] = ["CA", "FB", "FE", "FH", "FK", "MB", "MF", "MI", "ML"];
/// Heads of another laboratory, all for testing.
pub const TEST_DATABASE: &str = "hrtf/ari";
/// Measured rooms, all for testing.
pub const TEST_ROOMS: [&str; 4] =
    ["rooms/surrey/Room_A", "rooms/surrey/Room_B", "rooms/surrey/Room_C", "rooms/surrey/Room_D"];
/// Sounds other than speech, all for testing.
pub const TEST_SOUNDS: &str = "sounds/esc10";
