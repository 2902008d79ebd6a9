//! For `--keep-columns`: each record as it came, with its answer added.

use serde::de::IgnoredAny;

use super::fields::{push_csv_field, push_json_string};
use super::results::{BoardResult, ResultFormat, ResultWriter, Solutions};
use super::untrusted::{CALL_SIGNS, FORMULA_STARTS, could_run};
use crate::read::{Entry, KeptLayout, KeptRow, Records, RowKind, Splitter, tidy};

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
        out.clear();
        let mut results = Results { solutions, boards: 0, entries: records.entries() };
        let bytes = |row: &KeptRow| &text[row.bytes.start as usize..row.bytes.end as usize];
        match records.kept_layout {
            Some(KeptLayout::Csv { delimiter }) => {
                let mut table = KeptCsv::new(self, delimiter, text);
                for row in records.rows() {
                    let bytes = bytes(row);
                    let is_copied = row.missing_cells == 0 && !table.may_run(row, bytes);
                    // Nearly every row goes this way, which is all that is inlined here.
                    if is_copied && row.kind == RowKind::Board {
                        out.extend_from_slice(bytes);
                        self.csv_result(out, delimiter, results.next(RowKind::Board));
                        out.push(b'\n');
                    } else {
                        table.push_row(out, row, bytes, results.next(row.kind));
                    }
                }
                return table.guarded_cells;
            }
            Some(KeptLayout::Json) => {
                let (before, after) = self.row_ends();
                for row in records.rows() {
                    if row.kind != RowKind::Other {
                        out.extend_from_slice(before);
                        self.push_json_row(out, bytes(row), results.next(row.kind));
                    }
                    out.extend_from_slice(after);
                }
            }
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

    fn push_json_row(&self, out: &mut Vec<u8>, row: &[u8], result: BoardResult) {
        let row = row.trim_ascii();
        let is_json = result.is_ok()
            || str::from_utf8(row).is_ok_and(|row| serde_json::from_str::<IgnoredAny>(row).is_ok());
        let start = out.len();
        let mut prefix = "";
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
                if memchr::memchr_iter(b'"', row).any(is_added_key) {
                    prefix = PREFIX;
                }
                out.extend_from_slice(row[..row.len() - 1].trim_ascii_end());
            }
            [b'[' | b'"', ..] if is_json => {
                out.extend_from_slice(b"{\"board\":");
                out.extend_from_slice(row);
            }
            _ => {
                out.extend_from_slice(b"{\"text\":");
                push_json_string(out, &String::from_utf8_lossy(row));
            }
        }
        // In JSON, a line end can stand only between tokens.
        for byte in &mut out[start..] {
            *byte = if matches!(*byte, b'\n' | b'\r') { b' ' } else { *byte };
        }
        self.json_result(out, prefix, result);
    }
}

/// The results of a batch's rows, in order.
struct Results<'a, Entries> {
    solutions: Solutions<'a>,
    boards: usize,
    entries: Entries,
}

impl<'a, Entries: Iterator<Item = Entry<'a>>> Results<'a, Entries> {
    #[inline(always)]
    fn next(&mut self, kind: RowKind) -> BoardResult<'a> {
        match kind {
            RowKind::Board => {
                self.boards += 1;
                self.solutions.get(self.boards - 1)
            }
            RowKind::Bad => {
                let error = self.entries.find_map(|entry| match entry {
                    Entry::Fault { id: Some(_), error } => Some(error.to_string()),
                    _ => None,
                });
                Err(error.unwrap_or_default())
            }
            RowKind::Header | RowKind::Empty | RowKind::Other => Err(String::new()),
        }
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

    #[inline(never)]
    fn push_row(&mut self, out: &mut Vec<u8>, row: &KeptRow, bytes: &[u8], result: BoardResult) {
        let is_copied = row.missing_cells >= 0 && !self.may_run(row, bytes);
        let mut extra_cells = Vec::new();
        if is_copied {
            out.extend_from_slice(bytes);
        } else {
            extra_cells = self.push_cells(out, row, bytes);
        }
        for _ in 0..row.missing_cells {
            out.push(self.delimiter);
        }
        match row.kind {
            RowKind::Other => {}
            RowKind::Header => self.push_added_names(out, bytes),
            _ => self.writer.csv_result(out, self.delimiter, result),
        }
        if !extra_cells.is_empty() {
            out.extend_from_slice(&extra_cells);
        }
        out.push(b'\n');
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

    /// Writes a row's cells with their guards. Returns those beyond the header's width, which must
    /// not stand under the added columns.
    fn push_cells(&mut self, out: &mut Vec<u8>, row: &KeptRow, bytes: &[u8]) -> Vec<u8> {
        self.splitter.split_line(bytes);
        let cells = &self.splitter.fields;
        let is_guarded = |cell: &[u8]| self.writer.guard && could_run(cell);
        let mut extra_cells = Vec::new();
        if row.missing_cells >= 0 && !cells.iter().any(is_guarded) {
            out.extend_from_slice(bytes);
            return extra_cells;
        }
        let width = cells.len().saturating_add_signed(row.missing_cells.min(0) as isize);
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        for (column, cell) in cells.iter().enumerate().take(width.max(filled)) {
            let out = if column < width { &mut *out } else { &mut extra_cells };
            if column > 0 {
                out.push(self.delimiter);
            }
            if is_guarded(cell) {
                self.guarded_cells += 1;
                push_csv_field(out, &[b"'", cell].concat(), self.delimiter);
            } else {
                push_csv_field(out, cell, self.delimiter);
            }
        }
        extra_cells
    }

    fn push_added_names(&mut self, out: &mut Vec<u8>, header: &[u8]) {
        self.splitter.split_line(header);
        let names: Vec<String> = self.splitter.decoded().iter().map(|name| tidy(name)).collect();
        let is_taken =
            self.writer.result_names().any(|added| names.iter().any(|name| name == added));
        for name in self.writer.result_names() {
            out.push(self.delimiter);
            out.extend_from_slice(if is_taken { PREFIX.as_bytes() } else { b"" });
            out.extend_from_slice(name.as_bytes());
        }
    }
}
