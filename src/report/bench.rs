//! A benchmark's figures.

use serde_json::{Value, json};

use super::terminal::{self, Column};
use super::words::counted;
use crate::bench::{Benchmark, Measured, Stage, Timing};
use crate::solver::Split;

fn stage(row: &Measured) -> &'static str {
    match row.case.stage {
        Stage::Parse => "parse",
        Stage::Solve => "solve",
        Stage::FileToFile => "file-to-file",
    }
}

fn split(row: &Measured) -> Option<&'static str> {
    row.case.split.map(|split| if split == Split::Branches { "branches" } else { "boards" })
}

pub(crate) fn table(benchmark: &Benchmark) -> String {
    let cells = |row: &Measured| {
        let Timing { median_ns, low_ns, high_ns, .. } = row.timing;
        let threads = match benchmark.scaling(row) {
            Some(scaling) => format!("{} ({scaling:.2}×)", row.case.threads),
            None => row.case.threads.to_string(),
        };
        [
            stage(row).to_owned(),
            row.case.boards.to_owned(),
            row.case.engine.to_owned(),
            split(row).unwrap_or_default().to_owned(),
            threads,
            format!("{median_ns:.1} ±{:2.0}%", 50.0 * (high_ns - low_ns) / median_ns),
            format!("{:.2}", 1e3 / median_ns),
        ]
    };
    let words =
        ["stage", "boards", "engine", "split", "threads"].map(|title| (title, Column::Word));
    let [a, b, c, d, e] = words;
    let columns = [a, b, c, d, e, ("ns/board", Column::Number), ("M/s", Column::Number)];
    let samples = benchmark.rows.first().map_or(0, |row| row.timing.samples);
    format!(
        "{}, {}\n\n{}\nMedians of {samples} checked runs, ± half the spread between the quartiles.\n\
         M/s is millions of boards a second. `largest` boards have trees of 100+ bites.\n",
        benchmark.cpu,
        counted(benchmark.boards, "board"),
        terminal::table(columns, benchmark.rows.iter().map(cells))
    )
}

pub(crate) fn json(benchmark: &Benchmark) -> String {
    let row = |row: &Measured| {
        json!({
            "stage": stage(row),
            "boards": row.case.boards,
            "engine": row.case.engine,
            "split": split(row),
            "threads": row.case.threads,
            "scaling": benchmark.scaling(row),
            "ns_per_board": row.timing.median_ns,
            "ns_quartiles": [row.timing.low_ns, row.timing.high_ns],
            "boards_per_second": 1e9 / row.timing.median_ns,
            "samples": row.timing.samples,
        })
    };
    let results: Vec<Value> = benchmark.rows.iter().map(row).collect();
    format!("{}\n", json!({ "cpu": benchmark.cpu, "boards": benchmark.boards, "results": results }))
}
