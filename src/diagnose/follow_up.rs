//! Follow-up runs that turn a program's outcomes into hints and a diagnosis.

use std::sync::LazyLock;

use super::WrongStep;
use super::output::{WrongOutput, late_failure_hint, stall_hint};
use super::watch::OtherBoards;
use crate::board::Board;
use crate::generate::Stream;
use crate::judge::{JudgeError, Outcome, Runner};
use crate::mistakes::{Diagnosis, Explanation, Reply, diagnose};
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
pub(crate) enum MistakeMatch {
    /// It printed no wrong number, or too few numbers to go by.
    #[default]
    NothingToExplain,
    NoKnownMistake,
    Diagnosed(Diagnosis),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    pub hints: Vec<String>,
    pub mistake_match: MistakeMatch,
    pub first_wrong_step: Option<WrongStep>,
    /// Why a program that failed has no such step, and what to try next.
    pub not_watched: Option<String>,
}

impl Findings {
    /// Watches the program, if any of these runs gave no right answer.
    pub fn find_wrong_step(&mut self, runner: &Runner, outcomes: &[Outcome]) {
        // Lines of a search that found the answer are the wrong place to look.
        if outcomes.iter().all(|outcome| outcome.passed() || outcome.is_wrong_only_in_form()) {
            return;
        }
        let watched = runner.watch(outcomes, OtherBoards::Allowed);
        self.first_wrong_step = watched.step;
        self.not_watched = watched.not_watched;
        self.hints.extend(watched.hint);
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match &self.mistake_match {
            MistakeMatch::Diagnosed(diagnosis) => Some(diagnosis),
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
        let mistake_match = diagnose(earlier, &FRESH, ask)?
            .map_or(MistakeMatch::NoKnownMistake, MistakeMatch::Diagnosed);
        Ok(Findings { hints, mistake_match, ..Findings::default() })
    }
}

/// For a file in which the board could not be offered.
fn missing_file_hint(outcomes: &[Outcome]) -> Option<String> {
    let file = outcomes.iter().find_map(|outcome| outcome.missing_file.as_ref())?;
    Some(format!("It opens {file}, which does not exist on a judge: read standard input."))
}
