//! Stress testing: a program, or the SIMD engine, against a stream of boards.

mod engine;
mod program;
mod shrink;

use std::time::Duration;

pub(crate) use engine::stress_engine;
pub(crate) use program::stress_program;

use crate::diagnose::{Findings, Slowest};
use crate::generate::Stream;
use crate::judge::{Outcome, Verdict};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub seed: u64,
    pub skip: u64,
    pub stream: Option<Stream>,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    /// A new process for every board.
    pub cold: bool,
}

impl Plan {
    /// A run that ends by the clock has no known length.
    fn start_progress(&self, progress: &impl Progress, boards: u64) {
        let length = if self.duration.is_some() { None } else { Some(boards) };
        progress.start(length, "{human_pos} boards");
    }

    /// The most boards to try: `usual`, unless a count or a duration says otherwise.
    fn most(&self, usual: u64) -> u64 {
        let unbounded = self.duration.map(|_| u64::MAX);
        self.count.or(unbounded).unwrap_or(usual).min(u64::MAX - self.skip)
    }
}

#[derive(Default)]
pub(crate) struct Stressed {
    pub seed: u64,
    /// Up to and including the first failure.
    pub tried: u64,
    pub compile_error: Option<String>,
    pub counterexample: Option<Outcome>,
    /// The message of a `LOCAL` run, if there was one.
    pub local_io: Option<String>,
    pub findings: Findings,
    /// Hints that only JSON has, such as the class name that the judge insists on.
    pub asides: Vec<String>,
    pub slowest: Option<Slowest>,
}

impl Stressed {
    pub fn verdict(&self) -> Verdict {
        match &self.counterexample {
            Some(found) => found.verdict,
            None if self.compile_error.is_some() => Verdict::CompileError,
            None if self.local_io.is_some() => Verdict::Local,
            None => Verdict::Accepted,
        }
    }
}

/// Is told of a program's failure long before the report is ready.
pub(crate) trait Failures: Sync {
    /// The first one, which is now being simplified.
    fn found(&self, failure: &Outcome, tried: u64);
    fn diagnosing(&self);
}
