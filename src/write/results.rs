//! Answers as plain lines, CSV or JSON.

use std::borrow::Cow;

use super::document::BEFORE_ITEM;
use super::fields::{csv_field, json_string};
use super::pen::{Literal, Pen};
use super::spreadsheet_text;
use crate::board::Score;
use crate::read::{Entry, Records};
use crate::solver::Route;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultFormat {
    Plain,
    Csv,
    Jsonl,
    /// One array.
    Json,
}

/// Which fields are written. They depend on these flags, never on the data.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResultWriter {
    pub format: ResultFormat,
    pub routes: bool,
    pub errors: bool,
    /// Whether CSV is made safe to open in a spreadsheet.
    pub guard: bool,
}

/// The solutions of a batch's good boards. `routes` is empty unless they are written.
#[derive(Clone, Copy)]
pub(crate) struct Solutions<'a> {
    pub answers: &'a [Score],
    pub routes: &'a [Route],
}

/// The text around a good board's answer and route, up to the end of its row.
pub(super) struct ResultFields {
    before_answer: Literal,
    before_route: Literal,
    between_fish: u8,
    end: Literal,
}

impl ResultFields {
    #[inline(always)]
    pub fn push(&self, pen: &mut Pen, solutions: Solutions, board: usize) {
        pen.push_literal(&self.before_answer);
        pen.push_number(solutions.answers[board].get());
        if let Some([first, later @ ..]) = solutions.routes.get(board).map(Route::fish) {
            pen.push_literal(&self.before_route);
            pen.push_number(first.number());
            for fish in later {
                pen.push(&[self.between_fish]);
                pen.push_number(fish.number());
            }
        }
        pen.push_literal(&self.end);
    }
}

impl ResultWriter {
    /// The names of the fields that hold a board's result.
    pub(super) fn result_names(&self) -> impl Iterator<Item = &'static str> {
        ["answer"]
            .into_iter()
            .chain(self.routes.then_some("route"))
            .chain(self.errors.then_some("error"))
    }

    /// A row for each board of `records`, good or bad, written over `paper`.
    pub fn write(&self, file: &str, records: &Records, solutions: Solutions, paper: Vec<u8>) -> Vec<u8> {
        let mut pen = Pen::new(paper);
        if self.format == ResultFormat::Plain && !self.routes && !records.has_faults() {
            for answer in solutions.answers {
                pen.push_number_and_line_end(answer.get());
            }
            return pen.finish();
        }
        let has_ids = self.format != ResultFormat::Plain;
        let (start, fields) = self.row_around_id(file);
        // One look at all the ids is far cheaper than one at each.
        let are_plain = records.own_ids().0.iter().fold(true, |all, &byte| all & is_plain(byte));
        for entry in records.entries() {
            let (id, result) = match entry {
                Entry::Board { id, index } => (id, Ok(index)),
                Entry::Fault { id: Some(id), error } => (id, Err(error)),
                Entry::Fault { id: None, .. } => continue,
            };
            if has_ids {
                pen.push_literal(&start);
                let digits = &mut itoa::Buffer::new();
                let id = id.or_number(digits);
                if are_plain && result.is_ok() && id.bytes().next().is_none_or(starts_plainly) {
                    pen.push(id.as_bytes());
                } else {
                    pen.push(&self.escaped_id(id));
                }
            }
            match result {
                Ok(board) => fields.push(&mut pen, solutions, board),
                Err(error) => pen.push(&self.failure_after_id(&error.to_string())),
            }
        }
        pen.finish()
    }

    fn row_around_id(&self, file: &str) -> (Literal, ResultFields) {
        match self.format {
            ResultFormat::Plain => {
                let [before_answer, before_route, end] = ["", "\t", "\n"].map(Literal::new);
                (Literal::new(""), ResultFields { before_answer, before_route, between_fish: b' ', end })
            }
            ResultFormat::Csv => {
                (Literal::new([&self.cell(file, b','), &b","[..]].concat()), self.csv_fields(b',', b"\n"))
            }
            ResultFormat::Jsonl | ResultFormat::Json => {
                let (before, _) = self.around_json_row();
                let start = format!("{before}{{\"file\":{},\"id\":\"", json_string(file));
                (Literal::new(start), self.json_fields("\"", ""))
            }
        }
    }

    /// In JSON, without its quotes.
    fn escaped_id(&self, id: &str) -> Vec<u8> {
        if self.format == ResultFormat::Csv {
            return self.cell(id, b',');
        }
        let string = json_string(id);
        string.as_bytes()[1..string.len() - 1].to_vec()
    }

    fn failure_after_id(&self, error: &str) -> Vec<u8> {
        match self.format {
            ResultFormat::Plain => b"error\n".to_vec(),
            ResultFormat::Csv => [&self.csv_failure(b',', error), &b"\n"[..]].concat(),
            ResultFormat::Jsonl | ResultFormat::Json => {
                format!("\"{}", self.json_failure("", error)).into_bytes()
            }
        }
    }

    fn cell(&self, text: &str, delimiter: u8) -> Vec<u8> {
        let text: Cow<str> = if self.guard { spreadsheet_text(text) } else { text.into() };
        csv_field(text.as_bytes(), delimiter).into_owned()
    }

    pub(super) fn csv_fields(&self, delimiter: u8, after: &[u8]) -> ResultFields {
        let no_error: &[u8] = if self.errors { &[delimiter] } else { &[] };
        ResultFields {
            before_answer: Literal::new([delimiter]),
            before_route: Literal::new([delimiter]),
            between_fish: b' ',
            end: Literal::new([no_error, after].concat()),
        }
    }

    /// The result's cells for a row with no answer, without a line end.
    pub(super) fn csv_failure(&self, delimiter: u8, error: &str) -> Vec<u8> {
        let mut cells = vec![delimiter; self.result_names().count()];
        if self.errors {
            cells.extend(self.cell(error, delimiter));
        }
        cells
    }

    pub(super) fn around_json_row(&self) -> (&'static str, &'static str) {
        if self.format == ResultFormat::Json { (BEFORE_ITEM, "") } else { ("", "\n") }
    }

    /// `before` closes the member before these, and `prefix` starts each name.
    pub(super) fn json_fields(&self, before: &str, prefix: &str) -> ResultFields {
        let after_route = if self.routes { "]" } else { "" };
        let error = if self.errors { format!(",\"{prefix}error\":null") } else { String::new() };
        let (_, after) = self.around_json_row();
        ResultFields {
            before_answer: Literal::new(format!("{before},\"{prefix}answer\":")),
            before_route: Literal::new(format!(",\"{prefix}route\":[")),
            between_fish: b',',
            end: Literal::new(format!("{after_route}{error}}}{after}")),
        }
    }

    /// The members that end the row of a bad board.
    pub(super) fn json_failure(&self, prefix: &str, error: &str) -> String {
        let member = |name: &str| {
            let value = if name == "error" { json_string(error) } else { "null".to_owned() };
            format!(",\"{prefix}{name}\":{value}")
        };
        let (_, after) = self.around_json_row();
        self.result_names().map(member).collect::<String>() + "}" + after
    }
}

/// A byte that never needs quoting or spelling out. In UTF-8, the controls beyond ASCII and the
/// marks that reorder text start with one of the four last bytes.
#[inline(always)]
fn is_plain(byte: u8) -> bool {
    (byte >= b' ') & !matches!(byte, b',' | b';' | b'"' | b'\\' | 0x7f | 0xc2 | 0xd8 | 0xe2 | 0xef)
}

/// No formula starts with a letter, a digit or Hangul.
#[inline(always)]
fn starts_plainly(first: u8) -> bool {
    matches!(first, b'0'..=b'9' | b'A'..=b'z' | 0xea..=0xed)
}
