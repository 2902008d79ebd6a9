//! A benchmark's result. These types are also its JSON, so a saved run reads back as one of them.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::num::NonZero;
use std::time::SystemTime;

use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::solver::Split;

#[derive(Serialize, Deserialize)]
pub(crate) struct Benchmark {
    pub cpu: String,
    pub boards: usize,
    /// Version 1 of the format lacks it.
    #[serde(flatten)]
    pub setting: Option<Setting>,
    /// The first of the user's solvers, if any was timed.
    pub command: Option<String>,
    pub results: Vec<Row>,
}

/// When, where and on which boards a run was made.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setting {
    pub version: String,
    pub date: String,
    pub machine: Machine,
    pub boards_crc: u32,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub os: String,
    pub arch: String,
    /// Those that the process may use.
    pub cores: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stage {
    Parse,
    Solve,
    Routes,
    #[default]
    FileToFile,
    /// File to file, from one of the layouts that people's files have.
    Layout,
    RoutesToFile,
    /// A whole process of `teenshark solve`.
    Process,
    /// A whole process of one of the user's solvers.
    Command,
    /// One of the user's solvers that reads one board, in a runtime that is up already.
    Warm,
    /// The same in a new process for each board.
    Cold,
}

impl Stage {
    pub fn reads_one_board(self) -> bool {
        matches!(self, Self::Warm | Self::Cold)
    }

    pub fn is_users_solver(self) -> bool {
        self == Self::Command || self.reads_one_board()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BoardKind {
    #[default]
    Uniform,
    Hard,
    /// The user's file.
    Given,
    /// Fixed boards with the largest trees.
    Largest,
}

impl fmt::Display for BoardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SavedSplit(#[serde(with = "SplitName")] pub Split);

/// Keeps serde out of the library's public type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Split", rename_all = "lowercase")]
enum SplitName {
    Branches,
    Boards,
}

/// What was measured.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Case {
    pub stage: Stage,
    pub boards: BoardKind,
    /// The user's solver. Nothing is known of its engine or its threads.
    pub solver: Option<String>,
    /// This and the next are names, since a saved run may have some that this build lacks.
    pub layout: Option<String>,
    /// An instruction set, or `reference`.
    pub engine: Option<String>,
    pub split: Option<SavedSplit>,
    pub threads: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub case: Case,
    /// The median run.
    pub ns_per_board: f64,
    pub ns_quartiles: [f64; 2],
    pub boards_per_second: f64,
    pub samples: usize,
    /// How many times as fast it is as the same case on one thread.
    pub scaling: Option<f64>,
    /// Always null. Version 3 of the format has the key, with estimates that are not read back.
    #[serde(skip_deserializing)]
    pub serial: (),
    /// How many times as fast it is as the user's first solver.
    pub ratio: Option<Ratio>,
}

/// Of two rows' medians, and the least and the most that their quartiles allow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ratio {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Benchmark {
    /// Results that were taken here and now.
    pub fn new(boards: &[Board], results: Vec<Row>) -> Self {
        let mut crc = flate2::Crc::new();
        for board in boards {
            crc.update(board.packed());
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let now = DateTime::<Utc>::from(SystemTime::now());
        let setting = Setting {
            version: env!("CARGO_PKG_VERSION").into(),
            date: now.to_rfc3339_opts(SecondsFormat::Secs, true),
            machine: Machine { os: OS.into(), arch: ARCH.into(), cores },
            boards_crc: crc.sum(),
        };
        let command = results.iter().find_map(|row| row.case.solver.clone());
        Self { cpu: cpu_name(), boards: boards.len(), setting: Some(setting), command, results }
    }

    pub fn kind(&self) -> BoardKind {
        self.results[0].case.boards
    }
}

fn cpu_name() -> String {
    let linux = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    });
    let windows = || std::env::var("PROCESSOR_IDENTIFIER").ok();
    linux.or_else(windows).unwrap_or_else(|| ARCH.to_owned())
}

/// As in `solve/uniform/avx2/branches/1`.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stage.serialize(&mut *f)?;
        write!(f, "/{}", self.boards)?;
        let threads = self.threads.map(|count| count.to_string());
        let split = self.split.map(|SavedSplit(split)| format!("{split:?}").to_lowercase());
        for detail in [&self.layout, &self.engine, &split, &threads].into_iter().flatten() {
            write!(f, "/{detail}")?;
        }
        Ok(())
    }
}
