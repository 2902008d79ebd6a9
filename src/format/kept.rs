//! For `--keep-columns`: each record as it came, and the same record with its answer added.

use fearless_simd::Level;

use super::fields::Fields;
use super::results::{BoardResult, ResultWriter, push_csv_text};
use super::untrusted::is_plain_number;
use super::{Dialect, Entry, Records, columns, spreadsheet_text};
use crate::board::Score;
use crate::solver::{Route, with_shuffles};

/// Goes before an added column's name if the record has one of that name already.
const PREFIX: &str = "teenshark_";

const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RowKind {
    Board,
    /// It stands for the next fault that takes a board's place.
    Bad,
    Header,
    /// A record whose fields are all empty.
    Empty,
    /// A title, a comment or a blank line.
    Other,
}

#[derive(Debug, Default)]
pub(super) struct Kept {
    text: Vec<u8>,
    /// Each row's end in `text`.
    rows: Vec<(usize, RowKind)>,
    pub dialect: Option<Dialect>,
}

impl Kept {
    pub fn clear(&mut self) {
        self.text.clear();
        self.rows.clear();
    }

    #[inline]
    pub fn push(&mut self, kind: RowKind, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.rows.push((self.text.len(), kind));
    }

    pub fn append(&mut self, later: &Self) {
        self.rows.extend(later.rows.iter().map(|&(end, kind)| (self.text.len() + end, kind)));
        self.text.extend_from_slice(&later.text);
    }
}

impl ResultWriter {
    /// Replaces `out` with every kept row of `records`, in the layout that it came in.
    pub fn write_kept(
        &self,
        records: &Records,
        answers: &[Score],
        routes: &[Route],
        out: &mut Vec<u8>,
    ) {
        let Kept { text, rows, dialect } = &records.kept;
        let mut results = records.entries().filter_map(|entry| match entry {
            Entry::Board { index, .. } => Some(Ok((answers[index], routes.get(index)))),
            Entry::Fault { id, error } => id.map(|_| Err(error.to_string())),
        });
        out.clear();
        out.reserve(text.len() + 8 * rows.len());
        let doubts =
            with_shuffles!(Level::new(), _simd => doubts_so_far(text), else doubts_so_far(text));
        let adds_only_answers = !(self.routes || self.errors || records.has_faults());
        let (mut start, mut boards) = (0, 0);
        for &(end, kind) in rows {
            let is_clear = doubts[start / BLOCK] == doubts[end / BLOCK + 1];
            let row = &text[std::mem::replace(&mut start, end)..end];
            if let (Some(Dialect::Table { delimiter, .. }), RowKind::Board) = (dialect, kind)
                && adds_only_answers
            {
                push_csv_row(out, row, *delimiter, is_clear);
                self.csv_result(out, *delimiter, Ok((answers[boards], None)));
                out.push(b'\n');
                boards += 1;
                continue;
            }
            let result =
                matches!(kind, RowKind::Board | RowKind::Bad).then(|| results.next()).flatten();
            match (dialect, result) {
                (Some(Dialect::Json { .. }), Some(result)) => self.json_row(out, row, result),
                (Some(Dialect::Table { delimiter, .. }), result) => {
                    push_csv_row(out, row, *delimiter, is_clear);
                    match kind {
                        RowKind::Other => {}
                        RowKind::Header => self.added_names(out, row, *delimiter),
                        _ => self.csv_result(out, *delimiter, result.unwrap_or(Err(String::new()))),
                    }
                }
                _ => {}
            }
            out.push(b'\n');
        }
    }

    fn added_names(&self, out: &mut Vec<u8>, header: &[u8], delimiter: u8) {
        let fields = Fields::split(header, delimiter);
        let names: Vec<String> =
            fields.iter().flat_map(Fields::decoded).map(|name| columns::tidy(&name)).collect();
        let is_taken = self.result_names().any(|added| names.iter().any(|name| name == added));
        for name in self.result_names() {
            out.push(delimiter);
            out.extend([if is_taken { PREFIX } else { "" }, name].concat().bytes());
        }
    }

    #[inline]
    fn json_row(&self, out: &mut Vec<u8>, row: &[u8], result: BoardResult) {
        let mut row = row.trim_ascii();
        while let Some(shorter) = row.strip_suffix(b",") {
            row = shorter.trim_ascii_end();
        }
        let is_json = result.is_ok()
            || str::from_utf8(row)
                .is_ok_and(|row| serde_json::from_str::<serde::de::IgnoredAny>(row).is_ok());
        let mut prefix = "";
        let start = out.len();
        match row {
            [b'{', members @ .., b'}'] if is_json && !members.trim_ascii().is_empty() => {
                let has_key = |quote: usize| {
                    let name = &row[quote + 1..];
                    self.result_names().any(|added| {
                        name.starts_with(added.as_bytes()) && name[added.len()..].starts_with(b"\"")
                    })
                };
                if memchr::memchr_iter(b'"', row).any(has_key) {
                    prefix = PREFIX;
                }
                out.extend_from_slice(&row[..row.len() - 1]);
            }
            [b'[', ..] if is_json => out.extend([b"{\"board\":", row].concat()),
            _ => {
                let text = serde_json::json!(String::from_utf8_lossy(row));
                out.extend(format!("{{\"text\":{text}").bytes());
            }
        }
        // In JSON, a line end can stand only between tokens.
        if memchr::memchr2(b'\n', b'\r', &out[start..]).is_some() {
            out[start..]
                .iter_mut()
                .filter(|byte| b"\n\r".contains(byte))
                .for_each(|byte| *byte = b' ');
        }
        self.json_result(out, prefix, result);
    }
}

/// Copies a row, changing only the fields that a spreadsheet or a terminal would obey.
#[inline(always)]
fn push_csv_row(out: &mut Vec<u8>, row: &[u8], delimiter: u8, is_clear: bool) {
    if is_clear || is_inert(row, delimiter) {
        out.extend_from_slice(row);
    } else {
        push_safe_fields(out, row, delimiter);
    }
}

fn push_safe_fields(out: &mut Vec<u8>, row: &[u8], delimiter: u8) {
    let Some(fields) = Fields::split(row, delimiter) else {
        return out.extend_from_slice(row);
    };
    for field in 0..fields.len() {
        out.extend((field > 0).then_some(delimiter));
        let text = String::from_utf8_lossy(fields.get(field).unwrap_or_default());
        let text = text.replace("\r\n", "\n");
        match spreadsheet_text(&text) {
            safe if safe == text => out.extend_from_slice(&row[fields.place(field)]),
            safe => push_csv_text(out, &safe),
        }
    }
}

/// For each block of `text`, and one more, how many before it have an odd byte or a sign. A row
/// across which that count stays the same needs no closer look. The last, short block is in doubt.
#[inline(always)]
fn doubts_so_far(text: &[u8]) -> Vec<u32> {
    let blocks = text.as_chunks::<BLOCK>().0;
    let (mut doubts, mut count) = (vec![u32::MAX; blocks.len() + 2], 0);
    for (doubts, block) in doubts.iter_mut().zip(blocks) {
        *doubts = count;
        let mut is_in_doubt = false;
        for &byte in block {
            is_in_doubt |= is_odd(byte) | is_sign(byte);
        }
        count += u32::from(is_in_doubt);
    }
    doubts[blocks.len()] = count;
    doubts
}

/// Controls beyond ASCII, odd spaces and the marks that reorder text start with the last of these.
#[inline(always)]
fn is_odd(byte: u8) -> bool {
    let is_control = (byte < 0x20) & (byte != b'\t') & (byte != b'\n') | (byte == 0x7f);
    is_control | (byte == 0xc2) | (byte.wrapping_sub(0xe1) <= 2) | (byte == 0xef)
}

/// What starts a formula.
#[inline(always)]
fn is_sign(byte: u8) -> bool {
    (byte == b'=') | (byte == b'+') | (byte == b'-') | (byte == b'@')
}

/// A quick look that clears most rows. One that it does not clear may still need no change.
#[inline]
fn is_inert(row: &[u8], delimiter: u8) -> bool {
    let (odd, signs) = row
        .iter()
        .fold((false, false), |(odd, signs), &byte| (odd | is_odd(byte), signs | is_sign(byte)));
    let is_harmless = |at: usize| match row[..at].last() {
        Some(before) if before.is_ascii_alphanumeric() || !before.is_ascii() => true,
        _ => {
            let field = row[at..].split(|&byte| byte == delimiter).next().unwrap_or_default();
            row[..at].last().is_none_or(|&before| before == delimiter)
                && str::from_utf8(field).is_ok_and(is_plain_number)
        }
    };
    !odd && (!signs || (0..row.len()).filter(|&at| is_sign(row[at])).all(is_harmless))
}
