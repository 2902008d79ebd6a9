//! From what a program did to its verdict.

use std::fmt;
use std::time::Duration;

use super::crash::{Cause, Crash, last_words, shortened};
use super::protocol::{Breach, Ending, Observation};
use super::{Limits, Program};
use crate::board::{Board, Score};
use crate::mistakes::Reply;
use crate::solver::solve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    OutputLimit,
    CompileError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RuntimeError => "RE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code().fmt(f)
    }
}

/// One program on one board.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub board: Board,
    pub verdict: Verdict,
    pub expected: Score,
    /// Its output's tokens with single spaces between, the middle cut out if long.
    pub got: String,
    pub cpu: Duration,
    pub memory_kb: u64,
    /// Why it failed. Empty for `AC`.
    pub message: String,
    /// A file that it made, and one that it died for want of.
    pub wrote: Option<String>,
    pub missing_file: Option<String>,
}

impl Outcome {
    pub(super) fn judge(
        program: &Program,
        board: Board,
        run: &Observation,
        limits: Limits,
    ) -> Self {
        let (expected, errors) = (solve(&board), String::from_utf8_lossy(&run.errors));
        let mut got = tokens(&run.output);
        if let Some(answer) = Self::without_label(&got).filter(|_| program.habits.labelled) {
            got = answer.to_owned();
        }
        let crash = program.crash(run.ending, &errors);
        let cause = crash.as_ref().map_or(&Cause::Other, |crash| &crash.cause);
        let (verdict, message) = match run.ending {
            Ending::Stopped(Breach::Processes) => {
                (Verdict::RuntimeError, "started too many processes or threads".to_owned())
            }
            Ending::Stopped(Breach::Output) => {
                (Verdict::OutputLimit, "printed too much".to_owned())
            }
            Ending::Stopped(Breach::Disk) => {
                (Verdict::OutputLimit, "wrote too much to disk".to_owned())
            }
            _ if run.memory_kb > limits.memory_mb * 1024 => {
                (Verdict::MemoryLimit, format!("used more than {} MB", limits.memory_mb))
            }
            _ if *cause == Cause::OutOfMemory => {
                let error =
                    crash.as_ref().map(|crash| describe(program, crash)).unwrap_or_default();
                (Verdict::MemoryLimit, format!("ran out of its {} MB: {error}", limits.memory_mb))
            }
            _ if run.cpu > limits.cpu && *cause != Cause::StackOverflow => {
                let seconds = limits.cpu.as_secs_f64();
                (Verdict::TimeLimit, format!("used more than {seconds} s of CPU time"))
            }
            Ending::Stopped(Breach::Sleep) => {
                (Verdict::TimeLimit, "did not finish, but slept or waited".to_owned())
            }
            Ending::Stopped(_) => (Verdict::TimeLimit, "did not finish in time".to_owned()),
            Ending::Exited(0) if got == expected.to_string() => (Verdict::Accepted, String::new()),
            Ending::Exited(0) => {
                // A byte-order mark would make the two look the same.
                let got =
                    if got.is_empty() { "nothing" } else { &got.replace('\u{feff}', r"\u{feff}") };
                (Verdict::WrongAnswer, format!("expected {expected}, got {got}"))
            }
            ending => {
                let heading = match &crash {
                    Some(crash) => format!("{ending}: {}", describe(program, crash)),
                    None => ending.to_string(),
                };
                let mut said = last_words(&errors);
                if let Some(workshop) = program.workshop() {
                    said = workshop.in_authors_terms(&said);
                }
                (Verdict::RuntimeError, format!("{heading}\n{said}").trim_end().to_owned())
            }
        };
        let missing_file = match cause {
            Cause::MissingFile(name) => Some(name.clone()),
            _ => None,
        };
        let (cpu, memory_kb, wrote) = (run.cpu, run.memory_kb, run.wrote.clone());
        Self { board, verdict, expected, got, cpu, memory_kb, message, wrote, missing_file }
    }

    /// What follows a first case's label, such as `#1` or `Case #1:`, if the output starts with one.
    pub fn without_label(got: &str) -> Option<&str> {
        let labels = ["#1 ", "#1: ", "#1 : ", "Case #1: ", "Case 1: "];
        labels.iter().rev().find_map(|label| got.strip_prefix(label))
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn ended_normally(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::WrongAnswer)
    }

    /// The number that the program gave as its answer: its last token, if it ended normally.
    pub fn reply(&self) -> Option<Reply> {
        let answer = self.got.rsplit(' ').next()?.parse().ok()?;
        self.ended_normally().then_some(Reply { board: self.board, answer })
    }
}

/// The error, and the author's file and line if they are known.
pub(super) fn describe(program: &Program, crash: &Crash) -> String {
    let error = shortened(&crash.error);
    match program.workshop().zip(crash.line) {
        Some((workshop, line)) => format!("{error}, at {}:{line}", workshop.authors_file),
        None => error,
    }
}

/// The tokens with single spaces between them. A long text keeps its start and its last token.
fn tokens(output: &[u8]) -> String {
    const END: usize = 60;
    let mut joined = Vec::new();
    for token in output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()) {
        joined.extend([token, b" "].into_iter().flatten());
    }
    joined.pop();
    if joined.len() > 3 * END {
        joined.splice(END..joined.len() - END, "…".bytes());
    }
    String::from_utf8_lossy(&joined).into_owned()
}
