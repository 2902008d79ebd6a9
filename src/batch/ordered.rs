//! Runs jobs on a pool and delivers their results in order, with few in flight.
//!
//! Each pool thread loops: take the next job under a lock, book its place in a bounded queue, do it.
//! So a chunk is read, parsed, solved and formatted on one core and stays in that core's cache, and
//! a slow consumer stops the reading instead of filling memory.

use std::ops::Range;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Barrier, Mutex};

use rayon::ThreadPool;

/// Gives each job from `next` to `work` on some pool thread, and yields the results in order.
///
/// `S` is a thread's own scratch space. Dropping the iterator abandons the rest without waiting,
/// which matters when a thread is reading from a terminal. A pool runs one such stream at a time.
pub(crate) fn in_order<S: Default, J, R: Send + 'static>(
    pool: &ThreadPool,
    next: impl FnMut(&mut S) -> Option<J> + Send + 'static,
    work: impl Fn(J, &mut S) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let threads = pool.current_num_threads();
    let (places, queue) = mpsc::sync_channel::<Receiver<R>>(threads + 2);
    let source = Arc::new(Mutex::new(Some((next, places))));
    // A thread that began its loop while inside another's fork would never return to that fork.
    let start = Barrier::new(threads);
    pool.spawn_broadcast(move |_| {
        start.wait();
        let mut scratch = S::default();
        loop {
            let (result, place) = mpsc::sync_channel(1);
            let mut source = source.lock().expect("a panic in the pool aborts");
            let job = source.as_mut().and_then(|(next, places)| {
                places.send(place).ok()?;
                next(&mut scratch)
            });
            let Some(job) = job else {
                *source = None;
                return;
            };
            drop(source);
            // Failing means that the consumer has gone, which the next booking will show.
            result.send(work(job, &mut scratch)).ok();
        }
    });
    queue.into_iter().map_while(|place| place.recv().ok())
}

/// [`in_order`] over `range`, cut into pieces of `size`.
pub(crate) fn ranges_in_order<R: Send + 'static>(
    pool: &ThreadPool,
    mut range: Range<u64>,
    size: u64,
    work: impl Fn(Range<u64>) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let next = move |(): &mut ()| {
        let piece = range.start..range.end.min(range.start.saturating_add(size));
        range.start = piece.end;
        (!piece.is_empty()).then_some(piece)
    };
    in_order(pool, next, move |piece, ()| work(piece))
}
