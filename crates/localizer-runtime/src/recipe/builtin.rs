//! The recipes that ship with the crate.

use super::Recipe;
use crate::Error;

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../recipes/", $name, ".toml")))),*]
    };
}

const BUILTIN: &[(&str, &str)] = files![
    "wang2020",
    "ma2017",
    "gcc-phat",
    "raspaud",
    "pang",
    "odwyer2022",
    "odwyer2022-network",
    "odwyer2022-forest",
    "ma-broadband",
    "wu2019",
    "robust"
];

impl Recipe {
    /// The names that [`builtin`](Self::builtin) knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.iter().map(|(name, _)| *name)
    }

    /// The built-in recipe with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn builtin(name: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownRecipe {
            name: name.to_owned(),
            known: Self::builtin_names().collect::<Vec<_>>().join(", "),
        };
        Self::from_toml(BUILTIN.iter().find(|(known, _)| *known == name).ok_or_else(unknown)?.1)
    }

    /// Wang et al. 2020: a network on each frame's cross-correlation and level difference, for 25
    /// directions on the frontal horizon.
    pub fn wang2020() -> Self {
        Self::shipped("wang2020")
    }

    /// O'Dwyer and Boland 2022: gammatone cepstra as well, with a forest for the lateral angle and a
    /// network for the polar angle, for 625 frontal directions.
    pub fn odwyer2022() -> Self {
        Self::shipped("odwyer2022")
    }

    /// The method of the pretrained model: the whole sphere, continuous answers, several sources.
    pub fn robust() -> Self {
        Self::shipped("robust")
    }

    fn shipped(name: &str) -> Self {
        Self::builtin(name).expect("a test reads every built-in recipe")
    }
}
