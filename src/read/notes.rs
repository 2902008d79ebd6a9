//! What the lines between two boards of a text file add up to.

use super::line::{self, LineKind};
use super::names::is_letter;
use super::numbers::{FEWEST_IN_BOARD, NumberList};
use super::{Problem, ReadError};

/// The answer that the lines below a board give it.
pub(super) struct StatedAnswer {
    /// Whether the answer so far may yet turn out to be a heading's number.
    is_numbered: bool,
    pub answer: Result<Option<u32>, ReadError>,
}

impl StatedAnswer {
    pub const NONE: Self = Self { is_numbered: false, answer: Ok(None) };

    /// Takes a line that is no row, heading or comment.
    pub fn add(&mut self, line: LineKind, text: &str, at: u64) {
        let Ok(earlier) = self.answer else { return };
        self.answer = match line {
            LineKind::Impossible => Err(Problem::bad_answer(text).at(at)),
            LineKind::Bare(answer) if self.is_numbered => Ok(Some(answer)),
            LineKind::Bare(answer) | LineKind::Marked(answer) | LineKind::Numbered(answer)
                if earlier.is_none_or(|earlier| earlier == answer) =>
            {
                Ok(Some(answer))
            }
            _ => Err(Problem::AmbiguousAnswer.at(at)),
        };
        self.is_numbered = earlier.is_none() && matches!(line, LineKind::Numbered(_));
    }
}

/// Text below a board that is not understood, but has a number in it and so could be its answer.
#[derive(Default)]
pub(super) struct Unread {
    /// The letters of the heading above the first board. A later one like it is a title too.
    title: String,
    pub error: Option<ReadError>,
}

impl Unread {
    pub fn note(&mut self, text: &str, at: u64, follows_a_board: bool) {
        if self.error.is_some() || line::digit_runs(text) == 0 {
            return;
        }
        let letters = text.chars().filter(|&c| is_letter(c));
        if !follows_a_board {
            self.title = letters.collect();
        } else if self.title.is_empty() || !letters.eq(self.title.chars()) {
            self.error = Some(Problem::NotUnderstood(line::excerpt(text)).at(at));
        }
    }
}

/// The lines of one bare number each since the last row. PowerShell's `echo` writes a board so.
#[derive(Default)]
pub(super) struct BareNumbers {
    pub first_line: u64,
    pub numbers: NumberList,
    /// Those that could be a fish or a direction.
    small: usize,
}

impl BareNumbers {
    pub fn add(&mut self, number: u32, at: u64) {
        if self.numbers.count == 0 {
            self.first_line = at;
        }
        self.numbers.push(number);
        self.small += usize::from(number <= 16);
    }

    /// How many boards these numbers look like. A list of answers has many larger ones.
    pub fn boards(&self) -> u64 {
        let count = self.numbers.count;
        let is_board = count >= FEWEST_IN_BOARD && self.small * 10 >= count * 9;
        if is_board { (count as u64 + 16) / 32 } else { 0 }
    }
}
