//! Finds the runs of regular boards in a chunk, knowing nothing of the text before it.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::chunks::line_at;
use super::columns::{answer_in, id_in};
use super::row::{self, Pattern, WINDOW};
use super::{Layout, Records, Wanted};
use crate::board::Board;

/// A run is taken whole or not at all, so this is how far an irregular row can slow its neighbours.
const LONGEST_RUN: usize = 128;

/// The bytes of a regular board on one line.
const BOARD_BYTES: usize = 70;

/// Where things stand in a regular CSV record, by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fields {
    pub delimiter: u8,
    pub board: usize,
    pub id: Option<usize>,
    pub answer: Option<usize>,
    pub width: usize,
}

/// What a regular board looks like in some file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// On one line or on four, unless a layout is forced.
    Text(Option<Layout>),
    Table(Fields),
}

/// Regular boards with only empty lines between them.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub bytes: Range<usize>,
    pub boards: Range<usize>,
    pub lines: u64,
    pub one_line: bool,
}

/// The form of the boards in a run.
#[derive(Clone, Copy)]
enum Form {
    Line,
    Rows(&'static Pattern),
    Record(Fields),
}

pub(crate) struct Scan {
    /// With none, nothing is ever found, and the general parser reads every line.
    level: Option<Level>,
    dialect: Option<Dialect>,
    /// In reverse, so that the parser pops them as it goes.
    runs: Vec<Run>,
    found: Records,
    /// Room for one run of boards that have neither id nor answer.
    bare: Box<[Board; LONGEST_RUN]>,
}

impl Default for Scan {
    fn default() -> Self {
        Self::new(Some(Level::new()))
    }
}

impl Scan {
    pub fn new(level: Option<Level>) -> Self {
        let bare = Box::new([Board::dealt(|_| 0, 0); LONGEST_RUN]);
        Self { level, dialect: None, runs: Vec::new(), found: Records::default(), bare }
    }

    /// Finds the runs from the line that starts at `from`. With no dialect there are none.
    pub fn search(&mut self, text: &[u8], from: usize, dialect: Option<Dialect>, wanted: Wanted) {
        self.dialect = dialect;
        self.runs.clear();
        self.found.restart(wanted, 0);
        if let Some((level, dialect)) = self.level.zip(dialect) {
            dispatch!(level, simd => self.search_with(simd, text, from, dialect));
        }
        self.runs.reverse();
    }

    pub(super) fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    pub(super) fn found(&self) -> &Records {
        &self.found
    }

    /// The run that starts at this byte. Those before it are forgotten.
    pub(super) fn run_at(&mut self, at: usize) -> Option<Run> {
        while self.runs.pop_if(|run| run.bytes.start < at).is_some() {}
        self.runs.pop_if(|run| run.bytes.start == at)
    }

    #[inline(always)]
    fn search_with<S: Simd>(&mut self, simd: S, text: &[u8], mut at: usize, dialect: Dialect) {
        while at < text.len() {
            let (line, next) = line_at(text, at);
            // Each arm is its own copy of the loop, with the form known.
            let end = match (dialect, line.len(), next - at - line.len()) {
                (Dialect::Table(fields), ..) => self.run(simd, text, at, Form::Record(fields)),
                (Dialect::Text(None | Some(Layout::Lines)), BOARD_BYTES, _) => {
                    self.run(simd, text, at, Form::Line)
                }
                (Dialect::Text(None | Some(Layout::Judge)), 15..=19, 1) => {
                    self.run(simd, text, at, Form::Rows(Pattern::ROWS))
                }
                (Dialect::Text(None | Some(Layout::Judge)), 15..=19, 2) => {
                    self.run(simd, text, at, Form::Rows(Pattern::CRLF_ROWS))
                }
                _ => at,
            };
            at = end.max(next);
        }
    }

    /// Records the run that starts at `start`, if there is one, and returns its end.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, text: &[u8], start: usize, form: Form) -> usize {
        let one_line = !matches!(form, Form::Rows(_));
        let first = self.found.boards().len();
        let bare = &mut *self.bare;
        let (mut at, mut end, mut count, mut empty_lines, mut trailing) = (start, start, 0, 0, 0);
        while count < LONGEST_RUN {
            let next = match form {
                Form::Line => text_board(simd, text, at, Pattern::one_line(b' '), &mut bare[count]),
                Form::Rows(pattern) => text_board(simd, text, at, pattern, &mut bare[count]),
                Form::Record(fields) => record(simd, text, at, fields, &mut self.found),
            };
            let Some(next) = next else {
                break;
            };
            (at, end, count, empty_lines, trailing) =
                (next, next, count + 1, empty_lines + trailing, 0);
            while let Some(next) = past_line_end(text, at) {
                (at, trailing) = (next, trailing + 1);
            }
        }
        if count > 0 {
            if !matches!(form, Form::Record(_)) {
                self.found.push_bare(&bare[..count]);
            }
            let lines = empty_lines + count as u64 * if one_line { 1 } else { 4 };
            self.runs.push(Run {
                bytes: start..end,
                boards: first..first + count,
                lines,
                one_line,
            });
        }
        end
    }
}

/// Puts the board at `at` in `slot`, if it is regular, and returns the start of the next line.
#[inline(always)]
fn text_board<S: Simd>(
    simd: S,
    text: &[u8],
    at: usize,
    pattern: &Pattern,
    slot: &mut Board,
) -> Option<usize> {
    let (board, end) = numbers(simd, text, at, pattern)?;
    *slot = board;
    past_line_end(text, end)
}

/// Adds the record at `at` to `found`, if it is regular, and returns the start of the next line.
#[inline(always)]
fn record<S: Simd>(
    simd: S,
    text: &[u8],
    mut at: usize,
    fields: Fields,
    found: &mut Records,
) -> Option<usize> {
    let Fields { delimiter, .. } = fields;
    let (wanted, pattern) = (found.wanted(), Pattern::one_line(delimiter));
    let (mut column, mut board, mut id, mut answer) = (0, None, &[][..], None);
    while column < fields.width {
        if column == fields.board {
            let (read, end) = numbers(simd, text, at, pattern)?;
            (board, at, column) = (Some(read), end, column + 32);
        } else {
            let word = word_at(simd, text, at, delimiter);
            let (field, end) = word.or_else(|| simple_field(text, at, delimiter))?;
            if wanted.ids && fields.id == Some(column) {
                id = if word.is_some() { field } else { id_in(field)?.as_bytes() };
            } else if wanted.answers && fields.answer == Some(column) {
                answer = answer_in(str::from_utf8(field).ok()?).ok()?;
            }
            (at, column) = (end, column + 1);
        }
        if *text.get(at)? != delimiter {
            let next = past_line_end(text, at)?;
            found.push(board?, id, answer);
            return Some(next);
        }
        at += 1;
    }
    None
}

/// The board whose numbers start at `at`, and where they end.
#[inline(always)]
fn numbers<S: Simd>(simd: S, text: &[u8], at: usize, pattern: &Pattern) -> Option<(Board, usize)> {
    let window = text.get(at..)?.first_chunk::<WINDOW>()?;
    Some((row::board(simd, window, pattern)?, at + pattern.bytes()))
}

/// A short field of visible ASCII with no quote, and where it ends. Most ids are one.
#[inline(always)]
fn word_at<S: Simd>(simd: S, text: &[u8], at: usize, delimiter: u8) -> Option<(&[u8], usize)> {
    let window = text.get(at..)?.first_chunk::<32>()?;
    let bytes = u8x32::from_slice(simd, window);
    let stops = (bytes - b'#').simd_gt(b'~' - b'#') | bytes.simd_eq(delimiter);
    let len = stops.to_bitmask().trailing_zeros() as usize;
    (*window.get(len)? == delimiter).then(|| (&window[..len], at + len))
}

/// A field on one line with no quote inside it, and where it ends.
#[inline(always)]
fn simple_field(text: &[u8], at: usize, delimiter: u8) -> Option<(&[u8], usize)> {
    let quoted = *text.get(at)? == b'"';
    let start = at + usize::from(quoted);
    let stops =
        |&byte: &u8| matches!(byte, b'"' | b'\n' | b'\r' | 0) || (byte == delimiter && !quoted);
    let end = start + text[start..].iter().position(stops)?;
    (!quoted || text[end] == b'"').then(|| (&text[start..end], end + usize::from(quoted)))
}

#[inline(always)]
fn past_line_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] => Some(at + 2),
        _ => None,
    }
}
