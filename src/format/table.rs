//! The `csv` layout: lines to records, and records to boards.

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::columns::{self, Columns, Field};
use super::line;
use super::scan::Fields;
use super::{LONGEST_RECORD, Problem, ReadError, Records};
use crate::board::Board;

/// Splits records that arrive a line at a time.
pub(super) struct Splitter {
    reader: Box<csv_core::Reader>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    used: (usize, usize),
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let reader = Box::new(ReaderBuilder::new().delimiter(delimiter).build());
        Self { reader, bytes: Vec::new(), ends: Vec::new(), used: (0, 0) }
    }

    /// Adds a line, and says whether it ends a record: it does unless a quote is open.
    pub fn push(&mut self, line: &[u8]) -> bool {
        let (bytes, ends) = &mut self.used;
        self.bytes.resize(*bytes + line.len() + 2, 0);
        self.ends.resize(*ends + line.len() + 2, 0);
        // An empty slice would mean the end of the input.
        [line, b"\n"].into_iter().filter(|input| !input.is_empty()).any(|input| {
            let (result, _, more_bytes, more_ends) =
                self.reader.read_record(input, &mut self.bytes[*bytes..], &mut self.ends[*ends..]);
            (*bytes, *ends) = (*bytes + more_bytes, *ends + more_ends);
            result == ReadRecordResult::Record
        })
    }

    /// Takes the record that the last line ended.
    pub fn take(&mut self) -> Vec<&[u8]> {
        let (_, count) = std::mem::take(&mut self.used);
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends[..count]).map(|(&start, &end)| &self.bytes[start..end]).collect()
    }
}

pub(super) fn decode<'a>(fields: &[&'a [u8]]) -> Vec<Field<'a>> {
    fields.iter().map(|field| String::from_utf8_lossy(field)).collect()
}

pub(super) struct Table {
    delimiter: u8,
    splitter: Splitter,
    header: Option<Columns>,
    regular: Option<Fields>,
    /// The first line of a record that is not complete yet, and its length so far.
    open: Option<(u64, usize)>,
}

impl Table {
    pub fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            splitter: Splitter::new(delimiter),
            header: None,
            regular: None,
            open: None,
        }
    }

    pub fn regular(&self) -> Option<Fields> {
        self.regular
    }

    pub fn between_records(&self) -> bool {
        self.open.is_none()
    }

    /// Reads a line. An error here means that the rest of the file cannot be understood.
    pub fn read(&mut self, bytes: &[u8], at: u64, out: &mut Records) -> Result<(), ReadError> {
        if self.open.is_none() && is_skipped(bytes) {
            return Ok(());
        }
        let (at, len) = self.open.take().unwrap_or((at, 0));
        let len = len + bytes.len() + 1;
        if !self.splitter.push(bytes) {
            self.open = Some((at, len));
            return if len > LONGEST_RECORD { self.finish() } else { Ok(()) };
        }
        let raw = self.splitter.take();
        let fields = decode(&raw);
        if fields.iter().all(|field| columns::is_empty(field)) {
            return Ok(());
        }
        let mut guessed = None;
        let columns = match &self.header {
            Some(header) => Ok(header),
            None => Columns::guess(&fields).map(|columns| &*guessed.insert(columns)),
        };
        let known = columns.as_ref().ok().copied();
        let id = known.and_then(|columns| raw.get(columns.id?)).copied().unwrap_or_default();
        let record = columns.and_then(|columns| read_record(columns, &fields, self.delimiter, out));
        match (record, columns::id_in(id)) {
            (Ok(_), None) if out.wanted().ids => out.push_bad_board("", Problem::NotUtf8.at(at)),
            (Ok((board, answer)), id) => {
                out.push(board, id.unwrap_or_default(), answer);
                if self.regular.is_none() {
                    // With no header, fields before the id must be empty, and the scan would not look.
                    let regular = known.and_then(|columns| columns.regular(self.delimiter));
                    self.regular = regular.filter(|it| self.header.is_some() || it.board <= 1);
                }
            }
            // Joined files repeat their header, so one may stand anywhere.
            (Err(problem), id) => match Columns::from_header(&fields) {
                Some(header) => {
                    self.header = Some(header.map_err(|problem| problem.at(at))?);
                    self.regular = None;
                }
                None if is_numbered_header(&fields) => {}
                None => out.push_bad_board(id.unwrap_or_default(), problem.at(at)),
            },
        }
        Ok(())
    }

    pub fn finish(&self) -> Result<(), ReadError> {
        self.open.map_or(Ok(()), |(at, _)| Err(Problem::UnclosedQuote.at(at)))
    }
}

fn read_record(
    columns: &Columns,
    fields: &[Field],
    delimiter: u8,
    out: &Records,
) -> Result<(Board, Option<u32>), Problem> {
    // A stray quote pairs with one on a later line, and hides the rows between them in one field.
    let hides_rows = |(at, field): (usize, &Field)| {
        field.contains('\n')
            && !columns.holds_board(at)
            && field
                .lines()
                .any(|row| row.contains(char::from(delimiter)) && line::digit_runs(row) >= 32)
    };
    if fields.iter().enumerate().any(hides_rows) {
        return Err(Problem::UnclosedQuote);
    }
    let board = columns.board(fields)?;
    let answer = columns.answer.and_then(|at| fields.get(at)).filter(|_| out.wanted().answers);
    Ok((board, answer.map_or(Ok(None), |field| columns::answer_in(field))?))
}

fn is_skipped(bytes: &[u8]) -> bool {
    let is_comment = || line::is_comment_among_records(&String::from_utf8_lossy(bytes));
    bytes.is_empty() || line::is_fence(bytes) || (bytes.contains(&b'#') && is_comment())
}

/// The header that pandas gives to unnamed columns: 0, 1, 2 and so on.
fn is_numbered_header(fields: &[Field]) -> bool {
    let names = fields.iter().filter(|field| !columns::is_empty(field));
    fields.len() >= 32 && names.zip(0..).all(|(name, at)| line::whole_number(name) == Some(at))
}
