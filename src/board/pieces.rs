//! The small values that boards and hunts are made of.

use std::fmt;

/// A fish, known by its number from 1 to 16.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fish(u8);

impl Fish {
    /// The fish with this number, if it is from 1 to 16.
    pub const fn new(number: u8) -> Option<Self> {
        match number {
            1..=16 => Some(Self(number - 1)),
            _ => None,
        }
    }

    /// Its number, which is also what eating it scores.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// All fish, in the order in which they move.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..16).map(Self)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8 % 16)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 16
    }
}

impl fmt::Debug for Fish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fish").field(&self.number()).finish()
    }
}

impl fmt::Display for Fish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// One of eight directions, numbered from 1 counter-clockwise: ↑ ↖ ← ↙ ↓ ↘ → ↗.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction(u8);

impl Direction {
    /// The direction with this number, if it is from 1 to 8.
    pub const fn new(number: u8) -> Option<Self> {
        match number {
            1..=8 => Some(Self(number - 1)),
            _ => None,
        }
    }

    /// Its number in the judge's input.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// The arrow that points this way.
    pub const fn arrow(self) -> char {
        ['↑', '↖', '←', '↙', '↓', '↘', '→', '↗'][self.index()]
    }

    /// This direction after that many 45° turns counter-clockwise.
    pub(crate) const fn turned(self, turns: usize) -> Self {
        Self::from_index(self.index() + turns)
    }

    /// The change of row and of column in one step.
    pub(crate) const fn step(self) -> (i8, i8) {
        const ROW: [i8; 8] = [-1, -1, 0, 1, 1, 1, 0, -1];
        const COLUMN: [i8; 8] = [0, -1, -1, -1, 0, 1, 1, 1];
        (ROW[self.index()], COLUMN[self.index()])
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % 8) as u8)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 8
    }
}

impl fmt::Debug for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Direction").field(&self.number()).finish()
    }
}

/// One of the 4×4 cells. Rows and columns count from 0 here, and from 1 when displayed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

/// The next cell in each direction, where there is one.
const NEIGHBOURS: [[Option<Cell>; 8]; 16] = {
    let mut table = [[None; 8]; 16];
    let mut at = 0;
    while at < 16 * 8 {
        let cell = Cell::from_index(at / 8);
        let direction = Direction::from_index(at);
        let (down, right) = direction.step();
        table[cell.index()][direction.index()] = Cell::new(
            cell.row().wrapping_add_signed(down),
            cell.column().wrapping_add_signed(right),
        );
        at += 1;
    }
    table
};

impl Cell {
    /// The top-left cell, where the shark enters.
    pub const START: Self = Self(0);

    /// The cell in this row and column, if both are from 0 to 3.
    pub const fn new(row: u8, column: u8) -> Option<Self> {
        if row < 4 && column < 4 { Some(Self(row * 4 + column)) } else { None }
    }

    /// Its row, 0 at the top.
    pub const fn row(self) -> u8 {
        self.0 / 4
    }

    /// Its column, 0 at the left.
    pub const fn column(self) -> u8 {
        self.0 % 4
    }

    /// All cells in reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..16).map(Self)
    }

    /// The next cell in that direction, unless a wall is there.
    pub(crate) const fn neighbour(self, direction: Direction) -> Option<Self> {
        NEIGHBOURS[self.index()][direction.index()]
    }

    /// The cells from here to the wall, nearest first: at most three.
    pub(crate) fn line(self, direction: Direction) -> impl Iterator<Item = Self> {
        std::iter::successors(self.neighbour(direction), move |cell| cell.neighbour(direction))
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8 % 16)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 16
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cell").field("row", &self.row()).field("column", &self.column()).finish()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row() + 1, self.column() + 1)
    }
}

/// A sum of eaten fish numbers. A board's answer is its best score, from 1 to 136.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) u8);

impl Score {
    /// The sum as a number.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Whether a number that someone gave is this score.
    pub(crate) fn is(self, number: impl Into<i64>) -> bool {
        number.into() == i64::from(self.0)
    }

    pub(crate) const fn after_eating(self, fish: Fish) -> Self {
        Self(self.0 + fish.number())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
