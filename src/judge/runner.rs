//! Runs one program on many boards, with a warden for each busy thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::link::{Link, lock};
use super::protocol::{Breach, Ending, Request, Run};
use super::{Judge, JudgeError, Outcome, Program, Verdict};
use crate::board::Board;
use crate::format::judge_input;
use crate::solver::solve;

pub(crate) struct Runner<'a> {
    judge: &'a Judge,
    pub program: &'a Program,
    idle: Mutex<Vec<Link>>,
    /// It has run out of wall time even with the machine to itself.
    sleeps: AtomicBool,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge, program: &'a Program) -> Self {
        Self { judge, program, idle: Mutex::default(), sleeps: AtomicBool::new(false) }
    }

    /// Runs boards `0..count` in parallel until `seen` breaks. Boards are started in order and
    /// always finished, so the outcomes have no gaps, whatever the number of threads.
    pub fn run_until(
        &self,
        count: usize,
        board: impl Fn(usize) -> Board + Sync,
        seen: impl Fn(&Outcome) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let claim = || (!stopped.load(Relaxed)).then(|| next.fetch_add(1, Relaxed));
        let run = |index: usize| {
            let outcome = self.run(board(index), true);
            if !outcome.as_ref().is_ok_and(|outcome| seen(outcome).is_continue()) {
                stopped.store(true, Relaxed);
            }
            (index, outcome)
        };
        let mut outcomes: Vec<(usize, Result<Outcome, JudgeError>)> = (0
            ..rayon::current_num_threads())
            .into_par_iter()
            .flat_map_iter(|_| std::iter::from_fn(claim).take_while(|&it| it < count).map(run))
            .collect();
        outcomes.sort_by_key(|(index, _)| *index);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    /// Runs boards until they are done, or three have timed out, or ten have run out of memory.
    pub fn run_all(
        &self,
        boards: &[Board],
        progress: impl Fn() + Sync,
    ) -> Result<Vec<Outcome>, JudgeError> {
        const PATIENCE: usize = 30;
        let cost = |outcome: &Outcome| match outcome.verdict {
            Verdict::TimeLimit => PATIENCE / 3,
            Verdict::MemoryLimit => PATIENCE / 10,
            _ => 0,
        };
        let spent = AtomicUsize::new(0);
        let seen = |outcome: &Outcome| {
            progress();
            let is_last = spent.fetch_add(cost(outcome), Relaxed) + cost(outcome) >= PATIENCE;
            if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut outcomes = self.run_until(boards.len(), |index| boards[index], seen)?;
        // Other threads got further. Dropping their work makes the result repeatable.
        let mut spent = 0;
        outcomes.retain(|outcome| {
            let was_patient = spent < PATIENCE;
            spent += cost(outcome);
            was_patient
        });
        Ok(outcomes)
    }

    pub fn run(&self, board: Board, offer_file: bool) -> Result<Outcome, JudgeError> {
        let request = Request { input: judge_input(&board), offer_file };
        let (machine, limits) = (&self.judge.machine, self.judge.limits);
        let shared = machine.read().unwrap_or_else(PoisonError::into_inner);
        let mut run = self.start(&request)?;
        drop(shared);
        // Neighbours can push a program just over its time, or keep it from the processor.
        let borderline = match run.ending {
            Ending::Stopped(Breach::Wall) => {
                run.cpu * 10 > limits.cpu || !self.sleeps.load(Relaxed)
            }
            Ending::Stopped(_) => false,
            _ => run.cpu > limits.cpu,
        };
        if borderline {
            let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
            run = self.start(&request)?;
            self.sleeps.fetch_or(run.ending == Ending::Stopped(Breach::Wall), Relaxed);
        }
        Ok(Outcome::judge(board, solve(&board), run, limits))
    }

    fn start(&self, request: &Request) -> Result<Run, JudgeError> {
        let idle = lock(&self.idle).pop();
        let mut link = match idle {
            Some(link) => link,
            None => Link::start(&self.program.orders(self.judge)?)?,
        };
        let run = link.run(request)?;
        if run.ending != Ending::Lost {
            lock(&self.idle).push(link);
        }
        Ok(run)
    }
}
