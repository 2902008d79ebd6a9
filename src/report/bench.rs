//! A benchmark's figures.

use indicatif::HumanCount;
use serde_json::json;

use super::terminal::Column::{Number, Wraps};
use super::terminal::{self, paragraph};
use super::words::counted;
use crate::bench::{
    Benchmark, Case, Comparison, Difference, Row, SavedSplit, SpeedChange, Stage, Trend,
};
use crate::solver::Split;
use crate::write::one_line;

pub(crate) fn json(benchmark: &Benchmark, comparison: Option<&Comparison>) -> String {
    let mut report = json!(benchmark);
    if let Some(comparison) = comparison {
        report["against"] = json!(comparison);
    }
    format!("{report}\n")
}

/// Without `stages`, it shows only the runs that a user would make.
pub(crate) fn table(
    benchmark: &Benchmark,
    comparison: Option<&Comparison>,
    stages: bool,
) -> String {
    let is_shown = |case: &Case| stages || is_whole_run(case);
    let rows = benchmark.results.iter().filter(|row| is_shown(&row.case));
    let has = |is_wanted: fn(Stage) -> bool| {
        benchmark.results.iter().any(|row| is_wanted(row.case.stage))
    };
    let what = if has(Stage::reads_one_board) {
        "A warm or cold solver ran once for each board, and has its CPU time, with start-up only if \
         cold. Other rows are whole processes on more boards. The speed-up is over the first row."
    } else if has(Stage::is_users_solver) {
        "Whole processes ran in turns, so start-up counts. teenshark had enough boards to make that \
         small. The speed-up is over the first row."
    } else {
        "Boards were read from a file, solved, and written to a file. The speed-up is over one thread."
    };
    let method = format!(
        "{what} Every answer was right. Medians of {} runs, ± half the spread between the quartiles.",
        benchmark.results[0].samples
    );
    let mut parts = vec![
        format!("{}, {}\n", benchmark.cpu, boards(benchmark)),
        figures(&["boards a second", "ns a board", "speed-up"], rows.map(rate)),
        paragraph("", &method),
    ];
    parts.extend(comparison.map(|comparison| changes(comparison, is_shown)));
    parts.join("\n")
}

/// A table of names, and of the figures with these titles.
fn figures<const N: usize>(titles: &[&str], rows: impl Iterator<Item = [String; N]>) -> String {
    let column = |at: usize| if at == 0 { ("what ran", Wraps) } else { (titles[at - 1], Number) };
    terminal::table(std::array::from_fn(column), rows)
}

fn boards(benchmark: &Benchmark) -> String {
    counted(benchmark.boards, &format!("{} board", benchmark.kind()))
}

/// Whether a user would make this run, unlike an inner stage.
fn is_whole_run(case: &Case) -> bool {
    let is_default =
        case.stage == Stage::FileToFile && case.split == Some(SavedSplit(Split::Branches));
    is_default || case.stage == Stage::Process || case.stage.is_users_solver()
}

fn name(case: &Case) -> String {
    let solver = case.solver.as_deref().unwrap_or_default();
    let what = match (case.stage, &case.layout) {
        (Stage::Command, _) => return solver.to_owned(),
        (Stage::Warm, _) => return format!("{solver}, warm"),
        (Stage::Cold, _) => return format!("{solver}, cold"),
        (Stage::Process, _) => "teenshark",
        (Stage::RoutesToFile, _) => "lines with routes",
        (_, Some(layout)) => layout,
        _ if is_whole_run(case) => "file to file",
        _ => return case.to_string().replace("/branches", ""),
    };
    format!("{what}, {}", counted(case.threads.unwrap_or(1), "thread"))
}

/// With a decimal only where it matters.
fn figure(value: f64) -> String {
    if value < 1000.0 {
        format!("{value:.1}")
    } else {
        HumanCount(value.round() as u64).to_string()
    }
}

fn rate(row: &Row) -> [String; 4] {
    let [low, high] = row.ns_quartiles;
    let spread = 50.0 * (high - low) / row.ns_per_board;
    let speed_up = row.ratio.map(|ratio| ratio.median).or(row.scaling);
    [
        name(&row.case),
        figure(row.boards_per_second),
        format!("{} ±{spread:2.0}%", figure(row.ns_per_board)),
        speed_up.map(times).unwrap_or_default(),
    ]
}

/// With three digits or more, however much slower or faster it is.
fn times(factor: f64) -> String {
    match factor {
        100.0.. => figure(factor) + "×",
        _ => format!("{factor:.*}×", (2.0 - factor.log10().floor()).clamp(1.0, 9.0) as usize),
    }
}

fn changes(comparison: &Comparison, is_shown: impl Fn(&Case) -> bool) -> String {
    let cells = |change: &SpeedChange| {
        let factor = change.saved_ns_per_board / change.ns_per_board;
        let trend = match change.change {
            Trend::Faster => times(factor) + " faster",
            Trend::Slower => times(1.0 / factor) + " slower",
            Trend::WithinNoise => "within noise".to_owned(),
        };
        let [saved, now] = [change.saved_ns_per_board, change.ns_per_board].map(figure);
        [name(change.case), saved, now, format!("{:.0}%", 100.0 * (change.noise - 1.0)), trend]
    };
    let saved = comparison.saved;
    let date = saved.setting.as_ref().map_or("an unknown date", |setting| &setting.date);
    let mut text =
        paragraph("", &format!("Against the run of {}, in ns a board:", one_line(date))) + "\n";
    let shown = comparison.changes.iter().filter(|change| is_shown(change.case));
    text += &figures(&["saved", "now", "noise", "change"], shown.map(cells));
    if comparison.unmatched > 0 {
        let rows = counted(comparison.unmatched, "row");
        text += &paragraph("Note: ", &format!("Left out {rows} that only one of the runs has."));
    }
    for difference in &comparison.differences {
        let note = match difference {
            Difference::Machine => {
                format!("The machine differs: the saved run was on {}.", saved.cpu)
            }
            Difference::Boards => {
                format!("The boards differ: the saved run had {}.", boards(saved))
            }
            Difference::Command => {
                format!("The saved run timed `{}`.", saved.command.as_deref().unwrap_or_default())
            }
            Difference::Unrecorded => {
                "The saved run does not record its machine and boards in full.".to_owned()
            }
        };
        text += &paragraph("Note: ", &one_line(&note));
    }
    text
}
