//! Measures this machine, or other solvers beside this one.
//!
//! Whatever is measured is a [`Contender`]: a run that checks its own result. All of them take
//! turns in one race, so that any two figures of a benchmark can be compared.

mod change;
mod figures;
mod layouts;
mod solvers;
mod stages;
mod timing;
mod workload;

pub(crate) use change::{Comparison, Difference, SpeedChange, Trend};
pub(crate) use figures::{Benchmark, BoardKind, Case, Row, SavedSplit, Stage};
pub(crate) use solvers::{build_solvers, line_up};
pub(crate) use stages::Stages;
pub(crate) use timing::{Contender, race};
pub(crate) use workload::Workload;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error("{0}")]
    Input(String),
    /// What was timed did not compile, answered wrongly, crashed or did not end.
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Judge(#[from] crate::judge::JudgeError),
    #[error("the benchmark failed (its files go under TMPDIR)")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Pool(#[from] rayon::ThreadPoolBuildError),
}
