//! Telling when the exemplars have settled.

use crate::{Real, messages::Messages};

/// The exemplars of the latest iteration, and for how many iterations they have been the same.
#[derive(Default)]
pub(crate) struct Streak {
    pub exemplars: Vec<usize>,
    pub length: usize,
}

impl Streak {
    /// Having no exemplar is never a streak.
    pub(crate) fn observe<T: Real>(&mut self, messages: &Messages<'_, T>) {
        let current = || messages.evidence().enumerate().filter(|(_, e)| *e > 0.0).map(|(k, _)| k);
        if self.exemplars.is_empty() || !current().eq(self.exemplars.iter().copied()) {
            self.exemplars.clear();
            self.exemplars.extend(current());
            self.length = 0;
        }
        self.length += usize::from(!self.exemplars.is_empty());
    }
}
