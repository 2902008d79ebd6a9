//! The `csv` layout: a record a board, under a header or without one.

use std::borrow::Cow;

use super::columns::{self, BadRecord, Columns};
use super::grammar::{Ahead, BytesRead, Grammar, line_ends};
use super::line::{self, Census, Line, LineKind};
use super::stencil::{Run, Sample, Spelling};
use super::{
    HashRows, KeptLayout, KeptRow, Problem, ReadError, ReadOptions, Records, RowKind, Splitter,
    numbers, tidy,
};
use crate::board::Board;

/// A short row is padded when it is written back. Without a limit, a wide header over short rows
/// would make a small file take any amount of memory.
const MOST_MISSING_CELLS: usize = 256;

/// Without a header, the widest of so many rows decides where the added columns stand.
const ROWS_THAT_SET_THE_WIDTH: usize = 200;

pub(super) struct Csv {
    delimiter: u8,
    splitter: Splitter,
    /// The line of the header, or else of the first record. Those before it are titles.
    first_line: u64,
    has_header: bool,
    columns: Columns,
    /// The header's own words.
    names: Vec<String>,
    has_read_record: bool,
    /// How many cells a row has when it is written back, before those that are added.
    width: usize,
    /// Lines so far that a spreadsheet does not show as rows, such as a cell's second line.
    hidden_lines: u64,
}

/// What a line is, before it is split.
enum Start {
    Record,
    /// A blank line, a title, a comment or a fence.
    Skipped,
    /// A comment or a record: only the user knows.
    HashRow,
}

impl Csv {
    pub fn with_header(delimiter: u8, first_line: u64) -> Self {
        Self {
            delimiter,
            splitter: Splitter::new(delimiter),
            first_line,
            has_header: true,
            columns: Columns::default(),
            names: Vec::new(),
            has_read_record: false,
            width: 0,
            hidden_lines: 0,
        }
    }

    pub fn without_header(delimiter: u8, first: Ahead, options: ReadOptions) -> Self {
        let mut csv = Self { has_header: false, ..Self::with_header(delimiter, first.line) };
        if options.wanted.rows {
            let lines = first.text.split(|byte| b"\r\n".contains(byte));
            for line in lines.filter(|line| !line.is_empty()).take(ROWS_THAT_SET_THE_WIDTH) {
                csv.splitter.split_line(line);
                csv.width = csv.width.max(csv.splitter.fields.len());
            }
        }
        csv
    }

    fn classify(&self, text: &str, at: u64, options: ReadOptions) -> Start {
        let trimmed = line::trim(text);
        let has_cells = || text.contains(char::from(self.delimiter));
        // `#2` and `#REF!` are cells, if others stand beside them.
        let is_comment = trimmed.starts_with("# ")
            || trimmed.starts_with("// ")
            || (numbers::is_ended(trimmed) && !has_cells());
        if at == self.first_line && self.has_header {
            Start::Record
        } else if is_comment && !self.is_header(text) {
            let words = text.split(char::from(self.delimiter)).flat_map(numbers::words);
            match options.hash_rows {
                _ if words.filter_map(numbers::whole_number).count() < 8 => Start::Skipped,
                Some(HashRows::Read) => Start::Record,
                Some(HashRows::Skip) => Start::Skipped,
                None => Start::HashRow,
            }
        } else if line::is_fence(text) || (at < self.first_line && !self.is_damaged_record(text)) {
            Start::Skipped
        } else {
            Start::Record
        }
    }

    fn is_damaged_record(&self, title: &str) -> bool {
        let numbers = title.split(char::from(self.delimiter)).filter_map(numbers::whole_number);
        line::holds_only_missing_values(title)
            || Census::of(title).longest_run >= 32
            || (!self.has_header && numbers.count() >= 3)
    }

    /// Joined files repeat their header, so it may stand anywhere.
    fn is_header(&self, text: &str) -> bool {
        !self.names.is_empty() && !text.is_empty() && tidy(text) == tidy(&self.names.concat())
    }

    /// The record that `ahead` starts with: its length, and its length with its line end.
    fn split(&mut self, ahead: Ahead) -> Result<Option<(usize, usize)>, ReadError> {
        let len = self.splitter.split(ahead.text);
        let record = len.and_then(|len| Some((len, ahead.rest_of_line(len)?.1)));
        if record.is_none() && (ahead.is_end || ahead.is_at_limit()) {
            return Err(Problem::UnclosedQuote.at(ahead.line));
        }
        Ok(record)
    }

    fn board_in(
        &self,
        columns: &Columns,
        fields: &[Cow<str>],
        options: ReadOptions,
    ) -> Result<(Board, Option<u32>), BadRecord> {
        // A stray quote pairs with one on a later line, and hides the rows between them in one field.
        let is_row =
            |row: &str| row.contains(char::from(self.delimiter)) && line::digit_runs(row) >= 32;
        for (at, field) in fields.iter().enumerate() {
            if field.len() >= 64
                && memchr::memchr2(b'\n', b'\r', field.as_bytes()).is_some()
                && columns.numbers_in(at) != Some(0..32)
                && field.split(['\n', '\r']).any(is_row)
            {
                return Err(BadRecord { column: Some(at), problem: Problem::UnclosedQuote });
            }
        }
        let read = columns.read(fields, options)?;
        let is_too_wide = fields.iter().skip(self.width).any(|field| !columns::is_empty(field));
        if options.wanted.rows && is_too_wide {
            return Err(Problem::WiderThanFirstRows(self.width).into());
        }
        Ok(read)
    }

    fn read_header(&mut self, names: Vec<String>, options: ReadOptions) -> Result<(), Problem> {
        let columns = Columns::from_header(&names, options)?;
        self.columns = columns.ok_or_else(|| columns::not_understood(options))?;
        self.width = names.len();
        self.names = names;
        Ok(())
    }

    /// R gives the column of row names no cell in the header. The first record shows that.
    fn name_first_column(&mut self, options: ReadOptions) {
        let fields = self.splitter.decoded();
        let names = [&[String::new()], &self.names[..]].concat();
        // Beside an id, the extra cell may be half of it, cut at a comma that was not quoted.
        if fields.len() == names.len()
            && (!self.columns.is_id_named || numbers::whole_number(&fields[0]).is_some())
            && let Ok(Some(columns)) = Columns::from_header(&names, options)
            && !columns.is_by_position()
            && columns.read(&fields, ReadOptions::default()).is_ok()
        {
            (self.columns, self.width, self.names) = (columns, names.len(), names);
        }
    }

    /// Reads the record that was split last, which starts with the line `text`.
    fn read_record(&mut self, text: &str, at: u64, out: &mut Records) -> Result<RowKind, Problem> {
        let options = out.options();
        if at == self.first_line && self.has_header {
            let names = self.splitter.decoded().into_iter().map(Cow::into_owned).collect();
            return self.read_header(names, options).map(|()| RowKind::Header);
        }
        // A spreadsheet saves an empty row so. In a single column, it is an empty cell.
        if self.splitter.fields.len() > 1 && self.splitter.fields.iter().all(is_blank) {
            return Ok(RowKind::Empty);
        }
        if !std::mem::replace(&mut self.has_read_record, true) && !self.names.is_empty() {
            self.name_first_column(options);
        }
        let fields = self.splitter.decoded();
        let columns = self.columns.of_record(&fields);
        let id_column = columns.as_ref().ok().and_then(|columns| columns.id);
        let id = id_column.and_then(|at| self.splitter.fields.iter().nth(at)).unwrap_or_default();
        let id = options.text_in(id).map(line::trim);
        let record = columns
            .map_err(BadRecord::from)
            .and_then(|columns| Ok((self.board_in(&columns, &fields, options)?, columns)));
        out.has_ids |= id_column.is_some();
        let bad = match (record, id) {
            (Ok(_), None) if options.wanted.ids => {
                BadRecord { column: id_column, problem: options.garbled() }
            }
            (Ok(((board, answer), columns)), id) => {
                let mut id = Cow::from(id.unwrap_or_default());
                // A line end inside an id reads the same however the file's lines end.
                if id.contains('\r') {
                    id = id.replace("\r\n", "\n").replace('\r', "\n").into();
                }
                out.push_with_unread(board, &id, answer, || {
                    let BadRecord { column, problem } = columns.unread(&fields)?;
                    Some(problem.at(at).within(self.cell_name(at, "", column)))
                });
                return Ok(RowKind::Board);
            }
            (Err(_), _) if self.is_header(&fields.concat()) => return Ok(RowKind::Header),
            (Err(_), _) if columns::holds_names(text, self.delimiter) => {
                return Err(Problem::SecondHeader);
            }
            (Err(bad), _) => bad,
        };
        let id = id.unwrap_or_default();
        out.push_bad_board(id, bad.problem.at(at).within(self.cell_name(at, id, bad.column)));
        Ok(RowKind::Bad)
    }

    /// Such as `row 5, id "kim", column C (dir1)`.
    fn cell_name(&self, line: u64, id: &str, column: Option<usize>) -> String {
        let mut name = format!("row {}", line - self.hidden_lines);
        if !id.is_empty() {
            name += &format!(", id \"{}\"", line::excerpt(id));
        }
        if let Some(column) = column {
            name += &format!(", column {}", column_letters(column));
            if let Some(title) = self.names.get(column).filter(|title| !columns::is_empty(title)) {
                name += &format!(" ({})", line::excerpt(title));
            }
        }
        name
    }
}

fn is_blank(field: &[u8]) -> bool {
    columns::is_empty(&line::decode(field))
}

/// A spreadsheet's name for a column: A for 0, and AA for 26.
fn column_letters(column: usize) -> String {
    let mut letters = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

impl Grammar for Csv {
    fn read(&mut self, ahead: Ahead, out: &mut Records) -> BytesRead {
        let Some((bytes, line_len)) = ahead.first_line()? else { return Ok(None) };
        let text = line::decode(bytes);
        let start = self.classify(&text, ahead.line, out.options());
        if matches!(start, Start::Skipped) {
            if line::declared_delimiter(&text).is_some() {
                self.hidden_lines += 1;
            } else if columns::reorders_columns(&text) {
                return Err(Problem::UnreadHeader.at(ahead.line));
            } else if ahead.line > self.first_line && columns::holds_names(&text, self.delimiter) {
                return Err(Problem::SecondHeader.at(ahead.line));
            } else if Line::scan(&text).kind != LineKind::Blank {
                out.skipped.add(ahead.line, &text);
            }
            out.keep(KeptRow::new(RowKind::Other, ahead.offset, bytes.len()));
            return Ok(Some(line_len));
        }
        let Some((len, with_end)) = self.split(ahead)? else { return Ok(None) };
        let kind = match start {
            Start::HashRow => {
                let id = self.splitter.decoded().swap_remove(0).into_owned();
                let row = self.cell_name(ahead.line, "", None);
                out.push_bad_board(&id, Problem::HashRow.at(ahead.line).within(row));
                RowKind::Bad
            }
            _ => self
                .read_record(&text, ahead.line, out)
                .map_err(|problem| problem.at(ahead.line))?,
        };
        if len > bytes.len() {
            self.hidden_lines += line_ends(&ahead.text[..len]);
        }
        if out.options().wanted.rows {
            let cells = self.splitter.fields.len();
            if cells + MOST_MISSING_CELLS < self.width {
                return Err(Problem::MuchTooShort(MOST_MISSING_CELLS).at(ahead.line));
            }
            let missing_cells = self.width as i32 - cells as i32;
            out.keep(KeptRow { missing_cells, ..KeptRow::new(kind, ahead.offset, len) });
        }
        Ok(Some(with_end))
    }

    fn sample(&mut self, ahead: Ahead, options: ReadOptions) -> Option<Sample> {
        if !self.has_read_record || ahead.line <= self.first_line || ahead.text.starts_with(b"\n") {
            return None;
        }
        let Ok(Some((record_len, mut len))) = self.split(ahead) else { return None };
        let fields = self.splitter.decoded();
        let columns = self.columns.of_record(&fields).ok()?;
        let (board, _) = self.board_in(&columns, &fields, options).ok()?;
        if options.wanted.rows && fields.len() != self.width {
            return None;
        }
        if !options.wanted.rows {
            len = ahead.past_empty_lines(len);
        }
        let mut sample = Sample::new(board, record_len, len);
        sample.footprint.has_id = columns.id.is_some();
        let places = self.splitter.places(&ahead.text[..record_len])?;
        for (field, place) in places.into_iter().enumerate().take(columns.width) {
            // Without a header, the fields before an id must stay as empty as they are here.
            if !self.columns.is_by_position() || columns.uses(field) {
                let hole = columns.hole(field, Spelling::Csv(self.delimiter), options.wanted)?;
                sample.holes.push((place, hole));
            }
        }
        Some(sample)
    }

    fn take(&mut self, run: &Run, _line: u64, out: &mut Records) {
        let count = run.boards().len() - 1;
        self.hidden_lines += count as u64 * run.footprint().line_ends_in_record;
        out.extend(run, 0..count);
    }

    fn kept_layout(&self) -> Option<KeptLayout> {
        Some(KeptLayout::Csv { delimiter: self.delimiter })
    }
}
