//! The sentences that every kind of report shares.

use std::time::Duration;

use super::wrong_step;
use crate::board::Board;
use crate::diagnose::{Findings, WrongStep};
use crate::grade::{Fault, FaultyTest, Graded};
use crate::judge::{Outcome, Verdict};
use crate::mistakes::Mistake;

/// `1 board`, `2,000 boards`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// What a verdict's code stands for.
pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "Accepted",
        Verdict::Local => "Right only with local input or output",
        Verdict::WrongAnswer => "Wrong answer",
        Verdict::TimeLimit => "Time limit exceeded",
        Verdict::MemoryLimit => "Memory limit exceeded",
        Verdict::OutputLimit => "Output limit exceeded",
        Verdict::RuntimeError => "Runtime error",
        Verdict::CompileError => "Compile error",
    }
}

/// What `explain` says of a run that passes.
pub(super) fn pass(outcome: &Outcome) -> String {
    let advice = "`stress` finds a board that it gets wrong, if there is one.";
    format!("It gives the right answer, {}. {advice}", outcome.expected)
}

/// ` (fixed)`, or nothing if there is no earlier report.
pub(super) fn change(graded: &Graded) -> String {
    graded.change.map_or(String::new(), |change| format!(" ({})", change.word()))
}

/// Rounded up, so that no run seems to take none.
pub(super) fn milliseconds(time: Duration) -> u64 {
    time.as_micros().div_ceil(1000) as u64
}

/// The command that prints a board. Without the quotes, PowerShell gives each number a line.
pub(super) fn echo(board: &Board) -> String {
    format!("echo \"{}\"", board.numbers().map(|number| number.to_string()).join(" "))
}

/// A submission's most time and most memory, rounded up, if it ran at all.
pub(super) fn peaks(graded: &Graded) -> Option<[String; 2]> {
    let (longest_run, memory_kb) = graded.peaks()?;
    let cpu = graded.slowest.as_ref().map_or(longest_run, |slowest| slowest.cpu);
    Some([format!("{} ms", milliseconds(cpu)), format!("{} MB", memory_kb.div_ceil(1024))])
}

/// One mistake, or several that no board can tell apart.
pub(super) struct Described {
    pub ids: String,
    pub does: String,
    pub rule: &'static str,
}

pub(super) fn describe(twins: &[&'static Mistake]) -> Described {
    let all = |part: fn(&Mistake) -> &'static str| {
        twins.iter().map(|twin| part(twin)).collect::<Vec<&str>>()
    };
    Described {
        ids: all(|twin| twin.id).join(" or "),
        does: all(|twin| twin.does).join(" Or, with the same effect: "),
        rule: twins.first().map_or("", |twin| twin.rule),
    }
}

pub(super) fn mistakes(findings: &Findings) -> Vec<Described> {
    findings.diagnosis.iter().flat_map(|it| &it.mistakes).map(|twins| describe(twins)).collect()
}

/// Why a submission is not accepted: its known mistakes, its wrong parts, or else its message.
pub(super) fn cause(graded: &Graded) -> Option<String> {
    let step = |step: &WrongStep| {
        let line = step.lines.first().map(|shown| format!(" (line {})", shown.line));
        format!("{}{}.", wrong_step::headline(step, false), line.unwrap_or_default())
    };
    let mut said = Vec::from_iter(mistakes(&graded.findings).into_iter().map(|it| it.does));
    if said.is_empty() {
        said.extend(graded.findings.watched.steps.iter().map(step));
    }
    if said.is_empty() || graded.verdict() != Verdict::WrongAnswer {
        said.insert(
            0,
            reason(graded.verdict(), graded.message()).trim_end_matches('.').to_owned() + ".",
        );
    }
    (!graded.is_accepted()).then(|| said.join(" "))
}

/// A verdict in words, with the line of its message that tells the most.
pub(super) fn reason(code: Verdict, message: &str) -> String {
    const MOST_COLUMNS: usize = 120;
    // Compilers and runtimes indent the source and the stack frames that they quote.
    let names_error = |line: &&str| {
        !line.starts_with(char::is_whitespace)
            && ["error", "Error", "Exception"].iter().any(|word| line.contains(word))
    };
    let error = message.lines().find(names_error).filter(|_| code != Verdict::WrongAnswer);
    match error.or(message.lines().next()) {
        Some(line) => {
            format!("{}: {}", verdict(code), console::truncate_str(line, MOST_COLUMNS, "…"))
        }
        None => verdict(code).to_owned(),
    }
}

impl FaultyTest {
    pub(super) fn problem(&self) -> &'static str {
        match self.fault {
            Fault::Wrong { .. } => "wrong",
            Fault::Missing { .. } => "missing",
            Fault::Invalid { .. } => "invalid",
        }
    }
}
