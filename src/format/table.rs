//! The `csv` layout: lines to records, and records to boards.

use std::ops::Range;

use super::columns::{self, Columns, Field};
use super::fields::Fields;
use super::kept::RowKind;
use super::stencil::{Hole, Meaning, Spelling};
use super::{LONGEST_RECORD, Problem, ReadError, ReadOptions, Records, line};
use crate::board::Board;

pub(super) struct Table {
    pub delimiter: u8,
    pub header: Option<Columns>,
    /// The first line of a record whose quote is still open, and its text so far.
    open: Option<(u64, Vec<u8>)>,
}

impl Table {
    pub fn new(delimiter: u8, header: Option<Columns>) -> Self {
        Self { delimiter, header, open: None }
    }

    pub fn is_between_records(&self) -> bool {
        self.open.is_none()
    }

    pub fn renumber(&mut self, lines: u64) {
        self.open.iter_mut().for_each(|(line, _)| *line += lines);
    }

    /// Reads a line and its end. An error here means that the rest cannot be understood.
    pub fn read(
        &mut self,
        line: &[u8],
        end: &[u8],
        at: u64,
        out: &mut Records,
    ) -> Result<(), ReadError> {
        if self.open.is_none() && (line.is_empty() || line::is_skipped_among_records(line)) {
            out.keep(RowKind::Other, line);
            return Ok(());
        }
        // Trying a line alone behind a quote, not the whole record again, keeps long ones linear.
        let closes = self.open.is_none()
            || (line.contains(&b'"')
                && Fields::split(&[b"\"", line].concat(), self.delimiter).is_some());
        let (at, mut record) = self.open.take().unwrap_or((at, Vec::new()));
        record.extend_from_slice(line);
        match closes.then(|| Fields::split(&record, self.delimiter)).flatten() {
            Some(fields) => self.record(record, &fields, at, out),
            None => {
                record.extend_from_slice(end);
                let is_endless = record.len() > LONGEST_RECORD;
                self.open = Some((at, record));
                if is_endless { self.finish() } else { Ok(()) }
            }
        }
    }

    pub fn finish(&self) -> Result<(), ReadError> {
        self.open.as_ref().map_or(Ok(()), |(at, _)| Err(Problem::UnclosedQuote.at(*at)))
    }

    fn record(
        &mut self,
        mut text: Vec<u8>,
        raw: &Fields,
        at: u64,
        out: &mut Records,
    ) -> Result<(), ReadError> {
        let kind = self.interpret(raw, at, out)?;
        // What is added to a kept row must stand in the same column in every row.
        if let Some(header) = self.header.as_ref().filter(|_| out.options().wanted.rows) {
            text.resize(text.len() + header.width.saturating_sub(raw.len()), self.delimiter);
            if raw.len() > header.width && kind != RowKind::Bad {
                text.truncate(raw.place(header.width - 1).end);
            }
        }
        out.keep(kind, &text);
        Ok(())
    }

    fn interpret(
        &mut self,
        raw: &Fields,
        at: u64,
        out: &mut Records,
    ) -> Result<RowKind, ReadError> {
        let (fields, options) = (raw.decoded(), out.options());
        if fields.iter().all(|field| columns::is_empty(field)) {
            return Ok(RowKind::Empty);
        }
        let mut guessed = None;
        let columns = match &self.header {
            Some(header) => Ok(header),
            None => Columns::guess(&fields).map(|columns| &*guessed.insert(columns)),
        };
        let id = columns.as_ref().ok().and_then(|columns| raw.get(columns.id?)).unwrap_or_default();
        let id = options.id_in(id).map(line::trim);
        let record =
            columns.and_then(|columns| read_record(columns, &fields, self.delimiter, options));
        if let (Some(name), None, Ok(_)) = (options.id_column, &self.header, &record) {
            return Err(Problem::NoIdColumn(name.to_owned()).at(at));
        }
        match (record, id) {
            (Ok(_), None) if options.wanted.ids => out.push_bad_board("", options.garbled().at(at)),
            (Ok((board, answer)), id) => {
                let id = id.unwrap_or_default();
                // A line end inside an id reads the same however the file's lines end.
                out.push(board, id.replace("\r\n", "\n").replace('\r', "\n").as_bytes(), answer);
                return Ok(RowKind::Board);
            }
            // Joined files repeat their header, so one may stand anywhere.
            (Err(problem), id) => match Columns::from_header(&fields, options.id_column) {
                Some(header) => {
                    self.header = Some(header.map_err(|problem| problem.at(at))?);
                    return Ok(RowKind::Header);
                }
                None if columns::is_numbered_header(&fields) => return Ok(RowKind::Header),
                None => out.push_bad_board(id.unwrap_or_default(), problem.at(at)),
            },
        }
        Ok(RowKind::Bad)
    }

    /// The holes of a good record.
    pub fn holes(&self, record: &[u8], options: ReadOptions) -> Option<Vec<(Range<usize>, Hole)>> {
        let raw = Fields::split(record, self.delimiter)?;
        let columns = self.header.clone().or_else(|| Columns::guess(&raw.decoded()).ok())?;
        if options.wanted.rows && self.header.is_some() && raw.len() != columns.width {
            return None;
        }
        let mut holes = Vec::new();
        for field in 0..raw.len().min(columns.width) {
            let (place, spelling) = match (raw.place(field), &record[raw.place(field)]) {
                (place, [b'"', .., b'"']) => (place.start + 1..place.end - 1, Spelling::Quoted),
                (place, _) => (place, Spelling::Bare(self.delimiter)),
            };
            let (is_id, is_answer) = (columns.id == Some(field), columns.answer == Some(field));
            let (is_id_read, is_answer_read) =
                (is_id && options.wanted.ids, is_answer && options.wanted.answers);
            let hole = match (columns.numbers_in(field), is_id_read, is_answer_read) {
                (Some(numbers), false, false) => Hole::Numbers(numbers),
                (None, true, false) => Hole::FreeText(Meaning::Id, spelling),
                (None, false, true) => Hole::FreeText(Meaning::Answer, spelling),
                // Without a header, the fields before an id must stay as empty as they are here.
                (None, false, false) if self.header.is_none() && !is_id && !is_answer => continue,
                (None, false, false) => Hole::FreeText(Meaning::Nothing, spelling),
                _ => return None,
            };
            holes.push((place, hole));
        }
        Some(holes)
    }
}

fn read_record(
    columns: &Columns,
    fields: &[Field],
    delimiter: u8,
    options: ReadOptions,
) -> Result<(Board, Option<u32>), Problem> {
    // A stray quote pairs with one on a later line, and hides the rows between them in one field.
    let is_row = |row: &str| row.contains(char::from(delimiter)) && line::digit_runs(row) >= 32;
    let hides_rows = |(at, field): (usize, &Field)| {
        field.contains(['\n', '\r'])
            && columns.numbers_in(at) != Some(0..32)
            && field.split(['\n', '\r']).any(is_row)
    };
    if fields.iter().enumerate().any(hides_rows) {
        return Err(Problem::UnclosedQuote);
    }
    let board = columns.board(fields)?;
    let answer = columns.answer.and_then(|at| fields.get(at)).filter(|_| options.wanted.answers);
    Ok((board, answer.map_or(Ok(None), |field| columns::answer_in(field))?))
}
