//! A benchmark's figures.

use serde_json::json;

use super::terminal::{self, BOLD, Column, paint, paragraph};
use super::words::counted;
use crate::bench::{
    Benchmark, Case, Change, Comparison, Difference, ESTIMATED_CORES, Row, Stage, Trend,
};
use crate::format::one_line;

const BAR_WIDTH: f64 = 56.0;

pub(crate) fn json(benchmark: &Benchmark, comparison: Option<&Comparison>) -> String {
    let mut report = json!(benchmark);
    if let Some(comparison) = comparison {
        report["against"] = json!(comparison);
    }
    format!("{report}\n")
}

pub(crate) fn table(benchmark: &Benchmark, comparison: Option<&Comparison>) -> String {
    let mut parts = vec![format!("{}, {}\n", benchmark.cpu, counted(benchmark.boards, "board"))];
    match &benchmark.command {
        Some(command) => parts.push(processes(benchmark, command)),
        None => {
            parts.extend([stages(benchmark), layouts(benchmark)]);
            parts.extend(scaling(benchmark));
        }
    }
    parts.extend(comparison.map(changes));
    parts.join("\n")
}

fn time(row: &Row) -> String {
    let [low, high] = row.ns_quartiles;
    format!("{:.1} ±{:2.0}%", row.ns_per_board, 50.0 * (high - low) / row.ns_per_board)
}

fn method(benchmark: &Benchmark) -> String {
    let samples = benchmark.results.first().map_or(0, |row| row.samples);
    format!("Medians of {samples} checked runs, ± half the spread between the quartiles.\n")
}

fn threads(case: &Case) -> String {
    counted(case.threads.unwrap_or(1), "thread")
}

fn stages(benchmark: &Benchmark) -> String {
    let cells = |row: &Row| {
        let Case { stage, boards, engine, split, threads, .. } = row.case.clone();
        let scaling = row.scaling.map(|scaling| format!(" ({scaling:.2}×)")).unwrap_or_default();
        [
            stage.name().to_owned(),
            boards,
            engine.unwrap_or_default(),
            split.unwrap_or_default(),
            format!("{}{scaling}", threads.unwrap_or(1)),
            time(row),
            format!("{:.2}", row.boards_per_second / 1e6),
        ]
    };
    let [a, b, c, d, e] =
        ["stage", "boards", "engine", "split", "threads"].map(|title| (title, Column::Word));
    let columns = [a, b, c, d, e, ("ns/board", Column::Number), ("M/s", Column::Number)];
    let rows = benchmark.results.iter().filter(|row| row.case.layout.is_none());
    format!(
        "{}\n{}M/s is millions of boards a second. `largest` boards have trees of 100+ bites.\n",
        terminal::table(columns, rows.map(cells)),
        method(benchmark)
    )
}

/// A run from file to file with the split that `solve` has by default.
fn is_default_file_run(case: &Case) -> bool {
    case.stage == Stage::FileToFile && case.split.as_deref() == Some("branches")
}

fn layouts(benchmark: &Benchmark) -> String {
    let cells = |row: &Row| {
        let name = match (&row.case.layout, row.case.stage) {
            (Some(layout), Stage::RoutesToFile) => format!("{layout}, with routes"),
            (Some(layout), _) => layout.clone(),
            _ if benchmark.has_given_boards() && is_default_file_run(&row.case) => "given".into(),
            _ => return None,
        };
        let serial = row.serial.as_ref()?;
        let [joining, writing] =
            [serial.joining, serial.writing].map(|share| format!("{:.1}%", 100.0 * share));
        let [fewer, more] =
            serial.estimates.each_ref().map(|estimate| format!("{:.1}×", estimate.speed_up));
        Some([name, time(row), joining, writing, fewer, more])
    };
    let [fewer, more] = ESTIMATED_CORES.map(|cores| format!("{cores} cores*"));
    let [a, b, c, d, e] =
        ["ns/board", "joining", "writing", &fewer, &more].map(|title| (title, Column::Number));
    let columns = [("layout", Column::Word), a, b, c, d, e];
    format!(
        "{}\nFile to file on one thread. Joining chunks and writing are its serial shares.\n\
         * An estimate by Amdahl's law from those two shares, not a measurement.\n",
        terminal::table(columns, benchmark.results.iter().filter_map(cells))
    )
}

/// A bar for each number of threads, if there is more than one.
fn scaling(benchmark: &Benchmark) -> Option<String> {
    let rows = || benchmark.results.iter().filter(|row| is_default_file_run(&row.case));
    let most_threads = rows().filter_map(|row| row.case.threads).max().filter(|&most| most > 1)?;
    let longest = rows().filter_map(|row| row.scaling).fold(most_threads as f64, f64::max);
    let length = |speed_up: f64| (BAR_WIDTH * speed_up / longest).ceil() as usize;
    let bar = |row: &Row| {
        let (threads, speed_up) = (row.case.threads.unwrap_or(1), row.scaling.unwrap_or(1.0));
        let (bar, ideal) = ("█".repeat(length(speed_up)), length(threads as f64));
        format!("{threads:>7}  {speed_up:>7.2}×  {bar:░<ideal$}\n")
    };
    Some(format!(
        "{}\n{}\nFile to file, as measured. ░ is what perfect scaling would add.\n",
        paint(BOLD, "threads  speed-up"),
        String::from_iter(rows().map(bar))
    ))
}

fn processes(benchmark: &Benchmark, command: &str) -> String {
    let cells = |row: &Row| {
        let name = match row.case.stage {
            Stage::Command => command.to_owned(),
            _ => format!("teenshark, {}", threads(&row.case)),
        };
        let run = format!("{:.1}", row.ns_per_board * benchmark.boards as f64 / 1e6);
        let ratio = row
            .ratio
            .map(|ratio| format!("{:.2}× ({:.2} to {:.2})", ratio.median, ratio.low, ratio.high));
        [name, run, time(row), ratio.unwrap_or_default()]
    };
    let [a, b, c] = ["ms/run", "ns/board", "ratio"].map(|title| (title, Column::Number));
    format!(
        "{}\nEvery answer was right. Whole processes ran in turns, so start-up counts.\n\
         {}The ratio is the command's time over teenshark's, with its quartiles.\n",
        terminal::table([("solver", Column::Wraps), a, b, c], benchmark.results.iter().map(cells)),
        method(benchmark)
    )
}

fn changes(comparison: &Comparison) -> String {
    let cells = |change: &Change| {
        let (before, now) = (change.saved_ns_per_board, change.ns_per_board);
        let trend = match change.change {
            Trend::Faster => format!("{:.2}× faster", before / now),
            Trend::Slower => format!("{:.2}× slower", now / before),
            Trend::WithinNoise => "within noise".to_owned(),
        };
        let noise = format!("{:.0}%", 100.0 * (change.noise - 1.0));
        [short_name(change.case), format!("{before:.1}"), format!("{now:.1}"), noise, trend]
    };
    let saved = comparison.saved;
    let origin = saved.setting.as_ref().map_or("a saved run".to_owned(), |setting| {
        format!("the run of {}, by teenshark {}", setting.date, setting.version)
    });
    let mut text = paragraph("", &format!("Against {}, in ns a board:", one_line(&origin))) + "\n";
    let [a, b, c] = ["saved", "now", "noise"].map(|title| (title, Column::Number));
    let columns = [("case", Column::Wraps), a, b, c, ("change", Column::Word)];
    text += &terminal::table(columns, comparison.changes.iter().map(cells));
    let mut notes: Vec<String> =
        comparison.differences.iter().map(|&difference| caveat(difference, saved)).collect();
    if comparison.unmatched > 0 {
        notes.push(format!("Only one run has {}.", counted(comparison.unmatched, "other case")));
    }
    text.extend((!notes.is_empty()).then_some('\n'));
    text.extend(notes.iter().map(|note| paragraph("Note: ", &one_line(note))));
    text
}

fn short_name(case: &Case) -> String {
    match (case.stage, &case.layout) {
        (Stage::Command, _) => "the command".to_owned(),
        (Stage::Process, _) => format!("teenshark, {}", threads(case)),
        (stage, Some(layout)) => format!("{}/{layout}", stage.name()),
        _ => case.to_string().replace("/branches", ""),
    }
}

fn caveat(difference: Difference, saved: &Benchmark) -> String {
    match difference {
        Difference::Machine => {
            let details = saved.setting.as_ref().map(|setting| &setting.machine).map(|machine| {
                format!(", {}, {} on {}", counted(machine.cores, "core"), machine.os, machine.arch)
            });
            format!(
                "The machine differs, which may explain any change. The saved run had {}{}.",
                saved.cpu,
                details.unwrap_or_default()
            )
        }
        Difference::Boards => format!(
            "The boards differ, which may explain any change. The saved run had {}.",
            counted(
                saved.boards,
                if saved.has_given_boards() { "given board" } else { "uniform board" }
            )
        ),
        Difference::Command => format!(
            "The command differs. The saved run timed `{}`.",
            saved.command.as_deref().unwrap_or_default()
        ),
        Difference::Unrecorded => {
            "The saved run records too little to be sure of the same machine and boards.".to_owned()
        }
    }
}
