//! Runs jobs on a pool and delivers their results in order, with few in flight.
//!
//! Jobs are drawn outside the pool, so a pool thread never waits for input: with no job left it is
//! idle, and takes a branch from a busy one. A job is drawn only when an earlier result is consumed,
//! so a slow consumer stops the reading instead of filling memory.
//!
//! Waking the consumer takes a core from the pool, and costs a tenth of a quick job. So results are
//! left as news, and a bell is rung only when the pool is running out of jobs, or a job was slow.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::queue::Queue;

/// Jobs drawn beyond one for each thread.
const JOBS_AHEAD: u64 = 12;

/// The result of a job that took this long is handed on at once, so that progress shows.
const SLOW_JOB: Duration = Duration::from_millis(2);

/// Whether drawing the next job can take any time at all, as reading from a terminal can.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    Ready,
    MayWait,
}

enum News<J, R> {
    Drawn(Option<J>),
    Done(u64, R),
}

/// Gives each of `jobs` to `work` on some pool thread, and yields the results in order. Jobs also
/// start in order. Dropping the iterator abandons the rest without waiting.
pub(super) fn in_order<J: Send + 'static, R: Send + 'static>(
    pool: &ThreadPool,
    jobs: impl Iterator<Item = J> + Send + 'static,
    supply: Supply,
    work: impl Fn(J) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    // Only a consumer that has gone fails to listen, so failures to tell it are ignored.
    let (tell, news) = mpsc::channel::<News<J, R>>();
    let (ring, bell) = mpsc::sync_channel::<()>(1);
    let ring = move || _ = ring.try_send(());
    let (jobs, tell_drawn, ring_drawn) =
        (Arc::new(Mutex::new(jobs.fuse())), tell.clone(), ring.clone());
    let draw = move |()| {
        drop(tell_drawn.send(News::Drawn(jobs.lock().expect("only one thread draws").next())));
        ring_drawn();
    };
    // Results must not be held up while a job is awaited, so such jobs get a thread to wait on.
    let (order, orders) = mpsc::channel::<()>();
    let draw_apart = draw.clone();
    let start =
        move || std::thread::Builder::new().spawn(move || orders.into_iter().for_each(draw_apart));
    let is_apart = supply == Supply::MayWait && start().is_ok();

    let ring_done = ring.clone();
    let run = move |(number, job): (u64, J)| {
        let start = Instant::now();
        drop(tell.send(News::Done(number, work(job))));
        if start.elapsed() >= SLOW_JOB {
            ring_done();
        }
    };
    let queue = Queue::new(run, ring);
    let in_flight = pool.current_num_threads() as u64 + JOBS_AHEAD;
    let (mut ordered, mut started, mut all, mut early) = (0, 0, None, BTreeMap::<u64, R>::new());
    (0..).map_while(move |number: u64| {
        loop {
            let has_room = ordered < number + in_flight;
            if has_room {
                ordered += 1;
                if is_apart { order.send(()).ok()? } else { draw(()) }
            }
            for news in news.try_iter() {
                match news {
                    News::Drawn(Some(job)) => {
                        queue.push(pool, (started, job));
                        started += 1;
                    }
                    News::Drawn(None) => all = Some(started),
                    News::Done(number, result) => drop(early.insert(number, result)),
                }
            }
            if has_room {
                continue;
            }
            if early.contains_key(&number) || all == Some(number) {
                return early.remove(&number);
            }
            bell.recv().ok()?;
        }
    })
}

/// [`in_order`] over `range`, cut into pieces of `size`.
pub(crate) fn ranges_in_order<R: Send + 'static>(
    pool: &ThreadPool,
    range: Range<u64>,
    size: u64,
    work: impl Fn(Range<u64>) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    in_order(pool, pieces(range, size), Supply::Ready, work)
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
            (0..piece.start % 7).for_each(|_| std::thread::yield_now());
            piece.start
        };
        let mut consumed = 0;
        for result in ranges_in_order(&pool, 0..500, 1, work) {
            assert_eq!(result, consumed);
            consumed += 1;
            std::thread::yield_now();
            assert!(started.load(SeqCst) <= consumed + 4 + JOBS_AHEAD);
        }
        assert_eq!(consumed, 500);
    }

    #[test]
    fn a_quick_job_that_ends_after_all_the_others_is_still_delivered() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        for _ in 0..200 {
            let ended = AtomicU64::new(0);
            let work = move |piece: Range<u64>| {
                while piece.start == 0 && ended.load(SeqCst) < JOBS_AHEAD - 1 {
                    std::thread::yield_now();
                }
                ended.fetch_add(1, SeqCst);
                piece.start
            };
            assert!(ranges_in_order(&pool, 0..JOBS_AHEAD, 1, work).eq(0..JOBS_AHEAD));
        }
    }
}
