//! Measures this machine: each stage, engine, instruction set, thread count and split.

mod timing;
mod workload;

use std::fmt;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::board::Board;
use crate::format::ReadOptions;
use crate::generate::largest_trees;
use crate::solver::{Engine, Solver, Split, simd_levels};
pub(crate) use timing::Timing;
use timing::{Contender, race};
pub(crate) use workload::Workload;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error("{0}")]
    Input(String),
    #[error("a timed run gave a wrong result: {0}")]
    WrongResult(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Pool(#[from] rayon::ThreadPoolBuildError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Parse,
    Solve,
    FileToFile,
}

/// What was measured.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    pub stage: Stage,
    pub boards: &'static str,
    /// An instruction set, or `reference`.
    pub engine: &'static str,
    pub split: Option<Split>,
    pub threads: usize,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stage, boards, engine, split, threads } = self;
        let split = split.map_or(String::new(), |split| format!("/{split:?}"));
        write!(f, "{stage:?}/{boards}/{engine}{split}/{threads}")
    }
}

pub(crate) struct Measured {
    pub case: Case,
    pub timing: Timing,
}

pub(crate) struct Benchmark {
    pub cpu: String,
    pub boards: usize,
    pub rows: Vec<Measured>,
}

impl Benchmark {
    /// How many times faster a row is than the same case on one thread.
    pub fn scaling(&self, row: &Measured) -> Option<f64> {
        let alone = Case { threads: 1, ..row.case.clone() };
        let alone = self.rows.iter().find(|other| other.case == alone && row.case.threads > 1)?;
        Some(alone.timing.median_ns / row.timing.median_ns)
    }
}

/// Spends about `time` on measuring, and tells `progress` what share of it has gone.
pub(crate) fn bench(
    workload: &Workload,
    most_threads: usize,
    time: Duration,
    progress: impl Fn(f64),
) -> Result<Benchmark, BenchError> {
    let rows =
        with_contenders(workload, most_threads, |contenders| race(contenders, time, progress))??;
    Ok(Benchmark { cpu: cpu_name(), boards: workload.boards.len(), rows })
}

/// Offers each of `teenshark bench`'s cases to another harness: its name, its number of boards,
/// and a function that times one checked run.
///
/// # Panics
///
/// If a file cannot be written, or a result is wrong.
pub fn each_benchmark(mut visit: impl FnMut(&str, usize, &mut dyn FnMut() -> Duration)) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let workload =
        Workload::new(None, ReadOptions::default(), folder.path()).expect("a file of boards");
    let visit_all = |contenders: Vec<Contender>| {
        for mut contender in contenders {
            let (name, boards) = (contender.case.to_string(), contender.boards);
            visit(&name, boards, &mut || contender.time().expect("a right result"));
        }
    };
    with_contenders(&workload, rayon::current_num_threads(), visit_all).expect("threads");
}

fn with_contenders<R>(
    workload: &Workload,
    most_threads: usize,
    run: impl FnOnce(Vec<Contender>) -> R,
) -> Result<R, BenchError> {
    let doubling = std::iter::successors(Some(1), |threads| Some(threads * 2));
    let counts = doubling.take_while(|&threads| threads < most_threads).chain([most_threads]);
    let pools: Vec<ThreadPool> = counts
        .map(|threads| ThreadPoolBuilder::new().num_threads(threads).build())
        .collect::<Result<_, _>>()?;
    let levels = simd_levels();
    let (best, single) = (levels[0].0, &pools[0]);
    let large: Vec<Board> = largest_trees(32_768);
    let large_answers = workload::reference_answers(&large);
    let sets = [
        (workload.name, &workload.boards, &workload.expected),
        ("largest", &large, &large_answers),
    ];

    let mut contenders: Vec<Contender> = vec![workload.parsing(best, single)];
    for (name, boards, expected) in sets {
        let solving = |engine: &'static str, solver: Solver, split: Split, pool| {
            // The slow engines get fewer boards, so that every sample takes about as long.
            let share = if matches!(engine, "reference" | "scalar" | "sse2") { 32 } else { 1 };
            let count = boards.len().div_ceil(share);
            let threads = ThreadPool::current_num_threads(pool);
            let case =
                Case { stage: Stage::Solve, boards: name, engine, split: Some(split), threads };
            workload::solving(case, solver.split(split), &boards[..count], &expected[..count], pool)
        };
        contenders.push(solving(
            "reference",
            Solver::new().engine(Engine::Reference),
            Split::Branches,
            single,
        ));
        for &(engine, level) in levels.iter().rev() {
            contenders.push(solving(engine, Solver::new().level(level), Split::Branches, single));
        }
        contenders.push(solving(best, Solver::new(), Split::Boards, single));
        if let Some(pool) = pools[1..].last() {
            contenders.extend(
                [Split::Branches, Split::Boards].map(|it| solving(best, Solver::new(), it, pool)),
            );
        }
    }
    for pool in &pools {
        contenders.extend(
            [Split::Branches, Split::Boards].map(|split| workload.file_to_file(best, split, pool)),
        );
    }
    Ok(run(contenders))
}

fn cpu_name() -> String {
    let linux = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    });
    let windows = || std::env::var("PROCESSOR_IDENTIFIER").ok();
    linux.or_else(windows).unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}
