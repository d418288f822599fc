//! Parallel work in bounded memory.

use binaural_core::Progress;
use rayon::prelude::*;
use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// Maps `items` in parallel and in order, and reports each finished one as a step of `task`.
///
/// At most one item per thread is begun and not finished. A plain parallel iterator gives no such
/// bound once `work` is parallel itself, since a waiting thread takes up further items.
///
/// # Errors
/// That of the first item that fails, or cancellation. No later item is begun after either.
pub fn in_turns<T: Sync, U: Send, E: Send + From<binaural_core::Error>>(
    items: &[T],
    task: &str,
    progress: &Progress,
    work: impl Fn(&T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    progress.report(task, 0, items.len())?;
    let next = AtomicUsize::new(0);
    let finished = Mutex::new(Vec::with_capacity(items.len()));
    (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(item);
            let mut finished = finished.lock().unwrap_or_else(PoisonError::into_inner);
            let result = result.and_then(|value| {
                progress.report(task, finished.len() + 1, items.len())?;
                Ok(value)
            });
            if result.is_err() {
                next.store(items.len(), Relaxed);
            }
            finished.push((index, result));
        }
    });
    let mut finished = finished.into_inner().unwrap_or_else(PoisonError::into_inner);
    finished.sort_by_key(|(index, _)| *index);
    finished.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use binaural_core::Error;
    use std::ops::ControlFlow;

    #[test]
    fn results_keep_their_order_and_the_first_failure_wins() {
        let items: Vec<usize> = (0..100).collect();
        let quiet = Progress::default();
        assert_eq!(in_turns(&items, "", &quiet, |&i| Ok::<_, Error>(i)).unwrap(), items);
        let fail = |&i: &usize| if i < 40 { Ok(i) } else { Err(Error::invalid(i, "", "")) };
        assert!(in_turns(&items, "", &quiet, fail).unwrap_err().to_string().starts_with("40:"));
    }

    #[test]
    fn cancelling_stops_the_work() {
        let stop = Progress::new(|report| match report.done {
            0..3 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        let begun = AtomicUsize::new(0);
        let result = in_turns(&[(); 9999], "", &stop, |()| Ok(begun.fetch_add(1, Relaxed)));
        assert!(matches!(result, Err(Error::Cancelled)));
        assert!(begun.into_inner() < 3 + rayon::current_num_threads());
    }
}
