//! Follow-up runs that turn a program's outcomes into hints and a diagnosis.

use std::sync::LazyLock;

use super::output::{WrongOutput, stall_hint};
use super::{WrongStep, watch};
use crate::board::Board;
use crate::generate::{Stream, Tree};
use crate::judge::{JudgeError, Outcome, Runner, Verdict};
use crate::mistakes::{Diagnosis, Explanation, Reply, diagnose};
use crate::solver::{Solver, Split};

/// Failing boards on which a program is watched, if the simpler ones show nothing.
const MOST_WATCHED: usize = 4;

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
pub(crate) enum Finding {
    /// It printed no wrong number, or too few numbers to go by.
    #[default]
    NothingToExplain,
    NoKnownMistake,
    Diagnosed(Diagnosis),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    pub hints: Vec<String>,
    pub finding: Finding,
    pub first_wrong_step: Option<WrongStep>,
}

impl Findings {
    /// Watches the program on the simplest boards that it failed. If that shows nothing and no
    /// mistake has been named, the wrong number is all there is to go by.
    pub fn look_closer(&mut self, runner: &Runner, outcomes: &[Outcome]) {
        let is_wrong = |outcome: &&Outcome| {
            !outcome.passed()
                && outcome.reply().is_none_or(|reply| !outcome.expected.is(reply.answer))
        };
        let size = |outcome: &Outcome| Tree::of(&outcome.board).complexity().0;
        let mut wrong: Vec<Outcome> = outcomes.iter().filter(is_wrong).cloned().collect();
        wrong.sort_by_cached_key(size);
        wrong.dedup_by_key(|outcome| size(outcome));
        // On a board of one bite no move matters, so a program that fails there is tried on more.
        if let [only] = &wrong[..]
            && size(only) == 1
            && only.verdict != Verdict::TimeLimit
        {
            let small =
                FRESH.iter().filter(|board| (3..=6).contains(&Tree::of(board).complexity().0));
            let more =
                runner.run_all(&Vec::from_iter(small.take(MOST_WATCHED - 1).copied()), || ());
            wrong.extend(more.iter().flatten().filter(is_wrong).cloned());
        }
        if wrong.is_empty() {
            return;
        }
        self.first_wrong_step = runner.watch(wrong.iter().take(MOST_WATCHED)).step().cloned();
        if self.first_wrong_step.is_none() && self.diagnosis().is_none() {
            let first = outcomes.iter().find(|outcome| !outcome.passed());
            self.hints.extend(first.and_then(watch::clue));
        }
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match &self.finding {
            Finding::Diagnosed(diagnosis) => Some(diagnosis),
            _ => None,
        }
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.diagnosis().into_iter().flat_map(Diagnosis::names).map(|mistake| mistake.id).collect()
    }

    /// The hunt on a board, with the program's own beside it if that is known.
    pub fn explain(&self, board: Board) -> Explanation {
        match self.diagnosis() {
            Some(diagnosis) => Explanation::of_rules(board, &diagnosis.rules, diagnosis.names()),
            None => Explanation::of_best_hunt(board),
        }
    }
}

impl Runner<'_> {
    /// Looks into `outcomes`. `earlier` are further answers that a diagnosis must reproduce.
    pub fn inquire(
        &self,
        outcomes: &[Outcome],
        mut earlier: Vec<Reply>,
    ) -> Result<Findings, JudgeError> {
        let wrong = WrongOutput::among(outcomes);
        let mut hints = Vec::from_iter(wrong.hint());
        hints.extend(missing_file_hint(outcomes));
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
        let finding =
            diagnose(earlier, &FRESH, ask)?.map_or(Finding::NoKnownMistake, Finding::Diagnosed);
        Ok(Findings { hints, finding, first_wrong_step: None })
    }
}

/// For a file in which the board could not be offered.
fn missing_file_hint(outcomes: &[Outcome]) -> Option<String> {
    let file = outcomes.iter().find_map(|outcome| outcome.missing_file.as_ref())?;
    Some(format!("It opens {file}, which does not exist on a judge: read standard input."))
}
