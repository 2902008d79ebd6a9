//! The validated board. Every way to make one checks it, so nothing downstream has to.

mod pieces;

use std::fmt;
use std::str::FromStr;

pub use pieces::{Cell, Direction, Fish, Score};

/// A legal starting position: sixteen different fish, each facing some direction.
///
/// It parses from, and displays as, the judge's input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(
    /// A byte a cell in reading order: the direction's index over the fish's, a nibble each.
    [u8; 16],
);

/// Why some numbers are not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A fish number outside 1 to 16.
    #[error("fish {number} at {cell}: fish are numbered from 1 to 16")]
    #[non_exhaustive]
    NoSuchFish {
        /// Where it stands.
        cell: Cell,
        /// The number given.
        number: u32,
    },
    /// A direction outside 1 to 8.
    #[error("direction {number} at {cell}: directions run from 1 to 8, counter-clockwise from up")]
    #[non_exhaustive]
    NoSuchDirection {
        /// Where it stands.
        cell: Cell,
        /// The number given.
        number: u32,
    },
    /// The same fish in two cells.
    #[error("fish {fish} stands twice, at {first} and at {cell}: use each of 1 to 16 once")]
    #[non_exhaustive]
    RepeatedFish {
        /// Its second place.
        cell: Cell,
        /// Its first place.
        first: Cell,
        /// The repeated fish.
        fish: Fish,
    },
    /// More or fewer than 32 numbers.
    #[error("{count} numbers, but a board has 32: a fish and a direction for each cell")]
    #[non_exhaustive]
    WrongCount {
        /// How many were given.
        count: usize,
    },
    /// Text where a number belongs.
    #[error("{word:?} is not a whole number: correct or remove it")]
    #[non_exhaustive]
    NotANumber {
        /// The start of that text.
        word: String,
    },
}

impl BoardError {
    /// The offending cell, when one cell is to blame.
    pub fn cell(&self) -> Option<Cell> {
        match self {
            Self::NoSuchFish { cell, .. }
            | Self::NoSuchDirection { cell, .. }
            | Self::RepeatedFish { cell, .. } => Some(*cell),
            Self::WrongCount { .. } | Self::NotANumber { .. } => None,
        }
    }

    pub(crate) fn not_a_number(word: &str) -> Self {
        let word = word.chars().take(24).collect();
        Self::NotANumber { word }
    }
}

impl Board {
    /// The board given by 32 numbers: `fish direction` for each cell in reading order.
    pub fn from_numbers(numbers: &[u32]) -> Result<Self, BoardError> {
        let count = numbers.len();
        if count != 32 {
            return Err(BoardError::WrongCount { count });
        }
        let mut seen: u16 = 0;
        let mut packed = [0; 16];
        for (cell, &[number, facing]) in Cell::all().zip(numbers.as_chunks().0) {
            let fish = u8::try_from(number).ok().and_then(Fish::new);
            let fish = fish.ok_or(BoardError::NoSuchFish { cell, number })?;
            let number = facing;
            let direction = u8::try_from(number).ok().and_then(Direction::new);
            let direction = direction.ok_or(BoardError::NoSuchDirection { cell, number })?;
            if seen >> fish.index() & 1 == 1 {
                let first = Cell::all().find(|&earlier| Self(packed).at(earlier).0 == fish);
                return Err(BoardError::RepeatedFish { cell, first: first.unwrap_or(cell), fish });
            }
            seen |= 1 << fish.index();
            packed[cell.index()] = pack(fish, direction);
        }
        Ok(Self(packed))
    }

    /// The 32 numbers that [`Board::from_numbers`] takes.
    pub fn numbers(&self) -> [u32; 32] {
        std::array::from_fn(|at| {
            let (fish, direction) = self.at(Cell::from_index(at / 2));
            [fish.number(), direction.number()][at % 2].into()
        })
    }

    /// The fish in a cell, and the way it faces.
    pub fn at(&self, cell: Cell) -> (Fish, Direction) {
        let byte = usize::from(self.0[cell.index()]);
        (Fish::from_index(byte), Direction::from_index(byte >> 4))
    }

    /// Lines the fish up one by one, each at the place that `place` picks among so many, and gives
    /// each cell a direction from one nibble of `directions`.
    #[inline(always)]
    pub(crate) fn dealt(mut place: impl FnMut(u32) -> u32, directions: u64) -> Self {
        // A nibble a fish, so that the whole line stays in one register.
        let mut line: u64 = 0;
        for fish in 1..16 {
            let slot: u64 = 1 << (4 * place(fish + 1).min(fish));
            // Adding 15 times those behind the slot moves them up one nibble.
            line += (line & slot.wrapping_neg()) * 15 + slot * u64::from(fish);
        }
        let half = |shift: u32| {
            line >> shift & 0x0f0f_0f0f_0f0f_0f0f
                | (directions >> shift & 0x0707_0707_0707_0707) << 4
        };
        Self((u128::from(half(0)) | u128::from(half(4)) << 64).to_le_bytes())
    }

    /// Exchanges two fish, each keeping its direction.
    pub(crate) fn swap(&mut self, a: Cell, b: Cell) {
        self.0.swap(a.index(), b.index());
    }

    pub(crate) fn face(&mut self, cell: Cell, direction: Direction) {
        self.0[cell.index()] = pack(self.at(cell).0, direction);
    }

    pub(crate) fn packed(&self) -> &[u8; 16] {
        &self.0
    }

    /// The reverse of [`Board::packed`], for the vector reader, which checks 32 boards at once.
    #[inline(always)]
    pub(crate) fn from_checked_cells(cells: [u8; 16]) -> Self {
        debug_assert_eq!(Self::from_numbers(&Self(cells).numbers()), Ok(Self(cells)));
        Self(cells)
    }
}

fn pack(fish: Fish, direction: Direction) -> u8 {
    (direction.index() << 4 | fish.index()) as u8
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let number = |word: &str| word.parse().map_err(|_| BoardError::not_a_number(word));
        let numbers: Result<Vec<u32>, _> = text.split_whitespace().map(number).collect();
        Self::from_numbers(&numbers?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in Cell::all() {
            let (fish, direction) = self.at(cell);
            let before = match (cell.row(), cell.column()) {
                (0, 0) => "",
                (_, 0) => "\n",
                _ => " ",
            };
            write!(f, "{before}{} {}", fish.number(), direction.number())?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({:?})", self.numbers())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str =
        "7 6 2 3 15 6 9 8\n3 1 1 8 14 7 10 1\n6 1 13 6 4 3 11 4\n16 1 8 7 5 2 12 2";

    #[test]
    fn a_board_displays_as_it_was_parsed() {
        assert_eq!(SAMPLE.parse::<Board>().unwrap().to_string(), SAMPLE);
    }

    #[test]
    fn debug_shows_the_numbers_that_the_constructors_take() {
        let (board, cell) = (SAMPLE.parse::<Board>().unwrap(), Cell::new(1, 2).unwrap());
        assert_eq!(format!("{:?}", board.at(cell)), "(Fish(14), Direction(7))");
        assert_eq!(format!("{cell:?}"), "Cell { row: 1, column: 2 }");
    }

    #[test]
    fn an_error_carries_the_offending_cell() {
        let cell = |from, to| SAMPLE.replace(from, to).parse::<Board>().unwrap_err().cell();
        assert_eq!(cell("14 7", "17 7"), Cell::new(1, 2));
        assert_eq!(cell("14 7", "270 7"), Cell::new(1, 2));
        assert_eq!(cell("13 6", "13 0"), Cell::new(2, 1));
        assert_eq!(cell("12 2", "7 2"), Cell::new(3, 3));
        assert_eq!(cell("12 2", "12"), None);
    }
}
