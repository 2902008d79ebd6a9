//! From what a program did to its verdict.

use std::fmt;
use std::time::Duration;

use super::Limits;
use super::protocol::{Breach, Ending, Run};
use crate::board::{Board, Score};
use crate::mistakes::Reply;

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
    pub got: String,
    pub cpu: Duration,
    pub memory_kb: u64,
    /// Why it failed. Empty for `AC`.
    pub message: String,
    pub wrote: Option<String>,
}

impl Outcome {
    pub(super) fn judge(board: Board, expected: Score, run: Run, limits: Limits) -> Self {
        let seconds = limits.cpu.as_secs_f64();
        let out_of_memory = run.memory_kb > limits.memory_kb
            || (run.ending != Ending::Exited(0)
                && ["MemoryError", "std::bad_alloc"].iter().any(|it| run.errors_end.contains(it)));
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
            ending if out_of_memory || ending == Ending::Stopped(Breach::Memory) => {
                (Verdict::MemoryLimit, format!("used more than {} MB", limits.memory_kb / 1024))
            }
            ending if run.cpu > limits.cpu || ending == Ending::Stopped(Breach::Cpu) => {
                (Verdict::TimeLimit, format!("used more than {seconds} s of CPU time"))
            }
            Ending::Stopped(_) => {
                (Verdict::TimeLimit, "did not finish, but slept or waited".to_owned())
            }
            Ending::Exited(0) if run.output == expected.to_string() => {
                (Verdict::Accepted, String::new())
            }
            Ending::Exited(0) => {
                let got = if run.output.is_empty() { "nothing" } else { &run.output };
                (Verdict::WrongAnswer, format!("expected {expected}, got {got}"))
            }
            ending => {
                let message = format!("{}\n{}", ending.describe(), run.errors_end);
                (Verdict::RuntimeError, message.trim_end().to_owned())
            }
        };
        let Run { output: got, cpu, memory_kb, wrote, .. } = run;
        Self { board, verdict, expected, got, cpu, memory_kb, message, wrote }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// The number that the program gave as its answer: its last token, if it ended normally.
    pub fn reply(&self) -> Option<Reply> {
        let answer = self.got.rsplit(' ').next()?.parse().ok()?;
        matches!(self.verdict, Verdict::Accepted | Verdict::WrongAnswer)
            .then_some(Reply { board: self.board, answer })
    }
}

impl Ending {
    pub(super) fn describe(self) -> String {
        match self {
            Self::Exited(code) => format!("exited with code {code}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => format!("killed by {name}"),
                None => format!("killed by signal {signal}"),
            },
            Self::Stopped(breach) => format!("stopped at its limit ({breach:?})").to_lowercase(),
            Self::Lost => "killed the process that was watching it".to_owned(),
        }
    }
}
