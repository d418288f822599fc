//! What a piece of work was made from.

use binaural_core::{Clip, Head};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// The inputs and settings that fix a result. Work is resumed only where they are equal.
///
/// Heads and clips count by name and content, not by where their files lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Identity(Map<String, Value>);

impl Identity {
    /// The identity of `task`, as this release does it.
    pub fn new(task: &str) -> Self {
        Self(Map::new()).setting("task", &task).setting("release", &env!("CARGO_PKG_VERSION"))
    }

    /// Adds a setting.
    #[must_use]
    pub fn setting(mut self, name: &str, value: &impl Serialize) -> Self {
        let value = serde_json::to_value(value).unwrap_or_else(|error| error.to_string().into());
        self.0.insert(name.to_owned(), value);
        self
    }

    /// Adds heads, after any added before.
    #[must_use]
    pub fn heads(self, heads: &[Head]) -> Self {
        let of_head = |head: &Head| {
            let directions = head.directions().iter().flat_map(|direction| direction.vector());
            let responses = head.responses();
            let mut hasher = labelled(head.name(), head.sample_rate());
            absorb(&mut hasher, &directions.map(|c| c as f32).collect::<Vec<_>>());
            absorb(&mut hasher, responses.as_slice().expect("responses are in standard layout"));
            hasher.finalize().into()
        };
        self.contents("heads", heads.par_iter().map(of_head).collect())
    }

    /// Adds source sounds, after any added before.
    #[must_use]
    pub fn clips(self, clips: &[Clip]) -> Self {
        let of_clip = |clip: &Clip| {
            let label = format!("{}/{}", clip.speaker, clip.name);
            let mut hasher = labelled(&label, clip.sound.sample_rate);
            absorb(&mut hasher, &clip.sound.samples);
            hasher.finalize().into()
        };
        self.contents("clips", clips.par_iter().map(of_clip).collect())
    }

    fn contents(self, name: &str, digests: Vec<[u8; 32]>) -> Self {
        let before = self.0.get(name).and_then(Value::as_str).unwrap_or_default();
        let digest = short_digest(&[before.as_bytes(), digests.as_flattened()].concat());
        self.setting(name, &digest)
    }

    /// A short name that differs between identities.
    pub fn digest(&self) -> String {
        short_digest(Value::Object(self.0.clone()).to_string().as_bytes())
    }

    /// The names of the inputs and settings in which `other` differs.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let names = self.0.keys().chain(other.0.keys().filter(|name| !self.0.contains_key(*name)));
        names.filter(|name| self.0.get(*name) != other.0.get(*name)).map(String::as_str).collect()
    }
}

/// The first 64 bits of the SHA-256 of `bytes`, in hexadecimal.
pub(crate) fn short_digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn labelled(name: &str, sample_rate: u32) -> Sha256 {
    Sha256::new_with_prefix(format!("{name:?} {sample_rate}"))
}

fn absorb(hasher: &mut Sha256, samples: &[f32]) {
    for block in samples.chunks(4096) {
        let bytes: Vec<[u8; 4]> = block.iter().map(|sample| sample.to_le_bytes()).collect();
        hasher.update(bytes.as_flattened());
    }
}
