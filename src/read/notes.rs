//! What the lines between two boards of a text file add up to.

use super::line::Line;
use super::{Problem, ReadError};

/// The answer that the lines below a board give it.
pub(super) struct StatedAnswer {
    /// The last line that could be the answer.
    latest: Option<Line>,
    pub answer: Result<Option<u32>, ReadError>,
}

impl Default for StatedAnswer {
    fn default() -> Self {
        Self { latest: None, answer: Ok(None) }
    }
}

impl StatedAnswer {
    /// Takes a line that is no row, heading or comment.
    pub fn add(&mut self, line: Line, text: &str, at: u64) {
        if self.answer.is_err() {
            return;
        }
        self.answer = match (self.latest, line) {
            (_, Line::Impossible) => Err(Problem::bad_answer(text).at(at)),
            (None, Line::Bare(answer) | Line::Marked(answer)) => Ok(Some(answer)),
            // The marked number was a heading, as in "Output 1".
            (Some(Line::Marked(_)), Line::Bare(answer)) => Ok(Some(answer)),
            _ => Err(Problem::AmbiguousAnswer.at(at)),
        };
        self.latest = Some(line);
    }
}

/// The lines of one bare number each since the last row. PowerShell's `echo` writes a board so.
#[derive(Default)]
pub(super) struct BareNumbers {
    pub first_line: u64,
    /// Up to a board's worth.
    pub first: Vec<u32>,
    pub count: u64,
    /// Those that could be a fish or a direction.
    small: u64,
}

impl BareNumbers {
    pub fn add(&mut self, number: u32, at: u64) {
        if self.count == 0 {
            self.first_line = at;
        }
        if self.first.len() < 32 {
            self.first.push(number);
        }
        self.count += 1;
        self.small += u64::from(number <= 16);
    }

    /// How many boards these numbers look like. A list of answers has many larger ones.
    pub fn boards(&self) -> u64 {
        let is_board = self.count >= 24 && self.small * 10 >= self.count * 9;
        if is_board { (self.count + 16) / 32 } else { 0 }
    }
}
