//! Answers as plain lines, CSV or JSON.

use std::borrow::Cow;
use std::ops::Range;

use super::document::BEFORE_ITEM;
use super::fields::{csv_field, json_string};
use super::pen::{PIECE, Pen};
use super::result_fields::{Punctuation, ResultFields};
use super::spreadsheet_text;
use crate::board::Score;
use crate::read::{Entry, Id, Records};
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

/// The ids of a batch's good boards as they are written, one after another.
struct SpeltIds<'a> {
    /// With a piece's worth of padding.
    text: Vec<u8>,
    ends: Cow<'a, [u32]>,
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
    pub fn write(
        &self,
        file: &str,
        records: &Records,
        solutions: Solutions,
        paper: Vec<u8>,
    ) -> Vec<u8> {
        let mut pen = Pen::new(paper);
        if self.format == ResultFormat::Plain && !self.routes && !records.has_faults() {
            pen.push_lines(solutions.answers);
            return pen.finish();
        }
        // Each row also writes the start of the next, which spares it a copy.
        let start = self.row_start(file);
        let fields = self.row_end(solutions, &start);
        let ids = (self.format != ResultFormat::Plain).then(|| self.spelt_ids(records));
        pen.push(&start);
        let mut written = 0;
        for (good_before, id, error) in records.bad_boards() {
            pen = good_rows(pen, written..good_before, ids.as_ref(), &fields);
            written = good_before;
            if ids.is_some() {
                self.push_id(&mut pen, id);
            }
            pen.push(&self.failure_after_id(&error.to_string()));
            pen.push(&start);
        }
        pen = good_rows(pen, written..solutions.answers.len(), ids.as_ref(), &fields);
        pen.erase(start.len());
        pen.finish()
    }

    fn spelt_ids<'a>(&self, records: &'a Records) -> SpeltIds<'a> {
        let (text, ends) = records.own_ids();
        // One look at all the ids is far cheaper than one at each.
        let has_no_signs = text.iter().fold(true, |all, &byte| all & starts_plainly(byte));
        let mut firsts = [0].iter().chain(ends).filter_map(|&start| text.get(start as usize));
        let start_plainly = has_no_signs || firsts.all(|&first| starts_plainly(first));
        if records.has_ids && start_plainly && are_plain(text) {
            return SpeltIds { text: [text, &[0; PIECE]].concat(), ends: ends.into() };
        }
        let mut pen = Pen::new(Vec::new());
        let mut ends = Vec::with_capacity(ends.len());
        for entry in records.entries() {
            if let Entry::Board { id, .. } = entry {
                self.push_id(&mut pen, id);
                ends.push(pen.len() as u32);
            }
        }
        pen.push(&[0; PIECE]);
        SpeltIds { text: pen.finish(), ends: ends.into() }
    }

    /// In JSON, without its quotes.
    #[inline(always)]
    fn push_id(&self, pen: &mut Pen, id: Id) {
        let mut digits = itoa::Buffer::new();
        let text = id.spelt(&mut digits);
        if id.own.is_none()
            || (are_plain(text.as_bytes()) && text.bytes().take(1).all(starts_plainly))
        {
            pen.push(text.as_bytes());
        } else if self.format == ResultFormat::Csv {
            pen.push(&self.cell(text, b','));
        } else {
            let string = json_string(text);
            pen.push(&string.as_bytes()[1..string.len() - 1]);
        }
    }

    /// What stands before a row's id.
    fn row_start(&self, file: &str) -> Vec<u8> {
        match self.format {
            ResultFormat::Plain => Vec::new(),
            ResultFormat::Csv => [&self.cell(file, b','), &b","[..]].concat(),
            ResultFormat::Jsonl | ResultFormat::Json => {
                let (before, _) = self.around_json_row();
                format!("{before}{{\"file\":{},\"id\":\"", json_string(file)).into_bytes()
            }
        }
    }

    /// What stands after a good row's id, followed by `next`.
    fn row_end<'a>(&self, solutions: Solutions<'a>, next: &[u8]) -> ResultFields<'a> {
        match self.format {
            ResultFormat::Plain => ResultFields::new(
                solutions,
                &Punctuation {
                    before_answer: b"",
                    before_route: b"\t",
                    between_fish: b' ',
                    end: b"\n",
                },
            ),
            ResultFormat::Csv => self.csv_fields(solutions, b',', &[b"\n", next].concat()),
            ResultFormat::Jsonl | ResultFormat::Json => self.json_fields(solutions, "\"", "", next),
        }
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

    pub(super) fn csv_fields<'a>(
        &self,
        solutions: Solutions<'a>,
        delimiter: u8,
        next: &[u8],
    ) -> ResultFields<'a> {
        let no_error: &[u8] = if self.errors { &[delimiter] } else { &[] };
        let punctuation = Punctuation {
            before_answer: &[delimiter],
            before_route: &[delimiter],
            between_fish: b' ',
            end: &[no_error, next].concat(),
        };
        ResultFields::new(solutions, &punctuation)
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
    pub(super) fn json_fields<'a>(
        &self,
        solutions: Solutions<'a>,
        before: &str,
        prefix: &str,
        next: &[u8],
    ) -> ResultFields<'a> {
        let after_route = if self.routes { "]" } else { "" };
        let error = if self.errors { format!(",\"{prefix}error\":null") } else { String::new() };
        let (_, after) = self.around_json_row();
        let punctuation = Punctuation {
            before_answer: &format!("{before},\"{prefix}answer\":").into_bytes(),
            before_route: &format!(",\"{prefix}route\":[").into_bytes(),
            between_fish: b',',
            end: &[format!("{after_route}{error}}}{after}").as_bytes(), next].concat(),
        };
        ResultFields::new(solutions, &punctuation)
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

/// A function of its own, so that the pen stays in registers.
#[inline(never)]
fn good_rows(pen: Pen, boards: Range<usize>, ids: Option<&SpeltIds>, fields: &ResultFields) -> Pen {
    // The argument itself would stay in memory.
    let mut pen = pen;
    let Some(SpeltIds { text, ends }) = ids else {
        for board in boards {
            fields.push(&mut pen, board);
        }
        return pen;
    };
    let mut id_start = boards.start.checked_sub(1).map_or(0, |before| ends[before] as usize);
    for (board, &id_end) in boards.clone().zip(&ends[boards]) {
        while id_start < id_end as usize {
            let len = PIECE.min(id_end as usize - id_start);
            pen.push_piece(text[id_start..].first_chunk().expect("ids are padded"), len);
            id_start += len;
        }
        fields.push(&mut pen, board);
    }
    pen
}

/// Whether no byte needs quoting or spelling out. In UTF-8, the controls beyond ASCII and the marks
/// that reorder text start with one of the four last bytes.
#[inline(always)]
fn are_plain(bytes: &[u8]) -> bool {
    let is_special =
        |byte: u8| matches!(byte, b',' | b';' | b'"' | b'\\' | 0x7f | 0xc2 | 0xd8 | 0xe2 | 0xef);
    bytes.iter().fold(true, |all, &byte| all & (byte >= b' ') & !is_special(byte))
}

/// No formula starts with a letter, a digit or Hangul.
#[inline(always)]
fn starts_plainly(first: u8) -> bool {
    matches!(first, b'0'..=b'9' | b'A'..=b'z' | 0xea..=0xed)
}
