//! The user's solvers beside `teenshark solve`: whole processes on the same boards, started and
//! held to their limits by the judge.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use super::stages::own_case;
use super::{BenchError, Case, Contender, Stage, Workload};
use crate::judge::{Ending, Judge, Limits, Program, Runner, Submission};
use crate::solver::Split;
use crate::write::BoardLayout;

/// A solver may be a thousand times slower than another, so it is tried on more and more boards.
const FIRST_BOARDS: usize = 16;
const GROWTH: u32 = 4;

/// Programs that read boards on standard input, and print an answer for each.
pub(crate) struct Solvers<'a> {
    judge: &'a Judge,
    workload: &'a Workload,
    programs: Vec<(Case, Program)>,
    /// How many of the workload's boards each is given.
    pub boards: usize,
    /// What a run may take beyond the user's time limit, going by the runs before it.
    allowance: Duration,
}

impl<'a> Solvers<'a> {
    /// Builds each, and adds `teenshark solve` on one thread and on `most_threads`.
    pub fn new(
        judge: &'a Judge,
        submissions: &[Submission],
        workload: &'a Workload,
        most_threads: usize,
    ) -> Result<Self, BenchError> {
        let mut programs = Vec::new();
        for submission in submissions {
            let solver = Some(submission.name());
            let boards = workload.name.into();
            let case = Case { stage: Stage::Command, boards, solver, ..Case::default() };
            match judge.build(submission)?.program {
                Ok(program) => programs.push((case, program)),
                Err(said) => return Err(failure(&case, format!("does not compile: {said:.400}"))),
            }
        }
        let own = std::env::current_exe()?.to_string_lossy().into_owned();
        for threads in BTreeSet::from([1, most_threads]) {
            let words = vec![own.clone(), "solve".into(), format!("-qj{threads}")];
            let built = judge.build(&Submission::Command { line: own.clone(), words })?;
            let case = own_case(Stage::Process, workload, Some(Split::Branches), threads);
            programs.push((case, built.program.expect("a command is not compiled")));
        }
        Ok(Self { judge, workload, programs, boards: 0, allowance: Duration::ZERO })
    }

    /// Adds boards until there are `most`, or the slowest solver takes `enough` beyond start-up.
    pub fn grow(&mut self, most: usize, enough: Duration) -> Result<(), BenchError> {
        let most = most.min(self.workload.boards.len());
        let mut start_up = vec![Duration::MAX; self.programs.len()];
        let mut longest_work = Duration::ZERO;
        while self.boards < most && longest_work < enough {
            self.boards = most.min(FIRST_BOARDS.max(self.boards * GROWTH as usize));
            let mut longest = Duration::ZERO;
            for (contender, start_up) in self.contenders().iter().zip(&mut start_up) {
                let took = (contender.run)()?;
                *start_up = took.min(*start_up);
                longest_work = longest_work.max(took - *start_up);
                longest = longest.max(took);
            }
            self.allowance = longest * GROWTH * 2;
        }
        Ok(())
    }

    pub fn contenders(&self) -> Vec<Contender<'_>> {
        let boards = &self.workload.boards[..self.boards];
        let input = BoardLayout::Lines.write(boards, &[], 1, false);
        let input: Rc<str> = String::from_utf8_lossy(&input).into();
        let mut contenders = Vec::new();
        for (case, program) in &self.programs {
            let limits = self.judge.limits(program.language());
            let limits = Limits { cpu: limits.cpu + self.allowance, ..limits };
            let runner = Runner::with_limits(self.judge, program, limits);
            let input = input.clone();
            let run = Box::new(move || self.time(case, &runner, &input));
            contenders.push(Contender { case: case.clone(), boards: self.boards, run });
        }
        contenders
    }

    /// One run, with every answer checked.
    fn time(&self, case: &Case, runner: &Runner, input: &str) -> Result<Duration, BenchError> {
        let run = runner.feed(input, None)?;
        let fault = match run.ending {
            Ending::Exited(0) => match self.first_fault(&String::from_utf8_lossy(&run.output)) {
                None => return Ok(run.wall),
                Some(fault) => fault,
            },
            Ending::Stopped(_) => format!(
                "was {} after {:.1} s on {} boards. {CONTRACT}. If it does, raise --time-limit or --memory-limit",
                run.ending,
                run.wall.as_secs_f64(),
                self.boards
            ),
            ending => {
                let errors = String::from_utf8_lossy(&run.errors);
                let said = errors.lines().map(str::trim).rfind(|line| !line.is_empty());
                format!("{ending}: {:.200}. {CONTRACT}", said.unwrap_or("it did not say why"))
            }
        };
        Err(failure(case, fault))
    }

    fn first_fault(&self, output: &str) -> Option<String> {
        let answers: Vec<&str> = output.split_ascii_whitespace().collect();
        if answers.len() != self.boards {
            let count = answers.len();
            return Some(format!("should print {} answers, not {count}. {CONTRACT}", self.boards));
        }
        let Workload { boards, expected, .. } = self.workload;
        let is_right = |at: usize| answers[at].parse().is_ok_and(|got: u8| expected[at].is(got));
        let at = (0..self.boards).find(|&at| !is_right(at))?;
        let board = boards[at].to_string().replace('\n', " ");
        Some(format!("gave {:.40} instead of {} for the board {board}", answers[at], expected[at]))
    }
}

const CONTRACT: &str = "It must read a board from each line until its input ends, and print only \
    their answers (`teenshark stress` times a program that reads one board)";

fn failure(case: &Case, fault: String) -> BenchError {
    let name = case.solver.as_deref().unwrap_or("teenshark solve");
    BenchError::Failed(format!("`{name}` {fault}"))
}
