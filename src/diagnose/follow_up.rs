//! Follow-up runs that turn a program's outcomes into hints and a diagnosis.

use std::sync::LazyLock;

use super::finding::{Part, Standing, Watched};
use super::output::{WrongOutput, late_failure_hint, stall_hint};
use super::watch::OtherBoards;
use crate::board::Board;
use crate::generate::{Stream, Tree};
use crate::judge::{JudgeError, Outcome, Runner};
use crate::mistakes::{Diagnosis, Explanation, Mistake, Reply, diagnose};
use crate::solver::{Solver, Split};

/// Boards for confirming a diagnosis: some of each kind first, then many long hunts, on which the
/// rarest mistakes can be seen under any other wrong rule.
static FRESH: LazyLock<Vec<Board>> = LazyLock::new(|| {
    const SEED: u64 = 19236;
    let uniform = Stream::Uniform.boards(SEED, 0..200_000);
    // Made without the pool: a thread that stole other work here could come back for this value.
    let solver = Solver::new().split(Split::Boards);
    let answers = uniform.chunks(4096).flat_map(|chunk| solver.solve_all(chunk));
    let long = uniform.iter().zip(answers).filter(|(_, answer)| answer.get() >= 60);
    let both = Stream::Hard.boards(SEED, 0..200).into_iter().zip(uniform.iter().rev());
    both.flat_map(|(hard, &uniform)| [hard, uniform]).chain(long.map(|(&board, _)| board)).collect()
});

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    pub hints: Vec<String>,
    pub diagnosis: Option<Diagnosis>,
    pub watched: Watched,
}

/// The parts in which a known mistake can show. Most break only the rule for moving the fish.
fn parts_of(mistake: &Mistake) -> &'static [Part] {
    match mistake.id {
        "no-undo" | "swim-not-undone" | "prey-not-restored" => &[Part::Restore],
        "stops-at-empty" | "ends-if-next-empty" | "greedy" | "two-steps" => &[Part::Bite],
        "direction-off-by-one" | "eaten-fish-moves" | "stale-position" => &[Part::Move, Part::Bite],
        "score-only-at-wall"
        | "score-only-facing-wall"
        | "full-hunt-unscored"
        | "one-bite-unscored"
        | "first-fish-omitted"
        | "first-fish-twice" => &[Part::Score],
        _ => &[Part::Move],
    }
}

/// A diagnosis has reproduced every answer, so nothing is said that contradicts its mistakes.
fn defer(Watched { parts, steps, .. }: &mut Watched, mistakes: &[&Mistake]) {
    let may_be_wrong = |part| mistakes.iter().any(|mistake| parts_of(mistake).contains(&part));
    steps.retain(|step| may_be_wrong(step.symptom.part()));
    for (part, standing) in parts.iter_mut().flat_map(|it| Part::ALL.into_iter().zip(it)) {
        let is_contradicted = match standing {
            Standing::Wrong => !may_be_wrong(part),
            _ => mistakes.iter().any(|mistake| parts_of(mistake) == [part]),
        };
        if is_contradicted {
            *standing = Standing::Unchecked;
        }
    }
}

impl Findings {
    /// Watches the program, on the simplest of these boards where it gives no right answer.
    pub fn watch(&mut self, runner: &Runner, outcomes: &[Outcome], others: OtherBoards) {
        const MOST_BOARDS: usize = 4;
        let size = |outcome: &Outcome| Tree::of(&outcome.board).complexity().bites;
        let mut failures = Vec::from_iter(outcomes.iter().filter(|it| it.misses_the_answer()));
        let is_doubled = WrongOutput::among(outcomes).prints_it_twice();
        failures.retain(|it| !(is_doubled && it.ended_normally()));
        if failures.is_empty() {
            return;
        }
        failures.sort_by_cached_key(|outcome| size(outcome));
        failures.dedup_by_key(|outcome| size(outcome));
        failures.truncate(MOST_BOARDS);
        self.watched = runner.watch(&failures, others);
        if self.watched.steps.is_empty() {
            runner.read_output(&failures, &mut self.watched);
        }
        self.hints.extend(self.watched.hint.take());
        if let Some(diagnosis) = &self.diagnosis {
            defer(&mut self.watched, &diagnosis.names());
        }
        // No advice on watching bears on a program that ignores its input.
        if outcomes.iter().all(|it| it.got == outcomes[0].got) && stall_hint(outcomes).is_some() {
            self.watched.not_watched = None;
        }
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.diagnosis.iter().flat_map(Diagnosis::names).map(|mistake| mistake.id).collect()
    }

    /// The hunt on a board, with the program's own beside it if that is known.
    pub fn explain(&self, board: Board) -> Explanation {
        match &self.diagnosis {
            Some(diagnosis) => Explanation::of_rules(board, &diagnosis.rules, diagnosis.names()),
            None => Explanation::of_best_hunt(board),
        }
    }
}

impl Runner<'_> {
    /// Looks into `outcomes`. `earlier` are further answers that a diagnosis must reproduce.
    pub fn diagnose_outcomes(
        &self,
        outcomes: &[Outcome],
        mut earlier: Vec<Reply>,
    ) -> Result<Findings, JudgeError> {
        let wrong = WrongOutput::among(outcomes);
        let mut hints = Vec::from_iter(wrong.hint());
        hints.extend(missing_file_hint(outcomes));
        hints.extend(late_failure_hint(outcomes));
        if let Some(why) = self.why_cold().filter(|_| outcomes.iter().all(Outcome::passed)) {
            hints.push(format!("Its runtime could not be kept warm, so boards ran slowly: {why}."));
        }
        let runs = earlier.len() + outcomes.len();
        earlier.extend(outcomes.iter().filter_map(Outcome::reply));
        // The few boards that a crashing program survives are the simplest, and fit many mistakes.
        let mostly_answers = earlier.len() * 2 > runs;
        if !(mostly_answers && wrong.has_wrong_number()) {
            return Ok(Findings { hints, ..Findings::default() });
        }
        hints.extend(stall_hint(outcomes));
        let ask = |boards: &[Board]| {
            let outcomes = self.run_all(boards, || ())?;
            Ok::<_, JudgeError>(outcomes.iter().filter_map(Outcome::reply).collect())
        };
        Ok(Findings { hints, diagnosis: diagnose(earlier, &FRESH, ask)?, ..Findings::default() })
    }
}

/// For a file in which the board could not be offered.
fn missing_file_hint(outcomes: &[Outcome]) -> Option<String> {
    let file = outcomes.iter().find_map(|outcome| outcome.missing_file.as_ref())?;
    Some(format!("It opens {file}, which does not exist on a judge: read standard input."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_mistake_silences_what_contradicts_it() {
        use Standing::{Right, Unchecked, Wrong};
        let mistake = Mistake::ALL.iter().find(|it| it.id == "stops-at-empty").unwrap();
        let parts = Some([Right(3), Right(9), Right(5), Wrong]);
        let mut watched = Watched { parts, ..Watched::default() };
        defer(&mut watched, &[mistake]);
        assert_eq!(watched.parts, Some([Right(3), Right(9), Unchecked, Unchecked]));
    }
}
