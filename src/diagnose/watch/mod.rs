//! Runs a copy of a program that records its variables, and finds which of its parts are wrong.
//!
//! 1. A recorder for each language writes the same [`trace`]. Python is traced, and the other
//!    languages get [`probes`].
//! 2. The board's [`shape`] is found on a board with no pattern, and then each [`holder`] of it.
//! 3. The run is cut into [`rounds`], which form the tree of its [`search`].
//! 4. Four [`checks`] judge each round against the program's own previous state, and a failure's
//!    symptom chooses its [`lines`].
//! 5. The [`tally`] over several boards keeps one step for each wrong part.
//!
//! A false statement costs more than silence, so a finding holds only what the trace shows.

mod checks;
mod holder;
mod lines;
mod moves;
mod outline;
mod probes;
mod rounds;
mod search;
mod shape;
mod silence;
mod tally;
mod trace;

use std::sync::LazyLock;
use std::time::Duration;

use rayon::prelude::*;

use super::finding::Watched;
use super::game::{Position, right_rounds};
use super::output::last_number;
use crate::board::Board;
use crate::generate::Stream;
use crate::judge::{Ending, Limits, Outcome, Runner, Syntax, Variant, Verdict};
use outline::Outline;
use rounds::TracedRun;
use shape::Shape;
use silence::Silence;
use trace::Trace;

/// The CPU time for one recorded run. It is only a backstop: a recorder counts lines and bytes and
/// stops itself sooner, so that what is found does not depend on the machine's load.
const RUN_TIME: Duration = Duration::from_secs(4);

/// A larger source is no solution to this puzzle, and would take long to compile with probes.
const MOST_SOURCE_BYTES: usize = 100_000;

/// Small boards with no pattern: two with three branches from one round, and two with an empty
/// cell between the shark and its prey.
static FIXED_BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let with = |is_telling: fn(&Position) -> bool| {
        let boards = (0..).map(|index| Stream::Uniform.board(19236, index));
        boards.filter(move |board| {
            let rounds = right_rounds(board);
            (7..=10).contains(&rounds.len())
                && rounds[1..].iter().any(|round| is_telling(&round.end))
        })
    };
    let has_gap = |end: &Position| {
        let mut line = end.shark.line(end.heading).skip_while(|&cell| end.fish_in(cell).is_some());
        line.any(|cell| end.fish_in(cell).is_some())
    };
    with(|end| end.in_reach().len() == 3).take(2).chain(with(has_gap).take(2)).collect()
});

/// Whether boards other than those given may be checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherBoards {
    Allowed,
    Refused,
}

/// What the recording copy did on one board.
struct Recording {
    board: Board,
    trace: String,
    has_finished: bool,
    is_cut: bool,
    last_number: Option<i64>,
}

impl Runner<'_> {
    /// Watches the program on boards that it has failed. Trouble on the way only means silence.
    pub(super) fn watch(&self, failures: &[&Outcome], others: OtherBoards) -> Watched {
        let silent =
            |why: Silence| Watched { not_watched: Some(why.to_string()), ..Watched::default() };
        self.watch_copy(failures, others).unwrap_or_else(silent)
    }

    fn watch_copy(&self, failures: &[&Outcome], others: OtherBoards) -> Result<Watched, Silence> {
        let syntax = self.program.language().and_then(|language| language.syntax());
        let (syntax, text) = syntax.zip(self.program.text()).ok_or(Silence::NoRecorder)?;
        let source = text.replace("\r\n", "\n").replace('\r', "\n");
        let tree = syntax.parse(&source);
        if source.len() > MOST_SOURCE_BYTES || outline::is_too_deep(tree.root_node()) {
            return Err(Silence::DoesNotBuild);
        }
        let outline = Outline::of(tree.root_node(), &source);
        let variant = recording(syntax, &source, tree.root_node(), &outline);
        let Ok(Ok(copy)) = self.judge.build_variant(self.program, &variant) else {
            return Err(Silence::DoesNotBuild);
        };
        let memory_mb = self.limits.memory_mb.max(256);
        let limits = Limits { cpu: RUN_TIME, memory_mb, ..self.limits };
        let recordings = Runner::with_limits(self.judge, &copy, limits).record(failures, others);
        let fixed = recordings.iter().find(|it| it.board == FIXED_BOARDS[0]);
        let fixed = Trace::parse(&fixed.ok_or(Silence::DoesNotBuild)?.trace, &outline);
        let shapes = Shape::discover(&fixed, &Position::first(&FIXED_BOARDS[0]));
        let runs = Vec::from_iter(recordings.iter().map(|it| {
            let trace = Trace::parse(&it.trace, &outline);
            TracedRun::new(it.board, trace, &outline, &shapes, it.has_finished)
        }));
        let sites = rounds::swimming_sites(&runs);
        let mut silence = match (shapes.is_empty(), sites.is_empty()) {
            (true, _) => Silence::NoBoard,
            (_, true) => Silence::NoRound,
            _ => Silence::Unclear,
        };
        let (mut trusted, mut wrong, mut hint) = (Vec::new(), Vec::new(), None);
        for (recording, run) in recordings.iter().zip(&runs) {
            let checked = checks::check(run, &sites, recording.last_number);
            let real = match failures.iter().find(|outcome| outcome.board == run.board) {
                Some(&outcome) => Some(outcome.clone()),
                // A run that never ends would take the whole time limit to confirm.
                None if others == OtherBoards::Refused || recording.is_cut => continue,
                None if checked.failures.is_empty() => None,
                None => self.run(run.board).ok(),
            };
            if real.as_ref().is_some_and(|real| real.verdict == Verdict::TimeLimit) {
                hint = hint.or_else(|| silence::endless_part(&run.trace, &outline));
            }
            let trouble = real.as_ref().and_then(|real| recording.trouble(real));
            silence = silence.max(trouble.unwrap_or(silence));
            if trouble != Some(Silence::BehavesDifferently) {
                trusted.push(checked);
                wrong.extend(real.filter(Outcome::misses_the_answer));
            }
        }
        let mut watched = Watched { hint, ..tally::tally(&trusted, wrong) };
        if watched.steps.is_empty() {
            watched.not_watched = Some(silence.to_string());
            watched.parts = watched.parts.filter(|_| silence != Silence::BehavesDifferently);
        }
        Ok(watched)
    }

    /// In the order of the failures, and then of the fixed boards.
    fn record(&self, failures: &[&Outcome], others: OtherBoards) -> Vec<Recording> {
        let fixed = &FIXED_BOARDS[..if others == OtherBoards::Allowed { 4 } else { 1 }];
        let mut boards = Vec::from_iter(failures.iter().map(|outcome| outcome.board));
        boards.extend(fixed.iter().filter(|&&it| failures.iter().all(|run| run.board != it)));
        let mut queue = boards.clone();
        queue.sort_by_key(|&board| board != boards[0] && board != fixed[0]);
        let mut recordings: Vec<Recording> = Vec::new();
        // A run that is cut off takes long, so no more are started after one.
        for pair in queue.chunks(2) {
            if !recordings.iter().any(|it| it.is_cut) {
                recordings.par_extend(pair.par_iter().filter_map(|&board| self.record_one(board)));
            }
        }
        recordings.sort_by_key(|it| boards.iter().position(|&board| board == it.board));
        recordings
    }

    fn record_one(&self, board: Board) -> Option<Recording> {
        let run = self.observe(board, Some(trace::FILE)).ok()?;
        let trace = run.kept;
        let is_cut = trace.trim_end().ends_with('!') || matches!(run.ending, Ending::Stopped(_));
        let has_finished = run.ending == Ending::Exited(0) && !is_cut;
        let last_number = last_number(&run.output);
        Some(Recording { board, trace, has_finished, is_cut, last_number })
    }
}

impl Recording {
    /// With undefined behaviour, or a macro that a probe has split, the copy is another program.
    fn trouble(&self, real: &Outcome) -> Option<Silence> {
        // The middle of a long output is not kept.
        let printed = last_number(real.got.rsplit('…').next()?);
        let is_alike = match self.has_finished {
            true => real.ended_normally() && (printed.is_none() || printed == self.last_number),
            false => self.is_cut || real.verdict == Verdict::RuntimeError,
        };
        match (is_alike, real.ended_normally()) {
            (false, _) => Some(Silence::BehavesDifferently),
            (true, false) => Some(Silence::Unfinished),
            (true, true) => self.is_cut.then_some(Silence::TooLong),
        }
    }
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
                outline.lines.iter().filter(|(_, it)| it.is_store || it.has_call() && !it.is_test);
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
