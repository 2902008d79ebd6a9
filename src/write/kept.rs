//! For `--keep-columns`: each record as it came, with its answer added.

use serde::de::IgnoredAny;

use super::fields::{csv_field, json_string};
use super::pen::Pen;
use super::results::{ResultFormat, ResultWriter, Solutions};
use super::untrusted::{CALL_SIGNS, FORMULA_STARTS, could_run};
use crate::read::{KeptLayout, KeptRow, Records, RowKind, Splitter, tidy};

/// Goes before the added columns' names if the record has one of those names already.
const PREFIX: &str = "teenshark_";

impl ResultWriter {
    /// Replaces `out` with every row of `records`, which stand in `text`, in the layout that they
    /// came in. Says how many cells were given an apostrophe.
    pub fn write_kept(
        &self,
        text: &[u8],
        records: &Records,
        solutions: Solutions,
        out: &mut Vec<u8>,
    ) -> u64 {
        let paper = std::mem::take(out);
        match records.kept_layout {
            Some(KeptLayout::Csv { delimiter }) => {
                let mut table = KeptCsv::new(self, delimiter, text);
                *out = table.write(records, solutions, paper);
                return table.guarded_cells;
            }
            Some(KeptLayout::Json) => *out = self.write_json(text, records, solutions, paper),
            None => {}
        }
        0
    }

    /// Whether records of this layout can be written back in the format that was asked for.
    pub fn can_keep(&self, layout: KeptLayout) -> bool {
        match self.format {
            ResultFormat::Plain => true,
            ResultFormat::Csv => layout != KeptLayout::Json,
            ResultFormat::Jsonl | ResultFormat::Json => layout == KeptLayout::Json,
        }
    }

    fn write_json(
        &self,
        text: &[u8],
        records: &Records,
        solutions: Solutions,
        paper: Vec<u8>,
    ) -> Vec<u8> {
        let mut pen = Pen::new(paper);
        let (before, after) = self.around_json_row();
        let [fields, prefixed_fields] =
            ["", PREFIX].map(|prefix| self.json_fields(solutions, "", prefix, b""));
        let mut errors = errors(records);
        let mut board = 0;
        let mut object = Vec::new();
        for row in records.rows() {
            if row.kind == RowKind::Other {
                pen.push(after.as_bytes());
                continue;
            }
            let is_board = row.kind == RowKind::Board;
            let is_taken = self.open_object(bytes_of(row, text), is_board, &mut object);
            pen.push(before.as_bytes());
            pen.push(&object);
            if is_board {
                if is_taken { &prefixed_fields } else { &fields }.push(&mut pen, board);
                board += 1;
            } else {
                let prefix = if is_taken { PREFIX } else { "" };
                pen.push(self.json_failure(prefix, &errors(row.kind)).as_bytes());
            }
        }
        pen.finish()
    }

    /// Makes `object` the row as an object on one line, without its closing brace. Says whether it
    /// has a key that would be added.
    fn open_object(&self, row: &[u8], is_board: bool, object: &mut Vec<u8>) -> bool {
        let row = row.trim_ascii();
        let is_json = is_board
            || str::from_utf8(row).is_ok_and(|row| serde_json::from_str::<IgnoredAny>(row).is_ok());
        let mut is_taken = false;
        object.clear();
        match row {
            [b'{', members @ .., b'}'] if is_json && !members.trim_ascii().is_empty() => {
                let is_added_key = |quote: usize| {
                    let after = |name: &str| {
                        row[quote + 1..].strip_prefix(name.as_bytes())?.strip_prefix(b"\"")
                    };
                    self.result_names()
                        .filter_map(after)
                        .any(|rest| rest.trim_ascii_start().starts_with(b":"))
                };
                is_taken = memchr::memchr_iter(b'"', row).any(is_added_key);
                object.extend_from_slice(row[..row.len() - 1].trim_ascii_end());
            }
            [b'[' | b'"', ..] if is_json => {
                object.extend_from_slice(b"{\"board\":");
                object.extend_from_slice(row);
            }
            _ => {
                object.extend_from_slice(b"{\"text\":");
                object.extend(json_string(&String::from_utf8_lossy(row)).as_bytes());
            }
        }
        // In JSON, a line end can stand only between tokens.
        for byte in object {
            *byte = if matches!(*byte, b'\n' | b'\r') { b' ' } else { *byte };
        }
        is_taken
    }
}

fn bytes_of<'a>(row: &KeptRow, text: &'a [u8]) -> &'a [u8] {
    &text[row.bytes.start as usize..row.bytes.end as usize]
}

/// Gives the error of each row that has no board, in order. Only a bad one has any.
fn errors(records: &Records) -> impl FnMut(RowKind) -> String {
    let mut messages = records.bad_boards().map(|(_, _, error)| error.to_string());
    move |kind| {
        if kind == RowKind::Bad { messages.next().unwrap_or_default() } else { String::new() }
    }
}

struct KeptCsv<'a> {
    writer: &'a ResultWriter,
    delimiter: u8,
    splitter: Splitter,
    text: &'a [u8],
    /// For `=` and for the call signs: where in `text` the next one stands, as far as is known.
    next_signs: [usize; 2],
    guarded_cells: u64,
}

impl<'a> KeptCsv<'a> {
    fn new(writer: &'a ResultWriter, delimiter: u8, text: &'a [u8]) -> Self {
        let splitter = Splitter::new(delimiter);
        Self { writer, delimiter, splitter, text, next_signs: [0; 2], guarded_cells: 0 }
    }

    fn write(&mut self, records: &Records, solutions: Solutions, paper: Vec<u8>) -> Vec<u8> {
        let mut pen = Pen::new(paper);
        let fields = self.writer.csv_fields(solutions, self.delimiter, b"");
        let mut errors = errors(records);
        let mut board = 0;
        for row in records.rows() {
            let bytes = bytes_of(row, self.text);
            let mut extra_cells = None;
            if row.missing_cells == 0 && !self.may_run(row, bytes) {
                pen.push(bytes);
            } else {
                let [cells, extra] = self.mended_cells(row, bytes);
                pen.push(&cells);
                extra_cells = Some(extra);
            }
            match row.kind {
                RowKind::Board => {
                    fields.push(&mut pen, board);
                    board += 1;
                }
                RowKind::Header => pen.push(&self.added_names(bytes)),
                RowKind::Bad | RowKind::Empty => {
                    pen.push(&self.writer.csv_failure(self.delimiter, &errors(row.kind)));
                }
                RowKind::Other => {}
            }
            if let Some(cells) = extra_cells {
                pen.push(&cells);
            }
            pen.push(b"\n");
        }
        pen.finish()
    }

    /// A quick look that clears nearly every row in which no cell [could run](could_run).
    #[inline(always)]
    fn may_run(&mut self, row: &KeptRow, bytes: &[u8]) -> bool {
        let start = row.bytes.start as usize;
        let [equals, call] = &mut self.next_signs;
        if *equals < start {
            *equals = memchr::memchr(b'=', &self.text[start..]).map_or(usize::MAX, |at| start + at);
        }
        if *call < start {
            let [a, b, c] = CALL_SIGNS;
            *call =
                memchr::memchr3(a, b, c, &self.text[start..]).map_or(usize::MAX, |at| start + at);
        }
        let starts_cell =
            |before: u8| (before == self.delimiter) | (before == b'"') | (before < b' ');
        let is_sign =
            |byte: u8| FORMULA_STARTS.iter().fold(false, |any, &sign| any | (byte == sign));
        self.writer.guard
            && (*equals).min(*call) < row.bytes.end as usize
            && (bytes.iter().zip(&bytes[1..])).fold(is_sign(bytes[0]), |any, (&before, &byte)| {
                any | (starts_cell(before) & is_sign(byte))
            })
    }

    /// A row's cells with their guards, padded to the header's width. Then those beyond that width,
    /// which must not stand under the added columns.
    #[inline(never)]
    fn mended_cells(&mut self, row: &KeptRow, bytes: &[u8]) -> [Vec<u8>; 2] {
        let padding = vec![self.delimiter; row.missing_cells.max(0) as usize];
        self.splitter.split_line(bytes);
        let cells = &self.splitter.fields;
        let is_guarded = |cell: &[u8]| self.writer.guard && could_run(cell);
        if row.missing_cells >= 0 && !cells.iter().any(is_guarded) {
            return [[bytes, &padding].concat(), Vec::new()];
        }
        let width = cells.len().saturating_add_signed(row.missing_cells.min(0) as isize);
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let mut own_cells = Vec::new();
        let mut extra_cells = Vec::new();
        for (column, cell) in cells.iter().enumerate().take(width.max(filled)) {
            let out = if column < width { &mut own_cells } else { &mut extra_cells };
            if column > 0 {
                out.push(self.delimiter);
            }
            if is_guarded(cell) {
                self.guarded_cells += 1;
                out.extend_from_slice(&csv_field(&[b"'", cell].concat(), self.delimiter));
            } else {
                out.extend_from_slice(&csv_field(cell, self.delimiter));
            }
        }
        own_cells.extend(padding);
        [own_cells, extra_cells]
    }

    fn added_names(&mut self, header: &[u8]) -> Vec<u8> {
        self.splitter.split_line(header);
        let names: Vec<String> = self.splitter.decoded().iter().map(|name| tidy(name)).collect();
        let is_taken =
            self.writer.result_names().any(|added| names.iter().any(|name| name == added));
        let prefix = if is_taken { PREFIX } else { "" };
        let cell = |name: &str| [&[self.delimiter], prefix.as_bytes(), name.as_bytes()].concat();
        self.writer.result_names().flat_map(cell).collect()
    }
}
