//! Picking heads and speakers by name.

use crate::{Clip, CoreError, Error, Head, hrtf};
use std::collections::BTreeSet;

/// `heads` less the named ones and every other measurement of the same persons, so that a model of
/// the rest can be tested on them.
///
/// # Errors
/// If a name is unknown or given twice, or no head is left.
pub fn without_heads(heads: Vec<Head>, names: &[String]) -> Result<Vec<Head>, Error> {
    if names.is_empty() {
        return Ok(heads);
    }
    indices_of(&heads, names)?;
    let named = of_named_persons(&heads, names);
    let rest = heads.into_iter().zip(named).filter_map(|(head, named)| (!named).then_some(head));
    some_left("heads", rest.collect())
}

/// Whether each of `heads` has one of `names`, or is the same person as one that has. With a model's
/// [`heads`](crate::Model::heads), this tells matched heads from unseen ones.
pub fn of_named_persons(heads: &[Head], names: &[String]) -> Vec<bool> {
    let persons = hrtf::same_head_groups(heads);
    let is_named = |head: &Head| names.iter().any(|name| name == head.name());
    let named: BTreeSet<usize> =
        heads.iter().zip(&persons).filter(|(head, _)| is_named(head)).map(|(_, &p)| p).collect();
    persons.iter().map(|person| named.contains(person)).collect()
}

/// `speech` less the clips of the named speakers.
///
/// # Errors
/// If a name is unknown, or no clip is left.
pub fn without_speakers(mut speech: Vec<Clip>, names: &[String]) -> Result<Vec<Clip>, Error> {
    for name in names {
        position("speaker", speech.iter().map(|clip| clip.speaker.as_str()), name)?;
    }
    speech.retain(|clip| !names.contains(&clip.speaker));
    some_left("speakers", speech)
}

/// The index of each named head.
pub(super) fn indices_of(heads: &[Head], names: &[String]) -> Result<Vec<usize>, CoreError> {
    ensure_distinct("named heads", names.iter().map(String::as_str))?;
    names.iter().map(|name| position("head", heads.iter().map(Head::name), name)).collect()
}

/// Checks that there are `names`, and no two alike.
pub(super) fn ensure_distinct<'a>(
    what: &str,
    mut names: impl Iterator<Item = &'a str>,
) -> Result<(), CoreError> {
    let mut seen = BTreeSet::new();
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(CoreError::invalid(what, "distinct names", format!("{name} twice"))),
        None if seen.is_empty() => Err(CoreError::invalid(what, "at least one", "none")),
        None => Ok(()),
    }
}

fn position<'a>(
    what: &str,
    mut known: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Result<usize, CoreError> {
    known.clone().position(|known| known == name).ok_or_else(|| {
        let example = known.next().map(|first| format!(", such as {first}")).unwrap_or_default();
        CoreError::invalid(what, format!("the name of a given one{example}"), format!("{name:?}"))
    })
}

fn some_left<T>(what: &str, rest: Vec<T>) -> Result<Vec<T>, Error> {
    match rest.is_empty() {
        true => Err(CoreError::invalid(what, "some that are not left out", "none").into()),
        false => Ok(rest),
    }
}
