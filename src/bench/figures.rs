//! A benchmark's result. These types are also its JSON, so a saved run reads back as one of them.

use std::fmt;
use std::io::BufReader;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use super::BenchError;
use super::setting::Setting;
use crate::files::Input;
use crate::solver::Split;

/// The machines for which a speed-up is estimated.
pub(crate) const ESTIMATED_CORES: [u32; 2] = [16, 64];

#[derive(Serialize, Deserialize)]
pub(crate) struct Benchmark {
    pub cpu: String,
    pub boards: usize,
    /// The first release did not record it.
    #[serde(flatten)]
    pub setting: Option<Setting>,
    /// The other solver, if one was timed.
    pub command: Option<String>,
    pub results: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stage {
    Parse,
    Solve,
    Routes,
    FileToFile,
    /// File to file, from one of the ordinary layouts.
    Layout,
    RoutesToFile,
    /// A whole process of `teenshark solve`.
    Process,
    /// A whole process of the other solver.
    Command,
}

/// What was measured.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Case {
    pub stage: Stage,
    /// `uniform`, `given` or `largest`.
    pub boards: String,
    pub layout: Option<String>,
    /// An instruction set, or `reference`. Nothing is known of another solver's, or of its threads.
    pub engine: Option<String>,
    pub split: Option<String>,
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
    /// How many times faster it is than the same case on one thread.
    pub scaling: Option<f64>,
    /// For a run from file to file on one thread.
    pub serial: Option<Serial>,
    /// How many times as long the other solver took, turn by turn.
    pub ratio: Option<Quartiles>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quartiles {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

/// The shares of a run's time that more threads cannot shorten.
#[derive(Serialize, Deserialize)]
pub(crate) struct Serial {
    pub joining: f64,
    pub writing: f64,
    pub estimates: [Estimate; ESTIMATED_CORES.len()],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Estimate {
    pub cores: u32,
    pub speed_up: f64,
}

impl Benchmark {
    /// Reads a run that was saved.
    pub fn read(input: &Input) -> Result<Self, BenchError> {
        let bad = |problem: String| BenchError::Input(format!("{}: {problem}", input.name()));
        let not_a_run = |cause: &dyn fmt::Display| {
            bad(format!("not a saved run ({cause}): save one with `teenshark bench -o FILE`"))
        };
        let bytes = input.open().map_err(|error| bad(format!("cannot read: {error}")))?;
        let text = BufReader::new(DecodeReaderBytesBuilder::new().build(bytes));
        let saved: Self = serde_json::from_reader(text).map_err(|error| not_a_run(&error))?;
        let has_times = |row: &Row| row.ns_per_board > 0.0 && row.ns_quartiles[0] > 0.0;
        if saved.boards == 0 || saved.results.is_empty() || !saved.results.iter().all(has_times) {
            return Err(not_a_run(&"it lacks boards or times"));
        }
        Ok(saved)
    }

    /// Whether the boards came from a file of the user's.
    pub fn has_given_boards(&self) -> bool {
        self.results.iter().any(|row| row.case.boards == super::workload::GIVEN)
    }
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Parse => "parse",
            Self::Solve => "solve",
            Self::Routes => "routes",
            Self::FileToFile => "file-to-file",
            Self::Layout => "layout",
            Self::RoutesToFile => "routes-to-file",
            Self::Process => "process",
            Self::Command => "command",
        }
    }
}

impl Case {
    pub(super) fn new(stage: Stage, boards: &str, engine: &str, threads: usize) -> Self {
        let (boards, engine, threads) = (boards.into(), Some(engine.into()), Some(threads));
        Self { stage, boards, layout: None, engine, split: None, threads }
    }

    pub(super) fn split(self, split: Split) -> Self {
        let name = match split {
            Split::Branches => "branches",
            Split::Boards => "boards",
        };
        Self { split: Some(name.into()), ..self }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stage, boards, layout, engine, split, threads } = self;
        write!(f, "{}/{boards}", stage.name())?;
        let details = [layout, engine, split, &threads.map(|count| count.to_string())];
        details.into_iter().flatten().try_for_each(|detail| write!(f, "/{detail}"))
    }
}

impl Quartiles {
    pub(super) fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| values[values.len() * quarter / 4]);
        Self { low, median, high }
    }
}

impl Serial {
    /// Applies Amdahl's law to the sum of the two shares, as if the stages never overlapped.
    pub(super) fn new(joining: f64, writing: f64) -> Self {
        let share = (joining + writing).min(1.0);
        let estimate = |cores: u32| Estimate {
            cores,
            speed_up: 1.0 / (share + (1.0 - share) / f64::from(cores)),
        };
        Self { joining, writing, estimates: ESTIMATED_CORES.map(estimate) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_counts_both_serial_stages() {
        let speed_ups = |joining, writing| {
            Serial::new(joining, writing).estimates.map(|one| format!("{:.2}", one.speed_up))
        };
        assert_eq!(speed_ups(0.0, 0.0), ["16.00", "64.00"]);
        assert_eq!(speed_ups(0.06, 0.04), ["6.40", "8.77"]);
        assert_eq!(speed_ups(0.9, 0.3), ["1.00", "1.00"]);
    }
}
