//! The `lines` and `judge` layouts: rows, with headings, a count and answers between them.

use super::alignment::{Waiting, lines_up_otherwise};
use super::grammar::{Ahead, BytesRead, Grammar};
use super::line::{self, Line, LineKind};
use super::notes::{BareNumbers, StatedAnswer, Unread};
use super::numbers::{NumberList, refuse_rest};
use super::stencil::{Run, Sample};
use super::text_sample::sample_from;
use super::{KeptLayout, Layout, Problem, ReadError, ReadOptions, Records, columns};
use crate::board::{Board, BoardError};

/// One of a board's four rows.
struct BoardRow {
    line: u64,
    /// Lines since the row before, not counting comments.
    gap: u64,
    after_comment: bool,
    numbers: [u32; 8],
    /// With one, its numbers mean nothing.
    error: Option<ReadError>,
}

#[derive(Default)]
pub(super) struct Text {
    forced: Option<Layout>,
    /// Whether the last good board stood on one line. It decides what a damaged row was.
    one_line: bool,
    rows: Vec<BoardRow>,
    gap: u64,
    after_comment: bool,
    /// Whether anything has begun a board yet.
    started: bool,
    has_skipped: bool,
    /// The declared number of boards and its line, until it has been found wrong.
    count: Option<(u32, u64)>,
    /// The line of a second number before the first board.
    second_count: Option<u64>,
    waiting: Waiting,
    /// The last board, held back because its answer may follow.
    unanswered: Option<(Board, StatedAnswer)>,
    bare_numbers: BareNumbers,
    unread: Unread,
    /// The first comment that looks like a row.
    commented_row: Option<u64>,
}

impl Text {
    pub fn new(forced: Option<Layout>) -> Self {
        Self { forced, ..Self::default() }
    }

    /// Takes a line of about `count` numbers.
    fn row(
        &mut self,
        numbers: Result<&NumberList, Problem>,
        count: usize,
        at: u64,
        out: &mut Records,
    ) {
        self.end_notes(out);
        let gap = if self.started { self.gap } else { u64::MAX };
        let after_comment = self.after_comment;
        self.begin_row();
        let is_whole_board = match self.forced {
            Some(layout) => layout == Layout::Lines,
            None => count > 16 || (self.one_line && self.rows.is_empty() && count != 8),
        };
        if is_whole_board {
            self.end_block(out);
            let board = numbers.and_then(|numbers| Ok(numbers.board()?));
            self.one_line |= board.is_ok();
            return self.emit(board.map_err(|problem| problem.at(at)), out);
        }
        // Rows are evenly spaced. Where they are not, a new board starts after the wider gap.
        match self.rows.get(1).map(|second| second.gap) {
            Some(usual) if gap > usual => self.cut_short(self.rows.len(), out),
            Some(usual) if gap < usual => self.cut_short(self.rows.len() - 1, out),
            _ => {}
        }
        let (numbers, error) = match numbers.map(|all| all.kept().try_into()) {
            Ok(Ok(numbers)) => (numbers, None),
            Ok(Err(_)) => ([0; 8], Some(Problem::RowLength(count).at(at))),
            Err(problem) => ([0; 8], Some(problem.at(at))),
        };
        self.rows.push(BoardRow { line: at, gap, after_comment, numbers, error });
        if self.rows.len() == 4 {
            self.join_rows(out);
        }
    }

    fn begin_row(&mut self) {
        self.started = true;
        self.gap = 0;
        self.after_comment = false;
    }

    /// The numbers of the first `rows` rows, up to one that is damaged.
    fn numbers(&self, rows: usize) -> NumberList {
        let mut numbers = NumberList::default();
        for row in self.rows[..rows].iter().take_while(|row| row.error.is_none()) {
            numbers.extend(&row.numbers);
        }
        numbers
    }

    fn join_rows(&mut self, out: &mut Records) {
        let numbers = self.numbers(4);
        let board = numbers.board();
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
        let line = self.rows[0].line;
        self.waiting.row_gap = self.rows[1].gap;
        self.rows.clear();
        if self.waiting.is_proved_by(numbers.kept()) {
            self.accept_waiting(out);
        } else if board.is_err() && matches!(self.waiting.boards.back(), Some(Err(_))) {
            // One bad board may be a typo. Two in a row are what a shift gives.
            self.reject_waiting(line, out);
        }
        if board.is_err() && self.waiting.boards.is_empty() {
            self.emit(board, out);
        } else {
            self.waiting.push(board, line);
        }
    }

    /// Reports the first `rows` rows as a board that lacks the others.
    fn cut_short(&mut self, rows: usize, out: &mut Records) {
        let BoardRow { line, gap, after_comment, .. } = self.rows[0];
        if self.waiting.is_proved_by(self.numbers(rows).kept()) {
            self.accept_waiting(out);
        } else {
            self.reject_waiting(line, out);
        }
        let usual = self.rows[..rows].get(1).map_or(0, |second| second.gap);
        let is_set_apart = gap > usual || after_comment;
        let problem = if is_set_apart { Problem::MissingRows } else { Problem::LeftoverRows };
        let error = self.first_bad_row(rows).unwrap_or_else(|| problem(rows).at(line));
        self.rows.drain(..rows);
        self.emit(Err(error), out);
    }

    fn first_bad_row(&mut self, rows: usize) -> Option<ReadError> {
        self.rows[..rows].iter_mut().find_map(|row| row.error.take())
    }

    /// No further row can belong to the boards so far.
    fn end_block(&mut self, out: &mut Records) {
        if self.rows.is_empty() {
            self.accept_waiting(out);
        } else {
            self.cut_short(self.rows.len(), out);
        }
    }

    fn accept_waiting(&mut self, out: &mut Records) {
        while let Some(board) = self.waiting.boards.pop_front() {
            self.emit(board, out);
        }
    }

    /// Gives an error for each board that waits, since the rows do not add up at `seen_at`.
    fn reject_waiting(&mut self, seen_at: u64, out: &mut Records) {
        while let Some(board) = self.waiting.boards.pop_front() {
            let shifted = Problem::ShiftedRows { seen_at }.at(self.waiting.first_line);
            self.emit(Err(board.err().unwrap_or(shifted)), out);
        }
    }

    /// Passes a board on, or holds it for its answer.
    fn emit(&mut self, board: Result<Board, ReadError>, out: &mut Records) {
        self.release_unanswered(out);
        self.check_count(out);
        match board {
            Ok(board) if out.options().wanted.answers => {
                self.unanswered = Some((board, StatedAnswer::NONE));
            }
            Ok(board) => out.push(board, "", None),
            Err(error) => {
                self.unread.error = None;
                out.push_bad_board("", error);
            }
        }
    }

    /// Reports the count if one more board goes over it.
    fn check_count(&mut self, out: &mut Records) {
        let is_reached = |(count, _): &mut (u32, u64)| out.places() >= u64::from(*count);
        if let Some((count, at)) = self.count.take_if(is_reached) {
            out.push_fault(Problem::MoreThanCounted(count).at(at));
        }
    }

    fn release_unanswered(&mut self, out: &mut Records) {
        let Some((board, stated)) = self.unanswered.take() else { return };
        let unread = self.unread.error.take();
        match stated.answer {
            Ok(answer) => out.push_with_unread(board, "", answer, || unread),
            Err(error) => out.push_bad_board("", error),
        }
    }

    /// Takes a line that could be an answer or a count.
    fn number(&mut self, line: LineKind, text: &str, at: u64, out: &mut Records) {
        if let LineKind::Bare(number) = line {
            self.bare_numbers.add(number, at);
        }
        if !self.started {
            match (line, self.bare_numbers.numbers.count) {
                (LineKind::Bare(count), 1) => self.count = Some((count, at)),
                (LineKind::Bare(_), 2) => self.second_count = Some(at),
                (LineKind::Marked(_) | LineKind::Numbered(_), _)
                    if out.options().wanted.answers =>
                {
                    out.push_fault(Problem::AnswerFirst.at(at));
                }
                _ => {}
            }
        }
        if let Some((_, stated)) = &mut self.unanswered {
            stated.add(line, text, at);
            self.unread.error = None;
        }
    }

    /// Ends what follows a board. Bare numbers there that look like a board are not passed over.
    fn end_notes(&mut self, out: &mut Records) {
        self.release_unanswered(out);
        if self.bare_numbers.numbers.count == 0 {
            return;
        }
        let bare = std::mem::take(&mut self.bare_numbers);
        match self.second_count.take() {
            Some(_) if bare.boards() > 0 => self.count = None,
            Some(at) => out.push_fault(Problem::SecondCount.at(at)),
            None => {}
        }
        for board in 0..bare.boards() {
            let read = match bare.numbers.count {
                32 => bare.numbers.board().map_err(Problem::from),
                count => Err(Problem::OneNumberALine(count)),
            };
            self.emit(read.map_err(|problem| problem.at(bare.first_line + 32 * board)), out);
            self.release_unanswered(out);
        }
    }

    fn skip(&mut self, text: &str, at: u64, out: &mut Records) {
        self.has_skipped = true;
        out.skipped.add(at, text);
        self.note_unread(text, at, out.options());
    }

    fn note_unread(&mut self, text: &str, at: u64, options: ReadOptions) {
        let is_settled =
            matches!(self.unanswered, Some((_, StatedAnswer { answer: Ok(Some(_)), .. })));
        if options.wanted.unread && !is_settled {
            self.unread.note(text, at, self.started);
        }
    }
}

impl Grammar for Text {
    fn read(&mut self, ahead: Ahead, out: &mut Records) -> BytesRead {
        // It is filled in place, since copying its numbers would cost as much as reading them.
        let mut line = Line::default();
        let end = line.begin(ahead.text);
        // Most lines are a row and nothing else, and need no second pass.
        if line.numbers.count >= 8
            && matches!(ahead.text.get(end), Some(b'\n' | b'\r'))
            && let Some((_, len)) = ahead.rest_of_line(end)
        {
            self.row(Ok(&line.numbers), line.numbers.count, ahead.line, out);
            return Ok(Some(len));
        }
        let Some((bytes, len)) = ahead.first_line()? else { return Ok(None) };
        let text = line::decode(bytes);
        let at = ahead.line;
        line.finish(&text, end);
        let Line { kind, numbers, rest } = &line;
        match *kind {
            LineKind::Row | LineKind::Comment
                if !rest.is_empty() && columns::reorders_columns(rest) =>
            {
                return Err(Problem::UnreadHeader.at(at));
            }
            LineKind::Row => match refuse_rest(rest) {
                Ok(()) => {
                    self.row(Ok(numbers), numbers.count, at, out);
                    self.note_unread(rest, at, out.options());
                }
                Err(error) => self.row(Err(error.into()), line::digit_runs(&text), at, out),
            },
            // Between boards of four rows it is an empty line.
            LineKind::EmptyCell if self.one_line || !self.started => {
                self.row(Err(Problem::EmptyField), 32, at, out);
            }
            LineKind::RunTogether => {
                let count = if text.trim().len() >= 32 { 32 } else { 8 };
                self.row(Err(Problem::RunTogether), count, at, out);
            }
            // Before the first board it may be a count, which is checked.
            LineKind::Bare(number) if self.started && line::spells_a_row(number) => {
                self.row(Err(Problem::RunTogether), 8, at, out);
            }
            LineKind::Misdecoded => return Err(Problem::MixedEncodings.at(at)),
            LineKind::Blank | LineKind::EmptyCell => {
                self.gap += 1;
                if self.rows.is_empty() && self.gap > self.waiting.row_gap {
                    self.end_block(out);
                }
            }
            LineKind::Comment => {
                self.after_comment = true;
                if self.rows.is_empty() {
                    self.end_block(out);
                }
                if !self.started && line::holds_data(rest.trim_start_matches(['#', '/'])) {
                    self.commented_row.get_or_insert(at);
                }
                self.skip(&text, at, out);
            }
            LineKind::Heading => {
                self.end_block(out);
                self.gap += 1;
                self.skip(&text, at, out);
                // A label in another encoding looks like a heading, and its answer would be lost.
                if let Some((_, stated)) = &mut self.unanswered
                    && out.options().text_in(bytes).is_none()
                    && line::digit_runs(&text) > 0
                {
                    stated.answer = Err(out.options().garbled().at(at));
                }
            }
            LineKind::Bare(_)
            | LineKind::Marked(_)
            | LineKind::Numbered(_)
            | LineKind::Ambiguous
            | LineKind::Impossible => {
                self.end_block(out);
                self.gap += 1;
                self.number(*kind, &text, at, out);
            }
        }
        Ok(Some(len))
    }

    fn lines_in(&self, read: &[u8]) -> u64 {
        matches!(read, [.., b'\n' | b'\r']).into()
    }

    fn is_between_records(&self) -> bool {
        self.rows.is_empty() && self.unread.error.is_none()
    }

    fn sample(&mut self, ahead: Ahead, options: ReadOptions) -> Option<Sample> {
        let sample = sample_from(ahead, self.forced, options)?;
        // The first skipped line is shown to the user, so the grammar must have read one.
        (self.has_skipped || sample.footprint.skipped_lines == 0).then_some(sample)
    }

    fn take(&mut self, run: &Run, line: u64, out: &mut Records) {
        self.end_notes(out);
        self.begin_row();
        let boards = run.boards();
        let taken = boards.len() - 1;
        let mut proved = taken;
        if let Some(row_gap) = run.footprint().unbroken_row_gap {
            self.waiting.row_gap = row_gap;
            while proved > 0 && lines_up_otherwise(&boards[proved - 1], &boards[proved].numbers()) {
                proved -= 1;
            }
        }
        if proved > 0 || self.waiting.is_proved_by(&boards[0].numbers()) {
            self.accept_waiting(out);
            self.release_unanswered(out);
        }
        let room = self.count.map(|(count, _)| u64::from(count).saturating_sub(out.places()));
        let counted = room.map_or(proved, |room| proved.min(room as usize));
        out.extend(run, 0..counted);
        if counted < proved {
            self.check_count(out);
            out.extend(run, counted..proved);
        }
        for (index, &board) in boards[..taken].iter().enumerate().skip(proved) {
            self.waiting.push(Ok(board), line + index as u64 * run.footprint().lines);
        }
    }

    fn pause(&mut self, out: &mut Records) {
        // A board that is typed or sent alone has no rows after it to line up with.
        if self.rows.is_empty() && self.waiting.boards.len() == 1 {
            self.accept_waiting(out);
        }
    }

    fn finish(&mut self, is_whole: bool, out: &mut Records) {
        if !is_whole {
            self.pause(out);
            if !self.rows.is_empty()
                && self.waiting.is_proved_by(self.numbers(self.rows.len()).kept())
            {
                self.accept_waiting(out);
            }
            return self.release_unanswered(out);
        }
        self.end_block(out);
        self.end_notes(out);
        let found = out.places();
        if let Some(at) = self.commented_row.filter(|_| found == 0) {
            out.push_bad_board("", Problem::CommentedOut.at(at));
        }
        if let Some((counted, at)) = self.count.filter(|_| self.started)
            && found < counted.into()
        {
            out.push_fault(Problem::FewerThanCounted { counted, found }.at(at));
        }
    }

    fn kept_layout(&self) -> Option<KeptLayout> {
        None
    }
}
