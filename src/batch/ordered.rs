//! Runs jobs on a pool and delivers their results in order, with few in flight.
//!
//! Each pool thread loops: take a permit and the next job under a lock, then do the job. So a chunk
//! is read, parsed, solved and formatted on one core and stays in that core's cache. A permit comes
//! back only when its result is consumed, so a slow consumer stops the reading instead of filling
//! memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Barrier, Mutex, mpsc};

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
    let in_flight = threads as u64 + 4;
    // A permit is the number of the job that it allows.
    let (grant, granted) = mpsc::channel::<u64>();
    let source = Mutex::new(Some(((0..in_flight).chain(granted), next)));
    let (deliver, delivered) = mpsc::channel::<(u64, R)>();
    // A thread that began its loop while inside another's fork would never return to that fork.
    let start = Barrier::new(threads);
    pool.spawn_broadcast(move |_| {
        start.wait();
        let mut scratch = S::default();
        loop {
            let mut source = source.lock().expect("a panic in the pool aborts");
            let job = source
                .as_mut()
                .and_then(|(permits, next)| Some((permits.next()?, next(&mut scratch)?)));
            let Some((number, job)) = job else {
                *source = None;
                return;
            };
            drop(source);
            if deliver.send((number, work(job, &mut scratch))).is_err() {
                return;
            }
        }
    });
    let mut early: BTreeMap<u64, R> = BTreeMap::new();
    (0..).map_while(move |number: u64| {
        while !early.contains_key(&number) {
            early.extend([delivered.recv().ok()?]);
        }
        // After the last job, nobody is left to take a permit.
        grant.send(number + in_flight).ok();
        early.remove(&number)
    })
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    #[test]
    fn results_come_in_order_and_the_work_never_runs_far_ahead() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let started = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&started);
        let work = move |piece: Range<u64>| {
            counter.fetch_add(1, SeqCst);
            (0..piece.start % 7).for_each(|_| std::thread::yield_now());
            piece.start
        };
        let mut consumed = 0;
        for result in ranges_in_order(&pool, 0..500, 1, work) {
            assert_eq!(result, consumed);
            consumed += 1;
            std::thread::yield_now();
            assert!(started.load(SeqCst) <= consumed + 8);
        }
        assert_eq!(consumed, 500);
    }
}
