//! Runs a copy of a program that records its variables, and finds its first wrong step.
//!
//! 1. A recorder for each language writes the same [`record`]. Python is traced, and the other
//!    languages get [`probes`].
//! 2. The board's [`layout`] is found on a board with no pattern, and then each [`holder`] of it.
//! 3. The right game's [`rounds`] are looked for among them ([`compare`]).
//! 4. The lines around the first that is missing are put in order ([`rank`]).
//!
//! A false statement costs more than silence, so a [`finding`] holds only what the record shows.

mod bite;
mod compare;
mod departure;
mod disagreement;
mod finding;
mod holder;
mod layout;
mod outline;
mod printed;
mod probes;
mod rank;
mod record;
mod rounds;
mod scene;
mod score;
mod silence;
mod suspects;
mod trials;
mod twins;

use std::time::Duration;

use crate::generate::Tree;
use crate::judge::{Ending, Limits, Outcome, Program, Runner, Syntax, Variant};
use finding::{Difference, ShownLine};
pub(crate) use finding::{Entry, NamedNumber, Observation, Seen, WrongStep};
use outline::Outline;
use rounds::Game;
use silence::Silence;
pub(crate) use silence::route;
use trials::{SMALL_BOARDS, Spent, Watcher};

/// The CPU time for one recorded run. It is only a backstop: a recorder counts lines and bytes and
/// stops itself sooner, so that what is found does not depend on the machine's load.
const RUN_TIME: Duration = Duration::from_secs(4);

/// A larger source is no solution to this puzzle, and would take long to compile with probes.
const MOST_SOURCE_BYTES: usize = 100_000;

/// What watching a program showed.
#[derive(Default)]
pub(crate) struct Watched {
    pub step: Option<WrongStep>,
    /// Why there is no step, and what to try next.
    pub not_watched: Option<String>,
    /// The loop that it never leaves or, if there is no step, what its wrong number is.
    pub hint: Option<String>,
}

impl Watched {
    pub fn step(&self) -> Option<&WrongStep> {
        self.step.as_ref()
    }
}

/// Whether a step may be shown on a board other than those given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherBoards {
    Allowed,
    Refused,
}

impl Runner<'_> {
    /// Watches the program on the simplest boards that it has failed. Trouble on the way only means
    /// silence.
    pub fn watch(&self, outcomes: &[Outcome], others: OtherBoards) -> Watched {
        const MOST_FAILURES: usize = 3;
        let size = |outcome: &Outcome| Tree::of(&outcome.board).complexity().bites;
        let mut failures = Vec::from_iter(outcomes.iter().filter(|it| is_wrong(it)).cloned());
        failures.sort_by_cached_key(size);
        failures.dedup_by_key(|outcome| size(outcome));
        let failures = &failures[..failures.len().min(MOST_FAILURES)];
        let Some(first) = outcomes.iter().find(|it| !it.passed()).filter(|_| !failures.is_empty())
        else {
            return Watched::default();
        };
        let mut watched = Watched::default();
        let mut found = self.watch_variables(failures, others, &mut watched.hint);
        if let Err(
            Silence::NoRecorder | Silence::DoesNotBuild | Silence::NoBoard | Silence::Unclear,
        ) = found
            && let Some(step) = self.watch_output(failures, others)
        {
            found = Ok(step);
        }
        match found {
            Ok(step) => watched.step = Some(step),
            Err(silence) => {
                watched.not_watched = Some(silence.to_string());
                watched.hint = watched.hint.or_else(|| silence::clue(first));
            }
        }
        watched
    }

    fn watch_variables(
        &self,
        failures: &[Outcome],
        others: OtherBoards,
        hint: &mut Option<String>,
    ) -> Result<WrongStep, Silence> {
        let syntax = self.program.language().and_then(|language| language.syntax());
        let (syntax, text) = syntax.zip(self.program.text()).ok_or(Silence::NoRecorder)?;
        let source = text.replace("\r\n", "\n").replace('\r', "\n");
        let tree = syntax.parse(&source);
        if source.len() > MOST_SOURCE_BYTES || outline::is_too_deep(tree.root_node()) {
            return Err(Silence::DoesNotBuild);
        }
        let outline = Outline::of(tree.root_node(), &source);
        let variant = recording(syntax, &source, tree.root_node(), &outline);
        let copy: Program = match self.judge.build_variant(self.program, &variant) {
            Ok(Ok(copy)) => copy,
            _ => return Err(Silence::DoesNotBuild),
        };
        let limits =
            Limits { cpu: RUN_TIME, memory_mb: self.limits.memory_mb.max(256), ..self.limits };
        let mut watcher = Watcher {
            real: self,
            copy: Runner::with_limits(self.judge, &copy, limits),
            outline: &outline,
            source: source.lines().collect(),
            lopsided: twins::lopsided(&outline),
            layouts: None,
            endless: None,
            spent: Spent::default(),
        };
        let found = watcher.best_step(failures, others);
        *hint = watcher.endless;
        found
    }

    fn watch_output(&self, failures: &[Outcome], others: OtherBoards) -> Option<WrongStep> {
        let look = |outcome: &Outcome| {
            let run = self
                .observe(outcome.board, None)
                .ok()
                .filter(|run| run.ending == Ending::Exited(0))?;
            let printed =
                [run.output, run.errors].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            // The judge keeps only the two ends of a long standard error.
            let is_whole = printed[1].len() < 500_000;
            let difference = printed::compare(&printed.join("\n"), &Game::of(&outcome.board))
                .filter(|_| is_whole)?;
            Some(self.wrong_step(outcome, difference, Vec::new()))
        };
        let failures = failures.iter().filter(|outcome| outcome.ended_normally());
        let mut steps = Vec::from_iter(failures.filter_map(look));
        if others == OtherBoards::Allowed && steps.iter().all(WrongStep::is_about_score) {
            let more = SMALL_BOARDS[..2].iter().filter_map(|&board| self.run(board).ok());
            steps.extend(
                more.take_while(Outcome::ended_normally)
                    .filter(is_wrong)
                    .filter_map(|outcome| look(&outcome)),
            );
        }
        steps.into_iter().min_by_key(WrongStep::is_about_score)
    }

    fn wrong_step(
        &self,
        outcome: &Outcome,
        difference: Difference,
        lines: Vec<ShownLine>,
    ) -> WrongStep {
        WrongStep {
            board: outcome.board,
            verdict: outcome.verdict,
            message: outcome.message.lines().next().unwrap_or_default().into(),
            difference,
            file: self.program.authors_file().unwrap_or_default().into(),
            lines,
        }
    }
}

/// An unusual way to the right answer is no wrong step, whatever else is printed before it.
fn is_wrong(outcome: &Outcome) -> bool {
    !outcome.passed() && outcome.reply().is_none_or(|reply| !outcome.expected.is(reply.answer))
}

/// The program with a recorder built in.
fn recording(syntax: Syntax, source: &str, root: tree_sitter::Node, outline: &Outline) -> Variant {
    let probed = || probes::add_probes(root, source, syntax);
    let driver = |name: &str, text: String| Variant {
        files: vec![(name.into(), text)],
        driver: Some(name.into()),
        ..Variant::default()
    };
    match syntax {
        Syntax::Python => {
            let stores =
                outline.lines.iter().filter(|(_, it)| it.is_store || it.has_call && !it.is_test);
            let stores = Vec::from_iter(stores.flat_map(|(&line, _)| outline.lines_of(line)));
            let script = include_str!("recorders/record.py")
                .replace("= set()", &format!("= set({stores:?})"));
            driver("teenshark_record.py", script)
        }
        Syntax::JavaScript => Variant {
            text: Some(probed()),
            ..driver("teenshark_record.cjs", include_str!("recorders/record.js").into())
        },
        Syntax::Java => Variant {
            text: Some(probed() + include_str!("recorders/Recorder.java")),
            ..Variant::default()
        },
        Syntax::C | Syntax::Cpp => Variant {
            text: Some(probed()),
            files: vec![("teenshark.h".into(), include_str!("recorders/record.h").into())],
            compiler_arguments: ["-O0", "-include", "teenshark.h"].map(String::from).into(),
            ..Variant::default()
        },
    }
}
