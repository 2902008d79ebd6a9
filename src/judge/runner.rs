//! Runs one program on many boards.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::crash::Cause;
use super::pool::Pool;
use super::protocol::{Breach, Ending, Observation};
use super::warm::Warm;
use super::{Judge, JudgeError, Limits, MEGABYTE, Outcome, Program, Shortage, Verdict};
use crate::board::Board;
use crate::write::judge_input;

pub(crate) struct Runner<'a> {
    pub judge: &'a Judge,
    pub program: &'a Program,
    pub limits: Limits,
    pool: Pool<'a>,
    warm: Option<Warm<'a>>,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge, program: &'a Program) -> Self {
        Self::with_limits(judge, program, judge.limits(program.language()))
    }

    pub fn with_limits(judge: &'a Judge, program: &'a Program, limits: Limits) -> Self {
        let pool = Pool::cold(&judge.workspace, program, limits);
        Self { judge, program, limits, pool, warm: None }
    }

    /// A runner that keeps the program's runtime alive between boards, where it can. Only the
    /// methods that give an [`Outcome`] make use of that.
    pub fn warmed(&self) -> Self {
        let Self { judge, program, limits, .. } = *self;
        Self {
            warm: Warm::new(judge, program, limits),
            ..Self::with_limits(judge, program, limits)
        }
    }

    /// As [`Self::warmed`], for timing: its runtime is never started afresh, since each start loses
    /// a part of a tick of CPU time.
    pub fn warmed_for_good(&self) -> Self {
        let mut warmed = self.warmed();
        warmed.warm = warmed.warm.map(Warm::for_good);
        warmed
    }

    pub fn is_warm(&self) -> bool {
        self.warm.as_ref().is_some_and(|warm| warm.is_trusted() && warm.failure().is_none())
    }

    /// Why a warmed runner could not keep its runtime warm, if it could not.
    pub fn why_cold(&self) -> Option<&'static str> {
        self.warm.as_ref()?.failure()
    }

    /// Runs boards `0..count` in parallel until one `is_last`. That is asked of every outcome, once.
    pub fn run_until(
        &self,
        count: usize,
        board: impl Fn(usize) -> Board + Sync,
        is_last: impl Fn(&Outcome) -> bool + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        self.run_each(count, board, Outcome::passed, is_last)
    }

    /// Boards are started in order and always finished, so the outcomes have no gaps.
    fn run_each(
        &self,
        count: usize,
        board: impl Fn(usize) -> Board + Sync,
        is_believed: fn(&Outcome) -> bool,
        is_last: impl Fn(&Outcome) -> bool + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        let is_stopped = AtomicBool::new(false);
        let run = |index: usize| {
            let outcome = self.run_believing(board(index), is_believed);
            if outcome.as_ref().map_or(true, &is_last) {
                is_stopped.store(true, Relaxed);
            }
            (index, outcome)
        };
        let started = (0..count).take_while(|_| !is_stopped.load(Relaxed));
        let mut outcomes: Vec<_> = started.par_bridge().map(run).collect();
        outcomes.sort_by_key(|(index, _)| *index);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    /// Runs boards until they are done, or three have timed out, or ten have run out of memory.
    /// A warmed runner does not repeat these wrong answers cold: they are evidence, not verdicts.
    pub fn run_all(
        &self,
        boards: &[Board],
        progress: impl Fn() + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        const MOST_POINTS: usize = 30;
        // An overflow of a deep stack is `RE`, but costs as much as going over a limit.
        let points = |outcome: &Outcome| match outcome.verdict {
            Verdict::TimeLimit => MOST_POINTS / 3,
            Verdict::MemoryLimit => MOST_POINTS / 10,
            _ if outcome.cpu > self.limits.cpu => MOST_POINTS / 3,
            _ if outcome.memory_kb > self.limits.memory_mb * 1024 => MOST_POINTS / 10,
            _ => 0,
        };
        let spent = AtomicUsize::new(0);
        let is_last = |outcome: &Outcome| {
            progress();
            spent.fetch_add(points(outcome), Relaxed) + points(outcome) >= MOST_POINTS
        };
        let mut outcomes =
            self.run_each(boards.len(), |index| boards[index], Outcome::ended_normally, is_last)?;
        // Other threads got further. Dropping their work makes the result repeatable.
        let mut spent = 0;
        outcomes.retain(|outcome| {
            spent += points(outcome);
            spent - points(outcome) < MOST_POINTS
        });
        Ok(outcomes)
    }

    /// A failure always comes from a cold run.
    pub fn run(&self, board: Board) -> Result<Outcome, JudgeError> {
        self.run_believing(board, Outcome::passed)
    }

    /// Runs it warm if it can, and then cold unless that outcome is one to believe.
    fn run_believing(
        &self,
        board: Board,
        is_believed: fn(&Outcome) -> bool,
    ) -> Result<Outcome, JudgeError> {
        let tried = self.warm.as_ref().and_then(|warm| Some((warm, warm.run(&self.input(board))?)));
        let Some((warm, run)) = tried else {
            return self.run_cold(board);
        };
        let outcome = self.outcome(board, &run);
        if is_believed(&outcome) && warm.is_trusted() {
            return Ok(outcome);
        }
        let cold = self.run_cold(board)?;
        warm.compare(&outcome, &cold, self.limits);
        Ok(cold)
    }

    fn run_cold(&self, board: Board) -> Result<Outcome, JudgeError> {
        let request = self.program.request(&self.input(board), None);
        let mut run = self.pool.run(&request)?;
        // Neighbours can push a program just over its time or, on a system that does not show
        // it, keep it from the processor. Short of memory, the kernel kills whom it likes.
        const KILLED: Ending = Ending::Signalled(9);
        let is_doubtful = match run.ending {
            Ending::Stopped(Breach::Clock) | KILLED => true,
            Ending::Stopped(_) => false,
            _ => run.cpu > self.limits.cpu,
        };
        if is_doubtful {
            run = self.pool.run_alone(&request)?;
        }
        let outcome = self.outcome(board, &run);
        if !outcome.passed() {
            self.rule_out_the_machine(&run)?;
        }
        match outcome.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => self.or_stack_overflow(outcome),
            _ => Ok(outcome),
        }
    }

    fn outcome(&self, board: Board, run: &Observation) -> Outcome {
        let outcome = Outcome::new(self.program, board, run, self.limits);
        if outcome.verdict == Verdict::Local && self.judge.settings.allows_local_io {
            return Outcome { verdict: Verdict::Accepted, message: String::new(), ..outcome };
        }
        outcome
    }

    /// Runs it once and judges nothing. `keep` names a file to bring back from its scratch folder,
    /// however the run ends.
    pub fn observe(&self, board: Board, keep: Option<&str>) -> Result<Observation, JudgeError> {
        self.feed(&self.input(board), keep)
    }

    /// As [`Self::observe`], with exactly this input.
    pub fn feed(&self, input: &str, keep: Option<&str>) -> Result<Observation, JudgeError> {
        self.pool.run(&self.program.request(input, keep))
    }

    fn input(&self, board: Board) -> String {
        let count = if self.program.local_io.is_counted { "1\n" } else { "" };
        format!("{count}{}", judge_input(&board))
    }

    /// Fails if this failed run may be the machine's doing.
    fn rule_out_the_machine(&self, run: &Observation) -> Result<(), JudgeError> {
        // Java complains on standard output, before the program has printed anything.
        let output = &run.output[..run.output.floor_char_boundary(2000)];
        let said = format!("{}\n{output}\n{}", run.ending, run.errors);
        let disk_bytes = self.limits.disk_mb * MEGABYTE;
        if let Some(shortage) = Shortage::reported(&said, self.judge.folder(), disk_bytes) {
            return Err(shortage.into());
        }
        match self.program.language() {
            Some(language) if run.ending != Ending::Exited(0) => self.judge.control(language),
            _ => Ok(()),
        }
    }

    /// Some runtimes take longer than the time limit to fill the judge's deep stack and report it.
    /// On a shallow one, an endless recursion gets to say what and where it is.
    fn or_stack_overflow(&self, outcome: Outcome) -> Result<Outcome, JudgeError> {
        const SHALLOW_MB: u64 = 16;
        let is_slow = self.program.language().is_some_and(|known| known.recipe().overflows_slowly);
        if !is_slow || outcome.memory_kb < 4 * SHALLOW_MB * 1024 {
            return Ok(outcome);
        }
        let limits = Limits { stack_mb: SHALLOW_MB, ..self.limits };
        let shallow = Self::with_limits(self.judge, self.program, limits);
        let run = shallow.observe(outcome.board, None)?;
        if self.program.crash(&run).is_none_or(|crash| crash.cause != Cause::StackOverflow) {
            return Ok(outcome);
        }
        let mut overflow = shallow.outcome(outcome.board, &run);
        let remark =
            format!("\n(with a stack of {SHALLOW_MB} MB; with all of it, it {})", outcome.message);
        let heading_end = overflow.message.find('\n').unwrap_or(overflow.message.len());
        overflow.message.insert_str(heading_end, &remark);
        Ok(Outcome { cpu: outcome.cpu, memory_kb: outcome.memory_kb, ..overflow })
    }
}
