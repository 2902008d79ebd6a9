//! A run beside a saved one.

use serde::Serialize;

use super::workload::LARGEST;
use super::{Benchmark, Case, Row};

/// Two runs differ by more than the turns of either show, so no smaller factor is called real.
const LEAST_NOISE: f64 = 1.1;

#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    #[serde(skip)]
    pub saved: &'a Benchmark,
    pub differences: Vec<Difference>,
    pub changes: Vec<Change<'a>>,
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
pub(crate) struct Change<'a> {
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
        let (other_machine, other_boards) = match (&now.setting, &saved.setting) {
            (Some(now), Some(saved)) => {
                (now.machine != saved.machine, now.boards_crc != saved.boards_crc)
            }
            _ => (false, now.has_given_boards() != saved.has_given_boards()),
        };
        let differences = [
            (other_machine || now.cpu != saved.cpu).then_some(Difference::Machine),
            (other_boards || now.boards != saved.boards).then_some(Difference::Boards),
            (now.command != saved.command).then_some(Difference::Command),
            saved.setting.is_none().then_some(Difference::Unrecorded),
        ];
        let change = |row: &'a Row| {
            let before = saved.results.iter().find(|old| is_same_work(&old.case, &row.case))?;
            Some(Change::new(before, row))
        };
        let changes: Vec<Change> = now.results.iter().filter_map(change).collect();
        let unmatched = now.results.len() + saved.results.len() - 2 * changes.len();
        Self { saved, differences: differences.into_iter().flatten().collect(), changes, unmatched }
    }
}

/// A user's boards take the place of the uniform ones, so those two are compared.
fn is_same_work(a: &Case, b: &Case) -> bool {
    (a.boards == LARGEST) == (b.boards == LARGEST)
        && *a == Case { boards: a.boards.clone(), ..b.clone() }
}

impl<'a> Change<'a> {
    fn new(saved: &Row, now: &'a Row) -> Self {
        let spread = |row: &Row| row.ns_quartiles[1] / row.ns_quartiles[0];
        let noise = (spread(saved) * spread(now)).max(LEAST_NOISE);
        let (saved_ns_per_board, ns_per_board) = (saved.ns_per_board, now.ns_per_board);
        let change = if ns_per_board > saved_ns_per_board * noise {
            Trend::Slower
        } else if saved_ns_per_board > ns_per_board * noise {
            Trend::Faster
        } else {
            Trend::WithinNoise
        };
        Self { case: &now.case, saved_ns_per_board, ns_per_board, noise, change }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trend(saved: [f64; 3], now: [f64; 3]) -> Trend {
        let row = |[low, median, high]: [f64; 3]| -> Row {
            let row = serde_json::json!({
                "stage": "solve", "boards": "uniform", "samples": 9, "ns_per_board": median,
                "ns_quartiles": [low, high], "boards_per_second": 1e9 / median,
            });
            serde_json::from_value(row).unwrap()
        };
        Change::new(&row(saved), &row(now)).change
    }

    #[test]
    fn a_change_is_real_only_beyond_the_noise_of_both_runs() {
        let (steady, shaky) = ([99.0, 100.0, 101.0], [80.0, 100.0, 120.0]);
        let later = [129.0, 130.0, 131.0];
        assert_eq!(trend(steady, later), Trend::Slower);
        assert_eq!(trend(later, steady), Trend::Faster);
        assert_eq!(trend(shaky, later), Trend::WithinNoise);
        assert_eq!(trend(later, shaky), Trend::WithinNoise);
        assert_eq!(trend(steady, [107.0; 3]), Trend::WithinNoise);
    }
}
