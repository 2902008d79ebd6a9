//! Runs one program on many boards, with a warden for each busy thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::crash::Cause;
use super::folder::Folder;
use super::outcome::describe;
use super::program::DISK_BYTES;
use super::protocol::{Breach, Ending, Observation, Request};
use super::warden_client::{WardenClient, lock};
use super::warm::Warm;
use super::workshop::without_folder;
use super::{Judge, JudgeError, Limits, Outcome, Program, Shortage, Verdict};
use crate::board::Board;
use crate::format::judge_input;

pub(crate) struct Runner<'a> {
    pub judge: &'a Judge,
    pub program: &'a Program,
    pub limits: Limits,
    /// Each warden, which is dismissed first, and its scratch folder.
    idle: Mutex<Vec<(WardenClient, Folder)>>,
    warm: Option<Warm<'a>>,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge, program: &'a Program) -> Self {
        Self::with_limits(judge, program, judge.limits(program.language()))
    }

    pub fn with_limits(judge: &'a Judge, program: &'a Program, limits: Limits) -> Self {
        Self { judge, program, limits, idle: Mutex::default(), warm: None }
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

    /// Runs boards `0..count` in parallel until `seen` breaks. Boards are started in order and
    /// always finished, so the outcomes have no gaps, whatever the number of threads.
    pub fn run_until(
        &self,
        count: usize,
        board: impl Fn(usize) -> Board + Sync,
        seen: impl Fn(&Outcome) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        Self::in_order(count, |index| self.run(board(index)), seen)
    }

    fn in_order(
        count: usize,
        run: impl Fn(usize) -> Result<Outcome, JudgeError> + Sync,
        seen: impl Fn(&Outcome) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let claim = || (!stopped.load(Relaxed)).then(|| next.fetch_add(1, Relaxed));
        let run = |index: usize| {
            let outcome = run(index);
            if !outcome.as_ref().is_ok_and(|outcome| seen(outcome).is_continue()) {
                stopped.store(true, Relaxed);
            }
            (index, outcome)
        };
        let mut outcomes: Vec<(usize, Result<Outcome, JudgeError>)> = (0
            ..rayon::current_num_threads())
            .into_par_iter()
            .flat_map_iter(|_| {
                std::iter::from_fn(claim).take_while(|&index| index < count).map(run)
            })
            .collect();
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
        const PATIENCE: usize = 30;
        let cost = |outcome: &Outcome| match outcome.verdict {
            Verdict::TimeLimit => PATIENCE / 3,
            Verdict::MemoryLimit => PATIENCE / 10,
            // An overflow of a deep stack takes as long as a timeout.
            _ if outcome.cpu > self.limits.cpu => PATIENCE / 3,
            _ if outcome.memory_kb > self.limits.memory_mb * 1024 => PATIENCE / 10,
            _ => 0,
        };
        let spent = AtomicUsize::new(0);
        let seen = |outcome: &Outcome| {
            progress();
            let is_last = spent.fetch_add(cost(outcome), Relaxed) + cost(outcome) >= PATIENCE;
            if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let run = |index: usize| self.run_believing(boards[index], Outcome::ended_normally);
        let mut outcomes = Self::in_order(boards.len(), run, seen)?;
        // Other threads got further. Dropping their work makes the result repeatable.
        let mut spent = 0;
        outcomes.retain(|outcome| {
            let was_patient = spent < PATIENCE;
            spent += cost(outcome);
            was_patient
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
        let outcome = Outcome::judge(self.program, board, &run, self.limits);
        if is_believed(&outcome) && warm.trust().is_earned() {
            return Ok(outcome);
        }
        let cold = self.run_cold(board)?;
        warm.trust().compare(&outcome, &cold, self.limits);
        Ok(cold)
    }

    fn run_cold(&self, board: Board) -> Result<Outcome, JudgeError> {
        let mut run = self.observe(board, None)?;
        // Neighbours can push a program just over its time or, on a system that does not show
        // it, keep it from the processor. Short of memory, the kernel kills whom it likes.
        const KILLED: Ending = Ending::Signalled(9);
        let is_doubtful = match run.ending {
            Ending::Stopped(Breach::Clock) | KILLED => true,
            Ending::Stopped(_) => false,
            _ => run.cpu > self.limits.cpu,
        };
        if is_doubtful {
            let _alone = self.judge.machine.write().unwrap_or_else(PoisonError::into_inner);
            run = self.start(&self.program.request(&self.input(board), None))?;
        }
        let outcome = Outcome::judge(self.program, board, &run, self.limits);
        if !outcome.passed() {
            self.rule_out_the_machine(&run)?;
        }
        match outcome.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => self.or_stack_overflow(outcome),
            _ => Ok(outcome),
        }
    }

    /// Runs it once and judges nothing. `keep` names a file to bring back from its scratch folder,
    /// however the run ends.
    pub fn observe(&self, board: Board, keep: Option<&str>) -> Result<Observation, JudgeError> {
        self.feed(&self.input(board), keep)
    }

    /// As [`Self::observe`], with exactly this input.
    pub fn feed(&self, input: &str, keep: Option<&str>) -> Result<Observation, JudgeError> {
        let _shared = self.judge.machine.read().unwrap_or_else(PoisonError::into_inner);
        self.start(&self.program.request(input, keep))
    }

    /// The error that it dies of on this board, if its runtime says on which of the author's lines.
    pub fn located_error(&self, board: Board) -> Result<Option<String>, JudgeError> {
        let run = self.observe(board, None)?;
        let crash = self.program.crash(run.ending, &String::from_utf8_lossy(&run.errors));
        Ok(crash.filter(|crash| crash.line.is_some()).map(|crash| describe(self.program, &crash)))
    }

    fn input(&self, board: Board) -> String {
        let count = if self.program.habits.counted { "1\n" } else { "" };
        format!("{count}{}", judge_input(&board))
    }

    fn start(&self, request: &Request) -> Result<Observation, JudgeError> {
        let idle = lock(&self.idle).pop();
        let mut warden = match idle {
            Some(warden) => warden,
            None => {
                let scratch = self.judge.new_folder()?;
                let orders = self.program.orders(self.judge, self.limits, scratch.path());
                (WardenClient::start(&orders)?, scratch)
            }
        };
        let mut run = warden.0.run(request)?;
        if let Some(workshop) = self.program.workshop().filter(|_| !run.errors.is_empty()) {
            let errors = without_folder(&String::from_utf8_lossy(&run.errors), warden.1.path());
            run.errors = without_folder(&errors, workshop.folder.path()).into_bytes();
        }
        lock(&self.idle).push(warden);
        Ok(run)
    }

    /// Fails if this failed run may be the machine's doing.
    fn rule_out_the_machine(&self, run: &Observation) -> Result<(), JudgeError> {
        // Java complains on standard output, before the program has printed anything.
        let output = String::from_utf8_lossy(&run.output[..run.output.len().min(2000)]);
        let said = format!("{}\n{output}\n{}", run.ending, String::from_utf8_lossy(&run.errors));
        if let Some(shortage) = Shortage::reported(&said, self.judge.folder(), DISK_BYTES) {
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
        let is_slow =
            self.program.language().is_some_and(|known| known.recipe().overflows_slowly());
        if !is_slow || outcome.memory_kb < 4 * SHALLOW_MB * 1024 {
            return Ok(outcome);
        }
        let limits = Limits { stack_mb: SHALLOW_MB, ..self.limits };
        let run =
            Self::with_limits(self.judge, self.program, limits).observe(outcome.board, None)?;
        let crash = self.program.crash(run.ending, &String::from_utf8_lossy(&run.errors));
        if crash.is_none_or(|crash| crash.cause != Cause::StackOverflow) {
            return Ok(outcome);
        }
        let mut overflow = Outcome::judge(self.program, outcome.board, &run, limits);
        let remark =
            format!("\n(with a stack of {SHALLOW_MB} MB; with all of it, it {})", outcome.message);
        overflow
            .message
            .insert_str(overflow.message.find('\n').unwrap_or(overflow.message.len()), &remark);
        Ok(Outcome { cpu: outcome.cpu, memory_kb: outcome.memory_kb, ..overflow })
    }
}
