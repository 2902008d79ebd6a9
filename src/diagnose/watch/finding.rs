//! What watching found, as data. `report::wrong_step` puts it into words.

use crate::board::{Board, Cell, Direction, Fish};
use crate::judge::Verdict;
use crate::mistakes::Frame;

/// The first state of the right game that a program was never seen to hold.
#[derive(Clone, Debug)]
pub(crate) struct WrongStep {
    /// The board that was watched, on which the program fails in this way and with this message.
    pub board: Board,
    pub verdict: Verdict,
    pub message: String,
    pub difference: Difference,
    /// The author's name for the source.
    pub file: String,
    /// Likeliest first.
    pub lines: Vec<ShownLine>,
}

impl WrongStep {
    pub fn is_about_score(&self) -> bool {
        matches!(self.difference.observation, Observation::Score { .. })
    }
}

/// A place in the right game, and what the program did there.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    /// The fish that the shark has eaten by then.
    pub route: Vec<Fish>,
    /// The index of `right` among the frames of that bite, or their number if the shark chooses.
    pub frame: usize,
    pub right: Frame,
    pub observation: Observation,
}

#[derive(Clone, Debug)]
pub(crate) enum Observation {
    /// A variable held the board before this move, and its next change made something else.
    WrongMove {
        seen: Seen,
        /// A fish whose place changed instead, though it has just moved or has been eaten.
        out_of_turn: Option<Fish>,
    },
    /// This variable held the board before this move, and none ever held the board after it.
    NoMove { variable: String },
    /// The move is `made_in` one variable, but one that is in use disagrees. If that
    /// `is_inherited`, it did so before the first move of this round, though not when the shark chose.
    Disagreement { made_in: String, seen: Seen, is_inherited: bool },
    /// Nothing held the board after this bite and its moves, and no one move can be named.
    Bite {
        prey: Fish,
        cell: Cell,
        /// The calls that the search went on to make from here.
        calls: Vec<Call>,
        /// The board that one of them began with, where the first began with the right one.
        changed: Option<Seen>,
    },
    /// It prints boards, but never this one. It printed `next` after the one before.
    NotPrinted { next: Option<Seen> },
    /// Every round that was compared ended on the right board.
    Score {
        rounds: usize,
        /// A variable that held the right answer, and the line after which it did.
        held: Option<(String, u32)>,
    },
}

/// What a variable held.
#[derive(Clone, Debug)]
pub(crate) struct Seen {
    pub variable: String,
    pub line: u32,
    /// Each fish, eaten or not, where the program has it, with its direction if that could be read.
    pub fish: Vec<(Fish, Cell, Option<Direction>)>,
    /// What it has for the fish that matter, the most telling first.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Cells(Fish, Vec<Cell>),
    /// The number that stands for a fish's direction, and the one that stands for the `right` one.
    Direction {
        fish: Fish,
        stored: Option<i32>,
        right: (Direction, i32),
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub function: String,
    pub arguments: Vec<NamedNumber>,
}

pub(crate) type NamedNumber = (String, i64);

#[derive(Clone, Debug)]
pub(crate) struct ShownLine {
    pub line: u32,
    pub source: String,
    /// What its integer variables held when it ran near the wrong step.
    pub values: Vec<NamedNumber>,
}
