//! Runs a program once more while recording its variables, and finds its first wrong step.
//!
//! A recorder for each language writes the same [`record`] of every variable's changes. One matcher
//! then recognises the board among them ([`storage`]), [`follow`]s it through the right [`game`],
//! and puts what it saw into words ([`moves`], [`scores`]). A false statement costs more than
//! silence, so whatever is in doubt is left unsaid.

mod declarations;
mod follow;
mod game;
mod moves;
mod printed;
mod probes;
mod record;
mod scores;
mod storage;
mod tokens;

use std::fmt::Display;
use std::time::Duration;

use crate::board::{Board, Cell, Fish};
use crate::judge::{Ending, Limits, Outcome, Program, Runner, Variant};
use crate::mistakes::Frame;
use game::{Game, PositionId};
use moves::Witness;
use probes::{Flavour, add_probes};
use record::Record;
use storage::Arrangement;

/// The CPU time for a watched run. A recorder stops itself sooner, where it gets the chance.
const PATIENCE: Duration = Duration::from_millis(1500);

/// Where a program first leaves the right game.
#[derive(Clone, Debug)]
pub(crate) struct WrongStep {
    pub board: Board,
    /// The author's file and its line. A board that was only printed has neither.
    pub place: Option<(String, u32)>,
    /// That line's text.
    pub source: Option<String>,
    pub eaten: Vec<Fish>,
    /// What should happen and what does, starting in lower case.
    pub text: String,
    pub right: Frame,
    /// Whether the step is the move that leads to `right`.
    pub is_move: bool,
    /// The fish that the program has in each cell, where it is a board that is wrong.
    pub seen: Option<[Option<Fish>; 16]>,
}

/// A [`WrongStep`] as the matcher finds it.
struct Slip {
    right: PositionId,
    is_move: bool,
    seen: Option<Arrangement>,
    line: Option<u32>,
    text: String,
}

fn list(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<String>>().join(between)
}

/// The program with a recorder built in, if there is one for its language.
fn recording(program: &Program) -> Option<Variant> {
    let file = |name: &str, text: &str| (name.to_owned(), text.to_owned());
    let source = program.text()?;
    Some(match program.language()?.name() {
        "Python" => Variant {
            files: vec![file("teenshark_record.py", include_str!("recorders/record.py"))],
            driver: Some("teenshark_record.py".into()),
            ..Variant::default()
        },
        "C" | "C++" => Variant {
            text: Some(add_probes(source, Flavour::C)),
            files: vec![
                file("teenshark.h", include_str!("recorders/record.h")),
                file("teenshark.c", include_str!("recorders/record.c")),
            ],
            compiler_arguments: ["-O0", "-include", "teenshark.h", "teenshark.c"]
                .map(String::from)
                .into(),
            ..Variant::default()
        },
        "Java" => Variant {
            text: Some(add_probes(source, Flavour::Java) + include_str!("recorders/Recorder.java")),
            ..Variant::default()
        },
        _ => return None,
    })
}

/// What watching a program showed.
pub(crate) enum Watched {
    Wrong(Box<WrongStep>),
    /// Its board was followed, and nothing can be said against it.
    NothingSeen,
    /// It could not be recorded, or no variable holds the board in a way that is recognised.
    NoBoard,
}

impl Watched {
    pub fn step(&self) -> Option<&WrongStep> {
        match self {
            Self::Wrong(step) => Some(step),
            Self::NothingSeen | Self::NoBoard => None,
        }
    }
}

impl Runner<'_> {
    /// Watches the program on the boards of some of its runs in turn, until one shows a wrong step.
    /// Trouble on the way only means silence.
    pub fn watch<'a>(&self, outcomes: impl IntoIterator<Item = &'a Outcome>) -> Watched {
        let rebuilt = recording(self.program)
            .and_then(|variant| self.judge.build_variant(self.program, &variant).ok()?.ok());
        let limits =
            Limits { cpu: PATIENCE, memory_mb: self.limits.memory_mb.max(256), ..self.limits };
        let runner =
            Runner::with_limits(self.judge, rebuilt.as_ref().unwrap_or(self.program), limits);
        let (mut watched, mut spent) = (Watched::NoBoard, Duration::ZERO);
        for outcome in outcomes {
            let Ok(run) = runner.observe(outcome.board, rebuilt.is_some().then_some(record::FILE))
            else {
                break;
            };
            let [output, errors, kept] =
                [&run.output, &run.errors, &run.kept].map(|bytes| String::from_utf8_lossy(bytes));
            let record = if rebuilt.is_some() {
                kept
            } else {
                printed::as_record(&format!("{output}\n{errors}")).into()
            };
            watched = self.read(Record::parse(&record), &output, run.ending, outcome);
            spent += run.cpu;
            if watched.step().is_some()
                || spent > PATIENCE / 2
                || matches!(run.ending, Ending::Stopped(_))
            {
                break;
            }
        }
        watched
    }

    fn read(&self, mut record: Record, output: &str, ending: Ending, outcome: &Outcome) -> Watched {
        let game = Game::of(outcome.board);
        let Some(followed) = follow::follow(&record, &outcome.board, &game) else {
            return Watched::NoBoard;
        };
        // With undefined behaviour, a rebuilt program may not do what the judged one did.
        let printed = output
            .split_whitespace()
            .last()
            .and_then(|word| word.parse::<i64>().ok())
            .filter(|_| ending == Ending::Exited(0));
        let is_same_run = printed == outcome.reply().map(|reply| reply.answer);
        record.is_whole &=
            !record.calls.is_empty() && is_same_run && matches!(ending, Ending::Exited(_));
        // An unusual way to the right answer is no wrong step.
        let is_right = |number: i64| outcome.expected.is(number);
        if printed.is_some_and(is_right)
            || outcome.reply().is_some_and(|reply| is_right(reply.answer))
        {
            return Watched::NothingSeen;
        }
        let witness = Witness { record: &record, game: &game, followed: &followed };
        let has_result = printed.is_some() || output.trim().is_empty();
        let slip =
            witness.wrong_move().or_else(|| has_result.then(|| witness.wrong_result(printed))?);
        slip.map_or(Watched::NothingSeen, |slip| {
            Watched::Wrong(self.wrong_step(slip, &game, outcome.board).into())
        })
    }

    fn wrong_step(
        &self,
        Slip { right, is_move, seen, line, text }: Slip,
        game: &Game,
        board: Board,
    ) -> WrongStep {
        let position = &game.positions[right];
        // An eaten fish that is left on the grid would only confuse the picture.
        let living = Fish::all().filter(|fish| position.arrangement.cells(*fish).next().is_some());
        let seen = seen.map(|seen| {
            let mut cells = [None; 16];
            living.for_each(|fish| {
                seen.cells(fish).for_each(|cell: Cell| cells[cell.index()] = Some(fish))
            });
            cells
        });
        let place = self.program.authors_file().map(String::from).zip(line);
        let source = self
            .program
            .text()
            .zip(line)
            .and_then(|(text, line)| text.lines().nth(line as usize - 1));
        let source = source.map(|source| source.trim().chars().take(160).collect());
        WrongStep {
            board,
            place,
            source,
            is_move,
            eaten: game.bite_at(right).route.clone(),
            text,
            right: position.frame.clone(),
            seen,
        }
    }
}

/// What a wrong number happens to be on this board: a clue, when watching has found nothing.
pub(super) fn clue(outcome: &Outcome) -> Option<String> {
    // The last word of a longer output may be a debugging line, and no answer at all.
    let number = outcome.reply().filter(|_| !outcome.got.contains(' '))?.answer;
    let game = Game::of(outcome.board);
    let best = &game.bites[game.best()];
    let (first, route) = (i64::from(best.route[0].number()), list(&best.route, ", "));
    let scoring: Vec<&game::Bite> =
        game.bites.iter().filter(|bite| i64::from(bite.score) == number).collect();
    Some(match scoring[..] {
        _ if number == i64::from(best.score) => return None,
        _ if best.parent.is_some_and(|parent| i64::from(game.bites[parent].score) == number) => {
            format!("{number} is the best hunt ({route}) without its last bite.")
        }
        [bite, ..] => {
            let which =
                if bite.next.is_empty() { "" } else { ", though the shark can go on from there" };
            format!(
                "{number} is what the branch {} scores{which}; the best hunt is {route}.",
                list(&bite.route, ", ")
            )
        }
        [] if number == i64::from(best.score) - first => {
            format!("{number} is the best hunt ({route}) without its first bite.")
        }
        [] if number > i64::from(best.score) => {
            format!("{number} is more than any hunt scores; the best is {route}.")
        }
        [] => format!("No hunt on this board scores {number}; the best is {route}."),
    })
}
