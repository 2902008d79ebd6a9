//! The `lines` and `judge` layouts: rows, with headings, a count and answers between them.

use std::borrow::Cow;

use super::line::{self, Line};
use super::stencil::Streak;
use super::{Chunk, Layout, Problem, ReadError, Records, Stencils};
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

/// The lines of one bare number each since the last row.
#[derive(Default)]
struct Column {
    first_line: u64,
    numbers: u64,
    /// Those that could be a fish or a direction.
    small: u64,
}

impl Column {
    /// How many boards these numbers look like. A list of answers has many larger ones.
    fn boards(&self) -> u64 {
        let is_board = self.numbers >= 24 && self.small * 10 >= self.numbers * 9;
        if is_board { (self.numbers + 16) / 32 } else { 0 }
    }
}

/// All that is left to know just after a good board.
#[derive(PartialEq, Eq)]
pub(super) struct AfterBoard {
    one_line: bool,
    unanswered: Option<Board>,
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
    /// The line of a second number before the first board.
    second_count: Option<u64>,
    unanswered: Option<Unanswered>,
    column: Column,
}

impl Text {
    pub fn new(forced: Option<Layout>) -> Self {
        Self { forced, ..Self::default() }
    }

    /// For the middle of a file.
    pub fn resume(forced: Option<Layout>) -> Self {
        Self { started: true, ..Self::new(forced) }
    }

    /// Makes a resumed reader go on from `before`, which had read so many lines.
    pub fn follow(&mut self, before: &Self, lines: u64) {
        self.count = before.count;
        self.column.first_line += lines;
        self.rows.iter_mut().for_each(|row| row.line += lines);
        self.unanswered = self.unanswered.take().map(|held| Unanswered {
            answer: held.answer.map_err(|error| error.later_by(lines)),
            ..held
        });
    }

    pub fn count(&self) -> Option<u64> {
        self.count.map(|(count, _)| count.into())
    }

    pub fn holds_a_board(&self) -> bool {
        self.unanswered.is_some()
    }

    pub fn is_between_records(&self) -> bool {
        self.rows.is_empty() && self.column.boards() == 0 && self.second_count.is_none()
    }

    pub fn after_board(&self) -> Option<AfterBoard> {
        let is_just_after =
            self.started && self.rows.is_empty() && self.gap == 0 && !self.after_comment;
        let unanswered = self.unanswered.as_ref().map(|held| held.board);
        is_just_after.then_some(AfterBoard { one_line: self.one_line, unanswered })
    }

    pub fn read(&mut self, bytes: &[u8], at: u64, out: &mut Records) {
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        match Line::classify(&text) {
            Line::Blank => self.gap += 1,
            Line::Comment => self.after_comment = true,
            Line::Row => {
                let numbers: Result<Vec<u32>, _> = line::words(&text).map(line::number).collect();
                let count = numbers.as_ref().map_or_else(|_| line::digit_runs(&text), Vec::len);
                self.row(numbers.map_err(Problem::from), count, at, out);
            }
            Line::RunTogether => {
                let count = if text.trim().len() >= 32 { 32 } else { 8 };
                self.row(Err(Problem::RunTogether), count, at, out);
            }
            // Before the first board it may be a count, which is checked.
            Line::Bare(number) if self.started && line::spells_a_row(number) => {
                self.row(Err(Problem::RunTogether), 8, at, out);
            }
            other => {
                self.cut_short(self.rows.len(), out);
                self.gap += 1;
                // A marker in another encoding looks like a heading, and its answer would be lost.
                let garbled = self.unanswered.is_some()
                    && out.options().id_in(bytes).is_none()
                    && line::digit_runs(&text) > 0;
                self.note(other, &text, garbled, at, out);
            }
        }
    }

    /// Reads up to `most` boards from `at` by stencil, as [`Text::read`] would.
    #[inline]
    pub fn read_by_stencil(
        &mut self,
        chunk: &Chunk,
        at: usize,
        most: usize,
        stencils: &mut Stencils,
        out: &mut Records,
    ) -> Option<Streak> {
        let could_be_row =
            matches!(chunk.padded()[at], b'0'..=b'9' | b' ' | b'\t' | b'"' | b'\'' | b',' | b';');
        let places = out.places() + u64::from(self.holds_a_board());
        let room = self.count().map_or(usize::MAX, |count| count.saturating_sub(places) as usize);
        let run = could_be_row.then(|| {
            stencils.read(chunk, at, most.min(room), out, &mut |out| self.release(out))
        })??;
        if let Some(board) = out.options().wanted.answers.then(|| out.pop()).flatten() {
            self.unanswered = Some(Unanswered { board, latest: None, answer: Ok(None) });
        }
        (self.started, self.one_line, self.gap, self.after_comment) =
            (true, run.one_line, 0, false);
        self.column = Column::default();
        Some(run)
    }

    pub fn finish(&mut self, out: &mut Records) {
        self.cut_short(self.rows.len(), out);
        self.end_column(out);
        let is_short = |(count, _): &(u32, u64)| self.started && out.places() < (*count).into();
        if let Some((counted, at)) = self.count.filter(is_short) {
            out.push_fault(Problem::FewerThanCounted { counted, found: out.places() }.at(at));
        }
    }

    /// Ends what follows a board. Numbers there that look like another board are not passed over.
    fn end_column(&mut self, out: &mut Records) {
        self.release(out);
        let column = std::mem::take(&mut self.column);
        match self.second_count.take() {
            Some(_) if column.boards() > 0 => self.count = None,
            Some(at) => out.push_fault(Problem::SecondCount.at(at)),
            None => {}
        }
        for board in 0..column.boards() {
            self.finish_board(Err(Problem::OneNumberALine.at(column.first_line + 32 * board)), out);
        }
    }

    /// Passes on the board that was waiting for its answer.
    #[inline]
    pub fn release(&mut self, out: &mut Records) {
        match self.unanswered.take() {
            Some(Unanswered { board, answer: Ok(answer), .. }) => out.push(board, b"", answer),
            Some(Unanswered { answer: Err(error), .. }) => out.push_bad_board("", error),
            None => {}
        }
    }

    fn note(&mut self, line: Line, text: &str, garbled: bool, at: u64, out: &mut Records) {
        if let Line::Bare(number) = line {
            let Column { first_line, numbers, small } = self.column;
            let first_line = if numbers == 0 { at } else { first_line };
            self.column =
                Column { first_line, numbers: numbers + 1, small: small + u64::from(number <= 16) };
        }
        if !self.started {
            match line {
                Line::Bare(count) if self.column.numbers == 1 => self.count = Some((count, at)),
                Line::Bare(_) if self.column.numbers == 2 => self.second_count = Some(at),
                Line::Marked(_) if out.options().wanted.answers => {
                    out.push_fault(Problem::AnswerFirst.at(at))
                }
                _ => {}
            }
        }
        let Some(held) = self.unanswered.as_mut().filter(|held| held.answer.is_ok()) else {
            return;
        };
        held.answer = match (&held.latest, &line) {
            (_, Line::Heading) if garbled => Err(out.options().garbled().at(at)),
            (_, Line::Heading) => return,
            (_, Line::Impossible) => Err(Problem::bad_answer(text).at(at)),
            (None, Line::Bare(answer) | Line::Marked(answer)) => Ok(Some(*answer)),
            // The marked number was a heading, as in "Output 1".
            (Some(Line::Marked(_)), Line::Bare(answer)) => Ok(Some(*answer)),
            _ => Err(Problem::AmbiguousAnswer.at(at)),
        };
        held.latest = Some(line);
    }

    /// Takes a line of about `count` numbers.
    fn row(
        &mut self,
        numbers: Result<Vec<u32>, Problem>,
        count: usize,
        at: u64,
        out: &mut Records,
    ) {
        self.end_column(out);
        let whole_board = match self.forced {
            Some(layout) => layout == Layout::Lines,
            None => count > 16 || (self.one_line && self.rows.is_empty() && count != 8),
        };
        let gap = if self.started { self.gap } else { u64::MAX };
        let after_comment = self.after_comment;
        (self.started, self.gap, self.after_comment) = (true, 0, false);
        if whole_board {
            self.cut_short(self.rows.len(), out);
            let board = numbers.and_then(|numbers| Ok(Board::from_numbers(&numbers)?));
            self.one_line |= board.is_ok();
            return self.finish_board(board.map_err(|problem| problem.at(at)), out);
        }
        // Rows are evenly spaced. Where they are not, a new board starts after the wider gap.
        match self.rows.get(1).map(|second| second.gap) {
            Some(usual) if gap > usual => self.cut_short(self.rows.len(), out),
            Some(usual) if gap < usual => self.cut_short(self.rows.len() - 1, out),
            _ => {}
        }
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
            Ok(board) if out.options().wanted.answers => {
                self.unanswered = Some(Unanswered { board, latest: None, answer: Ok(None) });
            }
            Ok(board) => out.push(board, b"", None),
            Err(error) => out.push_bad_board("", error),
        }
    }
}
