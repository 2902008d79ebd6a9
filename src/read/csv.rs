//! The `csv` layout: a record a board, under a header or without one.

use std::borrow::Cow;

use super::columns::{self, BadRecord, Columns};
use super::grammar::{Ahead, Grammar, Step, line_ends};
use super::line::{self, Line};
use super::stencil::{Hole, Meaning, Run, Sample, Spelling};
use super::{
    HashRows, KeptLayout, KeptRow, Problem, ReadError, ReadOptions, Records, RowKind, Splitter,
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
    header: Option<Columns>,
    /// The header's own words, for errors.
    names: Vec<String>,
    headers_read: u64,
    /// How many cells a row has when it is written back, before those that are added.
    width: usize,
    /// Lines so far that a spreadsheet does not show as rows, such as a cell's second line.
    hidden_lines: u64,
}

/// What a line is, before it is split.
enum Start {
    Record,
    Blank,
    /// A title, a comment or a fence.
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
            header: None,
            names: Vec::new(),
            headers_read: 0,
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

    fn classify(&mut self, text: &str, at: u64, options: ReadOptions) -> Start {
        let delimiter = char::from(self.delimiter);
        let trimmed = line::trim(text);
        let could_be_board = line::digit_runs(text) >= 8;
        if at == self.first_line && self.has_header {
            return Start::Record;
        }
        if trimmed.is_empty() && !text.contains(delimiter) {
            return Start::Blank;
        }
        if line::holds_only_missing_values(text) {
            return Start::Record;
        }
        if text.starts_with("# ") && could_be_board {
            // NumPy puts `# ` before a header, and joined files repeat theirs.
            self.splitter.split_line(text.as_bytes());
            let header = Columns::from_header(&self.splitter.decoded(), options);
            let has_numbers = line::words(text).filter_map(line::whole_number).count() >= 8;
            return match options.hash_rows {
                _ if matches!(header, Some(Ok(_))) => Start::Record,
                _ if !has_numbers => Start::Skipped,
                Some(HashRows::Read) => Start::Record,
                Some(HashRows::Skip) => Start::Skipped,
                None => Start::HashRow,
            };
        }
        // `#2` and `#REF!` are cells, if others stand beside them.
        let is_comment =
            trimmed.starts_with("# ") || (trimmed.starts_with('#') && !text.contains(delimiter));
        let is_damaged_record = line::has_run_together_board(text)
            || (!self.has_header
                && text.split(delimiter).filter_map(line::whole_number).count() >= 3);
        let is_title = at < self.first_line && !is_damaged_record;
        if is_title || (is_comment && !could_be_board) || line::is_fence(text) {
            Start::Skipped
        } else {
            Start::Record
        }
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

    fn columns(&self, fields: &[Cow<str>]) -> Result<Cow<'_, Columns>, Problem> {
        match &self.header {
            Some(header) => Ok(Cow::Borrowed(header)),
            None => Columns::without_header(fields).map(Cow::Owned),
        }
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
            if field.contains(['\n', '\r'])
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

    /// Reads the record that was split last.
    fn read_record(&mut self, at: u64, out: &mut Records) -> Result<RowKind, ReadError> {
        let options = out.options();
        let fields = self.splitter.decoded();
        if fields.iter().all(|field| columns::is_empty(field)) {
            return Ok(RowKind::Empty);
        }
        let columns = self.columns(&fields);
        let id_column = columns.as_ref().ok().and_then(|columns| columns.id);
        let id = id_column.and_then(|at| self.splitter.fields.get(at)).unwrap_or_default();
        let id = options.text_in(id).map(line::trim);
        let record = match columns {
            Ok(columns) => self.board_in(&columns, &fields, options),
            Err(problem) => Err(problem.into()),
        };
        if record.is_ok() && self.header.is_none() {
            let given =
                [("--board-column", options.board_column), ("--id-column", options.id_column)];
            if let Some((flag, Some(name))) = given.into_iter().find(|(_, name)| name.is_some()) {
                return Err(Problem::NoSuchColumn { flag, name: name.to_owned() }.at(at));
            }
        }
        let bad = match (record, id) {
            (Ok(_), None) if options.wanted.ids => {
                BadRecord { column: id_column, problem: options.garbled() }
            }
            (Ok((board, answer)), id) => {
                // A line end inside an id reads the same however the file's lines end.
                let id = id.unwrap_or_default().replace("\r\n", "\n").replace('\r', "\n");
                out.push(board, &id, answer);
                return Ok(RowKind::Board);
            }
            (Err(bad), _) => bad,
        };
        // Joined files repeat their header, so one may stand anywhere.
        let could_be_header = fields.len() > 1 || at == self.first_line;
        let header = Columns::from_header(&fields, options).filter(|_| could_be_header);
        if header.is_some() || columns::is_numbered_header(&fields) {
            self.header = header.transpose().map_err(|problem| problem.at(at))?;
            self.names = fields.into_iter().map(Cow::into_owned).collect();
            self.width = self.names.len();
            self.headers_read += 1;
            return Ok(RowKind::Header);
        }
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

/// A spreadsheet's name for a column: A for 0, and AA for 26.
fn column_letters(column: usize) -> String {
    let mut letters = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

impl Grammar for Csv {
    fn read(&mut self, ahead: Ahead, out: &mut Records) -> Step {
        let Some((bytes, line_len)) = ahead.first_line()? else { return Ok(None) };
        let text = String::from_utf8_lossy(bytes);
        let whole_line = |kind: RowKind| KeptRow::new(kind, ahead.offset, bytes.len());
        let start = self.classify(&text, ahead.line, out.options());
        if matches!(start, Start::Blank | Start::Skipped) {
            if line::declared_delimiter(&text).is_some() {
                self.hidden_lines += 1;
            } else if columns::reorders_columns(&text) {
                return Err(Problem::UnreadHeader.at(ahead.line));
            } else if Line::classify(&text) != Line::Blank {
                out.skipped.add(ahead.line, &text);
            }
            out.keep(whole_line(RowKind::Other));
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
            _ => self.read_record(ahead.line, out)?,
        };
        self.hidden_lines += line_ends(&ahead.text[..len]);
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

    fn context(&self) -> u64 {
        self.headers_read
    }

    fn sample(&mut self, ahead: Ahead, options: ReadOptions) -> Option<Sample> {
        let is_named = options.id_column.or(options.board_column).is_some();
        let is_unsettled = self.header.is_none() && is_named;
        if ahead.line <= self.first_line || is_unsettled || ahead.text.starts_with(b"\n") {
            return None;
        }
        let Ok(Some((record_len, mut len))) = self.split(ahead) else { return None };
        let fields = self.splitter.decoded();
        let columns = self.columns(&fields).ok()?;
        let (board, _) = self.board_in(&columns, &fields, options).ok()?;
        if options.wanted.rows && fields.len() != self.width {
            return None;
        }
        if !options.wanted.rows {
            len = ahead.past_empty_lines(len);
        }
        let mut sample = Sample::new(board, record_len, len);
        let places = self.splitter.places(&ahead.text[..record_len])?;
        for (field, place) in places.into_iter().enumerate().take(columns.width) {
            let is_id = columns.id == Some(field);
            let is_answer = columns.answer == Some(field);
            // Without a header, the fields before an id must stay as empty as they are here.
            let is_free = self.header.is_some() || is_id || is_answer;
            let meaning = Meaning::of(is_id, is_answer, options.wanted)?;
            let hole = match columns.numbers_in(field) {
                Some(_) if meaning != Meaning::Nothing => return None,
                Some(numbers) => Hole::Numbers(numbers),
                None if is_free => Hole::FreeText(meaning, Spelling::Csv(self.delimiter)),
                None => continue,
            };
            sample.holes.push((place, hole));
        }
        Some(sample)
    }

    fn take(&mut self, run: &Run, _line: u64, out: &mut Records) {
        let count = run.boards().len() - 1;
        self.hidden_lines += count as u64 * run.shape().line_ends_in_record;
        out.extend(run, 0..count);
    }

    fn kept_layout(&self) -> Option<KeptLayout> {
        Some(KeptLayout::Csv { delimiter: self.delimiter })
    }
}
