//! Follow-up runs that turn a program's outcomes into hints and a diagnosis.

use std::sync::LazyLock;

use crate::board::{Board, Cell};
use crate::generate::Stream;
use crate::judge::{INPUT_FILE, JudgeError, Outcome, Runner, Verdict};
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
pub(crate) enum Finding {
    /// It printed no wrong number.
    #[default]
    NothingToExplain,
    NoKnownMistake,
    Diagnosed(Diagnosis),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    pub hints: Vec<String>,
    pub finding: Finding,
}

impl Findings {
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match &self.finding {
            Finding::Diagnosed(diagnosis) => Some(diagnosis),
            _ => None,
        }
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.diagnosis().map_or(Vec::new(), |it| it.names().iter().map(|it| it.id).collect())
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
        let mut hints = self.file_hints(outcomes)?;
        let wrong: Vec<&Outcome> =
            outcomes.iter().filter(|it| it.verdict == Verdict::WrongAnswer).collect();
        let ends_right =
            |it: &&Outcome| it.reply().is_some_and(|reply| it.expected.is(reply.answer));
        let holds_right = |it: &&Outcome| {
            it.got
                .split(|c: char| !c.is_ascii_digit())
                .any(|number| number == it.expected.to_string())
        };
        let only_noise = wrong.iter().all(holds_right);
        if wrong.iter().any(|it| only_noise || (it.got.contains(' ') && ends_right(it))) {
            hints.push(
                "It prints more than the right answer: remove any debugging output or label."
                    .into(),
            );
        }
        if only_noise || !wrong.iter().any(|it| it.reply().is_some() && !ends_right(it)) {
            return Ok(Findings { hints, finding: Finding::NothingToExplain });
        }
        hints.extend(stall_hint(outcomes));
        earlier.extend(outcomes.iter().filter_map(Outcome::reply));
        let ask = |boards: &[Board]| {
            let outcomes = self.run_all(boards, || ())?;
            Ok::<_, JudgeError>(outcomes.iter().filter_map(Outcome::reply).collect())
        };
        let finding =
            diagnose(earlier, &FRESH, ask)?.map_or(Finding::NoKnownMistake, Finding::Diagnosed);
        Ok(Findings { hints, finding })
    }

    /// Hints for a program that uses files where the judge has only standard input and output.
    fn file_hints(&self, outcomes: &[Outcome]) -> Result<Vec<String>, JudgeError> {
        let mut hints = Vec::new();
        let is_file = |literal: &&String| {
            [".txt", ".in", ".inp", ".dat"].iter().any(|it| literal.ends_with(it))
        };
        let files: Vec<&String> = self.program.literals.iter().filter(is_file).collect();
        let finished = outcomes.iter().filter(|it| {
            matches!(it.verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::RuntimeError)
        });
        let best = finished.max_by_key(|it| (it.passed(), it.expected));
        if let Some(with) = best.filter(|_| self.program.may_read_input_file) {
            let without = self.run(with.board, false)?;
            if (&without.message, &without.wrote) != (&with.message, &with.wrote) {
                hints.push(format!(
                    "It reads {INPUT_FILE}, which the real judge does not provide: read standard input."
                ));
            }
        }
        let Some(failure) = outcomes.iter().find(|outcome| !outcome.passed()) else {
            return Ok(hints);
        };
        if let Some(file) = failure
            .wrote
            .as_ref()
            .filter(|_| failure.got.is_empty() && failure.verdict == Verdict::WrongAnswer)
        {
            hints.push(format!("It writes to {file}: print the answer on standard output."));
        }
        let is_other = |file: &&String| {
            file.trim_start_matches("./") != INPUT_FILE && Some(*file) != failure.wrote.as_ref()
        };
        // One that reads the board and gets it wrong still gives different answers.
        let ignores_board = outcomes
            .iter()
            .all(|it| it.reply().is_none() || it.got == failure.got || it.got.len() > 3);
        let is_blamed = |file: &&String| ignores_board || failure.message.contains(file.as_str());
        if let Some(file) = files.into_iter().filter(is_other).find(is_blamed) {
            hints.push(format!(
                "It opens {file}, which does not exist on a judge: read standard input."
            ));
        }
        Ok(hints)
    }
}

/// A hint for a program whose search never runs. No wrong rule is to blame for that.
fn stall_hint(outcomes: &[Outcome]) -> Option<String> {
    let replies: Vec<Reply> = outcomes.iter().filter_map(Outcome::reply).collect();
    let first_fish = |reply: &Reply| i64::from(reply.board.at(Cell::START).0.number());
    match replies.get(4)?.answer {
        same if replies.iter().all(|it| it.answer == same) => {
            Some(format!("It always prints {same}."))
        }
        _ if replies.iter().all(|it| it.answer == first_fish(it)) => {
            Some("It always prints the first fish: the shark never gets a second bite.".into())
        }
        _ => None,
    }
}
