//! Puts together what the checks found on several boards: one finding for one bug.

use std::cmp::Reverse;

use super::trace::Moment;
use crate::diagnose::finding::{Part, Standing, Watched, WrongStep};
use crate::judge::Outcome;

/// What the checks found on one board.
#[derive(Default)]
pub(super) struct BoardChecks {
    /// Each check that held, and whether it came after some branch had ended.
    pub passes: Vec<(Part, bool)>,
    pub failures: Vec<Failure>,
}

pub(super) struct Failure {
    pub step: WrongStep,
    pub moment: Moment,
    /// Some branch had ended by then, so a board that was not put back may be its cause.
    pub is_later: bool,
    pub evidence: Evidence,
}

impl Failure {
    pub fn part(&self) -> Part {
        self.step.symptom.part()
    }
}

/// How far a failure shows that its part is wrong. The strongest is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Direct,
    /// A round went wrong, and something was not put back before it. A wrong move may explain both.
    Inferred,
    /// A bite is left out that could not have raised the score. A right program may prune it.
    Harmless,
}

/// `wrong` are the runs that gave no right answer. Of those that show as much, the first is shown.
pub(super) fn tally(checked: &[BoardChecks], wrong: Vec<Outcome>) -> Watched {
    let all = Vec::from_iter(checked.iter().flat_map(|checked| &checked.failures));
    let is_score_wrong = all.iter().any(|it| it.part() == Part::Score);
    let mut failures = all.clone();
    failures.retain(|it| match it.evidence {
        Evidence::Direct => true,
        Evidence::Inferred => !all.iter().any(|it| it.part() == Part::Move && !it.is_later),
        Evidence::Harmless => !is_score_wrong && wrong.iter().any(|run| run.board == it.step.board),
    });
    let is_spoilt = failures.iter().any(|it| it.part() == Part::Restore);
    let counts = |part, is_later| part == Part::Restore || !(is_spoilt && is_later);
    failures.retain(|it| counts(it.part(), it.is_later));
    if failures.iter().any(|it| it.part() != Part::Score) {
        failures.retain(|it| it.part() != Part::Score);
    }
    failures.sort_by_key(|it| (it.evidence, it.is_later, it.moment));
    let first = |part, run: Option<&Outcome>| {
        let is_there = |it: &Failure| run.is_none_or(|run| run.board == it.step.board);
        failures.iter().copied().find(|it| it.part() == part && is_there(it))
    };
    let is_any_wrong = !wrong.is_empty();
    let failure = wrong.into_iter().min_by_key(|run| {
        let firsts = Part::ALL.into_iter().filter_map(|part| first(part, Some(run)));
        let unclear = firsts.clone().filter(|it| it.evidence != Evidence::Direct || it.is_later);
        (Reverse(firsts.count()), unclear.count())
    });
    let firsts = Part::ALL.map(|part| first(part, failure.as_ref()).or(first(part, None)));
    let parts = Part::ALL.map(|part| {
        let passes = checked.iter().flat_map(|checked| &checked.passes);
        let count = passes.filter(|it| it.0 == part && counts(part, it.1)).count();
        // A failure that was set aside is no evidence that its part is right, either.
        let is_in_doubt = all.iter().any(|it| it.part() == part && counts(part, it.is_later));
        match first(part, None) {
            Some(_) => Standing::Wrong,
            None if count == 0 || is_in_doubt => Standing::Unchecked,
            None if part == Part::Score && is_any_wrong => Standing::Unchecked,
            None => Standing::Right(count),
        }
    });
    let mut firsts = Vec::from_iter(firsts.into_iter().flatten());
    firsts.sort_by_key(|it| {
        (failure.as_ref().is_none_or(|run| run.board != it.step.board), it.moment)
    });
    let steps = Vec::from_iter(firsts.into_iter().map(|it| it.step.clone()));
    let parts = Some(parts).filter(|parts| *parts != [Standing::Unchecked; 4]);
    Watched { parts, failure: failure.filter(|_| !steps.is_empty()), steps, ..Watched::default() }
}
