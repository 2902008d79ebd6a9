//! From what a program did to its verdict.

use std::fmt;
use std::time::Duration;

use super::crash::{Cause, last_words};
use super::protocol::{Breach, Ending, Observation};
use super::{Limits, Program};
use crate::board::{Board, Score};
use crate::solver::solve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    /// The answer is right, but only with input or output that a judge does not give or take.
    Local,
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
            Self::Local => "LOCAL",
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
    /// Its output begins with white space.
    pub is_indented: bool,
    /// A file that it made, and one that it died for want of.
    pub wrote: Option<String>,
    pub missing_file: Option<String>,
}

impl Outcome {
    pub(super) fn new(program: &Program, board: Board, run: &Observation, limits: Limits) -> Self {
        let expected = solve(&board);
        let got = tokens(&run.output);
        let answer = if program.local_io.is_labelled { without_label(&got) } else { &got };
        let failure = match broken_limit(program, run, limits) {
            None if run.ending == Ending::Exited(0) && answer == expected.to_string() => None,
            None => Some(wrong_result(program, run, expected, &got)),
            broken => broken,
        };
        let (verdict, message) = match (failure, program.local_io.changes()) {
            (None, None) => (Verdict::Accepted, String::new()),
            (None, Some(changes)) => {
                (Verdict::Local, format!("right, but only with {changes} (see --allow-local-io)"))
            }
            (Some(failure), None) => failure,
            (Some((verdict, mut message)), Some(changes)) => {
                let heading_end = message.find('\n').unwrap_or(message.len());
                message.insert_str(heading_end, &format!(" (with {changes})"));
                (verdict, message)
            }
        };
        Self {
            board,
            verdict,
            expected,
            got,
            cpu: run.cpu,
            memory_kb: run.memory_kb,
            message,
            is_indented: run.output.starts_with(|first: char| first.is_ascii_whitespace()),
            wrote: run.wrote.clone(),
            missing_file: program.missing_file(run).filter(|_| verdict != Verdict::Accepted),
        }
    }

    /// Whether its answer is right, as it is for `LOCAL` too.
    pub fn passed(&self) -> bool {
        matches!(self.verdict, Verdict::Accepted | Verdict::Local)
    }

    pub fn ended_normally(&self) -> bool {
        self.passed() || self.verdict == Verdict::WrongAnswer
    }

    /// What it printed after any label such as `#1`.
    pub fn unlabelled(&self) -> &str {
        without_label(&self.got)
    }
}

fn broken_limit(program: &Program, run: &Observation, limits: Limits) -> Option<(Verdict, String)> {
    let crash = program.crash(run).filter(|_| run.ending != Ending::Exited(0)).unwrap_or_default();
    let memory_mb = limits.memory_mb;
    Some(match run.ending {
        Ending::Stopped(Breach::Processes) => {
            (Verdict::RuntimeError, "started too many processes or threads for the sandbox".into())
        }
        Ending::Stopped(Breach::Output) => (Verdict::OutputLimit, "printed too much".into()),
        Ending::Stopped(Breach::Disk) => {
            (Verdict::OutputLimit, "kept more in files than the sandbox allows".into())
        }
        _ if run.memory_kb > memory_mb * 1024 => {
            (Verdict::MemoryLimit, format!("used more than {memory_mb} MB"))
        }
        _ if crash.cause == Cause::OutOfMemory => {
            let error = program.describe(&crash);
            (Verdict::MemoryLimit, format!("ran out of its {memory_mb} MB: {error}"))
        }
        _ if run.cpu > limits.cpu && crash.cause != Cause::StackOverflow => {
            let seconds = limits.cpu.as_secs_f64();
            (Verdict::TimeLimit, format!("used more than {seconds} s of CPU time"))
        }
        Ending::Stopped(Breach::Sleep) => {
            (Verdict::TimeLimit, "did not finish, but slept or waited".into())
        }
        Ending::Stopped(_) => (Verdict::TimeLimit, "did not finish in time".into()),
        Ending::Exited(_) | Ending::Signalled(_) => return None,
    })
}

/// `WA` or `RE`: a heading, and then the end of standard error where that may say why.
fn wrong_result(
    program: &Program,
    run: &Observation,
    expected: Score,
    got: &str,
) -> (Verdict, String) {
    let (verdict, mut message) = match run.ending {
        Ending::Exited(0) => {
            let got = if got.is_empty() { "nothing" } else { &with_invisible_spelt(got) };
            (Verdict::WrongAnswer, format!("expected {expected}, got {got}"))
        }
        ending => (Verdict::RuntimeError, ending.to_string()),
    };
    let crash = program.crash(run);
    if let Some(crash) = &crash {
        message += &format!(": {}", program.describe(crash));
        let caveat = program.build().and_then(|build| build.toolchain.caveat.as_ref());
        if let Some(caveat) = caveat.filter(|_| crash.cause == Cause::Unsupported) {
            message += &format!("\n{caveat}");
        }
    }
    if verdict == Verdict::RuntimeError || crash.is_some() || got.is_empty() {
        let said = last_words(&run.errors);
        let said = program.build().map_or(said.clone(), |build| build.in_authors_terms(&said));
        message += format!("\n{said}").trim_end();
    }
    (verdict, message)
}

/// A byte-order mark or a no-break space would make a wrong output look like the right one.
fn with_invisible_spelt(got: &str) -> String {
    let spell = |c: char| if c.is_ascii() { c.to_string() } else { c.escape_debug().to_string() };
    got.chars().map(spell).collect()
}

/// What follows a first case's label, such as `#1`, `#0` or `Test case 1:`, or else all of it.
pub(crate) fn without_label(got: &str) -> &str {
    let Some((heading, rest)) = got.split_once(['0', '1']) else { return got };
    let words = heading.to_lowercase().replace([' ', '#'], "");
    let is_label = !heading.is_empty() && ["", "case", "test", "testcase"].contains(&&*words);
    if is_label && rest.starts_with([' ', ':']) { rest.trim_start_matches([' ', ':']) } else { got }
}

/// The tokens with single spaces between them. A long text keeps its start and its last token.
pub(crate) fn tokens(output: &str) -> String {
    const END_BYTES: usize = 60;
    let mut joined = output.split_ascii_whitespace().collect::<Vec<&str>>().join(" ");
    if joined.len() > 3 * END_BYTES {
        let end = joined.ceil_char_boundary(joined.len() - END_BYTES);
        joined.replace_range(joined.floor_char_boundary(END_BYTES)..end, "…");
    }
    joined
}

#[test]
fn a_label_is_a_first_cases_number_behind_a_sign_or_a_word() {
    for got in ["#1 10", "#0 10", "#1:10", "Case #1: 10", "case 1 : 10", "Test Case #1 10"] {
        assert_eq!(without_label(got), "10");
    }
    for got in ["10", "1 10", "#110", "#1", "#2 10", "fish 1: 10"] {
        assert_eq!(without_label(got), got);
    }
}
