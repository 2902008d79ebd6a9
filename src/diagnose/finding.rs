//! What watching found, as data. `report::wrong_step` puts it into words.

use super::game::Position;
use crate::board::{Board, Cell, Direction, Fish};
use crate::judge::Outcome;

/// What watching a program showed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watched {
    /// In the order of [`Part::ALL`], if any part could be checked.
    pub parts: Option<[Standing; 4]>,
    /// One for each wrong part. Those on the board of `failure` lead, the earliest first.
    pub steps: Vec<WrongStep>,
    /// The failing run that shows the most steps. A report speaks of its board alone.
    pub failure: Option<Outcome>,
    /// Why there is no step, and what to try next.
    pub not_watched: Option<String>,
    /// The loop that it never leaves.
    pub hint: Option<String>,
}

impl Watched {
    /// Whether a step happens on the board that the report shows.
    pub fn is_shown(&self, step: &WrongStep) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.board == step.board)
    }

    pub fn shown_step(&self) -> Option<&WrongStep> {
        self.steps.first().filter(|step| self.is_shown(step))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Restore,
    Move,
    Bite,
    Score,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Restore, Self::Move, Self::Bite, Self::Score];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It passed this many checks, and failed none.
    Right(usize),
    Wrong,
    Unchecked,
}

/// How a check failed. `watch::lines` chooses the lines for each, and the report its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symptom {
    /// A round does not start with the board that its parent ended with, less the prey.
    BoardChanged,
    /// The prey leaves some board, but not the one that the fish then swim on.
    EatsInCopy,
    /// A fish that only an earlier branch ate gets no turn.
    StaysEaten(Fish),
    WrongCell(Fish),
    IntoShark(Fish),
    /// The fish passes over an empty cell that it should enter.
    AvoidsEmpty(Fish),
    /// The fish reaches the right cell, but it or another then faces a wrong way.
    WrongDirection(Fish),
    /// The fish's move loses, doubles or misplaces a fish.
    WrongState(Fish),
    /// The fish is moved by what a second variable has for it, which is out of date.
    OutOfDate(Fish),
    /// The fish looks for a cell, and goes to none.
    Stuck(Fish),
    LostTurn(Fish),
    SecondTurn(Fish),
    EatenMoves(Fish),
    /// The shark eats, and no round follows.
    NoSwim,
    /// A program that could not be recorded prints boards, but not the first round's last.
    NotPrinted,
    OutOfReach(Fish),
    /// A round starts though no fish has been eaten since its parent.
    NoPrey,
    /// More than one fish leaves the board in one bite.
    SeveralPrey,
    MissedBite(Fish),
    /// The last number that it prints, if any, is not the total of its best hunt.
    WrongTotal(Option<i64>),
}

impl Symptom {
    pub fn part(self) -> Part {
        match self {
            Self::BoardChanged | Self::EatsInCopy | Self::StaysEaten(_) => Part::Restore,
            Self::OutOfReach(_) | Self::NoPrey | Self::SeveralPrey | Self::MissedBite(_) => {
                Part::Bite
            }
            Self::WrongTotal(_) => Part::Score,
            _ => Part::Move,
        }
    }
}

/// The first failure of one part.
#[derive(Clone, Debug)]
pub(crate) struct WrongStep {
    pub board: Board,
    pub symptom: Symptom,
    /// The fish that the program's shark has eaten by then.
    pub route: Vec<Fish>,
    /// What the right rule makes of the program's own previous board.
    pub right: Position,
    pub seen: Option<Seen>,
    /// The likeliest first.
    pub lines: Vec<ShownLine>,
}

/// What the program held instead.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    /// Where the cells were read and then, if elsewhere, the directions. Empty for printed boards.
    pub variables: Vec<String>,
    /// The one of them that is wrong.
    pub at_fault: String,
    /// Each fish, eaten or not, in each cell that has it.
    pub fish: Vec<(Fish, Cell, Option<Direction>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct ShownLine {
    pub line: u32,
    pub source: String,
    /// What its integer variables held when it ran in the wrong step.
    pub values: Vec<(String, i64)>,
}
