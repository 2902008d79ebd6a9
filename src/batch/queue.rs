//! Jobs that wait for a pool thread, and start in order.
//!
//! They are not rayon tasks of their own, because a thread between two tasks would rather steal
//! than start a new one. It would take a branch from a busy thread, out of that one's cache, while
//! whole jobs wait. So one task runs job after job, and its thread is idle only when none is left.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;

/// With no more jobs than this, the queue is running low.
const FEW_JOBS: usize = 3;

/// Dropping it drops the jobs that have not started.
pub(super) struct Queue<J>(Arc<Shared<J>>);

struct Shared<J> {
    state: Mutex<State<J>>,
    run: Box<dyn Fn(J) + Send + Sync>,
    running_low: Box<dyn Fn() + Send + Sync>,
}

struct State<J> {
    jobs: VecDeque<J>,
    /// Tasks that will look at `jobs` again before they end.
    runners: usize,
}

impl<J: Send + 'static> Queue<J> {
    /// `running_low` is called after a job if few are left. If many are, they have yet to run. So
    /// it is called some time after every job.
    pub fn new(
        run: impl Fn(J) + Send + Sync + 'static,
        running_low: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let state = Mutex::new(State { jobs: VecDeque::new(), runners: 0 });
        Self(Arc::new(Shared { state, run: Box::new(run), running_low: Box::new(running_low) }))
    }

    pub fn push(&self, pool: &ThreadPool, job: J) {
        let mut state = self.0.state();
        state.jobs.push_back(job);
        if state.runners < pool.current_num_threads() {
            state.runners += 1;
            drop(state);
            let shared = Arc::clone(&self.0);
            pool.spawn(move || shared.run_all());
        }
    }
}

impl<J> Drop for Queue<J> {
    fn drop(&mut self) {
        self.0.state().jobs.clear();
    }
}

impl<J> Shared<J> {
    fn state(&self) -> MutexGuard<'_, State<J>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_all(&self) {
        while let Some(job) = self.next_or_retire() {
            (self.run)(job);
            if self.state().jobs.len() <= FEW_JOBS {
                (self.running_low)();
            }
        }
    }

    fn next_or_retire(&self) -> Option<J> {
        let mut state = self.state();
        let job = state.jobs.pop_front();
        state.runners -= usize::from(job.is_none());
        job
    }
}
