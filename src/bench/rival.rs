//! Another solver beside `teenshark solve`: whole processes, in turns, on the same boards.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::process::{Finish, MOST_OUTPUT_MB, ProcessGroup};
use super::timing::{Contender, Sample, race};
use super::workload::GIVEN;
use super::{BenchError, Benchmark, Case, Stage, Workload};
use crate::board::{Board, Score};
use crate::format::BoardLayout;
use crate::judge::Submission;
use crate::solver::{Split, simd_levels};

/// A solver may be a thousand times slower than another, so it is tried on more and more boards.
const FIRST_BOARDS: usize = 16;
const GROWTH: u32 = 4;

/// A command that reads boards on standard input, and prints an answer for each.
pub(crate) struct Rival {
    line: String,
    words: Vec<OsString>,
    /// How much longer a run may take than the runs before it suggest.
    patience: Duration,
}

/// Some boards in a file, and the time that a process gets for them.
struct Contest<'a> {
    boards: &'a [Board],
    expected: &'a [Score],
    input: PathBuf,
    limit: Duration,
}

impl Rival {
    pub fn new(line: &str, patience: Duration) -> Result<Self, BenchError> {
        let Submission::Command { line, words } = Submission::command(line)? else {
            unreachable!("a command is no source file")
        };
        Ok(Self { line, words: words.into_iter().map(OsString::from).collect(), patience })
    }

    /// As [`super::bench`]. Uniform boards are as many as the `saved` run had, if there is one.
    pub fn bench(
        &self,
        workload: &Workload,
        saved: Option<&Benchmark>,
        most_threads: usize,
        time: Duration,
        progress: impl Fn(f64),
    ) -> Result<Benchmark, BenchError> {
        let group = &ProcessGroup::new()?;
        let all = workload.boards.len();
        let contest = &match saved.filter(|saved| !saved.has_given_boards()) {
            _ if workload.name == GIVEN => self.grow(group, workload, all, Duration::MAX),
            Some(saved) => self.grow(group, workload, saved.boards.min(all), Duration::MAX),
            None => self.grow(group, workload, all, time / 20),
        }?;

        let boards = contest.boards.len();
        let ours =
            |threads: usize| Case::new(Stage::Process, workload.name, simd_levels()[0].0, threads);
        let case = Case { stage: Stage::Command, engine: None, threads: None, ..ours(1) };
        let run = Box::new(|| self.time(group, contest).map(Sample::from));
        let mut contenders = vec![Contender { case, boards, run }];
        for threads in [1].into_iter().chain((most_threads > 1).then_some(most_threads)) {
            let own = self.teenshark(threads)?;
            let run = Box::new(move || own.time(group, contest).map(Sample::from));
            contenders.push(Contender { case: ours(threads).split(Split::Branches), boards, run });
        }
        let rows = race(&contenders, time, progress)?;
        Ok(Benchmark::new(contest.boards, Some(self.line.clone()), rows))
    }

    fn teenshark(&self, threads: usize) -> Result<Self, BenchError> {
        let arguments = format!("solve -q -j {threads}");
        let mut words: Vec<OsString> = vec![std::env::current_exe()?.into()];
        words.extend(arguments.split(' ').map(OsString::from));
        Ok(Self { line: format!("teenshark {arguments}"), words, patience: self.patience })
    }

    /// Adds boards until there are `most`, or they take `enough` time beyond the start-up.
    fn grow<'a>(
        &self,
        group: &ProcessGroup,
        workload: &'a Workload,
        most: usize,
        enough: Duration,
    ) -> Result<Contest<'a>, BenchError> {
        let (mut count, mut limit) = (FIRST_BOARDS.min(most), self.patience);
        let mut start_up = Duration::MAX;
        loop {
            let (boards, expected) = (&workload.boards[..count], &workload.expected[..count]);
            let input =
                workload.store("boards", BoardLayout::Lines.write(boards, &[], 1, false))?;
            let contest = Contest { boards, expected, input, limit };
            let took = self.time(group, &contest)?;
            start_up = start_up.min(took);
            limit = self.patience + took * GROWTH * 2;
            if count == most || took - start_up >= enough {
                return Ok(Contest { limit, ..contest });
            }
            count = most.min(count * GROWTH as usize);
        }
    }

    /// One run, with every answer checked.
    fn time(&self, group: &ProcessGroup, contest: &Contest) -> Result<Duration, BenchError> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        let fault = match group.run(command, &contest.input, contest.limit)? {
            Finish::Answered { took, output } => match contest.first_fault(&output) {
                None => return Ok(took),
                Some(fault) => fault,
            },
            Finish::Crashed { status, errors } => {
                let said = errors.lines().map(str::trim).rfind(|line| !line.is_empty());
                let said = said.map(|line| format!(": {line:.200}")).unwrap_or_default();
                format!("ended with {status}{said}")
            }
            Finish::TimedOut => format!(
                "was stopped after {:.1} s on {} boards: it must end when its input does; \
                 if it is only slow, raise --time-limit",
                contest.limit.as_secs_f64(),
                contest.boards.len()
            ),
            Finish::Flooded => format!(
                "was stopped after printing over {MOST_OUTPUT_MB} MB: it must print only answers, \
                 and end when its input does"
            ),
        };
        Err(BenchError::CommandFailed { command: self.line.clone(), fault })
    }
}

impl Contest<'_> {
    fn first_fault(&self, output: &str) -> Option<String> {
        let mut answers = output.split_ascii_whitespace();
        let all = self.boards.len();
        for (done, (board, expected)) in self.boards.iter().zip(self.expected).enumerate() {
            let Some(answer) = answers.next() else {
                return Some(format!(
                    "answered {done} of {all} boards: it must read boards until its input ends, \
                     and print one answer a line"
                ));
            };
            if !answer.parse().is_ok_and(|number: u8| expected.is(number)) {
                let (number, board) = (done + 1, board.to_string().replace('\n', " "));
                return Some(format!(
                    "is wrong on board {number}: expected {expected}, got {answer:.40}. \
                     The board is {board}"
                ));
            }
        }
        answers.next().map(|extra| format!("printed more after its last answer: {extra:.40}"))
    }
}
