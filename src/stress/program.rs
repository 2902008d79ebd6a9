//! A program against the solver: the first failure, made simple and explained.

use std::time::Instant;

use super::{Failures, Plan, Progress, Stressed, shrink};
use crate::diagnose::{Examined, OtherBoards, RunsToRepeat, Slowest, examine};
use crate::generate::Stream;
use crate::judge::{Judge, JudgeError, Outcome, Runner, Submission, Verdict};
use crate::mistakes::Reply;

const USUAL_BOARDS: u64 = 1000;

/// Boards whose outcomes are in memory at once.
const BLOCK_BOARDS: u64 = 4096;

/// Right answers kept for the diagnosis. Later ones would add only memory.
const MOST_REPLIES: usize = 100_000;

/// Runs on the current pool.
pub(crate) fn stress_program(
    judge: &Judge,
    submission: &Submission,
    plan: Plan,
    progress: &impl Progress,
    failures: &impl Failures,
) -> Result<Stressed, JudgeError> {
    let mut stressed = Stressed { seed: plan.seed, ..Stressed::default() };
    let Examined { tested, hints } = examine(judge, submission, |runner| {
        stressed.asides = runner.program.formalities().into();
        let runner = if plan.cold { runner } else { &runner.warmed() };
        search(runner, plan, progress, failures, &mut stressed).map(|to_repeat| ((), to_repeat))
    })?;
    stressed.compile_error = tested.err();
    stressed.findings.hints.extend(hints);
    Ok(stressed)
}

fn search(
    runner: &Runner,
    plan: Plan,
    progress: &impl Progress,
    failures: &impl Failures,
    stressed: &mut Stressed,
) -> Result<RunsToRepeat, JudgeError> {
    let stream = plan.stream.unwrap_or(Stream::Hard);
    let most = plan.most(USUAL_BOARDS);
    plan.start_progress(progress, most);
    let start = Instant::now();
    let in_time = || plan.duration.is_none_or(|duration| start.elapsed() < duration);
    let is_last = |outcome: &Outcome| {
        progress.advance(1);
        !outcome.passed() || !in_time()
    };
    let mut replies: Vec<Reply> = Vec::new();
    let mut slow_runs: Vec<Outcome> = Vec::new();
    loop {
        let first = plan.skip + stressed.tried;
        let board = |offset: usize| stream.board(plan.seed, first + offset as u64);
        let mut outcomes =
            runner.run_until(BLOCK_BOARDS.min(most - stressed.tried) as usize, board, is_last)?;
        let failure = outcomes.iter().position(|outcome| !outcome.passed());
        outcomes.truncate(failure.map_or(usize::MAX, |at| at + 1));
        stressed.tried += outcomes.len() as u64;
        if let Some(local) = outcomes.iter().find(|outcome| outcome.verdict == Verdict::Local) {
            stressed.local_io = Some(local.message.clone());
        }
        if let Some(at) = failure {
            failures.found(&outcomes[at], stressed.tried);
            if !outcomes[at].misses_the_answer() {
                // Debugging output must not hide a wrong search, so the other boards are tried too.
                let left = (most - stressed.tried).min(USUAL_BOARDS) as usize;
                let is_last = |outcome: &Outcome| outcome.misses_the_answer() || !in_time();
                let more = runner.run_until(left, |offset| board(at + 1 + offset), is_last)?;
                if let Some(wrong) = more.iter().position(Outcome::misses_the_answer) {
                    outcomes.extend(more.into_iter().take(wrong + 1));
                }
            }
            return explain(runner, outcomes, replies, failures, stressed);
        }
        slow_runs.extend(Slowest::candidates(&outcomes));
        slow_runs = Slowest::candidates(&slow_runs);
        if stressed.tried == most || !in_time() {
            stressed.findings = runner.diagnose_outcomes(&outcomes, Vec::new())?;
            stressed.slowest = Slowest::among(runner, &slow_runs)?;
            return Ok(RunsToRepeat::among(&outcomes));
        }
        replies
            .extend(outcomes.iter().filter_map(Outcome::reply).take(MOST_REPLIES - replies.len()));
    }
}

/// Shrinks and diagnoses the failure that ends `outcomes`.
fn explain(
    runner: &Runner,
    mut outcomes: Vec<Outcome>,
    earlier: Vec<Reply>,
    failures: &impl Failures,
    stressed: &mut Stressed,
) -> Result<RunsToRepeat, JudgeError> {
    let mut simplest = shrink::by_trial(runner, &mut outcomes)?;
    failures.diagnosing();
    stressed.findings = runner.diagnose_outcomes(&outcomes, earlier)?;
    if let Some(rules) = stressed.findings.diagnosis.as_ref().map(|diagnosis| diagnosis.rules)
        && let Some(board) = shrink::by_rules(&rules, &simplest.board)
        && let outcome = runner.run(board)?
        && let Some(reply) = outcome.reply()
    {
        if rules.answer(&board).map(i64::from) == Some(reply.answer) {
            simplest = outcome;
        } else {
            stressed.findings.diagnosis = None;
        }
    }
    outcomes.insert(0, simplest.clone());
    stressed.findings.watch(runner, &outcomes, OtherBoards::Allowed);
    let to_repeat = RunsToRepeat::among(std::slice::from_ref(&simplest));
    let run = stressed.findings.watched.failure.clone().unwrap_or(simplest);
    stressed.counterexample = Some(run);
    Ok(to_repeat)
}
