//! The user's solvers beside `teenshark solve`, started and held to their limits by the judge.
//!
//! A solver that reads many boards is timed on the clock, as a whole process. One that reads a
//! single board is run once for each, warm where it can be, and its CPU time is added up.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::stages::own_case;
use super::workload::MOST_BOARDS;
use super::{BenchError, Benchmark, BoardKind, Case, Contender, Stage, Workload};
use crate::board::Board;
use crate::judge::{Ending, Judge, MEGABYTE, Program, Runner, Submission};
use crate::solver::Split;
use crate::write::BoardLayout;

/// A solver may be a thousand times slower than another, so it starts on few boards, and their
/// number doubles.
const FIRST_BOARDS: usize = 16;

/// On fewer, `teenshark solve` would spend most of its time starting.
const OWN_FIRST_BOARDS: usize = 32_768;

/// CPU time may be counted in ticks of 10 or 16 ms, so a turn repeats its boards until it has
/// taken many ticks.
const LEAST_CPU: Duration = Duration::from_millis(150);
const MOST_REPEATS: u32 = 64;

const CONTRACT: &str = "A solver reads one board as on the judge, or a board from each line until \
    its input ends, and prints only their answers";

/// Builds each of the user's solvers, and adds `teenshark solve` on one thread and on `most_threads`.
pub(crate) fn build_solvers(
    judge: &Judge,
    submissions: &[Submission],
    workload: &Workload,
    most_threads: usize,
) -> Result<Vec<(Case, Program)>, BenchError> {
    let mut programs = Vec::new();
    for submission in submissions {
        let solver = Some(submission.name());
        let case = Case { stage: Stage::Command, boards: workload.kind, solver, ..Case::default() };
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
    Ok(programs)
}

/// The solvers, each with as many boards as keep the slowest of its kind busy for `turn`. But they
/// get as many as in the `saved` run, and one that reads many gets all of the user's file.
pub(crate) fn line_up<'a>(
    judge: &'a Judge,
    programs: &'a [(Case, Program)],
    workload: &'a Workload,
    turn: Duration,
    saved: Option<&Benchmark>,
) -> Result<Vec<Contender<'a>>, BenchError> {
    let enter = |(case, program): &'a (Case, Program)| {
        Entrant::new(case, Runner::new(judge, program), workload)
    };
    let mut entrants: Vec<Entrant> = programs.iter().map(enter).collect::<Result<_, _>>()?;
    let all = workload.boards.len();
    for stage in [Stage::Command, Stage::Cold] {
        let is_alike = |saved: &&Benchmark| {
            let Case { stage: theirs, boards, .. } = saved.results[0].case;
            boards == workload.kind && theirs.reads_one_board() == stage.reads_one_board()
        };
        let (most, enough) = match saved.filter(is_alike) {
            _ if stage == Stage::Command && workload.kind == BoardKind::Given => {
                (all, Duration::MAX)
            }
            Some(saved) => (saved.boards.min(all), Duration::MAX),
            None => (all, turn),
        };
        grow(&mut entrants, stage, FIRST_BOARDS, most, enough)?;
    }
    grow(&mut entrants, Stage::Process, OWN_FIRST_BOARDS, MOST_BOARDS, turn)?;
    let contender = |entrant: Entrant<'a>| {
        let stage = if entrant.runner.is_warm() { Stage::Warm } else { entrant.case.stage };
        let case = Case { stage, ..entrant.case.clone() };
        Contender { case, boards: entrant.boards, run: Box::new(move || entrant.time()) }
    };
    Ok(entrants.into_iter().map(contender).collect())
}

/// Doubles the boards of a stage's entrants until there are `most`, or the slowest takes `enough`
/// beyond its start-up.
fn grow(
    entrants: &mut [Entrant],
    stage: Stage,
    first: usize,
    most: usize,
    enough: Duration,
) -> Result<(), BenchError> {
    let mut start_up = Duration::MAX;
    let mut boards = first.min(most);
    loop {
        let mut longest = Duration::ZERO;
        for entrant in entrants.iter_mut().filter(|entrant| entrant.case.stage == stage) {
            entrant.boards = boards;
            let start = Instant::now();
            entrant.time()?;
            entrant.last_took = start.elapsed();
            longest = longest.max(entrant.last_took);
        }
        start_up = start_up.min(longest);
        if boards == most || longest - start_up >= enough {
            return Ok(());
        }
        boards = most.min(2 * boards);
    }
}

struct Entrant<'a> {
    case: Case,
    runner: Runner<'a>,
    workload: &'a Workload,
    /// How many it is given. The workload repeats if it has fewer.
    boards: usize,
    last_took: Duration,
}

impl<'a> Entrant<'a> {
    fn new(
        case: &Case,
        mut runner: Runner<'a>,
        workload: &'a Workload,
    ) -> Result<Self, BenchError> {
        let mut case = case.clone();
        if case.stage == Stage::Command && !reads_many(&runner, workload.boards[0])? {
            case.stage = Stage::Cold;
            runner = runner.warmed_for_good();
        }
        Ok(Self { case, runner, workload, boards: 0, last_took: Duration::ZERO })
    }

    /// One turn, with every answer checked.
    fn time(&self) -> Result<Duration, BenchError> {
        if self.case.stage == Stage::Cold { self.time_each_board() } else { self.time_process() }
    }

    fn time_each_board(&self) -> Result<Duration, BenchError> {
        let mut cpu = Duration::ZERO;
        let mut repeats = 0;
        while cpu < LEAST_CPU && repeats < MOST_REPEATS {
            for &board in &self.workload.boards[..self.boards] {
                let outcome = self.runner.run(board)?;
                if !outcome.passed() {
                    let said = outcome.message.lines().next().unwrap_or_default();
                    let fault = format!(
                        "gets {} on {}: {said}. {CONTRACT}",
                        outcome.verdict,
                        one_row(&board)
                    );
                    return Err(failure(&self.case, fault));
                }
                cpu += outcome.cpu;
            }
            repeats += 1;
        }
        Ok(cpu / repeats)
    }

    fn time_process(&self) -> Result<Duration, BenchError> {
        let Runner { judge, program, mut limits, .. } = self.runner;
        let boards = Vec::from_iter(self.workload.boards.iter().cycle().take(self.boards).copied());
        let input = lines(&boards);
        // The user's limit is for the first few boards. Twice as many may take twice as long as the
        // last time, and a busy machine a few times that.
        limits.cpu += 8 * self.last_took;
        limits.disk_mb += (input.len() as u64).div_ceil(MEGABYTE);
        let run = Runner::with_limits(judge, program, limits).feed(&input, None)?;
        let fault = match run.ending {
            Ending::Exited(0) => match self.first_fault(&run.output) {
                None => return Ok(run.wall),
                Some(fault) => fault,
            },
            Ending::Stopped(_) => {
                format!(
                    "was {} on {} boards: raise --time-limit or --memory-limit",
                    run.ending, self.boards
                )
            }
            ending => {
                let said = run.errors.lines().map(str::trim).rfind(|line| !line.is_empty());
                format!("{ending}: {:.200}", said.unwrap_or("it did not say why"))
            }
        };
        Err(failure(&self.case, fault))
    }

    fn first_fault(&self, output: &str) -> Option<String> {
        let answers: Vec<&str> = output.split_ascii_whitespace().collect();
        if answers.len() != self.boards {
            let count = answers.len();
            return Some(format!("should print {} answers, not {count}. {CONTRACT}", self.boards));
        }
        let tests = self.workload.boards.iter().zip(&self.workload.expected).cycle();
        let ((board, right), got) = tests
            .zip(answers)
            .find(|((_, right), got)| !got.parse().is_ok_and(|got: u8| right.is(got)))?;
        Some(format!("gave {got:.40} instead of {right} for the board {}", one_row(board)))
    }
}

/// Whether it prints two answers for a board that is given twice, on two lines.
fn reads_many(runner: &Runner, board: Board) -> Result<bool, BenchError> {
    let Runner { judge, program, mut limits, .. } = *runner;
    // A solver of one board may take all those numbers for its board, and never end.
    let once = runner.run(board)?;
    if once.passed() {
        limits.cpu = 4 * once.cpu + LEAST_CPU;
    }
    let twice = Runner::with_limits(judge, program, limits).feed(&lines(&[board; 2]), None)?;
    let printed = twice.output.split_whitespace().count();
    Ok(twice.ending == Ending::Exited(0) && printed == 2)
}

fn lines(boards: &[Board]) -> String {
    String::from_utf8_lossy(&BoardLayout::Lines.write(boards, &[], 1, false)).into_owned()
}

fn one_row(board: &Board) -> String {
    board.to_string().replace('\n', " ")
}

fn failure(case: &Case, fault: String) -> BenchError {
    let name = case.solver.as_deref().unwrap_or("teenshark solve");
    BenchError::Failed(format!("`{name}` {fault}"))
}
