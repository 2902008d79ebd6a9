//! A run beside a saved one.

use serde::Serialize;

use super::{Benchmark, BoardKind, Case, Row};

/// Two runs differ by more than the turns of either show, so no smaller factor is called real.
const LEAST_NOISE: f64 = 1.1;

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    #[serde(skip)]
    pub saved: &'a Benchmark,
    pub differences: Vec<Difference>,
    pub changes: Vec<SpeedChange<'a>>,
    /// The cases that only one of the two runs has.
    pub unmatched: usize,
}

/// Something other than the code that may explain a change.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Difference {
    Machine,
    Boards,
    Command,
    /// The saved run tells no more than its processor and how many boards it had.
    Unrecorded,
}

#[derive(Serialize)]
pub(crate) struct SpeedChange<'a> {
    #[serde(flatten)]
    pub case: &'a Case,
    pub saved_ns_per_board: f64,
    pub ns_per_board: f64,
    /// The factor by which the two may differ by chance.
    pub noise: f64,
    pub change: Trend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Trend {
    Faster,
    Slower,
    WithinNoise,
}

impl<'a> Comparison<'a> {
    pub fn new(now: &'a Benchmark, saved: &'a Benchmark) -> Self {
        let settings = now.setting.as_ref().zip(saved.setting.as_ref());
        let mut differences = Vec::new();
        if now.cpu != saved.cpu || settings.is_some_and(|(a, b)| a.machine != b.machine) {
            differences.push(Difference::Machine);
        }
        let other_boards = now.boards != saved.boards || now.kind() != saved.kind();
        if other_boards || settings.is_some_and(|(a, b)| a.boards_crc != b.boards_crc) {
            differences.push(Difference::Boards);
        }
        // With one solver on each side, it is the same solver under whatever name.
        let solvers = |run: &Benchmark| run.results.iter().filter(|row| is_solver(row)).count();
        let is_renamed = now.command != saved.command && solvers(now) == 1 && solvers(saved) == 1;
        if is_renamed {
            differences.push(Difference::Command);
        }
        if saved.setting.is_none() {
            differences.push(Difference::Unrecorded);
        }
        let work = |run: &Benchmark, row: &Row| Case {
            // Each kind of boards takes the place of another, but for the fixed `largest` ones.
            boards: if row.case.boards == BoardKind::Largest {
                BoardKind::Largest
            } else {
                now.kind()
            },
            // Version 2 of the format names its one solver only in `command`.
            solver: row
                .case
                .solver
                .clone()
                .or(run.command.clone())
                .filter(|_| is_solver(row) && !is_renamed),
            ..row.case.clone()
        };
        let mut changes = Vec::new();
        for row in &now.results {
            let before = saved.results.iter().find(|old| work(saved, old) == work(now, row));
            changes.extend(before.map(|before| SpeedChange::new(before, row)));
        }
        let unmatched = (now.results.len() + saved.results.len()).saturating_sub(2 * changes.len());
        Self { saved, differences, changes, unmatched }
    }
}

fn is_solver(row: &Row) -> bool {
    row.case.stage.is_users_solver()
}

impl<'a> SpeedChange<'a> {
    fn new(saved: &Row, now: &'a Row) -> Self {
        let spread = |row: &Row| row.ns_quartiles[1] / row.ns_quartiles[0];
        let noise = (spread(saved) * spread(now)).max(LEAST_NOISE);
        let change = if now.ns_per_board > saved.ns_per_board * noise {
            Trend::Slower
        } else if saved.ns_per_board > now.ns_per_board * noise {
            Trend::Faster
        } else {
            Trend::WithinNoise
        };
        let saved_ns_per_board = saved.ns_per_board;
        Self { case: &now.case, saved_ns_per_board, ns_per_board: now.ns_per_board, noise, change }
    }
}
