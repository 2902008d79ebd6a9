//! Runs jobs as rayon tasks, and delivers their results in order.
//!
//! Only a window of jobs is in flight. The next is drawn when the oldest result is taken, so a slow
//! consumer stops the reading instead of filling memory.
//!
//! Two things keep the threads on whole jobs, which is measurably faster. A task goes on to the next
//! job itself, since a thread between two tasks would rather steal a branch from a busy one. And the
//! consumer waits for half the window at once, since waking it takes a core from the pool.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use rayon::ThreadPool;

/// Jobs in flight beyond one for each thread, so that no thread waits for the consumer.
const JOBS_AHEAD: usize = 12;

/// Where jobs come from.
pub(super) enum Supply<J> {
    Ready(Box<dyn Iterator<Item = J> + Send>),
    /// Drawn on a thread of their own.
    Awaited(mpsc::Receiver<J>),
}

impl<J: Send + 'static> Supply<J> {
    /// For jobs that can take any time to come, as from a terminal, and must not hold up results.
    pub fn awaited(jobs: impl Iterator<Item = J> + Send + 'static) -> Self {
        let jobs: Box<dyn Iterator<Item = J> + Send> = Box::new(jobs);
        let (sender, receiver) = mpsc::sync_channel(1);
        // The jobs go over once the thread is known to have started: a low `ulimit -u` may refuse it.
        let (hand_over, handed) = mpsc::channel::<Box<dyn Iterator<Item = J> + Send>>();
        let draw = move || handed.into_iter().flatten().try_for_each(|job| sender.send(job));
        drop(std::thread::Builder::new().spawn(draw));
        match hand_over.send(jobs) {
            Ok(()) => Self::Awaited(receiver),
            Err(mpsc::SendError(jobs)) => Self::Ready(jobs),
        }
    }

    fn next(&mut self, may_wait: bool) -> Option<J> {
        match self {
            Self::Ready(jobs) => jobs.next(),
            Self::Awaited(jobs) if may_wait => jobs.recv().ok(),
            Self::Awaited(jobs) => jobs.try_recv().ok(),
        }
    }
}

/// Gives each job to `work` on the pool, and yields the results in order. Jobs also start in order.
/// Dropping the iterator draws no more, and does not wait for those in flight.
pub(super) fn in_order<J: Send + 'static, R: Send + 'static>(
    pool: &ThreadPool,
    mut jobs: Supply<J>,
    work: impl Fn(J) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let work = Arc::new(work);
    let (queue, queued) = mpsc::channel::<(J, mpsc::SyncSender<R>)>();
    let queued = Arc::new(Mutex::new(queued));
    let is_working: Arc<[Mutex<()>]> = (0..pool.current_num_threads()).map(|_| ().into()).collect();
    let mut window: VecDeque<mpsc::Receiver<R>> = VecDeque::new();
    // The newest first.
    let mut finished: Vec<R> = Vec::new();
    std::iter::from_fn(move || {
        while window.len() + finished.len() < pool.current_num_threads() + JOBS_AHEAD
            && let Some(job) = jobs.next(window.is_empty() && finished.is_empty())
        {
            let (sender, receiver) = mpsc::sync_channel(1);
            queue.send((job, sender)).ok()?;
            window.push_back(receiver);
            let work = Arc::clone(&work);
            let queued = Arc::clone(&queued);
            let next_job = move || queued.lock().unwrap_or_else(PoisonError::into_inner).try_recv();
            let is_working = Arc::clone(&is_working);
            pool.spawn(move || {
                // A thread that waits for a stolen branch would start a second job, with a second
                // set of buffers. It leaves this one until it has finished its own.
                let thread = rayon::current_thread_index().expect("this runs on the pool");
                let Ok(_working) = is_working[thread].try_lock() else { return };
                while let Ok((job, sender)) = next_job() {
                    // This fails only if the consumer has gone.
                    sender.send(work(job)).ok();
                }
            });
        }
        if finished.is_empty() {
            let half = window.len().min(JOBS_AHEAD).div_ceil(2);
            for result in window.drain(..half).rev() {
                finished.push(result.recv().expect("every job sends its result"));
            }
        }
        finished.pop()
    })
}

/// [`in_order`] over `range`, cut into pieces of `size`.
pub(crate) fn ranges_in_order<R: Send + 'static>(
    pool: &ThreadPool,
    range: Range<u64>,
    size: u64,
    work: impl Fn(Range<u64>) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    in_order(pool, Supply::Ready(Box::new(pieces(range, size))), work)
}

pub(super) fn pieces(range: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let end = range.end;
    range.step_by(size as usize).map(move |start| start..end.min(start.saturating_add(size)))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    #[test]
    fn results_come_in_order_and_the_work_never_runs_far_ahead() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let started = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&started);
        let work = move |piece: Range<u64>| {
            counter.fetch_add(1, SeqCst);
            for _ in 0..piece.start % 7 {
                std::thread::yield_now();
            }
            piece.start
        };
        let mut consumed = 0;
        for result in ranges_in_order(&pool, 0..500, 1, work) {
            assert_eq!(result, consumed);
            consumed += 1;
            assert!(started.load(SeqCst) <= consumed + 4 + JOBS_AHEAD as u64);
        }
        assert_eq!(consumed, 500);
    }

    #[test]
    fn a_thread_that_looks_for_other_work_starts_no_second_job() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let running = AtomicU64::new(0);
        let work = move |_| {
            let others = running.fetch_add(1, SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(1));
            rayon::yield_now();
            running.fetch_sub(1, SeqCst);
            others
        };
        assert_eq!(Vec::from_iter(ranges_in_order(&pool, 0..40, 1, work)), [0; 40]);
    }
}
