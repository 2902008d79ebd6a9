//! The `lines` and `judge` layouts: rows, with headings, a count and answers between them.

use std::borrow::Cow;
use std::ops::Range;

use super::line::{self, Line};
use super::{Layout, Problem, ReadError, Records};
use crate::board::{Board, BoardError};

/// One of a board's four rows.
struct Row {
    line: u64,
    /// Lines since the row before, not counting comments.
    gap: u64,
    after_comment: bool,
    numbers: Result<[u32; 8], Problem>,
}

/// The last board, held back because its answer may follow.
struct Unanswered {
    board: Board,
    /// The last line that could be its answer.
    latest: Option<Line>,
    answer: Result<Option<u32>, ReadError>,
}

#[derive(Default)]
pub(super) struct Text {
    forced: Option<Layout>,
    /// Whether the last good board stood on one line. It decides what a damaged row was.
    one_line: bool,
    rows: Vec<Row>,
    gap: u64,
    after_comment: bool,
    /// Whether anything has begun a board yet.
    started: bool,
    /// The declared number of boards and its line, until it has been found wrong.
    count: Option<(u32, u64)>,
    unanswered: Option<Unanswered>,
}

impl Text {
    pub fn new(forced: Option<Layout>) -> Self {
        Self { forced, ..Self::default() }
    }

    pub fn forced(&self) -> Option<Layout> {
        self.forced
    }

    pub fn has_started(&self) -> bool {
        self.started
    }

    pub fn read(&mut self, bytes: &[u8], at: u64, out: &mut Records) {
        let text = String::from_utf8_lossy(bytes);
        match Line::classify(&text) {
            Line::Blank => self.gap += 1,
            Line::Comment => self.after_comment = true,
            Line::Row => self.row(&text, at, out),
            other => {
                self.cut_short(self.rows.len(), out);
                self.gap += 1;
                // A marker in another encoding looks like a heading, and its answer would be lost.
                let garbled = matches!(text, Cow::Owned(_)) && line::digit_runs(&text) > 0;
                self.note(other, &text, garbled, at, out);
            }
        }
    }

    /// Takes a run of scanned boards, if reading their lines here would give the same.
    pub fn take(
        &mut self,
        from: &Records,
        run: Range<usize>,
        one_line: bool,
        out: &mut Records,
    ) -> bool {
        let total = out.places() + u64::from(self.unanswered.is_some()) + run.len() as u64;
        if !self.rows.is_empty() || self.count.is_some_and(|(count, _)| total > count.into()) {
            return false;
        }
        self.release(out);
        out.extend(from, run.start..run.end - 1);
        self.finish_board(Ok(from.boards()[run.end - 1]), out);
        (self.started, self.one_line, self.gap, self.after_comment) = (true, one_line, 0, false);
        true
    }

    pub fn finish(&mut self, out: &mut Records) {
        self.cut_short(self.rows.len(), out);
        self.release(out);
        if let Some((counted, at)) = self.count.filter(|(count, _)| out.places() < (*count).into())
        {
            out.push_fault(Problem::FewerThanCounted { counted, found: out.places() }.at(at));
        }
    }

    /// Passes on the board that was waiting for its answer.
    pub fn release(&mut self, out: &mut Records) {
        match self.unanswered.take() {
            Some(Unanswered { board, answer: Ok(answer), .. }) => out.push(board, "", answer),
            Some(Unanswered { answer: Err(error), .. }) => out.push_bad_board("", error),
            None => {}
        }
    }

    fn note(&mut self, line: Line, text: &str, garbled: bool, at: u64, out: &mut Records) {
        if !self.started {
            match line {
                Line::Bare(_) if self.count.is_some() => {
                    out.push_fault(Problem::SecondCount.at(at))
                }
                Line::Bare(count) => self.count = Some((count, at)),
                Line::Marked(_) if out.wanted().answers => {
                    out.push_fault(Problem::AnswerFirst.at(at))
                }
                _ => {}
            }
        }
        let Some(held) = self.unanswered.as_mut().filter(|held| held.answer.is_ok()) else {
            return;
        };
        held.answer = match (&held.latest, &line) {
            (_, Line::Heading) if garbled => Err(Problem::NotUtf8.at(at)),
            (_, Line::Heading) => return,
            (_, Line::Impossible) => Err(Problem::bad_answer(text).at(at)),
            (None, Line::Bare(answer) | Line::Marked(answer)) => Ok(Some(*answer)),
            // The marked number was a heading, as in "Output 1".
            (Some(Line::Marked(_)), Line::Bare(answer)) => Ok(Some(*answer)),
            _ => Err(Problem::AmbiguousAnswer.at(at)),
        };
        held.latest = Some(line);
    }

    fn row(&mut self, text: &str, at: u64, out: &mut Records) {
        self.release(out);
        let numbers: Result<Vec<u32>, BoardError> = line::words(text).map(line::number).collect();
        let count = numbers.as_ref().map_or_else(|_| line::digit_runs(text), Vec::len);
        let whole_board = match self.forced {
            Some(layout) => layout == Layout::Lines,
            None => count > 16 || (self.one_line && self.rows.is_empty() && count != 8),
        };
        let gap = if self.started { self.gap } else { u64::MAX };
        let after_comment = self.after_comment;
        (self.started, self.gap, self.after_comment) = (true, 0, false);
        if whole_board {
            self.cut_short(self.rows.len(), out);
            let board = numbers.and_then(|numbers| Board::from_numbers(&numbers));
            self.one_line |= board.is_ok();
            return self.finish_board(board.map_err(|error| Problem::from(error).at(at)), out);
        }
        // Rows are evenly spaced. Where they are not, a new board starts after the wider gap.
        match self.rows.get(1).map(|second| second.gap) {
            Some(usual) if gap > usual => self.cut_short(self.rows.len(), out),
            Some(usual) if gap < usual => self.cut_short(self.rows.len() - 1, out),
            _ => {}
        }
        let numbers = numbers.map_err(Problem::from);
        let numbers = numbers.and_then(|all| all.try_into().map_err(|_| Problem::RowLength(count)));
        self.rows.push(Row { line: at, gap, after_comment, numbers });
        if self.rows.len() == 4 {
            self.join_rows(out);
        }
    }

    fn join_rows(&mut self, out: &mut Records) {
        let numbers = self.rows.iter().filter_map(|row| row.numbers.as_ref().ok());
        let board = Board::from_numbers(&numbers.flatten().copied().collect::<Vec<u32>>());
        // A comment may stand inside a board. But if the board is illegal, it set two apart.
        let comment = (1..4).find(|&row| self.rows[row].after_comment);
        if let (Err(BoardError::RepeatedFish { .. }), Some(rows)) = (&board, comment) {
            return self.cut_short(rows, out);
        }
        self.one_line &= board.is_err();
        let board = board.map_err(|error| {
            let at = self.rows[error.cell().map_or(0, |cell| cell.row().into())].line;
            self.first_bad_row(4).unwrap_or_else(|| Problem::from(error).at(at))
        });
        self.rows.clear();
        self.finish_board(board, out);
    }

    /// Reports the first `rows` waiting rows as a board that lacks the others.
    fn cut_short(&mut self, rows: usize, out: &mut Records) {
        if rows > 0 {
            let Row { line, gap, after_comment, .. } = self.rows[0];
            let usual = self.rows[..rows].get(1).map_or(0, |second| second.gap);
            let set_apart = gap > usual || after_comment;
            let problem = if set_apart { Problem::MissingRows } else { Problem::LeftoverRows };
            let error = self.first_bad_row(rows).unwrap_or_else(|| problem(rows).at(line));
            self.rows.drain(..rows);
            self.finish_board(Err(error), out);
        }
    }

    fn first_bad_row(&mut self, rows: usize) -> Option<ReadError> {
        let row = self.rows[..rows].iter_mut().find(|row| row.numbers.is_err())?;
        Some(std::mem::replace(&mut row.numbers, Ok([0; 8])).err()?.at(row.line))
    }

    fn finish_board(&mut self, board: Result<Board, ReadError>, out: &mut Records) {
        if let Some((count, at)) = self.count.take_if(|(count, _)| out.places() >= (*count).into())
        {
            out.push_fault(Problem::MoreThanCounted(count).at(at));
        }
        match board {
            Ok(board) if out.wanted().answers => {
                self.unanswered = Some(Unanswered { board, latest: None, answer: Ok(None) });
            }
            Ok(board) => out.push(board, "", None),
            Err(error) => out.push_bad_board("", error),
        }
    }
}
