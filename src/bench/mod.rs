//! Measures this machine, stage by stage, or another solver beside this one.

mod change;
mod figures;
mod layouts;
mod process;
mod rival;
mod setting;
mod stages;
mod timing;
mod workload;

pub(crate) use change::{Change, Comparison, Difference, Trend};
pub(crate) use figures::{Benchmark, Case, ESTIMATED_CORES, Row, Stage};
pub(crate) use rival::Rival;
pub(crate) use stages::bench;
pub use stages::each_benchmark;
pub(crate) use workload::Workload;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error("{0}")]
    Input(String),
    #[error("a timed run gave a wrong result: {0}")]
    WrongResult(String),
    /// It answered wrongly, crashed or did not end.
    #[error("`{command}` {fault}")]
    CommandFailed { command: String, fault: String },
    #[error(transparent)]
    Command(#[from] crate::judge::JudgeError),
    #[error("the benchmark failed (its files go under TMPDIR)")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Pool(#[from] rayon::ThreadPoolBuildError),
}
